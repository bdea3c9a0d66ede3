//! Objects: shapes and free-standing tiles.

use std::sync::Arc;

use super::{Form, Gid, Properties, Shape, Tile, Tileset};
use crate::error::Result;
use crate::maps::tiled::document::Node;

#[derive(Clone, Debug, Default)]
pub struct Object {
    pub id: u32,
    /// Where in the file it starts.
    pub start: usize,
    pub name: Option<String>,
    pub class: Option<String>,
    pub properties: Properties,
    pub shape: Shape,
    /// There is one exactly if the shape's form is [`Form::Tile`].
    pub tile: Option<TileRef>,
    /// Gives the name, class and properties that the object itself leaves out.
    pub template: Option<Arc<Object>>,
}

/// A tile of a tileset, with the flips of its gid.
#[derive(Clone, Debug)]
pub struct TileRef {
    pub tileset: Arc<Tileset>,
    pub id: u32,
    pub gid: Gid,
}

impl Object {
    /// `tile` is what the node's gid stands for, if it has one.
    pub fn read(node: &Node, tile: Option<TileRef>, template: Option<Arc<Self>>) -> Result<Self> {
        let blank = Self::default();
        let inherited = template.as_deref().unwrap_or(&blank);
        let id = node.whole("id")?.unwrap_or(0);
        let mut shape = Shape::read(node, &inherited.shape)?;
        if tile.is_some() {
            shape.form = Form::Tile;
        }
        let tile = match shape.form {
            Form::Tile => tile.or_else(|| inherited.tile.clone()),
            _ => None,
        };
        Ok(Self {
            id,
            start: node.span.start,
            name: node.name(),
            class: node.class(),
            properties: Properties::of(node),
            shape,
            tile,
            template,
        })
    }

    /// Itself, and then its template.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.template.as_deref())
    }

    /// Its name or else its template's, unless that is empty.
    pub fn given_name(&self) -> Option<&str> {
        self.lineage()
            .find_map(|object| object.name.as_deref())
            .filter(|name| !name.is_empty())
    }
}

impl TileRef {
    /// What the tileset says about the tile, if anything.
    pub fn details(&self) -> Option<&Tile> {
        self.tileset.tiles.get(&self.id)
    }
}
