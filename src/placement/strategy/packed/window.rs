//! A small part of a system, in which a change is quick to try.

use crate::geometry::{Circle, Point};
use crate::relax::soft::{Neighbours, Particle, System};

/// In units: how far the particles of a window are expected to move.
const LEEWAY: f64 = 0.3;

/// The particles that meet some circles, which move, within a ring of others, which do not.
pub struct Window<'s> {
    pub system: System<'s>,
    /// For each particle that moves, its index in the whole system; in order.
    pub indices: Vec<usize>,
}

impl<'s> Window<'s> {
    pub fn new(whole: &System<'s>, neighbours: &Neighbours, circles: &[Circle]) -> Self {
        let gap = whole.moving().first().map_or(0.0, |particle| particle.gap);
        let distance = (gap + whole.padding).max(0.0);
        let mut indices = near(neighbours, circles.iter().copied(), distance);
        indices.retain(|&index| index >= whole.fixed);

        let around_moving = indices.iter().map(|&index| {
            let particle = &whole.particles[index];
            circle_of(particle, particle.center())
        });
        let reach = neighbours.widest_distance + LEEWAY * whole.unit;
        let mut ring = near(
            neighbours,
            around_moving.chain(circles.iter().copied()),
            reach,
        );
        ring.retain(|index| indices.binary_search(index).is_err());

        let all = ring.iter().chain(&indices);
        let system = System {
            particles: all.map(|&index| whole.particles[index]).collect(),
            fixed: ring.len(),
            ..*whole
        };
        Self { system, indices }
    }

    /// The index here of a particle of the whole system; none unless it moves here.
    pub fn index_of(&self, index: usize) -> Option<usize> {
        let position = self.indices.binary_search(&index).ok()?;
        Some(self.system.fixed + position)
    }

    /// The particles that move, each with its index in the whole system.
    pub fn into_particles(self) -> Vec<(usize, Particle<'s>)> {
        let moving = self.system.moving().iter().copied();
        self.indices.into_iter().zip(moving).collect()
    }
}

/// The circle that holds a particle if its centre is put there.
pub fn circle_of(particle: &Particle, center: Point) -> Circle {
    Circle {
        center,
        radius: particle.radius(),
    }
}

/// The particles within `reach` of any of the circles, in order.
fn near(neighbours: &Neighbours, circles: impl Iterator<Item = Circle>, reach: f64) -> Vec<usize> {
    let mut found = Vec::new();
    for Circle { center, radius } in circles {
        neighbours.each_near(center, radius + reach, |index, _| found.push(index));
    }
    found.sort_unstable();
    found.dedup();
    found
}
