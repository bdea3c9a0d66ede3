//! Sprites as the tiles of an image collection.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value, json};

use super::borrowing::Loans;
use crate::assets::Sprite;
use crate::colour::Tint;
use crate::error::Result;
use crate::export::sprite_files::{SpriteFile, SpriteFiles};
use crate::geometry::Point;
use crate::layout::{Layout, Placement};
use crate::maps::shown::{ShownKey, ShownSprite};
use crate::maps::tiled::document::{Element, joined, links, property};
use crate::maps::tiled::edits::{KeptTile, KeptTileset};
use crate::maps::tiled::generated::{Baseline, collision_checksum, picture_checksum, shapes};
use crate::maps::tiled::model::marks::{BACKGROUND, BORROWED, INTO, MARK, SOURCE};
use crate::maps::tiled::model::{Borrowed, Map};

/// A tile for each layer, sprite and tint in use, so that one added by hand belongs to a layer.
pub struct Tiles<'a> {
    /// That of its dressing.
    name: &'a str,
    /// By id.
    tiles: BTreeMap<u32, Tile<'a>>,
    ids: BTreeMap<(u16, u16, Tint), u32>,
    pub first_gid: u64,
    /// The point of a tile that an object's position gives, in fractions of its size.
    anchor: Point,
    /// The user's own tiles, which stand in for generated ones.
    borrowed: BTreeMap<(u16, u16, Tint), Loan>,
}

struct Loan {
    tile: Borrowed,
    number: u32,
    gid: u32,
    anchor: Point,
}

/// How an object shows a placement.
pub struct Showing<'a> {
    pub sprite: &'a ShownSprite,
    /// What its record calls its tile.
    pub number: u32,
    pub gid: u32,
    /// The pixel of the sprite that its position gives.
    pub anchor: Point,
    /// Empty where it would hide that of a tile of the user's.
    pub class: &'a str,
}

struct Tile<'a> {
    file: &'a SpriteFile,
    /// None for the background.
    sprite: Option<(ShownSprite, &'a Sprite)>,
}

impl<'a> Tiles<'a> {
    /// Those of the dressing that `map` has in focus.
    /// A tile keeps the id that it has in the `kept` tileset, so that the objects which show it stay
    /// as they are.
    pub fn new(
        layout: &'a Layout,
        files: &'a SpriteFiles,
        loans: &Loans,
        background: Option<&'a SpriteFile>,
        kept: Option<&KeptTileset>,
        map: &'a Map,
    ) -> Self {
        let name = map.dressing();
        let mut examples = BTreeMap::new();
        for placement in &layout.placements {
            examples.insert(variant(placement), placement);
        }
        examples.retain(|_, placement| layout.setup.layer(placement).map_layer() == name);
        let mut borrowed = BTreeMap::new();
        for (&key, placement) in &examples {
            if let Some(own) = loans.tile(placement.sprite, placement.tint)
                && let Some(first_gid) = map.first_gid_of(&own.tileset)
            {
                let shown = ShownSprite::of(&layout.setup, placement);
                let loan = Loan {
                    number: Borrowed::FIRST_NUMBER + borrowed.len() as u32,
                    gid: first_gid.saturating_add(own.id),
                    anchor: map.tilesets.0[&first_gid].anchor_in(&shown),
                    tile: Borrowed::new(own.id, shown),
                };
                borrowed.insert(key, loan);
            }
        }
        examples.retain(|key, _| !borrowed.contains_key(key));
        let mut tiles = Vec::new();
        for placement in examples.values() {
            let sprite = layout.setup.sprite(placement);
            tiles.push(Tile {
                file: files.of(placement),
                sprite: Some((ShownSprite::of(&layout.setup, placement), sprite)),
            });
        }
        if let Some(file) = background {
            tiles.push(Tile { file, sprite: None });
        }
        let ids = stable_ids(&tiles, kept);
        Self {
            name,
            anchor: map.grid.usual_anchor(),
            borrowed,
            first_gid: map.first_gid_for(ids.iter().max().map_or(0, |&last| u64::from(last) + 1)),
            ids: examples.into_keys().zip(ids.iter().copied()).collect(),
            tiles: ids.into_iter().zip(tiles).collect(),
        }
    }

    /// The first gid past its own.
    pub fn end_gid(&self) -> u64 {
        let last = self.tiles.last_key_value();
        self.first_gid + last.map_or(0, |(&id, _)| u64::from(id) + 1)
    }

    /// For one of the layout's placements.
    pub fn of(&self, placement: &Placement) -> Showing<'_> {
        if let Some(loan) = self.borrowed.get(&variant(placement)) {
            return Showing {
                sprite: &loan.tile.shown,
                number: loan.number,
                gid: loan.gid,
                anchor: loan.anchor,
                class: "",
            };
        }
        let id = self.ids[&variant(placement)];
        let sprite = self.tiles[&id]
            .shown()
            .expect("only the background's tile has no sprite");
        Showing {
            sprite,
            number: id,
            gid: self.first_gid as u32 + id,
            anchor: self.anchor.times(sprite.size()),
            class: &sprite.layer,
        }
    }

    /// The property that says what the borrowed tiles stand for, if there are any.
    pub fn record_of_borrowed(&self) -> Option<Value> {
        let tiles: Vec<_> = self.borrowed.values().map(|loan| &loan.tile).collect();
        (!tiles.is_empty()).then(|| property(BORROWED, json!(tiles).to_string()))
    }

    /// The background as an object, since an image layer cannot be stretched over the canvas.
    pub fn background(&self, (width, height): (u32, u32)) -> Option<Value> {
        let (&id, _) = self.tiles.iter().find(|(_, tile)| tile.sprite.is_none())?;
        Some(json!({
            "gid": self.first_gid + u64::from(id),
            "x": 0,
            "y": height,
            "width": width,
            "height": height,
            "properties": [property(MARK, BACKGROUND)],
        }))
    }

    pub fn add_to(&self, baseline: &mut Baseline) -> Result<()> {
        for tile in self.tiles.values() {
            baseline
                .pictures
                .insert(picture_checksum(tile.shown(), Path::new(&tile.file.path)));
            if let Some((shown, sprite)) = &tile.sprite {
                let collision = shapes::collision(sprite, tile.file.width.into());
                let sum = shapes::checksum_of_new_collision(&collision)?;
                baseline.collisions.insert(collision_checksum(shown, sum));
            }
        }
        Ok(())
    }

    /// Names an edit to the kept tileset that these tiles have no place for.
    pub fn lost_edit(&self, kept: &KeptTileset) -> Option<String> {
        let tiles: BTreeMap<_, _> = self.tiles.values().map(|tile| (tile.key(), tile)).collect();
        kept.tiles.iter().find_map(|(key, old)| {
            let loss = match tiles.get(key) {
                None if !old.custom.is_empty() => {
                    "was edited by hand, but no sprite uses it any more"
                }
                Some(tile) if !tile.fits(old) => {
                    "has collision shapes of yours, but its picture changes size"
                }
                None if kept.needs_same_ids => {
                    "would lose its id, which an animation or a terrain may use"
                }
                _ => return None,
            };
            Some(format!(
                "tile {} of the tileset `{}` {loss}",
                old.id, self.name
            ))
        })
    }

    /// The paths of the files count from `files_folder`, and those of the map from `folder`. There is
    /// none if all sprites have borrowed tiles.
    pub fn tileset(
        &'a self,
        kept: Option<&'a KeptTileset>,
        files_folder: &'a Path,
        folder: &'a Path,
    ) -> Option<Element<'a>> {
        let is_edited = kept.is_some_and(|kept| !kept.custom.is_empty());
        if self.tiles.is_empty() && !self.borrowed.is_empty() && !is_edited {
            return None;
        }
        let files = self.tiles.values().map(|tile| tile.file);
        let mut properties = vec![property(MARK, "tiles")];
        properties.extend((self.name != MARK).then(|| property(INTO, self.name)));
        let mut fields = json!({
            "firstgid": self.first_gid,
            "name": self.name,
            "tilewidth": files.clone().map(|file| file.width).max().unwrap_or(1),
            "tileheight": files.map(|file| file.height).max().unwrap_or(1),
            "tilecount": self.tiles.len(),
            "columns": 0,
            "margin": 0,
            "spacing": 0,
            "grid": { "orientation": "orthogonal", "width": 1, "height": 1 },
            "properties": properties,
        });
        if let Some(kept) = kept {
            fields = kept.custom.apply(fields);
        }
        let tiles = self.tiles.iter().map(move |(&id, tile)| {
            let fields = tile.fields(id, &files_folder.join(&tile.file.path), folder);
            match kept.and_then(|kept| kept.tiles.get(&tile.key())) {
                Some(old) if tile.fits(old) => old.custom.apply(fields),
                _ => fields,
            }
        });
        Some(Element {
            tag: "tileset",
            fields,
            members: Box::new(tiles),
        })
    }
}

impl Tile<'_> {
    fn shown(&self) -> Option<&ShownSprite> {
        self.sprite.as_ref().map(|(shown, _)| shown)
    }

    fn key(&self) -> Option<ShownKey> {
        self.shown().map(ShownSprite::key)
    }

    /// Whether any shapes that the user drew on its predecessor are in its own pixels.
    fn fits(&self, old: &KeptTile) -> bool {
        let size = Point::new(self.file.width.into(), self.file.height.into());
        old.drawn_on.is_none_or(|drawn_on| drawn_on == size)
    }

    fn fields(&self, id: u32, image: &Path, folder: &Path) -> Value {
        let picture = json!({
            "id": id,
            "image": links::relative(folder, image),
            "imagewidth": self.file.width,
            "imageheight": self.file.height,
        });
        let Some((shown, sprite)) = &self.sprite else {
            return picture;
        };
        let mut properties = vec![property(MARK, json!(shown).to_string())];
        if let Some(source) = &shown.source {
            let path = links::relative(folder, source);
            properties.push(json!({ "name": SOURCE, "type": "file", "value": path }));
        }
        let mut fields = joined(json!({ "properties": properties }), picture);
        fields["objectgroup"] = shapes::collision(sprite, self.file.width.into());
        fields
    }
}

/// The id of each tile: the one that it had, or else one past all that were in use.
fn stable_ids(tiles: &[Tile], kept: Option<&KeptTileset>) -> Vec<u32> {
    let earlier = kept.into_iter().flat_map(|kept| kept.tiles.values());
    let mut next = earlier
        .map(|tile| tile.id.saturating_add(1))
        .max()
        .unwrap_or(0);
    // Two tilesets may have been succeeded, each with its own ids.
    let mut taken = BTreeSet::new();
    let mut ids = Vec::new();
    for tile in tiles {
        match kept.and_then(|kept| kept.tiles.get(&tile.key())) {
            Some(old) if taken.insert(old.id) => ids.push(old.id),
            _ => {
                ids.push(next);
                next = next.saturating_add(1);
            }
        }
    }
    ids
}

/// What placements that share a tile have in common.
fn variant(placement: &Placement) -> (u16, u16, Tint) {
    (placement.layer, placement.sprite, placement.tint)
}
