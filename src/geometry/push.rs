//! How far apart two shapes are, and the shortest way to part them.
//!
//! For convex shapes that is the minimum translation vector, from the separating axis theorem. For
//! others it is found by a search.

use std::cell::Cell;

use super::overlap::HAIR;
use super::{Point, Posed, Rect, Segment, direction};

/// Directions that [`shortest_move`] tries at each distance.
const DIRECTIONS: u32 = 16;
/// Turns from the best direction so far, as fractions of the angle between two directions.
const REFINEMENTS: [f64; 6] = [0.5, -0.5, 0.25, -0.25, 0.125, -0.125];
/// Bisections along a direction that is clear: enough for a thousandth of a pixel in 60.
const BISECTIONS: u32 = 16;
/// From one distance of the search to the next. More is faster, and steps over wider openings.
const GROWTH: f64 = 1.4;
/// The search starts no nearer than this, so that growing gets it somewhere.
const LEAST_DISTANCE: f64 = 1e-6;
/// The search for a way out starts at this fraction of the smaller shape's diagonal.
const FIRST_DISTANCE: f64 = 1.0 / 64.0;

impl Posed<'_> {
    /// The distance from edge to edge; zero if they overlap.
    pub fn distance(&self, other: &Posed) -> f64 {
        if self.closer_than(other, 0.0) {
            0.0
        } else {
            self.line_to(other).length()
        }
    }

    /// The shortest move that brings this shape to touch `other`, which it does not overlap.
    pub fn line_to(&self, other: &Posed) -> Point {
        let offset = other.offset_from(self);
        let length = offset.length() - self.radius() - other.radius();
        offset.unit() * if length > HAIR { length } else { 0.0 }
    }

    /// The move that takes this shape `gap` clear of `other`; none if it is clear already.
    ///
    /// For two convex shapes it is the shortest. For others it is the shortest that a search finds.
    pub fn way_out(&self, other: &Posed, gap: f64) -> Option<Point> {
        if !self.closer_than(other, gap) {
            return None;
        }
        let reach = self.radius() + other.radius() + gap;
        let are_convex = self.shape.is_convex() && other.shape.is_convex();
        let are_cores_apart = !self.closer_than(other, -reach);
        if are_cores_apart {
            let offset = self.offset_from(other);
            let straight = offset.unit() * reach - offset;
            if are_convex || !self.shifted(straight).closer_than(other, gap) {
                return Some(straight);
            }
        } else if are_convex {
            let (axis, depth) = self.least_penetration(other);
            return Some(axis * (depth + reach));
        }
        self.search_way_out(other, gap)
    }

    fn search_way_out(&self, other: &Posed, gap: f64) -> Option<Point> {
        let own_diagonal = self.rough_bounds().size().length();
        let other_diagonal = other.rough_bounds().size().length();
        // Seen from deep inside, a small hole would slip between the search's directions.
        let to_nearest_edge = -self.offset_from(other);
        let start = if to_nearest_edge.length() > own_diagonal {
            to_nearest_edge
        } else {
            Point::ZERO
        };
        let first = own_diagonal.min(other_diagonal) * FIRST_DISTANCE;
        let limit = 2.0 * (own_diagonal + other_diagonal + gap);
        let rest = shortest_move(first, limit, |by| {
            !self.shifted(start + by).closer_than(other, gap)
        })?;
        Some(start + rest)
    }

    /// From the nearest point on the edges of `other` to the nearest on ours, if none cross.
    fn offset_from(&self, other: &Posed) -> Point {
        if self.edge_count() > other.edge_count() {
            return -other.offset_from(self);
        }
        let to_other = self.transform.seen_from(&other.transform);
        let best = Cell::new(Point::new(f64::INFINITY, 0.0));
        let is_shorter = |offset: Point| offset.length_squared() < best.get().length_squared();
        for &own in self.shape.edges().items() {
            let own = to_other.apply_to_segment(own);
            let own_bounds = own.bounds();
            other.shape.edges().each_where(
                |group| is_shorter(shortest_offset(group, own_bounds)),
                |&edge| {
                    for offset in offsets_at_ends(edge, own) {
                        if is_shorter(offset) {
                            best.set(offset);
                        }
                    }
                },
            );
        }
        other.transform.apply_to_offset(best.get())
    }

    /// The direction in which the convex cores overlap least, and by how much. It is square to one
    /// of their edges.
    fn least_penetration(&self, other: &Posed) -> (Point, f64) {
        debug_assert!(self.shape.is_convex() && other.shape.is_convex());
        let ours = self.edges_on_canvas();
        let theirs = other.edges_on_canvas();
        let normals = ours.iter().chain(&theirs).map(|edge| edge.normal());
        normals
            .filter(|&normal| normal != Point::ZERO)
            .flat_map(|normal| [normal, -normal])
            .map(|axis| (axis, support(&theirs, axis) + support(&ours, -axis)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            // Two circles on one centre have no edges, and every way is as short.
            .unwrap_or((Point::new(1.0, 0.0), 0.0))
    }

    fn edges_on_canvas(&self) -> Vec<Segment> {
        let edges = self.shape.edges().items().iter();
        edges
            .map(|&edge| self.transform.apply_to_segment(edge))
            .collect()
    }
}

/// The shortest offset from a point of one rectangle to a point of another.
fn shortest_offset(from: Rect, to: Rect) -> Point {
    Rect::new(to.min - from.max, to.max - from.min).nearest(Point::ZERO)
}

/// Offsets from one segment to another. Unless they cross, the shortest of all is among these.
fn offsets_at_ends(from: Segment, to: Segment) -> [Point; 4] {
    [
        to.a - from.nearest(to.a),
        to.b - from.nearest(to.b),
        to.nearest(from.a) - from.a,
        to.nearest(from.b) - from.b,
    ]
}

/// How far the edges reach along `axis`.
fn support(edges: &[Segment], axis: Point) -> f64 {
    edges
        .iter()
        .map(|edge| edge.a.dot(axis).max(edge.b.dot(axis)))
        .fold(f64::MIN, f64::max)
}

/// A short move, of at most `limit`, that `is_clear` accepts.
///
/// It looks at ever greater distances from `first` outwards, so it may step over a narrow opening.
pub fn shortest_move(first: f64, limit: f64, is_clear: impl Fn(Point) -> bool) -> Option<Point> {
    let mut distance = first.max(LEAST_DISTANCE);
    while distance <= limit {
        if let Some(found) = shortest_move_within(distance, &is_clear) {
            return Some(found);
        }
        distance *= GROWTH;
    }
    None
}

/// The shortest move along the directions that are clear at `length`.
fn shortest_move_within(mut length: f64, is_clear: &impl Fn(Point) -> bool) -> Option<Point> {
    let step = 360.0 / f64::from(DIRECTIONS);
    let mut best_angle = None;
    for index in 0..DIRECTIONS {
        let angle = f64::from(index) * step;
        if let Some(shorter) = bisect(direction(angle), length, is_clear) {
            length = shorter;
            best_angle = Some(angle);
        }
    }
    let mut best_angle = best_angle?;
    for fraction in REFINEMENTS {
        let angle = best_angle + fraction * step;
        if let Some(shorter) = bisect(direction(angle), length, is_clear) {
            length = shorter;
            best_angle = angle;
        }
    }
    Some(direction(best_angle) * length)
}

/// How short a move along `heading` can be and stay clear; none unless one of `length` is clear.
fn bisect(heading: Point, length: f64, is_clear: &impl Fn(Point) -> bool) -> Option<f64> {
    if !is_clear(heading * length) {
        return None;
    }
    let mut blocked = 0.0;
    let mut clear = length;
    for _ in 0..BISECTIONS {
        let middle = (blocked + clear) / 2.0;
        if is_clear(heading * middle) {
            clear = middle;
        } else {
            blocked = middle;
        }
    }
    Some(clear)
}
