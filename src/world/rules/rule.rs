//! The rules of a layer, and the ways in which they are broken.

use super::along::Along;
use super::barrier::Barrier;
use super::barriers::Barriers;
use super::clear_of::ClearOf;
use super::confined::Confined;
use super::gap::{Gap, Neighbour, SameGap};
use super::gaps::Gaps;
use super::near::{Near, NearTarget};
use super::overhang::Overhang;
use super::own_repeat::OwnRepeat;
use super::snap::Snap;
use super::subject::Subject;
use super::tuck::{Tuck, TuckGap};
use super::walls::Walls;
use crate::geometry::{Point, Rect};
use crate::layout::{Layer, Setup};
use crate::limits;
use crate::world::index::{Group, PlacementIndex};
use crate::world::probe::{AreaQuestion, Scope};
use crate::world::terrain::Terrain;

/// One thing that a placement must satisfy.
#[derive(Debug)]
pub enum Rule {
    Gap(Gap),
    Gaps(Gaps),
    Walls(Walls),
    Barrier(Barrier),
    Barriers(Barriers),
    SameGap(SameGap),
    OwnRepeat(OwnRepeat),
    Snap(Snap),
    Near(Near),
    /// It stands on this terrain.
    Ground(Terrain),
    Along(Along),
    Overhang(Overhang),
    ClearOf(ClearOf),
    Tuck(Tuck),
    TuckGap(TuckGap),
    Confined(Box<Confined>),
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
    Along(&'w Along),
    Overhang(&'w Overhang),
    ClearOf(Neighbour),
    Tuck(&'w Tuck),
    Confined,
}

impl Violation<'_> {
    /// The other placement, if the violation is a pair's.
    pub fn neighbour(&self) -> Option<Neighbour> {
        match *self {
            Self::Gap(neighbour) | Self::SameGap(neighbour) | Self::ClearOf(neighbour) => {
                Some(neighbour)
            }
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
        let mut rules = Self::gaps(setup, layer);
        rules.push(if layer.overhang {
            Self::Overhang(Overhang::new(topology))
        } else {
            Self::Walls(Walls(setup.canvas_of(layer).walls()))
        });
        if let Some(along) = &layer.along {
            rules.push(Self::Along(Along::new(setup, layer, along)));
        }
        match Barrier::all_for(setup, layer) {
            many if many.len() >= Barriers::MANY => rules.push(Self::Barriers(Barriers::new(many))),
            few => rules.extend(few.into_iter().map(Self::Barrier)),
        }
        rules.extend(Self::between_layers(setup, layer));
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
        if layer.snap > 0.0 || layer.cells.is_some() {
            rules.push(Self::Snap(Snap::new(layer)));
        }
        if let Some(near) = layer
            .near
            .as_ref()
            .and_then(|near| Near::new(setup, layer, near))
        {
            rules.push(Self::Near(near));
        }
        if let Some(ground) = &layer.ground {
            let shapes = setup.shapes_for(layer, &ground.region);
            rules.push(Self::Ground(Terrain::new(&shapes, topology, ground)));
        }
        if let Some(confinement) = setup.confinements.get(&layer.name) {
            rules.push(Self::Confined(Box::new(Confined::new(setup, confinement))));
        }
        rules
    }

    fn gaps(setup: &Setup, layer: &Layer) -> Vec<Self> {
        let gaps = Gaps::new(setup, layer);
        if Group::tracks_all(setup) {
            return vec![Self::Gaps(gaps)];
        }
        let layers = 0..setup.layers.len() as u16;
        let each = layers.filter_map(|other| gaps.to(other));
        each.map(Self::Gap).collect()
    }

    /// The rules that either of two layers asks for, and both must keep.
    fn between_layers(setup: &Setup, layer: &Layer) -> Vec<Self> {
        let mut rules = Vec::from_iter(Tuck::of(setup, layer).map(Self::Tuck));
        for (other, to_layer) in setup.layers.iter().zip(0..) {
            if layer.clear_of.contains(&other.name) || other.clear_of.contains(&layer.name) {
                rules.push(Self::ClearOf(ClearOf { layer: to_layer }));
            }
            for (tucked, host) in [(layer, other), (other, layer)] {
                if tucked.tucks_under(host)
                    && let Some(tuck) = Tuck::of(setup, tucked)
                    && let Some(gap) = layer.gap_unless_tucked(other)
                {
                    rules.push(Self::TuckGap(TuckGap {
                        to_layer,
                        gap,
                        tuck,
                    }));
                }
            }
        }
        rules
    }

    /// How far from a collider another sprite of its own `layer` can make a difference to this rule.
    pub fn reach(&self, layer: u16) -> f64 {
        match self {
            Self::Gap(rule) if rule.to_layer == layer => rule.gap,
            Self::Gaps(rules) => rules.to(layer).map_or(0.0, |rule| rule.gap),
            Self::SameGap(rule) => rule.gap,
            Self::Near(Near {
                target: NearTarget::Layer(target),
                within,
            }) if *target == layer => *within,
            // Art may reach any distance past its collider.
            Self::ClearOf(rule) if rule.layer == layer => limits::LENGTH,
            Self::Gap(_)
            | Self::Along(_)
            | Self::Overhang(_)
            | Self::ClearOf(_)
            | Self::Tuck(_)
            | Self::TuckGap(_)
            | Self::Near(_)
            | Self::Walls(_)
            | Self::Barrier(_)
            | Self::Barriers(_)
            | Self::OwnRepeat(_)
            | Self::Snap(_)
            | Self::Confined(_)
            | Self::Ground(_) => 0.0,
        }
    }

    pub fn barriers(&self) -> &[Barrier] {
        match self {
            Self::Barrier(only) => std::slice::from_ref(only),
            Self::Barriers(many) => &many.all,
            _ => &[],
        }
    }

    /// Sprites from every one of which it keeps this gap or more.
    #[inline(always)]
    pub fn least_gap(&self) -> Option<(Group, f64)> {
        match self {
            Self::Gap(rule) => Some((Group::Layer(rule.to_layer), rule.gap)),
            Self::Gaps(rules) => Some((Group::All, rules.narrowest?)),
            _ => None,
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
            Self::Gaps(rules) => rules.is_broken_by(subject, pair_tests),
            Self::Barriers(rules) => rules.is_broken_by(subject),
            Self::SameGap(rule) => {
                rule.any_too_close(subject, pair_tests, &|_| true, &mut |_| true)
            }
            Self::Walls(rule) => rule.crossed_by(subject).is_some(),
            Self::ClearOf(rule) => rule.any_overlapped(subject, &|_| true, &mut |_| true),
            Self::TuckGap(rule) => rule.any_too_close(subject, &|_| true, &mut |_| true),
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
            Self::Gaps(rules) => rules.near(subject).any(|rule| {
                rule.any_too_close(subject, is_counted, |other| test(Violation::Gap(other)))
            }),
            Self::Barriers(rules) => rules.broken_by(subject).map(Violation::Barrier).any(test),
            Self::SameGap(rule) => rule.any_too_close(subject, &mut 0, is_counted, &mut |other| {
                test(Violation::SameGap(other))
            }),
            Self::ClearOf(rule) => rule.any_overlapped(subject, is_counted, &mut |other| {
                test(Violation::ClearOf(other))
            }),
            Self::TuckGap(rule) => rule.any_too_close(subject, is_counted, &mut |other| {
                test(Violation::Gap(other))
            }),
            _ => self.own_violation(subject).is_some_and(test),
        }
    }

    /// The first violation of a rule that is not about pairs.
    pub fn own_violation(&self, subject: &Subject) -> Option<Violation<'_>> {
        match self {
            Self::Gap(_) | Self::Gaps(_) | Self::SameGap(_) => None,
            Self::ClearOf(_) | Self::TuckGap(_) => None,
            Self::Barriers(rules) => rules.broken_by(subject).next().map(Violation::Barrier),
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
                let is_held = terrain.holds(subject.sprite(), &subject.collider, subject.art());
                (!is_held).then_some(Violation::Ground)
            }
            Self::Along(rule) => {
                (!rule.holds(subject.placement.pose.at)).then_some(Violation::Along(rule))
            }
            Self::Overhang(rule) => rule
                .is_broken_by(subject)
                .then_some(Violation::Overhang(rule)),
            Self::Tuck(rule) => rule.is_broken_by(subject).then_some(Violation::Tuck(rule)),
            Self::Confined(rule) => rule.is_broken_by(subject).then_some(Violation::Confined),
        }
    }

    #[inline]
    pub fn rules_out(&self, index: &PlacementIndex, question: &AreaQuestion) -> bool {
        match self {
            Self::Gap(rule) => rule.rules_out(index, question),
            Self::Gaps(rules) => rules.rules_out(index, question),
            Self::Walls(rule) => rule.rules_out(question),
            Self::Barriers(rules) => rules.rules_out(question),
            Self::Barrier(rule) => rule.rules_out(question),
            Self::SameGap(rule) => rule.rules_out(index, question),
            Self::Near(rule) => rule.rules_out(index, question),
            Self::Along(rule) => rule.rules_out(question),
            Self::Overhang(rule) => rule.rules_out(question),
            Self::Confined(rule) => rule.rules_out(question),
            Self::ClearOf(rule) => rule.rules_out(index, question),
            Self::Tuck(_) | Self::TuckGap(_) => false,
            Self::OwnRepeat(_) | Self::Snap(_) | Self::Ground(_) => false,
        }
    }

    /// Whether, within `scope`, this rule of `layer` may take some of the canvas's interior from it.
    pub fn takes_area(&self, layer: u16, scope: Scope) -> bool {
        match self {
            Self::Gap(rule) => scope >= rule.scope_for(layer),
            Self::Gaps(rules) => rules.takes_area(layer, scope),
            Self::Barrier(_) | Self::Barriers(_) => {
                self.barriers().iter().any(|rule| scope >= rule.scope())
            }
            Self::SameGap(_) | Self::Confined(_) => scope == Scope::Everything,
            Self::Near(_) | Self::Along(_) | Self::Overhang(_) => true,
            Self::ClearOf(rule) => scope >= rule.scope_for(layer),
            Self::Tuck(_) | Self::TuckGap(_) => false,
            Self::Walls(_) | Self::OwnRepeat(_) | Self::Snap(_) | Self::Ground(_) => false,
        }
    }
}
