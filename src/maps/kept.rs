//! The sprites of a dressed map as a layout, whichever editor it is from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use flate2::CrcWriter;

use super::shown::ShownSprite;
use crate::assets::Sprite;
use crate::colour::Tint;
use crate::error::{Error, Result};
use crate::files::paths;
use crate::geometry::{Collider, Point, Pose};
use crate::layout::{Hold, Layer, Layout, Placement, Setup, Tag};

/// Poses are matched to this many steps in a unit, since shifting one may change its last digits.
const MATCHING_STEPS: f64 = 1e5;

/// A sprite on a map, as it now stands on the canvas.
pub trait MapSprite {
    fn shown(&self) -> &ShownSprite;
    /// The name that its layer's `into` gave.
    fn dressing(&self) -> &str;
    fn pose(&self) -> Pose;
    fn hold(&self) -> Hold;
    fn collider(&self) -> Collider;
    /// Where it was written, if it has been moved by hand.
    fn dragged_from(&self) -> Option<Point>;
}

/// What a kept placement has in common with the sprite that it was read from.
pub type Identity<'a> = (&'a str, [i64; 4], [bool; 2]);

pub fn identity(layer: &str, pose: Pose) -> Identity<'_> {
    let numbers = [pose.at.x, pose.at.y, pose.rotation, pose.scale];
    let steps = numbers.map(|number| (number * MATCHING_STEPS).round() as i64);
    (layer, steps, [pose.flip_x, pose.flip_y])
}

/// What a map was given, from which a later run tells what was deleted.
#[derive(Default)]
pub struct Tally {
    /// How many sprites each of the scene's layers has, with those that it was already missing.
    pub counts: BTreeMap<String, u64>,
    /// How many deleted sprites were made up in each, unless none were.
    pub replaced: BTreeMap<String, u64>,
    /// beans 1.0 recorded only a total, so any layer may be the one that is short.
    pub deleted_from_any: u64,
}

impl Tally {
    pub fn of(layout: &Layout) -> Self {
        let mut tally = Self::default();
        for (layer, count) in layout.setup.layers.iter().zip(layout.counts()) {
            let name = &layer.name;
            tally
                .counts
                .insert(name.clone(), count.saturating_add(layer.missing));
            if layer.replaced > 0 {
                tally.replaced.insert(name.clone(), layer.replaced);
            }
        }
        tally
    }

    /// Gives each layer its `missing` and `replaced`, as a layout's file does.
    fn note_deletions(&self, layout: &mut Layout) {
        let counts = layout.counts();
        for (layer, count) in layout.setup.layers.iter_mut().zip(counts) {
            let written = self.counts.get(&layer.name);
            layer.missing = written.map_or(self.deleted_from_any, |written| {
                written.saturating_sub(count)
            });
            layer.replaced = self.replaced.get(&layer.name).copied().unwrap_or(0);
        }
    }
}

/// `setup` gains the layers and sprites that it lacks.
pub fn layout_of(mut setup: Setup, on_map: &[impl MapSprite], tally: &Tally) -> Result<Layout> {
    let mut layers = NameIndex::new(&mut setup.layers, |layer| &layer.name);
    let mut sprites = NameIndex::new(&mut setup.sprites, |sprite| &sprite.name);
    let mut placements = Vec::new();
    let mut dragged_from = BTreeMap::new();
    for (index, one) in (0..).zip(on_map) {
        dragged_from.extend(one.dragged_from().map(|from| (index, from)));
        let shown = one.shown();
        let layer = layers.index(&shown.layer, || Layer {
            into: Some(one.dressing().into()).filter(|name| name != Layer::DEFAULT_MAP_LAYER),
            ..empty_layer(&shown.layer)
        })?;
        let sprite = sprites.index(&shown.sprite, || Sprite {
            name: shown.sprite.clone(),
            image: shown.source.as_deref().map(paths::absolute),
            frame: shown.frame,
            cutout: shown.cutout.clone(),
            width: shown.size[0],
            height: shown.size[1],
            pivot: shown.pivot,
            collider: one.collider(),
            art_hull: None,
            base: None,
        })?;
        placements.push(Placement {
            pose: one.pose(),
            layer,
            sprite,
            tint: Tint(shown.tint),
            hold: one.hold(),
        });
    }
    // A layer whose sprites were all deleted must still remember them.
    for name in tally.counts.keys() {
        layers.index(name, || empty_layer(name))?;
    }
    let mut layout = Layout::new(setup, placements);
    layout.dragged_from = dragged_from;
    tally.note_deletions(&mut layout);
    Ok(layout)
}

fn empty_layer(name: &str) -> Layer {
    Layer {
        name: name.into(),
        ..Layer::default()
    }
}

/// What a map's sprites were placed under, for a run on `setup`. `summary` is that of its rules, if
/// its sprites are as they were left.
pub fn earlier_setup(setup: &Setup, summary: Option<&str>, stored: Option<Setup>) -> Setup {
    let same = summary.and_then(|summary| unchanged(summary, setup, stored.as_ref()));
    // Of an older map under other rules, only the layers and sprites that are in use are known.
    same.or(stored).unwrap_or_else(|| Setup {
        layers: Vec::new(),
        sprites: Vec::new(),
        zones: Vec::new(),
        ..setup.clone()
    })
}

/// The setup that a map stores, with the `regions` that it had then.
pub fn former_setup(
    mut setup: Setup,
    mut regions: BTreeMap<String, Vec<Collider>>,
    on_map: &[impl MapSprite],
) -> Setup {
    let areas = setup.obstacles.iter_mut().chain(&mut setup.zones);
    for area in areas.chain(&mut setup.areas) {
        area.shapes
            .splice(..0, regions.remove(&area.name).unwrap_or_default());
    }
    find_art(&mut setup, on_map.iter().map(MapSprite::shown));
    // Only `unchanged` can tell that nothing has changed, so this must not pass for the same.
    setup.seed.push('+');
    setup
}

/// The rules hold no paths, since those of the pictures are the ones that keep pointing at files.
pub fn find_art<'s>(setup: &mut Setup, shown: impl Iterator<Item = &'s ShownSprite>) {
    let sources = shown.filter_map(|shown| Some((&shown.sprite, shown.source.as_deref()?)));
    let sources: BTreeMap<_, _> = sources.collect();
    for sprite in &mut setup.sprites {
        if let Some(source) = sources.get(&sprite.name) {
            sprite.image = Some(paths::absolute(source));
        }
    }
}

/// What went into a dressing that another run has since `replaced` is no longer this one's.
pub fn release_layers(setup: &mut Setup, replaced: &BTreeSet<&str>) {
    for layer in &mut setup.layers {
        if replaced.contains(layer.map_layer()) {
            layer.requested = 0;
            layer.required = 0;
            layer.is_exact = false;
        }
    }
}

/// From the zones that each sprite says that it touches.
pub fn written_tags<'s>(setup: &Setup, lists: impl Iterator<Item = Vec<&'s str>>) -> Vec<Tag> {
    let names = setup.zones.iter().map(|zone| zone.name.as_str());
    let zones: BTreeMap<&str, u16> = names.zip(0..=u16::MAX).collect();
    let mut tags = BTreeSet::new();
    for (placement, list) in (0..).zip(lists) {
        for &zone in list.into_iter().filter_map(|name| zones.get(name)) {
            tags.insert(Tag { placement, zone });
        }
    }
    tags.into_iter().collect()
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

/// `setup` with the counts, recipes and histories of then, if the map was dressed under its rules.
fn unchanged(summary: &str, setup: &Setup, stored: Option<&Setup>) -> Option<Setup> {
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
