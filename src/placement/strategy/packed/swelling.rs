//! The first packing. Sprites start as specks with a wide padding, and swell to their size while it
//! shrinks, so that none comes to lie across another.

use std::f64::consts::PI;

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
/// Swelling stops once sprites are this much larger than there is room for.
const OVERSWOLLEN: f64 = 0.03;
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
        let fit = swell(packer, count);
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

/// Starts over with `count` sprites. Gives about how many times their size would fit.
fn swell(packer: &mut Packer, count: usize) -> f64 {
    let mean_radius = scatter(packer, count);
    let unit = packer.system.unit;
    let full_growth = packer.growth;
    packer.system.padding = 2.0 * unit - packer.request.gap();
    let mut last_fraction = 0.0;
    let mut fit = 1.0;
    for fraction in FRACTIONS {
        let radius_gained = (fraction - last_fraction) * mean_radius.min(unit);
        last_fraction = fraction;
        packer.system.padding -= PADDING_LOST * 2.0 * radius_gained;
        packer.grow_to(full_growth * fraction);
        packer.system.settle(SQUEEZE);

        let spare = packer.system.padding - DEPTH * unit - packer.system.tolerance;
        fit = fraction + spare / (2.0 * unit);
        if fit < fraction - OVERSWOLLEN && packer.must_fit() && packer.thinning == 0.0 {
            break;
        }
    }
    packer.grow_to(full_growth);
    fit.max(LEAST_FIT)
}

/// Puts `count` new sprites on the sites, in place of those that were there. Gives their mean radius.
fn scatter(packer: &mut Packer, count: usize) -> f64 {
    let mut particles = packer.stock.draw(&[], count, packer.growth);
    for run in particles.chunks_mut(SHUFFLED_RUN) {
        packer.hopper.stream.shuffle(run);
    }
    let mean_radius = particles.iter().map(|one| one.radius()).sum::<f64>() / count as f64;
    let half_gap = (packer.system.unit - mean_radius).max(0.0);
    let areas: Vec<f64> = particles
        .iter()
        .map(|one| (one.radius() + half_gap) * (one.radius() + half_gap))
        .collect();
    let sites = packer.hopper.sites.share_out(&areas);
    for (particle, site) in particles.iter_mut().zip(sites) {
        particle.move_to(site);
    }
    packer.system.particles.truncate(packer.system.fixed);
    packer.system.particles.extend(particles);
    mean_radius
}
