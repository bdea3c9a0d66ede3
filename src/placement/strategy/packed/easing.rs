//! Lowering the pressure until sprites barely touch, which shows how much padding is to spare.

use super::packer::Packer;
use crate::relax::soft::Squeeze;

const MEDIUM: Squeeze = Squeeze {
    pressure: 0.03,
    precision: 0.02,
    most_evaluations: 60,
};
const LIGHT: Squeeze = Squeeze {
    pressure: 0.006,
    precision: 0.01,
    most_evaluations: 150,
};
const FAINT: Squeeze = Squeeze {
    pressure: 0.0006,
    ..LIGHT
};

/// In units: under a light pressure, only a sprite that is stuck is pressed this deep, and only one
/// in a bottleneck this deep.
const STUCK_DEPTH: f64 = 5.0 * LIGHT.pressure;
const BOTTLENECK_DEPTH: f64 = 2.0 * LIGHT.pressure;
/// How often stuck sprites are taken out.
const MOST_UNSTICKINGS: usize = 4;
/// With this many tolerances of padding, a sprite that is taken out surely fits elsewhere.
const AMPLE_PADDING: f64 = 4.0;

/// Growth aims to leave this part of the tolerance as padding, give or take this part. It takes at
/// most this many steps, of at most this fraction each.
const GROWN_PADDING: f64 = 0.6;
const GROWN_PADDING_ERROR: f64 = 0.3;
const GROWTH_STEPS: usize = 3;
const LARGEST_STEP: f64 = 0.2;

/// Frees the sprites that are stuck, too. Those that are to grow take up the padding.
pub fn ease(packer: &mut Packer) {
    let grows = packer.request.plan.grows;
    packer.update_scales();
    packer.system.settle(MEDIUM);
    packer.update_scales();
    packer.system.settle(LIGHT);
    // Where a few sprites alone limit growth, they bear all the pressure, and only seem stuck.
    let mut squeeze = LIGHT;
    if grows && !stuck(packer, BOTTLENECK_DEPTH).is_empty() {
        squeeze = FAINT;
        packer.system.settle(squeeze);
    }
    for _ in 0..MOST_UNSTICKINGS {
        let stuck = stuck(packer, STUCK_DEPTH);
        if stuck.is_empty() || stuck.len() == packer.count() {
            break;
        }
        take_out(packer, &stuck);
        packer.system.settle(squeeze);
    }
    if grows {
        grow_into_padding(packer, squeeze);
    }
}

/// Takes out the sprites at these positions, and puts them in elsewhere if a count asks for them and
/// there is room. Says whether it did that.
pub fn take_out(packer: &mut Packer, positions: &[usize]) -> bool {
    let count = packer.count();
    packer.system.remove(positions);
    let has_room = packer.system.padding > AMPLE_PADDING * packer.system.tolerance;
    let puts_back = packer.request.plan.grows || (packer.request.count.is_some() && has_room);
    if puts_back {
        packer.set_count(count);
    }
    puts_back
}

/// The positions of sprites that overlap, and are pressed this many units deep.
fn stuck(packer: &mut Packer, depth: f64) -> Vec<usize> {
    if !packer.must_fit() {
        return Vec::new();
    }
    let depth = packer.system.padding.max(depth * packer.system.unit);
    packer.stuck(depth)
}

fn grow_into_padding(packer: &mut Packer, squeeze: Squeeze) {
    let tolerance = packer.system.tolerance;
    for _ in 0..GROWTH_STEPS {
        let diameter = packer.diameter();
        let spare = packer.system.padding - GROWN_PADDING * tolerance;
        if spare.abs() < GROWN_PADDING_ERROR * tolerance {
            break;
        }
        let change = (spare / diameter).clamp(-LARGEST_STEP, LARGEST_STEP);
        let growth = packer.most_growth.min(packer.growth * (1.0 + change));
        packer.system.padding -= diameter * (growth / packer.growth - 1.0);
        packer.grow_to(growth);
        packer.system.settle(squeeze);
    }
}
