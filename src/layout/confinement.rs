//! Where a revision lets a layer gain sprites. No file stores it.

use super::layer::{Area, Layer};
use crate::geometry::{Collider, Rect};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Confinement {
    /// None if they may go anywhere.
    pub open: Option<Opening>,
    /// No new pivot lies in these.
    pub closed: Vec<Collider>,
}

/// A new sprite has its pivot in one of the `shapes`, or stands where the `former` rules forbade it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Opening {
    pub shapes: Vec<Collider>,
    pub former: Option<FormerRules>,
}

/// The regions that bound a layer in the kept layout, and no longer bind it in the same way.
#[derive(Clone, Debug, PartialEq)]
pub struct FormerRules {
    pub layer: Layer,
    pub obstacles: Vec<Area>,
    /// Those that the layer names.
    pub areas: Vec<Area>,
    pub walls: Option<Rect>,
}

impl Opening {
    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty() && self.former.is_none()
    }
}
