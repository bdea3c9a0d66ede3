//! Finding every broken rule.

use rayon::prelude::*;

use super::Fault;
use super::census::count_faults;
use super::measure::partner;
use crate::layout::{Layout, Placement, Setup, Tag};
use crate::world::BURST;
use crate::world::World;

/// A pile of sprites has a fault for each pair, which no memory would hold.
const MOST_FAULTS: usize = 1_000_000;

/// What [`Layout::check`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Checked {
    /// Thresholds and zone expectations first, then by placement. Each pair is listed once.
    pub faults: Vec<Fault>,
    /// False if the search was given up at a million faults.
    pub is_complete: bool,
    /// The placements whose saved zones are not those that they touch. That breaks no rule; [`Layout::fix`] mends it.
    pub stale_tags: Vec<usize>,
}

impl Checked {
    /// Whether every rule holds.
    pub fn is_ok(&self) -> bool {
        self.faults.is_empty()
    }
}

impl Layout {
    /// Holds the placements against every rule that the layout stores. Touching is not overlapping.
    pub fn check(&self) -> Checked {
        let (tags, (world, suspects)) = rayon::join(
            || self.setup.tags(&self.placements),
            || replay(&self.setup, &self.placements),
        );
        let mut found = Vec::new();
        for id in suspects {
            let first = found.len();
            world.each_fault(id, |fault| found.push((id, fault)));
            found[first..].sort_by_key(|(_, fault)| partner(fault));
            if found.len() > MOST_FAULTS {
                break;
            }
        }
        let is_complete = found.len() <= MOST_FAULTS;
        found.truncate(MOST_FAULTS);
        // A pair may meet across several seams, and break `same_gap` as well as `gap`.
        found.dedup_by(|a, b| {
            a.0 == b.0 && partner(&a.1).is_some() && partner(&a.1) == partner(&b.1)
        });
        let mut faults = count_faults(self, &tags);
        faults.par_extend(
            found
                .par_iter()
                .map(|(id, fault)| Fault::describe(&world, *id, fault)),
        );
        Checked {
            faults,
            is_complete,
            stale_tags: differing(&self.tags, &tags),
        }
    }
}

/// Adds the placements in order, and notes those that placing would have turned away. Every fault involves one of
/// these, and asking only yes or no lets the hash take its fast path for all the others.
pub(super) fn replay<'a>(setup: &'a Setup, placements: &[Placement]) -> (World<'a>, Vec<u32>) {
    let (mut world, mut suspects) = (World::new(setup), Vec::new());
    world.expect(placements);
    for (index, placement) in placements.iter().enumerate() {
        if index % BURST == 0 {
            world.crowd.prefetch(
                placement.layer,
                placements[index..]
                    .iter()
                    .take(BURST)
                    .map(|coming| coming.pose.at),
            );
        }
        if !world.admits(placement, &mut 0) {
            suspects.push(index as u32);
        }
        world.crowd.add(*placement);
    }
    (world, suspects)
}

/// The placements that have a tag in only one of the two ordered lists.
fn differing(saved: &[Tag], actual: &[Tag]) -> Vec<usize> {
    if saved == actual {
        return Vec::new();
    }
    let lists = [(saved, actual), (actual, saved)].into_iter();
    let unmatched =
        lists.flat_map(|(own, other)| own.iter().filter(|tag| other.binary_search(tag).is_err()));
    let mut placements: Vec<usize> = unmatched.map(|tag| tag.placement as usize).collect();
    placements.sort_unstable();
    placements.dedup();
    placements
}
