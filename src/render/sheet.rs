//! Small pictures of several layouts in rows, each above its seed.

use image::{Rgba, RgbaImage};
use rayon::prelude::*;

use super::pixel::{Pixel, blend, paint};
use super::{Band, label};

const PAPER: Pixel = [0xff, 0xff, 0xff, 0xff];
/// What shows through a transparent picture. Both white and black art stand out from it.
const GROUND: Pixel = [0xdc, 0xdc, 0xdc, 0xff];
const INK: Pixel = [0x30, 0x30, 0x30, 0xff];
const FAILURE_INK: Pixel = [0xd0, 0x10, 0x20, 0xff];
/// Lengths in pixels: the longer side of a picture, and that of all pictures together.
const LARGEST_PICTURE: u32 = 512;
const LARGEST_ROW: u32 = 4096;
const GUTTER: u32 = 16;
const DOT: u32 = 2;
const LABEL_HEIGHT: u32 = (label::ROWS + 4) * DOT;
const FAILED: &str = " failed";

pub struct Sheet {
    pub pixels: RgbaImage,
    columns: u32,
    picture: (u32, u32),
    /// From one picture to the next.
    pitch: (u32, u32),
}

impl Sheet {
    /// The longer side of each of this many pictures.
    pub fn picture_side(count: u32) -> u32 {
        LARGEST_PICTURE.min(LARGEST_ROW / columns(count))
    }

    /// An empty sheet for pictures of this size, whose seeds have up to so many digits.
    pub fn new(count: u32, picture: (u32, u32), digits: usize) -> Self {
        let columns = columns(count);
        let longest_label = caption(&"0".repeat(digits), false).len() as u32;
        let width = picture.0.max(longest_label * label::ADVANCE * DOT);
        let pitch = (width + GUTTER, picture.1 + LABEL_HEIGHT + GUTTER);
        let across = GUTTER + columns * pitch.0;
        let down = GUTTER + count.div_ceil(columns) * pitch.1;
        Self {
            pixels: RgbaImage::from_pixel(across, down, Rgba(PAPER)),
            columns,
            picture,
            pitch,
        }
    }

    /// Puts a picture in its place. `draw` gives each of its [`Band::rows`].
    pub fn put(
        &mut self,
        index: u32,
        seed: &str,
        is_ok: bool,
        draw: impl Fn(std::ops::Range<u32>) -> Band + Send + Sync,
    ) {
        let left = GUTTER + index % self.columns * self.pitch.0;
        let top = GUTTER + index / self.columns * self.pitch.1;
        let (width, height) = self.picture;
        let rows: Vec<_> = Band::rows(width, height).collect();
        let bands: Vec<Vec<u8>> = rows
            .into_par_iter()
            .map(|rows| draw(rows).into_bytes())
            .collect();
        let picture = bands.iter().flat_map(|band| band.as_chunks().0);
        for (index, &over) in (0..).zip(picture) {
            let mut pixel = GROUND;
            blend(&mut pixel, paint(over));
            self.pixels
                .put_pixel(left + index % width, top + index / width, Rgba(pixel));
        }
        let corner = (left, top + height + LABEL_HEIGHT - label::ROWS * DOT);
        let ink = if is_ok { INK } else { FAILURE_INK };
        label::draw(&mut self.pixels, &caption(seed, is_ok), corner, DOT, ink);
    }
}

fn columns(count: u32) -> u32 {
    f64::from(count).sqrt().ceil().max(1.0) as u32
}

fn caption(seed: &str, is_ok: bool) -> String {
    format!("seed {seed}{}", if is_ok { "" } else { FAILED })
}
