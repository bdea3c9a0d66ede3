//! A collider keeps out of a region: an obstacle, a region that its layer avoids, or everything
//! that lies outside its layer's `inside` regions. Its whole art keeps out of those that its layer
//! is to be clear of.

use super::subject::Subject;
use crate::geometry::{Collider, Point, Posed, Rect, Region, merge};
use crate::layout::{Area, Layer, Setup};
use crate::world::probe::{AreaQuestion, Scope};

#[derive(Debug)]
pub struct Barrier {
    pub kind: BarrierKind,
    /// The area's name; for the outside of several, their names.
    pub name: String,
    pub region: Region,
    /// How far colliders keep from it.
    pub gap: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BarrierKind {
    Obstacle,
    Avoided,
    Outside,
    /// The only kind that art keeps out of too.
    Cleared,
}

impl Barrier {
    pub fn all_for(setup: &Setup, layer: &Layer) -> Vec<Self> {
        let mut barriers = Vec::new();
        if !layer.inside.is_empty() {
            barriers.push(Self::outside(setup, layer));
        }
        for area in &setup.obstacles {
            if let Some(gap) = layer.gap_to_obstacle(&area.name) {
                barriers.push(Self::new(setup, layer, BarrierKind::Obstacle, area, gap));
            }
        }
        let avoided = setup.avoided_by(layer).into_iter();
        let avoided = avoided.map(|(name, gap)| (BarrierKind::Avoided, name, gap));
        let cleared = layer
            .clear_of
            .iter()
            .map(|name| (BarrierKind::Cleared, name, 0.0));
        for (kind, name, gap) in avoided.chain(cleared) {
            if let Some(area) = setup.area_named(name) {
                barriers.push(Self::new(setup, layer, kind, area, gap));
            }
        }
        barriers
    }

    fn new(setup: &Setup, layer: &Layer, kind: BarrierKind, area: &Area, gap: f64) -> Self {
        Self {
            kind,
            name: area.name.clone(),
            region: setup.region_for(layer, area),
            gap,
        }
    }

    /// All that is not in its `inside` areas. Staying inside their union is then just keeping out of
    /// this, even where two of them meet.
    pub fn outside(setup: &Setup, layer: &Layer) -> Self {
        let names = &layer.inside;
        let shapes = names.iter().flat_map(|name| setup.shapes_for(layer, name));
        let shapes: Vec<Collider> = shapes.collect();
        let mut rings = merge(&shapes, &setup.canvas.topology().shifts());
        // Rings are filled even-odd, so one more around them all swaps inside and outside.
        let everything =
            Rect::enclosing(rings.iter().flatten().copied()).union(setup.canvas.interior());
        let far_off = 2.0 * setup.canvas.size().length();
        rings.push(everything.grown(far_off).corners().into());
        Self {
            kind: BarrierKind::Outside,
            name: names.join(", "),
            region: Region::new(&[Collider::Outline { rings }], &[Point::ZERO]),
            gap: 0.0,
        }
    }

    pub fn is_broken_by(&self, subject: &Subject) -> bool {
        self.region.closer_than(&self.part_of(subject), self.gap)
    }

    /// The part of a sprite that keeps out.
    pub fn part_of<'s>(&self, subject: &Subject<'s>) -> Posed<'s> {
        if self.kind == BarrierKind::Cleared {
            subject.art()
        } else {
            subject.collider.shape()
        }
    }

    pub fn rules_out(&self, question: &AreaQuestion) -> bool {
        // Art need not cover a collider that is drawn around it.
        let is_sure = self.kind != BarrierKind::Cleared || question.probe.is_within_art;
        is_sure
            && question.scope >= self.scope()
            && self
                .region
                .reaches(question.center, question.blocking_distance(self.gap))
    }

    /// The narrowest scope in which this rule counts.
    pub fn scope(&self) -> Scope {
        match self.kind {
            BarrierKind::Outside => Scope::Region,
            BarrierKind::Obstacle | BarrierKind::Avoided | BarrierKind::Cleared => Scope::FreeArea,
        }
    }
}
