//! The layers of a map, of all four kinds.

use super::borrowed::Borrowed;
use super::cells::Chunk;
use super::marks::{INTO, MARK};
use super::{Gid, Image, Object, Properties};
use crate::geometry::Point;

/// The factors of a layer that scrolls with the camera.
pub const NO_PARALLAX: Point = Point::new(1.0, 1.0);

#[derive(Debug)]
pub struct Layer {
    pub id: u32,
    pub name: String,
    pub class: Option<String>,
    pub properties: Properties,
    /// The index of the group that it is in.
    pub group: Option<usize>,
    /// Its own offset and those of its groups.
    pub offset: Point,
    /// How fast it scrolls along each axis: its own factors times those of its groups.
    pub parallax: Point,
    /// Where in the file it starts.
    pub start: usize,
    pub content: Content,
    /// On a layer of sprites, the user's own tiles that show some of them.
    pub borrowed: Vec<Borrowed>,
}

#[derive(Debug)]
pub enum Content {
    Cells(Vec<Chunk>),
    Objects(Vec<Object>),
    Image {
        image: Option<Image>,
        /// Along x and along y.
        repeats: [bool; 2],
    },
    Group,
}

impl Layer {
    /// What [`MARK`] says that it holds, if beans added this layer.
    pub fn role(&self) -> Option<&str> {
        match self.content {
            Content::Objects(_) => self.properties.get(MARK),
            _ => None,
        }
    }

    /// The name of the dressing that it is part of, if beans added this layer.
    pub fn dressing(&self) -> Option<&str> {
        self.role()?;
        Some(self.properties.get(INTO).unwrap_or(MARK))
    }

    pub fn chunks(&self) -> &[Chunk] {
        match &self.content {
            Content::Cells(chunks) => chunks,
            _ => &[],
        }
    }

    /// The column and row of each cell that is not empty, and its tile.
    pub fn cells(&self) -> impl Iterator<Item = (Point, Gid)> {
        self.chunks().iter().flat_map(Chunk::cells)
    }

    pub fn objects(&self) -> &[Object] {
        match &self.content {
            Content::Objects(objects) => objects,
            _ => &[],
        }
    }
}
