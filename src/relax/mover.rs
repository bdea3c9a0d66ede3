//! Moves sprites within a world.
//!
//! No move breaks one of the mover's *own* rules: walls, regions, snap, ground, nearness, or what a
//! zone expects. Only pairs may get worse on the way.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use rayon::prelude::*;

use super::budget::Budget;
use super::mend::mending_move;
use crate::geometry::{Point, Region, Steps, direction};
use crate::layout::Placement;
use crate::world::{FOOTING, Landing, World, ZoneCount};

/// The step of positions on a layer without a snap, which keeps numbers short.
const FINE_STEP: f64 = 0.001;
/// Own rules that are mended in turn before a move is given up; a corner takes two.
const MOST_DEFLECTIONS: usize = 6;
/// The longest jump, in sizes of the sprite.
const LONGEST_JUMP: f64 = 8.0;
/// How far apart the spots of a search are: this fraction of their distance from where it began,
/// but at least this fraction of the sprite's size.
const SEARCH_GRAIN: f64 = 0.06;
const FINEST_GRAIN: f64 = 1.0 / 16.0;
/// Violations of one sprite that are counted, so that a pile costs no more than a crowd.
const MOST_COUNTED: usize = 8;
/// Each move leaves a dead entry in a hash. They are cleared at this many for each sprite, and
/// this many more.
const DEAD_ENTRIES_EACH: usize = 4;
const DEAD_ENTRIES: usize = 1000;
/// The work of testing one spot, as a [`Budget`] counts it.
const CIRCLE_TEST_WORK: f64 = 0.15;
const SHAPE_TEST_WORK: f64 = 0.5;
/// In steps, and in pixels: how far short of a position rounding may leave a number.
const STEP_ERROR: f64 = 1e-9;
const LENGTH_ERROR: f64 = 1e-8;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Free,
    Pinned,
    /// No place keeps its own rules, so it is left where it is.
    Unplaceable,
    Removed,
}

/// How far a sprite's pivot may go from where it was.
#[derive(Clone, Copy)]
struct Tether {
    anchor: Point,
    length: f64,
}

pub struct Mover<'a> {
    pub world: World<'a>,
    states: Vec<State>,
    /// Each expectation, with its zone.
    zones: Vec<(ZoneCount<'a>, Region)>,
    tethers: BTreeMap<u32, Tether>,
    dead_entries: usize,
}

impl<'a> Mover<'a> {
    pub fn new(world: World<'a>) -> Self {
        let setup = world.setup;
        let placements = world.placements();
        let states = placements.iter().map(|one| {
            if one.is_pinned() {
                State::Pinned
            } else {
                State::Free
            }
        });
        let zones = ZoneCount::all(setup, placements, &setup.tags(placements))
            .into_iter()
            .map(|count| {
                let region = setup.region(&setup.zones[usize::from(count.zone)]);
                (count, region)
            });
        Self {
            zones: zones.collect(),
            states: states.collect(),
            world,
            tethers: BTreeMap::new(),
            dead_entries: 0,
        }
    }

    pub fn placement(&self, id: u32) -> Placement {
        self.world.placements()[id as usize]
    }

    pub fn can_move(&self, id: u32) -> bool {
        self.state(id) == State::Free
    }

    pub fn is_removed(&self, id: u32) -> bool {
        self.state(id) == State::Removed
    }

    /// The sprites that break a rule and may be moved or dropped, in order.
    pub fn offenders(&self) -> Vec<u32> {
        let ids = (0..self.states.len() as u32).into_par_iter();
        ids.filter(|&id| {
            matches!(self.state(id), State::Free | State::Unplaceable) && self.breaks_a_rule(id)
        })
        .collect()
    }

    /// Those of the `offenders` that no move can help, if there are any. Or else up to `count` of
    /// them, no two a pair: those with the most violations, and of equals the latest.
    pub fn worst(&self, offenders: &[u32], count: usize) -> Vec<u32> {
        let unplaceable = offenders
            .iter()
            .filter(|&&id| self.state(id) == State::Unplaceable);
        let unplaceable: Vec<u32> = unplaceable.copied().collect();
        if !unplaceable.is_empty() {
            return unplaceable;
        }
        let mut ranked: Vec<_> = offenders
            .par_iter()
            .map(|&id| (id, self.violations_with(id)))
            .collect();
        ranked.sort_unstable_by_key(|(id, others)| (others.len(), *id));
        let mut chosen = BTreeSet::new();
        for (id, others) in ranked.into_iter().rev() {
            if chosen.len() < count && !others.iter().flatten().any(|other| chosen.contains(other))
            {
                chosen.insert(id);
            }
        }
        chosen.into_iter().collect()
    }

    /// Moves a sprite so that it keeps its own rules, if it does not. Gives the distance moved.
    pub fn mend_own_rules(&mut self, id: u32) -> Option<f64> {
        let placement = self.placement(id);
        if !self.can_move(id) || self.keeps_own_rules(&placement) {
            return None;
        }
        let canvas = self
            .world
            .setup
            .canvas_of(self.world.setup.layer(&placement));
        let found = self.deflected(id, placement).or_else(|| {
            let start = canvas
                .interior()
                .nearest(canvas.topology().home(placement.pose.at));
            let limit = self.reach_of_tether(id).unwrap_or(canvas.size().length());
            self.nearest_spot(id, placement, start, limit, &mut |spot| {
                self.keeps_own_rules(spot)
            })
        });
        let Some(spot) = found else {
            self.states[id as usize] = State::Unplaceable;
            return None;
        };
        self.put(id, spot);
        Some(spot.pose.at.distance(placement.pose.at))
    }

    /// Moves a sprite by about `offset`, as far as its own rules let it. Says whether it moved.
    pub fn move_by(&mut self, id: u32, offset: Point) -> bool {
        let placement = self.placement(id);
        self.try_move(
            id,
            self.rounded(placement, placement.pose.at + self.reined(id, offset)),
        )
    }

    /// [`Mover::move_by`] to about `at`, with this turn.
    pub fn move_to(&mut self, id: u32, at: Point, rotation: f64) {
        let mut placement = self.placement(id);
        let offset = self.world.index.topology.shortest(at - placement.pose.at);
        // Rounding alone would move a sprite that was set by hand.
        if offset.length() >= FINE_STEP || rotation != placement.pose.rotation {
            placement.pose.rotation = rotation;
            self.try_move(
                id,
                self.rounded(placement, placement.pose.at + self.reined(id, offset)),
            );
        }
    }

    /// The nearest spot within a sprite's tether where it would break no rule, if it were `like` this.
    pub fn room_for(&self, id: u32, like: Placement) -> Option<Placement> {
        let limit = self.reach_of_tether(id)?;
        self.nearest_spot(id, like, like.pose.at, limit, &mut |spot| {
            !self.world.any_violation(spot, id, |_| true)
        })
    }

    /// [`Mover::move_by`], but rounding never cuts the move short.
    pub fn move_at_least(&mut self, id: u32, offset: Point) -> bool {
        self.try_move(
            id,
            self.rounded_past(self.placement(id), self.reined(id, offset)),
        )
    }

    /// Takes a sprite that breaks a rule, or was removed, to the nearest spot where it breaks none.
    /// Says whether it did.
    pub fn jump(&mut self, id: u32, budget: &mut Budget) -> bool {
        if budget.is_spent() || (!self.is_removed(id) && !self.breaks_a_rule(id)) {
            return false;
        }
        let placement = self.placement(id);
        let longest = LONGEST_JUMP * self.diameter(id).max(self.step(&placement));
        let limit = self.reach_of_tether(id).unwrap_or(longest);
        let test_work = if self.world.body(placement.sprite).is_round {
            CIRCLE_TEST_WORK
        } else {
            SHAPE_TEST_WORK
        };
        let mut is_free = |spot: &Placement| {
            budget.spend(test_work);
            !self.world.any_violation(spot, id, |_| true)
        };
        let Some(spot) = self.nearest_spot(id, placement, placement.pose.at, limit, &mut is_free)
        else {
            return false;
        };
        self.put(id, spot);
        true
    }

    /// Puts a sprite on `spot` if it breaks no rule there. Says whether it did.
    pub fn try_put(&mut self, id: u32, spot: Placement) -> bool {
        let fits = !self.world.any_violation(&spot, id, |_| true) && self.may_go(id, &spot);
        if fits {
            self.put(id, spot);
        }
        fits
    }

    /// Puts a removed sprite on the nearest allowed spot within its tether where a new one could go.
    pub fn put_back_nearby(&mut self, id: u32, is_allowed: &dyn Fn(&Placement) -> bool) {
        let placement = self.placement(id);
        let mut fits = |spot: &Placement| self.world.admits(spot, &mut 0) && is_allowed(spot);
        let limit = self.reach_of_tether(id).unwrap_or_default();
        // No search would hit on the one spot under a host.
        let mended = self.deflected(id, placement).filter(&mut fits);
        if let Some(spot) =
            mended.or_else(|| self.nearest_spot(id, placement, placement.pose.at, limit, &mut fits))
        {
            self.put(id, spot);
        }
    }

    pub fn remove(&mut self, id: u32) {
        self.update_zones(id, None);
        self.world.index.hide(id);
        self.states[id as usize] = State::Removed;
    }

    fn state(&self, id: u32) -> State {
        self.states[id as usize]
    }

    fn breaks_a_rule(&self, id: u32) -> bool {
        self.world.any_violation(&self.placement(id), id, |_| true)
    }

    fn keeps_own_rules(&self, placement: &Placement) -> bool {
        self.world.first_own_violation(placement).is_none()
    }

    /// For each of a sprite's first violations, the other sprite, if it is a pair's.
    fn violations_with(&self, id: u32) -> Vec<Option<u32>> {
        let mut others = Vec::new();
        self.world
            .any_violation(&self.placement(id), id, |violation| {
                others.push(violation.neighbour_id());
                others.len() == MOST_COUNTED
            });
        others
    }

    fn try_move(&mut self, id: u32, spot: Placement) -> bool {
        if !self.can_move(id) {
            return false;
        }
        match self.deflected(id, spot) {
            Some(spot) if spot != self.placement(id) => {
                self.put(id, spot);
                true
            }
            _ => false,
        }
    }

    /// Puts a sprite on `spot`, whatever it breaks there.
    pub fn put(&mut self, id: u32, spot: Placement) {
        debug_assert!(self.state(id) != State::Pinned);
        self.update_zones(id, Some(&spot));
        self.world.index.replace(id, spot);
        self.states[id as usize] = State::Free;
        self.dead_entries += 1;
        if self.dead_entries > DEAD_ENTRIES_EACH * self.states.len() + DEAD_ENTRIES {
            self.dead_entries = 0;
            self.world.index.rebuild();
            for (id, &state) in (0..).zip(&self.states) {
                if state == State::Removed {
                    self.world.index.hide(id);
                }
            }
        }
    }
}

/// How far sprites may go.
impl Mover<'_> {
    /// Treats a sprite as pinned.
    pub fn freeze(&mut self, id: u32) {
        self.states[id as usize] = State::Pinned;
    }

    /// Keeps a sprite within `length` of where it is now.
    pub fn tether(&mut self, id: u32, length: f64) {
        let anchor = self.placement(id).pose.at;
        self.tethers.insert(id, Tether { anchor, length });
    }

    /// Makes a sprite's tether at least this long.
    pub fn loosen(&mut self, id: u32, length: f64) {
        if let Some(tether) = self.tethers.get_mut(&id) {
            tether.length = tether.length.max(length);
        }
    }

    fn may_go(&self, id: u32, spot: &Placement) -> bool {
        self.is_within_tether(id, spot) && self.suits_zones(id, spot)
    }

    fn stretch_to(&self, tether: &Tether, point: Point) -> Point {
        self.world.index.topology.shortest(point - tether.anchor)
    }

    fn is_within_tether(&self, id: u32, spot: &Placement) -> bool {
        let tether = self.tethers.get(&id);
        tether.is_none_or(|tether| self.stretch_to(tether, spot.pose.at).length() <= tether.length)
    }

    /// No spot within a sprite's tether is farther than this from where it is now.
    fn reach_of_tether(&self, id: u32) -> Option<f64> {
        let tether = self.tethers.get(&id)?;
        Some(tether.length + self.stretch_to(tether, self.placement(id).pose.at).length())
    }

    /// As much of a move as a sprite's tether allows, with a step to spare for rounding.
    fn reined(&self, id: u32, offset: Point) -> Point {
        let Some(tether) = self.tethers.get(&id) else {
            return offset;
        };
        let placement = self.placement(id);
        let stretch = self.stretch_to(tether, placement.pose.at + offset);
        let excess = stretch.length() - (tether.length - self.step(&placement)).max(0.0);
        offset - stretch.unit() * excess.max(0.0)
    }
}

/// What zones expect.
impl Mover<'_> {
    /// What each zone would count if the sprite went to `spot`, or away.
    fn zone_counts_after(&self, id: u32, spot: Option<&Placement>) -> impl Iterator<Item = u64> {
        let before = (self.state(id) != State::Removed).then(|| self.placement(id));
        self.zones.iter().map(move |(counted, zone)| {
            let is_counted = |one: &Placement| {
                counted.concerns(one) && zone.within(&self.world.collider(one).shape(), 0.0)
            };
            let gained = u64::from(spot.is_some_and(is_counted));
            let lost = u64::from(before.as_ref().is_some_and(is_counted));
            (counted.count + gained).saturating_sub(lost)
        })
    }

    fn update_zones(&mut self, id: u32, spot: Option<&Placement>) {
        let counts: Vec<u64> = self.zone_counts_after(id, spot).collect();
        for ((counted, _), count) in self.zones.iter_mut().zip(counts) {
            counted.count = count;
        }
    }

    /// Whether the move takes no zone further from what it expects.
    fn suits_zones(&self, id: u32, spot: &Placement) -> bool {
        let mut counts = self
            .zones
            .iter()
            .zip(self.zone_counts_after(id, Some(spot)));
        counts.all(|((counted, _), after)| counted.miss(after) <= counted.miss(counted.count))
    }
}

/// Finding positions.
impl Mover<'_> {
    /// `spot`, or where the sprite's own rules push it from there.
    fn deflected(&self, id: u32, mut spot: Placement) -> Option<Placement> {
        for _ in 0..MOST_DEFLECTIONS {
            let Some(violation) = self.world.first_own_violation(&spot) else {
                return self.may_go(id, &spot).then_some(spot);
            };
            spot = self.rounded_past(spot, mending_move(&self.world, &spot, &violation)?);
        }
        None
    }

    /// The nearest spot that is accepted, among ever wider rings around `start`.
    fn nearest_spot(
        &self,
        id: u32,
        placement: Placement,
        start: Point,
        limit: f64,
        accepts: &mut dyn FnMut(&Placement) -> bool,
    ) -> Option<Placement> {
        let finest = self
            .step(&placement)
            .max(self.diameter(id).min(limit) * FINEST_GRAIN);
        let mut radius = 0.0;
        while radius <= limit {
            let grain = finest.max(radius * SEARCH_GRAIN);
            // A multiple of four, so that each ring has spots straight along the axes.
            let spots = ((TAU * radius / grain / 4.0).ceil() * 4.0).max(1.0);
            for index in 0..spots as u32 {
                let at = start + direction(360.0 * f64::from(index) / spots) * radius;
                let spot = self.rounded(placement, at);
                if self.is_within_tether(id, &spot) && accepts(&spot) && self.suits_zones(id, &spot)
                {
                    return Some(spot);
                }
            }
            radius += grain;
        }
        None
    }

    pub fn diameter(&self, id: u32) -> f64 {
        2.0 * self.world.index.collider_of(id).discs().outer
    }

    fn step(&self, placement: &Placement) -> f64 {
        let layer = self.world.setup.layer(placement);
        let snap = layer
            .cells
            .map_or(layer.snap, |cells| cells.sampling_step());
        if snap > 0.0 { snap } else { FINE_STEP }
    }

    /// The placement at the allowed position nearest to `at`: on the canvas if that repeats,
    /// snapped, and on its ground or its line.
    fn rounded(&self, mut placement: Placement, at: Point) -> Placement {
        if let Some(cells) = &self.world.setup.layer(&placement).cells {
            placement.pose.at = cells.nearest(at);
            return placement;
        }
        let topology = &self.world.index.topology;
        let steps = Steps::of(self.step(&placement));
        let along = self
            .world
            .along(placement.layer)
            .filter(|along| !along.holds(at));
        placement.pose.at = at
            + along
                .and_then(|along| along.move_into(at))
                .unwrap_or_default();
        // Twice, since rounding may reach the far seam, which is the near one.
        for _ in 0..2 {
            placement.pose.at = topology
                .home(placement.pose.at)
                .map(|value| steps.round(value));
        }
        if self.world.terrain(placement.layer).is_some() {
            placement.pose.at = topology.home(self.landed(placement, at));
        }
        placement
    }

    /// The position on its ground of a placement that was rounded from `exact`. Only the coordinate
    /// along the surface keeps that rounding, or a coarse snap would leave it afloat or buried.
    fn landed(&self, mut placement: Placement, exact: Point) -> Point {
        let rounded = placement.pose.at;
        let fine = Steps::of(self.step(&placement).min(FOOTING));
        placement.pose.at.y = exact.y;
        let mut landing = self.world.landing(&placement);
        if landing.is_some_and(|landing| landing.normal.y == 0.0) {
            placement.pose.at = Point::new(exact.x, rounded.y);
            landing = self.world.landing(&placement);
        }
        let Landing { by, normal } = landing.unwrap_or(Landing {
            by: Point::ZERO,
            normal: Point::new(0.0, -1.0),
        });
        let at = placement.pose.at + by;
        Point::new(
            if normal.x == 0.0 {
                at.x
            } else {
                fine.round(at.x)
            },
            if normal.y == 0.0 {
                at.y
            } else {
                fine.round(at.y)
            },
        )
    }

    /// The placement moved to the nearest allowed position that goes at least the whole `offset`.
    fn rounded_past(&self, placement: Placement, offset: Point) -> Placement {
        let step = self.step(&placement);
        let target = placement.pose.at + offset;
        let corner = target.map(|value| (value / step + STEP_ERROR).floor() * step);
        let around =
            [[0.0, 0.0], [step, 0.0], [0.0, step], [step, step]].map(|by| corner + by.into());
        let past = around
            .into_iter()
            .filter(|&at| (at - target).dot(offset.unit()) > -LENGTH_ERROR);
        let nearest = past.min_by(|a, b| a.distance(target).total_cmp(&b.distance(target)));
        self.rounded(placement, nearest.unwrap_or(target))
    }
}
