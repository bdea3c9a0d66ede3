//! Scatters sprites over a canvas without overlaps.

mod colour;
mod error;
mod export;
mod files;
mod geometry;
mod inspect;
mod layout;
mod limits;
mod placement;
mod render;
mod sprite;
mod tiled;

pub use error::{Error, Location, Result};
pub use geometry::Point;
pub use inspect::{Checked, Crossing, Fault, FaultKind, FixOptions, Fixed, Hit, Query, Target};
pub use layout::{Layout, Placed};
