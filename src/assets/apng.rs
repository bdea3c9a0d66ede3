//! Animated PNGs whose default image is no part of the animation.
//!
//! Programs that know nothing of animation show the default image. The sprite is the first frame.

use std::io::Cursor;

use image::{Rgba, RgbaImage};
use png::{Decoder, DecodingError, Transformations};

/// Whether a file that starts with these bytes is such a PNG.
pub fn hides_first_frame(file: &[u8]) -> bool {
    Decoder::new(Cursor::new(file))
        .read_info()
        .is_ok_and(|reader| {
            let info = reader.info();
            info.animation_control.is_some() && info.frame_control.is_none()
        })
}

/// The frame after the default image, in its place on a transparent canvas.
pub(super) fn first_frame(file: &[u8]) -> Result<RgbaImage, DecodingError> {
    let mut decoder = Decoder::new(Cursor::new(file));
    decoder.set_transformations(Transformations::ALPHA | Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let size = reader
        .output_buffer_size()
        .ok_or(DecodingError::LimitsExceeded)?;
    let mut bytes = vec![0; size];
    reader.next_frame(&mut bytes)?;
    let frame = reader.next_frame(&mut bytes)?;
    let place = reader.info().frame_control.unwrap_or_default();

    // The decoder has checked that the frame lies within the canvas.
    let mut canvas = RgbaImage::new(reader.info().width, reader.info().height);
    for (y, row) in (0..frame.height).zip(bytes.chunks(frame.line_size)) {
        for (x, pixel) in (0..frame.width).zip(row.chunks(frame.color_type.samples())) {
            canvas[(place.x_offset + x, place.y_offset + y)] = match *pixel {
                [grey, alpha] => Rgba([grey, grey, grey, alpha]),
                _ => Rgba([pixel[0], pixel[1], pixel[2], pixel[3]]),
            };
        }
    }
    Ok(canvas)
}
