//! The parts of a map that beans added.
//!
//! A *dressing* is a layer of sprites with its own tileset and its own layers of shapes, under the
//! name that `into` gives. A map is worked on with some dressings in *focus*, and the others stay
//! as they are.

use std::collections::BTreeSet;

use super::marks::{MARK, SPRITES};
use super::{Layer, Map};
use crate::error::{Error, Result, unknown};
use crate::files::composed;
use crate::maps::tiled::document::Node;

impl Map {
    /// The same map with only these dressings in focus. It need not have them.
    pub fn focused(&self, names: &[&str]) -> Self {
        Self {
            focus: Some(names.iter().map(|&name| name.into()).collect()),
            ..self.clone()
        }
    }

    /// The names of all its dressings, from the bottom.
    pub fn dressings(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for name in self.layers.iter().filter_map(Layer::dressing) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// The name of the first dressing in focus.
    pub(in crate::maps) fn dressing(&self) -> &str {
        let first = self.focus.iter().flatten().next();
        first.map_or(MARK, String::as_str)
    }

    fn is_in_focus(&self, dressing: Option<&str>) -> bool {
        match (dressing, &self.focus) {
            (Some(name), Some(focus)) => focus.iter().any(|other| other == name),
            _ => dressing.is_some(),
        }
    }

    /// The layers of the dressings in focus.
    pub(in crate::maps) fn generated_layers(&self) -> impl Iterator<Item = &Layer> + Clone {
        let layers = self.layers.iter();
        layers.filter(|layer| self.is_in_focus(layer.dressing()))
    }

    /// The first of those that holds this kind of thing.
    pub(in crate::maps) fn layer_with_role(&self, role: &str) -> Option<&Layer> {
        self.generated_layers()
            .find(|layer| layer.role() == Some(role))
    }

    /// The layers of the other dressings.
    pub(in crate::maps) fn other_layers(&self) -> impl Iterator<Item = &Layer> + Clone {
        let layers = self.layers.iter();
        layers.filter(|layer| layer.role().is_some() && !self.is_in_focus(layer.dressing()))
    }

    /// The user's layers, and those of the other dressings.
    pub(in crate::maps) fn staying_layers(&self) -> impl Iterator<Item = &Layer> {
        self.user_layers().chain(self.other_layers())
    }

    /// The layer that `above` names: one of the user's, or the sprites of another dressing.
    pub(in crate::maps) fn layer_below_sprites(&self, name: &str) -> Result<&Layer> {
        let wanted = composed(name);
        let others = self.other_layers();
        let layers = others
            .filter(|layer| layer.role() == Some(SPRITES))
            .chain(self.user_layers());
        let names = layers.clone().map(|layer| layer.name.as_str());
        let found = layers.filter(|layer| self.is_named(layer, &wanted)).last();
        found.ok_or_else(|| Error::option("above", unknown("layer", name, names)))
    }

    /// The first gids of the tilesets of the dressings in focus.
    pub(in crate::maps) fn generated_tilesets(&self) -> BTreeSet<u32> {
        let tilesets = self.tilesets.0.iter();
        let generated = tilesets.filter(|(_, tileset)| self.is_in_focus(tileset.dressing()));
        generated.map(|(&first, _)| first).collect()
    }

    /// Those that dressing replaces: all, unless one of their tiles is on a layer that stays.
    pub(in crate::maps) fn replaced_tilesets(&self) -> BTreeSet<u32> {
        let mut replaced = self.generated_tilesets();
        if !replaced.is_empty() {
            for gid in self.gids_on(self.staying_layers()) {
                if let Some((_, id)) = self.tilesets.find(gid) {
                    replaced.remove(&(gid.id() - id));
                }
            }
        }
        replaced
    }

    /// Where in the file the layers and tilesets start that dressing replaces. `root` is its tree.
    pub(in crate::maps) fn replaced_starts(&self, root: &Node) -> Result<BTreeSet<usize>> {
        let mut starts: BTreeSet<_> = self.generated_layers().map(|layer| layer.start).collect();
        let replaced = self.replaced_tilesets();
        for tileset in root.all("tileset") {
            if replaced.contains(&tileset.required("firstgid")?) {
                starts.insert(tileset.span.start);
            }
        }
        Ok(starts)
    }

    /// The same map with every dressing in focus, so that only the user's part stays.
    pub(in crate::maps) fn unfocused(&self) -> Self {
        Self {
            focus: None,
            ..self.clone()
        }
    }
}
