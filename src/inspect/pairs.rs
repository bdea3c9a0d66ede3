//! Listing the pairs that collide, and no more.

use rayon::prelude::*;

use crate::layout::Layout;
use crate::world::World;

/// Placements that one thread takes at a time.
const CHUNK: usize = 256;

impl Layout {
    /// The pairs of placements that overlap or break a gap, as indices, ordered by the later of the two.
    ///
    /// It is faster than [`Layout::check`], which also measures and words each fault, and it is never cut short.
    pub fn colliding_pairs(&self) -> Vec<(usize, usize)> {
        // Neighbours that are near in memory too are found in the cache.
        let order = self.row_by_row();
        let placements = order.iter().map(|&index| self.placements[index]).collect();
        let world = World::holding(&self.setup, placements);
        let chunks = order.par_chunks(CHUNK).enumerate().map(|(chunk, indices)| {
            let mut pairs = Vec::new();
            for (id, &index) in (chunk * CHUNK..).zip(indices) {
                world.each_violation(id as u32, |violation| {
                    if let Some(other) = violation.neighbour_id() {
                        let other = order[other as usize];
                        pairs.push((other.min(index), other.max(index)));
                    }
                });
            }
            pairs
        });
        let mut pairs = chunks.collect::<Vec<_>>().concat();
        // One number compares faster than two.
        pairs
            .sort_unstable_by_key(|&(earlier, later)| (later as u64) << u32::BITS | earlier as u64);
        pairs.dedup();
        pairs
    }

    /// The placements' indices, sorted into strips from the top that hold a few hundred each.
    fn row_by_row(&self) -> Vec<usize> {
        let mut strips = vec![Vec::new(); 1 + self.placements.len() / CHUNK];
        let last = strips.len() - 1;
        let per_pixel = strips.len() as f64 / self.setup.canvas.size().y;
        for (index, placement) in self.placements.iter().enumerate() {
            strips[last.min((placement.pose.at.y * per_pixel) as usize)].push(index);
        }
        strips.concat()
    }
}
