//! A tint for each point of the canvas.

use std::sync::Arc;

use flate2::Crc;
use image::{Rgba, RgbaImage};

use super::formula::Field;
use crate::colour::Tint;
use crate::geometry::Point;

#[derive(Clone, Debug, PartialEq)]
pub enum Tinting {
    /// The first of two or more tints where the field is 0, and the last where it is 1.
    Gradient { field: Field, tints: Vec<Tint> },
    /// An image, stretched over a canvas of this size. What is transparent tints nothing.
    Image {
        image: Arc<RgbaImage>,
        canvas: Point,
    },
}

impl Tinting {
    pub fn at(&self, point: Point) -> Tint {
        match self {
            Self::Gradient { field, tints } => {
                let position = field.at(point) * (tints.len() - 1) as f64;
                let index = (position as usize).min(tints.len() - 2);
                blend(tints[index], tints[index + 1], position - index as f64)
            }
            Self::Image { image, canvas } => {
                let (width, height) = image.dimensions();
                let x = ((point.x * f64::from(width) / canvas.x) as u32).min(width - 1);
                let y = ((point.y * f64::from(height) / canvas.y) as u32).min(height - 1);
                let Rgba([red, green, blue, alpha]) = image[(x, y)];
                blend(
                    Tint::NONE,
                    Tint([red, green, blue]),
                    f64::from(alpha) / 255.0,
                )
            }
        }
    }

    /// See [`Field::sum_into`].
    pub fn sum_into(&self, checksum: &mut Crc) {
        match self {
            Self::Gradient { field, .. } => field.sum_into(checksum),
            Self::Image { image, .. } => checksum.update(image),
        }
    }
}

/// In sRGB, as the gradients of CSS and of most editors are.
fn blend(Tint(from): Tint, Tint(to): Tint, fraction: f64) -> Tint {
    Tint(std::array::from_fn(|channel| {
        let start = f64::from(from[channel]);
        (start + (f64::from(to[channel]) - start) * fraction).round() as u8
    }))
}
