//! The one overlap test, for any two shapes in any poses.

use super::shape::INSET;
use super::{Point, Rect, Segment, Shape, Transform};

/// Distances that differ by less than this are equal, so that rounding never turns touching into overlapping.
pub const TOUCH: f64 = 2e-7;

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

    /// Whether the two overlap, or stand less than `gap` apart. One wholly inside the other overlaps it.
    pub fn closer_than(&self, other: &Posed, gap: f64) -> bool {
        // Only the edges of `many` that are near `few` get transformed.
        let edge_count = |posed: &Posed| posed.shape.edges().items().len();
        let (few, many) = if edge_count(self) <= edge_count(other) {
            (self, other)
        } else {
            (other, self)
        };
        let contact = 0.2 * INSET * few.transform.scale.min(many.transform.scale);
        let reach = (few.radius() + many.radius() + gap - TOUCH).max(contact) / few.transform.scale;
        let (to_few, to_many) = (
            many.transform.seen_from(&few.transform),
            few.transform.seen_from(&many.transform),
        );
        let (few, many) = (few.shape, many.shape);
        let bounds = few.edges().bounds().grown(reach);
        let nearby = to_many.apply_to_rect(bounds);
        let edges_meet = |edge: &Segment| {
            let edge = Segment::new(to_few.apply(edge.a), to_few.apply(edge.b));
            few.edges().any(edge.bounds().grown(reach), |own| {
                own.closer_than(edge, reach)
            })
        };
        many.edges().any(nearby, edges_meet)
            || few
                .parts()
                .items()
                .iter()
                .any(|&part| many.core_contains(to_many.apply(part)))
            || many
                .parts()
                .any(nearby, |&part| few.core_contains(to_few.apply(part)))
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
            let (a, b) = (at(&shapes[a], 999_000.0, 7.0), |x: f64| {
                at(&shapes[b], 999_000.0 + x, 7.0)
            });
            assert!(!a.closer_than(&b(10.0), 0.0) && a.within(&b(10.0), 0.0));
            assert!(a.closer_than(&b(9.9999), 0.0) && a.closer_than(&b(0.0), 0.0));
            assert!(!a.closer_than(&b(13.0), 3.0) && a.closer_than(&b(12.9999), 3.0));
        }
    }

    #[test]
    fn a_shape_inside_another_overlaps_it_unless_it_is_in_a_hole() {
        let (peg, slab) = (
            Shape::polygon(vec![square(4.0)]),
            Shape::polygon(vec![square(20.0)]),
        );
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
