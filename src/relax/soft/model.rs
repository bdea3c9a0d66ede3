//! What stays the same while particles move.

use super::container::Container;
use crate::geometry::{Point, Topology};
use crate::monitor::Cancel;

pub struct Model<'m> {
    pub topology: Topology,
    pub container: Container<'m>,
    pub turning: Turning,
    /// The rotation that a particle has with its pivot at a point, besides its own turn.
    pub upright: Option<&'m (dyn Fn(Point) -> f64 + Sync)>,
    pub cancel: &'m Cancel,
}

/// How particles may turn as they settle.
#[derive(Clone, Copy, PartialEq)]
pub enum Turning {
    Never,
    /// In degrees, which may be endless.
    Between(f64, f64),
}

impl Turning {
    /// Whether a particle at this turn may go on in the direction of `change`.
    pub fn allows(self, degrees: f64, change: f64) -> bool {
        match self {
            Self::Never => false,
            Self::Between(least, most) => {
                (change > 0.0 && degrees < most) || (change < 0.0 && degrees > least)
            }
        }
    }
}
