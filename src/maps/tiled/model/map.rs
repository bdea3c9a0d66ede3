//! A whole map.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::tileset::Tilesets;
use super::{Gid, Layer};
use crate::error::{Error, Result, unknown};
use crate::files::{Reads, Text, composed, paths};
use crate::geometry::{Point, Rect};
use crate::maps::tiled::document::{self, Node, Syntax};

/// An orthogonal map, with the text that it was read from.
#[derive(Debug)]
pub struct Map {
    pub(in crate::maps) file: Text,
    /// The way to its images and its project, which are read only if a region needs them.
    pub(in crate::maps) files: Reads,
    /// The canvas, in the map's pixels. Only on an infinite map does it start anywhere but at zero.
    pub(in crate::maps) extent: Rect,
    pub(in crate::maps) cell_size: Point,
    pub(in crate::maps) tilesets: Tilesets,
    /// From bottom to top, each group before its members.
    pub(in crate::maps) layers: Vec<Layer>,
}

impl Map {
    pub fn path(&self) -> &Path {
        &self.file.path
    }

    /// The size of the canvas in pixels.
    pub fn size(&self) -> (u32, u32) {
        (self.extent.size().x as u32, self.extent.size().y as u32)
    }

    /// Where the canvas's top left corner lies on the map.
    pub fn origin(&self) -> Point {
        self.extent.min
    }

    pub(in crate::maps) fn folder(&self) -> &Path {
        paths::folder(self.path())
    }

    pub(in crate::maps) fn syntax(&self) -> Syntax {
        Syntax::of(&self.file)
    }

    /// Parses the text again. The tree is not stored, since it takes many times the memory.
    pub(in crate::maps) fn tree(&self) -> Result<Node<'_>> {
        document::parse(&self.file, "map")
    }

    /// The layers that beans did not add.
    pub(in crate::maps) fn user_layers(&self) -> impl Iterator<Item = &Layer> + Clone {
        self.layers.iter().filter(|layer| layer.role().is_none())
    }

    /// The layers that beans added.
    pub(in crate::maps) fn generated_layers(&self) -> impl Iterator<Item = &Layer> + Clone {
        self.layers.iter().filter(|layer| layer.role().is_some())
    }

    /// The generated layer that holds this kind of thing.
    pub(in crate::maps) fn layer_with_role(&self, role: &str) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.role() == Some(role))
    }

    /// The layer that `--above` names.
    pub(in crate::maps) fn layer_below_sprites(&self, name: &str) -> Result<&Layer> {
        let wanted = composed(name);
        let found = self
            .user_layers()
            .filter(|layer| self.is_named(layer, &wanted));
        let names = self.user_layers().map(|layer| layer.name.as_str());
        found
            .last()
            .ok_or_else(|| Error::option("above", unknown("layer", name, names)))
    }

    /// The tiles that the user's layers show, other than through a template.
    pub(in crate::maps) fn user_gids(&self) -> impl Iterator<Item = Gid> {
        self.user_layers().flat_map(|layer| {
            let tiles = layer
                .objects()
                .iter()
                .filter_map(|object| object.tile.as_ref());
            let own = tiles.filter(|tile| {
                let found = self.tilesets.find(tile.gid);
                found.is_some_and(|(tileset, _)| Arc::ptr_eq(tileset, &tile.tileset))
            });
            layer
                .cells()
                .map(|(_, gid)| gid)
                .chain(own.map(|tile| tile.gid))
        })
    }

    /// The first gids of the tilesets that dressing replaces: the generated ones, unless one of
    /// their tiles has been taken to a layer of the user's.
    pub(in crate::maps) fn replaced_tilesets(&self) -> BTreeSet<u32> {
        let generated = self
            .tilesets
            .0
            .iter()
            .filter(|(_, tileset)| tileset.is_generated());
        let mut replaced: BTreeSet<u32> = generated.map(|(&first, _)| first).collect();
        if !replaced.is_empty() {
            for gid in self.user_gids() {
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

    /// A layer, and then the groups around it.
    pub(in crate::maps) fn lineage<'m>(
        &'m self,
        layer: &'m Layer,
    ) -> impl Iterator<Item = &'m Layer> {
        std::iter::successors(Some(layer), |layer| {
            layer.group.map(|group| &self.layers[group])
        })
    }

    /// Whether `name` is the layer's name, alone or after those of its groups, as in `cave/floor`.
    pub(in crate::maps) fn is_named(&self, layer: &Layer, name: &str) -> bool {
        let Some(prefix) = name.strip_suffix(&layer.name) else {
            return false;
        };
        match (prefix.strip_suffix('/'), layer.group) {
            (Some(groups), Some(group)) => self.is_named(&self.layers[group], groups),
            _ => prefix.is_empty(),
        }
    }
}
