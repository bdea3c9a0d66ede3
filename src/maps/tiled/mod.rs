//! Tiled maps: reading one, taking regions from it, and splicing layers into it.

mod cells;
pub mod dress;
mod edits;
mod element;
mod fingerprint;
mod items;
mod json;
mod node;
mod object;
pub mod ours;
mod properties;
mod read;
mod select;
mod shapes;
mod splice;
#[cfg(test)]
mod tests;
mod tileset;
mod xml;

use std::path::Path;

pub use cells::Gid;
pub use element::{Element, property, short};
pub use node::Syntax;
pub use splice::{Additions, Room};

use cells::Chunk;
use object::Object;
use properties::Properties;
use read::Tilesets;
use tileset::Image;

use crate::files::Text;
use crate::geometry::{Point, Rect};

/// An orthogonal map, with the text that it was read from.
#[derive(Debug)]
pub struct Map {
    file: Text,
    /// The canvas, in the map's pixels. Only on an infinite map does it start anywhere but at zero.
    extent: Rect,
    /// The size of a cell.
    cell: Point,
    tilesets: Tilesets,
    /// From bottom to top, each group before its members.
    layers: Vec<Layer>,
}

#[derive(Debug)]
struct Layer {
    id: u32,
    name: String,
    class: Option<String>,
    properties: Properties,
    /// The index of the group that it is in.
    group: Option<usize>,
    /// Its own offset and those of its groups.
    offset: Point,
    /// Where in the file it starts.
    start: usize,
    content: Content,
}

#[derive(Debug)]
enum Content {
    Cells(Vec<Chunk>),
    Objects(Vec<Object>),
    /// With whether it repeats along x and along y.
    Image(Option<Image>, [bool; 2]),
    Group,
}

impl Map {
    pub fn path(&self) -> &Path {
        &self.file.path
    }

    fn syntax(&self) -> Syntax {
        Syntax::of(&self.file)
    }

    /// The size of the canvas in pixels.
    pub fn size(&self) -> (u32, u32) {
        (self.extent.size().x as u32, self.extent.size().y as u32)
    }

    /// Where the canvas's top left corner lies on the map.
    pub fn origin(&self) -> Point {
        self.extent.min
    }

    /// The layers that beans did not add.
    fn their_layers(&self) -> impl Iterator<Item = &Layer> + Clone {
        self.layers.iter().filter(|layer| layer.role().is_none())
    }

    /// A layer, and then the groups around it.
    fn lineage<'m>(&'m self, layer: &'m Layer) -> impl Iterator<Item = &'m Layer> {
        std::iter::successors(Some(layer), |layer| {
            layer.group.map(|group| &self.layers[group])
        })
    }

    /// Whether `name` is the layer's name, alone or after those of its groups, as in `cave/floor`.
    fn is_named(&self, layer: &Layer, name: &str) -> bool {
        name.strip_suffix(&layer.name).is_some_and(|rest| {
            match (rest.strip_suffix('/'), layer.group) {
                (Some(rest), Some(group)) => self.is_named(&self.layers[group], rest),
                _ => rest.is_empty(),
            }
        })
    }
}

impl Layer {
    fn chunks(&self) -> &[Chunk] {
        if let Content::Cells(chunks) = &self.content {
            chunks
        } else {
            &[]
        }
    }

    fn objects(&self) -> &[Object] {
        if let Content::Objects(objects) = &self.content {
            objects
        } else {
            &[]
        }
    }
}
