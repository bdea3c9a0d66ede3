//! What a revision did to each sprite.

use std::collections::BTreeMap;

use super::draft::Draft;
use super::request::Revision;
use crate::layout::{Layout, Placement, Setup};
use crate::placement::report::{Changes, LayerReport};

/// A drawn size has changed if it is off by more than this fraction, which rounding never is.
const SIZE_TOLERANCE: f64 = 1e-4;

/// What a revised layout was before.
#[derive(Clone, Debug)]
pub struct Lineage {
    /// The kept layout. Without one, the layout as it was placed, before its pins and erasures.
    pub earlier: Layout,
    /// For each placement, its index in that, or [`Draft::NEW`].
    origins: Vec<u32>,
}

impl Lineage {
    pub(in crate::placement) fn new(earlier: Layout, origins: Vec<u32>) -> Self {
        Self { earlier, origins }
    }

    /// Whether this can be its layout. A program may have put another in its place.
    pub fn describes(&self, layout: &Layout) -> bool {
        self.origins.len() == layout.placements.len()
    }

    /// The index that a placement had; none if it is new.
    pub fn origin(&self, index: usize) -> Option<usize> {
        let origin = *self.origins.get(index)?;
        (origin != Draft::NEW).then_some(origin as usize)
    }

    /// Each of the layout's placements, with what it was.
    pub fn pairs<'l>(
        &'l self,
        layout: &'l Layout,
    ) -> impl Iterator<Item = (&'l Placement, Option<&'l Placement>)> {
        let placements = layout.placements.iter().enumerate();
        placements.map(|(index, new)| {
            let old = self
                .origin(index)
                .map(|origin| &self.earlier.placements[origin]);
            (new, old)
        })
    }

    /// The earlier placements that have gone.
    pub fn dropped(&self) -> impl Iterator<Item = &Placement> {
        let mut stays = vec![false; self.earlier.placements.len()];
        for &origin in self.origins.iter().filter(|&&origin| origin != Draft::NEW) {
            stays[origin as usize] = true;
        }
        let all = self.earlier.placements.iter().zip(stays);
        all.filter_map(|(placement, stays)| (!stays).then_some(placement))
    }

    /// Whether a placement has other art than it had, another drawn size, or another tint.
    pub fn alterations(&self, setup: &Setup, new: &Placement, old: &Placement) -> [bool; 3] {
        let art = setup.sprite(new);
        let old_art = self.earlier.setup.sprite(old);
        let is_swapped = art.name != old_art.name && !art.shares_art_with(old_art);
        let is_resized = new.pose.scale != old.pose.scale && {
            let size = art.solid_bounds().longer_side() * new.pose.scale;
            let old_size = old_art.solid_bounds().longer_side() * old.pose.scale;
            let is_resampled = !is_swapped && art.rect() != old_art.rect();
            !is_resampled && (size / old_size - 1.0).abs() > SIZE_TOLERANCE
        };
        [is_swapped, is_resized, new.tint != old.tint]
    }

    /// Gives each report its changes.
    pub(in crate::placement) fn account(&self, layout: &Layout, reports: &mut [LayerReport]) {
        let mut all = vec![Changes::default(); layout.setup.layers.len()];
        for (new, old) in self.pairs(layout) {
            let changes = &mut all[usize::from(new.layer)];
            let Some(old) = old else {
                changes.added += 1;
                continue;
            };
            if new.pose.stands_as(&old.pose) {
                changes.kept += 1;
            } else {
                changes.nudged += 1;
            }
            let [is_swapped, is_resized, is_retinted] = self.alterations(&layout.setup, new, old);
            changes.swapped += u64::from(is_swapped);
            changes.resized += u64::from(is_resized);
            changes.retinted += u64::from(is_retinted);
        }
        let formers = self.earlier.setup.layers.iter();
        let layers: Vec<_> = formers
            .map(|old| layout.setup.layer_named(&old.name))
            .collect();
        for old in self.dropped() {
            if let Some(layer) = layers[usize::from(old.layer)] {
                all[layer].dropped += 1;
            }
        }
        for (report, changes) in reports.iter_mut().zip(all) {
            report.changes = Some(changes);
        }
    }
}

/// A sprite that is redone just as it was, alone or with its group, is the same sprite, and keeps its place in the list.
pub fn recognise_redone(draft: &mut Draft, setup: &Setup, earlier: &Layout, revision: &Revision) {
    if revision.redone.is_empty() && !setup.has_groups() {
        return;
    }
    let spot = |one: &Placement| [one.pose.at.x, one.pose.at.y].map(f64::to_bits);
    let mut gone: BTreeMap<u32, &Placement> = (0..).zip(&earlier.placements).collect();
    for origin in &draft.origins {
        gone.remove(origin);
    }
    let mut gone: BTreeMap<_, _> = gone
        .into_iter()
        .map(|(origin, old)| (spot(old), origin))
        .collect();
    for (new, origin) in draft.placements.iter().zip(&mut draft.origins) {
        if *origin == Draft::NEW
            && let Some(found) = gone.remove(&spot(new))
        {
            let old = &earlier.placements[found as usize];
            let is_same = old.pose == new.pose
                && earlier.setup.layer(old).name == setup.layer(new).name
                && earlier.setup.sprite(old).name == setup.sprite(new).name;
            if is_same {
                *origin = found;
            }
        }
    }
    let mut entries: Vec<_> = draft
        .placements
        .drain(..)
        .zip(draft.origins.drain(..))
        .collect();
    entries.sort_by_key(|&(_, origin)| origin);
    (draft.placements, draft.origins) = entries.into_iter().unzip();
}

/// Warns of options that came to nothing.
pub fn warnings(reports: &[LayerReport], revision: &Revision) -> Vec<String> {
    let is_same = |report: &LayerReport| {
        report
            .changes
            .is_some_and(|own| own.added + own.dropped == 0)
    };
    let mut warnings = Vec::new();
    if revision.only.is_some() && revision.redone.is_empty() {
        let has_none = reports
            .iter()
            .filter_map(|report| report.changes)
            .all(|own| own.added == 0);
        if has_none {
            warnings.push(
                "--only added nothing: no layer that lacks sprites has room there; raise a count, or add --redo".into(),
            );
        }
    }
    for &layer in &revision.redone {
        let report = &reports[usize::from(layer)];
        if is_same(report) {
            let name = &report.name;
            warnings.push(format!(
                "layer `{name}` was redone just as it was; for another try, give it another seed"
            ));
        }
    }
    warnings
}
