//! How large a violation is, and which move mends it. `check` reports the length of that move, and
//! `fix` makes it.

use crate::geometry::{Point, Posed, Rect, Region, shortest_move};
use crate::layout::Placement;
use crate::world::{Discs, FOOTING, Group, Near, NearTarget, Neighbour, Subject, Violation, World};

/// A move that ends exactly at an edge is tested this much longer, to be clear of rounding.
const JUST_PAST: f64 = 1.000_001;
/// A search for a way out starts at this fraction of the sprite's size.
const FIRST_STEP: f64 = 1.0 / 64.0;
/// Doubling a search's reach this often takes in any canvas.
const MOST_DOUBLINGS: usize = 40;

/// The distance to what the placement is too close to; zero if they overlap, and for other violations.
pub fn clearance(world: &World, placement: &Placement, violation: &Violation) -> f64 {
    let shape = world.collider(placement).shape();
    match *violation {
        Violation::Gap(other) | Violation::SameGap(other) => {
            shape.distance(&shape_of(world, other))
        }
        Violation::Barrier(barrier) => {
            let parts = parts_in(&barrier.region, shape.rough_bounds().grown(barrier.gap));
            parts
                .iter()
                .map(|part| shape.distance(part))
                .fold(barrier.gap, f64::min)
        }
        _ => 0.0,
    }
}

/// A short move of the placement that mends this one violation; none if no straight move is known to.
pub fn mending_move(world: &World, placement: &Placement, violation: &Violation) -> Option<Point> {
    let subject = Subject::new(&world.index, placement);
    let shape = subject.collider.shape();
    match *violation {
        Violation::Gap(other) | Violation::SameGap(other) => {
            shape.way_out(&shape_of(world, other), other.gap)
        }
        Violation::Walls { bounds } => {
            let walls = world.setup.canvas_of(world.setup.layer(placement)).walls();
            let allowed_moves = Rect::new(walls.min - bounds.min, walls.max - bounds.max);
            Some(allowed_moves.nearest(Point::ZERO))
        }
        Violation::Barrier(barrier) => {
            move_out_of(&barrier.region, &barrier.part_of(&subject), barrier.gap)
        }
        Violation::Snap { to_nearest } => Some(to_nearest),
        Violation::Near(near) => move_towards(world, placement, near),
        Violation::Ground => {
            let by = world.landing(placement)?.by;
            // With its foot on the surface, it lacks room or a gentle slope.
            (by.length() > FOOTING).then_some(by)
        }
        Violation::Along(along) => along.move_into(placement.pose.at),
        Violation::Overhang(overhang) => Some(overhang.move_into_sight(&subject.art())),
        Violation::ClearOf(other) => {
            let art = world.index.art_of(other.id).shifted(other.shift);
            subject.art().way_out(&art, 0.0)
        }
        Violation::Tuck(tuck) => tuck.move_under(&subject),
        Violation::OwnRepeat | Violation::Confined => None,
    }
}

fn shape_of<'w>(world: &'w World, neighbour: Neighbour) -> Posed<'w> {
    world
        .index
        .collider_of(neighbour.id)
        .shape()
        .shifted(neighbour.shift)
}

fn parts_in(region: &Region, area: Rect) -> Vec<Posed<'_>> {
    let mut parts = Vec::new();
    region.any(area, |part| {
        parts.push(part);
        false
    });
    parts
}

fn move_out_of(region: &Region, shape: &Posed, gap: f64) -> Option<Point> {
    let bounds = shape.rough_bounds();
    let is_clear = |by| !region.closer_than(&shape.shifted(by), gap);
    let parts = parts_in(region, bounds.grown(gap));
    let out_of_one_part = parts.iter().find_map(|part| shape.way_out(part, gap))?;
    if is_clear(out_of_one_part * JUST_PAST) {
        return Some(out_of_one_part);
    }
    // Out of one part lies another.
    let first = out_of_one_part
        .length()
        .max(bounds.size().length() * FIRST_STEP);
    let limit = 2.0 * (region.bounds().union(bounds).size().length() + gap);
    shortest_move(first, limit, is_clear)
}

/// The move that brings a placement just near enough to the nearest part of the rule's target.
fn move_towards(world: &World, placement: &Placement, near: &Near) -> Option<Point> {
    let collider = world.collider(placement);
    let discs = collider.discs();
    let mut reach = discs.outer + near.within;
    for _ in 0..MOST_DOUBLINGS {
        let targets = targets_around(world, near, discs.center, reach);
        let lines = targets
            .iter()
            .map(|target| collider.shape().line_to(target));
        // Anything nearer than these would have been found too.
        let certain = lines.filter(|line| line.length() + discs.outer <= reach);
        if let Some(line) = certain.min_by(|a, b| a.length().total_cmp(&b.length())) {
            return Some(line - line.unit() * near.within);
        }
        reach *= 2.0;
    }
    None
}

fn targets_around<'w>(
    world: &'w World,
    near: &'w Near,
    center: Point,
    reach: f64,
) -> Vec<Posed<'w>> {
    match near.target {
        NearTarget::Region(ref region) => parts_in(region, Rect::around(center, reach)),
        NearTarget::Layer(layer) => {
            let mut found = Vec::new();
            world.index.any(
                Group::Layer(layer),
                Discs::outer_only(center, reach),
                &mut 0,
                |id, shift| {
                    found.push(world.index.collider_of(id).shape().shifted(shift));
                    false
                },
            );
            found
        }
    }
}
