//! Cutting up an image that is too large to embed in an SVG whole.
//!
//! Inkscape and librsvg read with libxml2, which refuses a value of ten million bytes.

use image::{RgbaImage, imageops};

/// The largest file that is embedded. In base64 it is a third longer.
pub const MOST_BYTES: usize = 7_000_000;
/// The side of the pieces that a larger image is cut into. Even noise then fits in [`MOST_BYTES`].
pub const PIECE_SIDE: u32 = 1200;
/// Pixels by which a piece reaches under its neighbours, so that no hairline shows between them
/// until the image is shrunk by more than this factor.
const UNDERLAP: u32 = 32;

/// The piece that starts at this pixel.
pub fn piece(image: &RgbaImage, left: u32, top: u32) -> RgbaImage {
    let side = PIECE_SIDE + UNDERLAP;
    let mut pixels = imageops::crop_imm(image, left, top, side, side).to_image();
    for (x, y, pixel) in pixels.enumerate_pixels_mut() {
        // Only an opaque pixel looks the same when it is drawn twice.
        if x.max(y) >= PIECE_SIDE && pixel[3] < u8::MAX {
            pixel[3] = 0;
        }
    }
    pixels
}
