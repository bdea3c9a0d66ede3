//! A dressed map as a layout: the rules that it stores, with the regions that it has now.

use std::collections::BTreeSet;
use std::path::Path;

use super::areas::is_taken;
use super::map::allow_standing;
use super::names::unique;
use crate::error::{Error, Result};
use crate::files::Reads;
use crate::geometry::Collider;
use crate::inspect::FaultKind;
use crate::layout::{Area, Layout, Setup};
use crate::limits;
use crate::maps::{Dressed, Format, Map, Sources};

/// A layout file, or a dressed map.
pub fn read_layout(path: &Path) -> Result<Layout> {
    match Format::of_name(path) {
        Some(_) => read_dressed(&Map::read_dressed(path)?),
        None => Layout::read(path, &Reads::default()),
    }
}

fn read_dressed(map: &Map) -> Result<Layout> {
    let obstacles = map.obstacles()?;
    let zones = map.zones()?;
    let mut scenes = Vec::new();
    for Dressed {
        mut layout,
        sources,
    } in map.scenes()?
    {
        let setup = &mut layout.setup;
        if sources.has_its_size {
            (setup.canvas.width, setup.canvas.height) = map.size();
        }
        let mut found = add_areas(&obstacles, |setup| &mut setup.obstacles, &sources, setup);
        found.extend(add_areas(&zones, |setup| &mut setup.zones, &sources, setup));
        add_selections(map, &sources, &found, setup)?;
        for index in 0..setup.layers.len() {
            let mut layer = setup.layers[index].clone();
            allow_standing(&mut layer, setup);
            layer.cells = layer.cells.map(|_| map.cells());
            setup.layers[index] = layer;
        }
        setup.check_memory()?;
        if !layout.has_rules() {
            excuse_what_was_placed(&mut layout);
        }
        scenes.push(layout);
    }
    check_limits(map, &scenes)?;
    Ok(Layout::joined(scenes))
}

/// Adds the map's obstacles or its zones to that `list`, and gives the names that they have there.
fn add_areas(
    regions: &[(String, Vec<Collider>)],
    list: fn(&mut Setup) -> &mut Vec<Area>,
    sources: &Sources,
    setup: &mut Setup,
) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for (selector, shapes) in regions {
        let mut stored = sources.areas.iter();
        let stored = stored.find(|(name, source)| {
            source.selector == *selector && list(setup).iter().any(|area| area.name == **name)
        });
        let mut name = stored.map_or(selector, |(name, _)| name).clone();
        // What a selector found, or found missing, may have become an obstacle or a zone.
        if sources.areas.contains_key(&name) {
            setup.areas.retain(|area| area.name != name);
        }
        if let Some(area) = list(setup).iter_mut().find(|area| area.name == name) {
            area.shapes.splice(..0, shapes.iter().cloned());
        } else {
            name = unique(&name, |name| is_taken(name, setup));
            list(setup).push(Area {
                name: name.clone(),
                shapes: shapes.clone(),
                expect: Vec::new(),
            });
        }
        found.insert(name);
    }
    found
}

/// Gives their shapes to the map's other regions that the rules go by.
fn add_selections(
    map: &Map,
    sources: &Sources,
    found: &BTreeSet<String>,
    setup: &mut Setup,
) -> Result<()> {
    let mut needed: BTreeSet<String> = setup.names_in_rules().into_iter().map(From::from).collect();
    // An obstacle that is gone needs no gap.
    for obstacle in &setup.obstacles {
        needed.remove(&obstacle.name);
    }
    needed.extend(setup.areas.iter().map(|area| area.name.clone()));
    for area in setup.zones.iter_mut().chain(&mut setup.areas) {
        let Some(source) = sources.areas.get(&area.name) else {
            continue;
        };
        if found.contains(&area.name) || !needed.contains(&area.name) {
            continue;
        }
        match map.select(&source.selector)? {
            Some(shapes) => drop(area.shapes.splice(..0, shapes)),
            None if source.is_optional || !area.shapes.is_empty() => {}
            None => {
                let reason = format!(
                    "its sprites are held to `{}`, which it no longer has; \
                     put that back, or dress it again",
                    source.selector
                );
                return Err(Error::content(map.path(), reason));
            }
        }
    }
    Ok(())
}

/// Makes up for the rules that beans 1.0 did not store: what its unmoved sprites do was allowed.
fn excuse_what_was_placed(layout: &mut Layout) {
    for fault in layout.check().faults {
        let sprites: Vec<_> = (fault.placements.iter())
            .map(|&index| layout.placements[index])
            .collect();
        let Some(first) = sprites.first() else {
            continue;
        };
        if sprites.iter().any(|sprite| sprite.is_pinned()) {
            continue;
        }
        let other = match (fault.kind, sprites.get(1)) {
            (FaultKind::Overlap, Some(second)) if second.layer != first.layer => {
                Some(layout.setup.layer(second).name.clone())
            }
            (FaultKind::Obstacle, _) => fault.name,
            _ => None,
        };
        let layer = &mut layout.setup.layers[usize::from(first.layer)];
        layer.overhang |= fault.kind == FaultKind::OffCanvas;
        let other = other.filter(|other| !layer.ignore.contains(other));
        layer.ignore.extend(other);
    }
}

fn check_limits(map: &Map, scenes: &[Layout]) -> Result<()> {
    let setups = scenes.iter().map(|scene| &scene.setup);
    let most = setups.map(|setup| {
        let areas = setup.obstacles.len().max(setup.zones.len());
        setup.sprites.len().max(setup.layers.len()).max(areas)
    });
    if most.sum::<usize>() > limits::KINDS {
        let what = format!("the number of names in {}", map.path().display());
        return Err(Error::limit(what, "65,535"));
    }
    Ok(())
}
