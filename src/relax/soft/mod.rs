//! Sprites as soft particles that slide and turn until they settle.
//!
//! Each pair should keep its gap and a common *padding*. The energy is half the sum of the squared
//! depths by which points of one outline come too near to another, read from a grid of signed
//! distances. Under a pressure, the padding is a variable too, and grows until the particles jam,
//! as in Lubachevsky and Stillinger, "Geometric Properties of Random Disk Packings" (1990).
//!
//! All this is approximate, and only the world says what fits. It uses nothing but the basic
//! operations of IEEE 754 in a fixed order, so it gives the same result on every system.

mod contact;
mod container;
mod distance_grid;
mod energy;
mod form;
mod lbfgs;
mod model;
mod neighbours;
mod pairs;
mod particle;
mod sampled_distance;
mod surroundings;
mod system;
#[cfg(test)]
mod tests;

pub use energy::{Squeeze, Strain};
pub use model::{Model, Turning};
pub use neighbours::Neighbours;
pub use particle::Particle;
pub use surroundings::{Extent, Surroundings};
pub use system::System;
