//! What lies behind the sprites: one colour, or an image stretched over the picture.

use std::ops::Range;

use image::RgbaImage;

use super::Band;
use super::pixel::{Pixel, blend};
use super::resample::{Taps, averages, row};
use crate::assets::read_image;
use crate::error::Result;
use crate::files::Reads;
use crate::layout::{Background, Filter, Picture};

pub enum Backdrop {
    Plain(Pixel),
    /// The image's column and row for each of the picture's.
    Crisp {
        image: RgbaImage,
        across: Vec<usize>,
        down: Vec<usize>,
    },
    Smooth {
        image: RgbaImage,
        across: Vec<Taps>,
        down: Vec<Taps>,
    },
}

impl Backdrop {
    pub fn new(picture: &Picture, (width, height): (u32, u32), reads: &Reads) -> Result<Self> {
        let image = match &picture.background {
            Background::Transparent => return Ok(Self::Plain([0; 4])),
            Background::Colour(colour) => return Ok(Self::Plain(colour.0)),
            Background::Image(path) => read_image(path, reads)?,
        };
        Ok(
            if picture.filter == Filter::Nearest || image.dimensions() == (width, height) {
                let nearest = |from, to| centres(from, to).map(|centre| centre as usize).collect();
                Self::Crisp {
                    across: nearest(image.width(), width),
                    down: nearest(image.height(), height),
                    image,
                }
            } else {
                Self::Smooth {
                    across: boxes(image.width(), width),
                    down: boxes(image.height(), height),
                    image,
                }
            },
        )
    }

    pub fn band(&self, width: u32, rows: Range<u32>) -> Band {
        let mut band = Band::filled(
            width,
            rows,
            if let Self::Plain(pixel) = self {
                *pixel
            } else {
                [0; 4]
            },
        );
        for (y, pixels) in band.between(0.0, f64::MAX) {
            let pixels = pixels.iter_mut();
            match self {
                Self::Plain(_) => break,
                Self::Crisp {
                    image,
                    across,
                    down,
                } => {
                    let row = row(image, down[y as usize]);
                    pixels.zip(across).for_each(|(pixel, &x)| *pixel = row[x]);
                }
                Self::Smooth {
                    image,
                    across,
                    down,
                } => {
                    pixels
                        .zip(averages(image, across, &down[y as usize]))
                        .for_each(|(pixel, over)| blend(pixel, over));
                }
            }
        }
        band
    }
}

/// Where each of `to` pixels lies on a side of `from`.
fn centres(from: u32, to: u32) -> impl Iterator<Item = f64> {
    (0..to).map(move |index| (f64::from(index) + 0.5) * f64::from(from) / f64::from(to))
}

/// A box one pixel wide blends two neighbours, so this enlarges as well as it shrinks. None reaches past the edge.
fn boxes(from: u32, to: u32) -> Vec<Taps> {
    let width = (f64::from(from) / f64::from(to)).max(1.0);
    let inside = |centre: f64| centre.max(width / 2.0).min(f64::from(from) - width / 2.0);
    centres(from, to)
        .map(|centre| Taps::new(inside(centre), width, &(0..from)))
        .collect()
}
