//! Colours that are stored multiplied by their alpha.

use image::RgbaImage;

/// Divides each colour by its alpha.
pub(super) fn straighten(pixels: &mut RgbaImage) {
    for pixel in pixels.pixels_mut().filter(|pixel| pixel[3] > 0) {
        let alpha = u32::from(pixel[3]);
        for channel in &mut pixel.0[..3] {
            *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8;
        }
    }
}
