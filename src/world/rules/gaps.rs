//! The gaps to many layers as one rule, which searches them all at once.

use super::gap::{Gap, Neighbour};
use super::subject::Subject;
use crate::layout::{Layer, Setup};
use crate::world::hash::Discs;
use crate::world::index::{Group, PlacementIndex};
use crate::world::probe::{AreaQuestion, Scope};

#[derive(Debug)]
pub struct Gaps {
    /// To each layer; none if the two may overlap.
    gaps: Vec<Option<f64>>,
    widest: f64,
    /// What it keeps from every sprite; none if it may overlap any.
    pub narrowest: Option<f64>,
}

impl Gaps {
    pub fn new(setup: &Setup, layer: &Layer) -> Self {
        let others = setup.layers.iter();
        let gaps: Vec<_> = others.map(|other| layer.gap_to_layer(other)).collect();
        let given = || gaps.iter().flatten().copied();
        Self {
            widest: given().fold(0.0, f64::max),
            narrowest: given().reduce(f64::min).filter(|_| !gaps.contains(&None)),
            gaps,
        }
    }

    /// The rule for one of the layers.
    pub fn to(&self, to_layer: u16) -> Option<Gap> {
        let gap = self.gaps[usize::from(to_layer)]?;
        Some(Gap { to_layer, gap })
    }

    fn to_sprite(&self, index: &PlacementIndex, id: u32) -> Option<Gap> {
        self.to(index.placements()[id as usize].layer)
    }

    pub fn is_broken_by(&self, subject: &Subject, pair_tests: &mut u64) -> bool {
        let own = subject.discs;
        let search = Discs {
            center: own.center,
            inner: own.inner + self.narrowest.unwrap_or(f64::NEG_INFINITY),
            outer: own.outer + self.widest,
        };
        let index = subject.index;
        index.any(Group::All, search, pair_tests, |id, shift| {
            let rule = self.to_sprite(index, id);
            rule.is_some_and(|Gap { gap, .. }| {
                id >= subject.first_in_doubt
                    && Neighbour { id, shift, gap }.is_too_close_to(subject)
            })
        })
    }

    /// The rules for the layers that have a sprite near this one, in order.
    pub fn near(&self, subject: &Subject) -> impl Iterator<Item = Gap> {
        let search = Discs::outer_only(subject.discs.center, subject.discs.outer + self.widest);
        let mut layers = Vec::new();
        subject.index.any(Group::All, search, &mut 0, |id, _| {
            layers.push(subject.index.placements()[id as usize].layer);
            false
        });
        layers.sort_unstable();
        layers.dedup();
        layers.into_iter().filter_map(|layer| self.to(layer))
    }

    pub fn rules_out(&self, index: &PlacementIndex, question: &AreaQuestion) -> bool {
        let search = Discs::outer_only(question.center, question.blocking_distance(self.widest));
        question.scope > Scope::Region
            && index.any(Group::All, search, &mut 0, |id, shift| {
                self.to_sprite(index, id).is_some_and(|rule| {
                    let shape = || index.collider_of(id).shape().shifted(shift);
                    question.scope >= rule.scope_for(question.probe.layer)
                        && shape().reaches(question.center, question.blocking_distance(rule.gap))
                })
            })
    }

    pub fn takes_area(&self, layer: u16, scope: Scope) -> bool {
        let mut rules = (0..self.gaps.len() as u16).filter_map(|other| self.to(other));
        rules.any(|rule| scope >= rule.scope_for(layer))
    }
}
