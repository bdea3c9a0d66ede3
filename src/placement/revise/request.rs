//! What a scene asks to have revised. Layers are given by their index.

use std::collections::BTreeSet;

use crate::assets::Sprite;
use crate::colour::Tint;
use crate::geometry::{Collider, Pose};

#[derive(Clone, Debug, Default)]
pub struct Revision {
    pub redone: BTreeSet<u16>,
    pub only: Option<Only>,
    pub forgoes_refill: bool,
    pub settles: bool,
    pub swaps: Vec<Swap>,
    /// The name of a sprite or a layer, and a factor on the size that it was placed at.
    pub resizes: Vec<(String, f64)>,
    pub trusts_pins: bool,
    pub pins: Vec<Pin>,
    pub erasures: Vec<Erasure>,
}

/// Where sprites are added and redone.
#[derive(Clone, Debug, Default)]
pub struct Only {
    pub shapes: Vec<Collider>,
    /// Whether that takes in what the kept layout's regions forbade.
    pub has_freed: bool,
}

#[derive(Clone, Debug)]
pub struct Swap {
    pub old: String,
    /// The new art, as each layer fits it.
    pub new: Vec<Sprite>,
}

#[derive(Clone, Debug)]
pub struct Pin {
    pub layer: u16,
    pub sprite: Sprite,
    pub pose: Pose,
    /// None takes the layer's.
    pub tint: Option<Tint>,
}

#[derive(Clone, Debug)]
pub struct Erasure {
    /// What a layer's history knows it by.
    pub key: String,
    pub shapes: Vec<Collider>,
    pub layers: Vec<u16>,
    pub share: f64,
}

impl Revision {
    /// Whether the layer starts afresh, but for its pinned sprites.
    pub fn redoes_all_of(&self, layer: u16) -> bool {
        self.only.is_none() && self.redone.contains(&layer)
    }

    /// Whether anything is done once all layers are placed.
    pub fn touches_up(&self) -> bool {
        !self.pins.is_empty() || !self.erasures.is_empty()
    }

    /// Whether it needs to know the regions that the kept layout was placed under.
    pub fn needs_former_regions(&self) -> bool {
        self.only.as_ref().is_some_and(|only| only.has_freed)
    }
}
