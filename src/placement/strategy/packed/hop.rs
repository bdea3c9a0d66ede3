//! Basin hopping (Wales and Doye, 1997): one sprite is turned, swapped or moved, its neighbours
//! make way, and the change stays if they are then pressed less, or hardly more.
//!
//! Each hop is tried in a small window of the system, so hops run on every core. Their results are
//! applied in a fixed order, and never two to one particle.

use rayon::prelude::*;

use super::holes::{self, Hole};
use super::sites::Sites;
use super::window::{Window, circle_of};
use crate::geometry::Point;
use crate::placement::quota::Choices;
use crate::placement::stream::Stream;
use crate::relax::soft::{Neighbours, Particle, Strain, System};

/// Hops are tried together, one for every this many particles, so that few of them meet.
const PARTICLES_PER_HOP: usize = 24;
const FEWEST_TOGETHER: usize = 4;
/// A window with more moving particles than this is too slow to try.
const LARGEST_WINDOW: usize = 48;

/// The fractions of hops that move a particle to a hole, and that swap two. The rest turn one.
const MOVES: f64 = 0.05;
const SWAPS: f64 = 0.4;
/// Moves aim at the widest holes, one for every this many particles.
const PARTICLES_PER_HOLE: usize = 20;
/// In units: a hole of this radius is a vacancy.
const VACANCY: f64 = 0.75;
/// A swap's partner is one of the first few that are drawn from within this many units.
const PARTNERS: usize = 3;
const SWAP_REACH: f64 = 2.5;
/// Among this few, it is drawn from all: in a narrow region it matters which sprite is where.
const FEW: usize = 60;
/// Turns that are compared for a particle in a new spot.
const TURNS: u64 = 8;
/// A turn within this fraction of the range from the present one would only settle back.
const LEAST_TURN: f64 = 1.0 / 12.0;

/// A window gets at most this many evaluations. It is given up sooner if its last few steps, so many
/// times over again, would not bring its energy low enough.
const MOST_EVALUATIONS: u32 = 24;
const RECENT_STEPS: usize = 3;
const HOPE: f64 = 2.5;

/// A new particle swells through these fractions of its size, with this many evaluations at each.
const SWELLING: [f64; 4] = [0.4, 0.6, 0.8, 1.0];
const SWELLING_EVALUATIONS: u32 = 10;

/// A change to try. Numbers are indices of the system's particles.
#[derive(Clone, Copy, Debug)]
enum Hop {
    Turn(usize),
    Swap(usize, usize),
    Move(usize, Point),
}

/// What a hop that is worth keeping does.
struct Outcome<'s> {
    /// The fall in energy.
    gain: f64,
    particles: Vec<(usize, Particle<'s>)>,
}

pub struct Hopper {
    pub turns: Choices,
    /// Whether particles must stay where they are, as their place decides their size or kind.
    pub only_turns: bool,
    pub sites: Sites,
    pub stream: Stream,
}

impl Hopper {
    /// Tries this many hops. One may raise the energy by `temperature` times a particle's mean.
    pub fn sweep(&mut self, system: &mut System, hops: usize, temperature: f64) {
        let count = system.moving().len();
        if count == 0 {
            return;
        }
        let together = (count / PARTICLES_PER_HOP)
            .max(FEWEST_TOGETHER)
            .next_multiple_of(2);
        let strains = system.strains();
        let mean_energy = strains.iter().map(|strain| strain.energy).sum::<f64>() / count as f64;
        let allowance = temperature * mean_energy;
        let mut neighbours = system.neighbours();
        let holes = self.holes(system, &neighbours, count.div_ceil(PARTICLES_PER_HOLE));
        for _ in 0..hops.div_ceil(together) {
            if system.model.cancel.is_cancelled() {
                return;
            }
            let mut batch = Vec::new();
            for _ in 0..together {
                if let Some(hop) = self.choose(system, &neighbours, &strains, &holes) {
                    batch.push((hop, self.stream.word()));
                }
            }
            let outcomes: Vec<Outcome> = batch
                .par_iter()
                .with_max_len(1)
                .filter_map(|&(hop, word)| self.try_hop(system, &neighbours, hop, word, allowance))
                .collect();
            if !outcomes.is_empty() {
                apply(system, outcomes);
                neighbours = system.neighbours();
            }
        }
    }

    /// Puts each particle into one of the widest holes, and lets it swell to its size there.
    /// Those that find no hole are left out.
    pub fn insert<'s>(&mut self, system: &mut System<'s>, mut particles: Vec<Particle<'s>>) {
        let neighbours = system.neighbours();
        let holes = self.holes(system, &neighbours, particles.len());
        particles.sort_by(|a, b| b.radius().total_cmp(&a.radius()));
        let first = system.particles.len();
        let mut scales = Vec::new();
        for (mut particle, hole) in particles.into_iter().zip(holes) {
            particle.move_to(hole.middle);
            let mut window =
                Window::new(system, &neighbours, &[circle_of(&particle, hole.middle)]).system;
            let index = window.particles.len();
            window.particles.push(particle);
            let word = self.stream.word();
            self.turn_to_fit(&mut window, index, word, 0.0);
            scales.push(particle.scale());
            system.particles.push(window.particles[index]);
        }
        for fraction in SWELLING {
            for (particle, scale) in system.particles[first..].iter_mut().zip(&scales) {
                particle.scale_to(scale * fraction);
            }
            system.relax(&mut |evaluations, _| evaluations >= SWELLING_EVALUATIONS);
        }
    }

    /// The number of holes that would hold a particle with little pressing, up to a few in a hundred.
    pub fn vacancies(&mut self, system: &mut System) -> usize {
        let neighbours = system.neighbours();
        let most = system.moving().len().div_ceil(PARTICLES_PER_HOLE);
        let holes = self.holes(system, &neighbours, most);
        holes.partition_point(|hole| hole.clearance > VACANCY * system.unit)
    }

    fn holes(&mut self, system: &System, neighbours: &Neighbours, count: usize) -> Vec<Hole> {
        holes::widest(
            system,
            neighbours,
            &self.sites.points,
            count,
            &mut self.stream,
        )
    }

    /// A hop for the more pressed of two particles; none if it would change nothing.
    fn choose(
        &mut self,
        system: &System,
        neighbours: &Neighbours,
        strains: &[Strain],
        holes: &[Hole],
    ) -> Option<Hop> {
        let drawn = [(); 2].map(|()| self.stream.below(strains.len()));
        let position = drawn
            .into_iter()
            .max_by(|&a, &b| strains[a].energy.total_cmp(&strains[b].energy))?;
        let index = system.fixed + position;
        let chance = if self.only_turns {
            1.0
        } else {
            self.stream.fraction()
        };
        if chance < MOVES {
            let hole = holes.get(self.stream.below(holes.len()))?;
            return Some(Hop::Move(index, hole.middle));
        }
        if chance < MOVES + SWAPS
            && let Some(partner) = self.partner(system, neighbours, index)
        {
            return Some(Hop::Swap(index, partner));
        }
        self.can_turn(&system.particles[index])
            .then_some(Hop::Turn(index))
    }

    /// A particle that is worth swapping with this one.
    fn partner(&mut self, system: &System, neighbours: &Neighbours, index: usize) -> Option<usize> {
        let particle = &system.particles[index];
        let mut others = Vec::new();
        if system.moving().len() <= FEW {
            others.extend(system.fixed..system.particles.len());
        } else {
            let reach = particle.radius() + SWAP_REACH * system.unit;
            neighbours.each_near(particle.center(), reach, |other, _| others.push(other));
        }
        others.retain(|&other| {
            other >= system.fixed && !are_alike(particle, &system.particles[other])
        });
        self.stream.shuffle(&mut others);
        let mut tried = others.into_iter().take(PARTNERS);
        tried.find(|&other| !would_sort(system, neighbours, [index, other]))
    }

    fn can_turn(&self, particle: &Particle) -> bool {
        self.turns.count() > 1 && !particle.form.is_circle
    }

    /// None unless the energy falls, or rises by less than `allowance`. `word` is random.
    fn try_hop<'s>(
        &self,
        system: &System<'s>,
        neighbours: &Neighbours,
        hop: Hop,
        word: u64,
        allowance: f64,
    ) -> Option<Outcome<'s>> {
        let moves = hop.moves(system);
        let mut spots = Vec::new();
        for &(index, target) in &moves {
            let particle = &system.particles[index];
            spots.push(circle_of(particle, particle.center()));
            if target != particle.center() {
                spots.push(circle_of(particle, target));
            }
        }
        let mut window = Window::new(system, neighbours, &spots);
        if window.indices.len() > LARGEST_WINDOW {
            return None;
        }
        let before = window.system.relax(&mut |_, _| true);

        for &(index, target) in &moves {
            let index = window.index_of(index)?;
            window.system.particles[index].move_to(target);
        }
        let least_turn = match hop {
            Hop::Turn(_) => LEAST_TURN,
            Hop::Swap(..) | Hop::Move(..) => 0.0,
        };
        for (&(index, _), word) in moves.iter().zip([word, word.rotate_left(32)]) {
            let index = window.index_of(index)?;
            self.turn_to_fit(&mut window.system, index, word, least_turn);
        }
        let after = relax_to_below(&mut window.system, before + allowance)?;
        Some(Outcome {
            gain: before - after,
            particles: window.into_particles(),
        })
    }

    /// Gives a particle the best of a few turns, which the random `word` picks. They differ from its
    /// present one by at least the fraction `least_turn` of their range.
    fn turn_to_fit(&self, window: &mut System, index: usize, word: u64, least_turn: f64) {
        let mut particle = window.particles[index];
        if !self.can_turn(&particle) {
            return;
        }
        let count = self.turns.count();
        let tries = count.min(TURNS);
        let present = particle.pose().rotation;
        let span = self.turns.span();
        let mut least_energy = f64::MAX;
        for attempt in 0..tries {
            let turn = self
                .turns
                .value((word % count + attempt * count / tries) % count);
            let change = (turn - present).rem_euclid(360.0);
            if change.min(360.0 - change) < least_turn * (span.high - span.low).min(360.0) {
                continue;
            }
            particle.turn_to(turn);
            let energy = window.energy_of(index, &particle);
            if energy < least_energy {
                least_energy = energy;
                window.particles[index] = particle;
            }
        }
    }
}

impl Hop {
    /// Each particle that it changes, and where it puts that.
    fn moves(self, system: &System) -> Vec<(usize, Point)> {
        let center = |index: usize| system.particles[index].center();
        match self {
            Self::Turn(index) => vec![(index, center(index))],
            Self::Swap(first, second) => vec![(first, center(second)), (second, center(first))],
            Self::Move(index, hole) => vec![(index, hole)],
        }
    }
}

/// Gives the energy, if it comes under `limit`.
fn relax_to_below(window: &mut System, limit: f64) -> Option<f64> {
    let mut history: Vec<f64> = Vec::new();
    let energy = window.relax(&mut |evaluations, energy| {
        history.push(energy);
        let earlier = history.iter().nth_back(RECENT_STEPS);
        let is_hopeless = earlier.is_some_and(|earlier| energy - HOPE * (earlier - energy) > limit);
        evaluations >= MOST_EVALUATIONS || is_hopeless
    });
    (energy < limit).then_some(energy)
}

/// Whether a swap would bring its two beside more of their own kinds. Like shapes pack well
/// together, so without this check the kinds would sort themselves.
fn would_sort(system: &System, neighbours: &Neighbours, pair: [usize; 2]) -> bool {
    let [first, second] = pair.map(|index| &system.particles[index]);
    let mut gained = 0;
    for (here, coming) in [(first, second), (second, first)] {
        let reach = here.radius() + (here.gap + system.padding).max(0.0);
        neighbours.each_near(here.center(), reach, |index, _| {
            if !pair.contains(&index) {
                let picture = system.particles[index].picture;
                gained += i32::from(picture == coming.picture) - i32::from(picture == here.picture);
            }
        });
    }
    // Under a `same_gap`, the energy has the last word.
    gained > 0 && first.same_gap == 0.0
}

/// Whether swapping the two would change nothing.
fn are_alike(first: &Particle, second: &Particle) -> bool {
    std::ptr::eq(first.form, second.form) && first.scale() == second.scale()
}

/// Applies the outcomes, best first, but for those that share a particle with a better one.
fn apply<'s>(system: &mut System<'s>, mut outcomes: Vec<Outcome<'s>>) {
    outcomes.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    let mut is_changed = vec![false; system.particles.len()];
    for outcome in outcomes {
        if outcome
            .particles
            .iter()
            .all(|&(index, _)| !is_changed[index])
        {
            for (index, particle) in outcome.particles {
                system.particles[index] = particle;
                is_changed[index] = true;
            }
        }
    }
}
