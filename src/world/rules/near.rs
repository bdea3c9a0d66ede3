//! A collider stays within some distance, edge to edge, of an earlier layer or of a region.

use super::subject::Subject;
use crate::geometry::Region;
use crate::layout::{self, Layer, Setup};
use crate::world::hash::Discs;
use crate::world::index::{Group, PlacementIndex};
use crate::world::probe::AreaQuestion;

/// Widens the search, so that it finds what is exactly at the limit.
const SEARCH_MARGIN: f64 = 0.01;

#[derive(Debug)]
pub struct Near {
    pub target: NearTarget,
    pub within: f64,
}

#[derive(Debug)]
pub enum NearTarget {
    Layer(u16),
    Region(Region),
}

impl Near {
    /// None if the setup has nothing of that name.
    pub fn new(setup: &Setup, layer: &Layer, near: &layout::Near) -> Option<Self> {
        let target = match setup.layer_named(&near.to) {
            Some(layer) => NearTarget::Layer(layer as u16),
            // For a layer that overhangs, a region goes on past the edge of the canvas.
            None => NearTarget::Region(setup.region_for(layer, setup.area_named(&near.to)?)),
        };
        Some(Self {
            target,
            within: near.within,
        })
    }

    pub fn is_broken_by(&self, subject: &Subject) -> bool {
        match &self.target {
            NearTarget::Layer(layer) => !self.is_near_layer(subject, *layer),
            NearTarget::Region(region) => !region.within(&subject.collider.shape(), self.within),
        }
    }

    fn is_near_layer(&self, subject: &Subject, layer: u16) -> bool {
        // What reaches the inner disc is surely near, and what misses the outer one surely not.
        let search = Discs {
            center: subject.discs.center,
            inner: subject.discs.inner + self.within,
            outer: subject.discs.outer + self.within + SEARCH_MARGIN,
        };
        let uncounted_tests = &mut 0;
        subject
            .index
            .any(Group::Layer(layer), search, uncounted_tests, |id, shift| {
                let other = subject.index.collider_of(id).shape().shifted(shift);
                subject.collider.shape().within(&other, self.within)
            })
    }

    /// Whether the whole of the question's area is too far away, so that no throw need go there.
    pub fn rules_out(&self, index: &PlacementIndex, question: &AreaQuestion) -> bool {
        let distance = question.farthest_distance(self.within);
        match &self.target {
            NearTarget::Layer(layer) => !question.has_within(index, Group::Layer(*layer), distance),
            NearTarget::Region(region) => !region.reaches(question.center, distance),
        }
    }
}
