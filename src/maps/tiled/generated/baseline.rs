//! What a dressed map was like when it was written, as far as its sprites' records do not say.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::record::Record;
use crate::error::Result;
use crate::geometry::Collider;
use crate::layout::{Layout, Stack};
use crate::maps::kept::Tally;
use crate::maps::rules::Rules;
use crate::maps::shown::ShownSprite;
use crate::maps::tiled::compare::{Facts, checksum};
use crate::maps::tiled::document::{Node, Syntax};
use crate::maps::tiled::model::Map;
use crate::maps::tiled::model::marks::{BASELINE, COPY, SPRITES};
use crate::render::depths;

/// Stored on the sprites' layer as [`BASELINE`]. It describes what beans generated, and not the
/// edits that it carried over, so those still show as edits in every later run.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Baseline {
    /// Of the other map that this one was dressed from; none if there was no other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceSums>,
    /// The checksum of each other dressing that came with that map.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub copied: BTreeMap<String, u32>,
    /// The checksum of where the generated layers are among the others; none if the user chose
    /// that.
    pub stacking: Option<u32>,
    /// The checksum of the objects on each generated layer but the sprites', by its role.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub shapes: BTreeMap<String, u32>,
    /// The [`picture_checksum`] of each tile.
    pub pictures: BTreeSet<u32>,
    /// The [`collision_checksum`] of each tile.
    pub collisions: BTreeSet<u32>,
    /// The `z` of each of the scene's layers, unless it is zero; its depth if any is `unsorted`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub z: BTreeMap<String, f64>,
    /// How many sprites each of the scene's layers has, with those that it was already missing.
    pub counts: BTreeMap<String, u64>,
    /// How many deleted sprites were made up in each, unless none were.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub replaced: BTreeMap<String, u64>,
    /// The layers that are stacked as placed, and not by `y`.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub unsorted: BTreeSet<String>,
    /// The indices of the pinned placements.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub pins: BTreeSet<u32>,
    /// Those of them that the scene pins.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub scene_pins: BTreeSet<u32>,
    /// Each different list of zones that a sprite has.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    zone_lists: Vec<String>,
    /// For each placement, which of those lists it has. Empty if none touches a zone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    zones: Vec<u32>,
    /// The lists of zones that `fix` has given to sprites since.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub renewed_zones: BTreeSet<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<Rules>,
    /// The shapes that those rules took from the map, as they were then. They show what is `freed`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub regions: BTreeMap<String, Vec<Collider>>,
}

/// The checksums of a map's user part.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SourceSums {
    pub facts: u32,
    /// Apart from the facts, since Tiled drops comments when it saves.
    pub comments: u32,
}

impl Baseline {
    /// The part that a layout alone decides. `indices` are those that its placements are recorded with.
    pub fn of(layout: &Layout, indices: &[u32]) -> Self {
        let Tally {
            counts, replaced, ..
        } = Tally::of(layout);
        let mut baseline = Self {
            counts,
            replaced,
            ..Self::default()
        };
        let layers = &layout.setup.layers;
        for layer in layers.iter().filter(|layer| layer.stack == Stack::Placed) {
            baseline.unsorted.insert(layer.name.clone());
        }
        for (layer, depth) in layers.iter().zip(depths(layout)) {
            let z = if baseline.unsorted.is_empty() {
                layer.z
            } else {
                depth.into()
            };
            if z != 0.0 {
                baseline.z.insert(layer.name.clone(), z);
            }
        }
        let mut numbers = BTreeMap::new();
        for ((position, placement), &index) in (0..).zip(&layout.placements).zip(indices) {
            if placement.is_pinned() {
                baseline.pins.insert(index);
            }
            if layout.setup.is_scene_pin(placement) {
                baseline.scene_pins.insert(index);
            }
            if !layout.tags.is_empty() {
                let list = Self::zone_list(layout, position);
                let number = numbers.entry(list).or_insert_with_key(|list| {
                    baseline.zone_lists.push(list.clone());
                    baseline.zone_lists.len() as u32 - 1
                });
                baseline.zones.resize(index as usize + 1, *number);
            }
        }
        baseline
    }

    /// What the sprites of a layer were written in the order of.
    pub fn drawing_order(&self, layer: &str, record: &Record) -> (f64, Option<f64>, u32) {
        let z = self.z.get(layer).copied().unwrap_or(0.0);
        let y = (!self.unsorted.contains(layer)).then_some(record.pose.at.y);
        (z, y, record.index)
    }

    /// The zones that a placement touches, one to a line.
    pub fn zone_list(layout: &Layout, index: u32) -> String {
        layout
            .zones_of(index as usize)
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The list of zones that a placement was written with.
    pub fn zones_of(&self, index: u32) -> &str {
        let number = self.zones.get(index as usize);
        let list = number.and_then(|&number| self.zone_lists.get(number as usize));
        list.map_or("", String::as_str)
    }
}

/// Of which sprite a tile shows, and from which file. The folder is left out, as it changes when
/// the map is saved elsewhere.
pub fn picture_checksum(sprite: Option<&ShownSprite>, image: &Path) -> u32 {
    let name = image.file_name().unwrap_or_default().to_string_lossy();
    checksum(format!("{} {name}", serde_json::json!(sprite)))
}

/// Ties the checksum of a tile's collision shapes to its sprite.
pub fn collision_checksum(sprite: &ShownSprite, shapes: u32) -> u32 {
    checksum(format!("{} {shapes}", sprite.sprite))
}

impl Map {
    /// None if the map is not dressed, or was dressed by beans 1.0.
    pub(in crate::maps) fn baseline(&self) -> Option<Baseline> {
        serde_json::from_str(self.record(BASELINE)?).ok()
    }

    /// One of the properties that beans keeps on the sprites' layer.
    pub(in crate::maps) fn record(&self, name: &str) -> Option<&str> {
        self.layer_with_role(SPRITES)?.properties.get(name)
    }

    /// Of the user part, as it will be in a file in `folder`. `root` is the map's tree.
    pub(in crate::maps) fn source_sums(&self, root: &Node, folder: &Path) -> Result<SourceSums> {
        Ok(SourceSums {
            facts: Facts::of_user_part(self, root, folder)?.checksum(root),
            comments: self.comments_checksum(),
        })
    }

    /// Zero if there are no comments.
    pub(in crate::maps) fn comments_checksum(&self) -> u32 {
        if self.syntax() == Syntax::Json {
            return 0;
        }
        let starts = self.file.content.split("<!--").skip(1);
        let comments = starts.filter_map(|rest| Some(rest.split_once("-->")?.0));
        checksum(comments.flat_map(str::split_whitespace).collect::<String>())
    }

    /// The checksum of the dressings in focus, but for [`COPY`], as they would be in a file in
    /// `folder`. `root` is the map's tree.
    pub(in crate::maps) fn dressing_checksum(&self, root: &Node, folder: &Path) -> Result<u32> {
        let mark = self.copy_mark(root).map(|mark| mark.span.start);
        let mut facts = Facts::of_map(self, folder, mark.into_iter().collect());
        facts.with_ids = false;
        let starts = self.replaced_starts(root)?.into_iter();
        let sums = starts.filter_map(|start| Some(facts.checksum(root.at(start)?)));
        Ok(sums.fold(self.stacking_checksum(&self.stacking()), u32::wrapping_add))
    }

    /// The property [`COPY`] in the map's tree.
    pub(in crate::maps) fn copy_mark<'n, 't>(&self, root: &'n Node<'t>) -> Option<&'n Node<'t>> {
        root.at(self.layer_with_role(SPRITES)?.start)?
            .property(COPY)
    }

    /// The value that [`COPY`] has in an untouched copy.
    pub(in crate::maps) fn copy_checksum(&self, root: &Node) -> Result<String> {
        let sum = self.dressing_checksum(root, self.folder())?;
        Ok(format!("{sum:08x}"))
    }

    /// Whether all its edits were carried over from another file, with none made since.
    pub fn is_untouched_copy(&self) -> Result<bool> {
        let Some(stored) = self.record(COPY) else {
            return Ok(false);
        };
        Ok(self.copy_checksum(&self.tree()?)? == stored)
    }

    /// The baseline of each of its dressings that has one, in focus or not.
    pub(in crate::maps) fn baselines(&self) -> impl Iterator<Item = Baseline> {
        let names = self.dressings().into_iter();
        names.filter_map(|name| self.focused(&[name]).baseline())
    }
}
