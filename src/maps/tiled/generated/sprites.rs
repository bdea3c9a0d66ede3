//! The sprites on a dressed map, as they now stand.

use std::collections::BTreeSet;

use super::record::{Record, shifted};
use crate::geometry::{Collider, Point, Pose, rounded};
use crate::layout::Hold;
use crate::maps::kept::MapSprite;
use crate::maps::shapes::{Affine, as_one};
use crate::maps::shown::ShownSprite;
use crate::maps::tiled::model::marks::{COUNT, FREE, MARK, PINNED, SPRITES};
use crate::maps::tiled::model::{Borrowed, Layer, Map, Object, TileRef};

/// A pose that was set by hand is rounded to this many steps in a pixel, as placed ones are...
const POSITION_STEPS: f64 = 100.0;
/// ...and to this many in a degree or a unit of scale.
const FINE_STEPS: f64 = 10_000.0;

/// An object on the sprites' layer that shows a generated tile, or a borrowed one.
pub struct SpriteObject<'m> {
    pub sprite: &'m ShownSprite,
    /// In the canvas's pixels.
    pub pose: Pose,
    pub pinned: bool,
    pub object: &'m Object,
    pub tile: &'m TileRef,
    pub record: Option<Record>,
    /// Whether it was moved, turned, flipped, resized or added by hand.
    pub is_moved: bool,
    /// That of its tile.
    pub dressing: &'m str,
    /// Where the canvas starts on the map.
    origin: Point,
}

impl<'m> SpriteObject<'m> {
    pub fn read(object: &'m Object, layer: &'m Layer, origin: Point) -> Option<Self> {
        let tile = object.tile.as_ref()?;
        let record = object.properties.get(MARK).and_then(Record::parse);
        let generated = tile.details().and_then(|details| details.sprite.as_ref());
        let (number, sprite) = match generated {
            Some(sprite) => (tile.id, sprite),
            None => borrowed(tile, layer, record)?,
        };
        let intact = record.filter(|record| {
            record.tile == number && record.describes(&object.shape, tile, sprite, layer.offset)
        });
        let pose = match intact {
            Some(record) => record.pose,
            None => drawn_pose(object, layer, tile, sprite),
        };
        let is_moved = intact.is_none();
        Some(Self {
            sprite,
            pose: shifted(pose, -origin),
            pinned: is_moved || object.properties.get(PINNED) == Some("true"),
            object,
            tile,
            record,
            is_moved,
            dressing: tile.tileset.dressing().or(layer.dressing()).unwrap_or(MARK),
            origin,
        })
    }

    /// Whether it only repeats another across a seam.
    pub fn is_seam_copy(&self) -> bool {
        !self.is_moved && self.record.is_some_and(|record| record.is_seam_copy)
    }
}

impl MapSprite for SpriteObject<'_> {
    fn shown(&self) -> &ShownSprite {
        self.sprite
    }

    fn dressing(&self) -> &str {
        self.dressing
    }

    fn pose(&self) -> Pose {
        self.pose
    }

    fn hold(&self) -> Hold {
        match self.object.properties.get(FREE) {
            _ if !self.pinned => Hold::Loose,
            Some("true") => Hold::Free,
            _ => Hold::Pinned,
        }
    }

    /// The tile's collision shapes in the sprite's pixels, or else its whole box.
    fn collider(&self) -> Collider {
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
        as_one(shapes).unwrap_or(Collider::Box {
            min: Point::ZERO,
            max: size,
        })
    }

    fn dragged_from(&self) -> Option<Point> {
        let record = self.record.filter(|_| self.is_moved)?;
        Some(record.pose.at - self.origin)
    }
}

impl Map {
    pub fn is_dressed(&self) -> bool {
        self.sprite_layers().next().is_some()
    }

    /// Whether a sprite was moved, added or removed, which may have left room for others.
    pub(super) fn was_rearranged(&self) -> bool {
        self.written_objects() != Some(self.sprite_objects().count() as u64)
            || self.sprite_objects().any(|sprite| sprite.is_moved)
    }

    /// How many objects the sprites' layers have less than they were given.
    pub(super) fn deleted_objects(&self) -> u64 {
        let left = self.sprite_objects().count() as u64;
        let written = self.written_objects();
        written.map_or(0, |written| written.saturating_sub(left))
    }

    fn written_objects(&self) -> Option<u64> {
        let counts = self.sprite_layers().map(|layer| {
            let count: u32 = layer.properties.get(COUNT)?.parse().ok()?;
            Some(u64::from(count))
        });
        counts.sum()
    }

    /// Whether any sprite was pinned by hand. A scene's own pins come back with the scene.
    pub fn has_pins(&self) -> bool {
        let of_scene = self.baseline().unwrap_or_default().scene_pins;
        self.sprite_objects().any(|sprite| {
            let record = sprite.record.filter(|_| !sprite.is_moved);
            sprite.pinned && !record.is_some_and(|record| of_scene.contains(&record.index))
        })
    }

    /// The sprites in the order of placing, and then those added by hand.
    pub fn sprites(&self) -> Vec<SpriteObject<'_>> {
        let mut sprites: Vec<_> = self
            .sprite_objects()
            .filter(|sprite| !sprite.is_seam_copy())
            .collect();
        let intact = sprites.iter().filter(|sprite| !sprite.is_moved);
        let intact: BTreeSet<u32> = intact
            .filter_map(|sprite| Some(sprite.record?.index))
            .collect();
        sprites.sort_by_key(|sprite| match sprite.record {
            // A copy that was made by hand has the record of its original.
            Some(record) if !(sprite.is_moved && intact.contains(&record.index)) => record.index,
            _ => u32::MAX,
        });
        sprites
    }

    pub(in crate::maps) fn sprite_layers(&self) -> impl Iterator<Item = &Layer> {
        self.generated_layers()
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

/// What one of the user's own tiles stands for on this layer, and the number that records give it.
/// Several of a scene's layers may use one tile.
fn borrowed<'m>(
    tile: &TileRef,
    layer: &'m Layer,
    record: Option<Record>,
) -> Option<(u32, &'m ShownSprite)> {
    let numbered = (Borrowed::FIRST_NUMBER..).zip(&layer.borrowed);
    let same =
        numbered.filter(|(_, one)| one.id == tile.id && one.source_in(&tile.tileset).is_some());
    let (number, one) =
        same.min_by_key(|&(number, _)| record.is_none_or(|record| record.tile != number))?;
    Some((number, &one.shown))
}

/// The pose that comes nearest to an object as Tiled draws it. An uneven stretch becomes even, at
/// the same area.
fn drawn_pose(object: &Object, layer: &Layer, tile: &TileRef, sprite: &ShownSprite) -> Pose {
    let to_map = Affine::shift(layer.offset);
    let drawn = Affine::of_tile_object(&object.shape, tile, sprite.size(), to_map);
    Pose {
        at: drawn
            .apply(sprite.pivot)
            .map(|value| rounded(value, POSITION_STEPS)),
        rotation: rounded(object.shape.rotation, FINE_STEPS),
        scale: rounded(drawn.x_axis.cross(drawn.y_axis).abs().sqrt(), FINE_STEPS)
            .max(1.0 / FINE_STEPS),
        flip_x: tile.gid.flip_x(),
        flip_y: tile.gid.flip_y(),
    }
}
