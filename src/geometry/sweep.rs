//! Rays and swept circles. They are solved edge by edge rather than stepped, so nothing is too thin to be hit.

use super::shape::INSET;
use super::{Point, Posed, Rect, Region, Segment, TOUCH};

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
        let (first, second) = ((low - start) / speed, (high - start) / speed);
        Some(Self {
            enter: first.min(second),
            leave: first.max(second),
        })
    }

    fn intersection(self, other: Self) -> Option<Self> {
        let (enter, leave) = (self.enter.max(other.enter), self.leave.min(other.leave));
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
            let joins = next.enter <= kept.leave + 10.0 * TOUCH;
            *kept = if joins { kept.union(*next) } else { *kept };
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

    /// The stretches, in order, over which the circle overlaps `posed`. Grazing it is not overlapping.
    pub fn through(&self, posed: &Posed) -> Vec<Span> {
        let (shape, scale) = (posed.shape, posed.transform.scale);
        let local = Self {
            from: posed.transform.undo(self.from),
            heading: posed
                .transform
                .inverse()
                .apply_to_offset(self.heading)
                .unit(),
            length: self.length / scale,
            radius: ((self.radius + posed.radius() - TOUCH) / scale).max(0.2 * INSET),
        };
        let mut spans = Vec::new();
        shape.edges().any_where(
            |bounds| local.passes(bounds),
            |&edge| {
                spans.extend(
                    local
                        .past_edge(edge)
                        .and_then(|span| span.intersection(local.whole())),
                );
                false
            },
        );
        // Between two meetings with edges, the centre stays on one side of them all.
        let mut spans = Span::joined(spans);
        let ends = spans.iter().flat_map(|span| [span.enter, span.leave]);
        let ends: Vec<f64> = [0.0]
            .into_iter()
            .chain(ends)
            .chain([local.length])
            .collect();
        let between = ends.chunks(2).map(|pair| Span {
            enter: pair[0],
            leave: pair[1],
        });
        spans.extend(
            between.filter(|span| shape.core_contains(local.at((span.enter + span.leave) / 2.0))),
        );
        let on_canvas = |distance: f64| {
            if distance == local.length {
                self.length
            } else {
                distance * scale
            }
        };
        let spans = spans.into_iter().map(|span| Span {
            enter: on_canvas(span.enter),
            leave: on_canvas(span.leave),
        });
        Span::joined(spans.collect())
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

    fn whole(&self) -> Span {
        Span {
            enter: 0.0,
            leave: self.length,
        }
    }

    /// Where the centre, on its endless line, is within `bounds`.
    fn through_box(&self, Rect { min, max }: Rect) -> Option<Span> {
        let across = Span::between(self.from.x, self.heading.x, min.x, max.x)?;
        across.intersection(Span::between(self.from.y, self.heading.y, min.y, max.y)?)
    }

    /// Where the circle, on its endless line, meets `edge`: at either end, or along its length.
    fn past_edge(&self, edge: Segment) -> Option<Span> {
        let past_end = |end: Point| {
            let (ahead, aside) = (
                (end - self.from).dot(self.heading),
                (end - self.from).cross(self.heading),
            );
            let half = (aside.abs() < self.radius)
                .then(|| ((self.radius - aside) * (self.radius + aside)).sqrt())?;
            Some(Span {
                enter: ahead - half,
                leave: ahead + half,
            })
        };
        let (along, length) = ((edge.b - edge.a).unit(), edge.a.distance(edge.b));
        let level = |offset: Point| Point::new(offset.dot(along), along.cross(offset));
        let levelled = Self {
            from: level(self.from - edge.a),
            heading: level(self.heading),
            ..*self
        };
        let band = Rect::new(
            Point::new(0.0, -self.radius),
            Point::new(length, self.radius),
        );
        let beside = levelled.through_box(band).filter(|_| length > 0.0);
        [past_end(edge.a), past_end(edge.b), beside]
            .into_iter()
            .flatten()
            .reduce(Span::union)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Shape, Transform};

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
