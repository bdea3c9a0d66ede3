//! The alpha of an image or a frame, which is all that placing needs of it.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use image::{GrayImage, RgbaImage};

use super::Frame;
use super::decode::check_size;
use super::read::read_image;
use crate::error::{Error, Result};
use crate::files::Reads;

/// The memory that drawing takes for each pixel of a sprite: the file, the frame and its textures.
const DRAWING_BYTES: u64 = 12;

/// An image, or a frame in it. The frames of one image share its pixels.
#[derive(Clone, Debug)]
pub(super) struct Art {
    pub name: String,
    /// Untrimmed.
    pub size: (u32, u32),
    pub path: Arc<Path>,
    pub frame: Option<Frame>,
    /// Of the whole image.
    alpha: Arc<GrayImage>,
}

impl Art {
    pub fn read(path: &Path, name: String, reads: &Reads) -> Result<Self> {
        let alpha = into_alpha(read_image(path, reads)?);
        let size = alpha.dimensions();
        check_size(&path.display().to_string(), size, DRAWING_BYTES)?;
        Ok(Self {
            name,
            size,
            path: path.into(),
            frame: None,
            alpha: alpha.into(),
        })
    }

    /// One frame of this image, of the untrimmed `size`.
    pub fn part(&self, name: String, frame: Frame, size: (u32, u32)) -> Result<Self> {
        let (width, height) = self.alpha.dimensions();
        if !frame.lies_within(width, height) {
            return Err(self.fault(format!(
                "`{name}` reaches outside this image of {width} x {height} pixels"
            )));
        }
        let what = format!("`{name}` in {}", self.path.display());
        check_size(&what, size, DRAWING_BYTES)?;
        Ok(Self {
            name,
            size,
            frame: Some(frame),
            ..self.clone()
        })
    }

    /// Upright and untrimmed.
    pub fn alpha(&self) -> Cow<'_, GrayImage> {
        match self.frame {
            Some(frame) => Cow::Owned(self.cut(frame, self.size)),
            None => Cow::Borrowed(&self.alpha),
        }
    }

    pub fn is_blank(&self) -> bool {
        self.alpha().iter().all(|&alpha| alpha == 0)
    }

    /// Whether the frame's offset pushes visible pixels out of the untrimmed size.
    pub fn is_clipped(&self) -> bool {
        let Some(frame) = self.frame.filter(|frame| frame.overflows(self.size)) else {
            return false;
        };
        let stored = self.cut(frame.without_offset(), (frame.width, frame.height));
        count_visible(&stored) > count_visible(&self.alpha())
    }

    pub fn fault(&self, reason: String) -> Error {
        Error::content(&*self.path, reason)
    }

    fn cut(&self, frame: Frame, (width, height): (u32, u32)) -> GrayImage {
        frame.cut(&self.alpha, width, height).unwrap_or_default()
    }
}

/// Reuses the image's memory, which leaves no allocation to fail on a very large one.
fn into_alpha(image: RgbaImage) -> GrayImage {
    let (width, height) = image.dimensions();
    let mut bytes = image.into_raw();
    let pixels = bytes.len() / 4;
    for index in 0..pixels {
        bytes[index] = bytes[index * 4 + 3];
    }
    bytes.truncate(pixels);
    bytes.shrink_to_fit();
    GrayImage::from_raw(width, height, bytes).unwrap_or_default()
}

fn count_visible(alpha: &GrayImage) -> usize {
    alpha.iter().filter(|&&alpha| alpha > 0).count()
}
