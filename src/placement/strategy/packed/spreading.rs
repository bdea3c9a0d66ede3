//! Evening out what is loose. The common padding is only as wide as the tightest spot allows, such as
//! a large sprite in a narrow stroke, and the others would lie about in the slack.
//!
//! So each loose particle gets a halo, and all halos widen together until each is pressed. This is
//! progressive filling, from Bertsekas and Gallager, "Data Networks" (1992).

use crate::relax::soft::System;

/// In units: a particle is loose unless it is pressed this deep.
const LOOSE_DEPTH: f64 = 0.002;
/// In any jam some particles rattle. More than this fraction are a sign of slack.
const RATTLERS: f64 = 0.3;
/// In units: halos widen by this much at a time, at most this often.
const WIDENING: f64 = 0.025;
const MOST_WIDENINGS: usize = 40;
const EVALUATIONS: u32 = 16;

/// Says whether anything moved.
pub fn spread(system: &mut System) -> bool {
    let strains = system.strains();
    let mut loose: Vec<usize> = (0..strains.len())
        .filter(|&position| strains[position].deepest < LOOSE_DEPTH * system.unit)
        .collect();
    if loose.len() as f64 <= RATTLERS * strains.len() as f64 {
        return false;
    }
    let widening = WIDENING * system.unit;
    for _ in 0..MOST_WIDENINGS {
        for &position in &loose {
            system.moving_mut()[position].halo += widening;
        }
        system.relax(&mut |evaluations, _| evaluations >= EVALUATIONS);
        let strains = system.strains();
        loose.retain(|&position| strains[position].deepest < widening);
        if loose.is_empty() || system.model.cancel.is_cancelled() {
            break;
        }
    }
    for particle in system.moving_mut() {
        particle.halo = 0.0;
    }
    true
}
