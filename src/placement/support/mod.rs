//! Where a pivot may lie: an area of the canvas, or lines of some kind.
//!
//! Strategies pick points of a support's frame, a plain rectangle, and never learn which kind it is.

mod area;
mod hillsides;
mod interface;
mod ledges;
mod rims;
mod strip;
mod tracks;

use std::sync::Arc;

use area::Area;
use hillsides::Hillsides;
pub use interface::{Row, Support};
use ledges::Ledges;
use rims::Rims;
use strip::Strip;
use tracks::{Band, Tracks};

use super::plan::{Amount, Plan};
use super::quota::Quota;
use crate::geometry::Rect;
use crate::layout::{Layer, Strategy};
use crate::world::{Terrain, Tuck, World};

/// The support that a layer's rules call for.
pub fn for_layer(world: &World, index: u16, plan: &Plan, quotas: &[Quota]) -> Arc<dyn Support> {
    let setup = world.setup;
    let layer = &setup.layers[usize::from(index)];
    let topology = setup.canvas.topology();
    let interior = interior(world, layer, quotas);
    if let Some(tuck) = Tuck::of(setup, layer) {
        return Arc::new(Strip(Rims::new(world, tuck)));
    }
    match (world.terrain(index), world.along(index)) {
        (Some(Terrain::Faces(faces)), _) => {
            Arc::new(Strip(Ledges::new(faces, interior, plan.flip.x)))
        }
        (Some(Terrain::Slopes(slopes)), _) => {
            Arc::new(Strip(Hillsides::new(slopes, plan, interior, topology)))
        }
        (None, Some(along)) if !is_an_area(Band::of(along), layer, plan, quotas) => {
            Arc::new(Strip(Tracks::new(along, plan, interior, topology)))
        }
        (None, _) => Arc::new(Area::new(setup, layer, interior)),
    }
}

/// The part of the plane that a layer may use. With an overhang, it is all from which art can show.
fn interior(world: &World, layer: &Layer, quotas: &[Quota]) -> Rect {
    let canvas = world.setup.canvas_of(layer);
    if !layer.overhang {
        return canvas.interior();
    }
    let reaches = quotas.iter().map(|quota| quota.art_reach(world));
    canvas.topology().interior(-reaches.fold(0.0, f64::max))
}

/// A band with room for sprites side by side is best filled as any area is, with the layer's rule
/// to bound it. A grid keeps to the line.
fn is_an_area(band: Band, layer: &Layer, plan: &Plan, quotas: &[Quota]) -> bool {
    let rows_needed = match plan.amount {
        Amount::Spacing(_) => return false,
        Amount::Fill => 1.0,
        _ => 2.0,
    };
    let diameters = quotas.iter().map(|quota| quota.fraction * quota.diameter);
    let mean_diameter: f64 = diameters.sum();
    layer.strategy != Strategy::Grid && 2.0 * band.half_width >= rows_needed * mean_diameter
}
