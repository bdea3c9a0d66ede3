//! How many sprites each layer may gain, and which of its losses are for good.

use super::confine::former_rules;
use super::keep::Kept;
use super::request::Revision;
use super::sift::Cause;
use crate::layout::{Layer, Layout, Setup, Strategy};
use crate::monitor::Monitor;
use crate::placement::plan::{Amount, Plan};
use crate::placement::report::LayerReport;
use crate::placement::terms::{Ceiling, Terms};

/// The terms of each of the scene's layers. It notes in their histories what is to stay deleted.
pub fn terms(
    kept: &mut Kept,
    earlier: &Layout,
    revision: &Revision,
    monitor: &mut Monitor,
) -> Vec<Terms> {
    let mut all = Vec::new();
    for index in 0..kept.plans.len() as u16 {
        let name = &kept.setup.layers[usize::from(index)].name;
        let former = earlier
            .setup
            .layers
            .iter()
            .find(|former| former.name == *name);
        all.push(match former.filter(|_| !revision.redoes_all_of(index)) {
            Some(former) => {
                update_history(kept, index, earlier, revision);
                let refiller = Refiller {
                    kept,
                    index,
                    former,
                    earlier,
                    revision,
                };
                refiller.terms(monitor)
            }
            None => Terms {
                is_rerolled: former.is_some(),
                ..Terms::default()
            },
        });
    }
    all
}

fn update_history(kept: &mut Kept, index: u16, earlier: &Layout, revision: &Revision) {
    let layers = &kept.setup.layers;
    // What stood by a deleted sprite went with it.
    let bereaved = kept.losses.count(index, |cause| match *cause {
        Cause::Stranded(host) => {
            let host = earlier.setup.layer_named(&layers[usize::from(host)].name);
            host.is_some_and(|host| earlier.setup.layers[host].missing > 0)
        }
        _ => false,
    });
    let layer = &mut kept.setup.layers[usize::from(index)];
    if revision.forgoes_refill {
        let deleted = layer.missing.saturating_add(bereaved);
        layer.history.deleted = layer.history.deleted.saturating_add(deleted);
    }
    // An erasure that has left the scene is made up once the user says where.
    if revision
        .only
        .as_ref()
        .is_some_and(|only| !only.shapes.is_empty())
    {
        let erasures = revision.erasures.iter();
        let current = erasures.filter(|erasure| erasure.layers.contains(&index));
        (layer.history.erased).retain(|key, _| current.clone().any(|erasure| erasure.key == *key));
    }
}

struct Refiller<'r> {
    kept: &'r Kept,
    index: u16,
    former: &'r Layer,
    earlier: &'r Layout,
    revision: &'r Revision,
}

impl Refiller<'_> {
    fn layer(&self) -> &Layer {
        &self.kept.setup.layers[usize::from(self.index)]
    }

    fn amount(&self) -> Amount {
        self.kept.plans[usize::from(self.index)].amount
    }

    fn terms(&self, monitor: &mut Monitor) -> Terms {
        Terms {
            finished_at: (self.kept.is_unchanged && !self.regrows())
                .then_some(self.former.requested),
            count: self.keeps_its_count().then_some(self.former.requested),
            is_count_assumed: self.former.history.coverage.is_none(),
            ceiling: self.ceiling(monitor),
            is_rerolled: self.revision.redone.contains(&self.index)
                && self.kept.draft.count_of(self.index) == 0,
            makes_room: self.makes_room(),
            forgoes_refill: self.revision.forgoes_refill,
        }
    }

    /// Whether the user has said where sprites that were gone are to come back.
    fn regrows(&self) -> bool {
        let history = &self.layer().history;
        let has_place = self
            .revision
            .only
            .as_ref()
            .is_some_and(|only| !only.shapes.is_empty());
        history.erased.len() < self.former.history.erased.len()
            || (has_place
                && self.amount() == Amount::Fill
                && history.deleted.max(history.dropped) > 0)
    }

    /// Only a higher count is worth moving sprites that break no rule.
    fn makes_room(&self) -> bool {
        self.revision.settles
            && self.revision.only.is_none()
            && self.layer().strategy == Strategy::Packed
            && self.kept.losses.is_empty()
            && self.kept.altered.is_empty()
    }

    /// Whether a count that comes from the free area is to stay, although revising changed that area.
    fn keeps_its_count(&self) -> bool {
        let (now, then) = (&self.kept.setup, &self.earlier.setup);
        match self.amount() {
            Amount::Count(_) | Amount::Fill | Amount::PerParent => false,
            Amount::Spacing(_) => self.kept.is_unchanged && is_revised(then),
            Amount::Coverage(coverage) | Amount::Unstated(coverage) => {
                let has_lost = then.layers.iter().any(|layer| layer.missing > 0);
                let is_same = match self.former.history.coverage {
                    Some(former) => former == coverage,
                    None => {
                        (self.revision.forgoes_refill && has_lost) || self.has_changed_sprites()
                    }
                };
                is_same
                    && self.former.requested > 0
                    && !self.kept.restyled.contains(&self.index)
                    && now.obstacles.len() == then.obstacles.len()
                    && self.layer().regions().eq(self.former.regions())
                    && former_rules(then, now, self.layer()).is_none()
            }
        }
    }

    fn has_changed_sprites(&self) -> bool {
        !self.kept.altered.is_empty()
            || self
                .revision
                .redone
                .iter()
                .any(|&redone| redone != self.index)
    }

    fn ceiling(&self, monitor: &mut Monitor) -> Option<Ceiling> {
        let losses = &self.kept.losses;
        let redone = losses.count(self.index, |cause| *cause == Cause::Redone);
        let lost = losses.count(self.index, |_| true) + self.layer().missing;
        let is_redone = self.revision.redone.contains(&self.index);
        let up_to = |owed, may_rise: bool| Ceiling {
            owed,
            former_count: may_rise.then_some(self.former.requested),
        };
        if !self.amount().is_counted() {
            let is_closed =
                !is_redone && (self.revision.forgoes_refill || self.is_closed_fill(lost, monitor));
            return is_closed.then_some(up_to(0, false));
        }
        if self.revision.forgoes_refill {
            // A coverage also rises and falls with the free area, which is no wish for more.
            let may_rise = matches!(self.amount(), Amount::Count(_)) || losses.is_empty();
            return Some(up_to(redone, may_rise));
        }
        // A layer that was short of its count takes no chance on fresh throws far from the change.
        let is_local = self.revision.settles && self.revision.only.is_none();
        (is_local && self.was_short()).then_some(up_to(lost, true))
    }

    fn was_short(&self) -> bool {
        let history = &self.former.history;
        let had =
            self.kept.draft.count_of(self.index) + self.kept.losses.count(self.index, |_| true);
        let had = had
            .saturating_add(self.former.missing)
            .saturating_add(history.gone());
        had < self
            .former
            .requested
            .saturating_add(history.pins.len() as u64)
            && self.kept.plans[usize::from(self.index)].min_ratio < 1.0
            && had >= self.former.required
    }

    /// A fill would take the very spots of the sprites that are to stay gone.
    fn is_closed_fill(&self, lost: u64, monitor: &mut Monitor) -> bool {
        let layer = self.layer();
        let is_closed = self.amount() == Amount::Fill
            && self.revision.only.is_none()
            && (layer.history.deleted > 0 || layer.history.dropped > 0);
        if is_closed && lost > 0 {
            monitor.warn(&format!(
                "layer `{0}` is not filled again, since some of its sprites are to stay gone; \
                 say where with --only, or use --redo {0}",
                layer.name
            ));
        }
        is_closed
    }
}

fn is_revised(setup: &Setup) -> bool {
    setup.layers.iter().any(|layer| !layer.history.is_empty())
}

/// Notes in each layer how it came out, for `check` and for the next run.
pub fn close_books(kept: &mut Kept, reports: &[LayerReport], revision: &Revision) {
    let Kept {
        setup,
        plans,
        losses,
        ..
    } = kept;
    for (index, (layer, report)) in (0..).zip(setup.layers.iter_mut().zip(reports)) {
        layer.requested = report.requested;
        layer.required = report.required;
        layer.missing = 0;
        if revision.forgoes_refill && !revision.redone.contains(&index) {
            let history = &mut layer.history;
            history.dropped = if plans[usize::from(index)].amount.is_counted() {
                let due = (report.requested + report.pins).saturating_sub(history.excused());
                due.saturating_sub(report.placed)
            } else {
                history
                    .dropped
                    .saturating_add(losses.count(index, |_| true))
            };
        }
    }
    if is_revised(setup) {
        for (layer, plan) in setup.layers.iter_mut().zip(plans.iter()) {
            layer.history.coverage = coverage_of(plan);
        }
    }
}

fn coverage_of(plan: &Plan) -> Option<f64> {
    match plan.amount {
        Amount::Coverage(coverage) | Amount::Unstated(coverage) => Some(coverage),
        Amount::Count(_) | Amount::Fill | Amount::Spacing(_) | Amount::PerParent => None,
    }
}
