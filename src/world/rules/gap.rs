//! The rules about pairs: colliders keep a gap from each other, and copies of one picture a wider
//! one. Touching is not overlapping, so two sprites may be exactly their gap apart.

use super::subject::Subject;
use crate::geometry::Point;
use crate::world::hash::Discs;
use crate::world::index::{Group, PlacementIndex};
use crate::world::probe::{AreaQuestion, Scope};

/// This many exact tests wait until all neighbours' circles are seen, which often makes them needless.
const MOST_POSTPONED: usize = 8;

/// A placement that another is too close to.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour {
    pub id: u32,
    /// From it to its copy that is too close; zero unless they meet across a seam.
    pub shift: Point,
    /// The distance that the two must keep.
    pub gap: f64,
}

impl Neighbour {
    #[inline(always)]
    pub(super) fn is_too_close_to(&self, subject: &Subject) -> bool {
        let own = subject.index.collider_of(self.id).shifted(self.shift);
        subject.collider.closer_than(&own, self.gap)
    }
}

/// A sprite keeps `gap` from every sprite of one layer, which may be its own.
#[derive(Debug)]
pub struct Gap {
    pub to_layer: u16,
    pub gap: f64,
}

impl Gap {
    /// Quicker than a search for neighbours: the hash can be sure of an overlap without finding
    /// out with what.
    #[inline(always)]
    pub fn is_broken_by(&self, subject: &Subject, pair_tests: &mut u64) -> bool {
        let Discs {
            center,
            inner,
            outer,
        } = subject.discs;
        let gap = self.gap;
        let search = Discs {
            center,
            inner: inner + gap,
            outer: outer + gap,
        };
        let Subject {
            index, collider, ..
        } = subject;
        let mut postponed = [0; MOST_POSTPONED];
        let mut count = 0;
        let group = Group::Layer(self.to_layer);
        let is_sure = index.any(group, search, pair_tests, |id, shift| {
            if id < subject.first_in_doubt {
                return false;
            }
            let other = index.collider_of(id).shifted(shift);
            match collider.closer_by_circles(&other, gap) {
                Some(is_closer) => is_closer,
                None if count < MOST_POSTPONED && shift == Point::ZERO => {
                    postponed[count] = id;
                    count += 1;
                    false
                }
                None => collider.closer_by_shapes(&other, gap),
            }
        });
        let is_too_close = |&id: &u32| collider.closer_by_shapes(&index.collider_of(id), gap);
        is_sure || postponed[..count].iter().any(is_too_close)
    }

    /// Whether `test` holds for a neighbour that is too close. `is_counted` picks neighbours by
    /// their ids, which lets a caller leave out the sprite itself, or list each pair once.
    #[inline(always)]
    pub fn any_too_close(
        &self,
        subject: &Subject,
        is_counted: impl Fn(u32) -> bool,
        mut test: impl FnMut(Neighbour) -> bool,
    ) -> bool {
        let search = Discs::outer_only(subject.discs.center, subject.discs.outer + self.gap);
        let uncounted_tests = &mut 0;
        subject.index.any(
            Group::Layer(self.to_layer),
            search,
            uncounted_tests,
            |id, shift| {
                let neighbour = Neighbour {
                    id,
                    shift,
                    gap: self.gap,
                };
                is_counted(id) && neighbour.is_too_close_to(subject) && test(neighbour)
            },
        )
    }

    /// Whether one placed sprite blocks the whole of the question's area, so that no throw need go there.
    #[inline]
    pub fn rules_out(&self, index: &PlacementIndex, question: &AreaQuestion) -> bool {
        let distance = question.blocking_distance(self.gap);
        question.scope >= self.scope_for(question.probe.layer)
            && question.has_within(index, Group::Layer(self.to_layer), distance)
    }

    /// The narrowest scope in which this rule counts for a sprite of `layer`.
    #[inline]
    pub fn scope_for(&self, layer: u16) -> Scope {
        if self.to_layer < layer {
            Scope::FreeArea
        } else {
            Scope::Everything
        }
    }
}

/// Copies of one picture, on any layers, keep the larger of their two layers' `same_gap`.
#[derive(Debug)]
pub struct SameGap {
    /// That of the rule's own layer, which may be zero while another layer has one.
    pub gap: f64,
}

impl SameGap {
    /// Whether `test` holds for a copy that is too close, among those that are counted.
    pub fn any_too_close(
        &self,
        subject: &Subject,
        pair_tests: &mut u64,
        is_counted: &dyn Fn(u32) -> bool,
        test: &mut dyn FnMut(Neighbour) -> bool,
    ) -> bool {
        let index = subject.index;
        let reach = subject.discs.outer + index.widest_same_gap();
        let search = Discs::outer_only(subject.discs.center, reach);
        index.any(
            Group::CopiesOf(subject.placement.sprite),
            search,
            pair_tests,
            |id, shift| {
                let its_layer = index.setup.layer(&index.placements()[id as usize]);
                let gap = self.gap.max(its_layer.same_gap);
                let neighbour = Neighbour { id, shift, gap };
                is_counted(id) && gap > 0.0 && neighbour.is_too_close_to(subject) && test(neighbour)
            },
        )
    }

    pub fn rules_out(&self, index: &PlacementIndex, question: &AreaQuestion) -> bool {
        // A question about a mere point has no picture to be a copy of.
        let Some(sprite) = question.probe.sprite else {
            return false;
        };
        let distance = question.blocking_distance(self.gap);
        question.scope == Scope::Everything
            && self.gap > 0.0
            && question.has_within(index, Group::CopiesOf(sprite), distance)
    }
}
