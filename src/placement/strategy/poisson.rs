//! An even spread: throws that keep their distance, or a grown packing where throws could not get that tight.

use super::grid::Grid;
use super::growth::Growth;
use super::random::{Darts, Spacing};
use super::replay::{Replay, rehearse_fill};
use super::{Brief, Relay};
use crate::layout::Placement;
use crate::placement::Lattice;
use crate::placement::generator::Generator;
use crate::world::World;

/// Throws start this far apart, as a share of the spacing of a hexagonal lattice of the same count. They run out of
/// room a little short of the count, which bounds every hole, and the spacing is then eased for the rest.
const SPACING: f64 = 0.80;
/// Above this coverage, throws jam before the count is reached.
const JAMMED: f64 = 0.48;
/// How many packings are grown in search of one that is only just large enough.
const REHEARSALS: usize = 4;
/// Along a ground, an even spread is a grid with this much jitter.
const GROUND_JITTER: f64 = 0.4;

pub fn generator<'b>(world: &mut World, brief: Brief<'b>) -> Box<dyn Generator + 'b> {
    let darts = |spacing| Darts::new(brief, brief.domain.clone(), spacing);
    if brief.domain.is_line() {
        return Box::new(Relay::new(
            brief,
            Grid::new(world, brief, Lattice::Square, GROUND_JITTER),
            darts(Spacing::None),
        ));
    }
    let Some(count) = brief.count else {
        let darts = Darts::following_mask(world, brief, brief.domain.clone());
        return Box::new(Growth::new(world, brief, darts));
    };
    let each = brief.free_area / count.max(1) as f64;
    let hexagonal = (each * 2.0 / 3f64.sqrt()).sqrt();
    if brief.domain.own_gap().is_some()
        && brief.mean_room(world) > JAMMED * each
        && brief.wanted() == count
    {
        let replay = Replay::new(brief, rehearse(world, brief, hexagonal));
        return Box::new(Relay::new(brief, replay, darts(Spacing::None)));
    }
    brief.spread(world, hexagonal);
    Box::new(darts(Spacing::Even(SPACING * hexagonal)))
}

/// The loosest packing found that has the count, or else the tightest. The world is left as it was.
fn rehearse(world: &mut World, brief: Brief, hexagonal: f64) -> Vec<Placement> {
    let wanted = brief.wanted() as f64;
    let mut grow = |spacing: f64| {
        let brief = Brief {
            count: None,
            ..brief
        };
        brief.spread(world, hexagonal);
        let mut growth = Growth::new(
            world,
            brief,
            Darts::new(brief, brief.domain.clone(), Spacing::Even(spacing)),
        );
        rehearse_fill(world, brief, &mut growth)
    };
    let suffices = |packing: &[Placement]| Replay::new(brief, packing.to_vec()).meets(brief.quotas);
    let mut best = grow(0.0);
    // A grown packing is about 90% as far apart as a hexagonal one.
    let mut spacing = 0.9 * hexagonal;
    for _ in 1..if suffices(&best) { REHEARSALS } else { 0 } {
        let packing = grow(spacing);
        spacing *= (packing.len() as f64 / wanted / 1.01)
            .sqrt()
            .clamp(0.8, 1.2);
        if packing.len() < best.len() && suffices(&packing) {
            best = packing;
        }
    }
    best
}
