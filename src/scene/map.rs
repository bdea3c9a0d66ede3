//! What a scene takes from its Tiled map.

use std::collections::BTreeSet;

use super::unique;
use crate::error::{Error, Result};
use crate::geometry::{Point, Transform};
use crate::layout::{Area, Layer, Setup};
use crate::limits;
use crate::maps::tiled::Map;

/// Adds the map's obstacles and zones to a setup that has none yet, and says what was taken.
pub fn add_areas(map: &Map, setup: &mut Setup) -> Result<String> {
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
        for (name, shapes) in found {
            let name = unique(&name, |name| taken.contains(name));
            taken.insert(name.clone());
            areas.push(Area {
                name,
                shapes,
                expect: Vec::new(),
            });
        }
    }
    let ((width, height), Point { x, y }) = (map.size(), map.origin());
    let origin = if map.origin() == Point::ZERO {
        String::new()
    } else {
        format!(" from ({x}, {y})")
    };
    let (obstacles, zones) = (
        listed("obstacle", &setup.obstacles),
        listed("zone", &setup.zones),
    );
    let ours = if map.is_dressed() {
        format!(
            "; beans placed {} sprites on it before",
            map.sprites().len()
        )
    } else {
        String::new()
    };
    Ok(format!(
        "taken from {}: {width} x {height} pixels{origin}, {obstacles}, {zones}{ours}",
        map.path().display()
    ))
}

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

/// Lets a layer touch the obstacles that are part of its ground, such as the collision shapes of the platforms'
/// own tiles. With a gap to those, nothing could stand there.
pub fn allow_standing(layer: &mut Layer, setup: &Setup) {
    let ground = layer
        .ground
        .as_ref()
        .and_then(|ground| setup.area_named(&ground.region));
    let Some(ground) = ground.filter(|_| layer.gap > 0.0) else {
        return;
    };
    let region = setup.region(ground);
    for obstacle in setup
        .obstacles
        .iter()
        .filter(|obstacle| obstacle.name != ground.name)
    {
        if obstacle
            .shapes
            .iter()
            .any(|shape| region.closer_than(&shape.shape().posed(Transform::IDENTITY), 0.0))
        {
            layer.gap_to.entry(obstacle.name.clone()).or_insert(0.0);
        }
    }
}
