//! The highest value of a field, by branch and bound.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::geometry::{Point, Rect};

/// The search ends when no value can be this many times the highest that was seen...
const CLOSE_ENOUGH: f64 = 1.02;
/// ...or when it has this many parts.
const MOST_PARTS: usize = 1 << 15;

/// No value on the `canvas` is higher than this. It is zero if no other value could be found.
/// `highest_in` bounds the values in an area.
pub fn peak(canvas: Rect, at: impl Fn(Point) -> f64, highest_in: impl Fn(Rect) -> f64) -> f64 {
    let mut parts = vec![canvas];
    // The bits of positive numbers are ordered as they are. Of equal parts, the oldest is largest.
    let mut queue = BinaryHeap::from([(highest_in(canvas).to_bits(), Reverse(0))]);
    let mut seen: f64 = 0.0;
    while let Some((bound, Reverse(index))) = queue.pop() {
        let bound = f64::from_bits(bound);
        let part = parts[index];
        seen = seen.max(at(part.center()));
        if bound <= seen * CLOSE_ENOUGH || parts.len() >= MOST_PARTS {
            return if seen > 0.0 { bound.max(seen) } else { 0.0 };
        }
        for corner in part.corners() {
            let quarter = Rect::enclosing([corner, part.center()]);
            queue.push((highest_in(quarter).abs().to_bits(), Reverse(parts.len())));
            parts.push(quarter);
        }
    }
    seen
}
