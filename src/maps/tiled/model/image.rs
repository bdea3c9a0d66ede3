//! The image of a tileset, a tile or an image layer.

use std::path::PathBuf;

use crate::colour::Colour;
use crate::error::Result;
use crate::geometry::Point;
use crate::maps::tiled::document::Node;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Image {
    /// None if the pixels are embedded in the file.
    pub path: Option<PathBuf>,
    /// The colour that stands for transparency.
    pub key: Option<Colour>,
}

impl Image {
    pub fn read(node: &Node) -> Result<Self> {
        Ok(Self {
            path: node.path("source"),
            key: node.parsed("trans", "a colour", |text| text.parse().ok())?,
        })
    }

    /// The size that `node` gives, or else the file's own.
    pub fn size(&self, node: &Node) -> Result<Point> {
        let stored = node.point("width", "height", Point::ZERO)?;
        if stored.x > 0.0 && stored.y > 0.0 {
            return Ok(stored);
        }
        Ok(self.measure().unwrap_or(stored))
    }

    /// The size of the file, if it can be read.
    fn measure(&self) -> Option<Point> {
        let (width, height) = image::image_dimensions(self.path.as_ref()?).ok()?;
        Some(Point::new(width.into(), height.into()))
    }
}
