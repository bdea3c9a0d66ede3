//! Averaging an image over boxes, with premultiplied alpha.

use std::ops::Range;

use image::RgbaImage;

use super::pixel::{Paint, Pixel, paint};

/// The pixels under one box along one axis, and the share of the box that each covers.
pub struct Taps {
    first: usize,
    shares: Vec<f32>,
}

impl Taps {
    /// The box of `width` around `centre`. Only `pixels` are read: the rest counts as transparent.
    pub fn new(centre: f64, width: f64, pixels: &Range<u32>) -> Self {
        let (from, to) = (centre - width / 2.0, centre + width / 2.0);
        let first = (from as u32).clamp(pixels.start, pixels.end);
        let share = |pixel: u32| (to.min(f64::from(pixel) + 1.0) - from.max(pixel.into())) / width;
        let shares = (first..pixels.end.min(to.ceil() as u32)).map(|pixel| share(pixel) as f32);
        Self {
            first: first as usize,
            shares: shares.collect(),
        }
    }
}

/// One row of averages: that of each box in `across`, over the rows of `down`.
pub fn averages<'a>(
    image: &RgbaImage,
    across: &'a [Taps],
    down: &Taps,
) -> impl Iterator<Item = Paint> + use<'a> {
    let left = across.first().map_or(0, |taps| taps.first);
    let right = across
        .last()
        .map_or(0, |taps| taps.first + taps.shares.len());
    let mut sums = vec![Paint::ZERO; right - left];
    for (y, &share) in (down.first..).zip(&down.shares) {
        for (sum, &pixel) in sums.iter_mut().zip(&row(image, y)[left..right]) {
            *sum += paint(pixel) * share;
        }
    }
    across.iter().map(move |taps| {
        sums[taps.first - left..]
            .iter()
            .zip(&taps.shares)
            .fold(Paint::ZERO, |total, (&sum, &share)| total + sum * share)
    })
}

pub fn row(image: &RgbaImage, y: usize) -> &[Pixel] {
    let width = image.width() as usize;
    &image.as_raw().as_chunks().0[y * width..][..width]
}
