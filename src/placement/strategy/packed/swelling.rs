//! The first packing. Sprites start as specks with a wide padding, and swell to their size while it
//! shrinks, so that none comes to lie across another.

use std::f64::consts::PI;

use super::arrangement::mean_radius;
use super::packer::Packer;
use crate::relax::soft::Squeeze;
use crate::world::World;

/// The fractions of their size that sprites swell through.
const FRACTIONS: [f64; 8] = [0.2, 0.45, 0.62, 0.74, 0.83, 0.9, 0.955, 1.0];
/// They are pressed like this at each fraction, and so lie about this many units deep in each other.
const SQUEEZE: Squeeze = Squeeze {
    pressure: 0.08,
    precision: 0.05,
    most_evaluations: 30,
};
const DEPTH: f64 = 0.04;
/// As two sprites swell, their padding shrinks by about this part of what their radii gain.
const PADDING_LOST: f64 = 0.8;
/// Swelling stops once sprites lack this many units of padding.
const OVERSWOLLEN: f64 = 0.06;
/// It starts over at most this often, until the area of the sprites is right to within this fraction.
const MOST_RESTARTS: usize = 4;
const CLOSE_ENOUGH: f64 = 0.04;
/// No attempt shrinks sprites to less than this fraction of their size.
const LEAST_FIT: f64 = 0.1;
/// In units: a first guess at the radius that sprites can grow to.
const GROWN_RADIUS: f64 = 0.8;
/// Kinds are drawn in turn, which mixes them better than chance. Shuffling runs of this many hides
/// the pattern.
const SHUFFLED_RUN: usize = 6;

/// Fills the packer with about the right number of sprites, of about the right size.
pub fn start(world: &World, packer: &mut Packer) {
    let request = packer.request;
    if request.plan.grows {
        let area = request.domain.mean_occupied(world, request.quotas, 0.0);
        let guess = GROWN_RADIUS * packer.system.unit / (area / PI).sqrt();
        packer.growth = guess.min(packer.most_growth);
    }
    let mut count = packer.expected;
    for _ in 0..MOST_RESTARTS {
        let spare = swell(packer, count);
        // Growth changes the sprites alone, and their number the room that each has with its gap.
        let changing = if request.plan.grows {
            packer.diameter()
        } else {
            2.0 * packer.system.unit
        };
        let fit = (1.0 + spare / changing).max(LEAST_FIT);
        if (fit * fit - 1.0).abs() < CLOSE_ENOUGH {
            return;
        }
        if request.plan.grows {
            packer.growth = packer.most_growth.min(packer.growth * fit);
            continue;
        }
        let fitting = ((count as f64 * fit * fit) as usize).clamp(1, packer.stock.limit());
        if fitting == count || !packer.must_fit() {
            return;
        }
        packer.system.unit *= (count as f64 / fitting as f64).sqrt();
        count = fitting;
    }
    swell(packer, count);
}

/// Starts over with `count` sprites. Gives the padding that they have to spare, or lack.
fn swell(packer: &mut Packer, count: usize) -> f64 {
    scatter(packer, count);
    let unit = packer.system.unit;
    let diameter = packer.diameter();
    let full_growth = packer.growth;
    packer.system.padding = 2.0 * unit - packer.request.gap();
    let mut last_fraction = 0.0;
    let mut spare = 0.0;
    for fraction in FRACTIONS {
        packer.system.padding -= (fraction - last_fraction) * PADDING_LOST * diameter;
        last_fraction = fraction;
        packer.arrangement.mix(&mut packer.system, &packer.stock);
        packer.grow_to(full_growth * fraction);
        packer.system.settle(SQUEEZE);

        let spare_now = packer.system.padding - DEPTH * unit - packer.system.tolerance;
        spare = spare_now - (1.0 - fraction) * diameter;
        if spare_now < -OVERSWOLLEN * unit && packer.must_fit() && packer.thinning == 0.0 {
            break;
        }
    }
    packer.grow_to(full_growth);
    spare
}

/// Puts `count` new sprites on the sites, in place of those that were there.
fn scatter(packer: &mut Packer, count: usize) {
    let mut particles = packer.stock.draw(&[], count, packer.growth);
    for run in particles.chunks_mut(SHUFFLED_RUN) {
        packer.hopper.stream.shuffle(run);
    }
    let mean_radius = mean_radius(&particles);
    let half_gap = (packer.system.unit - mean_radius).max(0.0);
    let sites = &packer.hopper.sites;
    packer
        .arrangement
        .scatter(&mut particles, half_gap, sites, &packer.stock);
    packer.system.particles.truncate(packer.system.fixed);
    packer.system.particles.extend(particles);
}
