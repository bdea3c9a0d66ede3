//! The search for a tight, even packing.
//!
//! It goes in rounds. In each, the sprites are squeezed hard and hop to where they are pressed less.
//! Then they are eased until they barely touch, which shows how much padding is to spare. That is
//! spent on more sprites, or larger ones, or is left as their gaps.
//!
//! Effort only sets the number of rounds, and the best result of any is kept. So more effort is
//! never worse.

use super::easing::{ease, take_out};
use super::packer::Packer;
use super::packing::Packing;
use super::recorder::Recorder;
use super::spreading::spread;
use super::swelling;
use crate::relax::soft::Squeeze;
use crate::world::World;

/// Rounds at an effort of 1. Sprites gain less from them if they are all one circle, or have this
/// many units of padding.
const ROUNDS: f64 = 5.0;
const FEW_ROUNDS: f64 = 2.0;
const LOOSE_PADDING: f64 = 0.25;
/// With no more sprites than this, rounds are quick, and luck plays a larger part.
const HANDFUL: usize = 32;
const ROUNDS_FOR_A_HANDFUL: f64 = 12.0;
/// Among more sprites than this there is always a vacancy somewhere, so it earns no further round.
const MULTITUDE: usize = 20_000;

/// Hops are made under a pressure that presses every sprite, so that each has something to gain.
const HARD: Squeeze = Squeeze {
    pressure: 0.4,
    precision: 0.02,
    most_evaluations: 24,
};
/// The temperature of each of a round's sweeps of hops.
const TEMPERATURES: [f64; 4] = [0.9, 0.6, 0.3, 0.0];
/// A sweep tries one hop for every two sprites, and at least this many.
const FEWEST_HOPS: usize = 100;

/// How often in a round tangled sprites are put in elsewhere.
const MOST_UNTANGLINGS: usize = 3;
/// A round takes out at most this fraction of the sprites.
const MOST_TAKEN_OUT: f64 = 0.2;
/// While a count does not fit under a mask, its greys thin this much less in each round.
const THINNING_STEP: f64 = 0.25;

pub struct Search<'s, 'w> {
    packer: Packer<'s>,
    recorder: Recorder<'s, 'w>,
}

impl<'s, 'w> Search<'s, 'w> {
    pub fn new(world: &'s mut World<'w>, packer: Packer<'s>) -> Self {
        let recorder = Recorder::new(world, &packer);
        Self { packer, recorder }
    }

    pub fn run(mut self, progress: &mut dyn FnMut(f64)) -> Packing {
        progress(0.0);
        swelling::start(self.recorder.world, &mut self.packer);
        self.ease_and_record();
        let rounds = self.rounds();
        for round in 1..=rounds {
            if self.packer.request.cancel.is_cancelled() {
                return self.recorder.best;
            }
            progress(f64::from(round) / f64::from(rounds + 1));
            self.spend_padding();
            self.squeeze_and_hop();
            self.ease_and_record();
        }
        self.even_out();
        self.recorder.best
    }

    fn rounds(&self) -> u32 {
        let Packer {
            request, system, ..
        } = &self.packer;
        let is_loose = request.count.is_some() && system.padding > LOOSE_PADDING * system.unit;
        let is_one_circle =
            matches!(request.quotas, [only] if self.recorder.world.body(only.sprite).is_round);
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
        let fitting = (present as f64 * (1.0 + spare.max(-MOST_TAKEN_OUT))) as usize;
        let surplus = present.saturating_sub(fitting);
        // Behind a narrow neck, or on an island, there may be room that the padding does not show.
        let vacancies = packer.hopper.vacancies(&mut packer.system);
        let most = fitting.max(present + vacancies);
        let wanted = (most - surplus).max(self.recorder.best.score.count + 1);
        packer.set_count(most.min(limit));
        packer.set_count(wanted.min(limit));
    }

    fn squeeze_and_hop(&mut self) {
        let packer = &mut self.packer;
        let hops = (packer.count() / 2).max(FEWEST_HOPS);
        packer.arrangement.mix(&mut packer.system, &packer.stock);
        packer.follow_fields();
        packer.system.settle(HARD);
        for temperature in TEMPERATURES {
            packer.hopper.sweep(&mut packer.system, hops, temperature);
            packer.follow_fields();
            packer.system.settle(HARD);
        }
    }

    fn ease_and_record(&mut self) {
        for _ in 0..MOST_UNTANGLINGS {
            ease(&mut self.packer);
            let tangled = self.recorder.record(&mut self.packer);
            if tangled.is_empty() || !take_out(&mut self.packer, &tangled) {
                return;
            }
        }
    }

    /// Closes the holes of the best packing, if all of it still fits then.
    fn even_out(&mut self) {
        let packer = &mut self.packer;
        self.recorder.reopen(packer);
        if packer.count() == packer.stock.limit() {
            if packer.thinning == 0.0 && spread(&mut packer.system) {
                self.recorder.record(packer);
            }
        } else if (1..=MULTITUDE).contains(&packer.count())
            && packer.hopper.vacancies(&mut packer.system) > 0
        {
            // A sprite that did not fit has left its room, which the others can flow into.
            self.squeeze_and_hop();
            self.ease_and_record();
        }
    }
}
