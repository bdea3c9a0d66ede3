//! A fill under a mask, by thinning: the greys are filled as if they were white, and
//! each sprite then survives with the chance that its grey gives.
//!
//! Kept sprites were thinned before, so where they stand, fewer new ones survive.

use std::collections::BTreeMap;

use super::replay::Replay;
use super::request::Request;
use crate::layout::Placement;
use crate::placement::stream::Stream;
use crate::world::World;

/// The side of the squares that kept sprites are counted in, over the size of the largest sprite.
const SQUARE_SIZES: f64 = 6.0;

/// One square of the canvas, counted in sprites.
#[derive(Default)]
struct Square {
    /// How many of the new ones its greys allow.
    allowed: f64,
    /// How many more the kept ones are than their own greys allow.
    excess: f64,
}

impl Square {
    fn lack(&self) -> f64 {
        self.allowed - self.excess
    }
}

/// Proposes what survives of the `full` fill.
pub fn thinned(world: &World, request: Request, full: Vec<Placement>) -> Replay {
    let domain = request.domain;
    let side = SQUARE_SIZES * request.largest().diameter;
    let mut squares: BTreeMap<(i64, i64), Square> = BTreeMap::new();
    for new in &full {
        squares.entry(square_of(new, side)).or_default().allowed +=
            domain.mask_density(new.pose.at);
    }
    for kept in world.placements_of(domain.layer) {
        squares.entry(square_of(kept, side)).or_default().excess +=
            1.0 - domain.mask_density(kept.pose.at);
    }
    // Chance left some squares thin and others dense, so topping up each thin one would add too many.
    let net_lack: f64 = squares.values().map(Square::lack).sum();
    let gross_lack: f64 = squares
        .values()
        .map(Square::lack)
        .filter(|&lack| lack > 0.0)
        .sum();
    let correction = net_lack / gross_lack;

    let chances = full.iter().map(|new| {
        let Square { allowed, excess } = squares[&square_of(new, side)];
        domain.mask_density(new.pose.at) * (1.0 - excess / allowed).max(0.0) * correction
    });
    let mut stream = request.stream.branch("thinning");
    let verdicts = if request.plan.has_computed_density() {
        systematic(&chances.collect::<Vec<_>>(), &mut stream)
    } else {
        chances.map(|chance| stream.fraction() < chance).collect()
    };
    let judged = full.iter().zip(verdicts);
    let mut survivors: Vec<Placement> = judged
        .filter_map(|(new, survives)| survives.then_some(*new))
        .collect();
    // A fill passes with one sprite, and should not fail by chance.
    if survivors.is_empty() && world.placements_of(domain.layer).next().is_none() {
        survivors.extend(full.first());
    }
    Replay::new(request, survivors)
}

/// Which survive, by systematic sampling (Madow, 1949): of all whose chances lie in some range, as
/// many do as those add up to.
fn systematic(chances: &[f64], stream: &mut Stream) -> Vec<bool> {
    let mut order: Vec<usize> = (0..chances.len()).collect();
    // Equal chances must not come in the order of a pattern, or the survivors would make stripes.
    stream.shuffle(&mut order);
    order.sort_by(|&a, &b| chances[a].total_cmp(&chances[b]));
    order.retain(|&index| chances[index] > 0.0);
    let mut survives = vec![false; chances.len()];
    let mut owed = stream.fraction();
    for index in order {
        owed += chances[index].min(1.0);
        if owed >= 1.0 {
            owed -= 1.0;
            survives[index] = true;
        }
    }
    survives
}

fn square_of(placement: &Placement, side: f64) -> (i64, i64) {
    let at = placement.pose.at / side;
    (at.x as i64, at.y as i64)
}
