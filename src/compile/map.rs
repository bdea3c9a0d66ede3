//! What a scene takes from its map.

use std::collections::BTreeSet;

use super::names::unique;
use crate::error::{Error, Result};
use crate::geometry::{Collider, Point, Transform};
use crate::layout::{Area, Layer, Setup};
use crate::limits;
use crate::maps::{Map, Request, Sources, guard};
use crate::spec::LayerSpec;

/// Adds the map's obstacles and zones to a setup that has none yet, and says what was taken.
pub fn add_areas(map: &Map, setup: &mut Setup, sources: &mut Sources) -> Result<String> {
    sources.has_its_size = map.size() == (setup.canvas.width, setup.canvas.height);
    let mut taken: BTreeSet<String> = setup
        .layers
        .iter()
        .map(|layer| layer.name.clone())
        .collect();
    for (areas, found) in [
        (&mut setup.obstacles, map.obstacles()?),
        (&mut setup.zones, map.zones()?),
    ] {
        if found.len() > limits::KINDS {
            return Err(Error::limit(
                format!("the number of names in {}", map.path().display()),
                "65,535",
            ));
        }
        for (selector, shapes) in found {
            let name = unique(&selector, |name| taken.contains(name));
            sources.add(&name, selector, shapes.len());
            taken.insert(name.clone());
            areas.push(Area {
                name,
                shapes,
                expect: Vec::new(),
            });
        }
    }
    Ok(summary(map, setup))
}

/// What the user should know of the map that is read, and of those that will be replaced.
pub fn warnings(request: &Request, setup: &Setup) -> Vec<String> {
    let mut regions: Vec<&str> = setup
        .obstacles
        .iter()
        .map(|area| area.name.as_str())
        .collect();
    regions.extend(setup.names_in_rules());
    let mut warnings = guard::warnings(request, setup);
    if let Some(map) = request.map {
        for name in setup.map_layers() {
            let above = setup.above(name).or(request.above);
            for warning in map.warnings(&regions, name, above) {
                if !warnings.contains(&warning) {
                    warnings.push(warning);
                }
            }
        }
    }
    warnings
}

/// Gives a layer its place in a map. Those that go into one layer there must agree on it.
pub fn add_place(spec: &LayerSpec, layer: &mut Layer, setup: &Setup) -> Result<()> {
    layer.into = spec.into.value();
    layer.above = spec.above.value();
    if let Some(above) = spec.above.get()
        && let Some(earlier) = setup.above(layer.map_layer())
        && earlier != above.value
    {
        return Err(above.error(format!(
            "an earlier layer puts `{}` above `{earlier}`; give this one an `into` of its own",
            layer.map_layer()
        )));
    }
    Ok(())
}

fn summary(map: &Map, setup: &Setup) -> String {
    let (width, height) = map.size();
    let path = map.path().display();
    let mut summary = format!("taken from {path}: {width} x {height} pixels");
    if map.origin() != Point::ZERO {
        let Point { x, y } = map.origin();
        summary += &format!(" from ({x}, {y})");
    }
    summary += &format!(", {}", listed("obstacle", &setup.obstacles));
    summary += &format!(", {}", listed("zone", &setup.zones));
    if let Some(count) = map.earlier_sprites() {
        summary += &format!("; beans placed {count} sprites on it before");
    }
    summary
}

/// How many areas there are, with the names of the first few.
fn listed(kind: &str, areas: &[Area]) -> String {
    const SHOWN: usize = 8;
    let names = areas
        .iter()
        .take(SHOWN)
        .map(|area| area.name.as_str())
        .collect::<Vec<_>>()
        .join(", ");
    match areas.len() {
        0 => format!("no {kind}s"),
        1 => format!("1 {kind} ({names})"),
        count => format!(
            "{count} {kind}s ({names}{})",
            if count > SHOWN { ", ..." } else { "" }
        ),
    }
}

/// Lets a layer touch the obstacles that are part of its ground, such as the collision shapes of
/// the platforms' own tiles. With a gap to those, nothing could stand there. A layer that goes
/// behind its ground goes behind those too, if they hold nothing else.
pub fn allow_standing(layer: &mut Layer, setup: &Setup) {
    let Some(ground) = &layer.ground else { return };
    // These are wholly the ground's, and on a slope a sprite sinks into that.
    if let Some(tiles) = ground.region.strip_prefix("solid:") {
        for name in [format!("collision:{tiles}"), tiles.into()] {
            let is_obstacle = setup.obstacles.iter().any(|area| area.name == name);
            if is_obstacle && !layer.ignore.contains(&name) {
                layer.ignore.push(name);
            }
        }
    }
    if layer.gap == 0.0 && !ground.is_behind {
        return;
    }
    let Some(area) = setup.area_named(&ground.region) else {
        return;
    };
    let region = setup.region_for(layer, area);
    let is_on_ground =
        |shape: &Collider| region.closer_than(&shape.shape().posed(Transform::IDENTITY), 0.0);
    for obstacle in setup
        .obstacles
        .iter()
        .filter(|obstacle| obstacle.name != ground.region)
    {
        if !obstacle.shapes.iter().any(is_on_ground) {
            continue;
        }
        if ground.is_behind && obstacle.shapes.iter().all(is_on_ground) {
            if !layer.ignore.contains(&obstacle.name) {
                layer.ignore.push(obstacle.name.clone());
            }
        } else {
            layer.gap_to.entry(obstacle.name.clone()).or_insert(0.0);
        }
    }
}
