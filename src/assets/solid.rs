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

/// The borders of an image as a region: of its solid pixels if it has any transparency, else of its light ones.
pub fn trace_region(image: &RgbaImage) -> Vec<Ring> {
    let pixels = image.as_chunks::<4>().0;
    if pixels.iter().any(|pixel| pixel[3] < u8::MAX) {
        return trace_solid(image);
    }
    // The weights are those of sRGB's luma, in 256ths.
    let is_light = |&[r, g, b, _]: &[u8; 4]| {
        54 * u16::from(r) + 183 * u16::from(g) + 19 * u16::from(b) >= 128 * 256
    };
    trace_exactly(&Mask::new(pixels, image.width() as usize, is_light))
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;
    use crate::geometry::{Point, Rect};

    fn region_of(left: [u8; 4], right: [u8; 4]) -> Rect {
        let image = RgbaImage::from_fn(8, 4, |x, _| Rgba(if x < 3 { left } else { right }));
        Rect::enclosing(trace_region(&image).concat())
    }

    #[test]
    fn a_region_is_read_by_alpha_if_there_is_any_and_else_by_white() {
        let left = Rect::new(Point::ZERO, Point::new(3.0, 4.0));
        assert_eq!(region_of([200, 200, 200, 255], [60, 60, 60, 255]), left);
        assert_eq!(region_of([0, 0, 0, 90], [255, 255, 255, 44]), left);
        assert!(region_of([255, 255, 255, 0], [0; 4]).is_empty());
    }
}
