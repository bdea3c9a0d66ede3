//! Sprites as the tiles of an image collection, and placements as tile objects.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::objects::numbered;
use super::shapes;
use crate::colour::Tint;
use crate::export::sprite_files::{SpriteFile, SpriteFiles};
use crate::geometry::Point;
use crate::layout::{Layout, Placement};
use crate::maps::tiled::document::{Element, joined, links, property, short};
use crate::maps::tiled::generated::{Record, TileBox, shifted};
use crate::maps::tiled::model::Gid;
use crate::maps::tiled::model::marks::{MARK, PINNED, SOURCE, TileSprite, ZONES};
use crate::render::Appearance;

/// A tile for each layer, sprite and tint in use, so that one added by hand in Tiled belongs to a layer.
pub struct Tiles<'a> {
    layout: &'a Layout,
    tiles: BTreeMap<(u16, u16, Tint), Tile<'a>>,
    /// The background image, which is the last tile.
    backdrop: Option<SpriteFile>,
    first_gid: u64,
}

struct Tile<'a> {
    id: u32,
    shown: TileSprite,
    file: &'a SpriteFile,
    example: &'a Placement,
}

fn key(placement: &Placement) -> (u16, u16, Tint) {
    (placement.layer, placement.sprite, placement.tint)
}

impl<'a> Tiles<'a> {
    pub fn new(
        layout: &'a Layout,
        files: &'a SpriteFiles,
        backdrop: Option<SpriteFile>,
        first_gid: u64,
    ) -> Self {
        let mut examples = BTreeMap::new();
        examples.extend(
            layout
                .placements
                .iter()
                .map(|placement| (key(placement), placement)),
        );
        let tile = |(id, (key, example))| {
            let (layer, sprite) = (layout.setup.layer(example), layout.setup.sprite(example));
            let shown = TileSprite {
                layer: layer.name.clone(),
                sprite: sprite.name.clone(),
                tint: example.tint.0,
                size: [sprite.width, sprite.height],
                pivot: sprite.pivot,
                frame: sprite.frame,
                source: sprite.image.clone(),
            };
            (
                key,
                Tile {
                    id,
                    shown,
                    file: files.of(example),
                    example,
                },
            )
        };
        Self {
            layout,
            tiles: (0..).zip(examples).map(tile).collect(),
            backdrop,
            first_gid,
        }
    }

    pub fn count(&self) -> u64 {
        self.files().count() as u64
    }

    fn files(&self) -> impl Iterator<Item = &SpriteFile> {
        self.tiles
            .values()
            .map(|tile| tile.file)
            .chain(&self.backdrop)
    }

    /// `folder` is the map's.
    pub fn tileset(&'a self, folder: &'a Path) -> Element<'a> {
        let largest = |side: fn(&SpriteFile) -> u32| self.files().map(side).max().unwrap_or(1);
        let fields = json!({
            "firstgid": self.first_gid, "name": MARK,
            "tilewidth": largest(|file| file.width), "tileheight": largest(|file| file.height),
            "tilecount": self.count(), "columns": 0, "margin": 0, "spacing": 0,
            "grid": { "orientation": "orthogonal", "width": 1, "height": 1 },
            "properties": [property(MARK, "tiles")],
        });
        let picture = |id: usize, file: &SpriteFile| json!({ "id": id, "image": links::relative(folder, &folder.join(&file.path)), "imagewidth": file.width, "imageheight": file.height });
        let sprites = self.tiles.values().map(move |tile| {
            let file = |path| json!({ "name": SOURCE, "type": "file", "value": links::relative(folder, path) });
            let mut properties = vec![property(MARK, json!(tile.shown).to_string())];
            properties.extend(tile.shown.source.as_deref().map(file));
            let shown = json!({ "properties": properties });
            joined(joined(shown, picture(tile.id as usize, tile.file)), json!({ "objectgroup": self.collision(tile) }))
        });
        let backdrop = self
            .backdrop
            .iter()
            .map(move |file| picture(self.tiles.len(), file));
        Element {
            tag: "tileset",
            fields,
            members: Box::new(sprites.chain(backdrop)),
        }
    }

    fn collision(&self, tile: &Tile) -> Value {
        let sprite = self.layout.setup.sprite(tile.example);
        let shapes = shapes::objects(
            &sprite.collider,
            f64::from(tile.file.width) / f64::from(sprite.width),
            Point::ZERO,
        );
        json!({
            "name": "", "type": "objectgroup", "draworder": "index", "visible": true, "opacity": 1, "x": 0, "y": 0,
            "objects": numbered(shapes.into_iter(), 1).collect::<Vec<_>>(),
        })
    }

    /// `origin` is where the canvas starts on the map.
    pub fn object(&self, appearance: Appearance, origin: Point) -> Value {
        let (placement, pose) = (
            appearance.placement(self.layout),
            shifted(appearance.pose(self.layout), origin),
        );
        let Tile { id, shown, .. } = &self.tiles[&key(placement)];
        let record = Record {
            index: appearance.index,
            tile: *id,
            pose,
            is_seam_copy: appearance.is_copy(),
        };
        let zones = self
            .layout
            .zones_of(appearance.index as usize)
            .collect::<Vec<_>>()
            .join("\n");
        let mut properties = vec![property(MARK, record.to_string())];
        properties.extend(placement.pinned.then(|| property(PINNED, true)));
        properties.extend((!zones.is_empty()).then(|| property(ZONES, zones)));
        let TileBox { at, size, rotation } = TileBox::new(shown, &pose);
        json!({
            "name": shown.sprite, "type": shown.layer,
            "gid": Gid::new(self.first_gid as u32 + id, pose.flip_x, pose.flip_y).0,
            "x": short(at.x), "y": short(at.y), "width": short(size.x), "height": short(size.y),
            "rotation": short(rotation), "properties": properties,
        })
    }

    /// The background as an object, since an image layer cannot be stretched over the canvas.
    pub fn backdrop(&self) -> Option<Value> {
        let (canvas, gid) = (
            &self.layout.setup.canvas,
            self.first_gid + self.tiles.len() as u64,
        );
        self.backdrop.as_ref().map(|_| {
            json!({
                "gid": gid, "x": 0, "y": canvas.height, "width": canvas.width, "height": canvas.height,
                "properties": [property(MARK, "background")],
            })
        })
    }
}
