//! Listing the pairs that collide, and no more.

use rayon::prelude::*;

use super::measure::partner;
use crate::layout::Layout;
use crate::world::World;

/// Placements that one thread takes at a time.
const SHARE: usize = 256;

impl Layout {
    /// The pairs of placements that overlap or break a gap, as indices, ordered by the later of the two.
    ///
    /// It is faster than [`Layout::check`], which also measures and words each fault, and it is never cut short.
    pub fn colliding_pairs(&self) -> Vec<(usize, usize)> {
        // Neighbours that are near in memory too are found in the cache.
        let order = self.row_by_row();
        let world = World::holding(
            &self.setup,
            order.iter().map(|&index| self.placements[index]).collect(),
        );
        let add_pairs = |mut pairs: Vec<(usize, usize)>, id: usize| {
            world.each_fault(id as u32, |fault| {
                let other = partner(&fault).map(|other| order[other as usize]);
                pairs.extend(other.map(|other| (other.min(order[id]), other.max(order[id]))));
            });
            pairs
        };
        let ids = (0..order.len()).into_par_iter().with_min_len(SHARE);
        let mut pairs = ids.fold(Vec::new, add_pairs).collect::<Vec<_>>().concat();
        pairs.sort_unstable_by_key(|&(earlier, later)| (later as u64) << 32 | earlier as u64);
        pairs.dedup();
        pairs
    }

    /// The placements' indices, sorted into strips from the top that hold a few hundred each.
    fn row_by_row(&self) -> Vec<usize> {
        let mut strips = vec![Vec::new(); 1 + self.placements.len() / SHARE];
        let (last, per_pixel) = (
            strips.len() - 1,
            strips.len() as f64 / self.setup.canvas.size().y,
        );
        for (index, placement) in self.placements.iter().enumerate() {
            strips[last.min((placement.pose.at.y * per_pixel) as usize)].push(index);
        }
        strips.concat()
    }
}
