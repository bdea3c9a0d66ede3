//! Particles in a container, and the distances that they should keep.

use super::contact::{Contact, Encounter};
use super::model::Model;
use super::neighbours::Neighbours;
use super::particle::Particle;

/// In units: pairs are listed if they are within this of pressing. A wider skin makes the list
/// longer, and lasts longer.
pub const PAIR_SKIN: f64 = 0.6;
/// The most that a particle's distance from a wall differs from the mean, as a part of the padding.
const MOST_UNEVEN: f64 = 0.4;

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

/// A distance to keep, and how it grows with the padding.
#[derive(Clone, Copy)]
pub struct Distance {
    pub value: f64,
    pub per_padding: f64,
}

impl<'s> System<'s> {
    pub fn moving(&self) -> &[Particle<'s>] {
        &self.particles[self.fixed..]
    }

    pub fn moving_mut(&mut self) -> &mut [Particle<'s>] {
        &mut self.particles[self.fixed..]
    }

    /// Takes out the moving particles at these positions among them.
    pub fn remove(&mut self, positions: &[usize]) {
        let mut stays = vec![true; self.particles.len()];
        for position in positions {
            stays[self.fixed + position] = false;
        }
        let mut stays = stays.into_iter();
        self.particles.retain(|_| stays.next() == Some(true));
    }

    /// Brings the moving particles back across the seams, and indexes all.
    pub fn neighbours(&mut self) -> Neighbours {
        let topology = self.model.topology;
        for particle in self.moving_mut() {
            particle.move_to(topology.home(particle.center()));
        }
        let skin = PAIR_SKIN * self.unit;
        Neighbours::new(&self.particles, topology, self.widest_distance(), skin)
    }

    fn widest_distance(&self) -> f64 {
        self.particles
            .iter()
            .map(|one| (one.gap + self.padding).max(one.same_gap + self.tolerance))
            .fold(0.0, f64::max)
    }

    /// The energy that the particle `index` would have as `particle`. It tests every other one.
    pub fn energy_of(&self, index: usize, particle: &Particle) -> f64 {
        let mut energy = self.container_contact(particle).energy;
        for (other_index, other) in self.particles.iter().enumerate() {
            if other_index == index {
                continue;
            }
            let offset = particle.center() - other.center();
            let encounter = Encounter {
                first: particle,
                second: other,
                offset: self.model.topology.shortest(offset),
                distance: self.distance_between(particle, other).value,
            };
            let (near, _) = encounter.survey(0.0);
            if near != [0, 0] {
                energy += encounter.contact(near).energy;
            }
        }
        energy
    }

    /// A particle's contact with walls, barriers and fences. Its `pressure` is by the padding.
    pub(super) fn container_contact(&self, particle: &Particle) -> Contact {
        let container = &self.model.container;
        let distance = self.wall_padding(particle);
        let mut contact = container.contact(particle, distance.value);
        let pressure = contact.pressure * distance.per_padding;
        container.press_on_fences(particle, self.tolerance, &mut contact);
        Contact {
            pressure,
            ..contact
        }
    }

    /// The distance that a moving particle should keep from another.
    #[inline(always)]
    pub(super) fn distance_between(&self, moving: &Particle, other: &Particle) -> Distance {
        if other.is_wall {
            let padding = self.wall_padding(moving);
            return Distance {
                value: other.gap + padding.value,
                ..padding
            };
        }
        let least_gap = f64::from(moving.least_gap);
        let gap = if (0.0..least_gap).contains(&other.gap) {
            least_gap
        } else {
            other.gap
        };
        let padded = gap + self.padding + moving.halo + other.halo;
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
        let looseness = (self.padding / self.unit).clamp(0.0, MOST_UNEVEN);
        let fraction = 0.5 + looseness * particle.shyness;
        Distance {
            value: fraction * self.padding,
            per_padding: fraction,
        }
    }
}
