//! A sprite's place in a sheet.

use image::{ImageBuffer, Pixel, imageops};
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
    /// With `rotated`: stored turned the other way.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub anticlockwise: bool,
    /// Where the frame's top left lies in the untrimmed sprite.
    #[serde(default)]
    pub offset: [i32; 2],
}

type Image<P> = ImageBuffer<P, Vec<u8>>;

impl Frame {
    /// A rectangle that is neither turned nor trimmed.
    pub(super) fn plain([x, y, width, height]: [u32; 4]) -> Self {
        Self {
            x,
            y,
            width,
            height,
            rotated: false,
            anticlockwise: false,
            offset: [0, 0],
        }
    }

    /// The same pixels, with no border around them.
    pub(super) fn without_offset(self) -> Self {
        Self {
            offset: [0, 0],
            ..self
        }
    }

    /// The same pixels, this much farther from the sprite's top and from its left.
    pub(super) fn moved_in(self, by: i64) -> Self {
        Self {
            offset: self.offset.map(|at| (i64::from(at) + by) as i32),
            ..self
        }
    }

    /// The untrimmed, upright sprite of this size; none if the frame does not lie within `sheet`.
    pub fn cut<P: Pixel<Subpixel = u8> + 'static>(
        &self,
        sheet: &Image<P>,
        width: u32,
        height: u32,
    ) -> Option<Image<P>> {
        if !self.lies_within(sheet.width(), sheet.height()) {
            return None;
        }
        let (across, down) = self.stored_size();
        let stored = imageops::crop_imm(sheet, self.x, self.y, across, down).to_image();
        let upright = match (self.rotated, self.anticlockwise) {
            (false, _) => stored,
            (true, false) => imageops::rotate270(&stored),
            (true, true) => imageops::rotate90(&stored),
        };
        let mut whole = Image::new(width, height);
        imageops::replace(
            &mut whole,
            &upright,
            self.offset[0].into(),
            self.offset[1].into(),
        );
        Some(whole)
    }

    pub(super) fn lies_within(&self, width: u32, height: u32) -> bool {
        let (across, down) = self.stored_size();
        self.x.saturating_add(across) <= width && self.y.saturating_add(down) <= height
    }

    /// Whether some of the frame lies outside an untrimmed sprite of this size.
    pub(super) fn overflows(&self, (width, height): (u32, u32)) -> bool {
        let [left, top] = self.offset.map(i64::from);
        left.min(top) < 0
            || left + i64::from(self.width) > width.into()
            || top + i64::from(self.height) > height.into()
    }

    /// What it covers across the sheet and down it.
    pub(super) fn stored_size(&self) -> (u32, u32) {
        if self.rotated {
            (self.height, self.width)
        } else {
            (self.width, self.height)
        }
    }
}
