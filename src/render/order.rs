//! What is drawn, and in which order. Every picture-like format follows this.

use std::cmp::Ordering;

use rayon::prelude::*;

use crate::assets::Sprite;
use crate::geometry::{Point, Pose, Rect, Tile};
use crate::layout::{Layer, Layout, Placement, Stack};

/// A placement, or its copy on the other side of a seam.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Appearance {
    /// Its place in the layout's list.
    pub index: u32,
    tile: Tile,
}

impl Appearance {
    pub fn placement<'a>(&self, layout: &'a Layout) -> &'a Placement {
        &layout.placements[self.index as usize]
    }

    pub fn is_copy(&self) -> bool {
        self.tile != Tile::HOME
    }

    pub fn pose(&self, layout: &Layout) -> Pose {
        let topology = layout.setup.canvas.topology();
        let pose = self.placement(layout).pose;
        let at = topology.home(pose.at) + topology.shift_to(self.tile);
        Pose { at, ..pose }
    }
}

/// What shows on the canvas.
pub fn appearances(layout: &Layout) -> Vec<Appearance> {
    appearances_in(layout, Rect::new(Point::ZERO, layout.setup.canvas.size()))
}

/// Every placement, and the copies that show in `area`. From back to front: by the layer's depth,
/// then by `y` if it is stacked so, then in list order. A copy is sorted by its own `y`.
pub fn appearances_in(layout: &Layout, area: Rect) -> Vec<Appearance> {
    let topology = layout.setup.canvas.topology();
    let tiles = if area == Rect::new(Point::ZERO, topology.size()) {
        topology.tiles().collect()
    } else {
        topology.tiles_around(area)
    };
    let reaches: Vec<f64> = layout.setup.sprites.iter().map(reach).collect();
    let depths = depths(layout);
    let mut entries = Vec::with_capacity(layout.placements.len());
    for (index, placement) in (0..).zip(&layout.placements) {
        let reach = reaches[usize::from(placement.sprite)];
        for &tile in &tiles {
            let appearance = Appearance { index, tile };
            if !appearance.is_copy() || covers(appearance, reach, area, layout) {
                entries.push(SortEntry {
                    depth: depths[usize::from(placement.layer)],
                    y: match layout.setup.layer(placement).stack {
                        Stack::Y => appearance.pose(layout).at.y,
                        Stack::Placed => 0.0,
                    },
                    index,
                    tile,
                });
            }
        }
    }
    entries.par_sort_unstable_by(SortEntry::compare);
    entries.iter().map(SortEntry::appearance).collect()
}

/// An appearance with its keys, since looking each up while sorting would miss the cache. It is
/// flat so that it packs into 16 bytes.
struct SortEntry {
    depth: u16,
    y: f64,
    index: u32,
    tile: Tile,
}

impl SortEntry {
    fn appearance(&self) -> Appearance {
        Appearance {
            index: self.index,
            tile: self.tile,
        }
    }

    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        (self.depth.cmp(&other.depth))
            .then(self.y.total_cmp(&other.y))
            .then(self.appearance().cmp(&other.appearance()))
    }
}

/// Whether its image covers some of `area`. Its sprite's [`reach`] rules most out cheaply.
#[inline]
fn covers(appearance: Appearance, reach: f64, area: Rect, layout: &Layout) -> bool {
    let pose = appearance.pose(layout);
    if !Rect::around(pose.at, reach * pose.scale).meets(area) {
        return false;
    }
    let sprite = layout.setup.sprite(appearance.placement(layout));
    let bounds = pose.transform(sprite.pivot).apply_to_rect(sprite.rect());
    bounds.intersection(area).area() > 0.0
}

/// For each layer, how many lie behind it.
pub fn depths(layout: &Layout) -> Vec<u16> {
    let layers = &layout.setup.layers;
    let keys: Vec<(f64, usize)> = (0..layers.len())
        .map(|index| (layers[index].z, place_among_peers(layers, index)))
        .collect();
    keys.iter()
        .map(|key| keys.iter().filter(|&other| other < key).count() as u16)
        .collect()
}

/// Layers of one `z` are drawn in their order, but those that are stacked by `y` all together, in
/// the place of the first.
fn place_among_peers(layers: &[Layer], index: usize) -> usize {
    let own = &layers[index];
    let is_sorted_with =
        |other: &Layer| own.stack == Stack::Y && other.stack == Stack::Y && other.z == own.z;
    layers.iter().position(is_sorted_with).unwrap_or(index)
}

/// How far a sprite's image and collider extend from its pivot.
pub fn reach(sprite: &Sprite) -> f64 {
    let corners = sprite.rect().union(sprite.collider.bounds()).corners();
    corners
        .into_iter()
        .map(|corner| corner.distance(sprite.pivot))
        .fold(0.0, f64::max)
}
