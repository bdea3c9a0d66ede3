//! Pushing pairs apart one after another, until none is left or the pushing stops helping.
//!
//! This is Gauss-Seidel constraint projection with over-relaxation, as in Müller et al., "Position
//! Based Dynamics" (2007). It works on exact shapes, and moves only what is pushed.

use super::budget::Budget;
use super::mend::mending_move;
use super::mover::Mover;
use crate::geometry::{Point, direction};
use crate::world::{Neighbour, Violation};

const MOST_ROUNDS: u32 = 10_000;
/// A round is progress if its overlaps sum to less than this fraction of the least so far.
const PROGRESS: f64 = 0.98;
/// Neighbours that a sprite pushes in one round, so that a pile costs no more than a crowd.
const MOST_PUSHES: usize = 12;
/// Pushes start exact, so that a lone pair parts by the shortest way. Over this many rounds they
/// grow to overshoot, which carries pressure through a crowd far sooner, and to veer, which breaks
/// up rows.
const RAMP_ROUNDS: u32 = 12;
/// The overshoot is this fraction of the push, and this fraction of the smaller sprite's size,
/// which ends a tail of ever smaller pushes.
const OVERSHOOT_OF_PUSH: f64 = 0.8;
const OVERSHOOT_OF_SIZE: f64 = 0.002;
const MOST_VEER_DEGREES: f64 = 8.0;
/// The work of parting a pair, for each of their edges. Between concave shapes it takes a search.
const CONVEX_WORK: f64 = 0.5;
const CONCAVE_WORK: f64 = 8.0;
/// The fractional parts of its multiples spread evenly, and are the same on every system.
const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;

/// Gives up after `patience` rounds without progress, or when the budget is spent. Returns the
/// sprites that still break a rule.
pub fn push_apart(mover: &mut Mover, patience: u32, budget: &mut Budget) -> Vec<u32> {
    let mut active = Vec::new();
    let mut least_overlap = f64::INFINITY;
    let mut last_progress = 0;
    for number in 0..MOST_ROUNDS {
        if active.is_empty() {
            // A move can also strand a sprite that had to stay near the one that moved.
            active = mover.offenders();
        }
        let mut round = Round {
            mover,
            number,
            moved: Vec::new(),
            overlap: 0.0,
            work: 0.0,
        };
        for &id in &active {
            if budget.is_spent() {
                break;
            }
            round.free(id);
            budget.spend(std::mem::take(&mut round.work));
            budget.report(active.len());
        }
        let Round {
            mut moved, overlap, ..
        } = round;
        if overlap < PROGRESS * least_overlap {
            least_overlap = overlap;
            last_progress = number;
        }
        // Nothing moved, and so nothing would in another round.
        let is_at_rest = moved.is_empty() && active == mover.offenders();
        if is_at_rest || budget.is_spent() || number - last_progress > patience {
            break;
        }
        moved.sort_unstable();
        moved.dedup();
        active = moved;
    }
    mover.offenders()
}

/// What of two sprites is to be parted.
#[derive(Clone, Copy)]
enum Apart {
    Colliders { gap: f64 },
    Art,
}

struct Round<'r, 'w> {
    mover: &'r mut Mover<'w>,
    number: u32,
    moved: Vec<u32>,
    /// The summed lengths of the moves that were needed.
    overlap: f64,
    /// What is yet to be taken from the budget.
    work: f64,
}

impl Round<'_, '_> {
    /// Mends a sprite's own rules, and parts it from each neighbour that is too close.
    fn free(&mut self, id: u32) {
        if let Some(distance) = self.mover.mend_own_rules(id) {
            self.overlap += distance;
            self.moved.push(id);
        }
        let mut neighbours = Vec::new();
        self.mover
            .world
            .any_violation(&self.mover.placement(id), id, |violation| {
                let is_of_art = matches!(violation, Violation::ClearOf(_));
                neighbours.extend(violation.neighbour().map(|other| {
                    let gap = other.gap;
                    (
                        other.id,
                        if is_of_art {
                            Apart::Art
                        } else {
                            Apart::Colliders { gap }
                        },
                    )
                }));
                neighbours.len() == MOST_PUSHES
            });
        for (other, apart) in neighbours {
            if self.area(id) >= self.area(other) {
                self.part(id, other, apart);
            } else {
                self.part(other, id, apart);
            }
        }
    }

    /// The smaller goes more of the way. What a wall, a pin or a snap keeps either from going falls
    /// to the other.
    fn part(&mut self, large: u32, small: u32, apart: Apart) {
        let Some(needed) = self.move_apart(large, small, apart) else {
            return;
        };
        self.overlap += needed.length();
        self.work += self.work_to_part([large, small]);
        let large_part = self.area(small) / (self.area(small) + self.area(large));
        let ramp = f64::from(self.number.min(RAMP_ROUNDS)) / f64::from(RAMP_ROUNDS);
        let overshoot = ramp
            * (OVERSHOOT_OF_PUSH * needed.length() + OVERSHOOT_OF_SIZE * self.area(small).sqrt());
        let veer = direction(ramp * MOST_VEER_DEGREES * self.noise(large, small));

        // Both take their part of one push. If the second went only what was left, crowds would
        // churn and not spread.
        let push = lengthened(needed, overshoot).turned(veer);
        for (id, part) in [(large, large_part), (small, large_part - 1.0)] {
            if self.mover.move_by(id, push * part) {
                self.moved.push(id);
            }
        }
        for (id, other) in [(small, large), (large, small)] {
            let Some(rest) = self.move_apart(id, other, apart) else {
                break;
            };
            if self.mover.move_at_least(
                id,
                lengthened(rest, overshoot * (1.0 - large_part)).turned(veer),
            ) {
                self.moved.push(id);
            }
        }
    }

    /// The move that takes `id` clear of `other`, on whichever side of a seam they meet.
    fn move_apart(&self, id: u32, other: u32, apart: Apart) -> Option<Point> {
        let world = &self.mover.world;
        let index = &world.index;
        let placement = self.mover.placement(id);
        let own = index.collider_of(id);
        let others = index.collider_of(other);
        let mut shifts = std::iter::once(&Point::ZERO).chain(index.seam_shifts());
        let shift = *shifts.find(|&&shift| match apart {
            Apart::Colliders { gap } => own.closer_than(&others.shifted(shift), gap),
            Apart::Art => index
                .art_of(id)
                .closer_than(&index.art_of(other).shifted(shift), 0.0),
        })?;
        let neighbour = |gap| Neighbour {
            id: other,
            shift,
            gap,
        };
        let violation = match apart {
            Apart::Colliders { gap } => Violation::Gap(neighbour(gap)),
            Apart::Art => Violation::ClearOf(neighbour(0.0)),
        };
        let shortest = mending_move(world, &placement, &violation)?;
        let Some(heading) = self.heading(id) else {
            return Some(shortest);
        };
        let offset = own.discs().center - (others.discs().center + shift);
        Some(heading * shortest.length().copysign(offset.dot(heading)) + Point::ZERO)
    }

    /// The one direction in which a sprite on a ground or a line can slide, to and fro.
    fn heading(&self, id: u32) -> Option<Point> {
        let world = &self.mover.world;
        let placement = self.mover.placement(id);
        let normal = if world.terrain(placement.layer).is_some() {
            let landing = world.landing(&placement);
            landing.map_or(Point::new(0.0, -1.0), |landing| landing.normal)
        } else {
            let along = world.along(placement.layer);
            let along = along.filter(|along| along.offset[0] == along.offset[1])?;
            along.lines.foot_of(placement.pose.at)?.left()
        };
        Some(normal.perpendicular())
    }

    fn work_to_part(&self, pair: [u32; 2]) -> f64 {
        let shapes = pair.map(|id| &self.mover.world.index.collider_of(id).body.shape);
        let edges = shapes
            .iter()
            .map(|shape| shape.edges().items().len())
            .sum::<usize>() as f64;
        let are_convex = shapes.iter().all(|shape| shape.is_convex());
        edges
            * if are_convex {
                CONVEX_WORK
            } else {
                CONCAVE_WORK
            }
    }

    /// Never zero, so that it can be divided by.
    fn area(&self, id: u32) -> f64 {
        self.mover.world.index.collider_of(id).area() + f64::MIN_POSITIVE
    }

    /// A number from -1 to 1 that differs from pair to pair and from round to round.
    fn noise(&self, large: u32, small: u32) -> f64 {
        let key = large ^ small.rotate_left(7) ^ self.number.rotate_left(13);
        2.0 * (f64::from(key) * GOLDEN_RATIO).fract() - 1.0
    }
}

fn lengthened(offset: Point, by: f64) -> Point {
    offset + offset.unit() * by
}
