//! The pairs of particles that may press on each other soon (a Verlet list).

use rayon::prelude::*;

use super::contact::{Contact, Encounter, NearStretches};
use super::neighbours::Neighbours;
use super::system::{PAIR_SKIN, System};
use crate::geometry::Point;

/// In units: the stretches of a pair's outlines are tested if they are within this of pressing.
const STRETCH_SKIN: f64 = 0.06;
/// The pairs of this many particles are one thread's work at a time.
const BLOCK: usize = 48;
/// Fewer blocks than this are not worth sharing between threads.
const FEWEST_SHARED_BLOCKS: usize = 4;

pub struct Pairs {
    blocks: Vec<Block>,
    /// Since the list was made: how far any point of each particle may have travelled, and how far
    /// the padding has gone up and down.
    pub travels: Vec<f64>,
    pub padding_travel: f64,
}

/// The pairs of some particles, and what they came to when they were last evaluated.
#[derive(Default)]
pub struct Block {
    pairs: Vec<Pair>,
    pub energy: f64,
    /// How fast the energy grows with the padding.
    pub pressure: f64,
    pub pushes: Vec<Push>,
}

/// The part of a [`Contact`] that moves its two particles. It is small, to be quick to read.
pub struct Push {
    pub particles: [u32; 2],
    pub gradient: [f32; 2],
    pub torques: [f32; 2],
}

/// Two particles that are near each other. The first moves.
struct Pair {
    particles: [u32; 2],
    /// From the second to its copy that is near.
    shift: Point,
    near: NearStretches,
    /// `near` holds until the two have travelled this far in all.
    valid_until: f64,
}

impl Pairs {
    pub fn new(system: &mut System) -> Self {
        let neighbours = system.neighbours();
        let system = &*system;
        let count = system.moving().len().div_ceil(BLOCK);
        let mut pairs = Self {
            blocks: (0..count).map(|_| Block::default()).collect(),
            travels: vec![0.0; system.particles.len()],
            padding_travel: 0.0,
        };
        each_block(&mut pairs.blocks, |number, block| {
            let start = system.fixed + number * BLOCK;
            for first in (start..system.particles.len()).take(BLOCK) {
                block.add_pairs_of(first, system, &neighbours);
            }
        });
        pairs
    }

    /// Works out every contact. Blocks never depend on the number of threads, so nor do sums.
    pub fn evaluate(&mut self, system: &System) -> &[Block] {
        each_block(&mut self.blocks, |_, block| {
            block.evaluate(system, &self.travels, self.padding_travel);
        });
        &self.blocks
    }

    /// Every pair's contact, for a list that is new.
    pub fn into_contacts(self, system: &System) -> impl Iterator<Item = ([u32; 2], Contact)> {
        let pairs = self.blocks.into_iter().flat_map(|block| block.pairs);
        pairs.filter_map(|mut pair| Some((pair.particles, pair.contact(system, 0.0)?)))
    }
}

fn each_block(blocks: &mut [Block], work: impl Fn(usize, &mut Block) + Sync) {
    let numbered = |(number, block)| work(number, block);
    if blocks.len() < FEWEST_SHARED_BLOCKS {
        blocks.iter_mut().enumerate().for_each(numbered);
    } else {
        blocks.par_iter_mut().enumerate().for_each(numbered);
    }
}

impl Block {
    fn add_pairs_of(&mut self, first: usize, system: &System, neighbours: &Neighbours) {
        let particle = &system.particles[first];
        let skin = PAIR_SKIN * system.unit;
        let reach = particle.radius() + particle.halo + neighbours.widest_distance + skin;
        neighbours.each_near(particle.center(), reach, |second, shift| {
            // Each pair once, and a particle with half of its own copies.
            if second > first || (second == first && (shift.x, shift.y) <= (0.0, 0.0)) {
                return;
            }
            let other = &system.particles[second];
            let between_centers = particle.center().distance(other.center() + shift);
            let apart = between_centers - particle.radius() - other.radius();
            if apart < system.distance_between(particle, other).value + skin {
                self.pairs.push(Pair {
                    particles: [first as u32, second as u32],
                    shift,
                    near: [0, 0],
                    valid_until: -1.0,
                });
            }
        });
    }

    fn evaluate(&mut self, system: &System, travels: &[f64], padding_travel: f64) {
        self.energy = 0.0;
        self.pressure = 0.0;
        self.pushes.clear();
        for pair in &mut self.pairs {
            let [first, second] = pair.particles.map(|index| travels[index as usize]);
            if let Some(contact) = pair.contact(system, first + second + padding_travel) {
                self.energy += contact.energy;
                self.pressure += contact.pressure;
                self.pushes.push(Push {
                    particles: pair.particles,
                    gradient: [contact.gradient.x as f32, contact.gradient.y as f32],
                    torques: contact.torques.map(|torque| torque as f32),
                });
            }
        }
    }
}

impl Pair {
    /// None unless they press. Its `pressure` is by the padding.
    #[inline(always)]
    fn contact(&mut self, system: &System, travel: f64) -> Option<Contact> {
        if travel <= self.valid_until && self.near == [0, 0] {
            return None;
        }
        let [first, second] = self
            .particles
            .map(|index| &system.particles[index as usize]);
        let distance = system.distance_between(first, second);
        let encounter = Encounter {
            first,
            second,
            offset: first.center() - second.center() - self.shift,
            distance: distance.value,
        };
        if travel > self.valid_until {
            let (near, slack) = encounter.survey(STRETCH_SKIN * system.unit);
            self.near = near;
            self.valid_until = travel + slack;
        }
        let mut contact = encounter.contact(self.near);
        contact.pressure *= distance.per_padding;
        (contact.energy > 0.0).then_some(contact)
    }
}
