//! The strategies. Each is a generator of candidates, or one that hands over to another when it ends.

mod clustered;
mod grid;
mod groves;
mod growth;
mod lattice;
mod poisson;
mod random;
mod replay;
mod thinning;

use std::ops::Range;

pub use grid::open_sites;

use super::domain::Domain;
use super::generator::{Batch, Candidate, Generator, Throw};
use super::quota::Quota;
use super::stream::Stream;
use crate::layout::{Placement, Strategy};
use crate::placement::Plan;
use crate::world::World;

/// What a strategy is asked to do.
#[derive(Clone, Copy)]
pub struct Brief<'b> {
    pub plan: &'b Plan,
    pub domain: &'b Domain<'b>,
    pub quotas: &'b [Quota<'b>],
    /// For choices that belong to the whole layer.
    pub stream: &'b Stream,
    /// The layer's count, kept sprites included; none to fill.
    pub count: Option<u64>,
    /// The area that is open to the layer, or on a ground the length.
    pub free_area: f64,
}

impl Brief<'_> {
    /// The room that one sprite takes with its gap, on average.
    pub fn mean_room(&self, world: &World) -> f64 {
        self.domain
            .mean_room(world, self.quotas, self.domain.own_gap().unwrap_or(0.0))
    }

    /// What the layer has before it is placed.
    fn kept<'w>(&self, world: &'w World) -> impl Iterator<Item = &'w Placement> + use<'w> {
        let layer = self.quotas[0].layer;
        world
            .crowd
            .placements()
            .iter()
            .filter(move |placement| placement.layer == layer)
    }

    /// Starts to keep the layer's points apart by about `spacing`, from kept sprites too.
    fn spread(&self, world: &mut World, spacing: f64) {
        world.spread_by(Some(spacing));
        let kept: Vec<_> = self
            .kept(world)
            .map(|placement| world.crowd.figure(placement).discs().center)
            .collect();
        kept.into_iter().for_each(|point| world.mark(point));
    }

    /// The number of sprites that are still to be placed.
    fn wanted(&self) -> u64 {
        self.quotas.iter().map(|quota| quota.count).sum()
    }
}

/// The share of the free area that a strategy can be expected to cover.
pub fn expected_coverage(strategy: Strategy) -> f64 {
    match strategy {
        Strategy::Random => 0.45,
        Strategy::Grid => 0.64,
        Strategy::Clustered | Strategy::Poisson => 0.55,
    }
}

pub fn generator<'b>(
    strategy: Strategy,
    world: &mut World,
    brief: Brief<'b>,
) -> Box<dyn Generator + 'b> {
    // Spacing thins a fill of equal circles evenly. In any other, the smaller sprites would crowd into the greys.
    let is_equal_circles =
        brief.quotas.len() == 1 && world.crowd.body(brief.quotas[0].sprite).is_round;
    let is_spaced = strategy == Strategy::Grid || (is_equal_circles && !brief.domain.is_line());
    if brief.count.is_none() && brief.domain.has_greys() && !is_spaced {
        return Box::new(thinning::thinned_fill(strategy, world, brief));
    }
    match strategy {
        Strategy::Random => Box::new(random::Darts::following_mask(
            world,
            brief,
            brief.domain.clone(),
        )),
        Strategy::Grid => Box::new(grid::Grid::new(
            world,
            brief,
            brief.plan.lattice,
            brief.plan.jitter,
        )),
        Strategy::Clustered => clustered::generator(world, brief),
        Strategy::Poisson => poisson::generator(world, brief),
    }
}

/// One generator, and for each quota that it ends on, a second.
struct Relay<A, B> {
    first: A,
    second: B,
    handed_over: Vec<bool>,
}

impl<A: Generator, B: Generator> Relay<A, B> {
    fn new(brief: Brief, first: A, second: B) -> Self {
        Self {
            first,
            second,
            handed_over: vec![false; brief.quotas.len()],
        }
    }

    fn proposer(&self, quota: usize) -> &dyn Generator {
        if self.handed_over[quota] {
            &self.second
        } else {
            &self.first
        }
    }
}

impl<A: Generator, B: Generator> Generator for Relay<A, B> {
    fn propose(&mut self, world: &World, quota: usize, most: u32) -> Batch {
        let first = (!self.handed_over[quota])
            .then(|| self.first.propose(world, quota, most))
            .filter(|own| own.len > 0);
        self.handed_over[quota] = first.is_none();
        first.unwrap_or_else(|| self.second.propose(world, quota, most))
    }

    fn throw(&self, quota: usize, indices: Range<u32>, out: &mut Vec<Throw>) {
        self.proposer(quota).throw(quota, indices, out);
    }

    fn candidate(&self, world: &World, quota: usize, throw: Throw) -> Option<Candidate> {
        self.proposer(quota).candidate(world, quota, throw)
    }

    fn learn(&mut self, world: &World, quota: usize, used: u32, accepted: &[Candidate]) {
        let proposer: &mut dyn Generator = if self.handed_over[quota] {
            &mut self.second
        } else {
            &mut self.first
        };
        proposer.learn(world, quota, used, accepted);
    }
}
