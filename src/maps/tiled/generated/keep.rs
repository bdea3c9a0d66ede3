//! A map that beans wrote, read back as a layout.

use std::collections::BTreeMap;
use std::path::Path;

use flate2::CrcWriter;

use super::baseline::Baseline;
use crate::assets::Sprite;
use crate::colour::Tint;
use crate::error::{Error, Result};
use crate::files::paths;
use crate::layout::{Layer, Layout, Placement, Setup};
use crate::maps::rules::Rules;
use crate::maps::tiled::model::Map;
use crate::maps::tiled::model::marks::{INTO, RULES};

/// The sprites of a dressed map, for a run on `setup`. Those moved or added by hand are pinned.
pub fn read_dressed(map: &Map, setup: &Setup) -> Result<Layout> {
    if !map.is_dressed() {
        return Err(Error::content(
            map.path(),
            "this map has no layer that beans added, so there is nothing to keep",
        ));
    }
    let map = &map.focused(&setup.map_layers());
    let stored = former_setup(map);
    // Of an older map under other rules, only the layers and sprites that are in use are known.
    let same = unchanged(map, setup, stored.as_ref());
    let setup = same.or(stored).unwrap_or_else(|| Setup {
        layers: Vec::new(),
        sprites: Vec::new(),
        zones: Vec::new(),
        ..setup.clone()
    });
    with_sprites(map, setup)
}

/// The setup that the map was dressed under, with the regions that it had then.
fn former_setup(map: &Map) -> Option<Setup> {
    let baseline = map.baseline()?;
    let mut setup = Rules::setup(Some(&baseline.rules?), map.path(), map.size()).ok()?;
    let mut regions = baseline.regions;
    let areas = setup.obstacles.iter_mut().chain(&mut setup.zones);
    for area in areas.chain(&mut setup.areas) {
        area.shapes
            .splice(..0, regions.remove(&area.name).unwrap_or_default());
    }
    for object in map.sprites() {
        let mut sprites = setup.sprites.iter_mut();
        if let Some(sprite) = sprites.find(|sprite| sprite.name == object.sprite.sprite)
            && sprite.image.is_none()
        {
            sprite.image = object.sprite.source.as_deref().map(paths::absolute);
        }
    }
    // Only `unchanged` can tell that nothing has changed, so this must not pass for the same.
    setup.seed.push('+');
    Some(setup)
}

/// The layout of the sprites in focus. `setup` gains the layers and sprites that it lacks.
pub(super) fn with_sprites(map: &Map, mut setup: Setup) -> Result<Layout> {
    let mut layers = NameIndex::new(&mut setup.layers, |layer| &layer.name);
    let mut sprites = NameIndex::new(&mut setup.sprites, |sprite| &sprite.name);
    let mut placements = Vec::new();
    let mut dragged_from = BTreeMap::new();
    for object in map.sprites() {
        if let Some(record) = object.record.filter(|_| object.is_moved) {
            dragged_from.insert(placements.len() as u32, record.pose.at - map.origin());
        }
        let tile = object.sprite;
        let layer = layers.index(&tile.layer, || Layer {
            into: object.tile.tileset.properties.get(INTO).map(String::from),
            ..empty_layer(&tile.layer)
        })?;
        let sprite = sprites.index(&tile.sprite, || Sprite {
            name: tile.sprite.clone(),
            image: tile.source.as_deref().map(paths::absolute),
            frame: tile.frame,
            cutout: tile.cutout.clone(),
            width: tile.size[0],
            height: tile.size[1],
            pivot: tile.pivot,
            collider: object.collider(),
            art_hull: None,
            base: None,
        })?;
        placements.push(Placement {
            pose: object.pose,
            layer,
            sprite,
            tint: Tint(tile.tint),
            hold: object.hold(),
        });
    }
    let baseline = map.baseline().unwrap_or_default();
    // A layer whose sprites were all deleted must still remember them.
    for name in baseline.counts.keys() {
        layers.index(name, || empty_layer(name))?;
    }
    let mut layout = Layout::new(setup, placements);
    layout.dragged_from = dragged_from;
    note_deletions(&mut layout, map, &baseline);
    Ok(layout)
}

fn empty_layer(name: &str) -> Layer {
    Layer {
        name: name.into(),
        ..Layer::default()
    }
}

/// Gives each layer its `missing` and `replaced`, as a layout's file does.
fn note_deletions(layout: &mut Layout, map: &Map, baseline: &Baseline) {
    // beans 1.0 recorded only a total, so any layer may be the one that is short.
    let deleted_from_any = map.deleted_objects();
    let counts = layout.counts();
    for (layer, count) in layout.setup.layers.iter_mut().zip(counts) {
        let written = baseline.counts.get(&layer.name);
        layer.missing = written.map_or(deleted_from_any, |written| written.saturating_sub(count));
        layer.replaced = baseline.replaced.get(&layer.name).copied().unwrap_or(0);
    }
}

/// A checksum of the rules, and then each layer's requested count. From this a later run
/// can tell that they are its own, and so that a full layer is best left as it is.
pub fn rules_summary(setup: &Setup) -> String {
    let mut rules = setup.rules();
    for sprite in &mut rules.sprites {
        sprite.image = None;
    }
    let mut checksum = CrcWriter::new(std::io::sink());
    let written = Layout::new(rules, Vec::new()).write_json(Path::new(""), &mut checksum);
    let counts: String = setup
        .layers
        .iter()
        .map(|layer| format!(" {}", layer.requested))
        .collect();
    format!(
        "{:08x}{counts}",
        written.map_or(0, |()| checksum.crc().sum())
    )
}

/// `setup` with the counts, recipes and histories of then, if the map was dressed under its rules
/// and its sprites are as they were left.
fn unchanged(map: &Map, setup: &Setup, stored: Option<&Setup>) -> Option<Setup> {
    let summary = map.record(RULES).filter(|_| !map.was_rearranged())?;
    let mut setup = setup.clone();
    for (layer, count) in setup.layers.iter_mut().zip(summary.split(' ').skip(1)) {
        layer.requested = count.parse().ok()?;
    }
    if let Some(stored) = stored {
        for (layer, stored) in setup.layers.iter_mut().zip(&stored.layers) {
            layer.recipe.clone_from(&stored.recipe);
            layer.history.clone_from(&stored.history);
        }
        let layers = &setup.layers;
        let borrowed = stored.sprites.iter().filter(|sprite| {
            layers
                .iter()
                .any(|layer| layer.history.borrowed.contains(&sprite.name))
        });
        setup.sprites.extend(borrowed.cloned());
    }
    (rules_summary(&setup) == summary).then_some(setup)
}

/// A list that grows as new names come up.
struct NameIndex<'a, T> {
    items: &'a mut Vec<T>,
    indices: BTreeMap<String, u16>,
}

impl<'a, T> NameIndex<'a, T> {
    fn new(items: &'a mut Vec<T>, name: impl Fn(&T) -> &String) -> Self {
        Self {
            indices: items
                .iter()
                .map(|item| name(item).clone())
                .zip(0..=u16::MAX)
                .collect(),
            items,
        }
    }

    fn index(&mut self, name: &str, make: impl FnOnce() -> T) -> Result<u16> {
        if let Some(&index) = self.indices.get(name) {
            return Ok(index);
        }
        let too_many = |_| Error::limit("the number of sprites or layers in the map", "65,535");
        let index = u16::try_from(self.items.len()).map_err(too_many)?;
        self.items.push(make());
        self.indices.insert(name.into(), index);
        Ok(index)
    }
}
