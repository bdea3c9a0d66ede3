//! The art of two layers does not overlap, whatever their colliders do.

use super::gap::Neighbour;
use super::subject::Subject;
use crate::world::hash::Discs;
use crate::world::index::{Group, PlacementIndex};
use crate::world::probe::{AreaQuestion, Scope};

#[derive(Debug)]
pub struct ClearOf {
    pub layer: u16,
}

impl ClearOf {
    /// Whether `test` holds for a neighbour whose art is overlapped, among those that are counted.
    pub fn any_overlapped(
        &self,
        subject: &Subject,
        is_counted: &dyn Fn(u32) -> bool,
        test: &mut dyn FnMut(Neighbour) -> bool,
    ) -> bool {
        let index = subject.index;
        let own_reach = index.art_reach(subject.placement).max(subject.discs.outer);
        let reach = own_reach + index.farthest_art(self.layer);
        let search = Discs::outer_only(subject.discs.center, reach);
        let art = subject.art();
        index.any(Group::Layer(self.layer), search, &mut 0, |id, shift| {
            is_counted(id)
                && art.closer_than(&index.art_of(id).shifted(shift), 0.0)
                && test(Neighbour {
                    id,
                    shift,
                    gap: 0.0,
                })
        })
    }

    pub fn rules_out(&self, index: &PlacementIndex, question: &AreaQuestion) -> bool {
        if question.scope < self.scope_for(question.probe.layer) || !question.probe.is_within_art {
            return false;
        }
        let distance = question.blocking_distance(0.0);
        let search = Discs::outer_only(
            question.center,
            distance.max(0.0) + index.farthest_art(self.layer),
        );
        index.any(Group::Layer(self.layer), search, &mut 0, |id, shift| {
            index
                .art_of(id)
                .shifted(shift)
                .reaches(question.center, distance)
        })
    }

    /// The narrowest scope in which this rule counts for a sprite of `layer`.
    pub fn scope_for(&self, layer: u16) -> Scope {
        if self.layer < layer {
            Scope::FreeArea
        } else {
            Scope::Everything
        }
    }
}
