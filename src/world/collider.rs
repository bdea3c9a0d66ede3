//! A placement's collider on the canvas, and the cheap tests that come before the exact one.

use super::hash::Discs;
use crate::geometry::{Body, Circle, INSCRIBED_CIRCLES, Point, Posed, Rect, TOUCH, Transform};

/// More than any tolerance of the exact test, in the pixels of the canvas or of either image.
const SAFETY_MARGIN: f64 = 1e-3;
/// It meets no other.
const NO_CIRCLE: Circle = Circle {
    center: Point::ZERO,
    radius: f64::NEG_INFINITY,
};

/// A body in a pose. On a canvas that repeats, it is the copy whose centre lies on the canvas.
#[derive(Clone, Copy, Debug)]
pub struct PosedCollider<'a> {
    pub body: &'a Body,
    pub transform: Transform,
}

impl<'a> PosedCollider<'a> {
    pub fn shape(&self) -> Posed<'a> {
        self.body.shape.posed(self.transform)
    }

    pub fn shifted(self, by: Point) -> Self {
        Self {
            transform: self.transform.shifted(by),
            ..self
        }
    }

    pub fn bounds(&self) -> Rect {
        self.body.bounds(&self.transform)
    }

    pub fn area(&self) -> f64 {
        self.body.shape.area() * self.transform.scale * self.transform.scale
    }

    #[inline]
    pub fn discs(&self) -> Discs {
        let outer = self.on_canvas(self.body.outer);
        Discs {
            center: outer.center,
            inner: self.body.center_depth * self.transform.scale,
            outer: outer.radius,
        }
    }

    /// Whether the two overlap, or stand less than `gap` apart.
    pub fn closer_than(&self, other: &PosedCollider, gap: f64) -> bool {
        self.closer_by_circles(other, gap)
            .unwrap_or_else(|| self.closer_by_shapes(other, gap))
    }

    /// The cheap half of [`PosedCollider::closer_than`]; none if their circles cannot tell.
    #[inline]
    pub fn closer_by_circles(&self, other: &PosedCollider, gap: f64) -> Option<bool> {
        let own_outer = self.on_canvas(self.body.outer);
        let other_outer = other.on_canvas(other.body.outer);
        if !circles_closer_than(own_outer, other_outer, gap) {
            return Some(false);
        }
        let are_round = self.body.is_round && other.body.is_round;
        (are_round || self.inner_circles_closer_than(other, gap)).then_some(true)
    }

    /// The other half. Even two that are apart are asked whether one is inside the other, since seeds
    /// depend on where that errs.
    pub fn closer_by_shapes(&self, other: &PosedCollider, gap: f64) -> bool {
        let may_edges_meet = !self.is_separated_from(other, gap);
        self.shape()
            .closer_than_given(&other.shape(), gap, may_edges_meet)
    }

    /// Whether the line through their centres is a separating axis, with more than `gap` to spare.
    fn is_separated_from(&self, other: &PosedCollider, gap: f64) -> bool {
        let center = self.on_canvas(self.body.outer).center;
        let between = other.on_canvas(other.body.outer).center - center;
        let distance = between.length();
        let axis = between * (1.0 / distance);
        let own_end = self.body.extent_along(&self.transform, center, axis);
        let other_start = -(other.body).extent_along(&other.transform, center, axis * -1.0);
        let margin = SAFETY_MARGIN * (1.0 + self.transform.scale + other.transform.scale);
        distance > 0.0 && other_start - own_end > gap.max(0.0) + margin
    }

    #[inline(never)]
    fn inner_circles_closer_than(&self, other: &PosedCollider, gap: f64) -> bool {
        // Which pair meets cannot be predicted, so each circle is compared with all before any branch.
        let mut others = [NO_CIRCLE; INSCRIBED_CIRCLES];
        for (slot, circle) in others.iter_mut().zip(other.inner_circles()) {
            *slot = circle;
        }
        self.inner_circles().any(|own| {
            let each = others.iter().map(|&one| circles_closer_than(own, one, gap));
            each.fold(false, |any, meets| any | meets)
        })
    }

    #[inline]
    fn inner_circles(&self) -> impl Iterator<Item = Circle> {
        self.body.inner.iter().map(|&circle| self.on_canvas(circle))
    }

    #[inline]
    fn on_canvas(&self, circle: Circle) -> Circle {
        Circle {
            center: self.transform.apply(circle.center),
            radius: circle.radius * self.transform.scale,
        }
    }
}

#[inline]
fn circles_closer_than(a: Circle, b: Circle, gap: f64) -> bool {
    let reach = a.radius + b.radius + gap - TOUCH;
    (reach > 0.0) & ((a.center - b.center).length_squared() < reach * reach)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::geometry::{Collider, Pose};

    fn bodies() -> [Body; 3] {
        let hook = [
            [0.0, 0.0],
            [30.0, 0.0],
            [30.0, 6.0],
            [6.0, 6.0],
            [6.0, 20.0],
            [0.0, 20.0],
        ];
        let (a, b) = (Point::new(3.0, 3.0), Point::new(25.0, 9.0));
        [
            Collider::Outline {
                rings: vec![hook.map(Point::from).into()],
            },
            Collider::Capsule { a, b, radius: 3.0 },
            Collider::Circle {
                center: b,
                radius: 8.0,
            },
        ]
        .map(|collider| Body::new(&collider))
    }

    prop_compose! {
        fn transforms()(
            at in [0.0..50.0, 0.0..50.0], rotation in 0.0..360.0, scale in 0.3..2.0, flip_x: bool
        ) -> Transform {
            let pose = Pose { rotation, scale, flip_x, ..Pose::at(at.into()) };
            pose.transform(Point::new(10.0, 10.0))
        }
    }

    proptest! {
        #[test]
        fn the_cheap_tests_agree_with_the_exact_one(
            own in transforms(), other in transforms(), gap in 0.0..8.0
        ) {
            let bodies = bodies();
            for one in bodies.iter().map(|body| PosedCollider { body, transform: own }) {
                for two in bodies.iter().map(|body| PosedCollider { body, transform: other }) {
                    let exact = one.shape().closer_than(&two.shape(), gap);
                    prop_assert_eq!(one.closer_than(&two, gap), exact);
                }
            }
        }
    }
}
