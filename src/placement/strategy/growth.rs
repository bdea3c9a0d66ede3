//! A tight packing, grown outward: each sprite tries for neighbours that just touch it.

use std::collections::VecDeque;

use super::Brief;
use super::random::Darts;
use crate::geometry::{Point, direction};
use crate::placement::helper::{Candidate, Generator};
use crate::placement::stream::Stream;
use crate::placement::world::World;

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

pub struct Growth<'b> {
    brief: Brief<'b>,
    /// Starts each island, and fills the holes that growth leaves.
    darts: Darts<'b>,
    stream: Stream,
    front: VecDeque<Parent>,
    /// How many of its tries the first of the front has had.
    tried: usize,
    /// The turn and the share of the way out of every try, nearest first.
    tries: Vec<(Point, f64)>,
    offsets: Vec<Point>,
    /// The direction of each throw of the last batch; none if the darts made it.
    headings: Vec<Point>,
}

impl<'b> Growth<'b> {
    pub fn new(world: &World, brief: Brief<'b>, darts: Darts<'b>) -> Self {
        let is_round = brief.quotas.iter().all(|quota| world.crowd.body(quota.sprite).is_round);
        let (distances, step) = (if is_round { 1 } else { DISTANCES }, ARC / DIRECTIONS as f64);
        let fan = |out: usize| {
            (0..DIRECTIONS).map(move |i| (direction(step * i as f64), out as f64 / (DISTANCES - 1) as f64))
        };
        let offsets = (0..OFFSETS).map(|i| direction(step * (i as f64 + 0.5) / OFFSETS as f64 - ARC / 2.0)).collect();
        let (stream, tries) = (brief.stream.branch("growth"), (0..distances).flat_map(fan).collect());
        Self { brief, darts, stream, front: VecDeque::new(), tried: 0, tries, offsets, headings: Vec::new() }
    }

    /// The radii about a quota's heart that its collider covers and lies within, at scale 1.
    fn radii(&self, world: &World, quota: usize) -> (f64, f64) {
        let quota = &self.brief.quotas[quota];
        let outer = world.crowd.body(quota.sprite).outer;
        (quota.heart.radius, outer.radius + outer.center.distance(quota.heart.center))
    }
}

impl Generator for Growth<'_> {
    fn propose(&mut self, world: &World, index: usize, throws: u32, batch: &mut Vec<Candidate>) -> u32 {
        self.headings.clear();
        if self.front.is_empty() {
            // One at a time: many seeds at once would meet in loose seams.
            let is_first =
                world.crowd.placements().last().is_none_or(|last| last.layer != self.brief.quotas[index].layer);
            return self.darts.propose(world, index, if is_first { 1 } else { throws }, batch);
        }
        let (quota, domain, (inner, outer)) = (&self.brief.quotas[index], self.brief.domain, self.radii(world, index));
        let apart = self.darts.apart(world, index, 0);
        // Rounding a position may move it this far towards its parent.
        let rounding = domain.steps.step() * 0.71;
        let gap = domain.own_gap().unwrap_or(0.0);
        let all = self.front.iter().flat_map(|parent| self.tries.iter().map(move |attempt| (parent, attempt)));
        for (throw, (parent, &(turn, out))) in (0..throws).zip(all.skip(self.tried)) {
            let placement = quota.placement(self.stream.bits());
            let [near, far] =
                [(parent.inner, inner), (parent.outer, outer)].map(|(a, b)| f64::from(a) + b * placement.pose.scale);
            let distance = (near + (far - near) * out + gap).max(f64::from(parent.spacing) * 1.001) + rounding;
            let heading = parent.start.turned(turn);
            let point = (parent.point + heading * distance).map(|value| domain.steps.round(value));
            let placement = domain.place(world, quota, placement, quota.heart.center, point);
            let density = domain.density(&placement, point);
            if density > 0.0 {
                // Its parent's spacing counts if that is less, or nothing could grow into a darker grey.
                let spacing =
                    if parent.spacing > 0.0 { apart.at(density).min(parent.spacing) } else { apart.at(density) };
                batch.push(Candidate { placement, point, spacing, throw });
            }
            self.headings.push(heading);
        }
        self.headings.len() as u32
    }

    fn learn(&mut self, world: &World, quota: usize, throws: u32, accepted: &[Candidate]) {
        if self.headings.is_empty() {
            self.darts.learn(world, quota, throws, accepted);
        } else {
            self.tried += throws as usize;
            self.front.drain(..self.tried / self.tries.len());
            self.tried %= self.tries.len();
        }
        let ((inner, outer), apart) = (self.radii(world, quota), self.darts.apart(world, quota, 0));
        for &Candidate { placement, point, throw, .. } in accepted {
            let heading = self.headings.get(throw as usize).copied();
            let heading = heading.unwrap_or_else(|| direction(360.0 * self.stream.share()));
            let start = heading.turned(self.offsets[self.stream.below(OFFSETS)]).unit();
            let [inner, outer] = [inner, outer].map(|radius| (radius * placement.pose.scale) as f32);
            let spacing = apart.at(self.brief.domain.density(&placement, point));
            self.front.push_back(Parent { point, start, inner, outer, spacing });
        }
    }
}
