//! A sprite as a layout stores it.

use std::path::PathBuf;

use super::Frame;
use crate::geometry::{Collider, Point, Rect, Ring};

/// Something that can be placed. All lengths are pixels of its untrimmed image.
#[derive(Clone, Debug, PartialEq)]
pub struct Sprite {
    pub name: String,
    /// An absolute path; none for the bean.
    pub image: Option<PathBuf>,
    /// The part of `image` that is this sprite, if not all of it.
    pub frame: Option<Frame>,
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

    /// About the bounds of its solid pixels.
    pub fn solid_bounds(&self) -> Rect {
        match &self.art_hull {
            Some(hull) => Rect::enclosing(hull.iter().copied()),
            None => self.collider.bounds(),
        }
    }

    /// Whether both show the same picture, whatever their other settings.
    pub fn shares_art_with(&self, other: &Self) -> bool {
        self.image == other.image && self.frame == other.frame
    }
}
