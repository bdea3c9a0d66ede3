//! A strip of the picture, as wide as it is.

use std::ops::Range;

use super::pixel::Pixel;
use crate::geometry::{Point, Rect, Transform};

/// So many pixels stay in a core's cache.
const PIXELS: u32 = 1 << 18;
/// A sprite is set up anew in each band that it touches, so bands must not be too thin.
const FEWEST_ROWS: u32 = 16;
/// A small picture must still have bands for every core.
const MOST_ROWS: u32 = 128;

/// Some whole rows of a picture.
pub struct Band {
    width: u32,
    rows: Range<u32>,
    pixels: Vec<Pixel>,
}

impl Band {
    /// The rows in a band of this width. Threads play no part, so that files are the same on any.
    pub fn height(width: u32) -> u32 {
        (PIXELS / width.max(1)).clamp(FEWEST_ROWS, MOST_ROWS)
    }

    /// The rows of each band of a picture, from the top.
    pub fn rows(width: u32, height: u32) -> impl Iterator<Item = Range<u32>> {
        let step = Self::height(width);
        (0..height)
            .step_by(step as usize)
            .map(move |top| top..height.min(top + step))
    }

    pub(super) fn filled(width: u32, rows: Range<u32>, pixel: Pixel) -> Self {
        Self {
            pixels: vec![pixel; width as usize * rows.len()],
            width,
            rows,
        }
    }

    /// Red, green, blue and straight alpha, row by row.
    pub fn into_bytes(self) -> Vec<u8> {
        self.pixels.into_flattened()
    }

    /// One of its rows, counted from the top of the picture.
    pub(super) fn row(&self, y: u32) -> &[Pixel] {
        let width = self.width as usize;
        &self.pixels[(y - self.rows.start) as usize * width..][..width]
    }

    pub(super) fn rect(&self) -> Rect {
        Rect::new(
            Point::new(0.0, self.rows.start.into()),
            Point::new(self.width.into(), self.rows.end.into()),
        )
    }

    /// Of the one of the picture's [`Band::rows`] that it is, or is a part of.
    pub(super) fn whole_rect(&self) -> Rect {
        let height = Self::height(self.width);
        let top = self.rows.start / height * height;
        Rect::new(
            Point::new(0.0, top.into()),
            Point::new(self.width.into(), self.rows.end.max(top + height).into()),
        )
    }

    /// Every row, with the `y` of its centre.
    pub(super) fn all_rows(&mut self) -> impl Iterator<Item = (f64, &mut [Pixel])> {
        self.between(0.0, f64::MAX)
    }

    /// The rows whose centres lie from `top` to `bottom`, each with the `y` of its centre.
    pub(super) fn between(
        &mut self,
        top: f64,
        bottom: f64,
    ) -> impl Iterator<Item = (f64, &mut [Pixel])> {
        let first = f64::from(self.rows.start);
        let rows = centred(top - first, bottom - first, self.rows.len());
        let width = self.width as usize;
        let pixels = self.pixels[rows.start * width..rows.end * width].chunks_exact_mut(width);
        rows.map(move |row| first + row as f64 + 0.5).zip(pixels)
    }

    /// Visits, a row at a time, the pixels whose centres `transform` covers with `rect`.
    ///
    /// With them come the point of `rect` that the first shows, and the step from one to the next.
    pub(super) fn cover(
        &mut self,
        rect: Rect,
        transform: Transform,
        mut visit: impl FnMut(&mut [Pixel], Point, Point),
    ) {
        let bounds = transform.apply_to_rect(rect);
        let inverse = transform.inverse();
        let step = inverse.x_axis;
        let columns_per_unit = step.map(f64::recip);
        for (y, row) in self.between(bounds.min.y, bounds.max.y) {
            // The row is a line through `rect`, which is clipped to it one axis at a time.
            let start = inverse.apply(Point::new(0.0, y));
            let to_min = rect.min - start;
            let to_max = rect.max - start;
            let mut span = (bounds.min.x, bounds.max.x);
            span = clipped(span, to_min.x, to_max.x, columns_per_unit.x);
            span = clipped(span, to_min.y, to_max.y, columns_per_unit.y);
            let (left, right) = span;
            let columns = centred(left, right, row.len());
            let first = start + step * (columns.start as f64 + 0.5);
            visit(&mut row[columns], first, step);
        }
    }
}

/// The part of a row's span that lies between two sides of a rectangle (Liang-Barsky clipping).
#[inline(always)]
fn clipped(span: (f64, f64), to_min: f64, to_max: f64, columns_per_unit: f64) -> (f64, f64) {
    // A row that runs along these sides is between them, or the bounds would have left it out.
    if !columns_per_unit.is_finite() {
        return span;
    }
    let (enters, leaves) = if columns_per_unit > 0.0 {
        (to_min, to_max)
    } else {
        (to_max, to_min)
    };
    let left = span.0.max(enters * columns_per_unit);
    let right = span.1.min(leaves * columns_per_unit);
    (left, right)
}

/// Those of `count` pixels whose centres lie after `from` and not after `to`.
pub fn centred(from: f64, to: f64, count: usize) -> Range<usize> {
    let end = ((to + 0.5) as usize).min(count);
    ((from + 0.5) as usize).min(end)..end
}
