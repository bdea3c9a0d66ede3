//! A placement's collider on the canvas, and the cheap tests that come before the exact one.

use super::hash::Discs;
use crate::geometry::{Body, Circle, Point, Posed, Rect, TOUCH, Transform};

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
        let own_outer = self.on_canvas(self.body.outer);
        let other_outer = other.on_canvas(other.body.outer);
        if !circles_closer_than(own_outer, other_outer, gap) {
            return false;
        }
        (self.body.is_round && other.body.is_round)
            || self.inner_circles_closer_than(other, gap)
            || self.shape().closer_than(&other.shape(), gap)
    }

    fn inner_circles_closer_than(&self, other: &PosedCollider, gap: f64) -> bool {
        self.inner_circles().any(|own| {
            let mut others = other.inner_circles();
            others.any(|other| circles_closer_than(own, other, gap))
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
    reach > 0.0 && (a.center - b.center).length_squared() < reach * reach
}
