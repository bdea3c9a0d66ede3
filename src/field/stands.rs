//! Stands: the cells of a Voronoi diagram (Worley, "A Cellular Texture Basis Function", 1996), with
//! borders that wander and blend.
//!
//! Stands come in a random order, and so do the slices of each. Cutting that order anywhere shares
//! the canvas out in any ratio, and splits only one stand.

use super::nodes::{Nodes, fraction, key_of, scrambled, unit_square};
use super::noise::Noise;
use crate::geometry::{Point, Topology};

/// Over the size of a stand: how far its borders wander, and how far single sprites stray over them.
const WANDERING: f64 = 0.16;
const BLENDING: f64 = 0.13;
/// How much of its cell a stand's centre may lie in.
const JITTER: f64 = 0.8;
/// No point is this many cells from its stand's centre.
const FARTHEST: f64 = 2.0;
const MIDDLE: Point = Point::new(0.5, 0.5);

#[derive(Clone, Debug)]
pub struct Stands {
    nodes: Nodes,
    /// How the borders wander along x and y.
    warp: [Noise; 2],
    size: f64,
}

impl Stands {
    /// Stands that are about `size` across.
    pub fn new(seed: &str, name: &str, size: f64, topology: Topology) -> Self {
        Self {
            nodes: Nodes::new(key_of(&[seed, name, "stands"]), size, topology),
            warp: ["x", "y"].map(|axis| Noise::new(&[seed, name, axis], size, 1, topology)),
            size,
        }
    }

    /// Where a point comes in the order. The whole part tells its stand.
    pub fn rank(&self, point: Point) -> f64 {
        let (corner, offset) = self.nodes.locate(point + self.displacement(point));
        let mut nearest = (Point::new(FARTHEST, FARTHEST), 0);
        for down in -1..=1 {
            for across in -1..=1 {
                let word = self.nodes.word([corner[0] + across, corner[1] + down]);
                let cell = Point::new(across as f64, down as f64);
                let center = cell + MIDDLE + (unit_square(word) - MIDDLE) * JITTER;
                if (offset - center).length_squared() < nearest.0.length_squared() {
                    nearest = (offset - center, word);
                }
            }
        }
        let (from_center, word) = nearest;
        let slicing = (unit_square(scrambled(word)) - MIDDLE).unit();
        (word >> u32::BITS) as f64 + 0.5 + from_center.dot(slicing) / (2.0 * FARTHEST)
    }

    fn displacement(&self, point: Point) -> Point {
        let wander = Point::new(self.warp[0].at(point), self.warp[1].at(point)) - MIDDLE;
        let word = scrambled(scrambled(point.x.to_bits()) ^ point.y.to_bits());
        // The difference of two chances is mostly small.
        let stray = unit_square(word) - Point::new(fraction(word, 2), fraction(word, 3));
        (wander * (2.0 * WANDERING) + stray * BLENDING) * self.size
    }
}
