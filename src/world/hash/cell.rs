//! One cell of the hash, whose points are all compared with another in a few vector instructions.

use wide::bytemuck::cast;
use wide::{i8x16, i16x8, i32x4};

/// A point in 16-bit units, from the corner of some cell.
pub type LocalPoint = [i16; 2];

/// The points that a cell holds itself, one in each vector lane.
pub const LANES: usize = 14;

const NEWEST_WORD: usize = LANES;
const LEN_WORD: usize = LANES + 1;

/// One cache line: a word for each of the first points, the newest entry, and the number of entries.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Cell([u32; LANES + 2]);

impl Cell {
    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.0[LEN_WORD]
    }

    /// The index of the entry that was added last, if there is any.
    #[inline(always)]
    pub fn newest(&self) -> u32 {
        self.0[NEWEST_WORD]
    }

    /// Whether some of its entries have no lane.
    #[inline(always)]
    pub fn is_overfull(&self) -> bool {
        self.len() as usize > LANES
    }

    #[inline]
    pub fn push(&mut self, entry: u32, point: LocalPoint) {
        let lane = self.len() as usize;
        if lane < LANES {
            self.0[lane] = cast(point);
        }
        self.0[NEWEST_WORD] = entry;
        self.0[LEN_WORD] += 1;
    }

    /// A bit for each lane whose squared distance from `point` is below `limit`.
    /// Coordinates must differ by less than 2^15.
    #[inline(always)]
    pub fn lanes_within(&self, point: LocalPoint, limit: i32) -> u32 {
        let point: i16x8 = cast(i32x4::splat(cast(point)));
        let quads: [i16x8; 4] = cast(self.0);
        let [a, b, c, d] = quads.map(|points| {
            let offsets = points - point;
            offsets.dot(offsets).simd_lt(i32x4::splat(limit))
        });
        let low = i16x8::from_i32x8_saturate(cast([a, b]));
        let high = i16x8::from_i32x8_saturate(cast([c, d]));
        let near = i8x16::from_i16x16_saturate(cast([low, high])).to_bitmask();
        // This also drops the last two words, which are no points.
        let in_use = (1 << self.len().min(LANES as u32)) - 1;
        near & in_use
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_vector_compare_agrees_with_plain_arithmetic(
            points in prop::collection::vec([0..8192i16, 0..8192i16], 0..20),
            point in [-16384..24576i16, -16384..24576i16],
            limit in 0..600_000_000,
        ) {
            let mut cell = Cell::default();
            let mut expected = 0;
            for (lane, &[x, y]) in points.iter().enumerate() {
                cell.push(7, [x, y]);
                let squared = i32::from(x - point[0]).pow(2) + i32::from(y - point[1]).pow(2);
                expected |= u32::from(lane < LANES && squared < limit) << lane;
            }
            prop_assert_eq!(cell.lanes_within(point, limit), expected);
        }
    }
}
