//! What holds the particles in: walls, barriers and fences.

use super::contact::Contact;
use super::distance_grid::Quad;
use super::particle::Particle;
use super::sampled_distance::SampledDistance;
use crate::geometry::{Point, Rect};

/// Lanes of a quad that lie farther off than this hold no point.
const UNUSED: f32 = 1e8;

pub struct Container<'c> {
    /// What collider and art stay within.
    pub walls: Rect,
    /// The distance that colliders have to spare from every barrier.
    pub barriers: Option<SampledDistance<'c>>,
    /// The distance from what the art too stays clear of.
    pub cleared: Option<SampledDistance<'c>>,
    pub fences: Vec<Fence<'c>>,
}

/// Holds one point of each particle where a distance is positive.
pub struct Fence<'f> {
    pub point: FencedPoint,
    pub distance: SampledDistance<'f>,
}

#[derive(Clone, Copy)]
pub enum FencedPoint {
    Pivot,
    /// Some point of the collider. The circle about its centre that lies within it stands for all.
    Any,
    /// Some point of the art. Each particle stays up to this much farther in, so they form no row.
    Ragged(f64),
}

impl Container<'_> {
    /// Whether the particle may be within `reach` of pressing on anything.
    pub fn may_press(&self, particle: &Particle, reach: f64) -> bool {
        let center = particle.center();
        let around_art = Rect::around(center, particle.form.hull_radius * particle.scale() + reach);
        !self.walls.encloses(around_art)
            || !self.fences.is_empty()
            || self.cleared.is_some()
            || (self.barriers.as_ref())
                .is_some_and(|barriers| barriers.may_be_within(center, particle.radius() + reach))
    }

    /// The contact of a particle that should keep `distance` from walls and barriers.
    pub fn contact(&self, particle: &Particle, distance: f64) -> Contact {
        let mut contact = Contact::default();
        self.press_on_walls(particle, distance, &mut contact);
        if let Some(barriers) = &self.barriers {
            press_on_barriers(barriers, particle, distance, &mut contact);
        }
        if let Some(cleared) = &self.cleared {
            press_art_on(cleared, particle, distance, &mut contact);
        }
        contact
    }

    /// Adds to the contact of a particle that should keep `margin` within the fences.
    pub fn press_on_fences(&self, particle: &Particle, margin: f64, contact: &mut Contact) {
        for fence in &self.fences {
            let (arm, needed) = match fence.point {
                FencedPoint::Pivot => (
                    particle.transform().apply_to_offset(particle.form.pivot),
                    margin,
                ),
                FencedPoint::Any => (Point::ZERO, margin - particle.form.depth * particle.scale()),
                FencedPoint::Ragged(most) => {
                    let inset = most * (1.0 + particle.shyness) / 2.0;
                    let core = particle.form.art_core;
                    let arm = particle.transform().apply_to_offset(core.center);
                    (arm, margin + inset - core.radius * particle.scale())
                }
            };
            if let Some((distance, normal)) = fence.distance.within(particle.center() + arm, needed)
            {
                contact.add_point(arm, normal, needed - distance);
            }
        }
    }

    pub fn is_within_fences(&self, point: Point) -> bool {
        self.fences.iter().all(|fence| {
            fence
                .distance
                .within(point, 0.0)
                .is_none_or(|(distance, _)| distance > 0.0)
        })
    }

    /// The radius of the largest circle about a point that stays clear, up to `reach`.
    pub fn clearance(&self, point: Point, reach: f64) -> f64 {
        let [to_left, to_top] = (point - self.walls.min).into();
        let [to_right, to_bottom] = (self.walls.max - point).into();
        let to_barriers = self
            .barriers
            .as_ref()
            .and_then(|barriers| barriers.within(point, reach));
        let to_barriers = to_barriers.map_or(reach, |(distance, _)| distance);
        [to_left, to_top, to_right, to_bottom, to_barriers]
            .into_iter()
            .fold(reach, f64::min)
    }

    fn press_on_walls(&self, particle: &Particle, distance: f64, contact: &mut Contact) {
        let Rect { min, max } = self.walls.shifted(-particle.center()).grown(-distance);
        let reach = particle.form.hull_radius * particle.scale();
        let sides = [
            (Point::new(1.0, 0.0), -min.x),
            (Point::new(0.0, 1.0), -min.y),
            (Point::new(-1.0, 0.0), max.x),
            (Point::new(0.0, -1.0), max.y),
        ];
        for (normal, room) in sides.into_iter().filter(|&(_, room)| room < reach) {
            for corner in &particle.form.hull {
                let arm = particle.transform().apply_to_offset(corner.center);
                contact.add_point(
                    arm,
                    normal,
                    corner.radius * particle.scale() - arm.dot(normal) - room,
                );
            }
        }
    }
}

fn press_on_barriers(
    barriers: &SampledDistance,
    particle: &Particle,
    distance: f64,
    contact: &mut Contact,
) {
    let form = particle.form;
    let center = particle.center();
    if !barriers.may_be_within(center, particle.radius() + distance) {
        return;
    }
    let reach = distance + form.point_radius * particle.scale();
    for (group, bounds) in form.stretch_bounds.iter().enumerate() {
        let radii = bounds.radii.to_array();
        for (lane, middle) in arms(particle, bounds.centers).enumerate() {
            if barriers.at(center + middle).0 > reach + f64::from(radii[lane]) * particle.scale() {
                continue;
            }
            for arm in form
                .stretch(4 * group + lane)
                .iter()
                .flat_map(|&points| arms(particle, points))
            {
                let (distance, normal) = barriers.at(center + arm);
                contact.add_point(arm, normal, reach - distance);
            }
        }
    }
}

fn press_art_on(
    cleared: &SampledDistance,
    particle: &Particle,
    distance: f64,
    contact: &mut Contact,
) {
    let center = particle.center();
    if !cleared.may_be_within(
        center,
        particle.form.hull_radius * particle.scale() + distance,
    ) {
        return;
    }
    for &point in &particle.form.art_points {
        let arm = particle.transform().apply_to_offset(point);
        let (room, normal) = cleared.at(center + arm);
        contact.add_point(arm, normal, distance - room);
    }
}

/// From a particle's centre to these points of its form.
fn arms(particle: &Particle, points: Quad) -> impl Iterator<Item = Point> {
    let points = points.x.to_array().into_iter().zip(points.y.to_array());
    let used = points.take_while(|&(x, _)| x < UNUSED);
    used.map(|(x, y)| {
        particle
            .transform()
            .apply_to_offset(Point::new(x.into(), y.into()))
    })
}
