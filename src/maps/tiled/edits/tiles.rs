//! Edits to the generated tileset.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::findings::{Expected, Findings, UNDO};
use super::{Custom, KeptSprite};
use crate::error::Result;
use crate::files::paths;
use crate::geometry::Point;
use crate::maps::edit::Survival;
use crate::maps::shown::{ShownKey, ShownSprite};
use crate::maps::tiled::document::Node;
use crate::maps::tiled::generated::{collision_checksum, picture_checksum, shapes};
use crate::maps::tiled::model::Tileset;
use crate::maps::tiled::model::marks::{BACKGROUND, INTO, MARK, SOURCE};

/// What the user has made of the generated tileset.
#[derive(Default)]
pub struct KeptTileset {
    pub custom: Custom,
    /// The key of the background's tile is none.
    pub tiles: BTreeMap<Option<ShownKey>, KeptTile>,
    /// Whether an animation or a terrain refers to its tiles by their ids.
    pub needs_same_ids: bool,
}

pub struct KeptTile {
    pub id: u32,
    pub custom: Custom,
    /// The size of its picture, if the user has drawn collision shapes on that.
    pub drawn_on: Option<Point>,
}

impl Findings<'_> {
    /// `root` is the map's tree, and `sprites` are the objects that use the tiles.
    pub fn tileset(&mut self, root: &Node, sprites: &[KeptSprite]) -> Result<KeptTileset> {
        // One that stays, for the sake of a tile on a layer of the user's, has a successor too.
        let mut succeeded: BTreeSet<u32> = self.map.replaced_tilesets();
        for sprite in sprites {
            succeeded.insert(sprite.object.tile.gid.id() - sprite.object.tile.id);
        }
        let mut kept = KeptTileset::default();
        for node in root.all("tileset") {
            let first_gid = node.required("firstgid")?;
            if let Some(tileset) = self.map.tilesets.0.get(&first_gid)
                && tileset.is_generated()
                && succeeded.contains(&first_gid)
            {
                self.add_tileset(&mut kept, tileset, node)?;
            }
        }
        Ok(kept)
    }

    fn add_tileset(
        &mut self,
        kept: &mut KeptTileset,
        tileset: &Tileset,
        node: &Node,
    ) -> Result<()> {
        let name = self.map.dressing();
        let subject = format!("the tileset `{name}`");
        if node.get("source").is_some() {
            let description = format!("{subject} was saved as a file of its own");
            self.note(Survival::Never("embed it again"), description);
            return Ok(());
        }
        if tileset.anchor != self.map.grid.usual_anchor()
            || tileset.offset != Point::ZERO
            || node.child("image").is_some()
        {
            self.note(
                UNDO,
                format!("the alignment, the drawing offset or the image of {subject} was changed"),
            );
        }
        let usual_grid = Expected {
            settings: &[("width", "1"), ("height", "1")],
            ..Expected::default()
        };
        let has_own_grid = node.child("grid").is_some_and(|grid| {
            !grid.children.is_empty() || !self.changed_settings(grid, &usual_grid).is_empty()
        });
        let expected = Expected {
            settings: &[("name", name)],
            variable: &[],
            properties: &[MARK, INTO],
            parts: if has_own_grid {
                &["tile", "image"]
            } else {
                &["tile", "image", "grid"]
            },
        };
        kept.custom = self.inspect(node, &expected, &subject);
        if has_own_grid {
            kept.custom.remove_generated("grid");
        }
        kept.needs_same_ids |= node.child("wangset").is_some();
        for tile in node.all("tile") {
            let id = tile.required("id")?;
            let sprite = tileset.tiles.get(&id).and_then(|tile| tile.sprite.as_ref());
            kept.tiles.insert(
                sprite.map(ShownSprite::key),
                self.tile(tileset, tile, id, sprite)?,
            );
            kept.needs_same_ids |= tile.child("frame").is_some();
        }
        Ok(())
    }

    fn tile(
        &mut self,
        tileset: &Tileset,
        node: &Node,
        id: u32,
        sprite: Option<&ShownSprite>,
    ) -> Result<KeptTile> {
        let subject = format!("tile {id} of the tileset `{}`", self.map.dressing());
        let picture = tileset.picture(id);
        let path = picture.and_then(|(image, _)| image.path.as_deref());
        let is_cropped = ["x", "y", "width", "height"]
            .iter()
            .any(|name| node.get(name).is_some());
        if is_cropped || !path.is_some_and(|path| self.is_written_picture(sprite, path)) {
            let remedy = "put your own pictures in a tileset of your own";
            self.note(
                Survival::Never(remedy),
                format!("the picture of {subject} was changed or added"),
            );
        }
        if let Some(image) = node.child("image") {
            self.expect_bare(image, &["source"], &subject);
        }
        let expected = Expected {
            settings: &[],
            variable: &["id", "x", "y", "width", "height"],
            properties: &[MARK, SOURCE],
            parts: &["image", "objectgroup"],
        };
        let mut custom = self.inspect(node, &expected, &subject);
        let size = picture.map_or(Point::ZERO, |(_, part)| part.size());
        let mut drawn_on = None;
        if !self.has_written_collision(node, sprite, size)? {
            self.note(
                Survival::Kept,
                format!("the collision shapes of {subject} are not the generated ones"),
            );
            for group in node.all("objectgroup") {
                custom.add(group, self.target);
            }
            custom.remove_generated("objectgroup");
            drawn_on = Some(size);
        }
        Ok(KeptTile {
            id,
            custom,
            drawn_on,
        })
    }

    fn is_written_picture(&self, sprite: Option<&ShownSprite>, image: &Path) -> bool {
        let is_listed = match &self.baseline {
            Some(baseline) => baseline.pictures.contains(&picture_checksum(sprite, image)),
            None => sprite.is_some() || self.is_background(image),
        };
        // A sprite is shown from its own file, or from a copy in a folder `NAME_sprites`.
        let is_copy = paths::folder(image).to_string_lossy().ends_with("_sprites");
        let source = sprite.and_then(|sprite| sprite.source.as_deref());
        let is_source = source.is_some_and(|source| paths::real(source) == paths::real(image));
        is_listed && (sprite.is_none() || is_copy || is_source)
    }

    fn is_background(&self, image: &Path) -> bool {
        let objects = self
            .map
            .layer_with_role(BACKGROUND)
            .map_or(&[][..], |layer| layer.objects());
        let tiles = objects.iter().filter_map(|object| object.tile.as_ref());
        let mut pictures = tiles.filter_map(|tile| tile.tileset.picture(tile.id));
        pictures.any(|(shown, _)| shown.path.as_deref() == Some(image))
    }

    /// `size` is that of the tile's picture.
    fn has_written_collision(
        &self,
        tile: &Node,
        sprite: Option<&ShownSprite>,
        size: Point,
    ) -> Result<bool> {
        let groups: Vec<_> = tile.all("objectgroup").collect();
        let (Some(sprite), [group]) = (sprite, &groups[..]) else {
            return Ok(sprite.is_none() && groups.is_empty());
        };
        let found = shapes::checksum_of_collision(group);
        if let Some(baseline) = &self.baseline {
            return Ok(baseline
                .collisions
                .contains(&collision_checksum(sprite, found)));
        }
        let mut sprites = self.setup.sprites.iter();
        let Some(same) =
            sprites.find(|own| own.name == sprite.sprite && [own.width, own.height] == sprite.size)
        else {
            return Ok(true);
        };
        Ok(found == shapes::checksum_of_new_collision(&shapes::collision(same, size.x))?)
    }
}
