//! From particles to placements: poses are rounded to what a layout stores, and then judged.

use super::packer::Packer;
use crate::geometry::{Point, Steps};
use crate::layout::Placement;
use crate::placement::quota::added_turn;
use crate::placement::strategy::request::Request;
use crate::placement::variant::Variant;
use crate::relax::soft::Particle;
use crate::world::World;

/// The step of a turn that has settled, in degrees.
const TURN_STEP: f64 = 0.01;
/// The significant digits of a grown scale.
const SCALE_DIGITS: u32 = 6;
/// Where the nearest position is taken, those up to this many steps farther off are tried.
const FARTHEST_STEPS: i32 = 1;

pub struct Harvest {
    /// For each quota, the placements that the world admits together.
    pub admitted: Vec<Vec<Placement>>,
    /// The positions of the other particles, in order.
    pub refused: Vec<usize>,
}

/// The world is left as it was.
pub fn harvest(world: &mut World, packer: &Packer, particles: &[Particle]) -> Harvest {
    let request = packer.request;
    let first_new = world.placements().len();
    let mut admitted = vec![Vec::new(); request.quotas.len()];
    let mut refused = Vec::new();
    for (position, particle) in particles.iter().enumerate() {
        let drawn = packer.stock.drawn(particle);
        let mut placement = drawn.placement;
        placement.pose.rotation = rounded_turn(request, particle.pose().rotation);
        let quota = &request.quotas[drawn.quota];
        let scale = particle.scale();
        let growth = scale / placement.pose.scale;
        if scale != placement.pose.scale {
            placement.pose.scale = Steps::significant(scale, SCALE_DIGITS).round(scale);
        }
        let exact = particle.center() - world.setup.offset_to(&placement, particle.form.centroid);
        let fitting = positions_near(request, exact).into_iter().find(|&at| {
            placement.pose.at = at;
            if let Some(alignment) = &request.domain.alignment {
                let own_turn = drawn.placement.pose.rotation;
                placement.pose.rotation = added_turn(alignment.rotation_at(at), own_turn);
            }
            if quota.is_scaled_by_field() {
                let scale = quota.scale_at(at, Variant::FIRST) * growth;
                placement.pose.scale = Steps::significant(scale, SCALE_DIGITS).round(scale);
            }
            request.domain.mask_density(at) > 0.0 && world.admits(&placement, &mut 0)
        });
        if fitting.is_some() {
            world.index.add(placement);
            admitted[drawn.quota].push(placement);
        } else {
            refused.push(position);
        }
    }
    world.index.split_off(first_new);
    Harvest { admitted, refused }
}

fn rounded_turn(request: Request, degrees: f64) -> f64 {
    let plan = request.plan;
    if !plan.turns_freely() {
        return degrees;
    }
    let steps = Steps::of(TURN_STEP);
    let in_range = if (plan.rotate.low..=plan.rotate.high).contains(&degrees) {
        degrees
    } else {
        plan.rotate.low + (degrees - plan.rotate.low).rem_euclid(360.0)
    };
    steps
        .round(in_range)
        .clamp(plan.rotate.low, plan.rotate.high)
}

/// The allowed positions around a point, nearest first.
fn positions_near(request: Request, exact: Point) -> Vec<Point> {
    let domain = request.domain;
    let mut offsets = Vec::new();
    for down in -FARTHEST_STEPS..=FARTHEST_STEPS {
        for across in -FARTHEST_STEPS..=FARTHEST_STEPS {
            offsets.push(Point::new(across.into(), down.into()) * domain.steps.step());
        }
    }
    let exact = domain.support.topology().home(exact);
    let mut positions: Vec<Point> = offsets
        .iter()
        .map(|&offset| (exact + offset).map(|value| domain.steps.round(value)))
        .collect();
    positions.sort_by(|a, b| a.distance(exact).total_cmp(&b.distance(exact)));
    positions
        .into_iter()
        .map(|at| domain.onto_canvas(at))
        .collect()
}
