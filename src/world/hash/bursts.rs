//! Many points at once. A large hash is bound by memory, whose delays overlap only if cells are asked for in a burst.

use super::{Cell, SpatialHash, UNIT_BITS, key, relative};
use crate::geometry::Point;

/// How many points have their cells fetched together.
pub const BURST: usize = 32;

const CELL: i16 = 1 << UNIT_BITS;

/// A point's place in the array of cells: the index of a cell, and the point as seen from that.
type Spot = (usize, [i16; 2]);
/// The spot of a point that the array does not cover.
const NOWHERE: Spot = (usize::MAX / 2, [0; 2]);

impl SpatialHash {
    /// Loads the nearest `SIDE` by `SIDE` cells of each point: two for a search, and one for an insertion.
    #[inline]
    pub fn prefetch<const SIDE: usize>(&self, mut points: impl ExactSizeIterator<Item = Point>) {
        while points.len() > 0 {
            self.fetched::<SIDE>(&mut points);
        }
    }

    /// Drops the items whose disc of this radius is sure to overlap an entry, as far as the nearest cells can tell.
    /// Returns how many entries they were compared with.
    #[inline]
    pub fn sift<T: Copy>(
        &self,
        radius: f64,
        items: &mut Vec<T>,
        center: impl Fn(&T) -> Point,
    ) -> u64 {
        let sure = self.sure_units(radius).pow(2);
        if sure == 0 || self.cells.array().is_empty() {
            return 0;
        }
        // Most are blocked in their own cell, which is a quarter of the memory to wait for.
        self.sift_by::<1, T>(sure, items, &center) + self.sift_by::<2, T>(sure, items, &center)
    }

    /// The four cells that hold all that is within `reach` units of a point, each with the point as seen from it.
    #[inline(always)]
    pub(super) fn block_around(&self, point: Point, reach: i32) -> Option<[(&Cell, [i16; 2]); 4]> {
        let ((index, [x, y]), columns) = (self.spot::<2>(point), self.cells.columns());
        let cells = self
            .cells
            .array()
            .get(index..index + columns + 2)
            .filter(|_| reach <= i32::from(CELL / 2))?;
        let (right, below) = (x - CELL, y - CELL);
        Some([
            (&cells[0], [x, y]),
            (&cells[1], [right, y]),
            (&cells[columns], [x, below]),
            (&cells[columns + 1], [right, below]),
        ])
    }

    /// Whether [`SpatialHash::sift`] would drop this one disc.
    #[inline(always)]
    pub fn surely_meets(&self, center: Point, radius: f64, pair_tests: &mut u64) -> bool {
        self.meets::<2>(
            self.spot::<2>(center),
            self.sure_units(radius).pow(2),
            pair_tests,
        )
    }

    /// One pass, over the nearest `SIDE` by `SIDE` cells. It has no branch that depends on the answer.
    #[inline]
    fn sift_by<const SIDE: usize, T: Copy>(
        &self,
        sure: i32,
        items: &mut Vec<T>,
        center: impl Fn(&T) -> Point,
    ) -> u64 {
        let (mut kept, mut pair_tests) = (0, 0);
        for first in (0..items.len()).step_by(BURST) {
            let spots = self.fetched::<SIDE>(items[first..].iter().map(&center));
            for (item, spot) in (first..items.len()).zip(spots) {
                items[kept] = items[item];
                kept += usize::from(!self.meets::<SIDE>(spot, sure, &mut pair_tests));
            }
        }
        items.truncate(kept);
        pair_tests
    }

    /// Whether the cells from this spot on hold a centre whose squared distance is below `sure`.
    #[inline(always)]
    fn meets<const SIDE: usize>(
        &self,
        (index, [x, y]): Spot,
        sure: i32,
        pair_tests: &mut u64,
    ) -> bool {
        let mut met = 0;
        for (row, column) in block::<SIDE>() {
            let Some(cell) = self
                .cells
                .array()
                .get(index + row * self.cells.columns() + column)
            else {
                continue;
            };
            met |= cell.within([x - CELL * column as i16, y - CELL * row as i16], sure);
            *pair_tests += u64::from(cell.len);
        }
        met != 0
    }

    /// The point's spot in the first of the nearest `SIDE` by `SIDE` cells.
    #[inline(always)]
    fn spot<const SIDE: usize>(&self, point: Point) -> Spot {
        let units = self.units(point);
        let first = key(units, (1 - SIDE as i64) * i64::from(CELL / 2));
        // A block that ran past the last column would go on in the next row.
        let index = self
            .cells
            .index(first)
            .filter(|_| first.0 as usize + SIDE <= self.cells.columns());
        index.map_or(NOWHERE, |index| (index, relative(units, first)))
    }

    /// The spots of a burst of points, whose cells are brought into the cache.
    #[inline(always)]
    fn fetched<const SIDE: usize>(&self, points: impl Iterator<Item = Point>) -> [Spot; BURST] {
        let mut spots = [NOWHERE; BURST];
        spots
            .iter_mut()
            .zip(points)
            .for_each(|(spot, point)| *spot = self.spot::<SIDE>(point));
        // Plain reads, since a processor may ignore hints to prefetch that come this fast.
        let cells = spots.iter().flat_map(|(index, _)| {
            block::<SIDE>().filter_map(move |(row, column)| {
                self.cells
                    .array()
                    .get(index + row * self.cells.columns() + column)
            })
        });
        std::hint::black_box(cells.fold(0, |all, cell| all | cell.len));
        spots
    }
}

#[inline(always)]
fn block<const SIDE: usize>() -> impl Iterator<Item = (usize, usize)> {
    (0..SIDE * SIDE).map(|index| (index / SIDE, index % SIDE))
}
