//! Placing: strategies propose, and one helper decides.

mod hash;
pub mod world;

pub use world::World;
