//! Winding lanes for routes, set aside before a rigid pattern is made.
//!
//! Throws leave a crooked way by themselves. A pattern that is built in order would only be stopped
//! at its last row, and leave a way along the edge of the canvas.

use crate::field::{Field, Noise};
use crate::layout::Setup;
use crate::world::{Trail, World};

/// A lane is this much wider than its route, to allow for the trail's roughness.
const WIDENING: f64 = 1.06;
/// A lane winds between random hills that are this many widths apart, or this fraction of the
/// canvas if that is more.
const HILL_WIDTHS: f64 = 4.0;
const HILL_FRACTION: f64 = 1.0 / 8.0;
/// How many times dearer the highest hill is to cross than level ground.
const HILL_COST: f64 = 20.0;

/// The world's setup, with a lane to avoid for each route that the layer blocks.
pub fn with_lanes(world: &World, layer: &str) -> Setup {
    let mut setup = world.setup.clone();
    let size = setup.canvas.size();
    for route in &world.setup.routes {
        if route.ignore.iter().any(|ignored| ignored == layer) {
            continue;
        }
        let spacing = (HILL_WIDTHS * route.width).max(HILL_FRACTION * size.x.min(size.y));
        let seeds = [&*setup.seed, "lanes", &route.name];
        let hills = Field::noise(Noise::new(&seeds, spacing, 1, world.index.topology), size);
        let radius = WIDENING * route.width / 2.0;
        let lane = Trail::lane(world.setup, route, world.placements(), radius, |point| {
            let height = hills.at(point);
            1.0 + HILL_COST * height * height
        });
        setup.clear_for(route, lane);
    }
    setup
}
