//! A tight packing, grown outward: each placed sprite tries for neighbours that just touch it.
//!
//! This is the active list of Bridson, "Fast Poisson Disk Sampling in Arbitrary Dimensions" (2007),
//! with evenly spaced tries at the least distance in place of random ones, which packs tighter.

use std::collections::VecDeque;
use std::ops::Range;

use crate::geometry::{Point, direction};
use crate::placement::generator::{Batch, Candidate, Generator, Throw};
use crate::placement::strategy::random::DartThrowing;
use crate::placement::strategy::request::Request;
use crate::placement::strategy::spacing::Spacing;
use crate::placement::strategy::steering::gathers_kinds;
use crate::placement::stream::Stream;
use crate::placement::variant::Variant;
use crate::world::World;

/// Directions tried around a sprite. More pack tighter and take longer; multiples of 60 degrees
/// would crystallise.
const DIRECTIONS: usize = 11;
/// The degrees that they span. The rest is taken by the neighbour that the sprite grew from.
const ARC: f64 = 240.0;
const DIRECTION_STEP: f64 = ARC / DIRECTIONS as f64;
/// Distances tried for shapes other than circles, from where their inscribed circles touch to where
/// their enclosing ones do.
const DISTANCES: usize = 8;
/// Ways to turn the fan of directions within one of its steps.
const FAN_TURNS: usize = 64;
/// A try lies this much beyond a spacing, which loses digits by being held in 32 bits.
const SPACING_MARGIN: f64 = 1.001;
/// Where a field picks the scale, a try's distance is worked out this often, each time for the
/// scale where it last led, and for a sprite this much larger.
const SCALING_ROUNDS: usize = 3;
const SCALING_MARGIN: f64 = 1.005;

/// A placed sprite that is still trying for neighbours.
#[derive(Clone, Copy)]
struct Parent {
    point: Point,
    first_direction: Point,
    /// The radii about its point that its collider covers, and lies within.
    inner: f32,
    outer: f32,
    spacing: f32,
}

/// One place that every parent tries.
#[derive(Clone, Copy)]
struct Try {
    /// From the parent's first direction, as a unit vector.
    turn: Point,
    /// From 0 at the least distance to 1 at the greatest.
    farness: f64,
}

/// How far one quota's sprites keep others off.
#[derive(Clone, Copy)]
struct Size {
    /// As those of a [`Parent`], at scale 1.
    inner: f64,
    outer: f64,
    spacing: Spacing,
}

#[derive(Clone, Default)]
struct Front {
    parents: VecDeque<Parent>,
    /// How many of its tries the first has had.
    tried: usize,
}

pub struct AdvancingFront<'r> {
    request: Request<'r>,
    /// Whenever the front is empty, these start an island or fill a hole.
    darts: DartThrowing<'r>,
    fan_stream: Stream,
    variant_stream: Stream,
    next_throw: u64,
    /// One for all sprites, or one for each where they gather in stands.
    fronts: Vec<Front>,
    /// Nearest first.
    tries: Vec<Try>,
    fan_turns: Vec<Point>,
    /// For each quota, which is one sprite in one band of scales.
    sizes: Vec<Size>,
}

impl<'r> AdvancingFront<'r> {
    pub fn new(world: &World, request: Request<'r>, darts: DartThrowing<'r>) -> Self {
        let are_circles = request
            .quotas
            .iter()
            .all(|quota| world.body(quota.sprite).is_round);
        let sizes = request
            .quotas
            .iter()
            .zip(darts.spacings())
            .map(|(quota, &spacing)| Size {
                inner: quota.inscribed.radius,
                outer: world.body(quota.sprite).reach_from(quota.inscribed.center),
                spacing,
            });
        let fan_turns = (0..FAN_TURNS).map(|index| {
            direction(DIRECTION_STEP * (index as f64 + 0.5) / FAN_TURNS as f64 - ARC / 2.0)
        });
        let front_count = if gathers_kinds(world, request) {
            request.plan.members.len()
        } else {
            1
        };
        let fan_stream = request.stream.branch("growth");
        Self {
            request,
            sizes: sizes.collect(),
            darts,
            variant_stream: fan_stream.branch("looks"),
            fan_stream,
            next_throw: 0,
            fronts: vec![Front::default(); front_count],
            tries: tries(if are_circles { 1 } else { DISTANCES }),
            fan_turns: fan_turns.collect(),
        }
    }

    fn front_index(&self, quota: usize) -> usize {
        self.request.quotas[quota].member.min(self.fronts.len() - 1)
    }

    fn front(&self, quota: usize) -> &Front {
        &self.fronts[self.front_index(quota)]
    }

    /// The sprite that made a throw of the batch; none if the darts did.
    fn parent_of(&self, quota: usize, throw: Throw) -> Option<&Parent> {
        let front = self.front(quota);
        front
            .parents
            .get((front.tried + throw.index as usize) / self.tries.len())
    }

    /// Adds an accepted sprite to the front, with its fan of directions around `heading`.
    fn add_parent(&mut self, quota: usize, candidate: &Candidate, heading: Point) {
        let Candidate {
            placement, throw, ..
        } = candidate;
        let size = self.sizes[quota];
        let fan_turn = self.fan_turns[self.fan_stream.below(FAN_TURNS)];
        let front = self.front_index(quota);
        self.fronts[front].parents.push_back(Parent {
            point: throw.point,
            first_direction: heading.turned(fan_turn).unit(),
            inner: (size.inner * placement.pose.scale) as f32,
            outer: (size.outer * placement.pose.scale) as f32,
            spacing: size
                .spacing
                .at(self.request.domain.density(placement, throw.point)),
        });
    }
}

fn tries(distances: usize) -> Vec<Try> {
    let mut tries = Vec::new();
    for distance in 0..distances {
        let farness = distance as f64 / (DISTANCES - 1) as f64;
        for index in 0..DIRECTIONS {
            tries.push(Try {
                turn: direction(DIRECTION_STEP * index as f64),
                farness,
            });
        }
    }
    tries
}

impl Generator for AdvancingFront<'_> {
    fn propose(&mut self, world: &World, index: usize, most: u32) -> Batch {
        let domain = self.request.domain;
        let front = self.front(index);
        if front.parents.is_empty() {
            // The first comes alone: many seeds at once would meet in loose seams.
            let is_first = world
                .placements()
                .last()
                .is_none_or(|last| last.layer != domain.layer);
            return self
                .darts
                .propose(world, index, if is_first { 1 } else { most });
        }
        let tries_left = front.parents.len() * self.tries.len() - front.tried;
        // The throw's point is rounded too, before the sprite is posed.
        let surely_covered = domain
            .covered_radius(&self.request.quotas[index])
            .map(|radius| radius - domain.most_rounding());
        Batch::adjacent(tries_left.min(most as usize) as u32, surely_covered)
    }

    fn throw(&self, quota_index: usize, indices: Range<u32>, out: &mut Vec<Throw>) {
        let front = self.front(quota_index);
        if front.parents.is_empty() {
            return self.darts.throw(quota_index, indices, out);
        }
        let quota = &self.request.quotas[quota_index];
        let size = self.sizes[quota_index];
        let gap = self.request.gap();
        let rounding = self.request.domain.most_rounding();
        let (rounds, scale_margin) = if quota.is_scaled_by_field() {
            (SCALING_ROUNDS, SCALING_MARGIN)
        } else {
            (1, 1.0)
        };
        let first = front.tried + indices.start as usize;
        let parents = front.parents.range(first / self.tries.len()..);
        let tries = parents.flat_map(|parent| self.tries.iter().map(move |one| (parent, one)));
        let throws = self
            .variant_stream
            .throws_from(self.next_throw + u64::from(indices.start));
        for ((index, bits), (parent, one)) in indices
            .zip(throws)
            .zip(tries.skip(first % self.tries.len()))
        {
            let variant = Variant::new(bits.variant);
            let mut point = parent.point;
            for _ in 0..rounds {
                let scale = quota.scale_at(point, variant) * scale_margin;
                let least = f64::from(parent.inner) + size.inner * scale;
                let greatest = f64::from(parent.outer) + size.outer * scale;
                let touching = least + (greatest - least) * one.farness + gap;
                let distance = touching.max(f64::from(parent.spacing) * SPACING_MARGIN) + rounding;
                point = parent.point + parent.first_direction.turned(one.turn) * distance;
            }
            out.push(Throw {
                point,
                variant,
                index,
            });
        }
    }

    fn candidate(&self, world: &World, index: usize, mut throw: Throw) -> Option<Candidate> {
        let Some(parent) = self.parent_of(index, throw) else {
            return self.darts.candidate(world, index, throw);
        };
        let quota = &self.request.quotas[index];
        let domain = self.request.domain;
        throw.point = throw.point.map(|value| domain.steps.round(value));
        let (placement, density) = domain.pose(world, quota, quota.inscribed.center, throw);
        let mut spacing = self.sizes[index].spacing.at(density);
        // Its parent's spacing counts if that is less, or nothing could grow to where a mask is sparser.
        if parent.spacing > 0.0 {
            spacing = spacing.min(parent.spacing);
        }
        (density > 0.0).then_some(Candidate {
            placement,
            throw,
            spacing,
            density: density as f32,
        })
    }

    fn learn(&mut self, world: &World, quota: usize, used: u32, accepted: &[Candidate]) {
        let were_darts = self.front(quota).parents.is_empty();
        for candidate in accepted {
            let heading = match self.parent_of(quota, candidate.throw) {
                Some(parent) if !were_darts => candidate.throw.point - parent.point,
                _ => direction(360.0 * self.fan_stream.fraction()),
            };
            self.add_parent(quota, candidate, heading);
        }
        if were_darts {
            return self.darts.learn(world, quota, used, accepted);
        }
        self.next_throw += u64::from(used);
        let front = self.front_index(quota);
        let front = &mut self.fronts[front];
        front.tried += used as usize;
        front.parents.drain(..front.tried / self.tries.len());
        front.tried %= self.tries.len();
    }
}
