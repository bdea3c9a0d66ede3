//! The `packed` strategy: sprites slide and turn until they settle, and are proposed only then.
//!
//! With a count, the gaps become as wide and as equal as they can; a fill adds sprites until no gap
//! is left, and `grow` enlarges them instead. `search` has the method.

mod arrangement;
mod dealer;
mod easing;
mod harvest;
mod holes;
mod hop;
mod packer;
mod packing;
mod recorder;
mod search;
mod sites;
mod spreading;
mod stock;
mod swelling;
mod window;

use std::f64::consts::PI;

use packer::Packer;
use packing::Packing;
use search::Search;

use super::random;
use super::replay::Replay;
use super::request::Request;
use super::then::Then;
use crate::placement::generator::Generator;
use crate::placement::plan::Plan;
use crate::relax::soft::{Extent, Surroundings, Turning};
use crate::world::World;

/// The fraction of the free area that packed sprites cover with their gaps, roughly.
const USUAL_COVERAGE: f64 = 0.75;

/// The best packing that is found. `progress` is told the fraction of the work that is done.
pub fn settle(world: &mut World, request: Request, progress: &mut dyn FnMut(f64)) -> Packing {
    // The search reads one world while it tries its results in the other.
    let before = World::holding(world.setup, world.placements().to_vec());
    let total = likely_total(world, request);
    let extent = Extent {
        frame: request.domain.support.frame(),
        unit: (request.free_measure / total / PI).sqrt(),
        largest_diameter: if request.plan.grows {
            0.0
        } else {
            request.largest().diameter
        },
    };
    let coming: Vec<u16> = request.quotas.iter().map(|quota| quota.sprite).collect();
    let surroundings = Surroundings::new(&before, request.domain.layer, &coming, extent);
    let alignment = request.domain.alignment.as_ref();
    let upright = alignment.map(|alignment| |point| alignment.rotation_at(point));
    let mut model = surroundings.model(
        turning(request.plan),
        request.plan.mask.as_ref(),
        request.cancel,
    );
    model.upright = upright.as_ref().map(|upright| upright as _);
    let kept = world.placements_of(request.domain.layer).count() as f64;
    match Packer::new(
        world,
        request,
        &surroundings,
        &model,
        (total - kept).max(1.0),
    ) {
        Some(packer) => Search::new(world, packer).run(progress),
        None => Packing::default(),
    }
}

pub fn generator<'r>(
    world: &mut World,
    request: Request<'r>,
    packing: Packing,
) -> Box<dyn Generator + 'r> {
    let settled = Replay::of_quotas(request, packing.placements);
    // Throws make up for what could not be settled, but they would upset a fill's ratios, and they
    // know nothing of growth.
    if request.plan.grows || (request.count.is_none() && !packing.is_coarse) {
        return Box::new(settled);
    }
    let darts = random::generator(world, request);
    Box::new(Then::new(request, settled, darts))
}

/// About how many sprites the layer will have, kept ones included; at least one.
fn likely_total(world: &World, request: Request) -> f64 {
    let capacity = USUAL_COVERAGE * request.free_measure / request.mean_occupied(world);
    let total = match request.count {
        Some(count) if request.plan.grows || request.domain.own_gap().is_none() => count as f64,
        Some(count) => capacity.min(count as f64),
        None => capacity,
    };
    total.max(1.0)
}

fn turning(plan: &Plan) -> Turning {
    if !plan.turns_freely() {
        Turning::Never
    } else if plan.rotate.high - plan.rotate.low >= 360.0 {
        Turning::Between(f64::NEG_INFINITY, f64::INFINITY)
    } else {
        Turning::Between(plan.rotate.low, plan.rotate.high)
    }
}
