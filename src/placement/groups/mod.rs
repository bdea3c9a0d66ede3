//! Groups: a parent with its children, to any depth, placed whole or not at all.
//!
//! The leading layer's strategy proposes where they go. Each of its sprites then gets its family at
//! once. For those that cannot, it is asked again, and kept from the places that have failed.

mod around;
mod brood;
mod nursery;

use nursery::{Family, Nursery};

use super::layer::place_layer;
use super::plan::Amount;
use super::report::LayerReport;
use super::revise::{Draft, Kept};
use super::terms::Terms;
use crate::error::Result;
use crate::geometry::Collider;
use crate::layout::{Kinship, Placement, Route, Setup};
use crate::monitor::{Cancel, Monitor};
use crate::world::{Closure, World};

/// Groups are given up when fewer than one in this many leaders gets its family...
const STALL: usize = 100;
/// ...of at least this many.
const REVIEWED_LEADERS: usize = 200;
const MOST_ROUNDS: usize = 400;

/// Adds to the draft the groups that `leader` leads. Gives the report of each of their layers.
pub fn place_groups(
    kept: &mut Kept,
    leader: u16,
    terms: &[Terms],
    monitor: &mut Monitor,
) -> Result<Vec<(u16, LayerReport)>> {
    kept.draft.note_new();
    let mut groups = Groups {
        kept,
        leader,
        terms,
        cancel: monitor.cancel,
        failures: Vec::new(),
    };
    let first_terms = groups.complete_kept();
    let (mut report, leaders) = groups.propose(first_terms, monitor)?;
    let is_fill = groups.kept.plans[usize::from(leader)].amount == Amount::Fill;
    let count = (!is_fill).then_some(report.requested);
    groups.raise_until_stalled(leaders, count)?;

    report.follow_with(groups.report(leader, count)?);
    let mut reports = vec![(leader, report)];
    for layer in nursery::layers_under(&groups.kept.setup, leader) {
        reports.push((layer, groups.report(layer, None)?));
    }
    Ok(reports)
}

struct Groups<'g> {
    kept: &'g mut Kept,
    leader: u16,
    /// Those of every layer.
    terms: &'g [Terms],
    cancel: &'g Cancel,
    /// Where leaders stood that got no family.
    failures: Vec<Collider>,
}

impl Groups<'_> {
    /// Gives the groups that are there already what they lack, and drops those that cannot have it.
    /// Returns the leading layer's terms after that.
    fn complete_kept(&mut self) -> Terms {
        let Kept {
            setup,
            plans,
            draft,
            ..
        } = &mut *self.kept;
        let kinship = Kinship::of(setup, &draft.placements);
        let plans = nursery::measured(setup, plans, self.leader, &draft.placements);
        let mut world = World::holding(setup, draft.placements.clone());
        let mut nursery = Nursery::new(&mut world, &plans, self.terms, self.cancel);
        let own = (0..)
            .zip(&draft.placements)
            .filter(|(_, one)| one.layer == self.leader);
        let families = own
            .map(|(id, _)| nursery.complete(&mut world, id, &kinship))
            .collect();
        let broken = add_whole(setup, draft, families);

        let groups = broken
            .iter()
            .filter_map(|&(id, _)| kinship.loose_group(id?, &draft.placements));
        let groups: Vec<Vec<u32>> = groups.collect();
        let leaders: Vec<Placement> = groups
            .iter()
            .map(|group| draft.placements[group[0] as usize])
            .collect();
        self.kept.remove(&groups.into_iter().flatten().collect());
        let mut terms = self.terms[usize::from(self.leader)];
        // Its own members may have been in the way, so a leader first starts afresh where it stood.
        let lost = if terms.forgoes_refill || leaders.is_empty() {
            leaders.len()
        } else {
            self.raise(&leaders)
        } as u64;
        if terms.forgoes_refill {
            self.kept.setup.layers[usize::from(self.leader)]
                .history
                .deleted += lost;
        } else if lost > 0 {
            terms.finished_at = None;
            if let Some(ceiling) = &mut terms.ceiling {
                ceiling.owed += lost;
            }
        }
        terms
    }

    /// Where the leading layer would put its new sprites.
    fn propose(
        &self,
        terms: Terms,
        monitor: &mut Monitor,
    ) -> Result<(LayerReport, Vec<Placement>)> {
        let Kept {
            setup,
            plans,
            draft,
            ..
        } = &*self.kept;
        let mut narrowed = setup.clone();
        if !self.failures.is_empty() {
            let name = &setup.layers[usize::from(self.leader)].name;
            narrowed.keep_out(name, self.failures.clone(), |layer| layer.name == *name);
        }
        let mut world = World::holding(&narrowed, draft.placements.clone());
        let plan = plans[usize::from(self.leader)].measured(setup, &draft.placements);
        // Nudges would be lost with this world.
        let terms = Terms {
            makes_room: false,
            ..terms
        };
        let report = place_layer(&mut world, self.leader, &plan, terms, monitor)?;
        Ok((
            report,
            world.placements()[draft.placements.len()..].to_vec(),
        ))
    }

    fn raise_until_stalled(
        &mut self,
        mut leaders: Vec<Placement>,
        count: Option<u64>,
    ) -> Result<()> {
        let mut tried = 0;
        let mut raised = 0;
        for _ in 0..MOST_ROUNDS {
            let failed = self.raise(&leaders);
            tried += leaders.len();
            raised += leaders.len() - failed;
            if failed == 0 || (tried >= REVIEWED_LEADERS && raised * STALL < tried) {
                break;
            }
            if tried >= REVIEWED_LEADERS {
                (tried, raised) = (0, 0);
            }
            let terms = Terms {
                is_rerolled: self.terms[usize::from(self.leader)].is_rerolled,
                ..Terms::making_up(count, failed as u64)
            };
            (_, leaders) = self.propose(terms, &mut Monitor::new(&mut |_| (), self.cancel))?;
        }
        Ok(())
    }

    /// Adds each of these that gets its family. Returns how many do not.
    fn raise(&mut self, leaders: &[Placement]) -> usize {
        let Kept {
            setup,
            plans,
            draft,
            ..
        } = &mut *self.kept;
        let with_leaders = [&draft.placements, leaders].concat();
        let plans = nursery::measured(setup, plans, self.leader, &with_leaders);
        let mut world = World::expecting(setup, &with_leaders);
        world.index.reset(draft.placements.clone());
        let mut nursery = Nursery::new(&mut world, &plans, self.terms, self.cancel);
        let families = leaders
            .iter()
            .map(|&leader| nursery.found(&mut world, leader))
            .collect();
        let failed = add_whole(setup, draft, families);
        self.failures.extend(failed.iter().map(|(_, leader)| {
            let discs = world.collider(leader).discs();
            Collider::Circle {
                center: discs.center,
                radius: discs.outer / 2.0,
            }
        }));
        failed.len()
    }

    /// How a layer stands, with nothing added.
    fn report(&self, layer: u16, count: Option<u64>) -> Result<LayerReport> {
        let Kept {
            setup,
            plans,
            draft,
            ..
        } = &*self.kept;
        let mut world = World::holding(setup, draft.placements.clone());
        let plan = plans[usize::from(layer)].measured(setup, &draft.placements);
        let terms = Terms::making_up(count, 0);
        place_layer(
            &mut world,
            layer,
            &plan,
            terms,
            &mut Monitor::new(&mut |_| (), self.cancel),
        )
    }
}

/// Adds the families that are whole and close no route. Gives the leaders of the others, each with
/// its index if it is in the draft.
fn add_whole(
    setup: &Setup,
    draft: &mut Draft,
    families: Vec<Family>,
) -> Vec<(Option<u32>, Placement)> {
    let (mut whole, mut failed): (Vec<_>, Vec<_>) = families.iter().partition(|one| one.is_whole);
    whole.retain(|family| !family.added.is_empty());
    if !whole.is_empty() {
        // One that is closed already fails the run for its own reason.
        let routes = setup.routes.iter();
        let open: Vec<&Route> = routes
            .filter(|route| Closure::is_open(setup, route, &draft.placements))
            .collect();
        let are_open = |placements: &[Placement]| {
            open.iter()
                .all(|route| Closure::is_open(setup, route, placements))
        };
        add_while(&mut draft.placements, &whole, &are_open, &mut failed);
        draft.note_new();
    }
    failed
        .iter()
        .map(|family| (family.kept_as, family.leader))
        .collect()
}

/// Adds the families in order, but for each that would make `test` fail. Those are found by halving.
fn add_while<'f>(
    placements: &mut Vec<Placement>,
    families: &[&'f Family],
    test: &dyn Fn(&[Placement]) -> bool,
    refused: &mut Vec<&'f Family>,
) {
    let before = placements.len();
    placements.extend(families.iter().flat_map(|family| &family.added));
    if test(placements) {
        return;
    }
    placements.truncate(before);
    if let [only] = families {
        return refused.push(only);
    }
    let (first, second) = families.split_at(families.len() / 2);
    add_while(placements, first, test, refused);
    add_while(placements, second, test, refused);
}
