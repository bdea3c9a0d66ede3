//! A fill under a mask: its greys are filled as if they were white, and then thinned by chance.

use std::collections::BTreeMap;

use super::replay::{Replay, rehearse_fill};
use super::{Brief, generator};
use crate::layout::{Placement, Strategy};
use crate::world::World;

/// The side of the patches that kept sprites are counted in, over the size of the largest sprite.
const PATCH: f64 = 6.0;

/// One square of the canvas, in sprites.
#[derive(Default)]
struct Patch {
    /// What the greys allow of the new ones.
    offered: f64,
    /// How many more the kept ones are than their own greys allow.
    excess: f64,
}

pub fn thinned_fill(strategy: Strategy, world: &mut World, brief: Brief) -> Replay {
    let white = Brief {
        domain: &brief.domain.whitened(),
        ..brief
    };
    let mut filler = generator(strategy, world, white);
    let packing = rehearse_fill(world, white, &mut *filler);

    let grey = |placement: &Placement| brief.domain.painted(placement.pose.at);
    let key = |placement: &Placement| {
        let at = placement.pose.at / (PATCH * brief.quotas[0].extent);
        (at.x as i64, at.y as i64)
    };
    let mut patches: BTreeMap<_, Patch> = BTreeMap::new();
    packing
        .iter()
        .for_each(|new| patches.entry(key(new)).or_default().offered += grey(new));
    brief
        .kept(world)
        .for_each(|kept| patches.entry(key(kept)).or_default().excess += 1.0 - grey(kept));
    // Chance left some patches thin and others dense, so topping up every thin one would darken the whole.
    let lacks = || patches.values().map(|patch| patch.offered - patch.excess);
    let overall = lacks().sum::<f64>() / lacks().filter(|&lack| lack > 0.0).sum::<f64>();
    let odds = |new: &Placement| {
        let Patch { offered, excess } = patches[&key(new)];
        grey(new) * (1.0 - excess / offered).max(0.0) * overall
    };

    let mut chance = brief.stream.branch("thinning");
    let mut left: Vec<_> = packing
        .iter()
        .copied()
        .filter(|new| chance.share() < odds(new))
        .collect();
    if left.is_empty() && brief.kept(world).next().is_none() {
        left.extend(packing.first());
    }
    Replay::new(brief, left)
}
