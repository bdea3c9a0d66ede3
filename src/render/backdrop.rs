//! What lies behind the sprites: one colour, or an image stretched over the canvas.

use std::ops::Range;
use std::sync::Arc;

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
    image: Arc<RgbaImage>,
    across: Vec<T>,
    down: Vec<T>,
}

impl<T> Stretched<T> {
    /// The canvas has `size` in the picture. `read` says where one of its pixels is read.
    fn new(
        image: Arc<RgbaImage>,
        size: (u32, u32),
        tiling: Tiling,
        read: fn(Stretch, u32) -> T,
    ) -> Self {
        let along = |from: u32, to: u32, corner: f64, length: u32| {
            let pixels = (0..length).map(|pixel| mirrored(i64::from(pixel) - corner as i64, to));
            let stretch = Stretch { from, to };
            pixels.map(|pixel| read(stretch, pixel)).collect()
        };
        let (width, height) = tiling.drawn_size();
        let corner = tiling.canvas_corner;
        Self {
            across: along(image.width(), size.0, corner.x, width),
            down: along(image.height(), size.1, corner.y, height),
            image,
        }
    }
}

/// The pixel of a side that `pixel` shows. In the bleed, the side is mirrored.
fn mirrored(pixel: i64, side: u32) -> u32 {
    let period = 2 * i64::from(side);
    let there = pixel.rem_euclid(period);
    there.min(period - 1 - there) as u32
}

impl Backdrop {
    pub fn new(setup: &Setup, tiling: Tiling, reads: &Reads) -> Result<Self> {
        let picture = &setup.picture;
        let tile = setup.page().tile_pixels();
        let size = (tile.x as u32, tile.y as u32);
        let image = match &picture.background {
            Background::Transparent | Background::Map(_) => return Ok(Self::Plain(TRANSPARENT)),
            Background::Colour(colour) => return Ok(Self::Plain(colour.0)),
            Background::Image(path) => reads.once(format_args!("backdrop {path:?}"), |reads| {
                read_picture(path, reads).map(Arc::new)
            })?,
        };
        if picture.filter == Filter::Nearest || image.dimensions() == size {
            Ok(Self::Nearest(Stretched::new(
                image,
                size,
                tiling,
                Stretch::nearest_pixel,
            )))
        } else {
            Ok(Self::Smooth(Stretched::new(
                image,
                size,
                tiling,
                Stretch::taps,
            )))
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

/// A side of the image that has `from` pixels, over one of the picture that has `to`.
#[derive(Clone, Copy)]
struct Stretch {
    from: u32,
    to: u32,
}

impl Stretch {
    /// Where the centre of a pixel of the picture lies in the image.
    fn centre(self, pixel: u32) -> f64 {
        (f64::from(pixel) + 0.5) * f64::from(self.from) / f64::from(self.to)
    }

    fn nearest_pixel(self, pixel: u32) -> usize {
        self.centre(pixel) as usize
    }

    /// A box one pixel wide blends two neighbours, so this enlarges as well as it shrinks. No box
    /// reaches past the edge, which would let transparency in.
    fn taps(self, pixel: u32) -> Taps {
        let width = (f64::from(self.from) / f64::from(self.to)).max(1.0);
        let first = width / 2.0;
        let last = f64::from(self.from) - width / 2.0;
        let centre = self.centre(pixel).max(first).min(last);
        Taps::new(centre, width, &(0..self.from))
    }
}
