//! Turning sprites by where they are.

use std::sync::Arc;

use crate::field::Field;
use crate::geometry::{Lines, Point, Side, rotation_towards};

/// What says which way is up, at each point of the canvas.
#[derive(Clone, Debug, PartialEq)]
pub enum Alignment {
    /// Away from the nearest of the lines; on one, towards its `side`.
    Edges { lines: Arc<Lines>, side: Side },
    /// Uphill.
    Slope(Field),
}

impl Alignment {
    /// The rotation that points a sprite up; zero where no way is.
    pub fn rotation_at(&self, point: Point) -> f64 {
        let up = match self {
            Self::Edges { lines, side } => lines.foot_of(point).map(|foot| foot.away(*side)),
            Self::Slope(field) => Some(field.uphill(point)),
        };
        up.filter(|&up| up != Point::ZERO)
            .map_or(0.0, rotation_towards)
    }
}
