//! The maps of level editors: reading them, dressing them, and guarding what was done to them by hand.

pub mod guard;
pub mod tiled;
