//! What the world can say about a place before any sprite is tried there.

use super::{BarrierKind, Group, Rule, World};
use crate::geometry::{Point, Rect, TOUCH};
use crate::world::hash::{Discs, SpatialHash};

/// What holds for every pose of some sprite, about the point that it is proposed by.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub layer: u16,
    /// None for a bare point, which keeps no gaps.
    pub sprite: Option<u16>,
    /// The collider covers the disc of this radius around the point.
    pub inner: f64,
    /// The collider lies within this distance of the point.
    pub outer: f64,
}

/// Which rules a question about room takes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// Only what marks out the layer's home: the canvas, `inside` and `near`. An added obstacle changes nothing.
    Home,
    /// Obstacles and earlier layers too.
    Free,
    /// The layer's own placements and later layers too.
    All,
}

impl World<'_> {
    /// Whether no pose can be admitted with its point in `area`. For a circle at a single point, this is exact.
    #[inline]
    pub fn rules_out(&self, probe: &Probe, scope: Scope, area: Rect) -> bool {
        let (center, slack) = (area.center(), area.size().length() / 2.0);
        let reach =
            |gap: f64| probe.inner + if probe.sprite.is_some() { gap } else { 0.0 } - slack - TOUCH;
        let reached = |group, reach: f64| {
            self.crowd.any(
                group,
                Discs::exact(center, reach),
                &mut 0,
                |other, shift| {
                    self.crowd
                        .figure_of(other)
                        .posed()
                        .shifted(shift)
                        .reaches(center, reach)
                },
            )
        };
        self.rules(probe.layer).iter().any(|rule| match *rule {
            Rule::Apart { layer, gap } => {
                scope
                    >= (if layer < probe.layer {
                        Scope::Free
                    } else {
                        Scope::All
                    })
                    && reached(Group::Layer(layer), reach(gap))
            }
            Rule::Within(walls) => walls
                .grown(TOUCH - probe.inner)
                .intersection(area)
                .is_empty(),
            Rule::Clear(ref barrier) => {
                (scope > Scope::Home || barrier.kind == BarrierKind::Outside)
                    && barrier.region.reaches(center, reach(barrier.gap))
            }
            Rule::CopiesApart => {
                let gap = self.setup.layers[usize::from(probe.layer)].same_gap;
                scope == Scope::All
                    && gap > 0.0
                    && probe
                        .sprite
                        .is_some_and(|s| reached(Group::CopiesOf(s), reach(gap)))
            }
            Rule::NearLayer { layer, within } => {
                !reached(Group::Layer(layer), within + probe.outer + slack + 1e-6)
            }
            Rule::NearRegion { ref region, within } => {
                !region.reaches(center, within + probe.outer + slack + 1e-6)
            }
            Rule::ClearOfItself { .. } | Rule::Snapped(_) | Rule::Standing(_) => false,
        })
    }

    /// Drops some of the items at whose `center` no sprite of this layer fits, if it covers the radius `core` there.
    /// Returns how many placements they were compared with.
    #[inline]
    pub fn sift<T: Copy>(
        &self,
        layer: u16,
        core: f64,
        items: &mut Vec<T>,
        center: impl Fn(&T) -> Point,
    ) -> u64 {
        let mut pair_tests = 0;
        for rule in self.rules(layer) {
            let Rule::Apart { layer, gap } = *rule else {
                continue;
            };
            for hash in self.crowd.hashes(Group::Layer(layer)) {
                pair_tests += hash.sift(core + gap, items, &center);
            }
        }
        pair_tests
    }

    /// [`World::sift`] for one point: whether it would be dropped.
    #[inline]
    pub fn surely_blocks(
        &self,
        layer: u16,
        core: f64,
        center: Point,
        pair_tests: &mut u64,
    ) -> bool {
        self.rules(layer).iter().any(|rule| {
            let Rule::Apart { layer, gap } = *rule else {
                return false;
            };
            self.crowd
                .hashes(Group::Layer(layer))
                .iter()
                .any(|hash| hash.surely_meets(center, core + gap, pair_tests))
        })
    }

    /// Whether the layer has the whole canvas to itself.
    pub fn is_open_to(&self, layer: u16, scope: Scope) -> bool {
        self.rules(layer).iter().all(|rule| match *rule {
            Rule::Apart { layer: other, .. } => scope == Scope::Home || other >= layer,
            Rule::Clear(ref barrier) => {
                scope == Scope::Home && barrier.kind != BarrierKind::Outside
            }
            Rule::NearLayer { .. } | Rule::NearRegion { .. } => false,
            _ => true,
        })
    }

    /// Starts or ends the spreading out of a layer, whose points will be about `spacing` apart.
    pub fn spread_by(&mut self, spacing: Option<f64>) {
        self.spread = spacing.map(|spacing| {
            (
                SpatialHash::new(spacing, self.setup.canvas.size()),
                Vec::new(),
            )
        });
    }

    /// Adds a point for [`World::is_crowded`] to find, while a layer spreads out.
    #[inline]
    pub fn mark(&mut self, point: Point) {
        if let Some((hash, points)) = &mut self.spread {
            let point = self.setup.canvas.topology().home(point);
            hash.insert(points.len() as u32, Discs::exact(point, 0.0));
            points.push(point);
        }
    }

    /// Whether a marked point is less than `spacing` from `point`.
    #[inline]
    pub fn is_crowded(&self, point: Point, spacing: f64) -> bool {
        spacing > 0.0
            && self.spread.as_ref().is_some_and(|(hash, points)| {
                let point = self.setup.canvas.topology().home(point);
                let mut is_close =
                    |id: u32, shift| (points[id as usize] + shift).distance(point) < spacing;
                self.crowd
                    .any_in(hash, Discs::exact(point, spacing), &mut 0, &mut is_close)
            })
    }
}
