//! Merging many shapes into one region.

use std::path::Path;

use crate::error::{Error, Result};
use crate::geometry::{BoxTree, Collider, Point, Rect, Ring, Segment, islands, merge, ring_edges};
use crate::limits;

/// How many of the latest boxes a new one may join. A tile's parts come in several rows.
const RECENT_BOXES: usize = 4;
/// What a circle or a capsule counts as, so that their number is limited too.
const LEAST_CORNERS: usize = 4;

/// Collects the shapes of one region.
pub struct Union<'m> {
    map: &'m Path,
    polygons: Vec<Collider>,
    /// Circles and capsules, which stay exact.
    round: Vec<Collider>,
    corners: usize,
}

impl<'m> Union<'m> {
    pub fn of_map(map: &'m Path) -> Self {
        Self {
            map,
            polygons: Vec::new(),
            round: Vec::new(),
            corners: 0,
        }
    }

    pub fn add(&mut self, shape: Collider) -> Result<()> {
        if !Rect::around(Point::ZERO, limits::LENGTH).encloses(shape.bounds()) {
            return Err(self.past_limit("10,000,000 pixels from the origin"));
        }
        // A picture may have no solid pixels.
        if shape.bounds().is_empty() || self.widen_recent_box(&shape) {
            return Ok(());
        }
        let corners: usize = shape.rings().iter().map(Vec::len).sum();
        self.corners += corners.max(LEAST_CORNERS);
        if corners == 0 {
            self.round.push(shape);
        } else {
            self.polygons.push(shape);
        }
        if self.corners > limits::MAP_CORNERS {
            return Err(self.past_limit("2,000,000 corners"));
        }
        Ok(())
    }

    fn past_limit(&self, limit: &str) -> Error {
        Error::limit(format!("a region of {}", self.map.display()), limit)
    }

    /// Joins a box to the one on its left, if there is one. Cells come row by row, so this leaves
    /// far less to merge.
    fn widen_recent_box(&mut self, shape: &Collider) -> bool {
        let Collider::Box { min, max } = *shape else {
            return false;
        };
        for earlier in self.polygons.iter_mut().rev().take(RECENT_BOXES) {
            if let Collider::Box {
                min: start,
                max: end,
            } = earlier
                && (start.y, end.y, end.x) == (min.y, max.y, min.x)
            {
                *end = max;
                return true;
            }
        }
        false
    }

    /// Whether the polygons' edges cross more often than `limit`. A few thousand can do so millions
    /// of times.
    fn has_more_crossings_than(&self, limit: usize) -> bool {
        let mut edges = Vec::new();
        for ring in self.polygons.iter().flat_map(Collider::rings) {
            edges.extend(ring_edges(&ring));
        }
        let edges = BoxTree::new(edges, |edge: &Segment| edge.bounds());
        // Each crossing is met from both of its edges.
        let mut meetings = 0;
        for edge in edges.items() {
            edges.each(edge.bounds(), |other| {
                meetings += usize::from(edge.crosses(*other));
            });
            if meetings > 2 * limit {
                return true;
            }
        }
        false
    }

    /// One shape for each island of the polygons, and then the round ones.
    pub fn finish(self) -> Result<Vec<Collider>> {
        if self.has_more_crossings_than(limits::MAP_CROSSINGS) {
            return Err(self.past_limit("250,000 crossings of its edges"));
        }
        let islands = islands(&self.polygons).into_iter().map(box_or_outline);
        Ok(islands.chain(self.round).collect())
    }
}

/// One collider that covers all these; none if they cover nothing.
pub fn as_one(mut shapes: Vec<Collider>) -> Option<Collider> {
    if shapes.len() < 2 {
        return shapes.pop();
    }
    let rings = merge(&shapes, &[Point::ZERO]);
    (!rings.is_empty()).then_some(Collider::Outline { rings })
}

fn box_or_outline(rings: Vec<Ring>) -> Collider {
    let bounds = Rect::enclosing(rings[0].iter().copied());
    let mut points = rings.iter().flatten();
    if rings[0].len() == 4 && points.all(|point| bounds.corners().contains(point)) {
        Collider::Box {
            min: bounds.min,
            max: bounds.max,
        }
    } else {
        Collider::Outline { rings }
    }
}
