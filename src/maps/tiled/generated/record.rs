//! How a sprite is recorded on the object that shows it.
//!
//! Tiled rounds numbers when it saves, so each object also carries its exact pose as text. An
//! object that still stands where that pose puts it was not moved.

use std::fmt;

use crate::geometry::{Point, Pose, rounded};
use crate::maps::shown::ShownSprite;
use crate::maps::tiled::model::{Shape, TileRef};

const FLIP_X: u8 = 1;
const FLIP_Y: u8 = 2;
const SEAM_COPY: u8 = 4;

/// What an object was written for.
#[derive(Clone, Copy)]
pub struct Record {
    /// Rises along the layout's list of placements. It skips those that have gone since an earlier run.
    pub index: u32,
    /// The id of a generated tile, or the number of a borrowed one.
    pub tile: u32,
    /// In the map's pixels.
    pub pose: Pose,
    /// Whether it only repeats a sprite across a seam.
    pub is_seam_copy: bool,
}

/// A tile object's numbers.
pub struct TileBox {
    /// On the screen.
    pub at: Point,
    pub size: Point,
    pub rotation: f64,
}

impl TileBox {
    /// `anchor` is the pixel of the unflipped box that its position gives. Tiled flips a picture
    /// within its box, so that shows another point of a flipped one.
    pub fn new(sprite: &ShownSprite, pose: &Pose, anchor: Point) -> Self {
        let mirrored = sprite.size() - anchor;
        let x = if pose.flip_x { mirrored.x } else { anchor.x };
        let y = if pose.flip_y { mirrored.y } else { anchor.y };
        Self {
            at: pose.transform(sprite.pivot).apply(Point::new(x, y)),
            size: sprite.size() * pose.scale,
            rotation: pose.rotation,
        }
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            index, tile, pose, ..
        } = self;
        let Point { x, y } = pose.at;
        let flags = FLIP_X * u8::from(pose.flip_x)
            + FLIP_Y * u8::from(pose.flip_y)
            + SEAM_COPY * u8::from(self.is_seam_copy);
        write!(
            f,
            "{index} {tile} {x} {y} {} {} {flags}",
            pose.rotation, pose.scale
        )
    }
}

impl Record {
    pub fn parse(text: &str) -> Option<Self> {
        let numbers: Vec<f64> = text
            .split(' ')
            .map(|word| word.parse().ok().filter(|number: &f64| number.is_finite()))
            .collect::<Option<_>>()?;
        let [index, tile, x, y, rotation, scale, flags] = numbers.try_into().ok()?;
        let flags = flags as u8;
        Some(Self {
            index: index as u32,
            tile: tile as u32,
            pose: Pose {
                at: Point::new(x, y),
                rotation,
                scale,
                flip_x: flags & FLIP_X != 0,
                flip_y: flags & FLIP_Y != 0,
            },
            is_seam_copy: flags & SEAM_COPY != 0,
        })
    }

    /// What the copies that Tiled makes of an object have in common with it, and no other has.
    pub fn identity(&self) -> (u32, u64, u64) {
        let at = self.pose.at;
        (self.index, at.x.to_bits(), at.y.to_bits())
    }

    /// Whether an object of this shape and tile, on a layer at `offset`, is still as recorded.
    pub fn describes(
        &self,
        shape: &Shape,
        tile: &TileRef,
        sprite: &ShownSprite,
        offset: Point,
    ) -> bool {
        let written = TileBox::new(sprite, &self.pose, tile.tileset.anchor_in(sprite));
        let at = shape.projection.undo(written.at - offset);
        self.pose.flip_x == tile.gid.flip_x()
            && self.pose.flip_y == tile.gid.flip_y()
            && is_saved_as(at.x, shape.at.x)
            && is_saved_as(at.y, shape.at.y)
            && is_saved_as(written.size.x, shape.size.x)
            && is_saved_as(written.size.y, shape.size.y)
            && is_saved_as(written.rotation, shape.rotation)
    }
}

/// Whether `saved` is `number` to the four decimals that beans writes, or Tiled's six digits.
fn is_saved_as(number: f64, saved: f64) -> bool {
    let first_digit = [1e6, 1e5, 1e4, 1e3, 1e2, 1e1]
        .into_iter()
        .find(|&power| saved.abs() >= power)
        .unwrap_or(1.0);
    let sixth_digit = first_digit / 1e5;
    let fourth_decimal = 1e-4;
    (number - saved).abs() <= sixth_digit / 2.0 + fourth_decimal
}

/// `pose` moved between a map's pixels and the canvas's, without gathering digits.
pub fn shifted(pose: Pose, by: Point) -> Pose {
    if by == Point::ZERO {
        return pose;
    }
    let at = (pose.at + by).map(|value| rounded(value, 1e8));
    Pose { at, ..pose }
}
