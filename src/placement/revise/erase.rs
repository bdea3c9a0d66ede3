//! Taking out the sprites in a region, or a share of them. Nothing moves.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::{Draft, luck};
use super::request::Erasure;
use super::sift::{Losses, sift};
use crate::geometry::{BoxTree, Point, Rect, Region};
use crate::layout::{Erased, Kinship, Layer, Placement, Setup};
use crate::placement::stream::Stream;

/// Each layer's history notes what it has lost. A group goes as one, and one with a pinned sprite stays.
pub fn erase(setup: &mut Setup, draft: &mut Draft, erasures: &[Erasure]) {
    if erasures.is_empty() {
        return;
    }
    let mut eraser = Eraser::new(setup, &draft.placements);
    for (number, erasure) in erasures.iter().enumerate() {
        eraser.apply(setup, erasure, number);
    }
    let Eraser {
        pivots, erased_by, ..
    } = eraser;
    let gone = pivots.items().iter();
    let gone = gone.filter_map(|&(at, id)| Some((at, &erasures[erased_by[id as usize]?])));
    let gone: Vec<_> = gone.collect();
    draft.retain(|index, _| erased_by[index].is_none());
    erase_stranded(setup, draft, gone);
}

struct Eraser<'e> {
    placements: &'e [Placement],
    kinship: Kinship,
    /// On the canvas, each with its placement's index.
    pivots: BoxTree<(Point, u32)>,
    /// For each placement, the number of the erasure that took it.
    erased_by: Vec<Option<usize>>,
}

impl<'e> Eraser<'e> {
    fn new(setup: &Setup, placements: &'e [Placement]) -> Self {
        let topology = setup.canvas.topology();
        let pivots = placements.iter().map(|one| topology.home(one.pose.at));
        Self {
            placements,
            kinship: Kinship::of(setup, placements),
            pivots: BoxTree::new(pivots.zip(0..).collect(), |&(at, _)| Rect::new(at, at)),
            erased_by: vec![None; placements.len()],
        }
    }

    fn apply(&mut self, setup: &mut Setup, erasure: &Erasure, number: usize) {
        let mut within = self.leaders_within(setup, erasure);
        let layers = erasure.layers.iter();
        let layers = layers.flat_map(|&layer| [layer, setup.leader_of(layer)]);
        let stream = Stream::new(&[&setup.seed, "erase"]);
        for layer in BTreeSet::from_iter(layers) {
            let mut own = Vec::from_iter(within.remove(&layer).unwrap_or_default());
            let erased = record(&mut setup.layers[usize::from(layer)], erasure);
            let share = further_share(erased.share, erasure.share);
            let count = (share * own.len() as f64).round() as usize;
            if (1..own.len()).contains(&count) {
                // A greater share takes the same sprites, and more.
                own.sort_by_cached_key(|&id| luck(&stream, &self.placements[id as usize]).word());
            }
            for member in own[..count].iter().flat_map(|&id| self.kinship.family(id)) {
                self.erased_by[member as usize] = Some(number);
            }
            erased.share = erased.share.max(erasure.share);
            erased.count = erased.count.saturating_add(count as u64);
        }
    }

    /// By layer, the leaders of the groups that are left and that the erasure may take.
    fn leaders_within(&self, setup: &Setup, erasure: &Erasure) -> BTreeMap<u16, BTreeSet<u32>> {
        let region = Region::new(&erasure.shapes, &setup.canvas.topology().shifts());
        let mut leaders: BTreeMap<u16, BTreeSet<u32>> = BTreeMap::new();
        let is_near = |group: Rect| region.any(group, |_| true);
        self.pivots.each_where(is_near, |&(at, id)| {
            if self.erased_by[id as usize].is_none()
                && erasure.layers.contains(&self.placements[id as usize].layer)
                && region.reaches(at, 0.0)
                && let Some(group) = self.kinship.loose_group(id, self.placements)
            {
                let layer = self.placements[group[0] as usize].layer;
                leaders.entry(layer).or_default().insert(group[0]);
            }
        });
        leaders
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

/// What was near an erased sprite, or tucked under one, goes with it. It counts for the erasure of
/// a sprite that stood by it, among those that are `gone`.
fn erase_stranded(setup: &mut Setup, draft: &mut Draft, gone: Vec<(Point, &Erasure)>) {
    let leans = |layer: &Layer| layer.near.is_some() || layer.tuck.is_some();
    if gone.is_empty() || !setup.layers.iter().any(leans) {
        return;
    }
    let gone = BoxTree::new(gone, |&(at, _)| Rect::new(at, at));
    let before = draft.placements.clone();
    sift(setup, draft, &mut Losses::default());
    let mut left = draft.placements.iter().peekable();
    for stranded in before.iter().filter(|one| left.next_if_eq(one).is_none()) {
        if let Some((_, erasure)) = gone.item_near(stranded.pose.at) {
            let erased = record(&mut setup.layers[usize::from(stranded.layer)], erasure);
            erased.count = erased.count.saturating_add(1);
        }
    }
}
