//! The one kind of shape that every collider and region becomes.

use std::cell::Cell;
use std::f64::consts::PI;

use super::ring::{self, Ring, ring_edges, signed_area};
use super::{BoxTree, Point, Rect, Segment};

/// How far a polygon's edges are drawn in. Polygons that only touch then stand apart, so that any
/// contact between edges is an overlap, and shared edges or corners need no special cases.
pub(super) const INSET: f64 = 1e-7;
/// Edges nearer than this are in contact. It is well under what [`INSET`] opens between them.
pub(super) const CONTACT: f64 = 0.2 * INSET;
/// No corner is moved farther than this by the inset.
const LONGEST_MITRE: f64 = 200.0 * INSET;

/// Everything within `radius` of a core, which is a point, a segment, or rings filled even-odd.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    edges: BoxTree<Segment>,
    /// One point of each ring, or of the segment. A part that crosses no edge of another shape lies
    /// wherever its point does.
    part_points: BoxTree<Point>,
    radius: f64,
    is_polygon: bool,
    is_convex: bool,
    area: f64,
}

impl Shape {
    /// Everything within `radius` of the segment from `a` to `b`; a circle if they are equal.
    pub fn capsule(a: Point, b: Point, radius: f64) -> Self {
        let edges = BoxTree::new(vec![Segment::new(a, b)], |edge| edge.bounds());
        let area = radius * (PI * radius + 2.0 * a.distance(b));
        Self {
            edges,
            part_points: point_tree(vec![a]),
            radius,
            is_polygon: false,
            is_convex: true,
            area,
        }
    }

    /// What the rings enclose, filled even-odd.
    pub fn polygon(mut rings: Vec<Ring>) -> Self {
        for ring in &mut rings {
            ring.dedup();
            if ring.len() > 1 && ring.first() == ring.last() {
                ring.pop();
            }
        }
        rings.retain(|ring| !ring.is_empty());
        let mut ids = Vec::new();
        for (ring, points) in rings.iter().enumerate() {
            ids.extend((0..points.len()).map(|start| EdgeId { ring, start }));
        }
        let tree = BoxTree::new(ids, |id| id.edge_of(&rings).bounds());

        let mut area = 0.0;
        let mut drawn_in = Vec::with_capacity(rings.len());
        for ring in &rings {
            let side = filled_side(ring, |point| {
                is_enclosed(point, &tree, |id| id.edge_of(&rings))
            });
            area += signed_area(ring) * side;
            drawn_in.push(ring::offset(ring, INSET * side));
        }
        Self {
            edges: tree.map(|id| id.edge_of(&drawn_in)),
            part_points: point_tree(drawn_in.iter().map(|ring| ring[0]).collect()),
            radius: 0.0,
            is_polygon: true,
            is_convex: matches!(&rings[..], [only] if ring::is_convex(only)),
            area: area.abs(),
        }
    }

    /// The edges of the core. A circle has one, of no length.
    pub fn edges(&self) -> &BoxTree<Segment> {
        &self.edges
    }

    pub(super) fn part_points(&self) -> &BoxTree<Point> {
        &self.part_points
    }

    pub fn radius(&self) -> f64 {
        self.radius
    }

    pub fn is_polygon(&self) -> bool {
        self.is_polygon
    }

    pub fn is_convex(&self) -> bool {
        self.is_convex
    }

    pub fn area(&self) -> f64 {
        self.area
    }

    pub fn bounds(&self) -> Rect {
        self.edges.bounds().grown(self.radius)
    }

    /// Whether `point` is inside the rings. The core of a circle or a capsule has no inside.
    pub fn core_contains(&self, point: Point) -> bool {
        self.is_polygon
            && self.edges.bounds().contains(point)
            && is_enclosed(point, &self.edges, |&edge| edge)
    }

    /// [`Shape::core_contains`] can err for a point that is level with a corner to within the inset,
    /// as the tree's bounds are those from before the rings were drawn in. Seeds keep their layouts
    /// only with that, so the exact answer is apart.
    pub fn core_contains_exactly(&self, point: Point) -> bool {
        if !self.is_polygon || !self.edges.bounds().contains(point) {
            return false;
        }
        let ray = Rect::new(point, Point::new(f64::MAX, point.y));
        let mut is_odd = false;
        self.edges.each(ray.grown(LONGEST_MITRE), |edge| {
            is_odd ^= edge.is_right_of(point);
        });
        is_odd
    }

    /// Whether `point` is less than `reach` outside the shape; for a negative reach, whether it is
    /// more than that inside.
    pub fn reaches(&self, point: Point, reach: f64) -> bool {
        let from_core = reach + self.radius;
        if from_core > 0.0 {
            self.has_edge_near(point, from_core) || self.core_contains(point)
        } else {
            self.core_contains(point) && !self.has_edge_near(point, from_core.abs())
        }
    }

    /// How far `point` is inside the shape; negative outside.
    pub fn depth(&self, point: Point) -> f64 {
        self.depth_within(point, f64::INFINITY)
    }

    /// [`Shape::depth`], but quicker: a depth beyond `limit` either way is given as about that.
    pub fn depth_within(&self, point: Point, limit: f64) -> f64 {
        let farthest = limit + self.radius;
        let least_squared = Cell::new(farthest * farthest);
        self.edges.each_where(
            |group| (group.nearest(point) - point).length_squared() < least_squared.get(),
            |edge| least_squared.update(|least| least.min(edge.distance_squared(point))),
        );
        let to_edge = least_squared.get().sqrt();
        if self.core_contains(point) {
            self.radius + to_edge
        } else {
            self.radius - to_edge
        }
    }

    #[inline]
    fn has_edge_near(&self, point: Point, distance: f64) -> bool {
        self.edges.any(Rect::around(point, distance), |edge| {
            edge.distance_squared(point) < distance * distance
        })
    }
}

/// An edge by its place, so that one tree serves the rings before and after they are drawn in.
#[derive(Clone, Copy)]
struct EdgeId {
    ring: usize,
    start: usize,
}

impl EdgeId {
    fn edge_of(self, rings: &[Ring]) -> Segment {
        let points = &rings[self.ring];
        Segment::new(points[self.start], points[(self.start + 1) % points.len()])
    }
}

fn point_tree(points: Vec<Point>) -> BoxTree<Point> {
    BoxTree::new(points, |&point| Rect::new(point, point))
}

/// The crossing-number test: whether a ray from `point` crosses an odd number of the edges.
fn is_enclosed<T>(point: Point, edges: &BoxTree<T>, edge: impl Fn(&T) -> Segment) -> bool {
    let ray = Rect::new(point, Point::new(f64::MAX, point.y));
    let mut is_odd = false;
    edges.each(ray, |item| is_odd ^= edge(item).is_right_of(point));
    is_odd
}

/// 1 if the shape lies to the right of the ring as it is walked on screen, else -1.
fn filled_side(ring: &[Point], is_filled: impl Fn(Point) -> bool) -> f64 {
    /// How far along an edge to probe. A corner of another ring is likelier to touch its middle.
    const ALONG: f64 = 0.437;
    /// How far beside it: clear of rounding errors, and within the thinnest shape.
    const BESIDE: f64 = INSET * 100.0;
    let longest = ring_edges(ring).max_by(|a, b| {
        let length = a.vector().length_squared();
        length.total_cmp(&b.vector().length_squared())
    });
    let probe = longest.map(|edge| edge.a + edge.vector() * ALONG + edge.normal() * BESIDE);
    if probe.is_some_and(is_filled) {
        1.0
    } else {
        -1.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holes_are_empty_whichever_way_the_rings_run() {
        let square = |reach| Rect::around(Point::ZERO, reach).corners().to_vec();
        for rings in [
            vec![square(10.0), square(4.0)],
            vec![square(4.0), square(10.0).into_iter().rev().collect()],
        ] {
            let frame = Shape::polygon(rings);
            assert_eq!(frame.area(), 336.0);
            assert!((frame.depth(Point::ZERO) + 4.0).abs() < 1e-6);
            assert!(
                frame.reaches(Point::new(7.0, 0.0), -2.9)
                    && !frame.reaches(Point::new(7.0, 0.0), -3.1)
            );
            assert!(frame.reaches(Point::ZERO, 4.1) && !frame.reaches(Point::ZERO, 4.0));
        }
    }
}
