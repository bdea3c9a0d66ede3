//! What a map records of a sprite, beside the picture that shows it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::assets::{Cutout, Frame};
use crate::geometry::Point;
use crate::layout::{Placement, Setup};
use crate::limits;

/// The sprite that a generated tile or kind of entity stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShownSprite {
    pub layer: String,
    pub sprite: String,
    pub tint: [u8; 3],
    /// Of the sprite, whose file may have been drawn larger.
    pub size: [u32; 2],
    pub pivot: Point,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<Frame>,
    #[serde(default, skip_serializing_if = "Cutout::is_plain")]
    pub cutout: Cutout,
    /// Each editor stores this in its own way, so that it keeps pointing at its file.
    #[serde(skip)]
    pub source: Option<PathBuf>,
}

/// The names of a sprite's layer and of itself, and its tint.
pub type ShownKey = (String, String, [u8; 3]);

impl ShownSprite {
    pub fn of(setup: &Setup, placement: &Placement) -> Self {
        let sprite = setup.sprite(placement);
        Self {
            layer: setup.layer(placement).name.clone(),
            sprite: sprite.name.clone(),
            tint: placement.tint.0,
            size: [sprite.width, sprite.height],
            pivot: sprite.pivot,
            frame: sprite.frame,
            cutout: sprite.cutout.clone(),
            source: sprite.image.clone(),
        }
    }

    /// Whether one that was read from a file is within the limits.
    pub fn is_sound(&self) -> bool {
        let pixels = u64::from(self.size[0]) * u64::from(self.size[1]);
        (1..=limits::IMAGE_PIXELS).contains(&pixels) && self.pivot.length() <= limits::LENGTH
    }

    /// What makes it the same in another run.
    pub fn key(&self) -> ShownKey {
        (self.layer.clone(), self.sprite.clone(), self.tint)
    }

    pub fn size(&self) -> Point {
        Point::new(self.size[0].into(), self.size[1].into())
    }
}
