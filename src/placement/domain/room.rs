//! The squares of a frame that may still hold a sprite, halved again and again (after Ebeida et al., 2012).
//!
//! Squares are made of the positions that sprites may take, so halving ends at single positions.

use rayon::prelude::*;

use super::Domain;
use crate::geometry::Steps;
use crate::geometry::{Point, Rect};
use crate::placement::stream::pick;

/// Work on fewer squares than this is not worth sharing between threads.
const SHARE: usize = 2048;

/// A square whose fate is being decided.
#[derive(Clone, Copy)]
pub struct Square {
    first: [u32; 2],
    pub area: Rect,
}

#[derive(Clone, Debug)]
pub struct Room {
    steps: Steps,
    /// The first position of the frame along each axis, and how many it has.
    first: [i64; 2],
    size: [u32; 2],
    /// Positions along the side of a square: a power of two.
    side: u32,
    /// Each square's first position, counted from `first`.
    squares: Vec<[u32; 2]>,
}

impl Room {
    /// One square over the whole frame.
    pub fn new(domain: &Domain) -> Self {
        let (steps, whole) = (domain.steps, domain.setup.canvas.interior());
        let mut frame = domain.frame;
        if !domain.is_line() && !frame.is_empty() {
            // Rounded outward, the frame stays the same through small edits of a region, and so do the throws.
            let coarse = f64::from(((frame.size().length() / 8.0) as u32).next_power_of_two());
            let rough = Rect::new(
                (frame.min / coarse).map(f64::floor),
                (frame.max / coarse).map(f64::ceil),
            );
            frame = Rect::new(rough.min * coarse, rough.max * coarse).intersection(whole);
        }
        let axis = |low: f64, high: f64, wraps: bool| {
            let (first, end) = (
                steps.ceil(low),
                if wraps {
                    steps.ceil(high)
                } else {
                    steps.floor(high) + 1
                },
            );
            (first, (end - first).clamp(0, 1 << 31) as u32)
        };
        let ((left, columns), (top, rows)) = if frame.is_empty() {
            ((0, 0), (0, 0))
        } else {
            (
                axis(frame.min.x, frame.max.x, domain.wrap.x),
                axis(frame.min.y, frame.max.y, domain.wrap.y),
            )
        };
        let squares = if columns > 0 && rows > 0 {
            vec![[0, 0]]
        } else {
            Vec::new()
        };
        Self {
            steps,
            first: [left, top],
            size: [columns, rows],
            side: columns.max(rows).next_power_of_two(),
            squares,
        }
    }

    pub fn len(&self) -> usize {
        self.squares.len()
    }

    pub fn is_empty(&self) -> bool {
        self.squares.is_empty()
    }

    /// The side of a square in pixels; zero once each is a single position.
    pub fn side(&self) -> f64 {
        self.steps.value(i64::from(self.side) - 1)
    }

    /// The positions that a throw picks among, along each axis of a square.
    #[inline]
    fn span(&self) -> [u32; 2] {
        self.size.map(|size| size.min(self.side))
    }

    /// The area that throws are spread over, in pixels.
    pub fn area(&self) -> f64 {
        self.span()
            .map(|span| self.steps.value(span.into()))
            .iter()
            .product::<f64>()
            * self.squares.len() as f64
    }

    #[inline]
    fn position(&self, [column, row]: [u32; 2]) -> Point {
        // Off by a last digit at times, but free of a division. Posing rounds it.
        Point::new(
            (self.first[0] + i64::from(column)) as f64,
            (self.first[1] + i64::from(row)) as f64,
        ) * self.steps.step()
    }

    /// The position that `bits` pick, all being equally likely; none if it lies past the frame's edge.
    #[inline]
    pub fn point(&self, bits: u64) -> Option<Point> {
        // The high part of the product picks the square, and the low part is as random as `bits` were.
        let product = u128::from(bits) * self.squares.len() as u128;
        self.point_in((product >> 64) as usize, product as u64)
    }

    /// The position that `bits` pick in the square of this index.
    #[inline]
    pub fn point_in(&self, square: usize, bits: u64) -> Option<Point> {
        let ([left, top], [columns, rows]) = (*self.squares.get(square)?, self.span());
        let (column, row) = if self.squares.len() == 1 {
            (
                pick(bits, 32, 32, columns.into()),
                pick(bits, 0, 32, rows.into()),
            )
        } else {
            let product = u128::from(bits) * u128::from(columns);
            (
                (product >> 64) as u64,
                pick(product as u64, 32, 32, rows.into()),
            )
        };
        let [column, row] = [left + column as u32, top + row as u32];
        (column < self.size[0] && row < self.size[1]).then(|| self.position([column, row]))
    }

    /// Drops the squares that are ruled out, after cutting each into `parts` by `parts`: 1 or 2.
    ///
    /// `sift` is a quicker way to drop some of them, and is told how far any reaches from its centre.
    pub fn narrow(
        &mut self,
        parts: u32,
        sift: impl Fn(&mut Vec<Square>, f64) + Sync,
        rules_out: impl Fn(Rect) -> bool + Sync,
    ) {
        self.side /= parts;
        let (side, [columns, rows]) = (self.side, self.size);
        let survivors = |squares: &[[u32; 2]]| {
            let mut cut = Vec::with_capacity(squares.len() * 4);
            for &[left, top] in squares {
                for part in 0..parts * parts {
                    let first @ [x, y] = [left + (part & 1) * side, top + (part >> 1) * side];
                    let last = [
                        (x + (side - 1)).min(columns - 1),
                        (y + (side - 1)).min(rows - 1),
                    ];
                    if x < columns && y < rows {
                        cut.push(Square {
                            first,
                            area: Rect::new(self.position(first), self.position(last)),
                        });
                    }
                }
            }
            sift(&mut cut, self.side() * 0.71);
            cut.iter()
                .filter(|square| !rules_out(square.area))
                .map(|square| square.first)
                .collect::<Vec<_>>()
        };
        self.squares = if self.squares.len() < SHARE {
            survivors(&self.squares)
        } else {
            self.squares
                .par_chunks(SHARE / 8)
                .map(survivors)
                .collect::<Vec<_>>()
                .concat()
        };
    }
}
