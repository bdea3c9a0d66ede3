//! Judging one batch of throws, and committing those that fit.
//!
//! Threads only take work away. A throw that the world refuses at the start of a batch would be
//! refused in its turn too, so the result is that of judging one throw after another.

use std::ops::Range;

use rayon::prelude::*;

use super::exclusion::Exclusion;
use super::recent_cells::RecentCells;
use crate::placement::generator::{Batch, Candidate, Generator, Throw};
use crate::placement::quota::Quota;
use crate::world::{PREFETCH_BATCH, World};

/// Throws that one thread takes at a time: of circles, and of shapes that are slower to test.
pub const CIRCLE_CHUNK: u32 = 1024;
pub const SHAPE_CHUNK: u32 = 64;
/// Fewer chunks than this are not worth waking other threads for.
pub const PARALLEL_CHUNKS: u32 = 4;

/// Looking for throws that are sure to fail pays only once it takes more than this many to place one.
const CROWDED_THROWS: usize = 2;
/// Fitting throws that the world as a whole may refuse in a row, before a quota is given up. Each
/// costs far more than a miss.
const PATIENCE: u64 = 2048;

pub struct Filter<'f, 'w> {
    pub world: &'f mut World<'w>,
    quotas: &'f [Quota<'f>],
    /// What the last batch has placed.
    pub accepted: Vec<Candidate>,
    pub pair_tests: u64,
    /// Throws that fitted, but that the world as a whole refused.
    pub refused: u64,
    refused_in_a_row: u64,
    is_crowded: bool,
    /// What the sprites of this turn cover around their throws, and the zones that follow from it.
    covered_radius: Option<f64>,
    exclusion: Option<Exclusion>,
}

impl<'f, 'w> Filter<'f, 'w> {
    pub fn new(world: &'f mut World<'w>, quotas: &'f [Quota<'f>]) -> Self {
        Self {
            world,
            quotas,
            accepted: Vec::new(),
            pair_tests: 0,
            refused: 0,
            refused_in_a_row: 0,
            is_crowded: false,
            covered_radius: None,
            exclusion: None,
        }
    }

    /// Gets ready to place `wanted` sprites of a quota, from batches like the `first`.
    pub fn start_turn(&mut self, quota: usize, first: Batch, wanted: u64) {
        self.is_crowded = false;
        self.covered_radius = first.covered_radius;
        let radius = first.covered_radius.filter(|&radius| radius > 0.0);
        self.exclusion = radius.and_then(|radius| {
            let gap = self.world.least_gap_within(self.quotas[quota].layer)?;
            Exclusion::new(self.world.setup.canvas.size(), 2.0 * radius + gap, wanted)
        });
    }

    /// Places at most `wanted` sprites from the batch. Returns how many of its throws that took.
    pub fn run(
        &mut self,
        generator: &dyn Generator,
        quota: usize,
        mut batch: Batch,
        wanted: u64,
    ) -> u32 {
        if !batch.is_scattered || batch.covered_radius != self.covered_radius {
            self.exclusion = None;
        }
        if !self.is_crowded {
            batch.covered_radius = None;
        }
        self.accepted.clear();
        let last = if batch.is_scattered && self.is_worth_sharing(quota, batch) {
            self.judge_in_parallel(generator, quota, batch, wanted)
        } else {
            self.judge_in_turn(generator, quota, batch, wanted)
        };
        if let Some(exclusion) = &mut self.exclusion {
            exclusion.note(self.accepted.iter().map(|one| one.throw.point));
        }
        let used = last.map_or(batch.len, |last| last.index + 1);
        self.is_crowded = used as usize > CROWDED_THROWS * self.accepted.len();
        used
    }

    /// Whether the last batch ended for too many refusals. The next starts afresh.
    pub fn gives_up(&mut self) -> bool {
        let gives_up = self.refused_in_a_row == PATIENCE;
        self.refused_in_a_row %= PATIENCE;
        gives_up
    }

    /// Returns the throw that ends the batch, if any does.
    fn judge_in_turn(
        &mut self,
        generator: &dyn Generator,
        quota: usize,
        batch: Batch,
        wanted: u64,
    ) -> Option<Throw> {
        let layer = self.quotas[quota].layer;
        let chunks = self.map_clear_throws(generator, quota, batch, |_, throws, _| throws);
        for throws in chunks.iter().flat_map(|chunk| chunk.chunks(PREFETCH_BATCH)) {
            self.world
                .index
                .prefetch_for_search(layer, throws.iter().map(|throw| throw.point));
            for &throw in throws {
                if let Some(radius) = batch.covered_radius
                    && self
                        .world
                        .surely_blocks(layer, radius, throw.point, &mut self.pair_tests)
                {
                    continue;
                }
                if let Some(candidate) = generator.candidate(self.world, quota, throw)
                    && fits(self.world, &candidate, 0, &mut self.pair_tests)
                    && self.offer(&candidate, wanted)
                {
                    return Some(throw);
                }
            }
        }
        None
    }

    /// The same result, sooner. Every core judges against the world as it stands, and what that
    /// admits is judged again only if it lands near a sprite of the same batch.
    fn judge_in_parallel(
        &mut self,
        generator: &dyn Generator,
        quota: usize,
        batch: Batch,
        wanted: u64,
    ) -> Option<Throw> {
        let layer = self.quotas[quota].layer;
        let chunks = self.map_clear_throws(generator, quota, batch, |world, throws, pair_tests| {
            // Otherwise the search for clear throws has just read these cells.
            if batch.covered_radius.is_none() {
                let points = throws.iter().map(|throw| throw.point);
                world.index.prefetch_for_search(layer, points);
            }
            let mut admitted = Vec::with_capacity(throws.len());
            for throw in throws {
                if let Some(candidate) = generator.candidate(world, quota, throw)
                    && fits(world, &candidate, 0, pair_tests)
                {
                    admitted.push(candidate);
                }
            }
            admitted
        });
        let Some(mut exclusion) = self.exclusion.take() else {
            return self.commit(quota, &chunks, wanted);
        };
        // Committing leaves the other cores idle, so one of them marks the zones of the batch before.
        let (last, ()) = rayon::join(
            || self.commit(quota, &chunks, wanted),
            || exclusion.catch_up(),
        );
        self.exclusion = Some(exclusion);
        last
    }

    /// Adds in order those of the admitted candidates that still fit.
    fn commit(&mut self, quota: usize, chunks: &[Vec<Candidate>], wanted: u64) -> Option<Throw> {
        let layer = self.quotas[quota].layer;
        let first_new = self.world.placements().len() as u32;
        let admitted = chunks.iter().map(Vec::len).sum();
        let mut recent = RecentCells::new(self.world, &self.quotas[quota], admitted);
        for candidates in chunks.iter().flat_map(|chunk| chunk.chunks(PREFETCH_BATCH)) {
            self.world
                .index
                .prefetch_for_adding(layer, candidates.iter().map(|one| one.throw.point));
            for candidate in candidates {
                let at = candidate.placement.pose.at;
                let is_in_doubt = candidate.spacing > 0.0 || recent.may_reach(at);
                if is_in_doubt && !fits(self.world, candidate, first_new, &mut self.pair_tests) {
                    continue;
                }
                recent.add(at);
                if self.offer(candidate, wanted) {
                    return Some(candidate.throw);
                }
            }
        }
        None
    }

    /// Makes the batch's throws in chunks, drops those that are surely blocked, and maps the rest.
    fn map_clear_throws<T: Send>(
        &mut self,
        generator: &dyn Generator,
        quota: usize,
        batch: Batch,
        map: impl Fn(&World, Vec<Throw>, &mut u64) -> Vec<T> + Sync,
    ) -> Vec<Vec<T>> {
        let world = &*self.world;
        let layer = self.quotas[quota].layer;
        let work_on = |indices: Range<u32>| {
            let mut throws = Vec::with_capacity(indices.len());
            generator.throw(quota, indices, &mut throws);
            let mut pair_tests = 0;
            if let Some(radius) = batch.covered_radius {
                if let Some(exclusion) = &self.exclusion {
                    exclusion.retain_clear(&mut throws);
                }
                pair_tests = world.retain_clear(layer, radius, &mut throws, |throw| throw.point);
            }
            (map(world, throws, &mut pair_tests), pair_tests)
        };
        let results: Vec<(Vec<T>, u64)> = if self.is_worth_sharing(quota, batch) {
            let size = self.chunk_size(quota);
            let chunks = (0..batch.len.div_ceil(size)).into_par_iter();
            chunks
                .map(|chunk| work_on(chunk * size..batch.len.min((chunk + 1) * size)))
                .collect()
        } else {
            vec![work_on(0..batch.len)]
        };
        self.pair_tests += results
            .iter()
            .map(|(_, pair_tests)| pair_tests)
            .sum::<u64>();
        results.into_iter().map(|(chunk, _)| chunk).collect()
    }

    fn is_worth_sharing(&self, quota: usize, batch: Batch) -> bool {
        batch.len >= PARALLEL_CHUNKS * self.chunk_size(quota)
    }

    fn chunk_size(&self, quota: usize) -> u32 {
        if self.world.body(self.quotas[quota].sprite).is_round {
            CIRCLE_CHUNK
        } else {
            SHAPE_CHUNK
        }
    }

    /// Offers the world a candidate that fits. Returns whether that ends the batch.
    #[inline]
    fn offer(&mut self, candidate: &Candidate, wanted: u64) -> bool {
        if !self.world.try_add(candidate.placement) {
            self.refused += 1;
            self.refused_in_a_row += 1;
            return self.refused_in_a_row == PATIENCE;
        }
        self.refused_in_a_row = 0;
        self.world.add_spaced_point(candidate.throw.point);
        self.accepted.push(*candidate);
        self.accepted.len() as u64 == wanted
    }
}

/// The candidate is known to fit among the placements before `first_new`.
#[inline(always)]
fn fits(world: &World, candidate: &Candidate, first_new: u32, pair_tests: &mut u64) -> bool {
    !world.has_spaced_point_within(candidate.throw.point, candidate.spacing.into())
        && world.admits_since(&candidate.placement, first_new, pair_tests)
}
