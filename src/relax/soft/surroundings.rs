//! A layer's rules and the sprites that are already there, as the soft particles feel them.

use std::collections::BTreeMap;

use super::container::{Container, Fence, FencedPoint};
use super::form::Form;
use super::model::{Model, Turning};
use super::particle::Particle;
use super::sampled_distance::SampledDistance;
use crate::field::{Field, outline_unless_all};
use crate::geometry::{Collider, Point, Pose, Posed, Rect, Region, Shape};
use crate::layout::Placement;
use crate::limits;
use crate::monitor::Cancel;
use crate::world::{Barrier, BarrierKind, Confined, Discs, Group, Near, NearTarget, Rule, World};

/// Cells of a sampled distance along one unit.
const CELLS_PER_UNIT: f64 = 10.0;
/// Distances are worked out to this many units past the largest sprite.
const FARTHEST: f64 = 4.0;
/// A search goes this many times as far as its answer is trusted.
const BEYOND: f64 = 1.01;
/// The search for a distance starts within this many units.
const FIRST_REACH: f64 = 0.5;

/// In units: a sprite with its pivot this near to freed land most likely touches it.
const FRINGE: f64 = 0.4;

/// In units: about how far apart the rows of a packing are.
const ROW_PITCH: f64 = 1.7;

/// Where a layer's particles move, and how large they are.
#[derive(Clone, Copy)]
pub struct Extent {
    pub frame: Rect,
    /// About the radius of the room that one has.
    pub unit: f64,
    pub largest_diameter: f64,
}

pub struct Surroundings<'s> {
    world: &'s World<'s>,
    layer: u16,
    pub extent: Extent,
    /// One for each of the setup's sprites that is in use.
    forms: BTreeMap<u16, Form>,
    corners: Vec<Corners>,
}

/// Corners of barriers that lie together. They would poke between the points of a sprite's outline,
/// so they are tested against its inside too.
struct Corners {
    form: Form,
    center: Point,
    gap: f64,
}

impl<'s> Surroundings<'s> {
    /// For the sprites that are placed, and those that are `coming`.
    pub fn new(world: &'s World<'s>, layer: u16, coming: &[u16], extent: Extent) -> Self {
        let mut forms = BTreeMap::new();
        let placed = world.placements().iter().map(|placement| &placement.sprite);
        for &sprite in placed.chain(coming) {
            let stored = &world.setup.sprites[usize::from(sprite)];
            forms
                .entry(sprite)
                .or_insert_with(|| Form::of_sprite(stored, world.body(sprite)));
        }
        let mut surroundings = Self {
            world,
            layer,
            extent,
            forms,
            corners: Vec::new(),
        };
        surroundings.corners = surroundings
            .barriers()
            .flat_map(|barrier| surroundings.corners_of(barrier))
            .collect();
        surroundings
    }

    /// Pivots keep off the black of a `mask`.
    pub fn model<'m>(
        &'m self,
        turning: Turning,
        mask: Option<&Field>,
        cancel: &'m Cancel,
    ) -> Model<'m> {
        let mut fences = Vec::new();
        let setup = self.world.setup;
        let mut walls = setup
            .canvas_of(&setup.layers[usize::from(self.layer)])
            .walls();
        let mut cleared_layers = Vec::new();
        for rule in self.world.rules(self.layer) {
            match rule {
                Rule::Near(near) => fences.push(self.fence_near(near)),
                Rule::Along(along) => fences.push(Fence {
                    point: FencedPoint::Pivot,
                    distance: self.sampled(|point| along.depth(point)),
                }),
                Rule::Overhang(overhang) => {
                    walls = walls.grown(limits::LENGTH);
                    fences.push(Fence {
                        point: FencedPoint::Ragged(ROW_PITCH * self.extent.unit),
                        distance: self.sampled(|point| overhang.depth(point)),
                    });
                }
                Rule::Confined(confined) => fences.push(self.fence_within(confined)),
                Rule::ClearOf(rule) if rule.layer != self.layer => cleared_layers.push(rule.layer),
                _ => {}
            }
        }
        fences.extend(mask.and_then(|mask| self.fence_of(mask)));
        let cleared = self
            .barriers()
            .filter(|one| one.kind == BarrierKind::Cleared);
        Model {
            topology: self.world.index.topology,
            container: Container {
                walls,
                barriers: self.distance_to_all(self.barriers().collect(), cleared_layers.clone()),
                cleared: self.distance_to_all(cleared.collect(), cleared_layers),
                fences,
            },
            turning,
            upright: None,
            cancel,
        }
    }

    /// A placement as a particle, with the gaps that the layer keeps from it.
    pub fn particle(&self, placement: &Placement) -> Particle<'_> {
        let setup = self.world.setup;
        let form = &self.forms[&placement.sprite];
        let center = self
            .world
            .index
            .topology
            .home(setup.transform(placement).apply(form.centroid));
        let own_layer = &setup.layers[usize::from(self.layer)];
        let mut particle = Particle::new(
            form,
            Pose {
                at: center,
                ..placement.pose
            },
        );
        particle.gap = match own_layer.gap_to_layer(setup.layer(placement)) {
            Some(gap) => gap,
            // Even sprites that may overlap are spread evenly.
            None if placement.layer == self.layer => 0.0,
            None => f64::NEG_INFINITY,
        };
        particle.picture = self.world.index.picture(placement.sprite) as u32;
        particle.same_gap = setup.layer(placement).same_gap;
        particle
    }

    /// The particles that stay where they are: those of these placements that are in the way, and
    /// the corners of barriers.
    pub fn fixed_particles<'p>(
        &self,
        placements: impl Iterator<Item = &'p Placement>,
    ) -> Vec<Particle<'_>> {
        let has_same_gap = self.world.index.widest_same_gap() > 0.0;
        let placed = placements.map(|placement| self.particle(placement));
        let mut fixed: Vec<Particle> = placed
            .filter(|one| one.gap.is_finite() || has_same_gap)
            .collect();
        for corners in &self.corners {
            let mut particle = Particle::new(&corners.form, Pose::at(corners.center));
            particle.gap = corners.gap;
            particle.is_wall = true;
            fixed.push(particle);
        }
        fixed
    }

    fn barriers(&self) -> impl Iterator<Item = &'s Barrier> + use<'s> {
        self.world.rules(self.layer).iter().flat_map(Rule::barriers)
    }

    /// The distance to spare from these barriers and the art of these layers; none without any.
    fn distance_to_all(
        &self,
        barriers: Vec<&'s Barrier>,
        layers: Vec<u16>,
    ) -> Option<SampledDistance<'s>> {
        if barriers.is_empty() && layers.is_empty() {
            return None;
        }
        let world = self.world;
        let farthest = self.farthest();
        let unit = self.extent.unit;
        Some(self.sampled(move |point| {
            let to_barriers = barriers
                .iter()
                .map(|one| distance_to(&one.region, point, unit, farthest + one.gap) - one.gap);
            let to_layers = layers
                .iter()
                .map(|&layer| distance_to_art(world, layer, point, farthest));
            to_barriers.chain(to_layers).fold(farthest, f64::min)
        }))
    }

    /// How far from a particle's centre anything may matter.
    fn farthest(&self) -> f64 {
        self.extent.largest_diameter + FARTHEST * self.extent.unit
    }

    /// All that particles may reach.
    fn area(&self) -> Rect {
        self.extent.frame.grown(self.farthest())
    }

    fn sampled<'e>(&self, exact: impl Fn(Point) -> f64 + Sync + 'e) -> SampledDistance<'e> {
        SampledDistance::new(self.area(), self.extent.unit / CELLS_PER_UNIT, exact)
    }

    fn corners_of(&self, barrier: &Barrier) -> Vec<Corners> {
        let area = self.area().grown(barrier.gap);
        let topology = self.world.index.topology;
        // By the square of the canvas that they lie in, and by their radius.
        let mut groups: BTreeMap<([i64; 2], u64), Vec<Point>> = BTreeMap::new();
        barrier.region.any(area, |part| {
            // A wider curve is blunt enough for the sprite's own points to find it.
            if part.radius() < self.extent.unit {
                for corner in corners(part.shape).map(|corner| part.transform.apply(corner)) {
                    if area.contains(corner) && topology.home(corner) == corner {
                        let square = [corner.x, corner.y]
                            .map(|value| (value / self.extent.unit).floor() as i64);
                        groups
                            .entry((square, part.radius().to_bits()))
                            .or_default()
                            .push(corner);
                    }
                }
            }
            false
        });
        let groups = groups.into_iter().map(|((_, radius), points)| {
            let center = Rect::enclosing(points.iter().copied()).center();
            let offsets: Vec<Point> = points.iter().map(|&point| point - center).collect();
            Corners {
                form: Form::of_points(&offsets, f64::from_bits(radius)),
                center,
                gap: barrier.gap,
            }
        });
        groups.collect()
    }

    fn fence_within(&self, confined: &'s Confined) -> Fence<'s> {
        let unit = self.extent.unit;
        let farthest = self.farthest();
        let distance = self.sampled(move |point| {
            let depth_in = |region| -distance_to(region, point, unit, farthest);
            let freed = &confined.freed;
            let in_open = match &confined.open {
                Some(open) if !freed.is_unbounded() => {
                    let barriers = freed.barriers.iter();
                    let in_barriers = barriers.map(|one| depth_in(&one.region) + one.gap);
                    let past_walls = freed.walls.map(|walls| -walls.depth(point));
                    let in_freed = in_barriers
                        .chain(past_walls)
                        .map(|depth| depth + FRINGE * unit);
                    in_freed.fold(depth_in(open), f64::max)
                }
                _ => farthest,
            };
            in_open.min(-depth_in(&confined.closed))
        });
        Fence {
            point: FencedPoint::Pivot,
            distance,
        }
    }

    fn fence_near(&self, near: &'s Near) -> Fence<'s> {
        let world = self.world;
        let unit = self.extent.unit;
        let farthest = near.within + self.farthest();
        let distance = self.sampled(move |point| {
            near.within
                - match near.target {
                    NearTarget::Region(ref region) => distance_to(region, point, unit, farthest),
                    NearTarget::Layer(layer) => distance_to_layer(world, layer, point, farthest),
                }
        });
        Fence {
            point: FencedPoint::Any,
            distance,
        }
    }

    fn fence_of(&self, mask: &Field) -> Option<Fence<'s>> {
        let rings = outline_unless_all(mask)?;
        let allowed = Region::new(&[Collider::Outline { rings }], &[Point::ZERO]);
        let unit = self.extent.unit;
        let farthest = self.farthest();
        let topology = self.world.index.topology;
        let distance =
            self.sampled(move |point| -distance_to(&allowed, topology.home(point), unit, farthest));
        Some(Fence {
            point: FencedPoint::Pivot,
            distance,
        })
    }
}

fn corners(shape: &Shape) -> impl Iterator<Item = Point> {
    let ends = if shape.is_polygon() { 1 } else { 2 };
    shape
        .edges()
        .items()
        .iter()
        .flat_map(move |edge| [edge.a, edge.b].into_iter().take(ends))
}

/// The signed distance to a region, up to `farthest` either way. A short search is much quicker,
/// so it widens step by step.
fn distance_to(region: &Region, point: Point, unit: f64, farthest: f64) -> f64 {
    let mut reach = FIRST_REACH * unit;
    loop {
        let mut least = reach;
        region.any(Rect::around(point, reach), |part| {
            least = least.min(
                -part
                    .shape
                    .depth_within(part.transform.undo(point), reach * BEYOND),
            );
            false
        });
        if least.abs() < reach || reach >= farthest {
            return least;
        }
        reach = farthest.min(3.0 * reach);
    }
}

/// The signed distance to a layer's colliders, up to `farthest`.
fn distance_to_layer(world: &World, layer: u16, point: Point, farthest: f64) -> f64 {
    let mut least = farthest;
    world.index.any(
        Group::Layer(layer),
        Discs::outer_only(point, farthest),
        &mut 0,
        |id, shift| {
            let collider = world.index.collider_of(id).shifted(shift);
            let Discs { center, outer, .. } = collider.discs();
            if center.distance(point) - outer < least {
                let depth = collider.body.shape.depth(collider.transform.undo(point));
                least = least.min(-depth * collider.transform.scale);
            }
            false
        },
    );
    least
}

/// The signed distance to a layer's art, up to `farthest`.
fn distance_to_art(world: &World, layer: u16, point: Point, farthest: f64) -> f64 {
    let index = &world.index;
    let search = Discs::outer_only(point, farthest + index.farthest_art(layer));
    let mut least = farthest;
    index.any(Group::Layer(layer), search, &mut 0, |id, shift| {
        let Posed { shape, transform } = index.art_of(id).shifted(shift);
        least = least.min(-shape.depth(transform.undo(point)) * transform.scale);
        false
    });
    least
}
