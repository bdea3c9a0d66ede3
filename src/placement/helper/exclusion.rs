//! The exclusion zones of a quota's sprites, as a bitmap: where another of its throws is sure to be
//! refused.
//!
//! In a crowd that is nearly everywhere, and the bitmap stays in a cache that the hash outgrows.

use std::f64::consts::PI;

use crate::geometry::{Point, nearest_whole};
use crate::placement::generator::Throw;

/// The radius of a zone, in bits. A finer bitmap excludes more throws, but takes longer to read.
const RADIUS: usize = 4;
const SIDE: usize = 2 * RADIUS;
/// The column and the row of a stamp that hold its centre.
const CENTRE: usize = RADIUS - 1;
/// A zone's centre is known to this many parts of a bit.
const PHASES: usize = 4;
const WORD_BITS: usize = u32::BITS as usize;
/// Below this share of the canvas, too few throws miss to pay for marking the zones.
const LEAST_COVERAGE: f64 = 0.35;
/// In pixels: more than any tolerance of the exact test.
const SAFETY_MARGIN: f64 = 1e-3;

/// The rows of a zone. A bit stands for a square, and is set only if all of that is in the zone.
type Stamp = [u32; SIDE];

pub struct Exclusion {
    phases_per_pixel: f64,
    /// The canvas's size in phases. The bitmap has a border for the zones that reach beyond it.
    size: [usize; 2],
    rows: usize,
    /// Strips that are one word wide, each from top to bottom, so that a zone's rows lie together.
    words: Vec<u32>,
    /// By the phase of the centre, down and then across.
    stamps: [[Stamp; PHASES]; PHASES],
    /// The centres of the zones that are yet to be marked.
    pending: Vec<Point>,
}

impl Exclusion {
    /// For sprites that are at least `spacing` apart; none if `count` of them are no crowd.
    pub fn new(canvas: Point, spacing: f64, count: u64) -> Option<Self> {
        let radius = spacing - SAFETY_MARGIN;
        let coverage = count as f64 * PI * radius * radius / 4.0 / (canvas.x * canvas.y);
        // On a narrower canvas, the border would take most of the memory.
        let is_roomy = canvas.x.min(canvas.y) > radius * SIDE as f64;
        if radius <= 0.0 || coverage < LEAST_COVERAGE || !is_roomy {
            return None;
        }
        let phases_per_pixel = (RADIUS * PHASES) as f64 / radius;
        let size = [canvas.x, canvas.y].map(|side| (side * phases_per_pixel) as usize);
        let [columns, rows] = size.map(|phases| phases / PHASES + SIDE);
        Some(Self {
            phases_per_pixel,
            size,
            rows,
            words: vec![0; columns.div_ceil(WORD_BITS) * rows],
            stamps: std::array::from_fn(|y| std::array::from_fn(|x| stamp([x, y]))),
            pending: Vec::new(),
        })
    }

    /// Takes note of sprites. Their zones exclude nothing before [`Exclusion::catch_up`].
    pub fn note(&mut self, centres: impl Iterator<Item = Point>) {
        self.pending.extend(centres);
    }

    pub fn catch_up(&mut self) {
        for centre in std::mem::take(&mut self.pending) {
            if let Some(phases) = self.phases(centre) {
                self.mark(phases);
            }
        }
    }

    /// Drops the throws that are in a zone.
    pub fn retain_clear(&self, throws: &mut Vec<Throw>) {
        const LANES: usize = u64::BITS as usize;
        let mut kept = 0;
        for first in (0..throws.len()).step_by(LANES) {
            let mut bits = [0; LANES];
            for (bit, throw) in bits.iter_mut().zip(&throws[first..]) {
                *bit = self.bit_at(throw.point);
            }
            // The delays of memory overlap only in a loop that does nothing else.
            let words = std::hint::black_box(bits.map(|bit| self.words[bit / WORD_BITS]));
            let mut clear_lanes = 0;
            for lane in (0..LANES.min(throws.len() - first)).rev() {
                let is_clear = (!words[lane] >> (bits[lane] % WORD_BITS)) & 1;
                clear_lanes = (clear_lanes << 1) | u64::from(is_clear);
            }
            while clear_lanes != 0 {
                throws[kept] = throws[first + clear_lanes.trailing_zeros() as usize];
                kept += 1;
                clear_lanes &= clear_lanes - 1;
            }
        }
        throws.truncate(kept);
    }

    /// The border is `CENTRE` wide, so a stamp's corner has the numbers of its centre on the canvas.
    #[inline]
    fn mark(&mut self, [x, y]: [usize; 2]) {
        let stamp = self.stamps[y % PHASES][x % PHASES];
        let corner = self.bit(x / PHASES, y / PHASES);
        let (first, shift) = (corner / WORD_BITS, corner % WORD_BITS);
        for (word, row) in self.words[first..][..SIDE].iter_mut().zip(stamp) {
            *word |= row << shift;
        }
        if shift + SIDE > WORD_BITS {
            let next_strip = &mut self.words[first + self.rows..][..SIDE];
            for (word, row) in next_strip.iter_mut().zip(stamp) {
                *word |= row >> (WORD_BITS - shift);
            }
        }
    }

    /// Beyond the canvas it is the first bit, which no zone is square enough to set.
    #[inline(always)]
    fn bit_at(&self, point: Point) -> usize {
        self.phases(point).map_or(0, |phases| {
            let [column, row] = phases.map(|phases| phases / PHASES + CENTRE);
            self.bit(column, row)
        })
    }

    #[inline(always)]
    fn bit(&self, column: usize, row: usize) -> usize {
        (column / WORD_BITS * self.rows + row) * WORD_BITS + column % WORD_BITS
    }

    /// None beyond the canvas.
    #[inline(always)]
    fn phases(&self, point: Point) -> Option<[usize; 2]> {
        // A point on the border of two phases may get either. A negative phase becomes a huge one.
        let phase = |at: f64| nearest_whole(at * self.phases_per_pixel - 0.5) as u64;
        let [x, y] = [point.x, point.y].map(phase);
        (x < self.size[0] as u64 && y < self.size[1] as u64).then_some([x as usize, y as usize])
    }
}

fn stamp([across, down]: [usize; 2]) -> Stamp {
    // Along one axis, from anywhere in the centre's phase to anywhere in a bit.
    let farthest = |bit: usize, phase: usize| {
        let centre = CENTRE * PHASES + phase;
        let to_far_side = ((bit + 1) * PHASES).abs_diff(centre);
        to_far_side.max((bit * PHASES).abs_diff(centre + 1))
    };
    std::array::from_fn(|row| {
        let is_within = |&column: &usize| {
            farthest(column, across).pow(2) + farthest(row, down).pow(2) <= (RADIUS * PHASES).pow(2)
        };
        (0..SIDE).filter(is_within).map(|column| 1 << column).sum()
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::placement::variant::Variant;

    proptest! {
        #[test]
        fn only_throws_within_the_spacing_are_dropped_and_all_well_within(
            spacing in 2.0..12.0,
            size in [100.0..130.0, 100.0..130.0],
            centres in prop::collection::vec([-5.0..135.0, -5.0..135.0], 1..40),
            points in prop::collection::vec([-5.0..135.0, -5.0..135.0], 1..1000),
        ) {
            let canvas = Point::from(size);
            let centres: Vec<Point> = centres.into_iter().map(Point::from).collect();
            let mut exclusion = Exclusion::new(canvas, spacing, 10_000).unwrap();
            exclusion.note(centres.iter().copied());
            exclusion.catch_up();
            let throw = |(point, index)| Throw { point, variant: Variant::new(0), index };
            let all: Vec<_> = points.into_iter().map(Point::from).zip(0..).map(throw).collect();
            let mut kept = all.clone();
            exclusion.retain_clear(&mut kept);

            prop_assert!(kept.is_sorted_by_key(|throw| throw.index));
            let is_on_canvas = |at: Point| {
                (0.01..canvas.x - 1.0).contains(&at.x) && (0.01..canvas.y - 1.0).contains(&at.y)
            };
            for Throw { point, index, .. } in all {
                let is_kept = kept.iter().any(|throw| throw.index == index);
                let is_near = |&centre: &Point| centre.distance(point) < spacing;
                let is_well_within =
                    |&centre: &Point| is_on_canvas(centre) && centre.distance(point) < spacing / 2.0;
                prop_assert!(is_kept || centres.iter().any(is_near));
                prop_assert!(!(is_kept && is_on_canvas(point) && centres.iter().any(is_well_within)));
            }
        }
    }
}
