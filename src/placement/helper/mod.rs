//! The one helper: it asks a generator, asks the world, and commits what fits, first come first served.

mod recent;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rayon::prelude::*;
use recent::Recent;

use super::generator::{Batch, Candidate, Generator, Throw};
use super::quota::Quota;
use crate::limits;
use crate::world::{BURST, World};

/// Batches double from the first size to the last for as long as a quota's turn lasts.
const FIRST_BATCH: u32 = 8;
const LAST_BATCH: u32 = 1 << 16;
/// Throws that one thread takes at a time: of circles, and of shapes that are slower to test.
const ROUND_SHARE: u32 = 1024;
const SHAPED_SHARE: u32 = 64;
/// Fewer shares than this are not worth waking other threads for.
const SHARES: u32 = 4;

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
    let mut helper = Helper {
        world,
        quotas,
        generator,
        progress,
        accepted: Vec::new(),
        tally: Tally::default(),
    };
    match goal {
        Goal::Counts { enough } => {
            for (index, quota) in quotas.iter().enumerate() {
                helper.take(index, quota.count.min(enough - helper.tally.placed));
            }
        }
        Goal::Fill => {
            // Positive numbers are ordered as their bits are.
            let turn = |index: usize, had: u64| {
                Reverse((
                    ((had as f64 + 0.5) / quotas[index].share).to_bits(),
                    index,
                    had,
                ))
            };
            let mut turns: BinaryHeap<_> = (0..quotas.len()).map(|index| turn(index, 0)).collect();
            while let Some(Reverse((_, index, had))) = turns.pop() {
                let room =
                    limits::PLACEMENTS.saturating_sub(helper.world.crowd.placements().len() as u64);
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
    quotas: &'h [Quota<'h>],
    generator: &'h mut dyn Generator,
    progress: &'h mut dyn FnMut(u64),
    accepted: Vec<Candidate>,
    tally: Tally,
}

impl Helper<'_, '_> {
    /// Places `wanted` sprites of one quota. False if the generator ends first.
    fn take(&mut self, quota: usize, mut wanted: u64) -> bool {
        let (mut size, mut is_crowded) = (FIRST_BATCH, false);
        while wanted > 0 {
            let mut batch = self.generator.propose(self.world, quota, size);
            if batch.len == 0 {
                return false;
            }
            batch.core = batch.core.filter(|_| is_crowded);
            self.accepted.clear();
            let last = if batch.is_scattered && batch.len >= SHARES * self.share(quota) {
                self.filter_ahead(quota, batch, wanted)
            } else {
                self.filter_in_turn(quota, batch, wanted)
            };
            let (used, placed) = (
                last.map_or(batch.len, |last| last.index + 1),
                self.accepted.len() as u64,
            );
            wanted -= placed;
            self.tally.placed += placed;
            self.tally.candidates += u64::from(used);
            self.generator
                .learn(self.world, quota, used, &self.accepted);
            (self.progress)(self.tally.placed);
            // While most throws are accepted, looking for those that are sure to fail is wasted work.
            (size, is_crowded) = (LAST_BATCH.min(size * 2), u64::from(used) > 2 * placed);
        }
        true
    }

    /// Judges each throw in its turn. Returns the one that makes `wanted`, if any does.
    fn filter_in_turn(&mut self, quota: usize, batch: Batch, wanted: u64) -> Option<Throw> {
        let layer = self.quotas[quota].layer;
        let shares = self.sifted(quota, batch, |_, _, throws, _| throws);
        for burst in shares.iter().flat_map(|throws| throws.chunks(BURST)) {
            self.world
                .crowd
                .prefetch(layer, burst.iter().map(|throw| throw.point));
            for &throw in burst {
                let (world, pair_tests) = (&*self.world, &mut self.tally.pair_tests);
                if !batch
                    .core
                    .is_some_and(|core| world.surely_blocks(layer, core, throw.point, pair_tests))
                    && let Some(candidate) = self.generator.candidate(world, quota, throw)
                    && fits(world, &candidate, pair_tests)
                    && self.accept(&candidate) == wanted
                {
                    return Some(throw);
                }
            }
        }
        None
    }

    /// The same result, sooner: throws are judged on every core against the world as it stands. What that refuses
    /// would be refused in its turn too, and what it admits can only be in the way of this batch's own sprites.
    fn filter_ahead(&mut self, quota: usize, batch: Batch, wanted: u64) -> Option<Throw> {
        let layer = self.quotas[quota].layer;
        let shares = self.sifted(quota, batch, |world, generator, throws, pair_tests| {
            let mut candidates = Vec::with_capacity(throws.len());
            candidates.extend(
                throws
                    .into_iter()
                    .filter_map(|throw| generator.candidate(world, quota, throw)),
            );
            if batch.core.is_none() {
                world.crowd.prefetch(
                    layer,
                    candidates.iter().map(|candidate| candidate.throw.point),
                );
            }
            candidates.retain(|candidate| fits(world, candidate, pair_tests));
            candidates
        });
        let mut recent = Recent::new(
            self.world,
            &self.quotas[quota],
            shares.iter().map(Vec::len).sum(),
        );
        for burst in shares
            .iter()
            .flat_map(|candidates| candidates.chunks(BURST))
        {
            self.world
                .crowd
                .prefetch_homes(layer, burst.iter().map(|candidate| candidate.throw.point));
            for candidate in burst {
                let at = candidate.placement.pose.at;
                let is_in_doubt = candidate.spacing > 0.0 || recent.may_reach(at);
                if is_in_doubt && !fits(self.world, candidate, &mut self.tally.pair_tests) {
                    continue;
                }
                recent.add(at);
                if self.accept(candidate) == wanted {
                    return Some(candidate.throw);
                }
            }
        }
        None
    }

    /// Makes the batch's throws in shares, drops those that the hashes are sure of, and lets `then` see the rest.
    fn sifted<T: Send>(
        &mut self,
        quota: usize,
        batch: Batch,
        then: impl Fn(&World, &dyn Generator, Vec<Throw>, &mut u64) -> Vec<T> + Sync,
    ) -> Vec<Vec<T>> {
        let (world, generator, layer) = (&*self.world, &*self.generator, self.quotas[quota].layer);
        let sift = |indices: Range<u32>| {
            let mut throws = Vec::with_capacity(indices.len());
            generator.throw(quota, indices, &mut throws);
            let mut pair_tests = batch.core.map_or(0, |core| {
                world.sift(layer, core, &mut throws, |throw| throw.point)
            });
            (then(world, generator, throws, &mut pair_tests), pair_tests)
        };
        let share = self.share(quota);
        let (shares, pair_tests): (Vec<_>, Vec<u64>) = if batch.len < SHARES * share {
            [sift(0..batch.len)].into_iter().unzip()
        } else {
            let firsts = (0..batch.len).into_par_iter().step_by(share as usize);
            firsts
                .map(|first| sift(first..batch.len.min(first + share)))
                .unzip()
        };
        self.tally.pair_tests += pair_tests.iter().sum::<u64>();
        shares
    }

    fn share(&self, quota: usize) -> u32 {
        if self.world.crowd.body(self.quotas[quota].sprite).is_round {
            ROUND_SHARE
        } else {
            SHAPED_SHARE
        }
    }

    /// Returns how many the batch has placed.
    #[inline]
    fn accept(&mut self, candidate: &Candidate) -> u64 {
        self.world.crowd.add(candidate.placement);
        self.world.mark(candidate.throw.point);
        self.accepted.push(*candidate);
        self.accepted.len() as u64
    }
}

#[inline]
fn fits(world: &World, candidate: &Candidate, pair_tests: &mut u64) -> bool {
    !world.is_crowded(candidate.throw.point, candidate.spacing.into())
        && world.admits(&candidate.placement, pair_tests)
}
