//! Placing a layer on trial, and proposing placements that were worked out beforehand.

use std::ops::Range;

use super::request::Request;
use crate::layout::Placement;
use crate::placement::generator::{Batch, Candidate, Generator, Throw};
use crate::placement::helper::{Goal, generate};
use crate::placement::quota::Quota;
use crate::placement::variant::Variant;
use crate::world::World;

/// What `generator` places. The world is left as it was.
pub fn trial(
    world: &mut World,
    request: Request,
    generator: &mut dyn Generator,
    goal: Goal,
) -> Vec<Placement> {
    let first_new = world.placements().len();
    generate(
        world,
        request.quotas,
        generator,
        goal,
        request.cancel,
        &mut |_| (),
    );
    world.drop_spacing_index();
    world.index.split_off(first_new)
}

/// Proposes given placements in random order, so that those left over are missed evenly.
pub struct Replay {
    /// What each quota has not yet proposed, from the back.
    lists: Vec<Vec<Placement>>,
}

impl Replay {
    pub fn new(request: Request, mut placements: Vec<Placement>) -> Self {
        request.stream.branch("replay").shuffle(&mut placements);
        let mut lists = vec![Vec::new(); request.quotas.len()];
        for placement in placements {
            if let Some(quota) = request.quota_of(&placement) {
                lists[quota].push(placement);
            }
        }
        Self { lists }
    }

    /// Proposes these for each quota, in no particular order.
    pub fn of_quotas(request: Request, mut lists: Vec<Vec<Placement>>) -> Self {
        lists.resize(request.quotas.len(), Vec::new());
        Self { lists }
    }

    /// Whether it has enough for every quota.
    pub fn meets(&self, quotas: &[Quota]) -> bool {
        self.lists
            .iter()
            .zip(quotas)
            .all(|(list, quota)| list.len() as u64 >= quota.count)
    }

    fn placement(&self, quota: usize, index: u32) -> Placement {
        let list = &self.lists[quota];
        list[list.len() - 1 - index as usize]
    }
}

impl Generator for Replay {
    fn propose(&mut self, _: &World, quota: usize, most: u32) -> Batch {
        Batch::scattered(most.min(self.lists[quota].len() as u32), None)
    }

    fn throw(&self, quota: usize, indices: Range<u32>, out: &mut Vec<Throw>) {
        out.extend(indices.map(|index| Throw {
            point: self.placement(quota, index).pose.at,
            variant: Variant::FIRST,
            index,
        }));
    }

    fn candidate(&self, _: &World, quota: usize, throw: Throw) -> Option<Candidate> {
        Some(Candidate {
            placement: self.placement(quota, throw.index),
            throw,
            spacing: 0.0,
            density: 1.0,
        })
    }

    fn learn(&mut self, _: &World, quota: usize, used: u32, _: &[Candidate]) {
        let list = &mut self.lists[quota];
        list.truncate(list.len() - used as usize);
    }
}
