//! While a layout is revised, new sprites keep to the part of it that is open.

use super::along::Along;
use super::barrier::Barrier;
use super::near::Near;
use super::subject::Subject;
use super::walls::Walls;
use crate::geometry::{Rect, Region};
use crate::layout::{Confinement, FormerRules, Setup};
use crate::world::probe::{AreaQuestion, Scope};
use crate::world::terrain::Terrain;

#[derive(Debug)]
pub struct Confined {
    /// A pivot lies in this, unless its sprite stands on `freed` land. None if all is open.
    pub open: Option<Region>,
    pub freed: Freed,
    pub closed: Region,
}

/// Rules that a layer no longer has. A sprite that would break one stands on freed land.
#[derive(Debug, Default)]
pub struct Freed {
    pub barriers: Vec<Barrier>,
    pub walls: Option<Rect>,
    near: Option<Near>,
    along: Option<Along>,
    ground: Option<Terrain>,
}

impl Confined {
    pub fn new(setup: &Setup, confinement: &Confinement) -> Self {
        let shifts = setup.canvas.topology().shifts();
        let open = confinement.open.as_ref();
        let former = open.and_then(|open| open.former.as_ref());
        Self {
            open: open.map(|open| Region::new(&open.shapes, &shifts)),
            freed: former.map_or_else(Freed::default, |former| Freed::new(setup, former)),
            closed: Region::new(&confinement.closed, &shifts),
        }
    }

    pub fn is_broken_by(&self, subject: &Subject) -> bool {
        let pivot = subject.index.topology.home(subject.placement.pose.at);
        let is_open = (self.open.as_ref())
            .is_none_or(|open| open.reaches(pivot, 0.0) || self.freed.holds(subject));
        !is_open || self.closed.reaches(pivot, 0.0)
    }

    /// It takes nothing from a layer's free area, so counts and spacings stay those of the whole.
    pub fn rules_out(&self, question: &AreaQuestion) -> bool {
        if question.scope < Scope::Everything {
            return false;
        }
        let reach = question.radius + question.probe.pivot_reach;
        let may_be_open = (self.open.as_ref()).is_none_or(|open| {
            open.reaches(question.center, reach) || self.freed.may_hold(question)
        });
        !may_be_open || self.closed.reaches(question.center, -reach)
    }
}

impl Freed {
    fn new(setup: &Setup, former: &FormerRules) -> Self {
        let layer = &former.layer;
        let then = Setup {
            layers: vec![layer.clone()],
            obstacles: former.obstacles.clone(),
            zones: Vec::new(),
            areas: former.areas.clone(),
            ..setup.clone()
        };
        let topology = setup.canvas.topology();
        Self {
            barriers: Barrier::all_for(&then, layer),
            walls: former.walls,
            near: (layer.near.as_ref()).and_then(|near| Near::new(&then, layer, near)),
            along: (layer.along.as_ref()).map(|along| Along::new(&then, layer, along)),
            ground: (layer.ground.as_ref()).map(|ground| {
                Terrain::new(&then.shapes_for(layer, &ground.region), topology, ground)
            }),
        }
    }

    /// Whether the layer was held close to something, so that nearly all the canvas may be freed.
    pub fn is_unbounded(&self) -> bool {
        self.near.is_some() || self.along.is_some() || self.ground.is_some()
    }

    fn holds(&self, subject: &Subject) -> bool {
        let pivot = subject.placement.pose.at;
        self.barriers.iter().any(|one| one.is_broken_by(subject))
            || (self.walls).is_some_and(|walls| Walls(walls).crossed_by(subject).is_some())
            || (self.near.as_ref()).is_some_and(|near| near.is_broken_by(subject))
            || (self.along.as_ref()).is_some_and(|along| !along.holds(pivot))
            || (self.ground.as_ref()).is_some_and(|ground| {
                !ground.holds(subject.sprite(), &subject.collider, subject.art())
            })
    }

    fn may_hold(&self, question: &AreaQuestion) -> bool {
        let center = question.center;
        let reach = question.radius + question.probe.outer.max(question.probe.art_reach);
        let mut barriers = self.barriers.iter();
        self.is_unbounded()
            || barriers.any(|barrier| barrier.region.reaches(center, reach + barrier.gap))
            || (self.walls).is_some_and(|walls| !walls.encloses(Rect::around(center, reach)))
    }
}
