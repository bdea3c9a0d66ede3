//! Bringing exact layers back to their counts, once pins and erasures have had their way.

use std::collections::{BTreeMap, BTreeSet};

use super::keep::Kept;
use super::request::Revision;
use crate::layout::{Confinement, Kinship, Setup};
use crate::placement::report::LayerReport;

/// Where a layer has more than it asks for, its latest loose sprites go, each with its group.
pub fn drop_surplus(kept: &mut Kept, reports: &[LayerReport]) {
    let placements = &kept.draft.placements;
    let kinship = Kinship::of(&kept.setup, placements);
    let mut gone = BTreeSet::new();
    for ((index, layer), report) in (0..).zip(&kept.setup.layers).zip(reports) {
        if !layer.is_exact {
            continue;
        }
        let surplus = kept.draft.count_of(index).saturating_sub(report.requested);
        let latest_first = (0..placements.len() as u32).rev();
        let own = latest_first.filter(|&id| placements[id as usize].layer == index);
        let groups = own.filter_map(|id| kinship.loose_group(id, placements));
        gone.extend(groups.take(surplus as usize).flatten());
    }
    kept.remove(&gone);
}

/// What keeps each layer's new sprites out of the places where it was erased.
pub fn erased_areas(setup: &Setup, revision: &Revision) -> BTreeMap<String, Confinement> {
    let mut confinements = BTreeMap::new();
    for erasure in &revision.erasures {
        for &layer in &erasure.layers {
            let name = setup.layers[usize::from(layer)].name.clone();
            let confinement = confinements.entry(name).or_insert(Confinement {
                open: None,
                closed: Vec::new(),
            });
            confinement.closed.extend_from_slice(&erasure.shapes);
        }
    }
    confinements
}
