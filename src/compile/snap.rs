//! The positions that a layer may take on its map.

use crate::error::Result;
use crate::layout::{Layer, Setup, Strategy};
use crate::maps::Map;
use crate::spec::{LayerSpec, Snap};

/// Holds a layer to the map's cells, or to the positions that the map can store, so that what is
/// judged is what is written.
pub fn fit(spec: &LayerSpec, layer: &mut Layer, setup: &Setup, map: Option<&Map>) -> Result<()> {
    let given = spec.snap.get();
    if let Some(given) = given.filter(|given| given.value == Snap::Cell) {
        let map = map
            .ok_or_else(|| given.error("there are no cells without a map; name one with --map"))?;
        if let Some(other) = rival_of_cells(layer, setup) {
            return Err(given.error(format!(
                "`cell` does not go with {other}, which sets positions itself"
            )));
        }
        layer.cells = Some(map.cells());
        return Ok(());
    }
    let is_whole = layer.snap >= 1.0 && layer.snap.fract() == 0.0;
    if map.is_some_and(Map::needs_whole_pixels) && !is_whole {
        if let Some(given) = given {
            return Err(
                given.error("LDtk holds only whole pixels, so this is a whole number from 1")
            );
        }
        layer.snap = 1.0;
    }
    Ok(())
}

fn rival_of_cells(layer: &Layer, setup: &Setup) -> Option<&'static str> {
    let rivals = [
        (layer.ground.is_some(), "`ground`"),
        (layer.along.is_some(), "`along`"),
        (layer.tuck.is_some(), "`tuck`"),
        (layer.strategy == Strategy::Grid, "the strategy `grid`"),
        (layer.strategy == Strategy::Packed, "the strategy `packed`"),
        (setup.canvas.topology().repeats(), "`wrap` or `repeat`"),
    ];
    rivals
        .into_iter()
        .find_map(|(is_there, name)| is_there.then_some(name))
}
