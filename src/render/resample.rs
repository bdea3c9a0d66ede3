//! A separable box filter: an image averaged over boxes, with premultiplied alpha.

use std::ops::Range;

use image::RgbaImage;

use super::pixel::{Paint, Pixel, paint};

/// The pixels under one box along one axis, and the fraction of the box that each covers.
#[derive(Clone)]
pub struct Taps {
    first: usize,
    weights: Vec<f32>,
}

impl Taps {
    /// The box of `width` around `centre`. Only `pixels` are read: the rest counts as transparent.
    pub fn new(centre: f64, width: f64, pixels: &Range<u32>) -> Self {
        let from = centre - width / 2.0;
        let to = centre + width / 2.0;
        let first = (from as u32).clamp(pixels.start, pixels.end);
        let end = pixels.end.min(to.ceil() as u32);
        let weights = (first..end).map(f64::from).map(|pixel| {
            let covered = to.min(pixel + 1.0) - from.max(pixel);
            (covered / width) as f32
        });
        Self {
            first: first as usize,
            weights: weights.collect(),
        }
    }

    fn end(&self) -> usize {
        self.first + self.weights.len()
    }
}

/// One row of averages: that of each box in `across`, over the rows of `down`.
pub fn averages<'a>(
    image: &RgbaImage,
    across: &'a [Taps],
    down: &Taps,
) -> impl Iterator<Item = Paint> + use<'a> {
    let left = across.iter().map(|taps| taps.first).min().unwrap_or(0);
    let right = across.iter().map(Taps::end).max().unwrap_or(0);
    let mut column_sums = vec![Paint::ZERO; right - left];
    for (y, &weight) in (down.first..).zip(&down.weights) {
        for (sum, &pixel) in column_sums.iter_mut().zip(&row(image, y)[left..right]) {
            *sum += paint(pixel) * weight;
        }
    }
    across.iter().map(move |taps| {
        column_sums[taps.first - left..]
            .iter()
            .zip(&taps.weights)
            .fold(Paint::ZERO, |total, (&sum, &weight)| total + sum * weight)
    })
}

pub fn row(image: &RgbaImage, y: usize) -> &[Pixel] {
    let width = image.width() as usize;
    &image.as_raw().as_chunks().0[y * width..][..width]
}
