//! Giving one leader after another its children, and those theirs.

use super::brood::Brood;
use crate::layout::{Kinship, Placement, Setup};
use crate::monitor::Cancel;
use crate::placement::plan::Plan;
use crate::placement::terms::Terms;
use crate::world::World;

/// The first children may leave no room for the last, so a family is tried this often: for a new
/// leader, and for one that was approved where it stands.
const NEW_TRIES: u32 = 3;
const KEPT_TRIES: u32 = 24;

/// How it went for one leader.
pub struct Family {
    pub leader: Placement,
    /// Its index, if it was there already.
    pub kept_as: Option<u32>,
    /// Its new members, parents first. A new leader is one of them.
    pub added: Vec<Placement>,
    pub is_whole: bool,
}

/// The layers of children in the groups that `leader` leads.
pub fn layers_under(setup: &Setup, leader: u16) -> Vec<u16> {
    let layers = setup.parentages().map(|rule| rule.layer);
    layers
        .filter(|&layer| setup.leader_of(layer) == leader)
        .collect()
}

/// Those layers with their plans, whose distances are measured to these placements.
pub fn measured(
    setup: &Setup,
    plans: &[Plan],
    leader: u16,
    placements: &[Placement],
) -> Vec<(u16, Plan)> {
    let layers = layers_under(setup, leader).into_iter();
    layers
        .map(|layer| (layer, plans[usize::from(layer)].measured(setup, placements)))
        .collect()
}

pub struct Nursery<'n> {
    broods: Vec<Brood<'n>>,
    cancel: &'n Cancel,
}

impl<'n> Nursery<'n> {
    pub fn new<'w: 'n>(
        world: &mut World<'w>,
        plans: &'n [(u16, Plan)],
        terms: &[Terms],
        cancel: &'n Cancel,
    ) -> Self {
        let broods = plans.iter().filter_map(|(layer, plan)| {
            let rule = world.setup.parentage(*layer)?;
            Some(Brood::new(world, rule, plan, terms[usize::from(*layer)]))
        });
        Self {
            broods: broods.collect(),
            cancel,
        }
    }

    /// Adds a new leader to the world with all its family, or else nothing.
    pub fn found(&mut self, world: &mut World, leader: Placement) -> Family {
        let mut family = Family {
            leader,
            kept_as: None,
            added: Vec::new(),
            is_whole: false,
        };
        if !world.admits(&leader, &mut 0) {
            return family;
        }
        let id = world.placements().len() as u32;
        world.index.add(leader);
        match self.try_often(world, id, None) {
            Some(members) => {
                family.added = [vec![leader], members].concat();
                family.is_whole = true;
            }
            None => world.index.hide(id),
        }
        family
    }

    /// Adds all that the family of a kept leader lacks, or else nothing.
    pub fn complete(&mut self, world: &mut World, id: u32, kinship: &Kinship) -> Family {
        let added = self.try_often(world, id, Some(kinship));
        Family {
            leader: world.placements()[id as usize],
            kept_as: Some(id),
            is_whole: added.is_some(),
            added: added.unwrap_or_default(),
        }
    }

    /// `kinship` is that of a kept family. Gives the new members.
    fn try_often(
        &mut self,
        world: &mut World,
        leader: u32,
        kinship: Option<&Kinship>,
    ) -> Option<Vec<Placement>> {
        let tries = if kinship.is_some() {
            KEPT_TRIES
        } else {
            NEW_TRIES
        };
        for attempt in 0..tries {
            let first_new = world.placements().len();
            if self.grow(world, leader, kinship, attempt) {
                return Some(world.placements()[first_new..].to_vec());
            }
            for id in first_new..world.placements().len() {
                let placement = world.placements()[id];
                world.index.hide(id as u32);
                self.broods
                    .iter_mut()
                    .for_each(|brood| brood.forget(&placement));
            }
        }
        None
    }

    /// Whether this sprite and all that descend from it now have their children.
    fn grow(
        &mut self,
        world: &mut World,
        parent: u32,
        kinship: Option<&Kinship>,
        attempt: u32,
    ) -> bool {
        let kept = kinship.map(|kinship| kinship.children(parent));
        let layer = world.placements()[parent as usize].layer;
        let first_new = world.placements().len() as u32;
        for brood in self
            .broods
            .iter_mut()
            .filter(|brood| brood.rule.parent == layer)
        {
            if !brood.bear(world, parent, kept, attempt, self.cancel) {
                return false;
            }
        }
        let mut new = first_new..world.placements().len() as u32;
        let mut kept = kept.into_iter().flatten();
        kept.all(|&child| self.grow(world, child, kinship, attempt))
            && new.all(|child| self.grow(world, child, None, attempt))
    }
}
