//! The image of a tileset, a tile or an image layer.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::ImageReader;

use crate::colour::Colour;
use crate::error::Result;
use crate::files::Reads;
use crate::geometry::Point;
use crate::maps::tiled::document::Node;

/// How much of an image is read in search of its size: at first, and at most.
const HEADER_BYTES: [u64; 2] = [4 << 10, 16 << 20];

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

    /// The size of the file, which is what Tiled goes by. The one that `node` stores may be stale,
    /// and serves only if the file cannot be read.
    pub fn size(&self, node: &Node, reads: &Reads) -> Result<Point> {
        let stored = node.point("width", "height", Point::ZERO)?;
        let measured = self.path.as_ref().and_then(|path| measure(path, reads));
        Ok(measured.unwrap_or(stored))
    }
}

fn measure(path: &Path, reads: &Reads) -> Option<Point> {
    let path = reads.existing(path).ok()?;
    // Most formats give their size at once, but a JPEG may have much metadata before it.
    let (width, height) = HEADER_BYTES.into_iter().find_map(|length| {
        let reader = ImageReader::new(Cursor::new(reads.peek(&path, length)));
        reader.with_guessed_format().ok()?.into_dimensions().ok()
    })?;
    Some(Point::new(width.into(), height.into()))
}
