//! The map that a new one starts from.

use std::path::Path;

use serde_json::json;

use super::Map;
use crate::colour::Colour;
use crate::error::Result;
use crate::files::{Reads, Text};
use crate::maps::tiled::document::{Syntax, empty_map};

/// A usual size for a cell, in pixels. It only sets the grid that Tiled shows.
const LARGEST_CELL: u32 = 32;

impl Map {
    /// A map of this size in pixels with nothing on it, as if it were saved at `path`.
    pub(in crate::maps) fn blank(
        path: &Path,
        syntax: Syntax,
        (width, height): (u32, u32),
        colour: Option<Colour>,
    ) -> Result<Self> {
        let (cell_width, cell_height) = (cell_side(width), cell_side(height));
        let mut fields = json!({
            "version": "1.8",
            "orientation": "orthogonal",
            "renderorder": "right-down",
            "width": width / cell_width,
            "height": height / cell_height,
            "tilewidth": cell_width,
            "tileheight": cell_height,
            "infinite": false,
            "nextlayerid": 1,
            "nextobjectid": 1,
        });
        if let Some(Colour([red, green, blue, alpha])) = colour {
            fields["backgroundcolor"] =
                format!("#{alpha:02x}{red:02x}{green:02x}{blue:02x}").into();
        }
        let file = Text {
            path: path.into(),
            content: empty_map(syntax, &fields),
        };
        Self::parse(file, &Reads::default())
    }
}

/// A map is a whole number of cells.
fn cell_side(map_side: u32) -> u32 {
    (1..=LARGEST_CELL)
        .rfind(|&cell| map_side.is_multiple_of(cell))
        .unwrap_or(1)
}
