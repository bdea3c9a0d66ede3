//! Rays and swept circles.
//!
//! A circle meets an edge where its centre is in the capsule around that edge (their Minkowski
//! sum). This is solved for each edge rather than stepped, so nothing is too thin to be hit.

use super::overlap::HAIR;
use super::shape::CONTACT;
use super::{Point, Posed, Rect, Region, Segment, Shape, TOUCH};

/// A circle that moves in a straight line; a ray if it has no radius.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    from: Point,
    /// Of length 1.
    heading: Point,
    length: f64,
    radius: f64,
}

/// A stretch of a sweep, in pixels from its start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub enter: f64,
    pub leave: f64,
}

impl Span {
    const ENDLESS: Self = Self {
        enter: f64::MIN,
        leave: f64::MAX,
    };

    /// Where `start + speed * distance` is between `low` and `high`.
    fn between(start: f64, speed: f64, low: f64, high: f64) -> Option<Self> {
        if speed == 0.0 {
            return (low..=high).contains(&start).then_some(Self::ENDLESS);
        }
        let at_low = (low - start) / speed;
        let at_high = (high - start) / speed;
        Some(Self {
            enter: at_low.min(at_high),
            leave: at_low.max(at_high),
        })
    }

    fn intersection(self, other: Self) -> Option<Self> {
        let enter = self.enter.max(other.enter);
        let leave = self.leave.min(other.leave);
        (enter <= leave).then_some(Self { enter, leave })
    }

    fn union(self, other: Self) -> Self {
        Self {
            enter: self.enter.min(other.enter),
            leave: self.leave.max(other.leave),
        }
    }

    /// The same stretches in order, with those that overlap or touch joined.
    pub fn joined(mut spans: Vec<Self>) -> Vec<Self> {
        spans.sort_by(|a, b| a.enter.total_cmp(&b.enter));
        spans.dedup_by(|next, kept| {
            let joins = next.enter <= kept.leave + HAIR;
            if joins {
                *kept = kept.union(*next);
            }
            joins
        });
        spans
    }
}

impl Sweep {
    pub fn new(from: Point, to: Point, radius: f64) -> Self {
        let length = from.distance(to);
        let heading = if length > 0.0 {
            (to - from) / length
        } else {
            Point::new(1.0, 0.0)
        };
        Self {
            from,
            heading,
            length,
            radius,
        }
    }

    pub fn length(&self) -> f64 {
        self.length
    }

    /// The circle's centre after `distance`.
    pub fn at(&self, distance: f64) -> Point {
        self.from + self.heading * distance
    }

    pub fn shifted(self, by: Point) -> Self {
        Self {
            from: self.from + by,
            ..self
        }
    }

    pub fn bounds(&self) -> Rect {
        Segment::new(self.from, self.at(self.length))
            .bounds()
            .grown(self.radius)
    }

    /// Whether the circle may touch something within `bounds`.
    pub fn passes(&self, bounds: Rect) -> bool {
        self.through_box(bounds.grown(self.radius + TOUCH))
            .and_then(|span| span.intersection(self.whole()))
            .is_some()
    }

    /// The stretches, in order, over which the circle overlaps `posed`. Grazing is not overlapping.
    pub fn through(&self, posed: &Posed) -> Vec<Span> {
        let scale = posed.transform.scale;
        let to_shape = posed.transform.inverse();
        let local = Self {
            from: posed.transform.undo(self.from),
            heading: to_shape.apply_to_offset(self.heading).unit(),
            length: self.length / scale,
            radius: ((self.radius + posed.radius() - TOUCH) / scale).max(CONTACT),
        };
        let mut spans = local.through_core(posed.shape);
        for span in &mut spans {
            for distance in [&mut span.enter, &mut span.leave] {
                // The end must stay the end, whatever the rounding.
                if *distance == local.length {
                    *distance = self.length;
                } else {
                    *distance *= scale;
                }
            }
        }
        Span::joined(spans)
    }

    /// [`Sweep::through`] for the whole region.
    pub fn through_region(&self, region: &Region) -> Vec<Span> {
        let mut spans = Vec::new();
        region.any(self.bounds(), |part| {
            spans.extend(self.through(&part));
            false
        });
        Span::joined(spans)
    }

    /// The stretches, in no order, over which the circle meets an edge or is inside the rings.
    fn through_core(&self, shape: &Shape) -> Vec<Span> {
        let mut at_edges = Vec::new();
        shape.edges().each_where(
            |group| self.passes(group),
            |&edge| {
                if let Some(span) = self.past_edge(edge)
                    && let Some(span) = span.intersection(self.whole())
                {
                    at_edges.push(span);
                }
            },
        );
        let mut spans = Span::joined(at_edges);
        // Between two meetings with edges, the centre stays on one side of them all.
        for gap in self.gaps_between(&spans) {
            if shape.core_contains(self.at((gap.enter + gap.leave) / 2.0)) {
                spans.push(gap);
            }
        }
        spans
    }

    /// The stretches before, between and after `spans`, which are in order.
    fn gaps_between(&self, spans: &[Span]) -> Vec<Span> {
        let mut gaps = Vec::with_capacity(spans.len() + 1);
        let mut rest = self.whole();
        for span in spans {
            gaps.push(Span {
                enter: rest.enter,
                leave: span.enter,
            });
            rest.enter = span.leave;
        }
        gaps.push(rest);
        gaps
    }

    fn whole(&self) -> Span {
        Span {
            enter: 0.0,
            leave: self.length,
        }
    }

    /// Where the centre, on its endless line, is within a rectangle (the slab method).
    fn through_box(&self, Rect { min, max }: Rect) -> Option<Span> {
        let across = Span::between(self.from.x, self.heading.x, min.x, max.x)?;
        let down = Span::between(self.from.y, self.heading.y, min.y, max.y)?;
        across.intersection(down)
    }

    /// Where the circle, on its endless line, meets `edge`: at either end, or along its length.
    fn past_edge(&self, edge: Segment) -> Option<Span> {
        let spans = [
            self.past_point(edge.a),
            self.past_point(edge.b),
            self.beside_edge(edge),
        ];
        spans.into_iter().flatten().reduce(Span::union)
    }

    /// Where the circle, on its endless line, covers `point`.
    fn past_point(&self, point: Point) -> Option<Span> {
        let ahead = (point - self.from).dot(self.heading);
        let aside = (point - self.from).cross(self.heading);
        if aside.abs() >= self.radius {
            return None;
        }
        let half_chord = ((self.radius - aside) * (self.radius + aside)).sqrt();
        Some(Span {
            enter: ahead - half_chord,
            leave: ahead + half_chord,
        })
    }

    /// Where the centre, on its endless line, is between the ends of `edge` and within the radius.
    fn beside_edge(&self, edge: Segment) -> Option<Span> {
        let length = edge.a.distance(edge.b);
        if length == 0.0 {
            return None;
        }
        // In a frame whose x axis is the edge, that is an upright rectangle.
        let along = edge.vector().unit();
        let start = self.from - edge.a;
        let in_frame = Self {
            from: Point::new(start.dot(along), along.cross(start)),
            heading: Point::new(self.heading.dot(along), along.cross(self.heading)),
            ..*self
        };
        in_frame.through_box(Rect::new(
            Point::new(0.0, -self.radius),
            Point::new(length, self.radius),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Transform;

    fn spans(shape: &Shape, from: [f64; 2], to: [f64; 2], radius: f64) -> Vec<[f64; 2]> {
        let spans =
            Sweep::new(from.into(), to.into(), radius).through(&shape.posed(Transform::IDENTITY));
        spans
            .iter()
            .map(|span| [span.enter, span.leave].map(|end| (end * 1e4).round() / 1e4))
            .collect()
    }

    #[test]
    fn a_ray_leaves_a_frame_in_its_hole_and_a_wide_circle_does_not() {
        let frame = Shape::polygon(
            [10.0, 4.0]
                .map(|reach| Rect::around(Point::ZERO, reach).corners().into())
                .into(),
        );
        assert_eq!(
            spans(&frame, [-20.0, 0.0], [20.0, 0.0], 0.0),
            [[10.0, 16.0], [24.0, 30.0]]
        );
        assert_eq!(spans(&frame, [-20.0, 0.0], [20.0, 0.0], 5.0), [[5.0, 35.0]]);
        assert_eq!(spans(&frame, [-8.0, 0.0], [-6.0, 0.0], 0.0), [[0.0, 2.0]]);
        assert_eq!(spans(&frame, [7.0, 0.0], [7.0, 0.0], 0.0), [[0.0, 0.0]]);
        assert!(spans(&frame, [0.0, 0.0], [0.0, 0.0], 4.0).is_empty());
    }

    #[test]
    fn grazing_is_no_hit_but_a_line_without_width_is_one() {
        let slab = Shape::polygon(vec![Rect::around(Point::ZERO, 10.0).corners().into()]);
        assert!(spans(&slab, [-20.0, 10.0], [20.0, 10.0], 0.0).is_empty());
        assert!(spans(&slab, [-20.0, 13.0], [20.0, 13.0], 3.0).is_empty());
        let wire = Shape::capsule(Point::new(900_000.0, -5.0), Point::new(900_000.0, 5.0), 0.0);
        assert_eq!(spans(&wire, [0.0, 0.0], [1e6, 0.0], 0.0), [[900_000.0; 2]]);
    }
}
