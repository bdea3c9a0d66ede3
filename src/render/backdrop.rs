//! What lies behind the sprites: one colour, or an image stretched over the canvas.

use std::ops::Range;

use image::RgbaImage;

use super::Band;
use super::pixel::{Pixel, TRANSPARENT, blend};
use super::resample::{Taps, averages, row};
use super::tiling::Tiling;
use crate::assets::read_picture;
use crate::error::Result;
use crate::files::Reads;
use crate::layout::{Background, Filter, Setup};

pub enum Backdrop {
    Plain(Pixel),
    Nearest(Stretched<usize>),
    Smooth(Stretched<Taps>),
}

/// An image, with where in it each column and each row of the picture is read.
pub struct Stretched<T> {
    image: RgbaImage,
    across: Vec<T>,
    down: Vec<T>,
}

impl<T: Clone> Stretched<T> {
    /// `axis` maps a side of the image to one of the canvas, which has `size` in the picture.
    fn new(
        image: RgbaImage,
        size: (u32, u32),
        tiling: Tiling,
        axis: fn(u32, u32) -> Vec<T>,
    ) -> Self {
        let (width, height) = tiling.drawn_size();
        let corner = tiling.canvas_corner;
        Self {
            across: mirrored(&axis(image.width(), size.0), corner.x as usize, width),
            down: mirrored(&axis(image.height(), size.1), corner.y as usize, height),
            image,
        }
    }
}

/// `length` items that hold `items` from `start` on, and their mirror images in the bleed.
fn mirrored<T: Clone>(items: &[T], start: usize, length: u32) -> Vec<T> {
    let period = 2 * items.len();
    let there_and_back = items.iter().chain(items.iter().rev()).cycle();
    let from_start = there_and_back.skip(period - start % period);
    from_start.take(length as usize).cloned().collect()
}

impl Backdrop {
    pub fn new(setup: &Setup, tiling: Tiling, reads: &Reads) -> Result<Self> {
        let picture = &setup.picture;
        let tile = setup.page().tile_pixels();
        let size = (tile.x as u32, tile.y as u32);
        let image = match &picture.background {
            Background::Transparent | Background::Map(_) => return Ok(Self::Plain(TRANSPARENT)),
            Background::Colour(colour) => return Ok(Self::Plain(colour.0)),
            Background::Image(path) => read_picture(path, reads)?,
        };
        if picture.filter == Filter::Nearest || image.dimensions() == size {
            Ok(Self::Nearest(Stretched::new(
                image,
                size,
                tiling,
                nearest_pixels,
            )))
        } else {
            Ok(Self::Smooth(Stretched::new(image, size, tiling, boxes)))
        }
    }

    pub fn is_opaque(&self) -> bool {
        match self {
            Self::Plain([.., alpha]) => *alpha == u8::MAX,
            Self::Nearest(Stretched { image, .. }) | Self::Smooth(Stretched { image, .. }) => {
                image.pixels().all(|pixel| pixel[3] == u8::MAX)
            }
        }
    }

    pub fn band(&self, width: u32, rows: Range<u32>) -> Band {
        match self {
            Self::Plain(pixel) => Band::filled(width, rows, *pixel),
            Self::Nearest(stretched) => copied(stretched, width, rows),
            Self::Smooth(stretched) => averaged(stretched, width, rows),
        }
    }
}

fn copied(stretched: &Stretched<usize>, width: u32, rows: Range<u32>) -> Band {
    let mut band = Band::filled(width, rows, TRANSPARENT);
    for (y, pixels) in band.all_rows() {
        let source = row(&stretched.image, stretched.down[y as usize]);
        for (pixel, &x) in pixels.iter_mut().zip(&stretched.across) {
            *pixel = source[x];
        }
    }
    band
}

fn averaged(stretched: &Stretched<Taps>, width: u32, rows: Range<u32>) -> Band {
    let mut band = Band::filled(width, rows, TRANSPARENT);
    for (y, pixels) in band.all_rows() {
        let down = &stretched.down[y as usize];
        let averages = averages(&stretched.image, &stretched.across, down);
        for (pixel, average) in pixels.iter_mut().zip(averages) {
            blend(pixel, average);
        }
    }
    band
}

/// Where the centre of each of `to` pixels lies on a side of `from`.
fn centres(from: u32, to: u32) -> impl Iterator<Item = f64> {
    (0..to).map(move |index| (f64::from(index) + 0.5) * f64::from(from) / f64::from(to))
}

fn nearest_pixels(from: u32, to: u32) -> Vec<usize> {
    centres(from, to).map(|centre| centre as usize).collect()
}

/// A box one pixel wide blends two neighbours, so this enlarges as well as it shrinks. No box
/// reaches past the edge, which would let transparency in.
fn boxes(from: u32, to: u32) -> Vec<Taps> {
    let width = (f64::from(from) / f64::from(to)).max(1.0);
    let first = width / 2.0;
    let last = f64::from(from) - width / 2.0;
    centres(from, to)
        .map(|centre| Taps::new(centre.max(first).min(last), width, &(0..from)))
        .collect()
}
