//! Tiles of the user's own tilesets that show sprites. Those tilesets are never changed, so the
//! sprites' layer says what each tile stands for.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::marks::BORROWED;
use super::tileset::{Tileset, Tilesets};
use crate::maps::shown::ShownSprite;
use crate::maps::tiled::document::Node;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Borrowed {
    /// The name of its image's file. With the id, that finds the tile whatever its gid has become.
    pub image: String,
    pub id: u32,
    pub shown: ShownSprite,
}

impl Borrowed {
    /// A record counts its layer's borrowed tiles from here, which is past the id of any tile.
    pub const FIRST_NUMBER: u32 = 1 << 28;

    /// Of the tile with this id, whose picture is the sprite's own.
    pub fn new(id: u32, shown: ShownSprite) -> Self {
        let image = shown.source.as_deref().map(file_name).unwrap_or_default();
        Self { image, id, shown }
    }

    pub fn read_all(layer: &Node, tilesets: &Tilesets) -> Vec<Self> {
        let text = layer
            .property(BORROWED)
            .and_then(|property| property.get("value"));
        let all: Option<Vec<Self>> = text.and_then(|text| serde_json::from_str(text).ok());
        let sound = all.filter(|all| all.iter().all(|one| one.shown.is_sound()));
        let mut all = sound.unwrap_or_default();
        for one in &mut all {
            let source = tilesets
                .0
                .values()
                .find_map(|tileset| one.source_in(tileset));
            one.shown.source = source.map(Into::into);
        }
        all
    }

    /// The file of its picture, if it is a tile of this tileset.
    pub fn source_in<'t>(&self, tileset: &'t Tileset) -> Option<&'t Path> {
        let (image, _) = tileset
            .picture(self.id)
            .filter(|_| !tileset.is_generated())?;
        image
            .path
            .as_deref()
            .filter(|path| file_name(path) == self.image)
    }
}

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}
