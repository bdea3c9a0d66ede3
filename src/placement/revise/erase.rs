//! Taking out the sprites in a region, or a share of them. Nothing moves.

use std::collections::BTreeSet;

use super::draft::{Draft, luck};
use super::request::Erasure;
use super::sift::{Losses, sift};
use crate::geometry::Region;
use crate::layout::{Erased, Kinship, Layer, Setup};
use crate::placement::stream::Stream;

/// Each layer's history notes what it has lost. A group goes as one, and one with a pinned sprite stays.
pub fn erase(setup: &mut Setup, draft: &mut Draft, erasure: &Erasure) {
    let topology = setup.canvas.topology();
    let region = Region::new(&erasure.shapes, &topology.shifts());
    let mut within: Vec<Vec<usize>> = vec![Vec::new(); setup.layers.len()];
    let kinship = Kinship::of(setup, &draft.placements);
    let mut layers: BTreeSet<u16> = BTreeSet::new();
    for &layer in &erasure.layers {
        layers.extend([layer, setup.leader_of(layer)]);
    }
    let mut leaders = BTreeSet::new();
    for (id, placement) in (0..).zip(&draft.placements) {
        if erasure.layers.contains(&placement.layer)
            && region.reaches(topology.home(placement.pose.at), 0.0)
            && let Some(group) = kinship.loose_group(id, &draft.placements)
        {
            leaders.insert(group[0] as usize);
        }
    }
    for index in leaders {
        within[usize::from(draft.placements[index].layer)].push(index);
    }
    let stream = Stream::new(&[&setup.seed, "erase"]);
    let mut goes = vec![false; draft.placements.len()];
    for layer in layers {
        let mut own = std::mem::take(&mut within[usize::from(layer)]);
        let erased = record(&mut setup.layers[usize::from(layer)], erasure);
        let count =
            (further_share(erased.share, erasure.share) * own.len() as f64).round() as usize;
        if (1..own.len()).contains(&count) {
            // A greater share takes the same sprites, and more.
            own.sort_by_cached_key(|&index| luck(&stream, &draft.placements[index]).word());
        }
        for &index in &own[..count] {
            for member in kinship.family(index as u32) {
                goes[member as usize] = true;
            }
        }
        erased.share = erased.share.max(erasure.share);
        erased.count = erased.count.saturating_add(count as u64);
    }
    draft.retain(|index, _| !goes[index]);
    if goes.contains(&true) {
        erase_stranded(setup, draft, erasure);
    }
}

fn record<'l>(layer: &'l mut Layer, erasure: &Erasure) -> &'l mut Erased {
    layer.history.erased.entry(erasure.key.clone()).or_default()
}

/// The share of what is left that must go, for a thinning by `done` to become one by `wanted`.
fn further_share(done: f64, wanted: f64) -> f64 {
    if wanted == 1.0 {
        1.0
    } else if wanted > done {
        (wanted - done) / (1.0 - done)
    } else {
        0.0
    }
}

/// What was near an erased sprite, or tucked under one, goes with it.
fn erase_stranded(setup: &mut Setup, draft: &mut Draft, erasure: &Erasure) {
    if !setup
        .layers
        .iter()
        .any(|layer| layer.near.is_some() || layer.tuck.is_some())
    {
        return;
    }
    let mut losses = Losses::default();
    sift(setup, draft, &mut losses);
    for (index, layer) in (0..).zip(&mut setup.layers) {
        let count = losses.count(index, |_| true);
        if count > 0 {
            let erased = record(layer, erasure);
            erased.count = erased.count.saturating_add(count);
        }
    }
}
