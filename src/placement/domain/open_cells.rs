//! The square cells of a frame that may still hold a sprite, halved again and again: the flat
//! quadtree of Ebeida et al., "A Simple Algorithm for Maximal Poisson-Disk Sampling in High
//! Dimensions" (2012).
//!
//! Cells are made of the positions that sprites may take, so halving ends at single positions.

use rayon::prelude::*;

use crate::geometry::{HALF_DIAGONAL, Point, Rect, Steps};
use crate::placement::stream::BitField;
use crate::placement::support::Support;

/// Work on fewer cells than this is not worth sharing between threads.
const PARALLEL_CELLS: usize = 2048;
/// The cells that one thread takes at a time.
const CHUNK: usize = 256;
/// The most positions along an axis, so that a cell's side is a power of two that fits in 32 bits.
const MOST_POSITIONS: i64 = 1 << 31;

/// A position's column and row, counted from the first of the frame.
type GridPoint = [u32; 2];

/// A cell that is about to be kept or dropped.
#[derive(Clone, Copy)]
pub struct OpenCell {
    corner: GridPoint,
    pub area: Rect,
}

#[derive(Clone, Debug)]
pub struct OpenCells {
    steps: Steps,
    /// The frame's first position along each axis, in steps, and how many it has.
    origin: [i64; 2],
    size: [u32; 2],
    /// Positions along the side of a cell: a power of two.
    side: u32,
    /// Each cell's top left position.
    corners: Vec<GridPoint>,
}

impl OpenCells {
    /// One cell over the support's whole frame.
    pub fn new(support: &dyn Support, steps: Steps) -> Self {
        let frame = support.stable_frame();
        if frame.is_empty() {
            return Self {
                steps,
                origin: [0; 2],
                size: [0; 2],
                side: 1,
                corners: Vec::new(),
            };
        }
        let [columns, rows] = support.topology().positions_in(frame, steps);
        let origin = [columns.start, rows.start];
        let size =
            [columns, rows].map(|range| (range.end - range.start).clamp(0, MOST_POSITIONS) as u32);
        Self {
            steps,
            origin,
            size,
            side: size[0].max(size[1]).next_power_of_two(),
            corners: if size.contains(&0) {
                Vec::new()
            } else {
                vec![[0, 0]]
            },
        }
    }

    pub fn len(&self) -> usize {
        self.corners.len()
    }

    pub fn is_empty(&self) -> bool {
        self.corners.is_empty()
    }

    /// The side of a cell in pixels; zero once each is a single position.
    pub fn side(&self) -> f64 {
        self.steps.value(i64::from(self.side) - 1)
    }

    /// The area that throws are spread over, in pixels.
    pub fn area(&self) -> f64 {
        let [width, height] = self
            .cell_size()
            .map(|positions| self.steps.value(positions.into()));
        width * height * self.len() as f64
    }

    /// The position that a random word picks, all being equally likely; none if it lies past the
    /// frame's edge.
    #[inline]
    pub fn point(&self, word: u64) -> Option<Point> {
        let (cell, rest) = pick(word, self.len() as u64);
        self.point_in(cell as usize, rest)
    }

    /// The position that a random word picks in the cell of this index.
    #[inline]
    pub fn point_in(&self, cell: usize, word: u64) -> Option<Point> {
        let [left, top] = *self.corners.get(cell)?;
        let [columns, rows] = self.cell_size().map(u64::from);
        let (column, row) = if self.len() == 1 {
            (
                BitField::HIGH_HALF.below(word, columns),
                BitField::LOW_HALF.below(word, rows),
            )
        } else {
            let (column, rest) = pick(word, columns);
            (column, BitField::HIGH_HALF.below(rest, rows))
        };
        let point = [left + column as u32, top + row as u32];
        self.has(point).then(|| self.position(point))
    }

    /// Drops the cells that are ruled out.
    ///
    /// `prefilter` is a quicker way to drop some of them, and is told how far any reaches from its
    /// centre.
    pub fn prune(&mut self, prefilter: &Prefilter, rules_out: &(impl Fn(Rect) -> bool + Sync)) {
        self.split_and_prune(1, prefilter, rules_out);
    }

    /// Cuts each cell into four, and then does as [`OpenCells::prune`].
    pub fn halve(&mut self, prefilter: &Prefilter, rules_out: &(impl Fn(Rect) -> bool + Sync)) {
        debug_assert!(self.side > 1);
        self.split_and_prune(2, prefilter, rules_out);
    }

    fn split_and_prune(
        &mut self,
        parts: u32,
        prefilter: &Prefilter,
        rules_out: &(impl Fn(Rect) -> bool + Sync),
    ) {
        self.side /= parts;
        let survivors = |corners: &[GridPoint]| -> Vec<GridPoint> {
            let mut cells = self.split(corners, parts);
            prefilter(&mut cells, self.side() * HALF_DIAGONAL);
            cells
                .iter()
                .filter(|cell| !rules_out(cell.area))
                .map(|cell| cell.corner)
                .collect()
        };
        self.corners = if self.len() < PARALLEL_CELLS {
            survivors(&self.corners)
        } else {
            self.corners
                .par_chunks(CHUNK)
                .map(survivors)
                .collect::<Vec<_>>()
                .concat()
        };
    }

    /// The `parts` by `parts` cells of today's side from each corner on, as far as the frame goes.
    fn split(&self, corners: &[GridPoint], parts: u32) -> Vec<OpenCell> {
        let mut cells = Vec::with_capacity(corners.len() * (parts * parts) as usize);
        for &[left, top] in corners {
            for row in 0..parts {
                for column in 0..parts {
                    let corner = [left + column * self.side, top + row * self.side];
                    if self.has(corner) {
                        let last = [0, 1]
                            .map(|axis| (corner[axis] + (self.side - 1)).min(self.size[axis] - 1));
                        let area = Rect::new(self.position(corner), self.position(last));
                        cells.push(OpenCell { corner, area });
                    }
                }
            }
        }
        cells
    }

    /// The positions that a throw picks among, along each axis of a cell.
    #[inline]
    fn cell_size(&self) -> [u32; 2] {
        self.size.map(|size| size.min(self.side))
    }

    #[inline]
    fn has(&self, [column, row]: GridPoint) -> bool {
        column < self.size[0] && row < self.size[1]
    }

    /// Off by a last digit at times, but free of a division. Posing rounds it.
    #[inline]
    fn position(&self, [column, row]: GridPoint) -> Point {
        let x = self.origin[0] + i64::from(column);
        let y = self.origin[1] + i64::from(row);
        Point::new(x as f64, y as f64) * self.steps.step()
    }
}

type Prefilter<'f> = dyn Fn(&mut Vec<OpenCell>, f64) + Sync + 'f;

/// A number below `limit`, and a word that is about as random as the given one was.
#[inline]
fn pick(word: u64, limit: u64) -> (u64, u64) {
    let product = u128::from(word) * u128::from(limit);
    ((product >> u64::BITS) as u64, product as u64)
}
