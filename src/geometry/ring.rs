//! Closed polygons.

use super::{Point, Segment};

/// A closed polygon; the last point joins the first.
pub type Ring = Vec<Point>;

/// The edges of a ring, the closing one included.
pub fn ring_edges(ring: &[Point]) -> impl Iterator<Item = Segment> {
    let ends = ring.iter().cycle().skip(1);
    ring.iter().zip(ends).map(|(&a, &b)| Segment::new(a, b))
}

/// The area inside a ring (the shoelace formula); positive if it runs clockwise on screen.
pub fn signed_area(ring: &[Point]) -> f64 {
    ring_edges(ring)
        .map(|edge| (edge.a - ring[0]).cross(edge.b - ring[0]))
        .sum::<f64>()
        / 2.0
}

/// Positive if the way from `a` through `b` to `c` bends to the right on screen.
pub fn turn(a: Point, b: Point, c: Point) -> f64 {
    (b - a).cross(c - b)
}

/// The [`turn`] at each point of a ring.
fn turns(ring: &[Point]) -> impl Iterator<Item = f64> {
    let count = ring.len();
    (0..count).map(move |index| {
        let before = ring[(index + count - 1) % count];
        let after = ring[(index + 1) % count];
        turn(before, ring[index], after)
    })
}

/// The indices of the points at which a ring turns.
pub fn corners(ring: &[Point]) -> impl Iterator<Item = usize> {
    turns(ring)
        .enumerate()
        .filter(|&(_, turn)| turn != 0.0)
        .map(|(index, _)| index)
}

/// Whether a ring only ever turns one way.
pub fn is_convex(ring: &[Point]) -> bool {
    /// A smaller turn is a straight line with rounding errors.
    const STRAIGHT: f64 = 1e-9;
    turns(ring).all(|turn| turn > -STRAIGHT) || turns(ring).all(|turn| turn < STRAIGHT)
}

/// The ring with each edge moved `by` to its right, and mitred corners.
pub fn offset(ring: &[Point], by: f64) -> Ring {
    /// A mitre limit, which keeps the tip of a needle from flying off.
    const LEAST_OPENING: f64 = 1e-4;
    let normals: Vec<Point> = ring_edges(ring).map(Segment::normal).collect();
    let mut moved = Ring::with_capacity(ring.len());
    for (index, &point) in ring.iter().enumerate() {
        let before = normals[(index + ring.len() - 1) % ring.len()];
        let after = normals[index];
        let opening = (1.0 + before.dot(after)).max(LEAST_OPENING);
        moved.push(point + (before + after) * (by / opening));
    }
    moved
}
