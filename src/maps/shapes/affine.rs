//! Transforms that take shapes to the canvas.

use std::f64::consts::PI;

use crate::geometry::{Collider, Point, Rect, Ring, direction, rounded};

/// Points and lines are a pixel thick, so that they can be overlapped.
const LINE_RADIUS: f64 = 0.5;
/// How far inside an ellipse its chords may run, in pixels.
const SAGITTA: f64 = 0.05;
/// Bounds the corners of a huge ellipse.
const MOST_CHORDS_PER_QUARTER: f64 = 1024.0;
/// Shapes are rounded to this many steps in a pixel, so that they print short in a layout.
const STEPS_PER_PIXEL: f64 = 1000.0;
/// An ellipse is a circle if its radii differ by less than this, in pixels...
const CIRCLE_RADIUS_TOLERANCE: f64 = 1e-6;
/// ...and the cosine between its axes is less than this.
const CIRCLE_SKEW_TOLERANCE: f64 = 1e-9;

/// A move, turn, mirror and stretch. Unlike a sprite's transform, it may scale axes unequally.
#[derive(Clone, Copy, Debug)]
pub struct Affine {
    pub origin: Point,
    pub x_axis: Point,
    pub y_axis: Point,
}

impl Affine {
    pub fn shift(by: Point) -> Self {
        Self::turn(by, 0.0)
    }

    pub fn turn(origin: Point, degrees: f64) -> Self {
        let x_axis = direction(degrees);
        Self {
            origin,
            x_axis,
            y_axis: x_axis.perpendicular(),
        }
    }

    /// The transform that an affine `function` is.
    pub fn of(function: impl Fn(Point) -> Point) -> Self {
        let origin = function(Point::ZERO);
        Self {
            origin,
            x_axis: function(Point::new(1.0, 0.0)) - origin,
            y_axis: function(Point::new(0.0, 1.0)) - origin,
        }
    }

    pub fn apply(&self, point: Point) -> Point {
        self.origin + self.x_axis * point.x + self.y_axis * point.y
    }

    /// [`Affine::apply`], to numbers that print short.
    fn place(&self, point: Point) -> Point {
        self.apply(point)
            .map(|value| rounded(value, STEPS_PER_PIXEL))
    }

    pub fn rings(&self, rings: &[Ring]) -> Collider {
        Collider::Outline {
            rings: rings
                .iter()
                .map(|ring| ring.iter().map(|&p| self.place(p)).collect())
                .collect(),
        }
    }

    pub fn rect(&self, rect: Rect) -> Collider {
        let corners = rect.corners().map(|corner| self.place(corner));
        let bounds = Rect::enclosing(corners);
        if corners
            .iter()
            .all(|corner| bounds.corners().contains(corner))
        {
            Collider::Box {
                min: bounds.min,
                max: bounds.max,
            }
        } else {
            Collider::Outline {
                rings: vec![corners.into()],
            }
        }
    }

    pub fn line(&self, a: Point, b: Point) -> Collider {
        capsule(self.place(a), self.place(b), LINE_RADIUS)
    }

    /// An ellipse whose centre is drawn out to `reach` on either side, along one axis.
    pub fn round(&self, center: Point, reach: Point, radii: Point) -> Collider {
        let across = self.x_axis * radii.x;
        let down = self.y_axis * radii.y;
        let radius = across.length().max(down.length());
        let is_circle = radius - across.length().min(down.length()) < CIRCLE_RADIUS_TOLERANCE
            && across.unit().dot(down.unit()).abs() < CIRCLE_SKEW_TOLERANCE;
        if is_circle {
            let (a, b) = (self.place(center - reach), self.place(center + reach));
            return capsule(a, b, rounded(radius, STEPS_PER_PIXEL));
        }
        // A chord over the angle `a` has a sagitta of about `radius * a * a / 8`.
        let chords = (PI * (radius / (32.0 * SAGITTA)).sqrt())
            .ceil()
            .clamp(2.0, MOST_CHORDS_PER_QUARTER) as u32;
        let mut ring = Ring::new();
        for quarter in [0.0, 1.0, 2.0, 3.0] {
            let side = direction(quarter * 90.0 + 45.0).map(f64::signum);
            let end = center + reach.times(side);
            for step in 0..=chords {
                let angle = 90.0 * (quarter + f64::from(step) / f64::from(chords));
                ring.push(end + radii.times(direction(angle)));
            }
        }
        ring.dedup();
        self.rings(&[ring])
    }
}

fn capsule(a: Point, b: Point, radius: f64) -> Collider {
    if a == b {
        Collider::Circle { center: a, radius }
    } else {
        Collider::Capsule { a, b, radius }
    }
}
