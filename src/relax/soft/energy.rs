//! A system's energy as something to minimise, and the ways in which it is minimised.

use super::lbfgs::{Objective, minimise};
use super::model::Turning;
use super::pairs::{Pairs, Push};
use super::particle::Particle;
use super::system::{PAIR_SKIN, System};
use crate::geometry::Point;

/// In units: the longest move in one step. It is short, so that no thin part jumps over another.
const LONGEST_STEP: f64 = 0.15;
/// A particle's variables are its x, its y and its turn.
const VARIABLES: usize = 3;

/// How hard one particle is pressed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strain {
    pub energy: f64,
    pub deepest: f64,
}

/// A pressure to settle under, and when to stop.
#[derive(Clone, Copy)]
pub struct Squeeze {
    /// In units: what the depths of a particle's contacts are to sum to, on average.
    pub pressure: f64,
    /// The forces are in balance once they are this fraction of the pressure.
    pub precision: f64,
    pub most_evaluations: u32,
}

impl System<'_> {
    /// Minimises the energy at this padding, until `is_done` says so of the number of evaluations
    /// and the energy. Gives the energy.
    pub fn relax(&mut self, is_done: &mut dyn FnMut(u32, f64) -> bool) -> f64 {
        minimise(&mut Energy::new(self, None), &mut |progress| {
            is_done(progress.evaluations, progress.value)
        })
    }

    /// Lets the padding change too, until it bears the pressure.
    pub fn settle(&mut self, squeeze: Squeeze) {
        if self.moving().is_empty() {
            return;
        }
        let cancel = self.model.cancel;
        let pressure = squeeze.pressure * self.unit;
        minimise(&mut Energy::new(self, Some(pressure)), &mut |progress| {
            progress.evaluations >= squeeze.most_evaluations
                || progress.gradient < squeeze.precision * pressure
                || cancel.is_cancelled()
        });
    }

    /// For each moving particle.
    pub fn strains(&mut self) -> Vec<Strain> {
        let mut strains = vec![Strain::default(); self.fixed];
        for particle in self.moving() {
            let contact = self.container_contact(particle);
            strains.push(Strain {
                energy: contact.energy,
                deepest: contact.deepest,
            });
        }
        for (pair, contact) in Pairs::new(self).into_contacts(self) {
            for index in pair {
                let strain = &mut strains[index as usize];
                strain.energy += contact.energy;
                strain.deepest = strain.deepest.max(contact.deepest);
            }
        }
        strains.split_off(self.fixed)
    }
}

/// A system's energy, with the lists that make it quick to work out again.
pub(super) struct Energy<'e, 's> {
    system: &'e mut System<'s>,
    /// If there is one, the padding is the last variable, and the objective is the enthalpy.
    pressure: Option<f64>,
    lists: Lists,
}

/// What may press before anything has moved through the skin.
struct Lists {
    pairs: Pairs,
    /// Indices of the particles near the container.
    at_container: Vec<usize>,
    /// Each particle's centre, and the padding, when the lists were made.
    centers: Vec<Point>,
    padding: f64,
}

impl Lists {
    fn new(system: &mut System) -> Self {
        let pairs = Pairs::new(system);
        let reach = system.padding.max(0.0) + PAIR_SKIN * system.unit;
        let container = &system.model.container;
        Self {
            pairs,
            at_container: (system.fixed..system.particles.len())
                .filter(|&index| container.may_press(&system.particles[index], reach))
                .collect(),
            centers: system.particles.iter().map(Particle::center).collect(),
            padding: system.padding,
        }
    }
}

impl<'e, 's> Energy<'e, 's> {
    pub fn new(system: &'e mut System<'s>, pressure: Option<f64>) -> Self {
        // Alignment lags by one minimisation, within which the energy then stays smooth.
        if let Some(upright) = system.model.upright {
            for particle in system.moving_mut() {
                particle.align(upright);
            }
        }
        let lists = Lists::new(system);
        Self {
            system,
            pressure,
            lists,
        }
    }

    /// How much the padding changes with its variable. It presses on every contact at once, and
    /// this makes it about as stiff as a position.
    fn padding_per_variable(&self) -> f64 {
        1.0 / (self.system.moving().len() as f64).sqrt()
    }

    /// Makes the torques among `terms` gradients by the turns' variables.
    fn scale_torques(&self, terms: &mut [[f32; VARIABLES]]) {
        let turning = self.system.model.turning;
        for (particle, [_, _, turn]) in self.system.moving().iter().zip(terms) {
            if *turn != 0.0
                && !particle.is_rigid
                && turning.allows(particle.pose().rotation, -f64::from(*turn))
            {
                *turn /= lever(particle) as f32;
            } else {
                *turn = 0.0;
            }
        }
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
            self.lists.pairs.travels[index] += advance(particle, *step, turning);
            let since_listed = particle.center() - self.lists.centers[index];
            farthest_squared = farthest_squared.max(since_listed.length_squared());
        }
        if self.pressure.is_some() {
            let change = f64::from(step[self.variables() - 1]) * self.padding_per_variable();
            self.system.padding += change;
            self.lists.pairs.padding_travel += change.abs();
        }
        let closed_in = 2.0 * farthest_squared.sqrt() + (self.system.padding - self.lists.padding);
        if closed_in > PAIR_SKIN * self.system.unit {
            self.lists = Lists::new(self.system);
        }
    }

    fn evaluate(&mut self, gradient: &mut [f32]) -> f64 {
        let system = &*self.system;
        let mut energy = 0.0;
        let mut by_padding = 0.0;
        let (terms, _) = gradient.as_chunks_mut::<VARIABLES>();
        for block in self.lists.pairs.evaluate(system) {
            energy += block.energy;
            by_padding += block.pressure;
            for push in &block.pushes {
                add_push(terms, system.fixed, push);
            }
        }
        for &index in &self.lists.at_container {
            let contact = system.container_contact(&system.particles[index]);
            energy += contact.energy;
            by_padding += contact.pressure;
            let own = [contact.gradient.x, contact.gradient.y, contact.torques[0]];
            add(
                &mut terms[index - system.fixed],
                own.map(|term| term as f32),
            );
        }
        self.scale_torques(terms);

        let Some(pressure) = self.pressure else {
            return energy;
        };
        let total_pressure = pressure * system.moving().len() as f64;
        gradient[self.variables() - 1] =
            ((by_padding - total_pressure) * self.padding_per_variable()) as f32;
        energy - total_pressure * system.padding
    }
}

/// Changes a particle's variables. Gives the farthest that any point of it can have moved.
#[inline(always)]
fn advance(particle: &mut Particle, step: [f32; VARIABLES], turning: Turning) -> f64 {
    let [x, y, turn] = step.map(f64::from);
    let offset = Point::new(x, y);
    particle.move_to(particle.center() + offset);
    match turning {
        Turning::Between(least, most) if turn != 0.0 && !particle.is_rigid => {
            let radians = turn / lever(particle);
            let degrees = particle.pose().rotation + radians.to_degrees();
            particle.turn_to(degrees.clamp(least, most));
            offset.length() + radians.abs() * particle.radius()
        }
        _ => offset.length(),
    }
}

/// `terms` are those of the particles after the `fixed` ones.
#[inline(always)]
fn add_push(terms: &mut [[f32; VARIABLES]], fixed: usize, push: &Push) {
    let [first, second] = push.particles.map(|index| index as usize);
    let [x, y] = push.gradient;
    add(&mut terms[first - fixed], [x, y, push.torques[0]]);
    if second >= fixed {
        add(&mut terms[second - fixed], [-x, -y, push.torques[1]]);
    }
}

#[inline(always)]
fn add(sums: &mut [f32; VARIABLES], terms: [f32; VARIABLES]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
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
