//! The sprites on a dressed map, as they now stand.

use super::record::{Record, shifted};
use crate::error::Result;
use crate::geometry::{Collider, Point, Pose, merge, rounded};
use crate::maps::tiled::model::marks::{
    COUNT, FINGERPRINT, MARK, PINNED, RULES, SPRITES, TileSprite, ZONES,
};
use crate::maps::tiled::model::{Layer, Map, Object, TileRef};
use crate::maps::tiled::regions::Affine;

/// An object on the sprites' layer that shows a generated tile.
pub struct SpriteObject<'m> {
    pub sprite: &'m TileSprite,
    /// In the canvas's pixels.
    pub pose: Pose,
    pub pinned: bool,
    pub tile: &'m TileRef,
    pub record: Option<Record>,
    /// Whether it was moved, turned, flipped, resized or added by hand.
    pub is_moved: bool,
}

impl<'m> SpriteObject<'m> {
    /// `origin` is where the canvas starts on the map.
    pub(super) fn read(object: &'m Object, layer: &Layer, origin: Point) -> Option<Self> {
        let tile = object.tile.as_ref()?;
        let sprite = tile.details()?.sprite.as_ref()?;
        let record = object.properties.get(MARK).and_then(Record::parse);
        let intact =
            record.filter(|record| record.describes(&object.shape, tile, sprite, layer.offset));
        let pose = match intact {
            Some(record) => record.pose,
            None => drawn_pose(object, layer, tile, sprite),
        };
        let is_moved = intact.is_none();
        Some(Self {
            sprite,
            pose: shifted(pose, -origin),
            pinned: is_moved || object.properties.get(PINNED) == Some("true"),
            tile,
            record,
            is_moved,
        })
    }

    /// Whether it only repeats another across a seam.
    pub fn is_seam_copy(&self) -> bool {
        !self.is_moved && self.record.is_some_and(|record| record.is_seam_copy)
    }

    /// The tile's collision shapes in the sprite's pixels, or else its whole box.
    pub fn collider(&self) -> Collider {
        let size = self.sprite.size();
        let picture = self.tile.tileset.picture(self.tile.id);
        let scale = picture.map_or(1.0, |(_, part)| size.x / part.size().x.max(1.0));
        let to_sprite = Affine {
            origin: Point::ZERO,
            x_axis: Point::new(scale, 0.0),
            y_axis: Point::new(0.0, scale),
        };
        let collision = self
            .tile
            .details()
            .into_iter()
            .flat_map(|tile| &tile.collision);
        let shapes: Vec<_> = collision.flat_map(|shape| to_sprite.shape(shape)).collect();
        match &shapes[..] {
            [] => Collider::Box {
                min: Point::ZERO,
                max: size,
            },
            [only] => only.clone(),
            shapes => Collider::Outline {
                rings: merge(shapes, &[Point::ZERO]),
            },
        }
    }
}

impl Map {
    pub fn is_dressed(&self) -> bool {
        self.sprite_layers().next().is_some()
    }

    /// Whether anything but the generated layers is on the map.
    pub fn has_user_layers(&self) -> bool {
        self.user_layers().next().is_some()
    }

    /// Whether its own layers hold nobody's work: they are still those of the map that it was dressed from, or `source`'s.
    pub fn is_mere_copy(&self, source: &Map) -> Result<bool> {
        let own = self.fingerprint()?;
        Ok(self.source_fingerprint() == Some(&own) || source.fingerprint()? == own)
    }

    /// The fingerprint of the map that this one was dressed from.
    pub fn source_fingerprint(&self) -> Option<&str> {
        self.sprite_layers()
            .find_map(|layer| layer.properties.get(FINGERPRINT))
    }

    /// Whether someone has moved, added or removed anything on the generated layers.
    pub fn was_edited(&self) -> bool {
        let has_its_count =
            |layer: &Layer| layer.properties.get(COUNT) == Some(&layer.objects().len().to_string());
        self.sprite_layers().count() > 1
            || self
                .layers
                .iter()
                .any(|layer| layer.role().is_some() && !has_its_count(layer))
            || self.unkeepable_edit().is_some()
            || self.sprite_objects().any(|sprite| sprite.is_moved)
    }

    pub fn rules_summary(&self) -> Option<&str> {
        self.sprite_layers()
            .find_map(|layer| layer.properties.get(RULES))
    }

    pub fn has_pins(&self) -> bool {
        self.sprite_objects().any(|sprite| sprite.pinned)
    }

    /// The sprites in the order of placing, and then those added by hand.
    pub fn sprites(&self) -> Vec<SpriteObject<'_>> {
        let mut sprites: Vec<_> = self
            .sprite_objects()
            .filter(|sprite| !sprite.is_seam_copy())
            .collect();
        sprites.sort_by_key(|sprite| sprite.record.map_or(u32::MAX, |record| record.index));
        sprites
    }

    /// Describes the first thing on the generated layers that a layout has no place for.
    pub fn unkeepable_edit(&self) -> Option<String> {
        self.layers
            .iter()
            .filter(|layer| layer.role().is_some())
            .find_map(|layer| {
                layer.objects().iter().find_map(|object| {
                    let mut names = object.properties.iter().map(|(name, _)| name);
                    let is_generated = match layer.role() {
                        Some(SPRITES) => SpriteObject::read(object, layer, self.origin()).is_some(),
                        _ => object.properties.get(MARK).is_some(),
                    };
                    let fault = match names.find(|name| ![MARK, PINNED, ZONES].contains(name)) {
                        _ if !is_generated => "was not put there by beans".into(),
                        name => format!("has a property `{}` that beans cannot keep", name?),
                    };
                    Some(format!(
                        "object {} on the layer `{}` {fault}",
                        object.id, layer.name
                    ))
                })
            })
    }

    fn sprite_layers(&self) -> impl Iterator<Item = &Layer> {
        self.layers
            .iter()
            .filter(|layer| layer.role() == Some(SPRITES))
    }

    /// In the order of drawing, with the copies across seams.
    pub(in crate::maps) fn sprite_objects(&self) -> impl Iterator<Item = SpriteObject<'_>> {
        self.sprite_layers().flat_map(|layer| {
            let objects = layer.objects().iter();
            objects.filter_map(|object| SpriteObject::read(object, layer, self.origin()))
        })
    }
}

/// The pose that comes nearest to an object as Tiled draws it. An uneven stretch becomes even, at
/// the same area.
fn drawn_pose(object: &Object, layer: &Layer, tile: &TileRef, sprite: &TileSprite) -> Pose {
    let to_map = Affine::shift(layer.offset);
    let drawn = Affine::of_tile_object(&object.shape, tile, sprite.size(), to_map);
    Pose {
        at: drawn.apply(sprite.pivot).map(|value| rounded(value, 100.0)),
        rotation: rounded(object.shape.rotation, 1e4),
        scale: rounded(drawn.x_axis.cross(drawn.y_axis).abs().sqrt(), 1e4).max(1e-4),
        flip_x: tile.gid.flip_x(),
        flip_y: tile.gid.flip_y(),
    }
}
