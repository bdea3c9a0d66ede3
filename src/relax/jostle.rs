//! Easing a crowd of several layers at once, as soft particles.
//!
//! Sprites that have grown swell to their size step by step. The crowd then flows away from them,
//! and no sprite comes to lie across another.

use std::collections::BTreeSet;

use super::mover::Mover;
use super::soft::{Extent, Particle, Surroundings, System, Turning};
use crate::geometry::{Pose, Steps};
use crate::layout::{Layer, Setup};
use crate::monitor::Cancel;

/// The padding that covers the soft shapes' errors, in radii, and that for rounding, in snaps.
const PADDING: f64 = 0.02;
const SNAP_PADDING: f64 = 0.6;
const SWELLING_STEPS: u32 = 5;
const EVALUATIONS_WHILE_SWELLING: u32 = 20;
const EVALUATIONS: u32 = 120;
const TURN_STEP: f64 = 0.1;

/// One of a crowd.
#[derive(Clone, Copy)]
pub struct Jostled {
    pub id: u32,
    /// The fraction of its size that it starts at.
    pub fraction: f64,
    /// If it may take any turn, the least of its layer's range.
    pub turns_from: Option<f64>,
}

/// Moves the crowd, which is in order, to where it overlaps least.
pub fn jostle(mover: &mut Mover, crowd: &[Jostled], cancel: &Cancel) {
    let setup = mover.world.setup;
    let layers: BTreeSet<u16> = crowd
        .iter()
        .map(|one| mover.placement(one.id).layer)
        .collect();
    for group in groups(setup, layers) {
        let mut members = crowd.to_vec();
        members.retain(|one| group.contains(&mover.placement(one.id).layer));
        for (one, pose) in members.iter().zip(eased(mover, &group, &members, cancel)) {
            mover.move_to(one.id, pose.at, pose.rotation);
        }
    }
}

/// The layers that can move together. The first of each group has its narrowest gap.
fn groups(setup: &Setup, layers: BTreeSet<u16>) -> Vec<Vec<u16>> {
    let layer = |index: u16| &setup.layers[usize::from(index)];
    let mut layers = Vec::from_iter(layers);
    // Soft particles always keep apart, and cannot keep to a ground, a line or a host.
    layers.retain(|&index| {
        !layer(index).keeps_to_lines() && layer(index).gap_to_layer(layer(index)).is_some()
    });
    layers.sort_by(|&a, &b| layer(a).gap.total_cmp(&layer(b).gap));
    let mut groups: Vec<Vec<u16>> = Vec::new();
    for index in layers {
        match groups
            .iter_mut()
            .find(|group| have_one_container(layer(group[0]), layer(index)))
        {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    groups
}

fn have_one_container(a: &Layer, b: &Layer) -> bool {
    [a, b].iter().all(|layer| layer.gap_to.is_empty())
        && a.gap_to_layer(b).is_some()
        && a.margin == b.margin
        && a.regions().eq(b.regions())
        && (&a.inside, &a.near, &a.ignore, a.overhang)
            == (&b.inside, &b.near, &b.ignore, b.overhang)
}

/// The pose that each member comes to.
fn eased(mover: &Mover, group: &[u16], members: &[Jostled], cancel: &Cancel) -> Vec<Pose> {
    let world = &mover.world;
    let radii = || members.iter().map(|one| mover.diameter(one.id) / 2.0);
    let unit = radii().sum::<f64>() / members.len() as f64;
    let layer = &world.setup.layers[usize::from(group[0])];
    let extent = Extent {
        frame: world.setup.canvas_of(layer).interior(),
        unit,
        largest_diameter: 2.0 * radii().fold(0.0, f64::max),
    };
    let surroundings = Surroundings::new(world, group[0], &[], extent);
    let model = surroundings.model(
        Turning::Between(f64::NEG_INFINITY, f64::INFINITY),
        None,
        cancel,
    );
    let others = (0..).zip(world.placements()).filter(|&(id, _)| {
        !mover.is_removed(id) && members.binary_search_by_key(&id, |one| one.id).is_err()
    });
    let mut particles = surroundings.fixed_particles(others.map(|(_, placement)| placement));
    let fixed = particles.len();
    for one in members {
        let placement = mover.placement(one.id);
        let mut particle = surroundings.particle(&placement);
        particle.is_rigid = one.turns_from.is_none();
        if placement.layer != group[0] {
            particle.least_gap = particle.gap as f32;
        }
        particles.push(particle);
    }
    let snaps = group
        .iter()
        .map(|&layer| world.setup.layers[usize::from(layer)].snap);
    let padding = PADDING * unit + SNAP_PADDING * snaps.fold(0.0, f64::max).min(unit);
    let mut system = System {
        model: &model,
        particles,
        fixed,
        padding,
        tolerance: padding,
        unit,
    };
    swell(&mut system, mover, members);
    system.relax(&mut |evaluations, _| evaluations >= EVALUATIONS || cancel.is_cancelled());
    let eased = members.iter().zip(system.moving());
    eased
        .map(|(one, particle)| pose_of(mover, one, particle))
        .collect()
}

fn swell(system: &mut System, mover: &Mover, members: &[Jostled]) {
    if members.iter().all(|one| one.fraction == 1.0) {
        return;
    }
    for steps_left in (0..=SWELLING_STEPS).rev() {
        let lacking = f64::from(steps_left) / f64::from(SWELLING_STEPS);
        for (one, particle) in members.iter().zip(system.moving_mut()) {
            let scale = mover.placement(one.id).pose.scale;
            particle.scale_to(scale * (1.0 - lacking * (1.0 - one.fraction)));
        }
        system.relax(&mut |evaluations, _| evaluations >= EVALUATIONS_WHILE_SWELLING);
    }
}

fn pose_of(mover: &Mover, one: &Jostled, particle: &Particle) -> Pose {
    let mut placement = mover.placement(one.id);
    let turn = particle.pose().rotation;
    if let Some(least) = one.turns_from.filter(|_| turn != placement.pose.rotation) {
        placement.pose.rotation =
            Steps::of(TURN_STEP).round(least + (turn - least).rem_euclid(360.0));
    }
    let to_centroid = mover
        .world
        .setup
        .offset_to(&placement, particle.form.centroid);
    Pose {
        at: particle.center() - to_centroid,
        ..placement.pose
    }
}
