//! Has the world judge each eased packing, and keeps the best.

use super::harvest::{Harvest, harvest};
use super::packer::Packer;
use super::packing::{Packing, Score};
use crate::relax::soft::Particle;
use crate::world::World;

/// Under any pressure some contacts are deep. With this many units less padding none need be, but
/// it goes no lower than this.
const BACK_OFF: f64 = 0.005;
const LEAST_PADDING: f64 = 0.003;
const BACK_OFF_EVALUATIONS: u32 = 80;
/// Where a field picks the scales, each move changes them, so backing off is done this often.
const RESCALINGS: usize = 3;
/// In units: a contact of this depth is as good as none.
const NEGLIGIBLE_DEPTH: f64 = 0.001;
/// If grown sprites do not all fit, they shrink by this fraction, and then by twice as much each time.
const FIRST_SHRINKING: f64 = 0.001;
const SHRINKINGS: u32 = 10;
/// A sprite is tangled if it would not fit though all lost this many units of their radius, or if
/// they are small this fraction of it.
const TANGLE_DEPTH: f64 = 0.015;
const TANGLE_FRACTION: f64 = 0.2;

pub struct Recorder<'r, 'w> {
    /// It is left as it was.
    pub world: &'r mut World<'w>,
    pub best: Packing,
    /// The particles that `best` was harvested from.
    particles: Vec<Particle<'r>>,
}

impl<'r, 'w> Recorder<'r, 'w> {
    pub fn new(world: &'r mut World<'w>, packer: &Packer) -> Self {
        let best = Packing {
            is_coarse: packer.is_coarse,
            ..Packing::default()
        };
        Self {
            world,
            best,
            particles: Vec::new(),
        }
    }

    /// Keeps the packing if it is the best so far. Gives the positions of tangled sprites.
    pub fn record(&mut self, packer: &mut Packer<'r>) -> Vec<usize> {
        if hoped_score(packer) <= self.best.score {
            return Vec::new();
        }
        let refused = self.keep_if_best(packer);
        if refused.is_empty() {
            return refused;
        }
        let tangled = self.tangled_among(refused, packer);
        if packer.request.plan.grows {
            self.shrink_until_all_fit(packer);
        }
        tangled
    }

    /// Puts the best packing back into the packer. The next with as many sprites will replace it.
    pub fn reopen(&mut self, packer: &mut Packer<'r>) {
        let system = &mut packer.system;
        system.particles.truncate(system.fixed);
        system.particles.append(&mut self.particles);
        system.padding = self.best.score.padding;
        packer.growth = self.best.score.growth;
        self.best.score.padding = f64::MIN;
    }

    /// Gives the positions of the sprites that the world refuses.
    fn keep_if_best(&mut self, packer: &mut Packer<'r>) -> Vec<usize> {
        back_off(packer);
        let Harvest { admitted, refused } = harvest(self.world, packer, packer.system.moving());
        let score = Score {
            count: packer.count() - refused.len(),
            ..hoped_score(packer)
        };
        if score > self.best.score {
            self.best.score = score;
            self.best.placements = admitted;
            let mut kept = packer.system.clone();
            kept.remove(&refused);
            self.particles = kept.moving().to_vec();
        }
        refused
    }

    /// The sprites get their size back afterwards, for the next round.
    fn shrink_until_all_fit(&mut self, packer: &mut Packer<'r>) {
        let growth = packer.growth;
        for doublings in 0..SHRINKINGS {
            let shrinking = FIRST_SHRINKING * f64::from(1 << doublings);
            packer.grow_to(growth * (1.0 - shrinking));
            if hoped_score(packer) <= self.best.score || self.keep_if_best(packer).is_empty() {
                break;
            }
        }
        packer.grow_to(growth);
    }

    /// Thin parts that cross press too lightly to count as stuck, and never come apart. Only the
    /// world can tell them: it refuses them even when all are a little smaller.
    fn tangled_among(&mut self, mut refused: Vec<usize>, packer: &Packer) -> Vec<usize> {
        let system = &packer.system;
        if system.padding < 0.0 || packer.is_coarse || refused.len() == packer.count() {
            return Vec::new();
        }
        let depth = TANGLE_DEPTH * system.unit + packer.rounding;
        let mut smaller = system.moving().to_vec();
        for particle in &mut smaller {
            let fraction = (depth / particle.radius()).min(TANGLE_FRACTION);
            particle.scale_to(particle.scale() * (1.0 - fraction));
        }
        let still_refused = harvest(self.world, packer, &smaller).refused;
        refused.retain(|position| still_refused.binary_search(position).is_ok());
        refused
    }
}

/// The score if the world admits every sprite.
fn hoped_score(packer: &Packer) -> Score {
    Score {
        count: packer.count(),
        growth: packer.growth,
        padding: packer.system.padding,
    }
}

/// Lets the deepest contacts open.
fn back_off(packer: &mut Packer) {
    let is_scaled = packer.request.largest().is_scaled_by_field();
    for _ in 0..if is_scaled { RESCALINGS } else { 1 } {
        packer.update_scales();
        open_contacts(packer);
    }
}

fn open_contacts(packer: &mut Packer) {
    let system = &mut packer.system;
    let padding = system.padding;
    let least = LEAST_PADDING * system.unit + packer.rounding / 2.0;
    let negligible = NEGLIGIBLE_DEPTH * system.unit;
    system.padding = least.max(padding - BACK_OFF * system.unit);
    system.relax(&mut |evaluations, energy| {
        evaluations >= BACK_OFF_EVALUATIONS || energy < negligible * negligible
    });
    system.padding = padding;
}
