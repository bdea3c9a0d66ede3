//! Basin hopping (Wales and Doye, 1997): one sprite is turned, swapped or moved, its neighbours
//! make way, and the change stays if they are then pressed less.
//!
//! Each hop is tried in a small window of the system, so hops run on every core. Their results are
//! applied in a fixed order, and never two to one particle.

use rayon::prelude::*;

use super::holes;
use super::tune;
use crate::geometry::Point;
use crate::placement::quota::Choices;
use crate::placement::stream::Stream;
use crate::relax::soft::{Neighbours, Particle, Strain, System};

/// Hops are tried together, one for every this many particles, so that few of them meet.
const PARTICLES_PER_HOP: usize = 24;
const FEWEST_TOGETHER: usize = 4;
/// A window with more moving particles than this is too slow to try.
const LARGEST_WINDOW: usize = 48;

/// A change to try. Numbers are indices of the system's particles.
#[derive(Clone, Copy, Debug)]
enum Hop {
    Turn(usize),
    Swap(usize, usize),
    Move(usize, Point),
}

/// What a hop that is worth keeping does.
struct Outcome<'s> {
    gain: f64,
    kind: usize,
    particles: Vec<(usize, Particle<'s>)>,
}

pub struct Hopper<'h> {
    pub turns: Choices,
    pub sites: &'h [Point],
    pub stream: Stream,
    pub stats: [[f64; 3]; 3],
}

impl Hopper<'_> {
    /// Tries this many hops.
    pub fn sweep(&mut self, system: &mut System, hops: usize) {
        let moving = system.moving().len();
        let together = (moving / PARTICLES_PER_HOP)
            .max(FEWEST_TOGETHER)
            .next_multiple_of(2);
        let strains = system.strains();
        let mean_energy = strains.iter().map(|strain| strain.energy).sum::<f64>() / moving as f64;
        let allowance = tune("temp", 0.0) * mean_energy;
        let mut neighbours = system.neighbours();
        let holes = holes::widest(
            system,
            &neighbours,
            self.sites,
            moving.div_ceil(tune("holes", 20.0) as usize),
            &mut self.stream,
        );
        for _ in 0..hops.div_ceil(together) {
            if system.model.cancel.is_cancelled() {
                return;
            }
            let mut batch = Vec::new();
            for _ in 0..together {
                if let Some(hop) = self.choose(system, &neighbours, &strains, &holes) {
                    self.stats[kind(hop)][0] += 1.0;
                    batch.push((hop, self.stream.word()));
                }
            }
            let tried = batch
                .par_iter()
                .with_max_len(1)
                .map(|&(hop, word)| self.try_hop(system, &neighbours, hop, word, allowance));
            let outcomes: Vec<Outcome> = tried.collect::<Vec<_>>().into_iter().flatten().collect();
            if !outcomes.is_empty() {
                for o in &outcomes {
                    self.stats[o.kind][1] += 1.0;
                    self.stats[o.kind][2] += o.gain / mean_energy;
                }
                apply(system, outcomes);
                neighbours = system.neighbours();
            }
        }
    }

    /// Puts each particle into one of the widest holes, and lets it swell to its size there.
    /// Those that find no hole are left out.
    pub fn insert<'s>(&mut self, system: &mut System<'s>, mut particles: Vec<Particle<'s>>) {
        const SWELLING: [f64; 4] = [0.4, 0.6, 0.8, 1.0];
        const EVALUATIONS: u32 = 10;
        let neighbours = system.neighbours();
        let holes = holes::widest(
            system,
            &neighbours,
            self.sites,
            particles.len(),
            &mut self.stream,
        );
        particles.sort_by(|a, b| b.radius().total_cmp(&a.radius()));
        let first = system.particles.len();
        let mut scales = Vec::new();
        for (mut particle, hole) in particles.into_iter().zip(holes) {
            particle.move_to(hole);
            let (window, _) = window(system, &neighbours, &[(hole, particle.radius())]);
            let word = self.stream.word();
            self.turn_to_fit(&window, usize::MAX, &mut particle, word, false);
            scales.push(particle.scale());
            system.particles.push(particle);
        }
        for fraction in SWELLING {
            for (particle, scale) in system.particles[first..].iter_mut().zip(&scales) {
                particle.scale_to(scale * fraction);
            }
            system.relax(&mut |evaluations, _| evaluations >= EVALUATIONS);
        }
    }

    /// A hop for one of the particles that are pressed hardest; none if it would change nothing.
    fn choose(
        &mut self,
        system: &System,
        neighbours: &Neighbours,
        strains: &[Strain],
        holes: &[Point],
    ) -> Option<Hop> {
        let contenders = (0..tune("tour", 2.0) as usize).map(|_| self.stream.below(strains.len()));
        let index = system.fixed
            + contenders.max_by(|&a, &b| strains[a].energy.total_cmp(&strains[b].energy))?;
        let particle = &system.particles[index];
        let chance = self.stream.fraction();
        if chance < tune("move", 0.1) {
            let hole = self.stream.below(holes.len());
            return holes.get(hole).map(|&hole| Hop::Move(index, hole));
        }
        if chance < tune("move", 0.1) + tune("swap", 0.4) {
            let mut others = Vec::new();
            neighbours.each_near(
                particle.center(),
                particle.radius() + tune("swapr", 2.0) * system.unit,
                |other, _| {
                    if other >= system.fixed && !are_alike(particle, &system.particles[other]) {
                        others.push(other);
                    }
                },
            );
            self.stream.shuffle(&mut others);
            let mut tried = others.into_iter().take(tune("partners", 3.0) as usize);
            if let Some(other) =
                tried.find(|&other| !would_sort(system, neighbours, [index, other]))
            {
                return Some(Hop::Swap(index, other));
            }
        }
        (self.turns.count() > 1 && !particle.form.is_circle).then_some(Hop::Turn(index))
    }

    /// None unless the energy falls, or rises by less than `allowance`.
    fn try_hop<'s>(
        &self,
        system: &System<'s>,
        neighbours: &Neighbours,
        hop: Hop,
        word: u64,
        allowance: f64,
    ) -> Option<Outcome<'s>> {
        let center = |index: usize| system.particles[index].center();
        let moves = match hop {
            Hop::Turn(index) => vec![(index, center(index))],
            Hop::Swap(first, second) => vec![(first, center(second)), (second, center(first))],
            Hop::Move(index, hole) => vec![(index, hole)],
        };
        let mut spots = Vec::new();
        for &(index, target) in &moves {
            let radius = system.particles[index].radius();
            spots.extend([(center(index), radius), (target, radius)]);
        }
        spots.dedup();
        let (mut window, indices) = window(system, neighbours, &spots);
        if indices.len() > LARGEST_WINDOW {
            return None;
        }
        let before = window.relax(&mut |_, _| true);

        let first_moving = window.fixed;
        let in_window = |index| {
            indices
                .binary_search(&index)
                .ok()
                .map(|position| first_moving + position)
        };
        for &(index, target) in &moves {
            window.particles[in_window(index)?].move_to(target);
        }
        for (&(index, _), word) in moves.iter().zip([word, word.rotate_left(32)]) {
            let index = in_window(index)?;
            let mut particle = window.particles[index];
            self.turn_to_fit(
                &window,
                index,
                &mut particle,
                word,
                matches!(hop, Hop::Turn(_)),
            );
            window.particles[index] = particle;
        }

        let limit = before + allowance;
        let (most, lag, hope) = (
            tune("evals", 24.0) as u32,
            tune("lag", 3.0) as usize,
            tune("hope", 2.0),
        );
        let mut history: Vec<f64> = Vec::new();
        let after = window.relax(&mut |evaluations, energy| {
            history.push(energy);
            // It is given up if the last few steps, over again, would not bring it under the limit.
            let recent_fall = history
                .iter()
                .nth_back(lag)
                .map_or(f64::MAX, |earlier| earlier - energy);
            evaluations >= most || energy - hope * recent_fall > limit
        });
        let particles = indices
            .into_iter()
            .zip(window.moving().iter().copied())
            .collect();
        (after < limit).then_some(Outcome {
            gain: before - after,
            particles,
            kind: kind(hop),
        })
    }

    /// Gives a particle the best of a few turns for where it is in the window. `index` is its own
    /// place there.
    fn turn_to_fit(
        &self,
        window: &System,
        index: usize,
        particle: &mut Particle,
        word: u64,
        must_change: bool,
    ) {
        let count = self.turns.count();
        if count == 1 || particle.form.is_circle {
            return;
        }
        let tries = count.min(tune("turns", 8.0) as u64);
        let present = particle.pose().rotation;
        let span = self.turns.span();
        // A turn this near to the present one would only settle back.
        let too_near = (span.high - span.low) / tune("near", 12.0);
        let mut best = (f64::MAX, present);
        for attempt in 0..tries {
            let turn = self
                .turns
                .value((word % count + attempt * count / tries) % count);
            let change = (turn - present).rem_euclid(360.0);
            if must_change && change.min(360.0 - change) < too_near {
                continue;
            }
            particle.turn_to(turn);
            let energy = window.energy_of(index, particle);
            if energy < best.0 {
                best = (energy, turn);
            }
        }
        particle.turn_to(best.1);
    }
}

fn kind(hop: Hop) -> usize {
    match hop {
        Hop::Turn(_) => 0,
        Hop::Swap(..) => 1,
        _ => 2,
    }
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
    gained > tune("sort", 0.0) as i32 && first.same_gap == 0.0
}

/// Whether swapping the two would change nothing.
fn are_alike(first: &Particle, second: &Particle) -> bool {
    std::ptr::eq(first.form, second.form) && first.scale() == second.scale()
}

/// The part of a system around some discs: the particles that meet those, which move, within a ring
/// of others, which do not. Also gives the index in the system of each that moves, in order.
fn window<'s>(
    system: &System<'s>,
    neighbours: &Neighbours,
    discs: &[(Point, f64)],
) -> (System<'s>, Vec<usize>) {
    let gap = system.moving().first().map_or(0.0, |particle| particle.gap);
    let distance = (gap + system.padding).max(0.0);
    let mut moving = Vec::new();
    for &(center, radius) in discs {
        neighbours.each_near(
            center,
            radius + distance + tune("win", 0.0) * system.unit,
            |index, _| {
                if index >= system.fixed {
                    moving.push(index);
                }
            },
        );
    }
    moving.sort_unstable();
    moving.dedup();

    let reach = neighbours.widest_distance + tune("ring", 0.3) * system.unit;
    let around_moving = moving.iter().map(|&index| {
        (
            system.particles[index].center(),
            system.particles[index].radius(),
        )
    });
    let mut ring = Vec::new();
    for (center, radius) in around_moving.chain(discs.iter().copied()) {
        neighbours.each_near(center, radius + reach, |index, _| ring.push(index));
    }
    ring.sort_unstable();
    ring.dedup();
    ring.retain(|index| moving.binary_search(index).is_err());

    let particles = ring
        .iter()
        .chain(&moving)
        .map(|&index| system.particles[index])
        .collect();
    (
        System {
            particles,
            fixed: ring.len(),
            ..*system
        },
        moving,
    )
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
