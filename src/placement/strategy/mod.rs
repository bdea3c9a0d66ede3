//! The strategies. Each is a generator of candidates, or one that hands over to another when it ends.

mod clustered;
mod grid;
mod packed;
mod poisson;
mod random;
mod replay;
mod request;
mod spacing;
mod then;
mod thinning;

pub use grid::open_sites;
pub use request::Request;

use super::generator::Generator;
use crate::layout::Strategy;
use crate::world::World;

/// The fraction of the free area that a strategy can be expected to cover.
pub fn expected_coverage(strategy: Strategy) -> f64 {
    match strategy {
        Strategy::Random => 0.45,
        Strategy::Grid => 0.64,
        Strategy::Packed => 0.74,
        Strategy::Clustered | Strategy::Poisson => 0.55,
    }
}

/// A strategy that is ready to propose.
pub struct Started<'r> {
    pub generator: Box<dyn Generator + 'r>,
    /// The factor that it has put on every scale, if it was asked to find one.
    pub grown: Option<f64>,
}

/// A strategy that thinks long before it proposes tells `progress` the fraction that it has done.
pub fn start<'r>(
    strategy: Strategy,
    world: &mut World,
    request: Request<'r>,
    progress: &mut dyn FnMut(f64),
) -> Started<'r> {
    if request.count.is_none()
        && request.domain.has_greys()
        && !thins_its_own_fill(strategy, world, request)
    {
        let white = Request {
            domain: &request.domain.whitened(),
            ..request
        };
        let mut filler = start(strategy, world, white, progress).generator;
        let full = replay::trial_fill(world, white, &mut *filler);
        return Started {
            generator: Box::new(thinning::thinned(world, request, full)),
            grown: None,
        };
    }
    let mut grown = None;
    let generator: Box<dyn Generator> = match strategy {
        Strategy::Random => Box::new(random::DartThrowing::following_mask(
            world,
            request,
            request.domain.clone(),
        )),
        Strategy::Grid => Box::new(grid::Grid::new(
            world,
            request,
            request.plan.lattice,
            request.plan.jitter,
        )),
        Strategy::Clustered => clustered::generator(world, request),
        Strategy::Poisson => poisson::generator(world, request),
        Strategy::Packed => {
            let packing = packed::settle(world, request, progress);
            grown = request.plan.grows.then_some(packing.score.growth);
            packed::generator(world, request, packing)
        }
    };
    Started { generator, grown }
}

/// A grid leaves sites out, and wider spacing thins a packing, or equal circles, evenly. In any other
/// fill, the smaller sprites would crowd into a mask's greys.
fn thins_its_own_fill(strategy: Strategy, world: &World, request: Request) -> bool {
    let is_equal_circles = matches!(request.quotas, [only] if world.body(only.sprite).is_round);
    matches!(strategy, Strategy::Grid | Strategy::Packed)
        || (is_equal_circles && request.domain.support.keeps_distances())
}
