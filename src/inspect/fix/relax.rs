//! Pushing pairs apart, one after another, until none is left or the pushing stops helping.

use super::board::Board;
use crate::geometry::{Point, direction};
use crate::inspect::measure::{partner, way_to_mend};
use crate::world::Fault;

const MOST_ROUNDS: u32 = 10_000;
/// Neighbours that a sprite pushes in one round, so that a pile costs no more than a crowd.
const MOST_PUSHES: usize = 12;
/// Pushes start exact, so that a lone pair parts by the shortest way. Over this many rounds they grow to overshoot,
/// which carries pressure through a crowd far sooner, and to stray, which breaks up rows.
const WARM_UP: u32 = 12;
const OVERSHOOT: f64 = 0.8;
/// The part of the overshoot that is a share of the smaller sprite's size, and ends a tail of ever smaller pushes.
const SLACK: f64 = 0.002;
const STRAY_DEGREES: f64 = 8.0;

/// Gives the sprites that are still caught.
pub fn relax(board: &mut Board, patience: u32) -> Vec<u32> {
    let mut active = Vec::new();
    let (mut least, mut least_round) = (f64::INFINITY, 0);
    for round in 0..MOST_ROUNDS {
        if active.is_empty() {
            // A move can also strand a sprite that had to stay near the mover.
            active = board.caught();
        }
        let (mut pushed, mut strain) = (Vec::new(), 0.0);
        for &id in &active {
            strain += board.obey(id, &mut pushed);
            for (other, gap) in neighbours(board, id) {
                strain += part(board, [id, other], gap, round, &mut pushed);
            }
        }
        if strain < 0.98 * least {
            (least, least_round) = (strain, round);
        }
        // Nothing moved, and so nothing would in another round.
        let is_at_rest = pushed.is_empty() && active == board.caught();
        if is_at_rest || round - least_round > patience {
            break;
        }
        pushed.sort_unstable();
        pushed.dedup();
        active = pushed;
    }
    board.caught()
}

/// Some of the sprites that this one is too close to, each with the gap that they must keep.
fn neighbours(board: &Board, id: u32) -> Vec<(u32, f64)> {
    let mut found = Vec::new();
    board.world.any_fault(&board.placement(id), id, |fault| {
        if let Fault::TooClose { gap, .. } | Fault::CopyTooClose { gap, .. } = fault {
            found.extend(partner(&fault).map(|other| (other, gap)));
        }
        found.len() == MOST_PUSHES
    });
    found
}

/// Parts a pair, adding those that move to `pushed`, and gives how deep they were in each other.
///
/// The smaller goes more of the way. What a wall, a pin or a snap keeps either from going falls to the other.
fn part(board: &mut Board, pair: [u32; 2], gap: f64, round: u32, pushed: &mut Vec<u32>) -> f64 {
    let area = |id| {
        let figure = board.world.crowd.figure_of(id);
        figure.body.shape.area() * figure.transform.scale * figure.transform.scale
            + f64::MIN_POSITIVE
    };
    let [large, small] = if area(pair[0]) >= area(pair[1]) {
        pair
    } else {
        [pair[1], pair[0]]
    };
    let share = area(small) / (area(small) + area(large));
    let Some(way) = way_apart(board, large, small, gap) else {
        return 0.0;
    };
    let warmth = f64::from(round.min(WARM_UP)) / f64::from(WARM_UP);
    let extra = warmth * (OVERSHOOT * way.length() + SLACK * area(small).sqrt());
    // Multiples of the golden ratio spread evenly, and are the same on every system.
    let chance = (f64::from(large ^ small.rotate_left(7) ^ round.rotate_left(13))
        * 0.618_033_988_749_895)
        .fract();
    let stray = direction(warmth * STRAY_DEGREES * (2.0 * chance - 1.0));
    let push = |way: Point, extra: f64| (way + way.unit() * extra).turned(stray);

    // Both take their share of one push. If the second went only what was left, crowds would churn and not spread.
    for (mover, share) in [(large, share), (small, share - 1.0)] {
        pushed.extend(
            board
                .nudge(mover, push(way, extra) * share)
                .then_some(mover),
        );
    }
    for (mover, other) in [(small, large), (large, small)] {
        let Some(rest) = way_apart(board, mover, other, gap) else {
            break;
        };
        pushed.extend(
            board
                .shove(mover, push(rest, extra * (1.0 - share)))
                .then_some(mover),
        );
    }
    way.length()
}

/// The way for `id` to get `gap` clear of `other`, on whichever side of a seam they meet.
fn way_apart(board: &Board, id: u32, other: u32, gap: f64) -> Option<Point> {
    let (world, placement) = (&board.world, board.placement(id));
    let (own, others) = (world.crowd.figure_of(id), world.crowd.figure_of(other));
    let mut shifts = std::iter::once(&Point::ZERO).chain(world.crowd.seam_shifts());
    let shift = *shifts.find(|&&shift| own.closer_than(&others.shifted(shift), gap))?;
    let way = way_to_mend(world, &placement, &Fault::TooClose { other, shift, gap })?;
    if world.terrain(placement.layer).is_none() {
        return Some(way);
    }
    // What stands on the ground can only slide along it.
    let side = own.discs().center.x - (others.discs().center.x + shift.x);
    Some(Point::new(way.length().copysign(side), 0.0))
}
