//! The layers that beans adds to a map: how they record each sprite, and what has been done to them since.
//!
//! Tiled rounds numbers when it saves, so each object also carries its exact pose as text. An object that still
//! stands where that pose puts it was not touched.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::node::Node;
use super::object::{Object, TileRef};
use super::shapes::Affine;
use super::{Content, Layer, Map};
use crate::assets::Frame;
use crate::error::Result;
use crate::geometry::{Collider, Point, Pose, merge, rounded};
use crate::limits;

/// The property that marks a layer, a tileset, a tile or an object as ours, and says what it is.
pub const MARK: &str = "beans";
/// What [`MARK`] says of the layer that holds the sprites.
pub const SPRITES: &str = "sprites";
/// How many objects a layer was given.
pub const COUNT: &str = "beans.count";
/// The [`Map::fingerprint`] of the other map that this one was dressed from, if there was one.
pub const FINGERPRINT: &str = "beans.map";
/// What tells a later run whether its rules are those that the sprites were placed under.
pub const RULES: &str = "beans.rules";
/// The image that a tile was made from. A bean has none.
pub const SOURCE: &str = "beans.source";
/// Set on a sprite that must stay where it is. Users may set or clear it.
pub const PINNED: &str = "pinned";
/// The zones that a sprite touches, one to a line.
pub const ZONES: &str = "zones";

/// What one of our tiles stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub layer: String,
    pub sprite: String,
    pub tint: [u8; 3],
    /// Of the sprite, whose file may have been drawn larger.
    pub size: [u32; 2],
    pub pivot: Point,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<Frame>,
    /// Stored as [`SOURCE`], a kind of property that Tiled keeps pointing at its file.
    #[serde(skip)]
    pub source: Option<PathBuf>,
}

/// A tile object's numbers, under the default anchor at its bottom left.
pub struct TileBox {
    pub at: Point,
    pub size: Point,
    pub rotation: f64,
}

impl Stamp {
    pub fn size(&self) -> Point {
        Point::new(self.size[0].into(), self.size[1].into())
    }

    /// Tiled flips a picture within its box, so the anchor is whichever corner the flips bring to the bottom left.
    pub fn tile_box(&self, pose: &Pose) -> TileBox {
        let corner = Point::new(pose.flip_x.into(), (!pose.flip_y).into()).times(self.size());
        TileBox {
            at: pose.transform(self.pivot).apply(corner),
            size: self.size() * pose.scale,
            rotation: pose.rotation,
        }
    }

    /// The stamp of a tile, if it is one of ours.
    pub(super) fn read(tile: &Node) -> Option<Self> {
        let property = |name| {
            tile.all("property")
                .find(|property| property.get("name") == Some(name))
        };
        let stamp: Self = serde_json::from_str(property(MARK)?.get("value")?).ok()?;
        let is_sound = (1..=limits::IMAGE_PIXELS)
            .contains(&(u64::from(stamp.size[0]) * u64::from(stamp.size[1])))
            && stamp.pivot.length() <= limits::LENGTH;
        is_sound.then(|| Self {
            source: property(SOURCE).and_then(|source| source.path("value")),
            ..stamp
        })
    }

    fn of(tile: &TileRef) -> Option<&Self> {
        tile.tileset.tiles.get(&tile.id)?.stamp.as_ref()
    }
}

/// What an object was written for.
pub struct Record {
    /// Of the placement, in the layout's list.
    pub index: u32,
    pub tile: u32,
    /// In the map's pixels.
    pub pose: Pose,
    /// Whether it only repeats a sprite across a seam.
    pub is_copy: bool,
}

impl Record {
    pub fn to_text(&self) -> String {
        let Self {
            index,
            tile,
            pose:
                Pose {
                    at: Point { x, y },
                    rotation,
                    scale,
                    flip_x,
                    flip_y,
                },
            is_copy,
        } = self;
        let flags = u8::from(*flip_x) | u8::from(*flip_y) << 1 | u8::from(*is_copy) << 2;
        format!("{index} {tile} {x} {y} {rotation} {scale} {flags}")
    }

    fn parse(text: &str) -> Option<Self> {
        let numbers: Vec<f64> = text
            .split(' ')
            .map(|word| word.parse().ok())
            .collect::<Option<_>>()?;
        let [index, tile, x, y, rotation, scale, flags] = numbers.try_into().ok()?;
        let flag = |bit: u8| flags as u8 >> bit & 1 == 1;
        let pose = Pose {
            at: Point::new(x, y),
            rotation,
            scale,
            flip_x: flag(0),
            flip_y: flag(1),
        };
        Some(Self {
            index: index as u32,
            tile: tile as u32,
            pose,
            is_copy: flag(2),
        })
    }

    fn describes(&self, object: &Object, layer: &Layer, tile: &TileRef, stamp: &Stamp) -> bool {
        let (TileBox { at, size, rotation }, found) =
            (stamp.tile_box(&self.pose), object.at + layer.offset);
        let numbers = [at.x, at.y, size.x, size.y, rotation];
        let saved = [
            found.x,
            found.y,
            object.size.x,
            object.size.y,
            object.rotation,
        ];
        (self.tile, self.pose.flip_x, self.pose.flip_y)
            == (tile.id, tile.gid.flip_x(), tile.gid.flip_y())
            && numbers
                .into_iter()
                .zip(saved)
                .all(|(number, saved)| is_saved_as(number, saved))
    }
}

/// Whether `saved` is `number` to the four decimals that we write, or the six digits that Tiled does.
fn is_saved_as(number: f64, saved: f64) -> bool {
    let last_digit = [1e6, 1e5, 1e4, 1e3, 1e2, 1e1]
        .into_iter()
        .find(|&power| saved.abs() >= power)
        .unwrap_or(1.0)
        / 1e5;
    (number - saved).abs() <= last_digit / 2.0 + 1e-4
}

/// `pose` moved between a map's pixels and the canvas's, without gathering digits.
pub fn shifted(pose: Pose, by: Point) -> Pose {
    if by == Point::ZERO {
        pose
    } else {
        Pose {
            at: (pose.at + by).map(|value| rounded(value, 1e8)),
            ..pose
        }
    }
}

/// A sprite as it now stands in one of our layers.
pub struct Standing<'m> {
    pub stamp: &'m Stamp,
    /// In the canvas's pixels.
    pub pose: Pose,
    pub pinned: bool,
    tile: &'m TileRef,
    record: Option<Record>,
    is_untouched: bool,
}

impl Standing<'_> {
    /// The tile's collision shapes in the sprite's pixels, or else its whole box.
    pub fn collider(&self) -> Collider {
        let (TileRef { tileset, id, .. }, size) = (self.tile, self.stamp.size());
        let scale = tileset
            .picture(*id)
            .map_or(1.0, |(_, part)| size.x / part.size().x.max(1.0));
        let to_sprite = Affine {
            origin: Point::ZERO,
            x_axis: Point::new(scale, 0.0),
            y_axis: Point::new(0.0, scale),
        };
        let objects = tileset
            .tiles
            .get(id)
            .into_iter()
            .flat_map(|tile| &tile.collision);
        match &objects
            .flat_map(|object| to_sprite.object(object))
            .collect::<Vec<_>>()[..]
        {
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

impl Layer {
    /// What [`MARK`] says, if beans added this layer.
    pub(super) fn role(&self) -> Option<&str> {
        self.properties
            .get(MARK)
            .filter(|_| matches!(self.content, Content::Objects(_)))
    }
}

impl Map {
    pub fn is_dressed(&self) -> bool {
        self.sprite_layers().next().is_some()
    }

    /// Whether anything but our layers is on the map.
    pub fn has_own_layers(&self) -> bool {
        self.their_layers().next().is_some()
    }

    /// Whether its own layers hold nobody's work: they are still those of the map that it was dressed from, or `source`'s.
    pub fn is_mere_copy(&self, source: &Map) -> Result<bool> {
        let own = self.fingerprint()?;
        Ok(self.source_fingerprint() == Some(&own) || source.fingerprint()? == own)
    }

    /// The fingerprint of the map that this one was dressed from.
    pub(super) fn source_fingerprint(&self) -> Option<&str> {
        self.sprite_layers()
            .find_map(|layer| layer.properties.get(FINGERPRINT))
    }

    /// Whether someone has moved, added or removed anything on our layers.
    pub fn was_edited(&self) -> bool {
        let has_its_count =
            |layer: &Layer| layer.properties.get(COUNT) == Some(&layer.objects().len().to_string());
        self.sprite_layers().count() > 1
            || self
                .layers
                .iter()
                .any(|layer| layer.role().is_some() && !has_its_count(layer))
            || self.stray().is_some()
            || self.standing().any(|sprite| !sprite.is_untouched)
    }

    pub fn rules_summary(&self) -> Option<&str> {
        self.sprite_layers()
            .find_map(|layer| layer.properties.get(RULES))
    }

    pub fn has_pins(&self) -> bool {
        self.standing().any(|sprite| sprite.pinned)
    }

    /// Our sprites in the order of placing, and then those added by hand.
    pub fn sprites(&self) -> Vec<Standing<'_>> {
        let is_mere_copy = |sprite: &Standing| {
            sprite.is_untouched && sprite.record.as_ref().is_some_and(|r| r.is_copy)
        };
        let mut sprites: Vec<_> = self
            .standing()
            .filter(|sprite| !is_mere_copy(sprite))
            .collect();
        sprites.sort_by_key(|sprite| {
            sprite
                .record
                .as_ref()
                .map_or(u32::MAX, |record| record.index)
        });
        sprites
    }

    /// Describes the first thing on our layers that a layout has no place for.
    pub fn stray(&self) -> Option<String> {
        self.layers
            .iter()
            .filter(|layer| layer.role().is_some())
            .find_map(|layer| {
                layer.objects().iter().find_map(|object| {
                    let mut names = object.properties.iter().map(|(name, _)| name);
                    let is_ours = match layer.role() {
                        Some(SPRITES) => object.tile().and_then(Stamp::of).is_some(),
                        _ => object.properties.get(MARK).is_some(),
                    };
                    let fault = match names.find(|name| ![MARK, PINNED, ZONES].contains(name)) {
                        _ if !is_ours => "was not put there by beans".into(),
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

    fn standing(&self) -> impl Iterator<Item = Standing<'_>> {
        let objects = self
            .sprite_layers()
            .flat_map(|layer| layer.objects().iter().map(move |object| (layer, object)));
        objects.filter_map(|(layer, object)| {
            let tile = object.tile()?;
            let (stamp, record) = (
                Stamp::of(tile)?,
                object.properties.get(MARK).and_then(Record::parse),
            );
            let intact = record
                .as_ref()
                .filter(|record| record.describes(object, layer, tile, stamp));
            let pose =
                intact.map_or_else(|| pose_of(object, layer, tile, stamp), |record| record.pose);
            let (pose, is_untouched) = (shifted(pose, -self.origin()), intact.is_some());
            let pinned = !is_untouched || object.properties.get(PINNED) == Some("true");
            Some(Standing {
                stamp,
                pose,
                pinned,
                tile,
                record,
                is_untouched,
            })
        })
    }
}

/// The pose that comes nearest to an object as Tiled draws it. An uneven stretch becomes even, at the same area.
fn pose_of(object: &Object, layer: &Layer, tile: &TileRef, stamp: &Stamp) -> Pose {
    let drawn = Affine::of_tile_object(
        object,
        &tile.tileset,
        tile.gid,
        stamp.size(),
        Affine::shift(layer.offset),
    );
    Pose {
        at: drawn.apply(stamp.pivot).map(|value| rounded(value, 100.0)),
        rotation: rounded(object.rotation, 1e4),
        scale: rounded(drawn.x_axis.cross(drawn.y_axis).abs().sqrt(), 1e4).max(1e-4),
        flip_x: tile.gid.flip_x(),
        flip_y: tile.gid.flip_y(),
    }
}
