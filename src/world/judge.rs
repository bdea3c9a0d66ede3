//! Holding a placement against the rules of its layer.

use std::collections::BTreeMap;

use super::collider::PosedCollider;
use super::hash::Discs;
use super::index::{Group, PlacementIndex};
use super::probe::{AreaQuestion, Probe, Scope};
use super::route::RouteGuard;
use super::rules::{Along, Rule, Subject, Violation, binding};
use super::spacing::SpacedPoints;
use super::terrain::{Landing, Terrain};
use crate::geometry::{Body, Point, Rect};
use crate::layout::{Placement, Setup};

pub struct World<'a> {
    pub setup: &'a Setup,
    pub index: PlacementIndex<'a>,
    /// The rules of each layer.
    rules: Vec<Vec<Rule>>,
    /// The points of the layer that is being placed, if it spaces them out.
    spaced: Option<SpacedPoints>,
    /// The routes that the layer being placed must leave open.
    routes: RouteGuard<'a>,
}

impl<'a> World<'a> {
    /// A world with nothing placed.
    pub fn new(setup: &'a Setup) -> Self {
        Self {
            setup,
            index: PlacementIndex::new(setup),
            rules: setup
                .layers
                .iter()
                .map(|layer| Rule::all_for(setup, layer))
                .collect(),
            spaced: None,
            routes: RouteGuard::default(),
        }
    }

    /// A world with these placements, whether or not they keep the rules.
    pub fn holding(setup: &'a Setup, placements: Vec<Placement>) -> Self {
        let mut world = Self::new(setup);
        world.index.prepare_hashes(largest_scales(&placements));
        world.index.reset(placements);
        world
    }

    /// An empty world that is ready for these placements to be added.
    pub fn expecting(setup: &'a Setup, placements: &[Placement]) -> Self {
        let mut world = Self::new(setup);
        let only_layer = (setup.layers.len() == 1).then_some(0);
        world.index.prepare_hashes(largest_scales(placements));
        world.index.reserve(only_layer, placements.len());
        world
    }

    #[inline]
    pub fn placements(&self) -> &[Placement] {
        self.index.placements()
    }

    /// The placements of one layer.
    pub fn placements_of(&self, layer: u16) -> impl Iterator<Item = &Placement> {
        self.placements()[self.index.span_of(layer)]
            .iter()
            .filter(move |placement| placement.layer == layer)
    }

    #[inline]
    pub fn body(&self, sprite: u16) -> &Body {
        self.index.body(sprite)
    }

    #[inline]
    pub fn collider(&self, placement: &Placement) -> PosedCollider<'_> {
        self.index.collider(placement)
    }

    #[inline]
    pub fn rules(&self, layer: u16) -> &[Rule] {
        &self.rules[usize::from(layer)]
    }

    /// The ground that a layer stands on.
    pub fn terrain(&self, layer: u16) -> Option<&Terrain> {
        self.rules(layer).iter().find_map(Rule::terrain)
    }

    /// How a placement gets onto the nearest surface of its ground.
    pub fn landing(&self, placement: &Placement) -> Option<Landing> {
        let terrain = self.terrain(placement.layer)?;
        terrain.landing(self.setup.sprite(placement), &self.collider(placement))
    }

    /// The lines that a layer follows.
    pub fn along(&self, layer: u16) -> Option<&Along> {
        self.rules(layer).iter().find_map(|rule| match rule {
            Rule::Along(along) => Some(along),
            _ => None,
        })
    }

    /// Two sprites of this layer are at least this far apart; none if they may overlap.
    pub fn least_gap_within(&self, layer: u16) -> Option<f64> {
        let mut gaps = self.rules(layer).iter().filter_map(Rule::least_gap);
        gaps.find_map(|(group, gap)| match group {
            Group::Layer(other) if other != layer => None,
            _ => Some(gap),
        })
    }

    /// Two sprites of this layer whose colliders are farther apart than this break no rule together.
    pub fn reach_within(&self, layer: u16) -> f64 {
        let reaches = self.rules(layer).iter().map(|rule| rule.reach(layer));
        reaches.fold(0.0, f64::max)
    }
}

/// Judging one placement.
impl World<'_> {
    /// Whether a new placement breaks no rule. `pair_tests` counts those that it was compared with.
    #[inline(always)]
    pub fn admits(&self, placement: &Placement, pair_tests: &mut u64) -> bool {
        self.admits_since(placement, 0, pair_tests)
    }

    /// [`World::admits`], for one that was admitted when the world had only `then` placements.
    #[inline(always)]
    pub fn admits_since(&self, placement: &Placement, then: u32, pair_tests: &mut u64) -> bool {
        let subject = Subject {
            first_in_doubt: then,
            ..Subject::new(&self.index, placement)
        };
        for rule in self.rules(placement.layer) {
            if rule.is_broken_by(&subject, pair_tests) {
                return false;
            }
        }
        true
    }

    /// Visits every violation of a placement that was added, but of pairs only those with an earlier
    /// one.
    pub fn each_violation<'w>(&'w self, id: u32, mut visit: impl FnMut(Violation<'w>)) {
        let placement = &self.placements()[id as usize];
        self.find_violation(
            placement,
            |other| other < id,
            |violation| {
                visit(violation);
                false
            },
        );
    }

    /// Whether `test` holds for a violation that the placement `id` would have as `placement`.
    pub fn any_violation<'w>(
        &'w self,
        placement: &Placement,
        id: u32,
        test: impl FnMut(Violation<'w>) -> bool,
    ) -> bool {
        self.find_violation(placement, |other| other != id, test)
    }

    /// The first violation that is not a pair's.
    pub fn first_own_violation(&self, placement: &Placement) -> Option<Violation<'_>> {
        let subject = Subject::new(&self.index, placement);
        let mut rules = self.rules(placement.layer).iter();
        rules.find_map(|rule| rule.own_violation(&subject))
    }

    #[inline(always)]
    fn find_violation<'w>(
        &'w self,
        placement: &Placement,
        is_counted: impl Fn(u32) -> bool,
        mut test: impl FnMut(Violation<'w>) -> bool,
    ) -> bool {
        let subject = Subject::new(&self.index, placement);
        let mut rules = self.rules(placement.layer).iter();
        let mut test = |violation| binding(&subject, violation).is_some_and(&mut test);
        rules.any(|rule| rule.any_violation(&subject, &is_counted, &mut test))
    }
}

/// What can be said of a place before any sprite is posed there.
impl World<'_> {
    /// Whether no pose can be admitted with its point in `area`. For a circle at a single point,
    /// this is exact.
    #[inline]
    pub fn rules_out(&self, probe: &Probe, scope: Scope, area: Rect) -> bool {
        let question = AreaQuestion::new(probe, scope, area);
        let mut rules = self.rules(probe.layer).iter();
        rules.any(|rule| rule.rules_out(&self.index, &question)) || self.routes.rules_out(&question)
    }

    /// [`World::rules_out`], for an area that is known to keep its gaps from all that is placed.
    #[inline]
    pub fn rules_out_but_for_gaps(&self, question: &AreaQuestion) -> bool {
        let rules = self.rules(question.probe.layer).iter();
        let mut others = rules.filter(|rule| !matches!(rule, Rule::Gap(_) | Rule::Gaps(_)));
        others.any(|rule| rule.rules_out(&self.index, question)) || self.routes.rules_out(question)
    }

    /// Whether a sprite of the same layer and kind has its pivot less than `distance` from this
    /// one's, and its collider too.
    pub fn has_kin_within(&self, placement: &Placement, distance: f64) -> bool {
        let pivot = self.index.topology.home(placement.pose.at);
        let discs = Discs::outer_only(self.collider(placement).discs().center, distance);
        let layer = Group::Layer(placement.layer);
        self.index.any(layer, discs, &mut 0, |id, _| {
            let other = &self.placements()[id as usize];
            let offset = self.index.topology.shortest(other.pose.at - pivot);
            other.sprite == placement.sprite && offset.length() < distance
        })
    }

    /// Whether the layer has the whole canvas to itself.
    pub fn is_all_open(&self, layer: u16, scope: Scope) -> bool {
        !self
            .rules(layer)
            .iter()
            .any(|rule| rule.takes_area(layer, scope))
    }

    /// The area that earlier layers take from a layer's, if that is just the sum of their colliders'
    /// and nothing else takes any.
    pub fn area_taken_from(&self, layer: u16) -> Option<f64> {
        let earlier = &self.index.areas()?[..usize::from(layer)];
        let margin = |index: u16| self.setup.layers[usize::from(index)].margin;
        let lies_apart_within = |index: u16| {
            let rules = self.rules(index);
            margin(index) == margin(layer)
                && matches!(rules, [Rule::Gaps(gaps), Rule::Walls(_), ..] if gaps.narrowest.is_some())
        };
        let mut others = self.rules(layer).iter().skip(1);
        let is_sum = (0..=layer).all(lies_apart_within)
            && !others.any(|rule| rule.takes_area(layer, Scope::FreeArea));
        is_sum.then(|| earlier.iter().sum())
    }

    /// Drops some of the items at whose `center` no sprite of this layer fits, if it covers the disc
    /// of `radius` there. Returns how many placements they were compared with.
    #[inline]
    pub fn retain_clear<T: Copy>(
        &self,
        layer: u16,
        radius: f64,
        items: &mut Vec<T>,
        center: impl Fn(&T) -> Point,
    ) -> u64 {
        let mut pair_tests = 0;
        for (group, gap) in self.rules(layer).iter().filter_map(Rule::least_gap) {
            for hash in self.index.hashes(group) {
                pair_tests += hash.retain_clear(radius + gap, items, &center);
            }
        }
        pair_tests
    }

    /// Whether [`World::retain_clear`] would drop this one point.
    #[inline]
    pub fn surely_blocks(
        &self,
        layer: u16,
        radius: f64,
        center: Point,
        pair_tests: &mut u64,
    ) -> bool {
        let mut gaps = self.rules(layer).iter().filter_map(Rule::least_gap);
        gaps.any(|(group, gap)| {
            let mut hashes = self.index.hashes(group).iter();
            hashes.any(|hash| hash.surely_overlaps(center, radius + gap, pair_tests))
        })
    }
}

/// The rules of the whole world, which no sprite breaks alone.
impl World<'_> {
    /// Holds new sprites of this layer to them. Until that stops, only [`World::try_add`] may add.
    pub fn start_guarding(&mut self, layer: u16) {
        self.routes = RouteGuard::new(self.setup, layer, self.index.placements());
    }

    /// Makes guarding cheaper and a little stricter, for very many sprites that are `spacing` apart.
    pub fn confine_routes(&mut self, spacing: f64) {
        self.routes.confine(spacing);
    }

    pub fn confines_routes(&self) -> bool {
        self.routes.is_confining()
    }

    pub fn stop_guarding(&mut self) {
        self.routes = RouteGuard::default();
    }

    /// Adds a placement that it [admits](World::admits), unless that breaks a guarded rule.
    #[inline]
    pub fn try_add(&mut self, placement: Placement) -> bool {
        let is_allowed = self.routes.try_add(&placement, self.index.placements());
        if is_allowed {
            self.index.add(placement);
        }
        is_allowed
    }
}

/// Spacing out the layer that is being placed.
impl World<'_> {
    /// Starts to remember points, which will be about `spacing` apart.
    pub fn start_spacing_index(&mut self, spacing: f64) {
        self.spaced = Some(SpacedPoints::new(&self.index, spacing));
    }

    pub fn drop_spacing_index(&mut self) {
        self.spaced = None;
    }

    /// Remembers a point, if spacing was started.
    #[inline]
    pub fn add_spaced_point(&mut self, point: Point) {
        if let Some(spaced) = &mut self.spaced {
            spaced.add(&self.index, point);
        }
    }

    /// Whether a remembered point is less than `spacing` from `point`.
    #[inline]
    pub fn has_spaced_point_within(&self, point: Point, spacing: f64) -> bool {
        spacing > 0.0
            && (self.spaced.as_ref())
                .is_some_and(|spaced| spaced.any_within(&self.index, point, spacing))
    }
}

/// The largest scale of each layer's each sprite.
fn largest_scales(placements: &[Placement]) -> BTreeMap<(u16, u16), f64> {
    let mut largest = BTreeMap::new();
    for placement in placements {
        let scale = largest
            .entry((placement.layer, placement.sprite))
            .or_insert(0.0);
        *scale = placement.pose.scale.max(*scale);
    }
    largest
}
