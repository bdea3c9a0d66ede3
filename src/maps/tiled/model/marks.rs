//! The properties by which beans knows, in a later run, what it has added to a map.

use crate::maps::shown::ShownSprite;
use crate::maps::tiled::document::Node;

/// Marks a layer, a tileset, a tile or an object as generated, and says what it is.
pub const MARK: &str = "beans";
/// The dressing that a layer or a tileset is part of, unless that is the default one.
pub const INTO: &str = "beans.into";
/// What [`MARK`] says of the layer that holds the sprites.
pub const SPRITES: &str = "sprites";
/// What it says of the layers that hold the background image, the obstacles and the zones.
pub const BACKGROUND: &str = "background";
pub const OBSTACLES: &str = "obstacles";
pub const ZONE_SHAPES: &str = "zones";
/// All that it says of layers, from the lowest to the highest.
pub const ROLES: [&str; 4] = [BACKGROUND, SPRITES, OBSTACLES, ZONE_SHAPES];
/// How many objects a layer was given.
pub const COUNT: &str = "beans.count";
/// The fingerprint of the other map that this one was dressed from, if there was one.
pub const FINGERPRINT: &str = "beans.map";
/// What the generated part was like when it was written, as JSON. beans 1.0 did not record it.
pub const BASELINE: &str = "beans.baseline";
/// A checksum of the dressing, if it holds edits that were carried over from another file.
pub const COPY: &str = "beans.copy";
/// What tells a later run whether its rules are those that the sprites were placed under.
pub const RULES: &str = "beans.rules";
/// The tiles of the user's own tilesets that stand for sprites on a layer, as JSON.
pub const BORROWED: &str = "beans.tiles";
/// The image that a tile was made from. A bean has none.
pub const SOURCE: &str = "beans.source";
/// Set on a sprite that must stay where it is. Users may set or clear it.
pub const PINNED: &str = "pinned";
/// Set on a pinned sprite that is held to no rule but that it overlaps no other.
pub const FREE: &str = "beans.free";
/// The zones that a sprite touches, one to a line.
pub const ZONES: &str = "zones";

impl ShownSprite {
    /// None unless the tile is a generated one, which holds this as JSON under [`MARK`].
    pub fn of_tile(tile: &Node) -> Option<Self> {
        let mut sprite: Self = serde_json::from_str(tile.property(MARK)?.get("value")?).ok()?;
        sprite.source = tile
            .property(SOURCE)
            .and_then(|source| source.path("value"));
        sprite.is_sound().then_some(sprite)
    }
}
