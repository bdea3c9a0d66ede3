//! How a sprite is made from its file, where that takes more than cutting out a frame.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::colour::Tint;

/// The steps from a file to a sprite. A layout stores them, so that it can be drawn again.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cutout {
    /// The colour of the paper, which becomes transparent.
    pub key: Option<Tint>,
    /// The id of the one element of an SVG that is drawn.
    pub element: Option<String>,
    /// The one island that is drawn, counted from 1 in reading order.
    pub island: Option<u32>,
    /// Where the sprite's top left lies on an SVG's page, in pixels. Only an SVG has it.
    pub origin: Option<[i32; 2]>,
    pub border: Option<Border>,
    /// The frame of an Aseprite file, counted from 1. The first needs none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frame_number: Option<u32>,
    /// Whether the file's colours are multiplied by its alpha.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub premultiplied: bool,
}

impl Cutout {
    /// Whether the sprite is just its image or frame.
    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    pub fn is_vector(&self) -> bool {
        self.origin.is_some()
    }

    /// The pixels that were added to each side of the art.
    pub fn padding(&self) -> u32 {
        self.border.map_or(0, Border::padding)
    }
}

/// A smooth edge around a sprite, as a sticker has.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Border {
    /// In pixels of the canvas.
    pub width: f64,
    pub colour: Tint,
    /// The scale at which it fills the collider. On a larger sprite it keeps its width, and on a
    /// smaller one it shrinks, so that it never leaves the collider.
    pub scale: f64,
    /// The least alpha that it goes around, if that was given.
    pub alpha_threshold: Option<u8>,
}

impl Border {
    /// Its greatest width in pixels of the sprite.
    pub fn reach(self) -> f64 {
        self.width / self.scale
    }

    /// The pixels that it needs on each side of the art.
    pub fn padding(self) -> u32 {
        (self.reach().ceil() as u32).saturating_add(1)
    }
}

impl Ord for Border {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.width.total_cmp(&other.width))
            .then(self.colour.cmp(&other.colour))
            .then(self.scale.total_cmp(&other.scale))
            .then(self.alpha_threshold.cmp(&other.alpha_threshold))
    }
}

impl PartialOrd for Border {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Border {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Border {}
