//! Easing a crowd that is too dense to be pushed apart pair by pair, as soft particles.

use super::mover::Mover;
use super::soft::{Extent, Surroundings, System, Turning};
use crate::geometry::Point;
use crate::monitor::Cancel;
use crate::world::{Discs, Group};

/// Sprites within this many radii of an offender make way too.
const CROWD_RADII: f64 = 4.0;
/// In radii: the padding that covers the soft shapes' errors.
const PADDING: f64 = 0.01;
const EVALUATIONS: u32 = 80;

/// Moves the offenders and the sprites around them to where they overlap least, one layer at a time.
pub fn ease_crowd(mover: &mut Mover, offenders: &[u32]) {
    let mut layers: Vec<u16> = offenders
        .iter()
        .map(|&id| mover.placement(id).layer)
        .collect();
    layers.sort_unstable();
    layers.dedup();
    // What keeps to a ground, a line or a host cannot move freely.
    layers.retain(|&layer| !mover.world.setup.layers[usize::from(layer)].keeps_to_lines());
    for layer in layers {
        let crowd = crowd_around(mover, offenders, layer);
        for (&id, offset) in crowd.iter().zip(soft_moves(mover, layer, &crowd)) {
            if offset != Point::ZERO {
                mover.move_by(id, offset);
            }
        }
    }
}

/// The sprites of a layer that may move and are near an offender, in order.
fn crowd_around(mover: &Mover, offenders: &[u32], layer: u16) -> Vec<u32> {
    let index = &mover.world.index;
    let mut is_near = vec![false; index.placements().len()];
    for &id in offenders {
        // In a pile, searching again from each of its sprites would take the square of their number.
        if !is_near[id as usize] {
            let Discs { center, outer, .. } = index.collider_of(id).discs();
            index.any(
                Group::Layer(layer),
                Discs::outer_only(center, CROWD_RADII * outer),
                &mut 0,
                |other, _| {
                    is_near[other as usize] = true;
                    false
                },
            );
        }
    }
    (0..is_near.len() as u32)
        .filter(|&id| is_near[id as usize] && mover.can_move(id))
        .collect()
}

/// The move of each of the crowd.
fn soft_moves(mover: &Mover, layer: u16, crowd: &[u32]) -> Vec<Point> {
    let world = &mover.world;
    let radii = || {
        crowd
            .iter()
            .map(|&id| world.index.collider_of(id).discs().outer)
    };
    let rules = &world.setup.layers[usize::from(layer)];
    // Soft particles of one layer always keep apart.
    if crowd.is_empty() || rules.gap_to_layer(rules).is_none() {
        return Vec::new();
    }
    let unit = radii().sum::<f64>() / crowd.len() as f64;
    let extent = Extent {
        frame: world.setup.canvas_of(rules).interior(),
        unit,
        largest_diameter: 2.0 * radii().fold(0.0, f64::max),
    };
    let surroundings = Surroundings::new(world, layer, &[], extent);
    let cancel = Cancel::new();
    let model = surroundings.model(Turning::Never, None, &cancel);
    let others = (0..)
        .zip(world.placements())
        .filter(|(id, _)| crowd.binary_search(id).is_err() && !mover.is_removed(*id));
    let mut particles = surroundings.fixed_particles(others.map(|(_, placement)| placement));
    let fixed = particles.len();
    particles.extend(
        crowd
            .iter()
            .map(|&id| surroundings.particle(&mover.placement(id))),
    );
    let starts: Vec<Point> = particles[fixed..]
        .iter()
        .map(|particle| particle.center())
        .collect();

    let padding = PADDING * unit + rules.snap.min(unit) / 2.0;
    let mut system = System {
        model: &model,
        particles,
        fixed,
        padding,
        tolerance: padding,
        unit,
    };
    system.relax(&mut |evaluations, _| evaluations >= EVALUATIONS);
    let moves = system
        .moving()
        .iter()
        .zip(starts)
        .map(|(particle, start)| particle.center() - start);
    moves
        .map(|offset| model.topology.shortest(offset))
        .collect()
}
