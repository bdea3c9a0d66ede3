//! How large a fault is, and which way mends it. `check` reports the length of that way, and `fix` takes it.

use crate::geometry::{Point, Posed, Rect, Region, shortest_move};
use crate::layout::Placement;
use crate::world::World;
use crate::world::{Discs, Fault, Group, Rule, Stance};

/// The other placement, if the fault is a pair's.
pub fn partner(fault: &Fault) -> Option<u32> {
    match *fault {
        Fault::TooClose { other, .. } | Fault::CopyTooClose { other, .. } => Some(other),
        _ => None,
    }
}

/// The distance to what the placement is too close to; zero if they overlap, and for other faults.
pub fn clearance(world: &World, placement: &Placement, fault: &Fault) -> f64 {
    let posed = world.crowd.figure(placement).posed();
    match *fault {
        Fault::TooClose { other, shift, .. } | Fault::CopyTooClose { other, shift, .. } => {
            posed.distance(&world.crowd.figure_of(other).posed().shifted(shift))
        }
        Fault::Barred(barrier) => {
            let parts = parts_in(&barrier.region, posed.rough_bounds().grown(barrier.gap));
            parts
                .iter()
                .map(|part| posed.distance(part))
                .fold(barrier.gap, f64::min)
        }
        _ => 0.0,
    }
}

/// A short move of the placement that mends this one fault; none if no straight move is known to.
pub fn way_to_mend(world: &World, placement: &Placement, fault: &Fault) -> Option<Point> {
    let (posed, layer) = (
        world.crowd.figure(placement).posed(),
        world.setup.layer(placement),
    );
    match *fault {
        Fault::TooClose { other, shift, gap } | Fault::CopyTooClose { other, shift, gap } => {
            posed.way_out(&world.crowd.figure_of(other).posed().shifted(shift), gap)
        }
        Fault::OffCanvas { bounds } => {
            let walls = world.setup.canvas.walls();
            Some(Rect::new(walls.min - bounds.min, walls.max - bounds.max).nearest(Point::ZERO))
        }
        Fault::Barred(barrier) => way_out_of(&barrier.region, &posed, barrier.gap),
        Fault::OffSnap => {
            let (at, step) = (placement.pose.at, layer.snap);
            let way = at.map(|value| (value / step).round() * step) - at;
            Some(if layer.ground.is_some() {
                Point::new(way.x, 0.0)
            } else {
                way
            })
        }
        Fault::TooFar => way_to_company(world, placement),
        // With its foot on the surface, it lacks room or a gentle slope.
        Fault::NotStanding => fall(world, placement)
            .filter(|fall| fall.abs() > 1.0)
            .map(|fall| Point::new(0.0, fall)),
        Fault::MeetsItself => None,
    }
}

/// How far below the placement's foot the nearest surface of its ground is; negative if above.
pub fn fall(world: &World, placement: &Placement) -> Option<f64> {
    let terrain = world.terrain(placement.layer)?;
    let foot = Stance::of(
        world.setup.sprite(placement),
        &world.crowd.figure(placement),
    )
    .foot;
    terrain
        .heights_at(foot.x)
        .into_iter()
        .map(|height| height - foot.y)
        .min_by(|a, b| a.abs().total_cmp(&b.abs()))
}

fn parts_in(region: &Region, area: Rect) -> Vec<Posed<'_>> {
    let mut parts = Vec::new();
    region.any(area, |part| {
        parts.push(part);
        false
    });
    parts
}

fn way_out_of(region: &Region, posed: &Posed, gap: f64) -> Option<Point> {
    let (bounds, is_clear) = (posed.rough_bounds(), |by| {
        !region.closer_than(&posed.shifted(by), gap)
    });
    let way = parts_in(region, bounds.grown(gap))
        .iter()
        .find_map(|part| posed.way_out(part, gap))?;
    if is_clear(way * 1.000_001) {
        return Some(way);
    }
    // Out of one part lies another.
    let limit = 2.0 * (region.bounds().union(bounds).size().length() + gap);
    shortest_move(
        way.length().max(bounds.size().length() / 64.0),
        limit,
        is_clear,
    )
}

/// The move that brings a placement just near enough to the nearest of what its layer grows beside.
fn way_to_company(world: &World, placement: &Placement) -> Option<Point> {
    let figure = world.crowd.figure(placement);
    let (posed, discs) = (figure.posed(), figure.discs());
    let company = |reach: f64| {
        let mut found = Vec::new();
        for rule in world.rules(placement.layer) {
            match *rule {
                Rule::NearRegion { ref region, .. } => {
                    found = parts_in(region, Rect::around(discs.center, reach))
                }
                Rule::NearLayer { layer, .. } => {
                    world.crowd.any(
                        Group::Layer(layer),
                        Discs::unsure(discs.center, reach),
                        &mut 0,
                        |other, shift| {
                            found.push(world.crowd.figure_of(other).posed().shifted(shift));
                            false
                        },
                    );
                }
                _ => {}
            }
        }
        found
    };
    let within = world.setup.layer(placement).near.as_ref()?.within;
    let mut reaches =
        std::iter::successors(Some(discs.outer + within), |reach| Some(reach * 2.0)).take(40);
    reaches.find_map(|reach| {
        let lines = company(reach)
            .into_iter()
            .map(|other| posed.line_to(&other));
        // Anything nearer than this would have been found too.
        let sure = lines.filter(|line| line.length() + discs.outer <= reach);
        sure.min_by(|a, b| a.length().total_cmp(&b.length()))
            .map(|line| line - line.unit() * within)
    })
}
