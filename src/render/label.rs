//! The few words on a contact sheet, in a font of 5 by 7 dots, so that no system font is needed.

use image::{Rgba, RgbaImage};

const COLUMNS: u32 = 5;
pub const ROWS: u32 = 7;
/// The dots from one letter to the next.
pub const ADVANCE: u32 = COLUMNS + 1;

/// The rows of a letter from the top, with the leftmost dot in the highest of five bits.
fn glyph(letter: char) -> [u8; ROWS as usize] {
    match letter {
        '0' => [14, 17, 17, 17, 17, 17, 14],
        '1' => [4, 12, 4, 4, 4, 4, 14],
        '2' => [14, 17, 1, 2, 4, 8, 31],
        '3' => [14, 17, 1, 6, 1, 17, 14],
        '4' => [2, 6, 10, 18, 31, 2, 2],
        '5' => [31, 16, 30, 1, 1, 17, 14],
        '6' => [6, 8, 16, 30, 17, 17, 14],
        '7' => [31, 1, 2, 4, 8, 8, 8],
        '8' => [14, 17, 17, 14, 17, 17, 14],
        '9' => [14, 17, 17, 15, 1, 2, 12],
        'a' => [0, 0, 14, 1, 15, 17, 15],
        'd' => [1, 1, 15, 17, 17, 17, 15],
        'e' => [0, 0, 14, 17, 31, 16, 14],
        'f' => [6, 8, 8, 30, 8, 8, 8],
        'i' => [4, 0, 12, 4, 4, 4, 14],
        'l' => [12, 4, 4, 4, 4, 4, 14],
        's' => [0, 0, 15, 16, 14, 1, 30],
        _ => [0; ROWS as usize],
    }
}

/// Writes `text` from this top left corner on, with dots that are `dot` pixels wide.
pub fn draw(image: &mut RgbaImage, text: &str, (left, top): (u32, u32), dot: u32, ink: [u8; 4]) {
    for (index, letter) in (0..).zip(text.chars()) {
        let rows = glyph(letter);
        for y in 0..ROWS * dot {
            for x in 0..COLUMNS * dot {
                let is_inked = rows[(y / dot) as usize] >> (COLUMNS - 1 - x / dot) & 1 == 1;
                let pixel = image.get_pixel_mut_checked(left + index * ADVANCE * dot + x, top + y);
                if let Some(pixel) = pixel.filter(|_| is_inked) {
                    *pixel = Rgba(ink);
                }
            }
        }
    }
}
