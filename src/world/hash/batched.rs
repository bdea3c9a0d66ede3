//! Searches for many points at once.
//!
//! A large hash is bound by memory, whose delays overlap only if many cells are asked for together.
//! A `SIDE` here is the side of the square block of cells nearest to a point: 1 for its own cell,
//! and 2 for all that a search can reach.

use super::cell::{Cell, LocalPoint};
use super::spatial_hash::{SpatialHash, UNIT_BITS, cell_key, local_point};
use crate::geometry::Point;

/// How many points have their cells fetched together.
pub const PREFETCH_BATCH: usize = 32;

/// The side of a cell, in units.
const CELL: i16 = 1 << UNIT_BITS;

/// A block's first cell in the array, and a point as seen from that cell.
#[derive(Clone, Copy)]
struct Block {
    first_cell: usize,
    point: LocalPoint,
}

impl Block {
    /// The block of a point that the array does not cover.
    const NOWHERE: Self = Self {
        first_cell: usize::MAX / 2,
        point: [0; 2],
    };
}

impl SpatialHash {
    /// Brings each point's block into the cache.
    #[inline]
    pub fn prefetch<const SIDE: usize>(&self, mut points: impl ExactSizeIterator<Item = Point>) {
        while points.len() > 0 {
            self.fetch_blocks::<SIDE>(&mut points);
        }
    }

    /// Drops the items whose disc of this radius is sure to overlap an entry, as far as the nearest
    /// cells can tell. Returns how many entries they were compared with.
    #[inline]
    pub fn retain_clear<T: Copy>(
        &self,
        radius: f64,
        items: &mut Vec<T>,
        center: impl Fn(&T) -> Point,
    ) -> u64 {
        let limit = self.certain_overlap(radius);
        if limit == 0 || self.grid.array().is_empty() {
            return 0;
        }
        // Most are blocked in their own cell, which is a quarter of the memory to wait for.
        self.retain_clear_of_block::<1, T>(limit, items, &center)
            + self.retain_clear_of_block::<2, T>(limit, items, &center)
    }

    /// Whether [`SpatialHash::retain_clear`] would drop this one disc.
    #[inline(always)]
    pub fn surely_overlaps(&self, center: Point, radius: f64, pair_tests: &mut u64) -> bool {
        self.any_in_block::<2>(
            self.block::<2>(center),
            self.certain_overlap(radius),
            pair_tests,
        )
    }

    /// The four cells that hold all that is within `reach` units of a point, each with the point as
    /// seen from it. None if four do not suffice, or are not in the array.
    #[inline(always)]
    pub(super) fn cells_around(
        &self,
        point: Point,
        reach: i32,
    ) -> Option<[(&Cell, LocalPoint); 4]> {
        if reach > i32::from(CELL / 2) {
            return None;
        }
        let Block {
            first_cell,
            point: [x, y],
        } = self.block::<2>(point);
        let columns = self.grid.columns();
        let cells = self
            .grid
            .array()
            .get(first_cell..first_cell + columns + 2)?;
        Some([
            (&cells[0], [x, y]),
            (&cells[1], [x - CELL, y]),
            (&cells[columns], [x, y - CELL]),
            (&cells[columns + 1], [x - CELL, y - CELL]),
        ])
    }

    /// It has no branch that depends on the answer, which could not be predicted.
    #[inline]
    fn retain_clear_of_block<const SIDE: usize, T: Copy>(
        &self,
        limit: i32,
        items: &mut Vec<T>,
        center: impl Fn(&T) -> Point,
    ) -> u64 {
        let mut kept = 0;
        let mut pair_tests = 0;
        for first in (0..items.len()).step_by(PREFETCH_BATCH) {
            let blocks = self.fetch_blocks::<SIDE>(items[first..].iter().map(&center));
            for (item, block) in (first..items.len()).zip(blocks) {
                items[kept] = items[item];
                kept += usize::from(!self.any_in_block::<SIDE>(block, limit, &mut pair_tests));
            }
        }
        items.truncate(kept);
        pair_tests
    }

    /// Whether a block holds a centre whose squared distance from its point is below `limit`.
    #[inline(always)]
    fn any_in_block<const SIDE: usize>(
        &self,
        block: Block,
        limit: i32,
        pair_tests: &mut u64,
    ) -> bool {
        let [x, y] = block.point;
        let mut lanes = 0;
        for (row, column) in rows_and_columns::<SIDE>() {
            let Some(cell) = self.cell_of(block, row, column) else {
                continue;
            };
            lanes |= cell.lanes_within([x - CELL * column as i16, y - CELL * row as i16], limit);
            *pair_tests += u64::from(cell.len());
        }
        lanes != 0
    }

    #[inline(always)]
    fn cell_of(&self, block: Block, row: usize, column: usize) -> Option<&Cell> {
        self.grid
            .array()
            .get(block.first_cell + row * self.grid.columns() + column)
    }

    #[inline(always)]
    fn block<const SIDE: usize>(&self, point: Point) -> Block {
        let units = self.units(point);
        let first = cell_key(units, (1 - SIDE as i64) * i64::from(CELL / 2));
        match self.grid.index(first) {
            // A block that ran past the last column would go on in the next row.
            Some(first_cell) if first.0 as usize + SIDE <= self.grid.columns() => Block {
                first_cell,
                point: local_point(units, first),
            },
            _ => Block::NOWHERE,
        }
    }

    /// The blocks of the next few points, whose cells are brought into the cache.
    #[inline(always)]
    fn fetch_blocks<const SIDE: usize>(
        &self,
        points: impl Iterator<Item = Point>,
    ) -> [Block; PREFETCH_BATCH] {
        let mut blocks = [Block::NOWHERE; PREFETCH_BATCH];
        for (block, point) in blocks.iter_mut().zip(points) {
            *block = self.block::<SIDE>(point);
        }
        // Plain reads, since a processor may ignore hints to prefetch that come this fast.
        let mut read = 0;
        for &block in &blocks {
            for (row, column) in rows_and_columns::<SIDE>() {
                read |= self.cell_of(block, row, column).map_or(0, Cell::len);
            }
        }
        std::hint::black_box(read);
        blocks
    }
}

#[inline(always)]
fn rows_and_columns<const SIDE: usize>() -> impl Iterator<Item = (usize, usize)> {
    (0..SIDE * SIDE).map(|index| (index / SIDE, index % SIDE))
}
