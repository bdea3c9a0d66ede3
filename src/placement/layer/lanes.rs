//! Winding lanes for routes, set aside before a layer is made again.
//!
//! Throws leave a crooked way by themselves, but on a small canvas it may wander through much of a
//! fill. A pattern that is built in order would only be stopped at its last row, and leave a way
//! along the edge of the canvas.

use crate::field::{Field, Noise};
use crate::geometry::Point;
use crate::layout::{Placement, Route, Setup};
use crate::world::lane;

/// A lane winds between random hills that are this many widths apart, or this fraction of the
/// canvas if that is more.
const HILL_WIDTHS: f64 = 4.0;
const HILL_FRACTION: f64 = 1.0 / 8.0;
/// At most this many landscapes are tried.
const LANDSCAPES: usize = 12;
/// How much dearer the highest hill is to cross than level ground, in each of them in turn. Steep
/// ones give longer lanes, and gentle ones straighter.
const STEEPNESSES: [f64; 4] = [6.0, 3.0, 10.0, 16.0];

/// The setup, with a lane to avoid for each route that the layer blocks.
pub fn with_lanes(setup: &Setup, placed: &[Placement], layer: &str) -> Setup {
    let mut narrowed = setup.clone();
    for route in &setup.routes {
        if route.ignore.iter().any(|ignored| ignored == layer) {
            continue;
        }
        let landscapes = (0..LANDSCAPES).map(|index| landscape(setup, route, index));
        narrowed.clear_for(route, lane(setup, route, placed, landscapes));
    }
    narrowed
}

/// What it costs to pass each point.
fn landscape(setup: &Setup, route: &Route, index: usize) -> impl Fn(Point) -> f64 + use<> {
    let size = setup.canvas.size();
    let finest = HILL_WIDTHS * route.width;
    let spacing = finest.max(HILL_FRACTION * size.x.min(size.y));
    // Small hills on the large ones bend the stretches between them.
    let octaves = if spacing < 2.0 * finest { 1 } else { 3 };
    let seeds = [&*setup.seed, "lanes", &route.name, &index.to_string()];
    let noise = Noise::new(&seeds, spacing, octaves, setup.canvas.topology());
    let hills = Field::noise(noise, size);
    let steepness = STEEPNESSES[index % STEEPNESSES.len()];
    move |point| {
        let height = hills.at(point);
        1.0 + steepness * height * height
    }
}
