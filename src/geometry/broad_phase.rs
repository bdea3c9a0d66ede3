//! All pairs of rectangles that meet: sweep and prune (Baraff, "Dynamic Simulation of
//! Non-Penetrating Rigid Bodies", 1992), in horizontal strips so that each sweep is short.

use rayon::prelude::*;

use super::Rect;

/// The height of a strip over that of the mean rectangle.
const STRIP_HEIGHTS: f32 = 3.0;
/// Fewer rectangles than this are not worth a thread.
const RECTS_PER_THREAD: usize = 4096;

/// A rectangle, rounded outward.
#[derive(Clone, Copy, Default)]
struct Entry {
    left: f32,
    right: f32,
    top: f32,
    bottom: f32,
    index: u32,
}

/// The pairs for which `test` holds, the earlier first. It sees once each pair that meets, and some
/// that nearly do.
pub fn meeting_pairs(rects: &[Rect], test: impl Fn(usize, usize) -> bool + Sync) -> Vec<[u32; 2]> {
    let entries = left_to_right(rects);
    let strips = Strips::over(&entries);
    let filled = strips.filled(&entries);
    let per_thread = RECTS_PER_THREAD * filled.len() / rects.len().max(1);
    let each = filled.par_iter().enumerate().with_min_len(per_thread);
    let found = each.fold(Vec::new, |mut pairs, (strip, entries)| {
        // A pair belongs to the first strip that has both.
        let mut candidates = sweep(entries);
        candidates.retain(|[a, b]| strips.at(a.top.max(b.top)) == strip);
        let candidates = candidates.iter();
        let indices = candidates.map(|[a, b]| [a.index.min(b.index), a.index.max(b.index)]);
        pairs.extend(indices.filter(|&[a, b]| test(a as usize, b as usize)));
        pairs
    });
    found.collect::<Vec<_>>().concat()
}

fn left_to_right(rects: &[Rect]) -> Vec<Entry> {
    let entries = (0..).zip(rects).map(|(index, rect)| Entry {
        left: (rect.min.x as f32).next_down(),
        right: (rect.max.x as f32).next_up(),
        top: (rect.min.y as f32).next_down(),
        bottom: (rect.max.y as f32).next_up(),
        index,
    });
    let entries: Vec<Entry> = entries.collect();
    // Plain numbers sort several times as fast as entries.
    let key = |entry: &Entry| ordered_bits(entry.left) << u32::BITS | i64::from(entry.index);
    let mut keys: Vec<i64> = entries.iter().map(key).collect();
    keys.sort_unstable();
    let sorted = keys.into_iter().map(|key| entries[key as u32 as usize]);
    sorted.collect()
}

/// An integer that is ordered as the number is.
fn ordered_bits(value: f32) -> i64 {
    let size = i64::from(value.abs().to_bits());
    if value < 0.0 { -size } else { size }
}

/// The pairs that meet, among entries that are in order of their left sides.
fn sweep(entries: &[Entry]) -> Vec<[&Entry; 2]> {
    let mut pairs = Vec::with_capacity(entries.len());
    for (first, own) in entries.iter().enumerate() {
        let later = entries[first + 1..].iter();
        for other in later.take_while(|other| other.left <= own.right) {
            if (other.top <= own.bottom) & (own.top <= other.bottom) {
                pairs.push([own, other]);
            }
        }
    }
    pairs
}

struct Strips {
    top: f32,
    per_pixel: f32,
    count: usize,
}

impl Strips {
    /// There are no more of them than entries, and the mean entry lies in fewer than three.
    fn over(entries: &[Entry]) -> Self {
        let (mut top, mut bottom, mut heights) = (f32::MAX, f32::MIN, 0.0);
        for entry in entries {
            top = top.min(entry.top);
            bottom = bottom.max(entry.bottom);
            heights += f64::from(entry.bottom - entry.top);
        }
        let height = STRIP_HEIGHTS * (heights / entries.len() as f64) as f32;
        let count = 1 + (((bottom - top) / height) as usize).min(entries.len());
        Self {
            top,
            per_pixel: count as f32 / (bottom - top),
            count,
        }
    }

    fn at(&self, y: f32) -> usize {
        (((y - self.top) * self.per_pixel) as u32 as usize).min(self.count - 1)
    }

    /// The entries that reach into each strip, in the order given.
    fn filled(&self, entries: &[Entry]) -> Vec<Vec<Entry>> {
        let room = 2 * entries.len() / self.count;
        let mut strips: Vec<_> = (0..self.count).map(|_| Vec::with_capacity(room)).collect();
        for &entry in entries {
            for strip in &mut strips[self.at(entry.top)..=self.at(entry.bottom)] {
                strip.push(entry);
            }
        }
        strips
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::geometry::Point;

    /// In whole pixels, so that they often touch.
    fn rect() -> impl Strategy<Value = Rect> {
        let side = || prop_oneof![8 => 0..9, 1 => 9..200];
        (-50..100, -50..100, side(), side()).prop_map(|(x, y, width, height)| {
            let corners = [[x, y], [x + width, y + height]];
            let [min, max] = corners.map(|corner| Point::from(corner.map(f64::from)));
            Rect::new(min, max)
        })
    }

    proptest! {
        #[test]
        fn it_finds_once_each_pair_that_brute_force_does(rects in prop::collection::vec(rect(), 0..150)) {
            let meet = |a: usize, b: usize| rects[a].meets(rects[b]);
            let all = (0..rects.len() as u32).flat_map(|a| (a + 1..rects.len() as u32).map(move |b| [a, b]));
            let expected: Vec<_> = all.filter(|&[a, b]| meet(a as usize, b as usize)).collect();
            let mut found = meeting_pairs(&rects, meet);
            found.sort_unstable();
            prop_assert_eq!(found, expected);
        }
    }
}
