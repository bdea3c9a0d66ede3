//! A tight packing, grown outward: each sprite tries for neighbours that just touch it.

use std::collections::VecDeque;
use std::ops::Range;

use super::Brief;
use super::random::{Apart, Darts};
use crate::geometry::{Point, direction};
use crate::placement::generator::{Batch, Candidate, Generator, Throw};
use crate::placement::quota::Quota;
use crate::placement::stream::{Bits, Stream};
use crate::world::World;

/// Directions tried around a sprite. More pack tighter and take longer; multiples of 60 degrees would crystallise.
const DIRECTIONS: usize = 11;
/// The arc that they span. The rest is taken by the neighbour that the sprite grew from.
const ARC: f64 = 240.0;
/// Distances tried for shapes other than circles, from where their hearts touch to where they cannot meet.
const DISTANCES: usize = 8;
/// Ways to turn the fan of directions within one of its steps.
const OFFSETS: usize = 64;

/// A placed sprite that is still trying for neighbours.
#[derive(Clone, Copy)]
struct Parent {
    point: Point,
    /// The first direction that it tries.
    start: Point,
    inner: f32,
    outer: f32,
    spacing: f32,
}

/// How far one quota's sprites keep others off.
#[derive(Clone, Copy)]
struct Reach {
    /// The radii about its heart that its collider covers and lies within, at scale 1.
    inner: f64,
    outer: f64,
    apart: Apart,
}

pub struct Growth<'b> {
    brief: Brief<'b>,
    /// Starts each island, and fills the holes that growth leaves.
    darts: Darts<'b>,
    /// Turns each new sprite's fan of directions.
    stream: Stream,
    looks: Stream,
    thrown: u64,
    front: VecDeque<Parent>,
    /// How many of its tries the first of the front has had.
    tried: usize,
    /// The turn and the share of the way out of every try, nearest first.
    tries: Vec<(Point, f64)>,
    offsets: Vec<Point>,
    reaches: Vec<Reach>,
}

impl<'b> Growth<'b> {
    pub fn new(world: &World, brief: Brief<'b>, darts: Darts<'b>) -> Self {
        let is_round = brief
            .quotas
            .iter()
            .all(|quota| world.crowd.body(quota.sprite).is_round);
        let (distances, step) = (
            if is_round { 1 } else { DISTANCES },
            ARC / DIRECTIONS as f64,
        );
        let fan = |out: usize| {
            (0..DIRECTIONS).map(move |i| {
                (
                    direction(step * i as f64),
                    out as f64 / (DISTANCES - 1) as f64,
                )
            })
        };
        let offsets = (0..OFFSETS)
            .map(|i| direction(step * (i as f64 + 0.5) / OFFSETS as f64 - ARC / 2.0))
            .collect();
        let (stream, tries) = (
            brief.stream.branch("growth"),
            (0..distances).flat_map(fan).collect(),
        );
        let reach = |(index, quota): (usize, &Quota)| {
            let outer = world
                .crowd
                .body(quota.sprite)
                .reach_from(quota.heart.center);
            Reach {
                inner: quota.heart.radius,
                outer,
                apart: darts.apart(world, index, 0),
            }
        };
        let (reaches, looks) = (
            brief.quotas.iter().enumerate().map(reach).collect(),
            stream.branch("looks"),
        );
        Self {
            brief,
            darts,
            stream,
            looks,
            thrown: 0,
            front: VecDeque::new(),
            tried: 0,
            tries,
            offsets,
            reaches,
        }
    }

    /// The sprite that made a throw of the batch; none if the darts did.
    fn parent_of(&self, throw: Throw) -> Option<&Parent> {
        self.front
            .get((self.tried as u32 + throw.index) as usize / self.tries.len())
    }
}

impl Generator for Growth<'_> {
    fn propose(&mut self, world: &World, index: usize, most: u32) -> Batch {
        let quota = &self.brief.quotas[index];
        if self.front.is_empty() {
            // One at a time: many seeds at once would meet in loose seams.
            let is_first = world
                .crowd
                .placements()
                .last()
                .is_none_or(|last| last.layer != quota.layer);
            return self
                .darts
                .propose(world, index, if is_first { 1 } else { most });
        }
        let len = (self.front.len() * self.tries.len() - self.tried).min(most as usize) as u32;
        Batch::neighbouring(
            len,
            self.brief
                .domain
                .core(quota)
                .map(|core| core - self.brief.domain.steps.rounding()),
        )
    }

    fn throw(&self, index: usize, indices: Range<u32>, out: &mut Vec<Throw>) {
        if self.front.is_empty() {
            return self.darts.throw(index, indices, out);
        }
        let (quota, Reach { inner, outer, .. }) = (&self.brief.quotas[index], self.reaches[index]);
        let (gap, rounding) = (
            self.brief.domain.own_gap().unwrap_or(0.0),
            self.brief.domain.steps.rounding(),
        );
        let (first, per_parent) = (self.tried + indices.start as usize, self.tries.len());
        let parents = self.front.range(first / per_parent..);
        let tries =
            parents.flat_map(|parent| self.tries.iter().map(move |attempt| (parent, attempt)));
        let bits = self
            .looks
            .throws_from(self.thrown + u64::from(indices.start));
        for ((index, Bits { look, .. }), (parent, &(turn, way))) in
            indices.zip(bits).zip(tries.skip(first % per_parent))
        {
            let [near, far] = [(parent.inner, inner), (parent.outer, outer)]
                .map(|(a, b)| f64::from(a) + b * quota.scale(look));
            let distance =
                (near + (far - near) * way + gap).max(f64::from(parent.spacing) * 1.001) + rounding;
            out.push(Throw {
                point: parent.point + parent.start.turned(turn) * distance,
                look,
                index,
            });
        }
    }

    fn candidate(&self, world: &World, index: usize, mut throw: Throw) -> Option<Candidate> {
        let Some(parent) = self.parent_of(throw) else {
            return self.darts.candidate(world, index, throw);
        };
        let (quota, domain) = (&self.brief.quotas[index], self.brief.domain);
        throw.point = throw.point.map(|value| domain.steps.round(value));
        let (placement, density) = domain.pose(world, quota, quota.heart.center, throw);
        // Its parent's spacing counts if that is less, or nothing could grow into a darker grey.
        let spacing = self.reaches[index]
            .apart
            .at(density)
            .min(if parent.spacing > 0.0 {
                parent.spacing
            } else {
                f32::MAX
            });
        (density > 0.0).then_some(Candidate {
            placement,
            throw,
            spacing,
        })
    }

    fn learn(&mut self, world: &World, quota: usize, used: u32, accepted: &[Candidate]) {
        let (
            Reach {
                inner,
                outer,
                apart,
            },
            parents,
        ) = (self.reaches[quota], self.front.len());
        for &Candidate {
            placement, throw, ..
        } in accepted
        {
            let heading = match self.parent_of(throw).filter(|_| parents > 0) {
                Some(parent) => throw.point - parent.point,
                None => direction(360.0 * self.stream.share()),
            };
            let start = heading
                .turned(self.offsets[self.stream.below(OFFSETS)])
                .unit();
            let [inner, outer] =
                [inner, outer].map(|radius| (radius * placement.pose.scale) as f32);
            let spacing = apart.at(self.brief.domain.density(&placement, throw.point));
            self.front.push_back(Parent {
                point: throw.point,
                start,
                inner,
                outer,
                spacing,
            });
        }
        if parents == 0 {
            return self.darts.learn(world, quota, used, accepted);
        }
        self.thrown += u64::from(used);
        self.tried += used as usize;
        self.front.drain(..self.tried / self.tries.len());
        self.tried %= self.tries.len();
    }
}
