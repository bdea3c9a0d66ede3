//! Writing a map: a new one, or the user's own with the generated layers added.

mod objects;
mod save;
mod shapes;
mod splice;
mod tiles;

pub use save::{Dress, save};

pub use super::generated::read_dressed;
