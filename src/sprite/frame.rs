//! A sprite's place in a sheet.

use image::{RgbaImage, imageops};
use serde::{Deserialize, Serialize};

/// The part of a sheet that holds one sprite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Frame {
    pub x: u32,
    pub y: u32,
    /// The upright size: a rotated frame covers `height` across the sheet and `width` down it.
    pub width: u32,
    pub height: u32,
    /// Stored turned a quarter clockwise.
    #[serde(default)]
    pub rotated: bool,
    /// Where the frame's top left lies in the untrimmed sprite.
    #[serde(default)]
    pub offset: [i32; 2],
}

impl Frame {
    /// The untrimmed, upright sprite of this size; none if the frame does not lie within `sheet`.
    pub fn cut(&self, sheet: &RgbaImage, width: u32, height: u32) -> Option<RgbaImage> {
        let (across, down) = if self.rotated { (self.height, self.width) } else { (self.width, self.height) };
        if self.x.checked_add(across)? > sheet.width() || self.y.checked_add(down)? > sheet.height() {
            return None;
        }
        let stored = imageops::crop_imm(sheet, self.x, self.y, across, down).to_image();
        let upright = if self.rotated { imageops::rotate270(&stored) } else { stored };
        let mut whole = RgbaImage::new(width, height);
        imageops::replace(&mut whole, &upright, self.offset[0].into(), self.offset[1].into());
        Some(whole)
    }
}
