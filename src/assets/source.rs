//! A sprite as it was found, before a layer's settings shape it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::GrayImage;

use super::Frame;
use super::decode::{check_size, read_image};
use crate::error::{Error, Result};
use crate::files::{Reads, paths};
use crate::geometry::Point;

/// The memory that drawing a sprite takes for each of its pixels: the file, the frame cut from it, and its textures.
const DRAWING_BYTES: u64 = 12;

/// One image or frame that has visible pixels. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Source {
    /// The file's stem or the frame's name, composed.
    pub name: String,
    /// An absolute path.
    pub image: PathBuf,
    pub frame: Option<Frame>,
    pub weight: f64,
    /// The pivot that its sheet gives, in pixels.
    pub(super) pivot: Option<Point>,
    pub(super) art: Art,
    /// The `_col` picture, which collides in place of the art.
    pub(super) stand_in: Option<Art>,
}

impl Source {
    pub(super) fn new(art: Art, stand_in: Option<Art>, pivot: Option<Point>) -> Result<Self> {
        if let Some(other) = &stand_in {
            let (name, (width, height)) = (&other.name, other.size);
            if other.size != art.size {
                let wanted = format!("`{}` is {} x {}", art.name, art.size.0, art.size.1);
                return Err(other.fault(format!(
                    "`{name}` is {width} x {height} pixels, but {wanted}; they must match"
                )));
            }
            if other.is_blank() {
                return Err(other.fault(format!(
                    "`{name}` is fully transparent, so `{}` has no shape",
                    art.name
                )));
            }
        }
        let image = paths::absolute(&art.path);
        Ok(Self {
            name: art.name.clone(),
            image,
            frame: art.frame,
            weight: 1.0,
            pivot,
            art,
            stand_in,
        })
    }
}

/// The alpha of an image, or of a frame in it. The frames of one image share its pixels.
#[derive(Clone, Debug)]
pub(super) struct Art {
    pub name: String,
    pub size: (u32, u32),
    pub path: Arc<Path>,
    plane: Arc<GrayImage>,
    frame: Option<Frame>,
}

impl Art {
    pub fn read(path: &Path, name: String, reads: &Reads) -> Result<Self> {
        let image = read_image(path, reads)?;
        let (width, height) = image.dimensions();
        // Reusing the image's memory leaves nothing to fail on a very large one.
        let mut bytes = image.into_raw();
        let pixels = bytes.len() / 4;
        (0..pixels).for_each(|index| bytes[index] = bytes[index * 4 + 3]);
        bytes.truncate(pixels);
        bytes.shrink_to_fit();
        check_size(&path.display().to_string(), (width, height), DRAWING_BYTES)?;
        let plane = GrayImage::from_raw(width, height, bytes)
            .unwrap_or_default()
            .into();
        Ok(Self {
            name,
            size: (width, height),
            path: path.into(),
            plane,
            frame: None,
        })
    }

    /// One frame of this image, of the untrimmed `size`.
    pub fn part(&self, name: String, frame: Frame, size: (u32, u32)) -> Result<Self> {
        let (width, height) = self.plane.dimensions();
        if !frame.lies_within(width, height) {
            return Err(self.fault(format!(
                "`{name}` reaches outside this image of {width} x {height} pixels"
            )));
        }
        check_size(
            &format!("`{name}` in {}", self.path.display()),
            size,
            DRAWING_BYTES,
        )?;
        Ok(Self {
            name,
            size,
            frame: Some(frame),
            ..self.clone()
        })
    }

    pub fn alpha(&self) -> Cow<'_, GrayImage> {
        match self.frame {
            Some(frame) => Cow::Owned(
                frame
                    .cut(&self.plane, self.size.0, self.size.1)
                    .unwrap_or_default(),
            ),
            None => Cow::Borrowed(&self.plane),
        }
    }

    pub fn is_blank(&self) -> bool {
        self.alpha().iter().all(|&alpha| alpha == 0)
    }

    pub fn fault(&self, reason: String) -> Error {
        Error::content(&*self.path, reason)
    }
}
