//! The alpha of an image or a frame, which is all that placing needs of it.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use image::{GrayImage, RgbaImage};

use super::decode::check_size;
use super::islands::Islands;
use super::vector::Motif;
use super::{Cutout, Frame, scan};
use crate::colour::Tint;
use crate::error::{Error, Result};

/// The memory that drawing takes for each pixel of a sprite: the file, the frame and its textures.
const DRAWING_BYTES: u64 = 12;
/// The memory that finding its paper or its islands takes for each pixel of an image.
const SPLITTING_BYTES: u64 = 16;

/// An image, or a frame in it. The frames of one image share its pixels.
#[derive(Clone, Debug)]
pub(super) struct Art {
    pub name: String,
    /// Untrimmed.
    pub size: (u32, u32),
    pub path: Arc<Path>,
    pub frame: Option<Frame>,
    pub cutout: Cutout,
    /// Pixels of its alpha to one of the sprite: 1, except for an SVG.
    pub magnification: f64,
    /// Whether it is an SVG whose size is given in a unit of paper.
    pub is_physical: bool,
    /// Whether it is a `col` layer, which leaves the art to collide where it is empty.
    pub is_layer: bool,
    /// Of the whole image; an island has its own.
    alpha: Arc<GrayImage>,
}

impl Art {
    /// With a key, it is without its paper. Also says whether any paper was found.
    pub fn keyed(
        path: &Path,
        name: String,
        image: RgbaImage,
        key: Option<Tint>,
    ) -> Result<(Self, bool)> {
        let (image, has_paper) = keyed(image, key, path)?;
        let mut art = Self::of_image(path, name, image)?;
        art.cutout.key = key;
        Ok((art, has_paper))
    }

    pub fn of_motif(path: &Path, name: String, motif: &Motif, cutout: Cutout) -> Self {
        let (alpha, magnification) = motif.tracing();
        Self {
            name,
            size: motif.size(),
            path: path.into(),
            frame: None,
            cutout,
            magnification,
            is_physical: false,
            is_layer: false,
            alpha: alpha.into(),
        }
    }

    pub fn of_image(path: &Path, name: String, image: RgbaImage) -> Result<Self> {
        let alpha = into_alpha(image);
        let size = alpha.dimensions();
        check_size(&path.display().to_string(), size, DRAWING_BYTES)?;
        Ok(Self {
            name,
            size,
            path: path.into(),
            frame: None,
            cutout: Cutout::default(),
            magnification: 1.0,
            is_physical: false,
            is_layer: false,
            alpha: alpha.into(),
        })
    }

    /// The islands of a whole image, in reading order.
    pub fn islands(&self) -> Result<Vec<Self>> {
        check_size(&self.path.display().to_string(), self.size, SPLITTING_BYTES)?;
        let islands = Islands::find(&self.alpha, self.cutout.key.is_some());
        let arts = (0..islands.bounds.len()).map(|index| {
            let alpha = islands.cut(index, &self.alpha);
            Self {
                name: format!("{}_{}", self.name, index + 1),
                size: alpha.dimensions(),
                frame: Some(islands.frame(index)),
                cutout: Cutout {
                    island: Some(index as u32 + 1),
                    ..self.cutout.clone()
                },
                alpha: alpha.into(),
                ..self.clone()
            }
        });
        Ok(arts.collect())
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
        match self.frame.filter(|_| self.cutout.island.is_none()) {
            Some(frame) => Cow::Owned(self.cut(frame, self.size)),
            None => Cow::Borrowed(&self.alpha),
        }
    }

    pub fn is_opaque(&self) -> bool {
        self.alpha().iter().all(|&alpha| alpha == u8::MAX)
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

/// The image without its paper if there is a key, and whether any was found.
pub(super) fn keyed(
    mut image: RgbaImage,
    key: Option<Tint>,
    path: &Path,
) -> Result<(RgbaImage, bool)> {
    let Some(key) = key else {
        return Ok((image, false));
    };
    check_size(
        &path.display().to_string(),
        image.dimensions(),
        SPLITTING_BYTES,
    )?;
    let has_paper = scan::remove_paper(&mut image, key);
    Ok((image, has_paper))
}

pub(super) fn alpha_of(image: &RgbaImage) -> GrayImage {
    GrayImage::from_fn(image.width(), image.height(), |x, y| {
        [image[(x, y)][3]].into()
    })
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
