//! Dropping the sprites that break a rule, and saying why each went.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::Draft;
use crate::layout::{Flaw, Kinship, Placement, Setup};
use crate::world::{Closure, NearTarget, Violation, World};

/// Why a sprite was dropped.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// Its art, of this name, has left the scene.
    ArtGone(String),
    /// It is too close to a sprite of this layer.
    Crowded(u16),
    /// What it was near or under, of this layer, has gone or moved.
    Stranded(u16),
    /// It is on the wrong side of this region, or off its line or ground.
    Region(String),
    Canvas,
    Snap,
    Route(String),
    /// The user asked for it.
    Redone,
}

/// How many sprites each layer lost, by cause.
#[derive(Debug, Default)]
pub struct Losses(BTreeMap<(u16, Cause), u64>);

impl Losses {
    pub fn add(&mut self, layer: u16, cause: Cause) {
        *self.0.entry((layer, cause)).or_default() += 1;
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of(&self, layer: u16) -> impl Iterator<Item = (&Cause, u64)> + Clone {
        let own = self.0.iter().filter(move |((own, _), _)| *own == layer);
        own.map(|((_, cause), &count)| (cause, count))
    }

    /// How many of a layer's went for a cause that passes `test`.
    pub fn count(&self, layer: u16, test: impl Fn(&Cause) -> bool) -> u64 {
        let own = self.of(layer).filter(|(cause, _)| test(cause));
        own.map(|(_, count)| count).sum()
    }
}

impl Cause {
    /// Why a placement, which has the index `id` or is not in the world, breaks a rule. None if it does not.
    pub fn of(world: &World, placement: &Placement, id: u32) -> Option<Self> {
        // Its own rules tell more than the neighbours that it happens to have.
        if let Some(violation) = world.first_own_violation(placement) {
            return Some(Self::behind(world, placement, violation));
        }
        let mut cause = None;
        world.any_violation(placement, id, |violation| {
            cause = Some(Self::behind(world, placement, violation));
            true
        });
        cause
    }

    fn behind(world: &World, placement: &Placement, violation: Violation) -> Self {
        let layer = world.setup.layer(placement);
        let region = match violation {
            Violation::Gap(other) | Violation::SameGap(other) | Violation::ClearOf(other) => {
                return Self::Crowded(world.placements()[other.id as usize].layer);
            }
            Violation::Tuck(tuck) => return Self::Stranded(tuck.under),
            Violation::Snap { .. } => return Self::Snap,
            Violation::Near(near) => match near.target {
                NearTarget::Layer(host) => return Self::Stranded(host),
                NearTarget::Region(_) => layer.near.as_ref().map(|near| &near.to),
            },
            Violation::Barrier(barrier) => Some(&barrier.name),
            Violation::Ground => layer.ground.as_ref().map(|ground| &ground.region),
            Violation::Along(_) => layer.along.as_ref().map(|along| &along.region),
            Violation::Walls { .. }
            | Violation::Overhang(_)
            | Violation::OwnRepeat
            | Violation::Confined => None,
        };
        region.cloned().map_or(Self::Canvas, Self::Region)
    }
}

/// Leaves the sprites that are pinned or keep every rule.
pub fn sift(setup: &Setup, draft: &mut Draft, losses: &mut Losses) {
    drop_invalid(setup, draft, losses);
    // What is dropped for a group or a route may have been all that others were near.
    while drop_orphans(setup, draft, losses) || drop_closing(setup, draft, losses) {
        drop_invalid(setup, draft, losses);
    }
}

/// Pinned sprites have the right of way, and then earlier layers, which later ones may be near.
fn in_order_of_right(placements: &[Placement]) -> Vec<u32> {
    let mut order: Vec<u32> = (0..placements.len() as u32).collect();
    order.sort_by_key(|&index| {
        let placement = &placements[index as usize];
        (!placement.is_pinned(), placement.layer)
    });
    order
}

fn drop_invalid(setup: &Setup, draft: &mut Draft, losses: &mut Losses) {
    let mut world = World::expecting(setup, &draft.placements);
    let mut stays = vec![true; draft.placements.len()];
    for index in in_order_of_right(&draft.placements) {
        let placement = draft.placements[index as usize];
        let is_sure = placement.is_pinned() || world.admits(&placement, &mut 0);
        let cause = (!is_sure).then(|| Cause::of(&world, &placement, Draft::NEW));
        match cause.flatten() {
            None => world.index.add(placement),
            Some(cause) => {
                losses.add(placement.layer, cause);
                stays[index as usize] = false;
            }
        }
    }
    draft.retain(|index, _| stays[index]);
}

/// Drops the children that no parent has room for. Returns whether there were any.
fn drop_orphans(setup: &Setup, draft: &mut Draft, losses: &mut Losses) -> bool {
    let mut orphans = BTreeSet::new();
    for flaw in Kinship::of(setup, &draft.placements).flaws {
        if let Flaw::Orphan { child, rule } = flaw
            && !draft.placements[child as usize].is_pinned()
        {
            losses.add(rule.layer, Cause::Stranded(rule.parent));
            orphans.insert(child);
        }
    }
    draft.remove(&orphans);
    !orphans.is_empty()
}

/// Drops the few that close a route. Returns whether there were any.
fn drop_closing(setup: &Setup, draft: &mut Draft, losses: &mut Losses) -> bool {
    let before = draft.placements.len();
    for route in &setup.routes {
        let Some(closure) = Closure::of(setup, route, &draft.placements) else {
            continue;
        };
        draft.retain(|index, placement| {
            let goes = !placement.is_pinned() && closure.culprits.binary_search(&index).is_ok();
            if goes {
                losses.add(placement.layer, Cause::Route(route.name.clone()));
            }
            !goes
        });
    }
    draft.placements.len() < before
}
