//! A sprite as a layout stores it.

use std::path::PathBuf;

use super::{Cutout, Frame};
use crate::geometry::{Collider, Point, Rect, Ring};

/// Something that can be placed. All lengths are pixels of its untrimmed image.
#[derive(Clone, Debug, PartialEq)]
pub struct Sprite {
    pub name: String,
    /// An absolute path; none for the bean.
    pub image: Option<PathBuf>,
    /// The part of `image` that is this sprite, if not all of it.
    pub frame: Option<Frame>,
    pub cutout: Cutout,
    pub width: u32,
    pub height: u32,
    pub pivot: Point,
    pub collider: Collider,
    /// The convex hull of the solid pixels, if the collider leaves some out. In JSON it comes
    /// with `"footprint": true`.
    pub art_hull: Option<Ring>,
    /// What the sprite stands on: the bottom edge of its solid pixels, as wide as they or their
    /// footprint are. Only images on a layer with a ground have it.
    pub base: Option<[Point; 2]>,
}

impl Sprite {
    /// The whole untrimmed image.
    pub fn rect(&self) -> Rect {
        Rect::new(
            Point::ZERO,
            Point::new(self.width.into(), self.height.into()),
        )
    }

    /// The size of its art, without the room for a border.
    pub fn unpadded_size(&self) -> (u32, u32) {
        let both_sides = self.cutout.padding().saturating_mul(2);
        (
            self.width.saturating_sub(both_sides),
            self.height.saturating_sub(both_sides),
        )
    }

    /// About the bounds of its solid pixels.
    pub fn solid_bounds(&self) -> Rect {
        match &self.art_hull {
            Some(hull) => Rect::enclosing(hull.iter().copied()),
            None => self.collider.bounds(),
        }
    }

    pub fn is_same_but_for_name(&self, other: &Self) -> bool {
        let renamed = || Self {
            name: other.name.clone(),
            ..self.clone()
        };
        self.shares_art_with(other) && renamed() == *other
    }

    /// Whether both show the same picture, whatever their other settings.
    pub fn shares_art_with(&self, other: &Self) -> bool {
        self.art_key() == other.art_key()
    }

    /// What tells its picture from others. A border is no part of that.
    pub fn art_key(&self) -> impl Ord + '_ {
        let frame = self
            .frame
            .map(|frame| frame.moved_in(-i64::from(self.cutout.padding())));
        // A whole image has a frame only to say that it is keyed or has a border.
        let (width, height) = self.unpadded_size();
        let part = frame.filter(|&frame| {
            self.cutout.is_plain() || frame != Frame::plain([0, 0, width, height])
        });
        let Cutout {
            element,
            island,
            frame_number,
            ..
        } = &self.cutout;
        (&self.image, part, element, island, frame_number)
    }
}
