//! A position is a multiple of its layer's `snap`, unless the sprite was pinned by hand.

use crate::geometry::Point;
use crate::layout::Placement;

/// A multiple of a decimal step is not exact in binary.
const ROUNDING_ERROR: f64 = 1e-6;

#[derive(Debug)]
pub struct Snap {
    pub step: f64,
    /// On a ground the height follows the surface, so only x is bound.
    pub binds_y: bool,
}

impl Snap {
    /// The move to the nearest allowed position, if the placement is not at one.
    pub fn missed_by(&self, placement: &Placement) -> Option<Point> {
        let at = placement.pose.at;
        let mut offset = at.map(|value| (value / self.step).round() * self.step) - at;
        if !self.binds_y {
            offset.y = 0.0;
        }
        let is_off = offset.x.abs() > ROUNDING_ERROR || offset.y.abs() > ROUNDING_ERROR;
        (is_off && !placement.pinned).then_some(offset)
    }
}
