//! Showing sprites by the user's own tiles that they were made from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::json;

use crate::colour::Tint;
use crate::error::Result;
use crate::files::{Escaped, paths};
use crate::layout::{Layout, Placement};
use crate::maps::rules::{Sources, UserTile};
use crate::maps::tiled::document::{Addition, Edits, Syntax, links};
use crate::maps::tiled::model::{Layer, Map};

/// The tile of each sprite that has one, by the sprite's index.
pub struct Loans<'a>(BTreeMap<u16, &'a UserTile>);

impl<'a> Loans<'a> {
    pub fn new(layout: &Layout, sources: Option<&'a Sources>) -> Self {
        let tiles = sources.into_iter().flat_map(|sources| &sources.tiles);
        let tiles: BTreeMap<_, _> = tiles
            .map(|tile| ((&tile.image, tile.frame), tile))
            .collect();
        let loans = (0..=u16::MAX)
            .zip(&layout.setup.sprites)
            .filter_map(|(index, sprite)| {
                let is_as_drawn =
                    sprite.cutout.is_plain() && layout.setup.picture.recolour.is_empty();
                let tile = tiles.get(&(sprite.image.as_ref()?, sprite.frame))?;
                is_as_drawn.then_some((index, *tile))
            });
        Self(loans.collect())
    }

    /// None if the sprite is not from a tileset, or does not look as its tile does.
    pub fn tile(&self, sprite: u16, tint: Tint) -> Option<&'a UserTile> {
        self.0.get(&sprite).copied().filter(|_| tint == Tint::NONE)
    }

    /// The tilesets that these placements need.
    pub fn tilesets(&self, placements: &[Placement]) -> BTreeSet<&'a Path> {
        let tiles = placements
            .iter()
            .filter_map(|one| self.tile(one.sprite, one.tint));
        let mut tilesets = BTreeSet::new();
        tilesets.extend(tiles.map(|tile| tile.tileset.as_path()));
        tilesets
    }
}

impl Map {
    /// The first gid of the tileset in this file, if the map refers to it.
    pub(super) fn first_gid_of(&self, file: &Path) -> Option<u32> {
        let file = paths::real(file);
        let mut tilesets = self.tilesets.0.iter();
        let found = tilesets.find(|(_, own)| {
            own.path
                .as_deref()
                .is_some_and(|own| paths::real(own) == file)
        });
        found.map(|(&first, _)| first)
    }

    /// The files of the tilesets that the dressings in focus show tiles of.
    pub(super) fn borrowed_tilesets(&self) -> BTreeSet<&Path> {
        let objects = self.generated_layers().flat_map(Layer::objects);
        objects
            .filter_map(|object| object.tile.as_ref()?.tileset.path.as_deref())
            .collect()
    }

    /// The map with a reference to each of these tilesets, after those that it has.
    pub(super) fn with_tilesets(&self, files: BTreeSet<&Path>) -> Result<Self> {
        let mut map = self.clone();
        for file in files {
            if map.first_gid_of(file).is_none() {
                map = map.with_tileset(file)?;
            }
        }
        Ok(map)
    }

    fn with_tileset(&self, file: &Path) -> Result<Self> {
        let last = self.tilesets.0.last_key_value();
        let past_last = last.map_or(1, |(&first, own)| {
            u64::from(first) + u64::from(own.span.max(1))
        });
        let first_gid = past_last.max(self.first_free_gid());
        let source = links::relative(self.folder(), file);
        let text = match self.syntax() {
            Syntax::Xml => format!(
                r#"<tileset firstgid="{first_gid}" source="{}"/>"#,
                Escaped(&source)
            ),
            Syntax::Json => json!({ "firstgid": first_gid, "source": source }).to_string(),
        };
        let root = self.tree()?;
        let mut edits = Edits::new(&self.file);
        let last = root.all("tileset").last();
        edits.insert(
            &root,
            "tilesets",
            last,
            last.is_some(),
            vec![Addition::Copied(text)],
        );
        edits.open_up(&root);
        Self::parse(edits.into_text(self.path()), &self.files)
    }
}
