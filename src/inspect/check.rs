//! Finding every broken rule.

use rayon::prelude::*;

use super::counts::{count_faults, group_faults};
use super::fault::Fault;
use super::routes::route_faults;
use crate::layout::{Layout, Placement, Setup, Tag};
use crate::world::{PREFETCH_BATCH, World};

/// A pile of sprites has a fault for each pair, which no memory would hold.
const MOST_FAULTS: usize = 1_000_000;

/// What [`Layout::check`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Checked {
    /// Thresholds, zone expectations and routes first, then by placement, then groups. Each pair is listed once.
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
        if self.is_map() {
            check_on_map(self)
        } else {
            self.check_scene()
        }
    }

    fn check_scene(&self) -> Checked {
        let (tags, (world, refused)) = rayon::join(
            || self.setup.tags(&self.placements),
            || add_in_order(&self.setup, &self.placements),
        );
        let mut violations = Vec::new();
        for id in refused {
            let first = violations.len();
            world.each_violation(id, |violation| violations.push((id, violation)));
            violations[first..].sort_by_key(|(_, violation)| violation.neighbour_id());
            if violations.len() > MOST_FAULTS {
                break;
            }
        }
        let is_complete = violations.len() <= MOST_FAULTS;
        violations.truncate(MOST_FAULTS);
        // A pair may meet across several seams, and break `same_gap` as well as `gap`.
        violations.dedup_by(|(id, violation), (earlier_id, earlier)| {
            let other = violation.neighbour_id();
            id == earlier_id && other.is_some() && other == earlier.neighbour_id()
        });
        let mut faults = count_faults(self, &tags);
        faults.extend(route_faults(&self.setup, &self.placements));
        faults.par_extend(
            violations
                .par_iter()
                .map(|(id, violation)| Fault::describe(&world, *id, violation)),
        );
        faults.extend(group_faults(self, &faults));
        Checked {
            faults,
            is_complete,
            stale_tags: differing(&self.tags, &tags),
        }
    }
}

/// Judges each scene of a dressed map by its own rules, and words faults as its editor would.
fn check_on_map(layout: &Layout) -> Checked {
    let mut all = Checked {
        faults: Vec::new(),
        is_complete: true,
        stale_tags: Vec::new(),
    };
    let mut first = 0;
    for scene in layout.scenes() {
        let checked = scene.check_scene();
        all.is_complete &= checked.is_complete;
        let stale_tags = checked.stale_tags.iter().map(|index| first + index);
        all.stale_tags.extend(stale_tags);
        for mut fault in checked.faults {
            fault.name_objects(scene);
            fault
                .placements
                .iter_mut()
                .for_each(|index| *index += first);
            all.faults.push(fault);
        }
        first += scene.placements.len();
    }
    all
}

/// Adds the placements in order, and notes those that placing would have refused. Every fault
/// involves one of these, and asking only yes or no lets the hash take its fast path for the rest.
fn add_in_order<'a>(setup: &'a Setup, placements: &[Placement]) -> (World<'a>, Vec<u32>) {
    let mut world = World::expecting(setup, placements);
    let mut refused = Vec::new();
    for batch in placements.chunks(PREFETCH_BATCH) {
        world.index.prefetch_for_search(
            batch[0].layer,
            batch.iter().map(|placement| placement.pose.at),
        );
        for placement in batch {
            if !world.admits(placement, &mut 0) {
                refused.push(world.placements().len() as u32);
            }
            world.index.add(*placement);
        }
    }
    (world, refused)
}

/// The placements that have a tag in only one of the two ordered lists.
fn differing(saved: &[Tag], actual: &[Tag]) -> Vec<usize> {
    if saved == actual {
        return Vec::new();
    }
    let only_saved = saved
        .iter()
        .filter(|tag| actual.binary_search(tag).is_err());
    let only_actual = actual
        .iter()
        .filter(|tag| saved.binary_search(tag).is_err());
    let mut placements: Vec<usize> = only_saved
        .chain(only_actual)
        .map(|tag| tag.placement as usize)
        .collect();
    placements.sort_unstable();
    placements.dedup();
    placements
}
