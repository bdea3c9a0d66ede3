//! The spatial hash: finds what is near a point, in cells of three times the sprites' size.
//!
//! Each entry lives in the cell of its centre. A cell keeps rounded copies of its first centres in one cache line,
//! which answers most searches with "blocked" or "clear"; the entries that it is unsure of go to the caller's test.

mod bursts;
mod cells;
mod lanes;

pub use bursts::BURST;
use cells::{Cells, Key};
use lanes::{Cell, LANES};

use crate::geometry::Point;
use crate::geometry::WHOLES;

/// The side of a cell over the size of what it holds.
const CELL_SIZES: f64 = 3.0;
/// A cell is 2 to this power units wide.
const UNIT_BITS: u32 = 13;
/// The most by which rounding two points to units changes their distance, in units.
const ROUNDING: f64 = 1.5;
/// The longest distance, in units, that 16-bit lanes can compare.
const LANE_REACH: f64 = (2 << UNIT_BITS) as f64;
const REMOVED: u32 = u32::MAX;

/// The discs that bound something around its centre.
#[derive(Clone, Copy, Debug)]
pub struct Discs {
    pub center: Point,
    /// How far the centre is inside it; negative if outside.
    pub inner: f64,
    /// Nothing of it is farther out than this.
    pub outer: f64,
}

impl Discs {
    pub fn exact(center: Point, radius: f64) -> Self {
        Self {
            center,
            inner: radius,
            outer: radius,
        }
    }

    /// A search that is sure of nothing, and so hands every entry within `outer` to its test.
    pub fn unsure(center: Point, outer: f64) -> Self {
        Self {
            center,
            inner: f64::NEG_INFINITY,
            outer,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    id: u32,
    /// The entry that came before it in its cell.
    earlier: u32,
    point: [i16; 2],
}

#[derive(Clone, Debug)]
pub struct SpatialHash {
    size: f64,
    units_per_pixel: f64,
    cells: Cells,
    entries: Vec<Entry>,
    /// The least inner and the greatest outer radius of any entry.
    inner: f64,
    outer: f64,
}

impl SpatialHash {
    /// A hash for things of about this size, their gap included. It is right for any size and place, only slower.
    pub fn new(size: f64, canvas: Point) -> Self {
        let size = size.max(0.01);
        let cell = size * CELL_SIZES;
        let cells = Cells::new((canvas.x / cell) as u32 + 1, (canvas.y / cell) as u32 + 1);
        let units_per_pixel = f64::from(1 << UNIT_BITS) / cell;
        Self {
            size,
            units_per_pixel,
            cells,
            entries: Vec::new(),
            inner: f64::INFINITY,
            outer: 0.0,
        }
    }

    pub fn size(&self) -> f64 {
        self.size
    }

    pub fn cell_size(&self) -> f64 {
        self.size * CELL_SIZES
    }

    /// No entry reaches farther from its centre than this.
    pub fn outer(&self) -> f64 {
        self.outer
    }

    #[inline(always)]
    fn units(&self, point: Point) -> (i64, i64) {
        let convert = |value: f64| {
            (value * self.units_per_pixel + WHOLES)
                .to_bits()
                .wrapping_sub(WHOLES.to_bits()) as i64
        };
        (convert(point.x), convert(point.y))
    }

    pub fn reserve(&mut self, more: usize) {
        self.entries.try_reserve_exact(more).ok();
    }

    #[inline]
    pub fn insert(&mut self, id: u32, discs: Discs) {
        (self.inner, self.outer) = (self.inner.min(discs.inner), self.outer.max(discs.outer));
        let units = self.units(discs.center);
        let key = key(units, 0);
        self.entries.push(Entry {
            id,
            earlier: 0,
            point: relative(units, key),
        });
        self.link(key, self.entries.len() - 1);
    }

    #[inline]
    fn link(&mut self, key: Key, index: usize) {
        let (cell, entry) = (self.cells.get_mut(key), &mut self.entries[index]);
        if let Some(lane) = cell.points.get_mut(cell.len as usize) {
            *lane = entry.point;
        }
        entry.earlier = std::mem::replace(&mut cell.head, index as u32);
        cell.len += 1;
    }

    /// Takes out the entry that was inserted with this id and centre, if it is here.
    pub fn remove(&mut self, id: u32, center: Point) {
        let key = key(self.units(center), 0);
        let cell = std::mem::take(self.cells.get_mut(key));
        let chain = std::iter::successors(Some(cell.head), |&index| {
            self.entries.get(index as usize).map(|e| e.earlier)
        });
        let chain: Vec<u32> = chain.take(cell.len as usize).collect();
        for index in chain.into_iter().rev().map(|index| index as usize) {
            if self.entries[index].id == id {
                self.entries[index].id = REMOVED;
            } else {
                self.link(key, index);
            }
        }
    }

    /// Any entry whose centre is nearer than this to that of a disc of this radius overlaps it.
    #[inline(always)]
    fn sure_units(&self, radius: f64) -> i32 {
        let sure = (radius + self.inner) * self.units_per_pixel - ROUNDING;
        if sure > 0.0 {
            sure.min(LANE_REACH) as i32
        } else {
            0
        }
    }

    /// Whether an entry overlaps `discs`: surely, by their inner radii, or as `test` says of one that the outer
    /// radii cannot clear. `pair_tests` counts the entries compared.
    #[inline(always)]
    pub fn any(
        &self,
        discs: Discs,
        pair_tests: &mut u64,
        mut test: impl FnMut(u32) -> bool,
    ) -> bool {
        let reach = (discs.outer + self.outer) * self.units_per_pixel + ROUNDING;
        if self.entries.is_empty() || reach <= 0.0 {
            return false;
        }
        let (sure, whole) = (
            self.sure_units(discs.inner).pow(2),
            reach.min(LANE_REACH) as i32 + 1,
        );
        let Some(block) = self.block_around(discs.center, whole) else {
            return self.any_far(discs.center, reach, pair_tests, test);
        };
        *pair_tests += block
            .iter()
            .map(|(cell, _)| u64::from(cell.len))
            .sum::<u64>();
        // Which cell holds what is near cannot be predicted, so all four are compared before any branch.
        let near = block.map(|(cell, point)| {
            cell.within(point, whole * whole) | u32::from(cell.is_overfull()) << LANES
        });
        if near == [0; 4] {
            return false;
        }
        block.iter().fold(0, |blocked, (cell, point)| {
            blocked | cell.within(*point, sure)
        }) != 0
            || (0..4).any(|index| {
                near[index] != 0 && self.any_near(block[index], near[index], whole, &mut test)
            })
    }

    /// Hands `test` the entries of a cell that are within `reach` of a point. `lanes` tells of those that have one.
    #[inline(never)]
    fn any_near(
        &self,
        (cell, [x, y]): (&Cell, [i16; 2]),
        lanes: u32,
        reach: i32,
        mut test: impl FnMut(u32) -> bool,
    ) -> bool {
        let is_near = |lane: u32, entry: &Entry| match lane as usize {
            ..LANES => lanes >> lane & 1 == 1,
            _ => {
                i32::from(entry.point[0] - x).pow(2) + i32::from(entry.point[1] - y).pow(2)
                    < reach * reach
            }
        };
        let mut entries = (lanes.trailing_zeros()..cell.len)
            .rev()
            .zip(self.chain(cell));
        entries.any(|(lane, entry)| is_near(lane, entry) && test(entry.id))
    }

    /// The plain search, for a long reach or cells that are not in the array.
    #[inline(never)]
    fn any_far(
        &self,
        center: Point,
        reach: f64,
        pair_tests: &mut u64,
        mut test: impl FnMut(u32) -> bool,
    ) -> bool {
        let units = self.units(center);
        let span = 2.0 * reach / f64::from(1 << UNIT_BITS);
        if span * span > self.entries.len() as f64 + 16.0 {
            *pair_tests += self.entries.len() as u64;
            return self
                .entries
                .iter()
                .any(|entry| entry.id != REMOVED && test(entry.id));
        }
        let (low, high) = (
            key(units, -(reach as i64) - 1),
            key(units, reach as i64 + 1),
        );
        for row in low.1..high.1 + 1 {
            for column in low.0..high.0 + 1 {
                let Some(cell) = self.cells.get((column, row)) else {
                    continue;
                };
                let corner =
                    |whole: i64, cell: i32| (whole - (i64::from(cell) << UNIT_BITS)) as f64;
                let center = Point::new(corner(units.0, column), corner(units.1, row));
                let is_near = |[x, y]: [i16; 2]| {
                    (Point::new(x.into(), y.into()) - center).length_squared() < reach * reach
                };
                *pair_tests += u64::from(cell.len);
                if self
                    .chain(cell)
                    .any(|entry| is_near(entry.point) && test(entry.id))
                {
                    return true;
                }
            }
        }
        false
    }

    /// The entries of a cell, newest first.
    #[inline(always)]
    fn chain(&self, cell: &Cell) -> impl Iterator<Item = &Entry> + use<'_> {
        (0..cell.len).scan(cell.head, |index, _| {
            let entry = &self.entries[*index as usize];
            *index = entry.earlier;
            Some(entry)
        })
    }
}

/// The cell of the point that lies `offset` units right of and below `units`.
#[inline(always)]
fn key((x, y): (i64, i64), offset: i64) -> Key {
    let cell = |value: i64| ((value + offset) >> UNIT_BITS) as i32;
    (cell(x), cell(y))
}

#[inline(always)]
fn relative((x, y): (i64, i64), (column, row): Key) -> [i16; 2] {
    [
        (x - (i64::from(column) << UNIT_BITS)) as i16,
        (y - (i64::from(row) << UNIT_BITS)) as i16,
    ]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Whole and half pixels, so that discs often touch exactly and sit exactly on cell borders.
    fn disc() -> impl Strategy<Value = Discs> {
        let half = |steps: i32| f64::from(steps) / 2.0;
        let radius = prop_oneof![8 => 1..7, 1 => 7..90];
        (-30..150, -30..150, radius)
            .prop_map(move |(x, y, r)| Discs::exact(Point::new(half(x), half(y)), half(r)))
    }

    proptest! {
        #[test]
        fn searches_agree_with_brute_force(
            stored in prop::collection::vec(disc(), 0..300),
            queries in prop::collection::vec(disc(), 50),
            size in prop::sample::select(vec![0.1, 1.0, 2.0, 6.0, 9.0, 40.0]),
            equal in any::<bool>(),
        ) {
            let sized = |discs: &Discs| if equal { Discs::exact(discs.center, 0.5) } else { *discs };
            let stored: Vec<_> = stored.iter().map(sized).collect();
            let mut hash = SpatialHash::new(size, Point::new(60.0, 60.0));
            (0..).zip(&stored).for_each(|(id, discs)| hash.insert(id, *discs));
            (0..).zip(&stored).step_by(5).for_each(|(id, discs)| hash.remove(id, discs.center));
            for query in queries.iter().map(sized) {
                let overlaps = |id: u32| {
                    let other = stored[id as usize];
                    query.center.distance(other.center) < query.outer + other.outer
                };
                let expected: Vec<u32> = (0..stored.len() as u32).filter(|&id| id % 5 != 0 && overlaps(id)).collect();
                prop_assert_eq!(hash.any(query, &mut 0, overlaps), !expected.is_empty());
                let mut left = vec![query];
                hash.sift(query.inner, &mut left, |query| query.center);
                prop_assert!(left.len() == 1 || !expected.is_empty());
                let mut found = Vec::new();
                hash.any(Discs::unsure(query.center, query.outer), &mut 0, |id| {
                    found.extend(overlaps(id).then_some(id));
                    false
                });
                found.sort_unstable();
                prop_assert_eq!(found, expected);
            }
        }
    }
}
