//! The polygons that a merge starts from, with chords in place of arcs.
//!
//! A path is a chain of capsules, and nearly all of each round end lies deep within the next
//! capsule. Leaving that out changes nothing of their union, and spares it most of its edges.

use std::f64::consts::PI;

use super::{Collider, Point, Ring, Segment, direction};

/// How far inside a true arc its chords may run, in pixels.
const SAGITTA: f64 = 0.01;
/// Chords in half a circle, however small or large it is.
const FEWEST_CHORDS: f64 = 4.0;
const MOST_CHORDS: f64 = 4096.0;
/// A chord this far within a capsule is well clear of that one's own chords, and of all rounding.
const BURIED: f64 = 5.0 * SAGITTA;
/// Fewer shapes than this are cheap to merge as they are.
const MANY_SHAPES: usize = 256;

/// The rings of each shape, which may lack what its neighbours in the list cover.
pub fn polygons(colliders: &[Collider]) -> impl Iterator<Item = Vec<Ring>> {
    let capsule_at = |index: usize| {
        let neighbour = colliders.get(index);
        neighbour
            .filter(|_| colliders.len() >= MANY_SHAPES)?
            .capsule()
    };
    colliders.iter().enumerate().map(move |(index, collider)| {
        let Some((core, radius)) = collider.capsule() else {
            return collider.rings();
        };
        let before = index.checked_sub(1).and_then(capsule_at);
        let before = before.filter(|&(other, its)| other.b == core.a && its == radius);
        let after =
            capsule_at(index + 1).filter(|&(other, its)| other.a == core.b && its == radius);
        let joined = [before, after].map(|other| other.map(|(core, _)| core));
        vec![capsule_ring(core, radius, joined)]
    })
}

/// `joined` has the cores of the capsules that share its ends.
fn capsule_ring(core: Segment, radius: f64, joined: [Option<Segment>; 2]) -> Ring {
    let side = if core.a == core.b {
        Point::new(radius, 0.0)
    } else {
        core.normal() * radius
    };
    let chords = chords_in_half_circle(radius);
    let mut ring = Ring::new();
    for ((end, side), joined) in [(core.a, side), (core.b, -side)].into_iter().zip(joined) {
        let turns = (0..=chords).map(|step| 180.0 * f64::from(step) / f64::from(chords));
        let arc: Ring = turns
            .map(|turn| end + side.turned(direction(turn)))
            .collect();
        // The proof that nothing is lost needs both capsules to have a direction.
        match joined.filter(|_| core.a != core.b && radius > BURIED) {
            Some(other) => ring.extend(unburied(&arc, end, other, radius)),
            None => ring.extend(arc),
        }
    }
    ring
}

/// The arc, which goes by way of its centre where its chords are buried in the `other` capsule.
fn unburied(arc: &[Point], center: Point, other: Segment, radius: f64) -> Ring {
    let reach = radius - BURIED;
    let is_buried = |point| other.distance_squared(point) < reach * reach;
    let mut kept = Ring::new();
    for run in arc.chunk_by(|&a, &b| is_buried(a) && is_buried(b)) {
        match *run {
            [first, _, .., last] => kept.extend([first, center, last]),
            _ => kept.extend(run),
        }
    }
    kept
}

fn chords_in_half_circle(radius: f64) -> u32 {
    // A chord that spans a small angle has a sagitta of `radius * angle^2 / 8`.
    let chords = PI * (radius / (8.0 * SAGITTA)).sqrt();
    chords.ceil().clamp(FEWEST_CHORDS, MOST_CHORDS) as u32
}

#[cfg(test)]
mod tests {
    use super::super::merge;
    use super::*;

    fn path(stride: f64, bend: f64, radius: f64) -> Vec<Collider> {
        let (mut a, mut heading) = (Point::ZERO, 0.0);
        let capsules = (0..MANY_SHAPES as u32).map(|index| {
            heading += bend * libm::sin(f64::from(index * index % 97));
            let b = (a + direction(heading) * stride).map(|at| (at * 100.0).round() / 100.0);
            let a = std::mem::replace(&mut a, b);
            Collider::Capsule { a, b, radius }
        });
        capsules.collect()
    }

    #[test]
    fn a_path_has_the_outline_of_its_whole_capsules_from_far_fewer_corners() {
        let corners = |shapes: &[Collider]| polygons(shapes).flatten().flatten().count();
        for (stride, bend, radius) in [
            (4.0, 0.0, 20.0),
            (4.0, 3.0, 20.0),
            (2.0, 20.0, 12.0),
            (30.0, 40.0, 8.0),
            (9.0, 170.0, 30.0),
            (60.0, 10.0, 2.5),
        ] {
            let joined = path(stride, bend, radius);
            // No capsule is then next to one that it joins.
            let halves = [0, 1].map(|first| joined.iter().skip(first).step_by(2));
            let apart: Vec<_> = halves.into_iter().flatten().cloned().collect();
            let [ours, whole] = [&joined, &apart].map(|shapes| merge(shapes, &[Point::ZERO]));
            assert!(ours == whole, "{stride} {bend} {radius}");
            assert!(bend > 40.0 || 2 * corners(&joined) < corners(&apart));
        }
    }
}
