//! A strip of the picture, as wide as it is.

use std::ops::Range;

use super::pixel::Pixel;
use crate::geometry::{Point, Rect, Transform};

/// Some whole rows of a picture.
pub struct Band {
    width: u32,
    rows: Range<u32>,
    pixels: Vec<Pixel>,
}

impl Band {
    /// The rows in a band of this width: few enough to stay in the cache. Threads play no part, so files are the same.
    pub fn height(width: u32) -> u32 {
        ((1 << 18) / width.max(1)).clamp(16, 128)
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

    pub(super) fn rect(&self) -> Rect {
        Rect::new(
            Point::new(0.0, self.rows.start.into()),
            Point::new(self.width.into(), self.rows.end.into()),
        )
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
        let (bounds, inverse) = (transform.apply_to_rect(rect), transform.inverse());
        let step = inverse.x_axis;
        let pace = step.map(f64::recip);
        for (y, row) in self.between(bounds.min.y, bounds.max.y) {
            let start = inverse.apply(Point::new(0.0, y));
            let (mut left, mut right) = (bounds.min.x, bounds.max.x);
            let (near, far) = (rect.min - start, rect.max - start);
            for (near, far, pace) in [(near.x, far.x, pace.x), (near.y, far.y, pace.y)] {
                // Along an axis that the row never crosses, the bounds already tell all.
                if pace.is_finite() {
                    let (enters, leaves) = if pace > 0.0 { (near, far) } else { (far, near) };
                    (left, right) = (left.max(enters * pace), right.min(leaves * pace));
                }
            }
            let columns = centred(left, right, row.len());
            let first = start + step * (columns.start as f64 + 0.5);
            visit(&mut row[columns], first, step);
        }
    }
}

/// Those of `count` pixels whose centres lie after `from` and not after `to`.
pub fn centred(from: f64, to: f64, count: usize) -> Range<usize> {
    let end = ((to + 0.5) as usize).min(count);
    ((from + 0.5) as usize).min(end)..end
}
