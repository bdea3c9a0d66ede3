//! The `poisson` strategy: an even spread, by Poisson-disk sampling.
//!
//! A count is met by throws that keep their distance. A fill, or a count that throws could not
//! reach, is grown outward from one sprite instead. That least distance between two throws is their
//! *spacing*; it comes on top of what colliders need.

mod advancing_front;

use advancing_front::AdvancingFront;

use super::grid::Grid;
use super::random::{self, DartThrowing};
use super::replay::{Replay, trial};
use super::request::Request;
use super::spacing::SpacingRule;
use super::steering::{Patience, gathers_kinds, steered};
use super::then::Then;
use crate::layout::Placement;
use crate::placement::generator::Generator;
use crate::placement::helper::Goal;
use crate::placement::plan::Lattice;
use crate::placement::threshold::required;
use crate::world::World;

/// Throws start this far apart, over the spacing of a hexagonal lattice of the same count. They run
/// out of room a little short of the count, which bounds every hole, and the spacing is then
/// reduced for the rest.
const THROWN_SPACING: f64 = 0.80;
/// A grown packing is about this far apart, over the same.
const GROWN_SPACING: f64 = 0.9;
/// Above this coverage, throws jam before the count is reached.
const JAMMING_COVERAGE: f64 = 0.48;
/// How many packings are grown in search of one that has only just enough.
const TRIALS: usize = 4;
/// Trials aim at this many times the count, and change the spacing by no more than these factors.
const SURPLUS: f64 = 1.01;
const LEAST_ADJUSTMENT: f64 = 0.8;
const MOST_ADJUSTMENT: f64 = 1.2;
/// Where throws cannot be kept apart by distance, an even spread is a grid with this much jitter.
const GRID_JITTER: f64 = 0.4;

pub fn generator<'r>(world: &mut World, request: Request<'r>) -> Box<dyn Generator + 'r> {
    // Along a line, two throws are not as far apart as their sprites will be.
    if !request.domain.support.keeps_distances() {
        let grid = Grid::for_support(world, request, Lattice::Square, GRID_JITTER);
        return Box::new(Then::new(
            request,
            grid,
            darts(world, request, SpacingRule::None),
        ));
    }
    let Some(count) = request.count else {
        let darts = DartThrowing::following_mask(world, request, request.domain.clone());
        let front = AdvancingFront::new(world, request, darts);
        return steered(world, request, front, Patience::Endless);
    };
    let area_each = request.free_measure / count.max(1) as f64;
    let hexagonal = (area_each * 2.0 / 3f64.sqrt()).sqrt();
    let would_jam = request.domain.forbids_overlap()
        && request.mean_occupied(world) > JAMMING_COVERAGE * area_each;
    let starts_empty = request.wanted() == count;
    if !(would_jam && starts_empty) {
        return thrown(world, request, hexagonal);
    }
    let packing = loosest_packing(world, request, hexagonal);
    // A packing holds every quota, so those that have no count leave it full of small holes.
    let has_unwanted = request.quotas.iter().any(|quota| quota.count == 0);
    if has_unwanted
        && !passes(world, request, &mut |world| {
            grown(world, request, packing.clone())
        })
    {
        let plain = &mut |world: &mut World| random::generator(world, request);
        if passes(world, request, plain) {
            return plain(world);
        }
    }
    grown(world, request, packing)
}

/// Whether a generator that is started like this meets the threshold. The world is left as it was.
fn passes<'r>(
    world: &mut World,
    request: Request,
    start: &mut dyn FnMut(&mut World) -> Box<dyn Generator + 'r>,
) -> bool {
    let enough = required(request.wanted(), request.plan.min_ratio);
    let mut generator = start(world);
    trial(world, request, &mut *generator, Goal::Counts { enough }).len() as u64 >= enough
}

/// Proposes a packing, and then throws for what that lacks.
fn grown<'r>(
    world: &World,
    request: Request<'r>,
    packing: Vec<Placement>,
) -> Box<dyn Generator + 'r> {
    let rest = darts(world, request, SpacingRule::None);
    Box::new(Then::new(request, Replay::new(request, packing), rest))
}

fn thrown<'r>(world: &mut World, request: Request<'r>, hexagonal: f64) -> Box<dyn Generator + 'r> {
    request.start_spacing_index(world, hexagonal);
    let spacing = THROWN_SPACING * hexagonal;
    if gathers_kinds(world, request) {
        return darts(world, request, SpacingRule::EvenInStands(spacing)).steered(world);
    }
    Box::new(darts(world, request, SpacingRule::Even(spacing)))
}

fn darts<'r>(world: &World, request: Request<'r>, rule: SpacingRule) -> DartThrowing<'r> {
    DartThrowing::new(world, request, request.domain.clone(), rule)
}

/// The loosest packing found that has the count, or else the tightest. The world is left as it was.
fn loosest_packing(world: &mut World, request: Request, hexagonal: f64) -> Vec<Placement> {
    let mut best = grow(world, request, hexagonal, 0.0);
    if !has_enough(request, &best) {
        return best;
    }
    let mut spacing = GROWN_SPACING * hexagonal;
    for _ in 1..TRIALS {
        let packing = grow(world, request, hexagonal, spacing);
        let excess = packing.len() as f64 / request.wanted() as f64 / SURPLUS;
        spacing *= excess.sqrt().clamp(LEAST_ADJUSTMENT, MOST_ADJUSTMENT);
        if packing.len() < best.len() && has_enough(request, &packing) {
            best = packing;
        }
    }
    best
}

/// A trial fill whose sprites are `spacing` apart.
fn grow(world: &mut World, request: Request, hexagonal: f64, spacing: f64) -> Vec<Placement> {
    let fill = Request {
        count: None,
        ..request
    };
    fill.start_spacing_index(world, hexagonal);
    let front = AdvancingFront::new(world, fill, darts(world, fill, SpacingRule::Even(spacing)));
    let mut front = steered(world, fill, front, Patience::Endless);
    trial(world, fill, &mut front, Goal::Fill)
}

fn has_enough(request: Request, packing: &[Placement]) -> bool {
    Replay::new(request, packing.to_vec()).meets(request.quotas)
}
