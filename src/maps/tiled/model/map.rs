//! A whole map.

use std::path::Path;
use std::sync::Arc;

use super::tileset::Tilesets;
use super::{Gid, Grid, Layer};
use crate::error::Result;
use crate::files::{Reads, Text, paths};
use crate::geometry::{Point, Rect};
use crate::maps::tiled::document::{self, Node, Syntax};

/// A map, with the text that it was read from. Its clones share all that.
#[derive(Clone, Debug)]
pub struct Map {
    pub(in crate::maps) file: Arc<Text>,
    /// The way to its images and its project, which are read only if a region needs them.
    pub(in crate::maps) files: Arc<Reads>,
    /// The canvas, in the map's pixels. It starts at zero unless the map is infinite or isometric.
    pub(in crate::maps) extent: Rect,
    /// The columns and rows that it covers.
    pub(in crate::maps) cell_range: Rect,
    pub(in crate::maps) grid: Grid,
    pub(in crate::maps) tilesets: Arc<Tilesets>,
    /// From bottom to top, each group before its members.
    pub(in crate::maps) layers: Arc<[Layer]>,
    /// The dressings that are read, guarded or replaced; none for all.
    pub(super) focus: Option<Vec<String>>,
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

    /// The tiles that these layers show, other than through a template.
    pub(in crate::maps) fn gids_on<'m>(
        &'m self,
        layers: impl Iterator<Item = &'m Layer>,
    ) -> impl Iterator<Item = Gid> {
        layers.flat_map(|layer| {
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
