//! The strategies. Each is a generator of candidates, or one that hands over to another when it ends.

mod clustered;
mod grid;
mod packed;
mod poisson;
mod random;
mod replay;
mod request;
mod rows;
mod spacing;
mod steering;
mod then;
mod thinning;

pub use grid::{anchor, open_sites, seam_trouble};
pub use request::Request;
pub use rows::open_spots;
pub use steering::is_picky;

use super::generator::Generator;
use super::helper::Goal;
use super::plan::Amount;
use super::support::Support;
use crate::layout::Strategy;
use crate::world::World;

/// The fraction of the free area that a strategy can be expected to cover.
pub fn expected_coverage(strategy: Strategy, support: &dyn Support) -> f64 {
    match strategy {
        Strategy::Packed if !support.rows().is_empty() => 1.0,
        Strategy::Grid | Strategy::Poisson if !support.holds_lattice() => 0.9,
        Strategy::Random | Strategy::Clustered if !support.holds_lattice() => 0.65,
        Strategy::Random => 0.45,
        Strategy::Grid => 0.64,
        Strategy::Packed => 0.74,
        Strategy::Clustered | Strategy::Poisson => 0.55,
    }
}

/// Whether it builds a pattern that cannot grow around a way through it, and so must be told of one
/// beforehand.
pub fn is_rigid(strategy: Strategy, count: Option<u64>) -> bool {
    match strategy {
        Strategy::Grid | Strategy::Packed => true,
        Strategy::Poisson => count.is_none(),
        Strategy::Random | Strategy::Clustered => false,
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
    if let Amount::Spacing(spacing) = request.plan.amount {
        let spots = rows::spaced_sites(world, request, spacing);
        return Started {
            generator: Box::new(grid::Grid::along_rows(request, spots, request.plan.jitter)),
            grown: None,
        };
    }
    if request.count.is_none()
        && request.domain.has_greys()
        && !thins_its_own_fill(strategy, world, request)
    {
        let white = Request {
            domain: &request.domain.whitened(),
            ..request
        };
        let mut filler = start(strategy, world, white, progress).generator;
        let full = replay::trial(world, white, &mut *filler, Goal::Fill);
        return Started {
            generator: Box::new(thinning::thinned(world, request, full)),
            grown: None,
        };
    }
    let has_rows = !request.domain.support.rows().is_empty();
    let mut grown = None;
    let generator: Box<dyn Generator> = match strategy {
        Strategy::Random => random::generator(world, request),
        Strategy::Grid => Box::new(grid::Grid::for_support(
            world,
            request,
            request.plan.lattice,
            request.plan.jitter,
        )),
        Strategy::Clustered => clustered::generator(world, request),
        Strategy::Poisson => poisson::generator(world, request),
        // Sprites that may overlap have no gaps to even out.
        Strategy::Packed if has_rows && request.domain.own_gap().is_none() => Box::new(
            grid::Grid::along_rows(request, rows::even_sites(world, request), 0.0),
        ),
        // The widest gap is where a sprite was deleted, and none may come back to its spot.
        Strategy::Packed if has_rows && request.deleted > 0 && !request.plan.grows => {
            let domain = request.domain.clone();
            Box::new(random::DartThrowing::following_mask(world, request, domain))
        }
        Strategy::Packed if has_rows => {
            let (generator, growth) = rows::packed(world, request);
            grown = growth;
            generator
        }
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
    let is_equal_circles = match request.quotas {
        [only] => world.body(only.sprite).is_round && only.scales.count() == 1,
        _ => false,
    };
    let support = &request.domain.support;
    (strategy == Strategy::Grid && support.holds_lattice())
        || (support.keeps_distances() && (strategy == Strategy::Packed || is_equal_circles))
}
