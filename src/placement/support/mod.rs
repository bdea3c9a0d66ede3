//! Where a pivot may lie: an area of the canvas, or the ledges of a ground.
//!
//! Strategies pick points of a support's frame, a plain rectangle, and never learn which kind it is.

mod area;
mod interface;
mod ledges;

use std::sync::Arc;

pub use interface::Support;

use crate::world::World;

/// The support that a layer's rules call for.
pub fn for_layer(world: &World, layer: u16) -> Arc<dyn Support> {
    let setup = world.setup;
    match world.terrain(layer) {
        Some(terrain) => Arc::new(ledges::Ledges::new(terrain, &setup.canvas)),
        None => Arc::new(area::Area::new(setup, &setup.layers[usize::from(layer)])),
    }
}
