//! The one overlap test, for any two shapes in any poses.
//!
//! Two shapes overlap if an edge of one comes within their radii of an edge of the other. Where no
//! edges do, each part lies wholly inside or outside the other shape, so one point of it decides.

use super::shape::{CONTACT, INSET};
use super::{Point, Rect, Shape, Transform};

/// Distances that differ by less than this are equal, so that rounding never turns touching into
/// overlapping.
pub const TOUCH: f64 = 2e-7;
/// Polygons that touch are drawn in, and then stand up to this far apart.
pub(super) const HAIR: f64 = 10.0 * TOUCH;

/// A shape on the canvas.
#[derive(Clone, Copy, Debug)]
pub struct Posed<'a> {
    pub shape: &'a Shape,
    pub transform: Transform,
}

impl Shape {
    pub fn posed(&self, transform: Transform) -> Posed<'_> {
        Posed {
            shape: self,
            transform,
        }
    }
}

impl Posed<'_> {
    pub fn shifted(self, by: Point) -> Self {
        Self {
            transform: self.transform.shifted(by),
            ..self
        }
    }

    pub fn radius(&self) -> f64 {
        self.shape.radius() * self.transform.scale
    }

    /// Bounds that are cheap but, for a turned shape, not tight.
    pub fn rough_bounds(&self) -> Rect {
        self.transform
            .apply_to_rect(self.shape.edges().bounds())
            .grown(self.radius())
    }

    /// [`Shape::reaches`], in the canvas's pixels.
    pub fn reaches(&self, point: Point, reach: f64) -> bool {
        self.shape
            .reaches(self.transform.undo(point), reach / self.transform.scale)
    }

    pub(super) fn edge_count(&self) -> usize {
        self.shape.edges().items().len()
    }

    /// Whether the two overlap, or stand less than `gap` apart. One that is wholly inside the other
    /// overlaps it.
    pub fn closer_than(&self, other: &Posed, gap: f64) -> bool {
        self.closer_than_given(other, gap, true)
    }

    /// [`Posed::closer_than`], for a caller who may know that no two edges come within `gap`.
    #[inline]
    pub fn closer_than_given(&self, other: &Posed, gap: f64, may_edges_meet: bool) -> bool {
        // The test runs in the frame of the shape with few edges. Of the other's many edges, only
        // those near it are transformed.
        let (few, many) = if self.edge_count() <= other.edge_count() {
            (self, other)
        } else {
            (other, self)
        };
        let contact = CONTACT * few.transform.scale.min(many.transform.scale);
        let reach = (few.radius() + many.radius() + gap - TOUCH).max(contact) / few.transform.scale;
        let to_few = many.transform.seen_from(&few.transform);
        let to_many = few.transform.seen_from(&many.transform);
        let (few, many) = (few.shape, many.shape);
        let near_few = to_many.apply_to_rect(few.edges().bounds().grown(reach));

        let meets_few = |&edge: &_| {
            let edge = to_few.apply_to_segment(edge);
            let near_edge = edge.bounds().grown(reach);
            few.edges()
                .any(near_edge, |own| own.closer_than(edge, reach))
        };
        if may_edges_meet && many.edges().any(near_few, meets_few) {
            return true;
        }
        let mut parts_of_few = few.part_points().items().iter();
        if parts_of_few.any(|&point| many.core_contains(to_many.apply(point))) {
            return true;
        }
        many.part_points()
            .any(near_few, |&point| few.core_contains(to_few.apply(point)))
    }

    /// Whether the two are at most `distance` apart; at zero, whether they touch.
    pub fn within(&self, other: &Posed, distance: f64) -> bool {
        let insets = INSET * (self.transform.scale + other.transform.scale);
        self.closer_than(other, distance + 2.0 * (TOUCH + insets))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Pose;

    fn at(shape: &Shape, x: f64, y: f64) -> Posed<'_> {
        shape.posed(Pose::at(Point::new(x, y)).transform(Point::ZERO))
    }

    fn square(reach: f64) -> Vec<Point> {
        Rect::around(Point::ZERO, reach).corners().into()
    }

    #[test]
    fn touching_is_not_overlapping() {
        let shapes = [
            Shape::polygon(vec![square(5.0)]),
            Shape::capsule(Point::ZERO, Point::ZERO, 5.0),
        ];
        for (a, b) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let a = at(&shapes[a], 999_000.0, 7.0);
            let b = |x: f64| at(&shapes[b], 999_000.0 + x, 7.0);
            assert!(!a.closer_than(&b(10.0), 0.0) && a.within(&b(10.0), 0.0));
            assert!(a.closer_than(&b(9.9999), 0.0) && a.closer_than(&b(0.0), 0.0));
            assert!(!a.closer_than(&b(13.0), 3.0) && a.closer_than(&b(12.9999), 3.0));
        }
    }

    #[test]
    fn a_pixel_within_pixel_art_overlaps_it_at_the_height_of_any_corner() {
        let peg = Shape::polygon(vec![square(0.5)]);
        for seed in 1..60 {
            let edge = |side: f64, row: u32| side * f64::from(4 + (row * row * seed + row) % 7);
            let stairs = |side: f64| {
                let step = move |row| [row, row + 1].map(|y| Point::new(edge(side, row), y.into()));
                (0..20).flat_map(step)
            };
            let art = Shape::polygon(vec![stairs(1.0).chain(stairs(-1.0).rev()).collect()]);
            for (x, y) in (-2..2).flat_map(|x| (2..18).map(move |y| (x, y))) {
                let peg = at(&peg, f64::from(x) + 100.5, f64::from(y) + 100.5);
                assert!(
                    peg.closer_than(&at(&art, 100.0, 100.0), 0.0),
                    "{seed} {x} {y}"
                );
            }
        }
    }

    #[test]
    fn a_shape_inside_another_overlaps_it_unless_it_is_in_a_hole() {
        let peg = Shape::polygon(vec![square(4.0)]);
        let slab = Shape::polygon(vec![square(20.0)]);
        let frame = Shape::polygon(vec![square(20.0), square(4.0)]);
        for (outer, overlaps) in [(&slab, true), (&frame, false)] {
            assert_eq!(
                at(&peg, 0.0, 0.0).closer_than(&at(outer, 0.0, 0.0), 0.0),
                overlaps
            );
            assert_eq!(
                at(outer, 0.0, 0.0).closer_than(&at(&peg, 0.0, 0.0), 0.0),
                overlaps
            );
        }
        assert!(at(&peg, 12.0, 0.0).closer_than(&at(&frame, 0.0, 0.0), 0.0));
    }
}
