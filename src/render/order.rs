//! What is drawn, and in which order. Every picture-like format follows this.

use rayon::prelude::*;

use crate::assets::Sprite;
use crate::geometry::{Point, Pose, Rect, Tile};
use crate::layout::{Layout, Placement};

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

/// From back to front: by layer `z`, then `y`, then list order. A copy is sorted by its own `y`.
pub fn appearances(layout: &Layout) -> Vec<Appearance> {
    let setup = &layout.setup;
    let canvas = Rect::new(Point::ZERO, setup.canvas.size());
    let topology = setup.canvas.topology();
    let reaches: Vec<f64> = setup.sprites.iter().map(reach).collect();
    let shows = |appearance: &Appearance| {
        let (placement, pose) = (appearance.placement(layout), appearance.pose(layout));
        let sprite = setup.sprite(placement);
        Rect::around(pose.at, reaches[usize::from(placement.sprite)] * pose.scale).meets(canvas)
            && pose
                .transform(sprite.pivot)
                .apply_to_rect(sprite.rect())
                .intersection(canvas)
                .area()
                > 0.0
    };

    // The keys are sorted with the entries, since looking each up would miss the cache.
    let depths = depths(layout);
    let mut keyed = Vec::with_capacity(layout.placements.len());
    for (index, placement) in (0..).zip(&layout.placements) {
        let all = topology.tiles().map(|tile| Appearance { index, tile });
        let shown = all.filter(|appearance| !appearance.is_copy() || shows(appearance));
        let depth = depths[usize::from(placement.layer)];
        keyed.extend(
            shown.map(|appearance| (depth, appearance.pose(layout).at.y, index, appearance.tile)),
        );
    }
    keyed.par_sort_unstable_by(|a, b| {
        a.0.cmp(&b.0)
            .then(a.1.total_cmp(&b.1))
            .then((a.2, a.3).cmp(&(b.2, b.3)))
    });
    keyed
        .iter()
        .map(|&(_, _, index, tile)| Appearance { index, tile })
        .collect()
}

/// For each layer, how many lie behind it.
pub fn depths(layout: &Layout) -> Vec<u16> {
    let mut sorted: Vec<f64> = layout.setup.layers.iter().map(|layer| layer.z).collect();
    sorted.sort_by(f64::total_cmp);
    layout
        .setup
        .layers
        .iter()
        .map(|layer| sorted.partition_point(|&z| z < layer.z) as u16)
        .collect()
}

/// How far a sprite's image and collider extend from its pivot.
pub fn reach(sprite: &Sprite) -> f64 {
    let corners = sprite.rect().union(sprite.collider.bounds()).corners();
    corners
        .into_iter()
        .map(|corner| corner.distance(sprite.pivot))
        .fold(0.0, f64::max)
}
