//! The rules of a layer, and the ways in which they are broken.

use super::barrier::Barrier;
use super::gap::{Gap, Neighbour, SameGap};
use super::near::{Near, NearTarget};
use super::own_repeat::OwnRepeat;
use super::snap::Snap;
use super::subject::Subject;
use super::walls::Walls;
use crate::geometry::{Point, Rect};
use crate::layout::{Layer, Setup};
use crate::world::index::PlacementIndex;
use crate::world::probe::{AreaQuestion, Scope};
use crate::world::terrain::{Stance, Terrain};

/// One thing that a placement must satisfy.
#[derive(Debug)]
pub enum Rule {
    Gap(Gap),
    Walls(Walls),
    Barrier(Barrier),
    SameGap(SameGap),
    OwnRepeat(OwnRepeat),
    Snap(Snap),
    Near(Near),
    /// It stands on this terrain.
    Ground(Terrain),
}

/// One way in which a placement breaks the rule of the same name.
#[derive(Clone, Copy, Debug)]
pub enum Violation<'w> {
    Gap(Neighbour),
    Walls { bounds: Rect },
    Barrier(&'w Barrier),
    SameGap(Neighbour),
    OwnRepeat,
    Snap { to_nearest: Point },
    Near(&'w Near),
    Ground,
}

impl Violation<'_> {
    /// The other placement, if the violation is a pair's.
    pub fn neighbour(&self) -> Option<Neighbour> {
        match *self {
            Self::Gap(neighbour) | Self::SameGap(neighbour) => Some(neighbour),
            _ => None,
        }
    }

    pub fn neighbour_id(&self) -> Option<u32> {
        self.neighbour().map(|neighbour| neighbour.id)
    }
}

impl Rule {
    /// The rules of a layer, those likeliest to fail first.
    pub fn all_for(setup: &Setup, layer: &Layer) -> Vec<Self> {
        let topology = setup.canvas.topology();
        let mut rules = Vec::new();
        for (other, to_layer) in setup.layers.iter().zip(0..) {
            if let Some(gap) = layer.gap_to_layer(other) {
                rules.push(Self::Gap(Gap { to_layer, gap }));
            }
        }
        rules.push(Self::Walls(Walls(setup.canvas.walls())));
        if !layer.inside.is_empty() {
            rules.push(Self::Barrier(Barrier::outside(setup, &layer.inside)));
        }
        for area in &setup.obstacles {
            if let Some(gap) = layer.gap_to_obstacle(&area.name) {
                rules.push(Self::Barrier(Barrier::obstacle(setup, area, gap)));
            }
        }
        for area in layer.avoid.iter().filter_map(|name| setup.area_named(name)) {
            rules.push(Self::Barrier(Barrier::avoided(setup, area)));
        }
        if setup.layers.iter().any(|layer| layer.same_gap > 0.0) {
            rules.push(Self::SameGap(SameGap {
                gap: layer.same_gap,
            }));
        }
        if topology.repeats() {
            rules.push(Self::OwnRepeat(OwnRepeat {
                gap: layer.gap_to_layer(layer),
            }));
        }
        if layer.snap > 0.0 {
            rules.push(Self::Snap(Snap {
                step: layer.snap,
                binds_y: layer.ground.is_none(),
            }));
        }
        if let Some(near) = layer.near.as_ref().and_then(|near| Near::new(setup, near)) {
            rules.push(Self::Near(near));
        }
        if let Some(ground) = &layer.ground {
            let shapes = setup
                .area_named(&ground.region)
                .map_or(&[][..], |area| &area.shapes);
            rules.push(Self::Ground(Terrain::new(
                shapes,
                &topology.shifts(),
                ground.max_slope,
            )));
        }
        rules
    }

    /// How far from a collider another sprite of its own `layer` can make a difference to this rule.
    pub fn reach(&self, layer: u16) -> f64 {
        match self {
            Self::Gap(rule) if rule.to_layer == layer => rule.gap,
            Self::SameGap(rule) => rule.gap,
            Self::Near(Near {
                target: NearTarget::Layer(target),
                within,
            }) if *target == layer => *within,
            Self::Gap(_)
            | Self::Near(_)
            | Self::Walls(_)
            | Self::Barrier(_)
            | Self::OwnRepeat(_)
            | Self::Snap(_)
            | Self::Ground(_) => 0.0,
        }
    }

    pub fn terrain(&self) -> Option<&Terrain> {
        match self {
            Self::Ground(terrain) => Some(terrain),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn is_broken_by(&self, subject: &Subject, pair_tests: &mut u64) -> bool {
        match self {
            Self::Gap(rule) => rule.is_broken_by(subject, pair_tests),
            Self::SameGap(rule) => {
                rule.any_too_close(subject, pair_tests, &|_| true, &mut |_| true)
            }
            Self::Walls(rule) => rule.crossed_by(subject).is_some(),
            _ => self.own_violation(subject).is_some(),
        }
    }

    /// Whether `test` holds for one of the violations. Other placements matter only if counted.
    #[inline(always)]
    pub fn any_violation<'w>(
        &'w self,
        subject: &Subject,
        is_counted: &impl Fn(u32) -> bool,
        test: &mut impl FnMut(Violation<'w>) -> bool,
    ) -> bool {
        match self {
            Self::Gap(rule) => {
                rule.any_too_close(subject, is_counted, |other| test(Violation::Gap(other)))
            }
            Self::SameGap(rule) => rule.any_too_close(subject, &mut 0, is_counted, &mut |other| {
                test(Violation::SameGap(other))
            }),
            _ => self.own_violation(subject).is_some_and(test),
        }
    }

    /// The violation of a rule that is not about pairs, and so can be broken only once.
    pub fn own_violation(&self, subject: &Subject) -> Option<Violation<'_>> {
        match self {
            Self::Gap(_) | Self::SameGap(_) => None,
            Self::Walls(rule) => rule
                .crossed_by(subject)
                .map(|bounds| Violation::Walls { bounds }),
            Self::Barrier(rule) => rule
                .is_broken_by(subject)
                .then_some(Violation::Barrier(rule)),
            Self::OwnRepeat(rule) => rule.is_broken_by(subject).then_some(Violation::OwnRepeat),
            Self::Snap(rule) => rule
                .missed_by(subject.placement)
                .map(|to_nearest| Violation::Snap { to_nearest }),
            Self::Near(rule) => rule.is_broken_by(subject).then_some(Violation::Near(rule)),
            Self::Ground(terrain) => {
                let stance = Stance::of(subject.sprite(), &subject.collider);
                (!terrain.holds(&stance, subject.art())).then_some(Violation::Ground)
            }
        }
    }

    #[inline]
    pub fn rules_out(&self, index: &PlacementIndex, question: &AreaQuestion) -> bool {
        match self {
            Self::Gap(rule) => rule.rules_out(index, question),
            Self::Walls(rule) => rule.rules_out(question),
            Self::Barrier(rule) => rule.rules_out(question),
            Self::SameGap(rule) => rule.rules_out(index, question),
            Self::Near(rule) => rule.rules_out(index, question),
            Self::OwnRepeat(_) | Self::Snap(_) | Self::Ground(_) => false,
        }
    }

    /// Whether, within `scope`, this rule of `layer` may take some of the canvas's interior from it.
    pub fn takes_area(&self, layer: u16, scope: Scope) -> bool {
        match self {
            Self::Gap(rule) => scope >= rule.scope_for(layer),
            Self::Barrier(rule) => scope >= rule.scope(),
            Self::SameGap(_) => scope == Scope::Everything,
            Self::Near(_) => true,
            Self::Walls(_) | Self::OwnRepeat(_) | Self::Snap(_) | Self::Ground(_) => false,
        }
    }
}
