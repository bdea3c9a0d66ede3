//! Giving kept sprites a layer's new tints.
//!
//! A layout stores only a checksum of a layer's settings, so its former tints are read off its
//! sprites. One that few of them have was set by hand, and stays.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::draft::luck;
use crate::colour::Tint;
use crate::field::Tinting;
use crate::layout::{Placement, Setup};
use crate::placement::plan::Plan;
use crate::placement::stream::Stream;

/// A tint was set by hand if it is this many times rarer than the layer's are on average.
const RARITY: usize = 4;
/// With this many sprites for each tint, one that none of them has must be new.
const AMPLE_SAMPLE: usize = 8;
/// A tinting has changed if more than one sprite in this many disagrees with it.
const DISAGREEING: usize = 20;
/// The former order of the tints is sought among at most this many: that of five.
const MOST_ORDERS: usize = 120;

/// What came of retinting a layer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Retinted {
    Nothing,
    /// Other settings may have changed as well.
    Some,
    /// The tints are all that has changed.
    Exactly,
}

/// For a layer whose recipe may no longer be the `former` one.
pub fn retint(
    setup: &Setup,
    layer: u16,
    plan: &Plan,
    former: &str,
    all: &mut [Placement],
) -> Retinted {
    let tinting = plan.measured(setup, all).variation.tinting;
    let mut own: Vec<&mut Placement> = all.iter_mut().filter(|one| one.layer == layer).collect();
    if let Some(tinting) = tinting {
        return follow(&tinting, &mut own);
    }
    let Some(change) = Change::find(plan, former, &own) else {
        return Retinted::Nothing;
    };
    let stream = Stream::new(&[&setup.seed, "retint"]);
    for placement in own {
        placement.tint = change.tint_of(placement, &plan.tints, &stream);
    }
    if change.is_exact {
        Retinted::Exactly
    } else {
        Retinted::Some
    }
}

fn follow(tinting: &Tinting, own: &mut [&mut Placement]) -> Retinted {
    let disagreeing = own.iter().filter(|one| one.tint != tinting.at(one.pose.at));
    if disagreeing.count() * DISAGREEING <= own.len() {
        return Retinted::Nothing;
    }
    for placement in own {
        placement.tint = tinting.at(placement.pose.at);
    }
    Retinted::Some
}

/// How one list of tints became another.
struct Change {
    /// The tints that have left the list. One with no successor gives way to any.
    successors: BTreeMap<Tint, Option<Tint>>,
    /// New tints that succeed none, and take their share from all.
    extra: Vec<Tint>,
    is_exact: bool,
}

impl Change {
    fn find(plan: &Plan, former: &str, own: &[&mut Placement]) -> Option<Self> {
        let mut counts: BTreeMap<Tint, usize> = BTreeMap::new();
        for placement in own {
            *counts.entry(placement.tint).or_default() += 1;
        }
        let mut departed: Vec<Tint> = counts.keys().copied().collect();
        departed.retain(|tint| !plan.tints.contains(tint));
        departed.sort_by_key(|tint| Reverse(counts[tint]));
        let mut arrived: Vec<Tint> = Vec::new();
        for tint in &plan.tints {
            if !counts.contains_key(tint) && !arrived.contains(tint) {
                arrived.push(*tint);
            }
        }
        let is_common =
            |tint: &Tint| counts[tint] > 1 && counts[tint] * counts.len() * RARITY > own.len();
        let common = departed.iter().filter(|tint| is_common(tint)).count();
        let most_paired = departed.len().min(arrived.len());
        // In a small layer, a tint of the list may be as rare as one that was set by hand.
        let exact = (common.min(most_paired)..=most_paired).find_map(|paired| {
            let (successors, extra) = arrived.split_at(paired);
            let order = former_order(plan, former, &departed[..paired], successors, extra)?;
            Some(Self::new(&order, &arrived, true))
        });
        let change = exact.unwrap_or_else(|| {
            if own.len() >= AMPLE_SAMPLE * plan.tints.len() {
                return Self::new(&departed[..common], &arrived, false);
            }
            let departed = &departed[..common.max(most_paired)];
            Self::new(
                departed,
                &arrived[..departed.len().min(arrived.len())],
                false,
            )
        });
        (!change.successors.is_empty() || !change.extra.is_empty()).then_some(change)
    }

    /// Pairs them in their order.
    fn new(departed: &[Tint], arrived: &[Tint], is_exact: bool) -> Self {
        let mut arrived = arrived.iter().copied();
        Self {
            successors: departed
                .iter()
                .map(|&tint| (tint, arrived.next()))
                .collect(),
            extra: arrived.collect(),
            is_exact,
        }
    }

    fn tint_of(&self, placement: &Placement, tints: &[Tint], stream: &Stream) -> Tint {
        let drawn = tints[luck(stream, placement).below(tints.len())];
        let successor = self.successors.get(&placement.tint);
        let is_by_hand = successor.is_none() && !tints.contains(&placement.tint);
        match successor {
            _ if is_by_hand => placement.tint,
            _ if self.extra.contains(&drawn) => drawn,
            Some(successor) => successor.unwrap_or(drawn),
            None => placement.tint,
        }
    }
}

/// The order in which the `departed` tints, in the places of the `arrived` ones, give the former
/// recipe. There is one only if no other setting has changed.
fn former_order(
    plan: &Plan,
    former: &str,
    departed: &[Tint],
    arrived: &[Tint],
    extra: &[Tint],
) -> Option<Vec<Tint>> {
    let mut trial = plan.clone();
    let orders = (1..=departed.len()).try_fold(1, usize::checked_mul);
    let orders = orders.filter(|&orders| orders <= MOST_ORDERS).unwrap_or(1);
    let mut orders = (0..orders).map(|number| permutation(departed, number));
    orders.find(|order| {
        let stayed = plan.tints.iter().filter(|tint| !extra.contains(tint));
        let tints = stayed.map(|tint| {
            let place = arrived.iter().position(|new| new == tint);
            place.map_or(*tint, |place| order[place])
        });
        trial.tints = tints.collect();
        trial.recipe() == former
    })
}

/// The permutation of this number, in the factorial number system.
fn permutation(tints: &[Tint], mut number: usize) -> Vec<Tint> {
    let mut left = tints.to_vec();
    let mut order = Vec::new();
    while !left.is_empty() {
        let choices = left.len();
        order.push(left.remove(number % choices));
        number /= choices;
    }
    order
}
