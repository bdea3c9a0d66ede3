//! The one helper: it asks a generator, asks the world, and commits what fits, first come first served.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::quota::Quota;
use super::world::{Group, World};
use crate::geometry::Point;
use crate::layout::Placement;
use crate::limits;

/// Batches double from the first size to the last for as long as a quota's turn lasts.
const FIRST_BATCH: u32 = 8;
const LAST_BATCH: u32 = 1024;
/// How many candidates ahead the hash's cells are fetched from memory.
const LOOK_AHEAD: usize = 12;

/// A sprite that a generator would like to place.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub placement: Placement,
    /// The point of the domain that it was proposed by.
    pub point: Point,
    /// It is refused if the layer already has a point nearer than this.
    pub spacing: f32,
    /// Which of the batch's throws made it.
    pub throw: u32,
}

/// A strategy. It proposes candidates in batches, and learns what became of them only in between.
pub trait Generator {
    /// Makes up to `throws` throws for a quota, adding a candidate to `batch` for each that yields one.
    /// Returns how many it made: none once it has no more for this quota.
    fn propose(&mut self, world: &World, quota: usize, throws: u32, batch: &mut Vec<Candidate>) -> u32;

    /// Hears that the last batch's first `throws` throws were used, and which candidates were accepted.
    fn learn(&mut self, world: &World, quota: usize, throws: u32, accepted: &[Candidate]);
}

/// When the helper stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// At each quota's count, or at this many in all.
    Counts { enough: u64 },
    /// When nothing more fits. The quotas take turns by their shares.
    Fill,
}

/// The work that a run took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub placed: u64,
    pub candidates: u64,
    pub pair_tests: u64,
}

/// Places one layer. `progress` hears how many are placed, after every batch.
pub fn generate(
    world: &mut World,
    quotas: &[Quota],
    generator: &mut dyn Generator,
    goal: Goal,
    progress: &mut dyn FnMut(u64),
) -> Tally {
    let mut helper =
        Helper { world, generator, progress, batch: Vec::new(), accepted: Vec::new(), tally: Tally::default() };
    match goal {
        Goal::Counts { enough } => {
            for (index, quota) in quotas.iter().enumerate() {
                helper.take(index, quota.count.min(enough - helper.tally.placed));
            }
        }
        Goal::Fill => {
            // Positive numbers are ordered as their bits are.
            let turn =
                |index: usize, had: u64| Reverse((((had as f64 + 0.5) / quotas[index].share).to_bits(), index, had));
            let mut turns: BinaryHeap<_> = (0..quotas.len()).map(|index| turn(index, 0)).collect();
            while let Some(Reverse((_, index, had))) = turns.pop() {
                let room = limits::PLACEMENTS.saturating_sub(helper.world.crowd.placements().len() as u64);
                if turns.is_empty() {
                    helper.take(index, room);
                } else if room > 0 && helper.take(index, 1) {
                    turns.push(turn(index, had + 1));
                }
            }
        }
    }
    helper.tally
}

struct Helper<'h, 'w> {
    world: &'h mut World<'w>,
    generator: &'h mut dyn Generator,
    progress: &'h mut dyn FnMut(u64),
    batch: Vec<Candidate>,
    accepted: Vec<Candidate>,
    tally: Tally,
}

impl Helper<'_, '_> {
    /// Places `wanted` sprites of one quota. False if the generator ends first.
    fn take(&mut self, quota: usize, mut wanted: u64) -> bool {
        let mut size = FIRST_BATCH;
        while wanted > 0 {
            self.batch.clear();
            let made = self.generator.propose(self.world, quota, size, &mut self.batch);
            if made == 0 {
                return false;
            }
            let used = self.filter(wanted).unwrap_or(made);
            wanted -= self.accepted.len() as u64;
            self.tally.placed += self.accepted.len() as u64;
            self.generator.learn(self.world, quota, used, &self.accepted);
            (self.progress)(self.tally.placed);
            size = LAST_BATCH.min(size * 2);
        }
        true
    }

    /// Commits the batch's candidates that fit. If that makes `wanted`, returns how many throws it took.
    fn filter(&mut self, wanted: u64) -> Option<u32> {
        self.accepted.clear();
        for (index, candidate) in self.batch.iter().enumerate() {
            if let Some(Candidate { placement, .. }) = self.batch.get(index + LOOK_AHEAD) {
                let hashes = self.world.crowd.hashes(Group::Layer(placement.layer));
                hashes.iter().for_each(|hash| hash.prefetch(placement.pose.at));
            }
            self.tally.candidates += 1;
            if self.world.is_crowded(candidate.point, candidate.spacing.into())
                || !self.world.admits(&candidate.placement, &mut self.tally.pair_tests)
            {
                continue;
            }
            self.world.crowd.add(candidate.placement);
            self.world.mark(candidate.point);
            self.accepted.push(*candidate);
            if self.accepted.len() as u64 == wanted {
                return Some(candidate.throw + 1);
            }
        }
        None
    }
}
