//! Writing a map: a new one, or the user's own with the generated layers added.

mod borrowing;
mod ids;
mod layers;
mod mend;
mod order;
mod others;
mod save;
mod splice;
mod sprites;
mod stacking;
mod tiles;

pub use mend::mend;
pub(super) use save::empty_layers;
pub use save::save;
