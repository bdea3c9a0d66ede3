//! Nudging kept sprites that break a rule, so that few need be dropped.

use std::collections::BTreeMap;

use super::draft::Draft;
use super::sift::{Cause, Losses};
use crate::layout::Setup;
use crate::monitor::Cancel;
use crate::placement::plan::Plan;
use crate::relax::{Mover, Priorities, nudge};
use crate::world::World;

/// `altered` has the origin of each sprite that was swapped or resized, and how many times larger
/// it is now. Those keep their places, and others make way.
pub fn settle(
    setup: &Setup,
    plans: &[Plan],
    draft: &mut Draft,
    altered: &BTreeMap<u32, f64>,
    losses: &mut Losses,
    cancel: &Cancel,
) {
    let mut mover = Mover::new(World::holding(setup, draft.placements.clone()));
    let offenders = mover.offenders().into_iter();
    let mut causes: BTreeMap<u32, Cause> = offenders
        .filter_map(|id| Some((id, Cause::of(&mover.world, &mover.placement(id), id)?)))
        .collect();
    let origins = (0..).zip(&draft.origins);
    let changed: Vec<(u32, f64)> = origins
        .filter_map(|(id, origin)| Some((id, *altered.get(origin)?)))
        .collect();
    let turns_from: Vec<_> = plans.iter().map(Plan::turns_from).collect();
    let priorities = Priorities {
        changed: &changed,
        first_new: Draft::NEW,
        turns_from: &turns_from,
    };
    nudge(&mut mover, priorities, cancel);

    draft.placements.copy_from_slice(mover.world.placements());
    draft.retain(|index, placement| {
        let id = index as u32;
        if mover.is_removed(id) {
            let cause = causes
                .remove(&id)
                .unwrap_or(Cause::Crowded(placement.layer));
            losses.add(placement.layer, cause);
        }
        !mover.is_removed(id)
    });
}
