//! Compares a point with all the points of a cell at once. This is the only module with `unsafe`.
//!
//! It uses SSE2, which every x86-64 processor has. Other processors get the portable twin, with the same results.
#![allow(unsafe_code)]

/// Points in a cell's cache line.
pub const LANES: usize = 14;

/// One cache line: the first points of a cell in 16-bit units, and the way to all of its entries.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Cell {
    pub points: [[i16; 2]; LANES],
    /// The newest entry, if `len` is not zero.
    pub head: u32,
    pub len: u32,
}

impl Cell {
    /// Whether some of its entries have no lane.
    #[inline(always)]
    pub fn is_overfull(&self) -> bool {
        self.len as usize > LANES
    }

    /// A bit for each of the cell's first points whose squared distance from `point` is below `limit`.
    /// Coordinates differ by less than 2^15.
    #[inline(always)]
    pub fn within(&self, point: [i16; 2], limit: i32) -> u32 {
        #[cfg(target_arch = "x86_64")]
        let lanes = self.within_sse2(point, limit);
        #[cfg(not(target_arch = "x86_64"))]
        let lanes = self.within_portable(point, limit);
        lanes & ((1 << self.len.min(LANES as u32)) - 1)
    }

    #[cfg(any(test, not(target_arch = "x86_64")))]
    fn within_portable(&self, point: [i16; 2], limit: i32) -> u32 {
        let square = |a: i16, b: i16| i32::from(a.wrapping_sub(b)).pow(2);
        let is_within =
            |&[x, y]: &[i16; 2]| square(x, point[0]).wrapping_add(square(y, point[1])) < limit;
        self.points
            .iter()
            .rev()
            .fold(0, |lanes, point| lanes << 1 | u32::from(is_within(point)))
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn within_sse2(&self, [x, y]: [i16; 2], limit: i32) -> u32 {
        use std::arch::x86_64::*;
        // SAFETY: SSE2 is part of x86-64. A cell is 64 initialised bytes without padding, so it is four vectors;
        // the last two lanes hold `head` and `len`, and the caller masks them off.
        unsafe {
            let vectors: [__m128i; 4] = std::mem::transmute(*self);
            let point = _mm_set1_epi32(i32::from(y) << 16 | i32::from(x as u16));
            let compare = |points| {
                let offsets = _mm_sub_epi16(points, point);
                _mm_cmplt_epi32(_mm_madd_epi16(offsets, offsets), _mm_set1_epi32(limit))
            };
            let low = _mm_packs_epi32(compare(vectors[0]), compare(vectors[1]));
            let high = _mm_packs_epi32(compare(vectors[2]), compare(vectors[3]));
            _mm_movemask_epi8(_mm_packs_epi16(low, high)) as u32
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_vector_compare_agrees_with_its_portable_twin(
            points in prop::array::uniform14([0..8192i16, 0..8192i16]),
            point in [-16384..24576i16, -16384..24576i16],
            limit in 0..600_000_000,
            len in 0..20u32,
        ) {
            let cell = Cell { points, head: 7, len };
            prop_assert_eq!(cell.within(point, limit), cell.within_portable(point, limit) & ((1 << len) - 1));
        }
    }
}
