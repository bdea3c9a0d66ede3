//! The sprites being mended. Every move goes through here, and none breaks a rule that concerns the mover alone:
//! walls, regions, snap, ground, nearness, or what a zone expects. Only pairs may get worse on the way.

use std::f64::consts::TAU;

use rayon::prelude::*;

use crate::geometry::Steps;
use crate::geometry::{Point, Region, direction};
use crate::inspect::census::Tally;
use crate::inspect::measure::{fall, partner, way_to_mend};
use crate::layout::Placement;
use crate::world::World;

/// The step of positions on a layer without a snap, which keeps numbers short.
const FINE_STEP: f64 = 0.001;
/// Faults that are mended in turn before a move is given up; a corner takes two.
const MOST_DEFLECTIONS: usize = 6;
/// The longest hop, in sizes of the sprite.
const LONGEST_HOP: f64 = 8.0;
/// How far apart the spots that a search tries are, as a share of their distance from where it began.
const SEARCH_GRAIN: f64 = 0.06;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Free,
    Pinned,
    /// No place keeps its own rules, so it is left where it is.
    Hopeless,
    Removed,
}

pub struct Board<'a> {
    pub world: World<'a>,
    states: Vec<State>,
    tallies: Vec<(Tally<'a>, Region)>,
    moves_since_rebuild: usize,
}

impl<'a> Board<'a> {
    pub fn new(world: World<'a>) -> Self {
        let (setup, placements) = (world.setup, world.crowd.placements());
        let states = placements
            .iter()
            .map(|one| {
                if one.pinned {
                    State::Pinned
                } else {
                    State::Free
                }
            })
            .collect();
        let tallies = Tally::all(setup, placements, &setup.tags(placements))
            .into_iter()
            .map(|tally| {
                let region = setup.region(&setup.zones[usize::from(tally.zone)]);
                (tally, region)
            });
        Self {
            tallies: tallies.collect(),
            states,
            world,
            moves_since_rebuild: 0,
        }
    }

    pub fn placement(&self, id: u32) -> Placement {
        self.world.crowd.placements()[id as usize]
    }

    fn state(&self, id: u32) -> State {
        self.states[id as usize]
    }

    fn is_at_fault(&self, id: u32) -> bool {
        self.world.any_fault(&self.placement(id), id, |_| true)
    }

    /// The sprites at fault that may be moved or dropped, in order.
    pub fn caught(&self) -> Vec<u32> {
        let is_caught = |&id: &u32| {
            matches!(self.state(id), State::Free | State::Hopeless) && self.is_at_fault(id)
        };
        (0..self.states.len() as u32)
            .into_par_iter()
            .filter(is_caught)
            .collect()
    }

    /// Up to `count` of `caught`, no two of them a pair: the most entangled, and of equals the latest.
    pub fn worst(&self, caught: &[u32], count: usize) -> Vec<u32> {
        let hopeless: Vec<u32> = caught
            .iter()
            .copied()
            .filter(|&id| self.state(id) == State::Hopeless)
            .collect();
        if !hopeless.is_empty() {
            return hopeless;
        }
        let entanglement = |&id: &u32| {
            let mut partners = Vec::new();
            self.world.any_fault(&self.placement(id), id, |fault| {
                partners.push(partner(&fault));
                partners.len() == 8
            });
            (partners.len(), id, partners)
        };
        let mut ranked: Vec<_> = caught.par_iter().map(entanglement).collect();
        ranked.sort_unstable();
        let mut chosen = std::collections::BTreeSet::new();
        for (_, id, partners) in ranked.into_iter().rev() {
            if chosen.len() < count
                && !partners
                    .iter()
                    .flatten()
                    .any(|other| chosen.contains(other))
            {
                chosen.insert(id);
            }
        }
        chosen.into_iter().collect()
    }

    /// Mends the faults that a sprite has by itself. If it moves, it is added to `moved`, and the distance given.
    pub fn obey(&mut self, id: u32, moved: &mut Vec<u32>) -> f64 {
        let placement = self.placement(id);
        if self.state(id) != State::Free || self.world.first_lone_fault(&placement).is_none() {
            return 0.0;
        }
        let canvas = &self.world.setup.canvas;
        let found = self.deflected(id, placement).or_else(|| {
            let start = canvas
                .interior()
                .nearest(canvas.topology().home(placement.pose.at));
            self.search(id, start, canvas.size().length(), |spot| {
                self.world.first_lone_fault(spot).is_none()
            })
        });
        let Some(spot) = found else {
            self.states[id as usize] = State::Hopeless;
            return 0.0;
        };
        self.put(id, spot);
        moved.push(id);
        spot.pose.at.distance(placement.pose.at)
    }

    /// Moves a sprite by about `way`, as far as its own rules let it. Says whether it moved.
    pub fn nudge(&mut self, id: u32, way: Point) -> bool {
        let placement = self.placement(id);
        self.try_move(id, self.landed(placement, placement.pose.at + way))
    }

    /// [`Board::nudge`], but rounding never cuts the way short.
    pub fn shove(&mut self, id: u32, way: Point) -> bool {
        self.try_move(id, self.landed_past(self.placement(id), way))
    }

    fn try_move(&mut self, id: u32, spot: Placement) -> bool {
        let is_free = self.state(id) == State::Free;
        let spot = is_free
            .then(|| self.deflected(id, spot))
            .flatten()
            .filter(|&spot| spot != self.placement(id));
        spot.map(|spot| self.put(id, spot)).is_some()
    }

    /// Takes a sprite that is at fault, or was removed, to the nearest spot where it has none. Says whether it did.
    pub fn hop(&mut self, id: u32) -> bool {
        if self.state(id) != State::Removed && !self.is_at_fault(id) {
            return false;
        }
        let placement = self.placement(id);
        let size = self.size(id).max(self.step(&placement));
        let is_free = |spot: &Placement| !self.world.any_fault(spot, id, |_| true);
        let spot = self.search(id, placement.pose.at, LONGEST_HOP * size, is_free);
        spot.map(|spot| self.put(id, spot)).is_some()
    }

    pub fn remove(&mut self, id: u32) {
        self.recount(id, None);
        self.world.crowd.withdraw(id);
        self.states[id as usize] = State::Removed;
    }

    fn put(&mut self, id: u32, spot: Placement) {
        self.recount(id, Some(&spot));
        self.world.crowd.replace(id, spot);
        self.states[id as usize] = State::Free;
        // Each move leaves a dead entry in a hash.
        self.moves_since_rebuild += 1;
        if self.moves_since_rebuild > 4 * self.states.len() + 1000 {
            self.moves_since_rebuild = 0;
            self.world.crowd.split_off(self.states.len());
            let removed = (0..)
                .zip(&self.states)
                .filter(|(_, state)| **state == State::Removed);
            removed.for_each(|(id, _)| self.world.crowd.withdraw(id));
        }
    }

    /// What each tally would count if the sprite went to `spot`, or away.
    fn counts_after(&self, id: u32, spot: Option<&Placement>) -> impl Iterator<Item = u64> {
        let before = (self.state(id) != State::Removed).then(|| self.placement(id));
        self.tallies.iter().map(move |(tally, zone)| {
            let counts = |one: &Placement| {
                tally.concerns(one) && zone.within(&self.world.crowd.figure(one).posed(), 0.0)
            };
            (tally.count + u64::from(spot.is_some_and(counts)))
                .saturating_sub(before.as_ref().is_some_and(counts).into())
        })
    }

    fn recount(&mut self, id: u32, spot: Option<&Placement>) {
        let counts: Vec<u64> = self.counts_after(id, spot).collect();
        self.tallies
            .iter_mut()
            .zip(counts)
            .for_each(|((tally, _), count)| tally.count = count);
    }

    fn suits_zones(&self, id: u32, spot: &Placement) -> bool {
        let mut counts = self.tallies.iter().zip(self.counts_after(id, Some(spot)));
        counts.all(|((tally, _), count)| tally.miss(count) <= tally.miss(tally.count))
    }

    /// `spot`, or where the sprite's own rules push it from there.
    fn deflected(&self, id: u32, mut spot: Placement) -> Option<Placement> {
        for _ in 0..MOST_DEFLECTIONS {
            let Some(fault) = self.world.first_lone_fault(&spot) else {
                return self.suits_zones(id, &spot).then_some(spot);
            };
            spot = self.landed_past(spot, way_to_mend(&self.world, &spot, &fault)?);
        }
        None
    }

    /// The nearest spot that `accepts`, among rings around `start`.
    fn search(
        &self,
        id: u32,
        start: Point,
        limit: f64,
        accepts: impl Fn(&Placement) -> bool,
    ) -> Option<Placement> {
        let placement = self.placement(id);
        let finest = self.step(&placement).max(self.size(id).min(limit) / 16.0);
        let grain = |radius: f64| finest.max(radius * SEARCH_GRAIN);
        let rings = std::iter::successors(Some(0.0), |&radius| Some(radius + grain(radius)));
        let spots = rings
            .take_while(|&radius| radius <= limit)
            .flat_map(|radius| {
                let count = (TAU * radius / grain(radius) / 4.0).ceil() * 4.0;
                let count = count.max(1.0);
                (0..count as u32)
                    .map(move |index| start + direction(360.0 * f64::from(index) / count) * radius)
            });
        spots
            .map(|at| self.landed(placement, at))
            .find(|spot| accepts(spot) && self.suits_zones(id, spot))
    }

    fn size(&self, id: u32) -> f64 {
        2.0 * self.world.crowd.figure_of(id).discs().outer
    }

    fn step(&self, placement: &Placement) -> f64 {
        Some(self.world.setup.layer(placement).snap)
            .filter(|&snap| snap > 0.0)
            .unwrap_or(FINE_STEP)
    }

    /// The placement at the allowed position nearest to `at`: on the canvas if it wraps, snapped, and on its ground.
    fn landed(&self, mut placement: Placement, at: Point) -> Placement {
        let (canvas, step) = (&self.world.setup.canvas, self.step(&placement));
        let snapped = |at: Point| {
            canvas
                .topology()
                .home(at)
                .map(|value| Steps::of(step).round(value))
        };
        // Snapping may reach the far seam, which is the near one.
        placement.pose.at = snapped(snapped(at));
        if self.world.terrain(placement.layer).is_some() {
            placement.pose.at.y = at.y;
            let y = at.y + fall(&self.world, &placement).unwrap_or(0.0);
            // A coarse snap would leave the sprite afloat or buried.
            let y = Steps::of(step.min(1.0)).round(y);
            placement.pose.at = canvas.topology().home(Point::new(placement.pose.at.x, y));
        }
        placement
    }

    /// The placement moved to the nearest allowed position that goes at least the whole `way`.
    fn landed_past(&self, placement: Placement, way: Point) -> Placement {
        let (step, target) = (self.step(&placement), placement.pose.at + way);
        let corner = target.map(|value| (value / step + 1e-9).floor() * step);
        let corners = [[0.0, 0.0], [step, 0.0], [0.0, step], [step, step]]
            .map(|offset| corner + offset.into());
        let past = corners
            .into_iter()
            .filter(|&corner| (corner - target).dot(way.unit()) > -1e-8);
        self.landed(
            placement,
            past.min_by(|a, b| a.distance(target).total_cmp(&b.distance(target)))
                .unwrap_or(target),
        )
    }
}
