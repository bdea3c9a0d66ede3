//! The one kind of shape that every collider and region becomes.

use std::f64::consts::PI;

use super::{BoxTree, Point, Rect, Segment};

/// A closed polygon; the last point joins the first.
pub type Ring = Vec<Point>;

/// How far a polygon's edges are drawn in. Polygons that only touch then stand apart, so that any contact
/// between edges is an overlap and shared edges or corners need no special cases.
pub(super) const INSET: f64 = 1e-7;

/// Everything within `radius` of a core, which is a point, a segment, or rings filled even-odd.
#[derive(Clone, Debug)]
pub struct Shape {
    edges: BoxTree<Segment>,
    /// One point of each ring, or of the segment: a part that crosses no edge lies wherever its point does.
    parts: BoxTree<Point>,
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
            parts: point_tree(vec![a]),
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
        let edge = |rings: &[Ring], (ring, index): (usize, usize)| {
            let points = &rings[ring];
            Segment::new(points[index], points[(index + 1) % points.len()])
        };
        let ids = rings
            .iter()
            .enumerate()
            .flat_map(|(ring, points)| (0..points.len()).map(move |i| (ring, i)));
        let tree = BoxTree::new(ids.collect(), |&id| edge(&rings, id).bounds());
        let is_filled = |point| is_odd(&tree, point, |&id| edge(&rings, id));
        let sides: Vec<f64> = rings
            .iter()
            .map(|ring| filled_side(ring, is_filled))
            .collect();
        let area = rings
            .iter()
            .zip(&sides)
            .map(|(ring, side)| signed_area(ring) * side)
            .sum::<f64>()
            .abs();
        let drawn_in: Vec<Ring> = rings
            .iter()
            .zip(&sides)
            .map(|(ring, side)| inset(ring, INSET * side))
            .collect();
        let parts = point_tree(drawn_in.iter().map(|ring| ring[0]).collect());
        let is_convex = matches!(&rings[..], [ring] if turns_one_way(ring));
        Self {
            edges: tree.map(|id| edge(&drawn_in, id)),
            parts,
            radius: 0.0,
            is_polygon: true,
            is_convex,
            area,
        }
    }

    /// The edges of the core. A circle has one, of no length.
    pub fn edges(&self) -> &BoxTree<Segment> {
        &self.edges
    }

    pub(super) fn parts(&self) -> &BoxTree<Point> {
        &self.parts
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

    /// Whether `point` is inside the rings; never for a circle or a capsule, whose core has no inside.
    pub fn core_contains(&self, point: Point) -> bool {
        self.is_polygon
            && self.edges.bounds().contains(point)
            && is_odd(&self.edges, point, |&edge| edge)
    }

    /// Whether `point` is less than `reach` outside the shape; for a negative reach, more than that inside.
    pub fn reaches(&self, point: Point, reach: f64) -> bool {
        let reach = reach + self.radius;
        let near_edge = || {
            self.edges.any(Rect::around(point, reach.abs()), |edge| {
                edge.distance_squared(point) < reach * reach
            })
        };
        if reach > 0.0 {
            near_edge() || self.core_contains(point)
        } else {
            self.core_contains(point) && !near_edge()
        }
    }

    /// How far `point` is inside the shape; negative outside.
    pub fn depth(&self, point: Point) -> f64 {
        let nearest = std::cell::Cell::new(f64::INFINITY);
        self.edges.any_where(
            |bounds| (bounds.nearest(point) - point).length_squared() < nearest.get(),
            |edge| {
                nearest.set(nearest.get().min(edge.distance_squared(point)));
                false
            },
        );
        self.radius + nearest.get().sqrt() * if self.core_contains(point) { 1.0 } else { -1.0 }
    }
}

/// The edges of a ring, the closing one included.
pub fn ring_edges(ring: &[Point]) -> impl Iterator<Item = Segment> {
    ring.iter()
        .zip(ring.iter().cycle().skip(1))
        .map(|(&a, &b)| Segment::new(a, b))
}

/// The area inside a ring; positive if it runs clockwise on screen.
pub fn signed_area(ring: &[Point]) -> f64 {
    ring_edges(ring)
        .map(|edge| (edge.a - ring[0]).cross(edge.b - ring[0]))
        .sum::<f64>()
        / 2.0
}

fn turns_one_way(ring: &[Point]) -> bool {
    let corners = || ring_edges(ring).zip(ring.iter().cycle().skip(2));
    let turns = || corners().map(|(edge, &next)| (edge.b - edge.a).cross(next - edge.b));
    turns().all(|turn| turn > -1e-9) || turns().all(|turn| turn < 1e-9)
}

fn point_tree(points: Vec<Point>) -> BoxTree<Point> {
    BoxTree::new(points, |&point| Rect::new(point, point))
}

fn is_odd<T>(tree: &BoxTree<T>, point: Point, edge: impl Fn(&T) -> Segment) -> bool {
    let mut odd = false;
    tree.each(Rect::new(point, Point::new(f64::MAX, point.y)), |item| {
        odd ^= edge(item).is_right_of(point)
    });
    odd
}

/// 1 if the shape lies to the right of the ring as it is walked on screen, else -1.
fn filled_side(ring: &[Point], is_filled: impl Fn(Point) -> bool) -> f64 {
    let length = |edge: &Segment| (edge.b - edge.a).length_squared();
    let longest = ring_edges(ring).max_by(|a, b| length(a).total_cmp(&length(b)));
    // Off the middle, where a corner of another ring is likelier to touch.
    let beside =
        |Segment { a, b }| a + (b - a) * 0.437 + (b - a).unit().perpendicular() * (INSET * 100.0);
    if longest.map(beside).is_some_and(is_filled) {
        1.0
    } else {
        -1.0
    }
}

/// The ring with each edge moved `by` to its right.
fn inset(ring: &[Point], by: f64) -> Ring {
    let normals: Vec<Point> = ring_edges(ring)
        .map(|edge| (edge.b - edge.a).unit().perpendicular())
        .collect();
    let corner = |(index, &point): (usize, &Point)| {
        let (before, after) = (
            normals[(index + ring.len() - 1) % ring.len()],
            normals[index],
        );
        // The floor keeps the tip of a needle from flying off.
        point + (before + after) * (by / (1.0 + before.dot(after)).max(1e-4))
    };
    ring.iter().enumerate().map(corner).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holes_are_empty_whichever_way_the_rings_run() {
        let square = |reach| Rect::around(Point::ZERO, reach).corners().to_vec();
        let reversed = |ring: Ring| ring.into_iter().rev().collect();
        for rings in [
            vec![square(10.0), square(4.0)],
            vec![square(4.0), reversed(square(10.0))],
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
