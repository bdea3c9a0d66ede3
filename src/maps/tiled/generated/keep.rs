//! A map that beans wrote, read back as a layout.

use crate::error::{Error, Result};
use crate::layout::{Layout, Setup};
use crate::maps::kept::{self, Tally};
use crate::maps::rules::Rules;
use crate::maps::tiled::model::Map;
use crate::maps::tiled::model::marks::RULES;

/// The sprites of a dressed map, for a run on `setup`. Those moved or added by hand are pinned.
pub fn read_dressed(map: &Map, setup: &Setup) -> Result<Layout> {
    if !map.is_dressed() {
        return Err(Error::content(
            map.path(),
            "this map has no layer that beans added, so there is nothing to keep",
        ));
    }
    let map = &map.focused(&setup.map_layers());
    let summary = map.record(RULES).filter(|_| !map.was_rearranged());
    with_sprites(map, kept::earlier_setup(setup, summary, former_setup(map)))
}

/// The setup that the map was dressed under, with the regions that it had then.
fn former_setup(map: &Map) -> Option<Setup> {
    let baseline = map.baseline()?;
    let setup = Rules::setup(Some(&baseline.rules?), map.path(), map.size()).ok()?;
    Some(kept::former_setup(setup, baseline.regions, &map.sprites()))
}

/// The layout of the sprites in focus. `setup` gains the layers and sprites that it lacks.
pub(super) fn with_sprites(map: &Map, setup: Setup) -> Result<Layout> {
    let baseline = map.baseline().unwrap_or_default();
    let tally = Tally {
        counts: baseline.counts,
        replaced: baseline.replaced,
        deleted_from_any: map.deleted_objects(),
    };
    kept::layout_of(setup, &map.sprites(), &tally)
}
