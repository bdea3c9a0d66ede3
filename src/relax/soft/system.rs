//! Particles in a container, and their energy as something to minimise.

use rayon::prelude::*;

use super::contact::{Contact, Encounter, NearStretches};
use super::container::Container;
use super::lbfgs::{Objective, Progress, minimise};
use super::neighbours::Neighbours;
use super::particle::Particle;
use crate::geometry::{Point, Topology};
use crate::monitor::Cancel;

/// In units: pairs are listed if they are within this of pressing, and stretches of their outlines
/// if within this. Wider skins make lists longer, and last longer.
const PAIR_SKIN: f64 = 0.6;
const STRETCH_SKIN: f64 = 0.06;
/// In units: the longest move in one step. It is short, so that no thin part jumps over another.
const LONGEST_STEP: f64 = 0.15;
/// Pairs that one thread takes at a time, and the fewest that are worth sharing.
const CHUNK: usize = 256;
const PARALLEL_PAIRS: usize = 4 * CHUNK;
/// A particle's variables are its x, its y and its turn.
const VARIABLES: usize = 3;

/// How particles may turn as they settle.
#[derive(Clone, Copy, PartialEq)]
pub enum Turning {
    Never,
    /// In degrees, which may be endless.
    Between(f64, f64),
}

/// What stays the same while particles move.
pub struct Model<'m> {
    pub topology: Topology,
    pub container: Container<'m>,
    pub turning: Turning,
    pub cancel: &'m Cancel,
}

/// How hard one particle is pressed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strain {
    pub energy: f64,
    pub deepest: f64,
}

#[derive(Clone)]
pub struct System<'s> {
    pub model: &'s Model<'s>,
    /// First those that never move, and then the others.
    pub particles: Vec<Particle<'s>>,
    pub fixed: usize,
    /// The distance that particles should keep on top of their gaps. It may be negative.
    pub padding: f64,
    /// The padding that rules other than gaps are given, to make up for errors and rounding.
    pub tolerance: f64,
    /// About the radius of the room that one particle has. It sets the size of steps and skins.
    pub unit: f64,
}

impl<'s> System<'s> {
    pub fn moving(&self) -> &[Particle<'s>] {
        &self.particles[self.fixed..]
    }

    pub fn moving_mut(&mut self) -> &mut [Particle<'s>] {
        &mut self.particles[self.fixed..]
    }

    /// Brings the moving particles back across the seams, and indexes all.
    pub fn neighbours(&mut self) -> Neighbours {
        let topology = self.model.topology;
        for particle in self.moving_mut() {
            particle.move_to(topology.home(particle.center()));
        }
        Neighbours::new(
            &self.particles,
            topology,
            self.widest_distance(),
            PAIR_SKIN * self.unit,
        )
    }

    fn widest_distance(&self) -> f64 {
        let each = self
            .particles
            .iter()
            .map(|one| (one.gap + self.padding).max(one.same_gap + self.tolerance));
        each.fold(0.0, f64::max)
    }

    /// Minimises the energy at this padding, until `is_done` says so of the number of evaluations
    /// and the energy. Gives the energy.
    pub fn relax(&mut self, is_done: &mut dyn FnMut(u32, f64) -> bool) -> f64 {
        minimise(&mut Energy::new(self, None), &mut |progress| {
            is_done(progress.evaluations, progress.value)
        })
    }

    /// Lets the padding change too, until the depths of each particle's contacts sum to `pressure`
    /// on average. It stops once the forces are in balance to the fraction `precision`.
    pub fn settle(&mut self, pressure: f64, precision: f64, most_evaluations: u32) {
        let cancel = self.model.cancel;
        minimise(
            &mut Energy::new(self, Some(pressure)),
            &mut |Progress {
                      evaluations,
                      gradient,
                      ..
                  }| {
                evaluations >= most_evaluations
                    || gradient < precision * pressure
                    || cancel.is_cancelled()
            },
        );
    }

    /// For each moving particle.
    pub fn strains(&mut self) -> Vec<Strain> {
        let mut strains = vec![Strain::default(); self.particles.len()];
        let mut energy = Energy::new(self, None);
        energy.each_contact(|first, second, contact| {
            for index in std::iter::once(first).chain(second) {
                strains[index].energy += contact.energy;
                strains[index].deepest = strains[index].deepest.max(contact.deepest);
            }
        });
        strains.split_off(self.fixed)
    }

    /// The energy that the particle `index` would have as `particle`, among a few others.
    pub fn energy_of(&self, index: usize, particle: &Particle) -> f64 {
        let container = &self.model.container;
        let mut energy = container.fence_contact(particle, self.tolerance).energy;
        energy += container
            .contact(particle, self.wall_padding(particle).value)
            .energy;
        for (_, other) in self
            .particles
            .iter()
            .enumerate()
            .filter(|&(other, _)| other != index)
        {
            let encounter = Encounter {
                first: particle,
                second: other,
                offset: self
                    .model
                    .topology
                    .shortest(particle.center() - other.center()),
                distance: self.distance_between(particle, other).value,
            };
            let (near, _) = encounter.survey(0.0);
            if near != [0, 0] {
                energy += encounter.contact(near).energy;
            }
        }
        energy
    }

    /// The distance that a moving particle should keep from another.
    #[inline(always)]
    fn distance_between(&self, moving: &Particle, other: &Particle) -> Distance {
        if other.is_wall {
            let padding = self.wall_padding(moving);
            return Distance {
                value: other.gap + padding.value,
                ..padding
            };
        }
        let padded = other.gap + self.padding + moving.halo + other.halo;
        let same_gap = moving.same_gap.max(other.same_gap);
        if same_gap > 0.0 && moving.picture == other.picture && same_gap + self.tolerance > padded {
            return Distance {
                value: same_gap + self.tolerance,
                per_padding: 0.0,
            };
        }
        Distance {
            value: padded,
            per_padding: 1.0,
        }
    }

    /// Half the padding, as if each had a mirror image beyond the wall. Where the padding is wide,
    /// some keep more and some less, or they would stand in a row.
    #[inline(always)]
    fn wall_padding(&self, particle: &Particle) -> Distance {
        const MOST_UNEVEN: f64 = 0.4;
        let looseness = (self.padding / self.unit).clamp(0.0, MOST_UNEVEN);
        let fraction = 0.5 + looseness * particle.shyness;
        Distance {
            value: fraction * self.padding,
            per_padding: fraction,
        }
    }
}

/// A distance to keep, and how it grows with the padding.
#[derive(Clone, Copy)]
struct Distance {
    value: f64,
    per_padding: f64,
}

/// Two particles that are near each other. The first moves.
struct Pair {
    first: u32,
    second: u32,
    /// From the second to its copy that is near.
    shift: Point,
    near: NearStretches,
    /// `near` holds until the two have travelled this far in all.
    valid_until: f64,
    /// Its `pressure` is by the padding.
    contact: Contact,
}

/// A system's energy, with the lists that make it quick to work out again.
struct Energy<'e, 's> {
    system: &'e mut System<'s>,
    /// If there is one, the padding is the last variable, and the objective is the enthalpy.
    pressure: Option<f64>,
    pairs: Vec<Pair>,
    /// The moving particles that may press on the container.
    at_container: Vec<usize>,
    /// Since the lists were made: each particle's centre then, and how far any of its points may
    /// have travelled; the padding then, and how far it has gone up and down.
    listed_centers: Vec<Point>,
    travels: Vec<f64>,
    listed_padding: f64,
    padding_travel: f64,
}

impl<'e, 's> Energy<'e, 's> {
    fn new(system: &'e mut System<'s>, pressure: Option<f64>) -> Self {
        let mut energy = Self {
            system,
            pressure,
            pairs: Vec::new(),
            at_container: Vec::new(),
            listed_centers: Vec::new(),
            travels: Vec::new(),
            listed_padding: 0.0,
            padding_travel: 0.0,
        };
        energy.make_lists();
        energy
    }

    fn make_lists(&mut self) {
        let neighbours = self.system.neighbours();
        let system = &*self.system;
        let skin = PAIR_SKIN * system.unit;
        let widest = neighbours.widest_distance;
        self.pairs.clear();
        self.at_container.clear();
        for (first, particle) in system.particles.iter().enumerate().skip(system.fixed) {
            let reach = particle.radius() + particle.halo + widest + skin;
            neighbours.each_near(particle.center(), reach, |second, shift| {
                // Each pair once, and a particle with half of its own copies.
                if second > first || (second == first && (shift.x, shift.y) <= (0.0, 0.0)) {
                    return;
                }
                let other = &system.particles[second];
                let apart = particle.center().distance(other.center() + shift)
                    - particle.radius()
                    - other.radius();
                if apart < system.distance_between(particle, other).value + skin {
                    self.pairs.push(Pair {
                        first: first as u32,
                        second: second as u32,
                        shift,
                        near: [0, 0],
                        valid_until: -1.0,
                        contact: Contact::default(),
                    });
                }
            });
            if system
                .model
                .container
                .may_press(particle, system.padding.max(0.0) + skin)
            {
                self.at_container.push(first);
            }
        }
        self.listed_centers = system.particles.iter().map(Particle::center).collect();
        self.travels = vec![0.0; system.particles.len()];
        self.listed_padding = system.padding;
        self.padding_travel = 0.0;
    }

    /// Visits each contact with the indices of its particles, always in the same order.
    fn each_contact(&mut self, mut visit: impl FnMut(usize, Option<usize>, &Contact)) {
        let system = &*self.system;
        let update = |pairs: &mut [Pair]| {
            for pair in pairs {
                let travel = self.travels[pair.first as usize] + self.travels[pair.second as usize];
                pair.update(system, travel + self.padding_travel);
            }
        };
        if self.pairs.len() < PARALLEL_PAIRS {
            update(&mut self.pairs);
        } else {
            self.pairs.par_chunks_mut(CHUNK).for_each(update);
        }
        for pair in self.pairs.iter().filter(|pair| pair.contact.energy > 0.0) {
            visit(
                pair.first as usize,
                Some(pair.second as usize),
                &pair.contact,
            );
        }
        let container = &system.model.container;
        for &index in &self.at_container {
            let particle = &system.particles[index];
            let distance = system.wall_padding(particle);
            let contact = container.contact(particle, distance.value);
            visit(
                index,
                None,
                &Contact {
                    pressure: contact.pressure * distance.per_padding,
                    ..contact
                },
            );
            if !container.fences.is_empty() {
                visit(
                    index,
                    None,
                    &Contact {
                        pressure: 0.0,
                        ..container.fence_contact(particle, system.tolerance)
                    },
                );
            }
        }
    }

    /// How much the padding changes with its variable. It presses on every contact at once, and
    /// this makes it about as stiff as a position.
    fn padding_per_variable(&self) -> f64 {
        1.0 / (self.system.moving().len() as f64).sqrt()
    }
}

impl Pair {
    #[inline(always)]
    fn update(&mut self, system: &System, travel: f64) {
        if travel <= self.valid_until && self.near == [0, 0] {
            return;
        }
        let first = &system.particles[self.first as usize];
        let second = &system.particles[self.second as usize];
        let distance = system.distance_between(first, second);
        let offset = first.center() - second.center() - self.shift;
        let encounter = Encounter {
            first,
            second,
            offset,
            distance: distance.value,
        };
        if travel > self.valid_until {
            let (near, slack) = encounter.survey(STRETCH_SKIN * system.unit);
            self.near = near;
            self.valid_until = travel + slack;
        }
        self.contact = encounter.contact(self.near);
        self.contact.pressure *= distance.per_padding;
    }
}

impl Objective for Energy<'_, '_> {
    fn variables(&self) -> usize {
        VARIABLES * self.system.moving().len() + usize::from(self.pressure.is_some())
    }

    fn limit(&self, step: &mut [f32]) {
        let longest = (LONGEST_STEP * self.system.unit) as f32;
        let (of_particles, rest) = step.split_at_mut(VARIABLES * self.system.moving().len());
        for term in of_particles {
            *term = clamped(*term, longest);
        }
        if let Some(of_padding) = rest.first_mut() {
            *of_padding = clamped(*of_padding, longest / self.padding_per_variable() as f32);
        }
    }

    fn move_by(&mut self, step: &[f32]) {
        let fixed = self.system.fixed;
        let turning = self.system.model.turning;
        let mut farthest_squared: f64 = 0.0;
        let (steps, _) = step.as_chunks::<VARIABLES>();
        for ((index, particle), step) in (fixed..).zip(self.system.moving_mut()).zip(steps) {
            let [x, y, turn] = step.map(f64::from);
            let offset = Point::new(x, y);
            particle.move_to(particle.center() + offset);
            self.travels[index] += offset.length();
            if let Turning::Between(least, most) = turning
                && turn != 0.0
            {
                let radians = turn / lever(particle);
                particle
                    .turn_to((particle.pose().rotation + radians.to_degrees()).clamp(least, most));
                self.travels[index] += radians.abs() * particle.radius();
            }
            farthest_squared = farthest_squared
                .max((particle.center() - self.listed_centers[index]).length_squared());
        }
        if self.pressure.is_some() {
            let change = f64::from(step[self.variables() - 1]) * self.padding_per_variable();
            self.system.padding += change;
            self.padding_travel += change.abs();
        }
        let closed_in = 2.0 * farthest_squared.sqrt() + (self.system.padding - self.listed_padding);
        if closed_in > PAIR_SKIN * self.system.unit {
            self.make_lists();
        }
    }

    fn evaluate(&mut self, gradient: &mut [f32]) -> f64 {
        let fixed = self.system.fixed;
        let mut energy = 0.0;
        let mut by_padding = 0.0;
        let (terms, _) = gradient.as_chunks_mut::<VARIABLES>();
        let mut add = |index: usize, by_position: Point, torque: f64| {
            if let Some(moving) = index.checked_sub(fixed) {
                let [x, y, turn] = &mut terms[moving];
                *x += by_position.x as f32;
                *y += by_position.y as f32;
                *turn += torque as f32;
            }
        };
        self.each_contact(|first, second, contact| {
            energy += contact.energy;
            by_padding += contact.pressure;
            add(first, contact.gradient, contact.torques[0]);
            if let Some(second) = second {
                add(second, -contact.gradient, contact.torques[1]);
            }
        });
        for (particle, [_, _, turn]) in self.system.moving().iter().zip(terms) {
            let can_turn = self
                .system
                .model
                .turning
                .allows(particle.pose().rotation, -f64::from(*turn));
            *turn = if can_turn {
                *turn / lever(particle) as f32
            } else {
                0.0
            };
        }
        let Some(pressure) = self.pressure else {
            return energy;
        };
        let total_pressure = pressure * self.system.moving().len() as f64;
        gradient[self.variables() - 1] =
            ((by_padding - total_pressure) * self.padding_per_variable()) as f32;
        energy - total_pressure * self.system.padding
    }
}

impl Turning {
    /// Whether a particle at this turn may go on in the direction of `change`.
    fn allows(self, degrees: f64, change: f64) -> bool {
        match self {
            Self::Never => false,
            Self::Between(least, most) => {
                (change > 0.0 && degrees < most) || (change < 0.0 && degrees > least)
            }
        }
    }
}

/// `value` within `limit` either way; zero if it is not a number.
#[inline(always)]
fn clamped(value: f32, limit: f32) -> f32 {
    if value.is_nan() {
        0.0
    } else {
        value.clamp(-limit, limit)
    }
}

/// A turn's variable is its angle times this, which makes it about as stiff as a position.
#[inline(always)]
fn lever(particle: &Particle) -> f64 {
    particle.form.lever * particle.scale()
}
