//! The one judge of a pose: placements, regions, wrap and hashes.

mod crowd;
mod figure;
mod ground;
pub mod hash;
mod room;
mod rule;

use std::collections::BTreeMap;

pub use crowd::{Crowd, Group};
pub use figure::Figure;
pub use ground::{Ledge, Stance, Terrain};
pub use hash::{BURST, Discs};
pub use room::{Probe, Scope};
pub use rule::{Barrier, BarrierKind, Fault, Rule};

use crate::geometry::{Point, Rect, Shape, TOUCH};
use crate::layout::{Placement, Setup};
use hash::SpatialHash;

pub struct World<'a> {
    pub setup: &'a Setup,
    /// The placements, which are known by their index in it.
    pub crowd: Crowd<'a>,
    rules: Vec<Vec<Rule>>,
    /// For each sprite with a footprint, the hull of its art.
    art: Vec<Option<Shape>>,
    /// The points that the layer being placed spreads itself out from, if it does.
    spread: Option<(SpatialHash, Vec<Point>)>,
}

impl<'a> World<'a> {
    /// A world with nothing placed.
    pub fn new(setup: &'a Setup) -> Self {
        let rules = setup
            .layers
            .iter()
            .map(|layer| Rule::all_for(setup, layer))
            .collect();
        let art = setup.sprites.iter().map(|sprite| {
            sprite
                .art_hull
                .clone()
                .map(|hull| Shape::polygon(vec![hull]))
        });
        Self {
            setup,
            crowd: Crowd::new(setup),
            rules,
            art: art.collect(),
            spread: None,
        }
    }

    /// A world with these placements, whether or not they keep the rules.
    pub fn holding(setup: &'a Setup, placements: Vec<Placement>) -> Self {
        let mut world = Self::new(setup);
        world.size_hashes(&placements);
        world.crowd.fill_with(placements);
        world
    }

    /// Makes ready for placements that are about to be added.
    pub fn expect(&mut self, placements: &[Placement]) {
        self.size_hashes(placements);
        self.crowd.reserve(
            (self.setup.layers.len() == 1).then_some(0),
            placements.len(),
        );
    }

    fn size_hashes(&mut self, placements: &[Placement]) {
        let mut largest = BTreeMap::new();
        for placement in placements {
            let scale = largest
                .entry((placement.layer, placement.sprite))
                .or_insert(0.0);
            *scale = placement.pose.scale.max(*scale);
        }
        self.crowd.expect(largest);
    }

    pub fn rules(&self, layer: u16) -> &[Rule] {
        &self.rules[usize::from(layer)]
    }

    /// The ground that a layer stands on.
    pub fn terrain(&self, layer: u16) -> Option<&Terrain> {
        self.rules(layer).iter().find_map(|rule| {
            if let Rule::Standing(terrain) = rule {
                Some(terrain)
            } else {
                None
            }
        })
    }

    /// Whether a new placement breaks no rule. `pair_tests` counts the placements that it was compared with.
    #[inline(always)]
    pub fn admits(&self, placement: &Placement, pair_tests: &mut u64) -> bool {
        !self.judge::<true>(placement, |_| true, pair_tests, |_| true)
    }

    /// Visits every fault of a placement in the crowd, but of pairs only those with an earlier one.
    pub fn each_fault<'w>(&'w self, id: u32, mut visit: impl FnMut(Fault<'w>)) {
        let goes_on = |fault| {
            visit(fault);
            false
        };
        self.judge::<false>(
            &self.crowd.placements()[id as usize],
            |other| other < id,
            &mut 0,
            goes_on,
        );
    }

    /// Whether `stops` says so of a fault that the placement `id` would have as `placement`.
    pub fn any_fault<'w>(
        &'w self,
        placement: &Placement,
        id: u32,
        stops: impl FnMut(Fault<'w>) -> bool,
    ) -> bool {
        self.judge::<false>(placement, |other| other != id, &mut 0, stops)
    }

    /// The first fault that is not a pair's.
    pub fn first_lone_fault(&self, placement: &Placement) -> Option<Fault<'_>> {
        let figure = self.crowd.figure(placement);
        self.rules(placement.layer)
            .iter()
            .find_map(|rule| self.lone_fault(rule, placement, &figure))
    }

    /// Whether `stops` says so of a fault, among the other placements that `counts`.
    /// A `HASTY` judge stops at a sure overlap without finding out with what.
    #[inline(always)]
    fn judge<'w, const HASTY: bool>(
        &'w self,
        placement: &Placement,
        counts: impl Fn(u32) -> bool,
        pair_tests: &mut u64,
        mut stops: impl FnMut(Fault<'w>) -> bool,
    ) -> bool {
        let figure = self.crowd.figure(placement);
        let discs = figure.discs();
        for rule in self.rules(placement.layer) {
            let has_stopped = match *rule {
                Rule::Apart { layer, gap } => {
                    let inner = if HASTY {
                        discs.inner + gap
                    } else {
                        f64::NEG_INFINITY
                    };
                    let search = Discs {
                        inner,
                        outer: discs.outer + gap,
                        ..discs
                    };
                    self.crowd
                        .any(Group::Layer(layer), search, pair_tests, |other, shift| {
                            counts(other)
                                && figure
                                    .closer_than(&self.crowd.figure_of(other).shifted(shift), gap)
                                && stops(Fault::TooClose { other, shift, gap })
                        })
                }
                Rule::CopiesApart => {
                    let search =
                        Discs::unsure(discs.center, discs.outer + self.crowd.widest_same_gap());
                    self.crowd.any(
                        Group::CopiesOf(placement.sprite),
                        search,
                        pair_tests,
                        |other, shift| {
                            let same_gap = |placement| self.setup.layer(placement).same_gap;
                            let gap = same_gap(placement)
                                .max(same_gap(&self.crowd.placements()[other as usize]));
                            counts(other)
                                && gap > 0.0
                                && figure
                                    .closer_than(&self.crowd.figure_of(other).shifted(shift), gap)
                                && stops(Fault::CopyTooClose { other, shift, gap })
                        },
                    )
                }
                Rule::Within(walls)
                    if self.art[usize::from(placement.sprite)].is_none()
                        && walls.encloses(Rect::around(discs.center, discs.outer)) =>
                {
                    false
                }
                _ => self
                    .lone_fault(rule, placement, &figure)
                    .is_some_and(&mut stops),
            };
            if has_stopped {
                return true;
            }
        }
        false
    }

    /// The fault against a rule that can be broken only once.
    fn lone_fault<'w>(
        &self,
        rule: &'w Rule,
        placement: &Placement,
        figure: &Figure,
    ) -> Option<Fault<'w>> {
        let (sprite, canvas) = (self.setup.sprite(placement), &self.setup.canvas);
        let bounds = || {
            let art = sprite
                .art_hull
                .iter()
                .flatten()
                .map(|&point| figure.transform.apply(point));
            figure.bounds().union(Rect::enclosing(art))
        };
        match *rule {
            Rule::Apart { .. } | Rule::CopiesApart => None,
            Rule::Within(walls) => {
                let bounds = bounds();
                (!walls.grown(TOUCH).encloses(bounds)).then_some(Fault::OffCanvas { bounds })
            }
            Rule::Clear(ref barrier) => barrier
                .region
                .closer_than(&figure.posed(), barrier.gap)
                .then_some(Fault::Barred(barrier)),
            Rule::ClearOfItself { gap } => {
                let excess = bounds().size() - canvas.size();
                let meets = |gap| {
                    self.crowd
                        .seam_shifts()
                        .iter()
                        .any(|&by| figure.closer_than(&figure.shifted(by), gap))
                };
                let is_too_large =
                    (canvas.wrap.x && excess.x > TOUCH) || (canvas.wrap.y && excess.y > TOUCH);
                (is_too_large || gap.is_some_and(meets)).then_some(Fault::MeetsItself)
            }
            Rule::Snapped(step) => {
                let is_off = |value: f64| (value - (value / step).round() * step).abs() > 1e-6;
                let (at, stands) = (
                    placement.pose.at,
                    self.setup.layer(placement).ground.is_some(),
                );
                (!placement.pinned && (is_off(at.x) || (is_off(at.y) && !stands)))
                    .then_some(Fault::OffSnap)
            }
            Rule::NearLayer { layer, within } => {
                let discs = figure.discs();
                let search = Discs {
                    inner: discs.inner + within,
                    outer: discs.outer + within + 0.01,
                    ..discs
                };
                let is_near =
                    self.crowd
                        .any(Group::Layer(layer), search, &mut 0, |other, shift| {
                            figure
                                .posed()
                                .within(&self.crowd.figure_of(other).posed().shifted(shift), within)
                        });
                (!is_near).then_some(Fault::TooFar)
            }
            Rule::NearRegion { ref region, within } => {
                (!region.within(&figure.posed(), within)).then_some(Fault::TooFar)
            }
            Rule::Standing(ref terrain) => {
                let art = self.art[usize::from(placement.sprite)].as_ref();
                (!terrain.holds(sprite, figure, art)).then_some(Fault::NotStanding)
            }
        }
    }
}
