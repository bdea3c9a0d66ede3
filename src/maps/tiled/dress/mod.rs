//! Writing a map: a new one, or the user's own with the generated layers added.

mod ids;
mod layers;
mod order;
mod save;
mod splice;
mod sprites;
mod stacking;
mod tiles;

pub use save::save;
