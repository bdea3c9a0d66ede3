//! The notation in which layouts store colliders, obstacles and zones.

use serde::{Deserialize, Serialize};

use super::{Point, Rect, Ring, Segment, Shape};

/// A shape as it is written down. Questions are asked of the [`Shape`] that it becomes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Collider {
    Circle {
        center: Point,
        radius: f64,
    },
    Box {
        min: Point,
        max: Point,
    },
    Capsule {
        a: Point,
        b: Point,
        radius: f64,
    },
    Hull {
        points: Ring,
    },
    /// Filled even-odd, so islands and holes need no particular order or direction.
    Outline {
        rings: Vec<Ring>,
    },
}

impl Collider {
    /// The rings of a polygon; none for a circle or a capsule.
    pub fn rings(&self) -> Vec<Ring> {
        match self {
            Self::Circle { .. } | Self::Capsule { .. } => Vec::new(),
            Self::Box { min, max } => vec![Rect::new(*min, *max).corners().into()],
            Self::Hull { points } => vec![points.clone()],
            Self::Outline { rings } => rings.clone(),
        }
    }

    /// The core and the radius of a circle or a capsule; none for a polygon.
    pub fn capsule(&self) -> Option<(Segment, f64)> {
        match *self {
            Self::Circle { center, radius } => Some((Segment::new(center, center), radius)),
            Self::Capsule { a, b, radius } => Some((Segment::new(a, b), radius)),
            Self::Box { .. } | Self::Hull { .. } | Self::Outline { .. } => None,
        }
    }

    /// The same shape, with each point and each radius changed.
    pub fn map(self, point: impl Fn(Point) -> Point, length: impl Fn(f64) -> f64) -> Self {
        let ring = |ring: Ring| ring.into_iter().map(&point).collect();
        match self {
            Self::Circle { center, radius } => Self::Circle {
                center: point(center),
                radius: length(radius),
            },
            Self::Box { min, max } => Self::Box {
                min: point(min),
                max: point(max),
            },
            Self::Capsule { a, b, radius } => Self::Capsule {
                a: point(a),
                b: point(b),
                radius: length(radius),
            },
            Self::Hull { points } => Self::Hull {
                points: ring(points),
            },
            Self::Outline { rings } => Self::Outline {
                rings: rings.into_iter().map(ring).collect(),
            },
        }
    }

    pub fn shape(&self) -> Shape {
        match self.capsule() {
            Some((core, radius)) => Shape::capsule(core.a, core.b, radius),
            None => Shape::polygon(self.rings()),
        }
    }

    pub fn bounds(&self) -> Rect {
        match self.capsule() {
            Some((core, radius)) => core.bounds().grown(radius),
            None => Rect::enclosing(self.rings().into_iter().flatten()),
        }
    }
}
