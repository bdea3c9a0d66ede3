//! One sprite's art, prepared for one way of drawing it.

use image::RgbaImage;

use super::Band;
use super::pixel::{Pixel, blend, paint, tinting};
use super::texture::Texture;
use crate::colour::Tint;
use crate::error::Result;
use crate::geometry::{Point, Rect, Transform};
use crate::layout::Filter;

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
    /// The way to draw art at this scale and turn. Near scales share one, so that few textures are needed.
    pub fn new(filter: Filter, scale: f64, rotation: f64) -> Self {
        let is_copy = (scale - 1.0).abs() < 1e-9 && (rotation / 90.0).fract() == 0.0;
        if filter == Filter::Nearest || is_copy {
            return Self::Nearest;
        }
        // Keeping three bits gives four steps to each halving.
        let quarters = ((4.0 / scale) as u32).max(4);
        let dropped = quarters.ilog2() - 2;
        Self::Smooth {
            quarters: quarters >> dropped << dropped,
        }
    }
}

pub enum Stamp {
    Nearest(RgbaImage),
    Smooth(Texture),
}

impl Stamp {
    pub fn new(art: &RgbaImage, sampling: Sampling) -> Result<Self> {
        match sampling {
            Sampling::Nearest => Ok(Self::Nearest(art.clone())),
            Sampling::Smooth { quarters } => {
                Texture::new(art, f64::from(quarters) / 4.0).map(Self::Smooth)
            }
        }
    }

    /// Draws the art where `transform` takes it.
    pub fn draw(&self, band: &mut Band, transform: Transform, tint: Tint) {
        match self {
            Self::Nearest(art) => draw_nearest(art, band, transform, tint),
            Self::Smooth(texture) => texture.draw(band, transform, tint),
        }
    }
}

fn draw_nearest(art: &RgbaImage, band: &mut Band, transform: Transform, tint: Tint) {
    // A centre that falls on the border of two pixels must always take the same one, whatever the rounding.
    const NUDGE: Point = Point::new(1e-6, 1e-6);
    let (width, height) = art.dimensions();
    let source: &[Pixel] = art.as_raw().as_chunks().0;
    let (tinting, is_plain) = (tinting(tint), tint == Tint::NONE);
    let rect = Rect::new(Point::ZERO, Point::new(width.into(), height.into()));
    band.cover(rect, transform.shifted(NUDGE), |pixels, mut at, step| {
        for pixel in pixels {
            let (x, y) = ((at.x as u32).min(width - 1), (at.y as u32).min(height - 1));
            match source[y as usize * width as usize + x as usize] {
                [.., 0] => {}
                over @ [.., 255] if is_plain => *pixel = over,
                over => blend(pixel, paint(over) * tinting),
            }
            at = at + step;
        }
    });
}
