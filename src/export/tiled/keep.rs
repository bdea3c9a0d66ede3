//! A map that beans wrote, read back as a layout.

use std::collections::BTreeMap;

use crate::colour::Tint;
use crate::error::{Error, Result};
use crate::files::paths;
use crate::layout::{Axes, Canvas, Layer, Layout, Picture, Placement, Stage};
use crate::sprite::Sprite;
use crate::tiled::Map;

/// The sprites on our layer of `map`. Those that were moved or added by hand are pinned.
///
/// A map does not hold the rules, so the layers have only their names.
pub fn read_dressed(map: &Map) -> Result<Layout> {
    if !map.is_dressed() {
        return Err(Error::content(map.path(), "this map has no layer that beans added, so there is nothing to keep"));
    }
    let (mut layers, mut sprites, mut placements) = (Listing::default(), Listing::default(), Vec::new());
    for standing in map.sprites() {
        let stamp = standing.stamp;
        let layer = layers.index(&stamp.layer, || Layer { name: stamp.layer.clone(), ..Layer::default() })?;
        let sprite = sprites.index(&stamp.sprite, || Sprite {
            name: stamp.sprite.clone(),
            image: stamp.source.as_deref().map(paths::absolute),
            frame: stamp.frame,
            width: stamp.size[0],
            height: stamp.size[1],
            pivot: stamp.pivot,
            collider: standing.collider(),
            art_hull: None,
            base: None,
        })?;
        placements.push(Placement {
            pose: standing.pose,
            layer,
            sprite,
            tint: Tint(stamp.tint),
            pinned: standing.pinned,
        });
    }
    let (width, height) = map.size();
    let stage = Stage {
        seed: String::new(),
        canvas: Canvas { width, height, margin: 0.0, wrap: Axes::default() },
        picture: Picture::default(),
        sprites: sprites.items,
        layers: layers.items,
        obstacles: Vec::new(),
        zones: Vec::new(),
        areas: Vec::new(),
    };
    Ok(Layout::new(stage, placements))
}

/// Things listed in the order in which their names first come up.
struct Listing<T> {
    items: Vec<T>,
    indices: BTreeMap<String, u16>,
}

impl<T> Default for Listing<T> {
    fn default() -> Self {
        Self { items: Vec::new(), indices: BTreeMap::new() }
    }
}

impl<T> Listing<T> {
    fn index(&mut self, name: &str, make: impl FnOnce() -> T) -> Result<u16> {
        if let Some(&index) = self.indices.get(name) {
            return Ok(index);
        }
        let too_many = |_| Error::limit("the number of sprites or layers in the map", "65,535");
        let index = u16::try_from(self.items.len()).map_err(too_many)?;
        self.items.push(make());
        self.indices.insert(name.into(), index);
        Ok(index)
    }
}
