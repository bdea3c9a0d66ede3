//! Filling a layer on trial, and then proposing part of the result.

use std::ops::Range;

use super::Brief;
use crate::layout::Placement;
use crate::placement::generator::{Batch, Candidate, Generator, Throw};
use crate::placement::helper::{Goal, generate};
use crate::placement::quota::Quota;
use crate::world::World;

/// What `generator` fills the layer with. The world is left as it was.
pub fn rehearse_fill(
    world: &mut World,
    brief: Brief,
    generator: &mut dyn Generator,
) -> Vec<Placement> {
    let start = world.crowd.placements().len();
    generate(world, brief.quotas, generator, Goal::Fill, &mut |_| ());
    world.spread_by(None);
    world.crowd.split_off(start)
}

/// Proposes a packing's sprites in random order, so that those left over are missed evenly.
pub struct Replay {
    /// What each quota has not yet proposed, from the back.
    lists: Vec<Vec<Placement>>,
}

impl Replay {
    pub fn new(brief: Brief, mut packing: Vec<Placement>) -> Self {
        brief.stream.branch("replay").shuffle(&mut packing);
        let mut lists = vec![Vec::new(); brief.quotas.len()];
        for placement in packing {
            let mut quotas = brief.quotas.iter();
            let own = quotas.position(|quota| {
                quota.sprite == placement.sprite && quota.scales.span().low <= placement.pose.scale
            });
            own.into_iter()
                .for_each(|index| lists[index].push(placement));
        }
        Self { lists }
    }

    /// Whether it has enough for every quota.
    pub fn meets(&self, quotas: &[Quota]) -> bool {
        self.lists
            .iter()
            .zip(quotas)
            .all(|(list, quota)| list.len() as u64 >= quota.count)
    }
}

impl Generator for Replay {
    fn propose(&mut self, _: &World, quota: usize, most: u32) -> Batch {
        Batch::scattered(most.min(self.lists[quota].len() as u32), None)
    }

    fn throw(&self, quota: usize, indices: Range<u32>, out: &mut Vec<Throw>) {
        let next = self.lists[quota].iter().rev().skip(indices.start as usize);
        out.extend(indices.zip(next).map(|(index, placement)| Throw {
            point: placement.pose.at,
            look: 0,
            index,
        }));
    }

    fn candidate(&self, _: &World, quota: usize, throw: Throw) -> Option<Candidate> {
        let placement = *self.lists[quota].iter().nth_back(throw.index as usize)?;
        Some(Candidate {
            placement,
            throw,
            spacing: 0.0,
        })
    }

    fn learn(&mut self, _: &World, quota: usize, used: u32, _: &[Candidate]) {
        let list = &mut self.lists[quota];
        list.truncate(list.len() - used as usize);
    }
}
