//! A collider keeps out of a region: an obstacle, a region that its layer avoids, or everything
//! that lies outside its layer's `inside` regions.

use super::subject::Subject;
use crate::geometry::{Collider, Point, Rect, Region, merge};
use crate::layout::{Area, Setup};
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
}

impl Barrier {
    pub fn obstacle(setup: &Setup, area: &Area, gap: f64) -> Self {
        Self {
            kind: BarrierKind::Obstacle,
            name: area.name.clone(),
            region: setup.region(area),
            gap,
        }
    }

    pub fn avoided(setup: &Setup, area: &Area) -> Self {
        Self {
            kind: BarrierKind::Avoided,
            ..Self::obstacle(setup, area, 0.0)
        }
    }

    /// All that is not in the named areas. Staying inside their union is then just keeping out of
    /// this, even where two of them meet.
    pub fn outside(setup: &Setup, names: &[String]) -> Self {
        let areas = names.iter().filter_map(|name| setup.area_named(name));
        let shapes: Vec<Collider> = areas.flat_map(|area| area.shapes.iter().cloned()).collect();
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
        self.region.closer_than(&subject.collider.shape(), self.gap)
    }

    pub fn rules_out(&self, question: &AreaQuestion) -> bool {
        question.scope >= self.scope()
            && self
                .region
                .reaches(question.center, question.blocking_distance(self.gap))
    }

    /// The narrowest scope in which this rule counts.
    pub fn scope(&self) -> Scope {
        match self.kind {
            BarrierKind::Outside => Scope::Region,
            BarrierKind::Obstacle | BarrierKind::Avoided => Scope::FreeArea,
        }
    }
}
