//! Listing the pairs that collide, and no more.

use rayon::prelude::*;

use crate::geometry::meeting_pairs;
use crate::layout::{Layer, Layout, Placement};
use crate::world::{PlacementIndex, World};

/// Placements that one thread takes at a time.
const CHUNK: usize = 2048;

impl Layout {
    /// The pairs of placements that overlap or break a gap, as indices, ordered by the later of the two.
    ///
    /// It is faster than [`Layout::check`], which also measures and words each fault, and it is never cut short.
    pub fn colliding_pairs(&self) -> Vec<(usize, usize)> {
        let pairs = if self.has_only_gaps() {
            self.pairs_by_sweep()
        } else {
            self.pairs_by_rules()
        };
        // One number compares faster than two.
        let key = |[earlier, later]: [u32; 2]| u64::from(later) << u32::BITS | u64::from(earlier);
        let mut keys: Vec<u64> = pairs.into_iter().map(key).collect();
        keys.sort_unstable();
        keys.dedup();
        let pair = |key: u64| (key as u32 as usize, (key >> u32::BITS) as usize);
        keys.into_iter().map(pair).collect()
    }

    /// Whether the gap between their layers is all that two sprites must keep.
    fn has_only_gaps(&self) -> bool {
        let is_plain = |layer: &Layer| {
            layer.same_gap == 0.0 && layer.clear_of.is_empty() && layer.tuck.is_none()
        };
        !self.setup.canvas.topology().repeats()
            && self.setup.layers.iter().all(is_plain)
            && !self.placements.iter().any(Placement::is_free)
    }

    /// Sprites that never move need no hash.
    fn pairs_by_sweep(&self) -> Vec<[u32; 2]> {
        let layers = &self.setup.layers;
        let gaps_of = |own: &Layer| layers.iter().map(|other| own.gap_to_layer(other)).collect();
        let gaps: Vec<Vec<Option<f64>>> = layers.iter().map(gaps_of).collect();
        let widest = |own: &Vec<Option<f64>>| own.iter().flatten().copied().fold(0.0, f64::max);
        let widest: Vec<f64> = gaps.iter().map(widest).collect();
        let layer = |index: usize| usize::from(self.placements[index].layer);

        let sprites = PlacementIndex::new(&self.setup);
        let placements = self.placements.par_iter().with_min_len(CHUNK);
        let colliders: Vec<_> = placements.map(|one| sprites.collider(one)).collect();
        let each = colliders.par_iter().enumerate().with_min_len(CHUNK);
        let reaches = each.map(|(index, one)| one.bounds().grown(widest[layer(index)] / 2.0));
        meeting_pairs(&reaches.collect::<Vec<_>>(), |earlier, later| {
            let gap = gaps[layer(later)][layer(earlier)];
            gap.is_some_and(|gap| colliders[later].closer_than(&colliders[earlier], gap))
        })
    }

    fn pairs_by_rules(&self) -> Vec<[u32; 2]> {
        let world = World::holding(&self.setup, self.placements.clone());
        let ids = (0..self.placements.len() as u32).into_par_iter();
        let found = ids.with_min_len(CHUNK).fold(Vec::new, |mut pairs, id| {
            world.each_violation(id, |violation| {
                pairs.extend(violation.neighbour_id().map(|earlier| [earlier, id]));
            });
            pairs
        });
        found.collect::<Vec<_>>().concat()
    }
}
