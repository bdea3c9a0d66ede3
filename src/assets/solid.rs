//! Which pixels of an image are solid.

use image::RgbaImage;

use crate::geometry::{Mask, Ring, trace_exactly};

/// The pixels with at least `threshold` for alpha, or else half the highest alpha among them.
pub(super) fn solid<T>(
    pixels: &[T],
    width: u32,
    alpha: impl Fn(&T) -> u8,
    threshold: Option<u8>,
) -> Mask {
    let threshold = threshold
        .unwrap_or_else(|| pixels.iter().map(&alpha).max().unwrap_or(0).div_ceil(2))
        .max(1);
    Mask::new(pixels, width as usize, |pixel| alpha(pixel) >= threshold)
}

pub(super) fn solid_of(image: &RgbaImage, threshold: Option<u8>) -> Mask {
    solid(
        image.as_chunks::<4>().0,
        image.width(),
        |pixel| pixel[3],
        threshold,
    )
}

/// The borders of an image's solid pixels.
pub fn trace_solid(image: &RgbaImage) -> Vec<Ring> {
    trace_exactly(&solid_of(image, None))
}
