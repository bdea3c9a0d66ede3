//! What users of the library see of a layout.

use super::{Kinship, Layout, Placement, Properties};
use crate::colour::Tint;

/// One sprite of a [`Layout`].
///
/// A point `p` of its image lands at `(x, y) + rotate(scale * flip(p - pivot))`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placed<'a> {
    /// The name of its layer.
    pub layer: &'a str,
    /// The name of its sprite.
    pub sprite: &'a str,
    /// Pixels from the left of the canvas to its pivot.
    pub x: f64,
    /// Pixels from the top of the canvas to its pivot.
    pub y: f64,
    /// Degrees, clockwise on screen.
    pub rotation: f64,
    /// Canvas pixels to a pixel of its image.
    pub scale: f64,
    /// Whether left and right are swapped.
    pub flip_x: bool,
    /// Whether top and bottom are swapped.
    pub flip_y: bool,
    /// The red, green and blue that its pixels are multiplied by, or a bean's coat.
    pub tint: Option<[u8; 3]>,
    /// The names of the zones that it touches.
    pub zones: Vec<&'a str>,
    /// Whether it was placed by hand, so that nothing may move or drop it.
    pub pinned: bool,
    /// Whether it is pinned, and held to no rule but that it overlaps no other sprite.
    pub free: bool,
    /// The `properties` of its layer.
    pub properties: &'a Properties,
}

impl Layout {
    /// The sprites in the order of placing, which is the order that faults and hits count them in.
    pub fn placements(&self) -> impl ExactSizeIterator<Item = Placed<'_>> + DoubleEndedIterator {
        self.placements
            .iter()
            .enumerate()
            .map(|(index, placement)| self.view(index, placement))
    }

    /// The sprite at `index` of [`Layout::placements`].
    pub fn placement(&self, index: usize) -> Option<Placed<'_>> {
        self.placements
            .get(index)
            .map(|placement| self.view(index, placement))
    }

    /// For each of [`Layout::placements`], the index of its parent, if it is a child in a group.
    pub fn parents(&self) -> Vec<Option<usize>> {
        let kinship = Kinship::of(&self.setup, &self.placements);
        let ids = 0..self.placements.len() as u32;
        ids.map(|id| Some(kinship.parent(id)? as usize)).collect()
    }

    fn view(&self, index: usize, placement: &Placement) -> Placed<'_> {
        let pose = placement.pose;
        let tint = placement.tint;
        Placed {
            layer: &self.setup.layer(placement).name,
            sprite: &self.setup.sprite(placement).name,
            x: pose.at.x,
            y: pose.at.y,
            rotation: pose.rotation,
            scale: pose.scale,
            flip_x: pose.flip_x,
            flip_y: pose.flip_y,
            tint: (tint != Tint::NONE).then_some(tint.0),
            zones: self.zones_of(index).collect(),
            pinned: placement.is_pinned(),
            free: placement.is_free(),
            properties: &self.setup.layer(placement).properties,
        }
    }
}
