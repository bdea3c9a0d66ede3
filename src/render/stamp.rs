//! One sprite's art, prepared for one way of drawing it.

use image::RgbaImage;

use super::pixel::{Paint, Pixel, blend, paint, tinting};
use super::texture::Texture;
use super::{Band, vector};
use crate::assets::Motif;
use crate::colour::Tint;
use crate::error::Result;
use crate::geometry::{Point, Rect, Transform};
use crate::layout::Filter;

/// A scale this near to 1 is 1 with rounding errors.
const SAME_SIZE: f64 = 1e-9;
const QUARTERS_IN_PIXEL: u32 = 4;
/// The bits that are kept of a box's width after its leading one. Two give four widths to each
/// doubling; more would be sharper, and take more textures.
const WIDTH_BITS: u32 = 2;

/// How art's pixels become the picture's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sampling {
    Nearest,
    /// Averaged over boxes this many quarters of a pixel wide.
    Smooth {
        quarters: u32,
    },
}

impl Sampling {
    /// The way to draw art at this scale and turn. Near scales get the same, so that few textures
    /// are needed.
    pub fn new(filter: Filter, scale: f64, rotation: f64) -> Self {
        let is_copy = (scale - 1.0).abs() < SAME_SIZE && (rotation / 90.0).fract() == 0.0;
        if filter == Filter::Nearest || is_copy {
            return Self::Nearest;
        }
        let quarters = ((f64::from(QUARTERS_IN_PIXEL) / scale) as u32).max(QUARTERS_IN_PIXEL);
        let dropped_bits = quarters.ilog2() - WIDTH_BITS;
        Self::Smooth {
            quarters: quarters >> dropped_bits << dropped_bits,
        }
    }
}

pub enum Stamp {
    Nearest(RgbaImage),
    Smooth(Texture),
    /// With the pixels to one of its own that it is posed as having.
    Vector(Motif, f64),
}

impl Stamp {
    pub fn new(art: &RgbaImage, sampling: Sampling) -> Result<Self> {
        match sampling {
            Sampling::Nearest => Ok(Self::Nearest(art.clone())),
            Sampling::Smooth { quarters } => {
                let box_width = f64::from(quarters) / f64::from(QUARTERS_IN_PIXEL);
                Texture::new(art, box_width).map(Self::Smooth)
            }
        }
    }

    /// Draws the art where `transform` takes it, multiplied by `tint` and by `shade`.
    pub fn draw(&self, band: &mut Band, transform: Transform, tint: Tint, shade: Paint) {
        let tinting = tinting(tint) * shade;
        match self {
            Self::Nearest(art) => draw_nearest(art, band, transform, tinting),
            Self::Smooth(texture) => texture.draw(band, transform, tinting),
            Self::Vector(motif, density) => {
                let transform = transform.prescaled(*density);
                vector::paint(band, motif.rect(), transform, tinting, |transform, size| {
                    motif.draw(transform, size)
                });
            }
        }
    }
}

fn draw_nearest(art: &RgbaImage, band: &mut Band, transform: Transform, shade: Paint) {
    /// A centre on the border of two pixels must always take the same one, whatever the rounding.
    const NUDGE: Point = Point::new(1e-6, 1e-6);
    let (width, height) = art.dimensions();
    let source: &[Pixel] = art.as_raw().as_chunks().0;
    let is_untinted = shade == tinting(Tint::NONE);
    let rect = Rect::new(Point::ZERO, Point::new(width.into(), height.into()));
    band.cover(rect, transform.shifted(NUDGE), |pixels, mut at, step| {
        for pixel in pixels {
            let x = (at.x as u32).min(width - 1);
            let y = (at.y as u32).min(height - 1);
            match source[y as usize * width as usize + x as usize] {
                [.., 0] => {}
                over @ [.., 255] if is_untinted => *pixel = over,
                over => blend(pixel, paint(over) * shade),
            }
            at = at + step;
        }
    });
}
