//! The search for a tight, even packing.
//!
//! It goes in rounds. In each, the sprites are squeezed hard and hop to where they are pressed less.
//! Then they are eased until they barely touch, which shows how much padding is to spare. That is
//! spent on more sprites, or larger ones, or is left as their gaps.
//!
//! Effort only sets the number of rounds, and the best result of any is kept. So more effort is
//! never worse.

use super::harvest::{Harvest, harvest};
use super::packer::Packer;
use super::packing::{Packing, Score};
use super::spreading::spread;
use super::swelling;
use crate::geometry::Steps;
use crate::relax::soft::{Particle, Squeeze};
use crate::world::World;

/// Rounds at an effort of 1. Sprites gain less from them if they are all one circle, or have this
/// many units of padding.
const ROUNDS: f64 = 5.0;
const FEW_ROUNDS: f64 = 2.0;
const LOOSE_PADDING: f64 = 0.25;
/// With no more sprites than this, rounds are quick, and luck plays a larger part.
const HANDFUL: usize = 32;
const ROUNDS_FOR_A_HANDFUL: f64 = 12.0;

/// Hops are made under a pressure that presses every sprite, so that each has something to gain.
const HARD: Squeeze = Squeeze {
    pressure: 0.4,
    precision: 0.02,
    most_evaluations: 24,
};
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
/// The temperature of each of a round's sweeps of hops.
const TEMPERATURES: [f64; 4] = [0.9, 0.6, 0.3, 0.0];
/// A sweep tries one hop for every two sprites, and at least this many.
const FEWEST_HOPS: usize = 100;

/// In units: under a light pressure, only a sprite that is stuck is pressed this deep, and only one
/// in a bottleneck this deep.
const STUCK_DEPTH: f64 = 5.0 * LIGHT.pressure;
const BOTTLENECK_DEPTH: f64 = 2.0 * LIGHT.pressure;
/// How often in a round stuck sprites are taken out, and tangled ones.
const MOST_UNSTICKINGS: usize = 4;
const MOST_UNTANGLINGS: usize = 3;
/// In units: a sprite that would not fit though all lost this much of their radius is tangled.
const TANGLE_DEPTH: f64 = 0.015;
/// With this many tolerances of padding, a sprite that is taken out surely fits elsewhere.
const AMPLE_PADDING: f64 = 4.0;

/// Under any pressure some contacts are deep. With this many units less padding none need be, but
/// it goes no lower than this.
const BACK_OFF: f64 = 0.005;
const LEAST_PADDING: f64 = 0.003;
const BACK_OFF_EVALUATIONS: u32 = 80;
/// In units: a contact of this depth is as good as none.
const NEGLIGIBLE_DEPTH: f64 = 0.001;

/// Growth aims to leave this part of the tolerance as padding, give or take this part, in at most
/// this many steps.
const GROWN_PADDING: f64 = 0.6;
const GROWN_PADDING_ERROR: f64 = 0.3;
const GROWTH_STEPS: usize = 3;
/// The significant digits of the factor that sprites grow by.
const GROWTH_DIGITS: u32 = 5;
/// If grown sprites do not all fit, they shrink by this fraction, and then by twice as much each time.
const FIRST_SHRINKING: f64 = 0.001;
const SHRINKINGS: u32 = 10;
/// No one step changes the sprites' number or size by more than this fraction.
const LARGEST_CHANGE: f64 = 0.2;
/// While a count does not fit under a mask, its greys thin this much less in each round.
const THINNING_STEP: f64 = 0.25;

pub struct Search<'s, 'w> {
    /// It judges results, and is left as it was.
    world: &'s mut World<'w>,
    packer: Packer<'s>,
    best: Packing,
    /// The particles that it was harvested from.
    best_particles: Vec<Particle<'s>>,
}

impl<'s, 'w> Search<'s, 'w> {
    pub fn new(world: &'s mut World<'w>, packer: Packer<'s>) -> Self {
        let best = Packing {
            is_coarse: packer.is_coarse,
            ..Packing::default()
        };
        Self {
            world,
            packer,
            best,
            best_particles: Vec::new(),
        }
    }

    pub fn run(mut self, progress: &mut dyn FnMut(f64)) -> Packing {
        progress(0.0);
        swelling::start(self.world, &mut self.packer);
        self.ease_and_record();
        let rounds = self.rounds();
        for round in 1..=rounds {
            if self.packer.request.cancel.is_cancelled() {
                break;
            }
            progress(f64::from(round) / f64::from(rounds + 1));
            self.spend_padding();
            self.squeeze_and_hop();
            self.ease_and_record();
        }
        if self.packer.request.count.is_some() && self.packer.thinning == 0.0 {
            self.spread_best();
        }
        self.best
    }

    /// Spreads what is loose in the best packing, if all of it still fits then.
    fn spread_best(&mut self) {
        let system = &mut self.packer.system;
        system.particles.truncate(system.fixed);
        system.particles.append(&mut self.best_particles);
        system.padding = self.best.score.padding;
        if !spread(system) {
            return;
        }
        self.back_off();
        let spread = harvest(self.world, &self.packer, self.packer.system.moving());
        if self.packer.count() - spread.refused.len() >= self.best.score.count {
            self.best.placements = spread.admitted;
        }
    }

    fn rounds(&self) -> u32 {
        let Packer {
            request, system, ..
        } = &self.packer;
        let is_loose = request.count.is_some() && system.padding > LOOSE_PADDING * system.unit;
        let is_one_circle =
            matches!(request.quotas, [only] if self.world.body(only.sprite).is_round);
        let rounds = if is_loose || is_one_circle {
            FEW_ROUNDS
        } else if system.moving().len() <= HANDFUL {
            ROUNDS_FOR_A_HANDFUL
        } else {
            ROUNDS
        };
        (rounds * request.plan.effort).ceil() as u32
    }

    /// Spends the padding that is to spare on more sprites, or makes up for what is lacking.
    fn spend_padding(&mut self) {
        let packer = &mut self.packer;
        let spare = (packer.system.padding - packer.system.tolerance) / packer.system.unit;
        let limit = packer.stock.limit();
        if packer.request.plan.grows || !packer.must_fit() {
            return packer.set_count(limit);
        }
        if spare < 0.0 && packer.request.count.is_some() && packer.thinning > 0.0 {
            packer.thinning = (packer.thinning - THINNING_STEP).max(0.0);
            return packer.set_count(limit);
        }
        // A diameter is two units, so the area to spare is about the same fraction.
        let present = packer.count();
        let fitting = (present as f64 * (1.0 + spare.max(-LARGEST_CHANGE))) as usize;
        let surplus = present.saturating_sub(fitting);
        // Behind a narrow neck, or on an island, there may be room that the padding does not show.
        let vacancies = packer.hopper.vacancies(&mut packer.system);
        let most = fitting.max(present + vacancies);
        let wanted = (most - surplus).max(self.best.score.count + 1);
        packer.set_count(most.min(limit));
        packer.set_count(wanted.min(limit));
    }

    fn squeeze_and_hop(&mut self) {
        let packer = &mut self.packer;
        let hops = (packer.count() / 2).max(FEWEST_HOPS);
        packer.update_halos();
        packer.system.settle(HARD);
        for temperature in TEMPERATURES {
            packer.hopper.sweep(&mut packer.system, hops, temperature);
            packer.update_halos();
            packer.system.settle(HARD);
        }
    }

    fn ease_and_record(&mut self) {
        for _ in 0..MOST_UNTANGLINGS {
            self.ease();
            let tangled = self.record();
            if tangled.is_empty() || !self.take_out(&tangled) {
                return;
            }
        }
    }

    /// Lowers the pressure until sprites barely touch, and frees those that are stuck.
    fn ease(&mut self) {
        self.packer.system.settle(MEDIUM);
        self.packer.system.settle(LIGHT);
        // Where a few sprites alone limit growth, they bear all the pressure, and only seem stuck.
        let mut squeeze = LIGHT;
        if self.packer.request.plan.grows && !self.stuck(BOTTLENECK_DEPTH).is_empty() {
            squeeze = FAINT;
            self.packer.system.settle(squeeze);
        }
        for _ in 0..MOST_UNSTICKINGS {
            let stuck = self.stuck(STUCK_DEPTH);
            if stuck.is_empty() || stuck.len() == self.packer.count() {
                break;
            }
            self.take_out(&stuck);
            self.packer.system.settle(squeeze);
        }
        if self.packer.request.plan.grows {
            self.grow_into_padding(squeeze);
        }
    }

    /// The positions of sprites that overlap, and are pressed this many units deep.
    fn stuck(&mut self, depth: f64) -> Vec<usize> {
        if !self.packer.must_fit() {
            return Vec::new();
        }
        let system = &self.packer.system;
        let depth = system.padding.max(depth * system.unit);
        self.packer.stuck(depth)
    }

    /// Takes out the sprites at these positions, and puts them in elsewhere if a count asks for them
    /// and there is room. Says whether it did that.
    fn take_out(&mut self, positions: &[usize]) -> bool {
        let packer = &mut self.packer;
        let count = packer.count();
        packer.system.remove(positions);
        let has_room = packer.system.padding > AMPLE_PADDING * packer.system.tolerance;
        let puts_back = packer.request.plan.grows || (packer.request.count.is_some() && has_room);
        if puts_back {
            packer.set_count(count);
        }
        puts_back
    }

    fn grow_into_padding(&mut self, squeeze: Squeeze) {
        let packer = &mut self.packer;
        let tolerance = packer.system.tolerance;
        for _ in 0..GROWTH_STEPS {
            let spare = packer.system.padding - GROWN_PADDING * tolerance;
            if spare.abs() < GROWN_PADDING_ERROR * tolerance {
                break;
            }
            let change = spare / (2.0 * packer.system.unit);
            let growth = packer.growth * (1.0 + change.clamp(-LARGEST_CHANGE, LARGEST_CHANGE));
            let growth = growth.min(packer.most_growth);
            packer.system.padding -= 2.0 * packer.system.unit * (growth / packer.growth - 1.0);
            packer.grow_to(growth);
            packer.system.settle(squeeze);
        }
        packer.grow_to(rounded_growth(packer.growth));
    }

    /// Keeps the packing if it is the best so far. Gives the positions of tangled sprites.
    fn record(&mut self) -> Vec<usize> {
        if self.hoped_score() <= self.best.score {
            return Vec::new();
        }
        self.back_off();
        let refused = self.keep_if_best();
        if refused.is_empty() {
            return refused;
        }
        let tangled = self.tangled_among(refused);
        if self.packer.request.plan.grows {
            self.shrink_until_all_fit();
        }
        tangled
    }

    /// The score if the world admits every sprite.
    fn hoped_score(&self) -> Score {
        Score {
            count: self.packer.count(),
            growth: self.packer.growth,
            padding: self.packer.system.padding,
        }
    }

    /// Lets the deepest contacts open.
    fn back_off(&mut self) {
        let system = &mut self.packer.system;
        let padding = system.padding;
        let least = LEAST_PADDING * system.unit + self.packer.rounding / 2.0;
        let negligible = NEGLIGIBLE_DEPTH * system.unit;
        system.padding = least.max(padding - BACK_OFF * system.unit);
        system.relax(&mut |evaluations, energy| {
            evaluations >= BACK_OFF_EVALUATIONS || energy < negligible * negligible
        });
        system.padding = padding;
    }

    /// Gives the positions of the sprites that the world refuses.
    fn keep_if_best(&mut self) -> Vec<usize> {
        let Harvest { admitted, refused } =
            harvest(self.world, &self.packer, self.packer.system.moving());
        let score = Score {
            count: self.packer.count() - refused.len(),
            ..self.hoped_score()
        };
        if score > self.best.score {
            self.best.score = score;
            self.best.placements = admitted;
            self.best_particles = self.packer.system.moving().to_vec();
        }
        refused
    }

    /// The sprites get their size back afterwards, for the next round.
    fn shrink_until_all_fit(&mut self) {
        let growth = self.packer.growth;
        for doublings in 0..SHRINKINGS {
            let shrinking = FIRST_SHRINKING * f64::from(1 << doublings);
            self.packer
                .grow_to(rounded_growth(growth * (1.0 - shrinking)));
            if self.hoped_score() <= self.best.score {
                break;
            }
            self.back_off();
            if self.keep_if_best().is_empty() {
                break;
            }
        }
        self.packer.grow_to(growth);
    }

    /// Thin parts that cross press too lightly to count as stuck, and never come apart. Only the
    /// world can tell them: it refuses them even when all are a little smaller.
    fn tangled_among(&mut self, mut refused: Vec<usize>) -> Vec<usize> {
        let system = &self.packer.system;
        if system.padding < 0.0 || self.packer.is_coarse || refused.len() == self.packer.count() {
            return Vec::new();
        }
        let depth = TANGLE_DEPTH * system.unit + self.packer.rounding;
        let mut smaller: Vec<Particle> = system.moving().to_vec();
        for particle in &mut smaller {
            let fraction = (depth / particle.radius()).min(LARGEST_CHANGE);
            particle.scale_to(particle.scale() * (1.0 - fraction));
        }
        let still_refused = harvest(self.world, &self.packer, &smaller).refused;
        refused.retain(|position| still_refused.binary_search(position).is_ok());
        refused
    }
}

fn rounded_growth(growth: f64) -> f64 {
    Steps::significant(growth, GROWTH_DIGITS).round(growth)
}
