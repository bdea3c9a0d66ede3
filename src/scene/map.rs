//! What a scene takes from its Tiled map.

use super::unique;
use crate::error::Result;
use crate::layout::{Area, Stage};
use crate::tiled::Map;

/// Adds the map's obstacles and zones to the stage.
pub fn add_areas(map: &Map, stage: &mut Stage) -> Result<()> {
    for (is_zone, found) in [(false, map.obstacles()?), (true, map.zones()?)] {
        for (name, shapes) in found {
            let name = unique(&name, |name| stage.area_named(name).is_some() || stage.layer_named(name).is_some());
            let areas = if is_zone { &mut stage.zones } else { &mut stage.obstacles };
            areas.push(Area { name, shapes, expect: Vec::new() });
        }
    }
    Ok(())
}
