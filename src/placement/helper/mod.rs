//! The one helper: it asks a generator, asks the world, and commits what fits, first come first
//! served.

mod exclusion;
mod filter;
mod recent_cells;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use filter::Filter;

use super::generator::Generator;
use super::quota::Quota;
use crate::limits;
use crate::monitor::Cancel;
use crate::world::World;

/// Batches double from the first size to the last for as long as a quota's turn lasts. Generators
/// learn between batches, so layouts depend on both.
const FIRST_BATCH: u32 = 8;
const LAST_BATCH: u32 = 1 << 16;

/// When the helper stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// At each quota's count, or at this many in all.
    Counts { enough: u64 },
    /// When nothing more fits. The quotas take turns by their fractions.
    Fill,
}

/// The work that a run took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    pub placed: u64,
    pub candidates: u64,
    pub pair_tests: u64,
    /// Candidates that fitted, but that the world as a whole refused.
    pub refused: u64,
}

/// Places one layer. `progress` is told how many are placed, after every batch.
pub fn generate(
    world: &mut World,
    quotas: &[Quota],
    generator: &mut dyn Generator,
    goal: Goal,
    cancel: &Cancel,
    progress: &mut dyn FnMut(u64),
) -> Work {
    let mut helper = Helper {
        filter: Filter::new(world, quotas),
        generator,
        cancel,
        progress,
        work: Work::default(),
    };
    match goal {
        Goal::Counts { enough } => {
            for (index, quota) in quotas.iter().enumerate() {
                helper.place(index, quota.count.min(enough - helper.work.placed));
            }
        }
        Goal::Fill => helper.fill(quotas),
    }
    Work {
        pair_tests: helper.filter.pair_tests,
        refused: helper.filter.refused,
        ..helper.work
    }
}

struct Helper<'h, 'w> {
    filter: Filter<'h, 'w>,
    generator: &'h mut dyn Generator,
    cancel: &'h Cancel,
    progress: &'h mut dyn FnMut(u64),
    work: Work,
}

/// A quota's place in the queue of a fill, by the Sainte-Laguë method: the least comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    /// The bits of a positive number, which are ordered as the number is.
    priority: u64,
    quota: usize,
    placed: u64,
}

impl Turn {
    fn new(quotas: &[Quota], quota: usize, placed: u64) -> Reverse<Self> {
        let priority = ((placed as f64 + 0.5) / quotas[quota].fraction).to_bits();
        Reverse(Self {
            priority,
            quota,
            placed,
        })
    }
}

impl Helper<'_, '_> {
    /// Gives the quotas one sprite at a time. One that finds no room leaves the queue.
    fn fill(&mut self, quotas: &[Quota]) {
        let mut queue: BinaryHeap<_> = (0..quotas.len())
            .map(|quota| Turn::new(quotas, quota, 0))
            .collect();
        while let Some(Reverse(Turn { quota, placed, .. })) = queue.pop() {
            let allowed =
                limits::PLACEMENTS.saturating_sub(self.filter.world.placements().len() as u64);
            if queue.is_empty() {
                self.place(quota, allowed);
            } else if allowed > 0 && self.place(quota, 1) {
                queue.push(Turn::new(quotas, quota, placed + 1));
            }
        }
    }

    /// Places `wanted` sprites of one quota. False if the generator ends first.
    fn place(&mut self, quota: usize, mut wanted: u64) -> bool {
        let mut batch_size = FIRST_BATCH;
        while wanted > 0 {
            let batch = self.generator.propose(self.filter.world, quota, batch_size);
            if batch.len == 0 || self.cancel.is_cancelled() {
                return false;
            }
            debug_assert!(batch.len <= batch_size);
            if batch_size == FIRST_BATCH {
                self.filter.start_turn(quota, batch, wanted);
            }
            let used = self.filter.run(self.generator, quota, batch, wanted);
            self.generator
                .learn(self.filter.world, quota, used, &self.filter.accepted);

            let placed = self.filter.accepted.len() as u64;
            wanted -= placed;
            self.work.placed += placed;
            self.work.candidates += u64::from(used);
            (self.progress)(self.work.placed);
            if self.filter.gives_up() {
                return false;
            }
            batch_size = LAST_BATCH.min(batch_size * 2);
        }
        true
    }
}
