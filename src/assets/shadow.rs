//! Shadows and glows: pixels that are plain to see, but too faint to be solid.

use image::GrayImage;

use crate::geometry::{Mask, Point, Ring, ring_edges};

/// The hull of all that is plain to see of a sprite, where that reaches well past its solid pixels.
#[derive(Clone, Debug)]
pub struct Shadow {
    pub hull: Ring,
    /// How far it lies outside the hull of the solid pixels, at most.
    pub overhang: f64,
}

impl Shadow {
    /// The least alpha that is plain to see, which is a fifth.
    pub const ALPHA: u8 = 51;
    /// An edge that is merely smoothed is at most this many pixels wide.
    pub const SOFT_EDGE: f64 = 2.0;

    pub(super) fn of(alpha: &GrayImage, solid: &Mask) -> Option<Self> {
        let visible = Mask::new(alpha, alpha.width() as usize, |&alpha| alpha >= Self::ALPHA);
        if solid.covers(&visible) {
            return None;
        }
        let hull = visible.hull();
        let solid_hull = solid.hull();
        let distances = hull.iter().map(|&corner| distance_to(&solid_hull, corner));
        let overhang = distances.fold(0.0, f64::max);
        (overhang > Self::SOFT_EDGE).then_some(Self { hull, overhang })
    }
}

fn distance_to(ring: &[Point], point: Point) -> f64 {
    let squares = ring_edges(ring).map(|edge| edge.distance_squared(point));
    squares.fold(f64::INFINITY, f64::min).sqrt()
}
