//! A placement's collider on the canvas, and the cheap tests that come before the exact one.

use crate::geometry::{Body, Circle, Point, Posed, Rect, TOUCH, Transform};
use crate::world::hash::Discs;

/// A body in a pose. On a canvas that wraps, it is the copy whose centre lies on the canvas.
#[derive(Clone, Copy, Debug)]
pub struct Figure<'a> {
    pub body: &'a Body,
    pub transform: Transform,
}

impl<'a> Figure<'a> {
    pub fn posed(&self) -> Posed<'a> {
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

    #[inline]
    pub fn discs(&self) -> Discs {
        let Circle { center, radius } = self.place(self.body.outer);
        Discs {
            center,
            inner: self.body.center_depth * self.transform.scale,
            outer: radius,
        }
    }

    #[inline]
    fn place(&self, circle: Circle) -> Circle {
        Circle {
            center: self.transform.apply(circle.center),
            radius: circle.radius * self.transform.scale,
        }
    }

    /// Whether the two overlap, or stand less than `gap` apart.
    pub fn closer_than(&self, other: &Figure, gap: f64) -> bool {
        let meet = |a: Circle, b: Circle| {
            let reach = a.radius + b.radius + gap - TOUCH;
            reach > 0.0 && (a.center - b.center).length_squared() < reach * reach
        };
        if !meet(self.place(self.body.outer), other.place(other.body.outer)) {
            return false;
        }
        if self.body.is_round && other.body.is_round {
            return true;
        }
        let meets_other = |own: &Circle| {
            let own = self.place(*own);
            other
                .body
                .inner
                .iter()
                .any(|&circle| meet(own, other.place(circle)))
        };
        self.body.inner.iter().any(meets_other) || self.posed().closer_than(&other.posed(), gap)
    }
}
