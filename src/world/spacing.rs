//! Points that a layer keeps apart beyond what its colliders need, as in Poisson-disk sampling.

use super::hash::{Discs, SpatialHash};
use super::index::PlacementIndex;
use crate::geometry::Point;

pub struct SpacedPoints {
    hash: SpatialHash,
    points: Vec<Point>,
}

impl SpacedPoints {
    /// No points yet. Searches are quickest if they will be about `spacing` apart.
    pub fn new(index: &PlacementIndex, spacing: f64) -> Self {
        Self {
            hash: SpatialHash::new(spacing, index.setup.canvas.size()),
            points: Vec::new(),
        }
    }

    #[inline]
    pub fn add(&mut self, index: &PlacementIndex, point: Point) {
        let point = index.topology.home(point);
        self.hash
            .insert(self.points.len() as u32, Discs::exact(point, 0.0));
        self.points.push(point);
    }

    /// Whether one is less than `spacing` from `point`, across seams too.
    #[inline]
    pub fn any_within(&self, index: &PlacementIndex, point: Point, spacing: f64) -> bool {
        let point = index.topology.home(point);
        index.any_in(
            &self.hash,
            Discs::exact(point, spacing),
            &mut 0,
            &mut |id, shift| (self.points[id as usize] + shift).distance(point) < spacing,
        )
    }
}
