//! The search for what overlaps one shape.

use super::cell::{Cell, LANES, LocalPoint};
use super::spatial_hash::{
    Discs, LANE_REACH, REMOVED, ROUNDING_ERROR, SpatialHash, UNIT_BITS, cell_key, from_corner,
};
use crate::geometry::Point;

/// A search reads its cells unless they outnumber the entries by this much.
const FEW_CELLS: f64 = 16.0;

impl SpatialHash {
    /// Whether an entry overlaps `discs`: surely, by their inner radii, or as `test` says of one
    /// that the outer radii cannot clear. `pair_tests` counts the entries compared.
    #[inline(always)]
    pub fn any(
        &self,
        discs: Discs,
        pair_tests: &mut u64,
        mut test: impl FnMut(u32) -> bool,
    ) -> bool {
        let reach = (discs.outer + self.greatest_outer()) * self.units_per_pixel + ROUNDING_ERROR;
        if self.entries.is_empty() || reach <= 0.0 {
            return false;
        }
        let whole_reach = reach.min(LANE_REACH) as i32 + 1;
        let Some(cells) = self.cells_around(discs.center, whole_reach) else {
            return self.any_far(discs.center, reach, pair_tests, test);
        };
        *pair_tests += cells
            .iter()
            .map(|(cell, _)| u64::from(cell.len()))
            .sum::<u64>();

        // Which cell holds what is near cannot be predicted, so all are compared before any branch.
        let near = cells.map(|(cell, point)| {
            let beyond_lanes = u32::from(cell.is_overfull()) << LANES;
            cell.lanes_within(point, whole_reach * whole_reach) | beyond_lanes
        });
        if near == [0; 4] {
            return false;
        }
        let limit = self.certain_overlap(discs.inner);
        let mut overlapping = 0;
        for (cell, point) in cells {
            overlapping |= cell.lanes_within(point, limit);
        }
        overlapping != 0
            || (0..4).any(|index| {
                near[index] != 0 && self.any_near(cells[index], near[index], whole_reach, &mut test)
            })
    }

    /// Hands `test` the entries of a cell that are within `reach` of a point, newest first.
    /// `near_lanes` has the answer for those that have a lane.
    #[inline(never)]
    fn any_near(
        &self,
        (cell, [x, y]): (&Cell, LocalPoint),
        near_lanes: u32,
        reach: i32,
        mut test: impl FnMut(u32) -> bool,
    ) -> bool {
        let lanes = (near_lanes.trailing_zeros()..cell.len()).rev();
        for (lane, entry) in lanes.zip(self.entries_in(cell)) {
            let is_near = if (lane as usize) < LANES {
                near_lanes >> lane & 1 == 1
            } else {
                let [entry_x, entry_y] = entry.point;
                i32::from(entry_x - x).pow(2) + i32::from(entry_y - y).pow(2) < reach * reach
            };
            if is_near && test(entry.id) {
                return true;
            }
        }
        false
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
        let cells_across = 2.0 * reach / f64::from(1 << UNIT_BITS);
        if cells_across * cells_across > self.entries.len() as f64 + FEW_CELLS {
            *pair_tests += self.entries.len() as u64;
            return self
                .entries
                .iter()
                .any(|entry| entry.id != REMOVED && test(entry.id));
        }
        let units = self.units(center);
        let (left, top) = cell_key(units, -(reach as i64) - 1);
        let (right, bottom) = cell_key(units, reach as i64 + 1);
        for row in top..bottom + 1 {
            for column in left..right + 1 {
                let Some(cell) = self.grid.get((column, row)) else {
                    continue;
                };
                let (x, y) = from_corner(units, (column, row));
                let center = Point::new(x as f64, y as f64);
                *pair_tests += u64::from(cell.len());
                for entry in self.entries_in(cell) {
                    let offset = Point::from(entry.point.map(f64::from)) - center;
                    if offset.length_squared() < reach * reach && test(entry.id) {
                        return true;
                    }
                }
            }
        }
        false
    }
}
