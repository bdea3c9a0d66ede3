//! Fields that change evenly: along a direction, or away from a centre.

use super::bounds::Bounds;
use crate::geometry::{Point, Rect, Topology, direction};

/// 0 at one side of the canvas, and 1 at the other.
#[derive(Clone, Debug, PartialEq)]
pub struct Linear {
    pub(super) gradient: Point,
    at_origin: f64,
}

impl Linear {
    /// Rises to the right at 0 degrees, and downward at 90.
    pub fn new(degrees: f64, canvas: Point) -> Self {
        let heading = direction(degrees);
        let gradient = heading / heading.map(f64::abs).dot(canvas);
        Self {
            gradient,
            at_origin: 0.5 - gradient.dot(canvas / 2.0),
        }
    }

    #[inline]
    pub(super) fn at(&self, point: Point) -> f64 {
        (self.at_origin + self.gradient.dot(point)).clamp(0.0, 1.0)
    }

    pub(super) fn bounds_in(&self, area: Rect) -> Bounds {
        let to_highest = (area.size() / 2.0).times(self.gradient.map(f64::signum));
        Bounds::between(
            self.at(area.center() - to_highest),
            self.at(area.center() + to_highest),
        )
    }
}

/// 1 at a centre, and 0 from `radius` on. It reaches across seams.
#[derive(Clone, Debug, PartialEq)]
pub struct Radial {
    pub center: Point,
    pub radius: f64,
    pub topology: Topology,
}

impl Radial {
    #[inline]
    pub(super) fn at(&self, point: Point) -> f64 {
        falloff(self.distance(point), self.radius)
    }

    pub(super) fn bounds_in(&self, area: Rect) -> Bounds {
        Bounds::around(self.distance(area.center()), 1.0, area)
            .map(|distance| falloff(distance, self.radius))
    }

    fn distance(&self, point: Point) -> f64 {
        self.topology.shortest(point - self.center).length()
    }
}

/// 1 at no distance, falling evenly to 0 at `over`.
#[inline]
pub(super) fn falloff(distance: f64, over: f64) -> f64 {
    (1.0 - distance / over).clamp(0.0, 1.0)
}
