//! Patches and mixing, while sprites are placed.
//!
//! Sprites of one shape are simply dealt out afterwards. Others seldom fit in each other's places
//! where it is crowded, so they are steered to the right ones from the start.

use std::ops::Range;

use crate::field::Stands;
use crate::layout::Placement;
use crate::placement::generator::{Batch, Candidate, Generator, Throw};
use crate::placement::strategy::request::Request;
use crate::world::World;

/// The coverage that a kind's territory is sized for, if the canvas has that much room.
const COMFORTABLE_COVERAGE: f64 = 0.4;
/// Mixed sprites keep this many diameters from their own kind, which leaves no room for touching...
const KIN_DISTANCE: f64 = 1.4;
/// ...but no kind that has more than this fraction of the count can do so.
const MOST_APART: f64 = 0.34;

/// Whether the layer's kinds are steered.
pub fn is_picky(world: &World, request: Request) -> bool {
    let plan = request.plan;
    let mut shapes = plan.members.iter().map(|member| {
        let sprite = &world.setup.sprites[usize::from(member.sprite)];
        (&sprite.collider, member.scale)
    });
    let first = shapes.next();
    (plan.variation.patches.is_some() || plan.variation.mixes)
        && shapes.any(|shape| Some(shape) != first)
}

/// Whether they are steered into stands.
pub fn gathers_kinds(world: &World, request: Request) -> bool {
    request.plan.variation.patches.is_some() && is_picky(world, request)
}

/// Where each quota's sprites would rather be.
#[derive(Clone)]
pub enum Preference {
    /// Where the rank of the stands is within its range.
    Territory(Box<Stands>, Vec<Range<f64>>),
    /// This far from the pivots of its own kind.
    Apart(Vec<f64>),
}

impl Preference {
    pub fn of(world: &World, request: Request) -> Option<Self> {
        if !is_picky(world, request) {
            return None;
        }
        let kinds = kinds(world, request);
        let members = request.quotas.iter().map(|quota| quota.member);
        if let Some(stands) = request.stands(world) {
            let ranges = territories(world, &stands, &kinds, request);
            let ranges = members.map(|member| ranges[member].clone());
            return Some(Self::Territory(Box::new(stands), ranges.collect()));
        }
        let mean = request.mean_occupied(world);
        let distances = members.map(|member| {
            let Kind { fraction, occupied } = kinds[member];
            if fraction > MOST_APART {
                return 0.0;
            }
            KIN_DISTANCE * 2.0 * request.domain.support.radius_of(occupied.max(mean))
        });
        Some(Self::Apart(distances.collect()))
    }

    fn allows(&self, world: &World, quota: usize, placement: &Placement) -> bool {
        match self {
            Self::Territory(stands, ranges) => {
                ranges[quota].contains(&stands.rank(placement.pose.at))
            }
            Self::Apart(distances) => !world.has_kin_within(placement, distances[quota]),
        }
    }
}

/// One of the layer's sprites, over all its scales.
#[derive(Clone, Copy, Default)]
struct Kind {
    /// Of the layer's count.
    fraction: f64,
    /// The mean measure that one occupies.
    occupied: f64,
}

fn kinds(world: &World, request: Request) -> Vec<Kind> {
    let mut kinds = vec![Kind::default(); request.plan.members.len()];
    for quota in request.quotas {
        kinds[quota.member].fraction += quota.fraction;
    }
    for quota in request.quotas {
        let kind = &mut kinds[quota.member];
        let occupied = request
            .domain
            .support
            .occupied_by(world, quota, request.gap());
        kind.occupied += occupied * quota.fraction / kind.fraction;
    }
    kinds
}

/// The room that one sprite of each member has in its stands, over the layer's mean. Each gets
/// what it needs, and the rest goes by count.
pub fn room_in_stands(world: &World, request: Request) -> Vec<f64> {
    let kinds = kinds(world, request);
    let mean_occupied: f64 = kinds.iter().map(|kind| kind.fraction * kind.occupied).sum();
    let measure_each = request
        .count
        .map_or(0.0, |count| request.free_measure / count.max(1) as f64);
    let spare = (COMFORTABLE_COVERAGE * measure_each - mean_occupied).max(0.0);
    let rooms = kinds.iter().map(|kind| kind.occupied + spare);
    rooms.map(|room| room / (mean_occupied + spare)).collect()
}

/// Each kind's range of ranks.
fn territories(
    world: &World,
    stands: &Stands,
    kinds: &[Kind],
    request: Request,
) -> Vec<Range<f64>> {
    let spots = request.spots.iter();
    let mut spots: Vec<(f64, f64)> = spots
        .map(|spot| (stands.rank(spot.at), spot.density))
        .collect();
    spots.sort_by(|a, b| a.0.total_cmp(&b.0));
    let total: f64 = spots.iter().map(|(_, density)| density).sum();

    let mut spots = spots.into_iter();
    let mut ranges = Vec::new();
    let mut start = f64::MIN;
    let mut due = 0.0;
    for (kind, room) in kinds[..kinds.len() - 1]
        .iter()
        .zip(room_in_stands(world, request))
    {
        due += total * kind.fraction * room;
        let mut end = start;
        while due > 0.0
            && let Some((rank, density)) = spots.next()
        {
            due -= density;
            end = rank;
        }
        ranges.push(start..end);
        start = end;
    }
    ranges.push(start..f64::MAX);
    ranges
}

/// A generator's candidates that meet a preference.
pub struct Picky<G> {
    generator: G,
    preference: Preference,
}

impl<G> Picky<G> {
    pub fn new(generator: G, preference: Preference) -> Self {
        Self {
            generator,
            preference,
        }
    }
}

impl<G: Generator> Generator for Picky<G> {
    fn propose(&mut self, world: &World, quota: usize, most: u32) -> Batch {
        let mut batch = self.generator.propose(world, quota, most);
        // To keep from its kind, a candidate must see those of its own batch.
        batch.is_scattered &= !matches!(self.preference, Preference::Apart(_));
        batch
    }

    fn throw(&self, quota: usize, indices: Range<u32>, out: &mut Vec<Throw>) {
        self.generator.throw(quota, indices, out);
    }

    fn candidate(&self, world: &World, quota: usize, throw: Throw) -> Option<Candidate> {
        let candidate = self.generator.candidate(world, quota, throw)?;
        let is_allowed = self.preference.allows(world, quota, &candidate.placement);
        is_allowed.then_some(candidate)
    }

    fn learn(&mut self, world: &World, quota: usize, used: u32, accepted: &[Candidate]) {
        self.generator.learn(world, quota, used, accepted);
    }
}
