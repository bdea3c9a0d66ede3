//! Finds the particles near a point.

use super::particle::Particle;
use crate::geometry::{Point, Rect, Topology};
use crate::world::{Discs, SpatialHash};

/// Among this few, testing all is quicker than a hash.
const FEW: usize = 80;
/// Particles share a hash unless one is this many times the size of the other.
const SIZE_SPREAD: f64 = 4.0;

/// An index of particles as they lay when it was made. Their centres are on the canvas.
pub struct Neighbours {
    /// No two particles should keep farther apart than this, their halos aside.
    pub widest_distance: f64,
    topology: Topology,
    shifts: Vec<Point>,
    /// Each particle's centre, and its radius with its halo.
    discs: Vec<(Point, f64)>,
    /// From the largest size down; none for a few particles.
    hashes: Vec<SpatialHash>,
}

impl Neighbours {
    /// Searches are quickest if they reach about `skin` past the `widest_distance`.
    pub fn new(
        particles: &[Particle],
        topology: Topology,
        widest_distance: f64,
        skin: f64,
    ) -> Self {
        let margin = widest_distance + skin;
        let discs: Vec<(Point, f64)> = particles
            .iter()
            .map(|one| (one.center(), one.radius() + one.halo))
            .collect();
        let mut hashes: Vec<SpatialHash> = Vec::new();
        if discs.len() > FEW {
            let largest = discs
                .iter()
                .map(|&(_, radius)| 2.0 * radius + margin)
                .fold(0.0, f64::max);
            for (&(center, radius), id) in discs.iter().zip(0..) {
                let mut class = 0;
                let mut size = largest;
                loop {
                    if class == hashes.len() {
                        hashes.push(SpatialHash::new(size, topology.size()));
                    }
                    size /= SIZE_SPREAD;
                    if size <= 2.0 * radius + margin {
                        break;
                    }
                    class += 1;
                }
                hashes[class].insert(id, Discs::outer_only(center, radius));
            }
        }
        Self {
            widest_distance,
            topology,
            shifts: topology.shifts(),
            discs,
            hashes,
        }
    }

    /// Visits each particle whose disc comes within `reach` of `point`, with the shift of the copy
    /// that does.
    #[inline]
    pub fn each_near(&self, point: Point, reach: f64, mut visit: impl FnMut(usize, Point)) {
        for &shift in &self.shifts {
            let local = point - shift;
            let mut test = |index: usize| {
                let (center, radius) = self.discs[index];
                if (center - local).length_squared() < (radius + reach) * (radius + reach) {
                    visit(index, shift);
                }
            };
            if self.hashes.is_empty() {
                (0..self.discs.len()).for_each(&mut test);
            }
            for hash in &self.hashes {
                if self
                    .topology
                    .crosses_into(Rect::around(point, reach + hash.greatest_outer()), shift)
                {
                    hash.any(Discs::outer_only(local, reach), &mut 0, |id| {
                        test(id as usize);
                        false
                    });
                }
            }
        }
    }
}
