//! A layer's sprites as soft particles, and the ways to add, remove and resize them.

use super::arrangement::Arrangement;
use super::hop::Hopper;
use super::sites::Sites;
use super::stock::Stock;
use crate::geometry::{HALF_DIAGONAL, Steps};
use crate::placement::strategy::request::Request;
use crate::placement::strategy::steering::is_picky;
use crate::placement::variant::Variant;
use crate::relax::soft::{Model, Strain, Surroundings, System};
use crate::world::World;

/// In units: the padding that makes up for the errors of soft shapes.
const SOFT_TOLERANCE: f64 = 0.008;
/// In units: rounding to a snap that moves a sprite farther than this is not made up for by padding.
const COARSE_ROUNDING: f64 = 0.25;
/// The significant digits of the factor that sprites grow by.
const GROWTH_DIGITS: u32 = 5;
/// A mask's darker greys thin no more than this one.
const LEAST_DENSITY: f64 = 0.02;
/// In units: the radius that a particle takes up where a mask is white.
const USUAL_RADIUS: f64 = 0.9;

pub struct Packer<'p> {
    pub request: Request<'p>,
    pub system: System<'p>,
    pub stock: Stock<'p>,
    pub hopper: Hopper,
    /// A first guess at the number of sprites.
    pub expected: usize,
    /// The farthest that rounding to the snap moves a sprite, as far as padding makes up for it.
    pub rounding: f64,
    pub is_coarse: bool,
    /// The factor on every scale.
    pub growth: f64,
    pub most_growth: f64,
    /// From 0 to 1: how fully a mask's greys keep sprites apart.
    pub thinning: f64,
    pub arrangement: Arrangement,
}

impl<'p> Packer<'p> {
    /// It holds no sprites yet. None if there is nothing to place, or nowhere to place it.
    pub fn new(
        world: &World,
        request: Request<'p>,
        surroundings: &'p Surroundings<'p>,
        model: &'p Model<'p>,
        expected: f64,
    ) -> Option<Self> {
        let largest = request.largest();
        let sites = Sites::new(
            world,
            request,
            expected,
            &mut largest.stream.branch("sites"),
        );
        if sites.points.is_empty() {
            return None;
        }
        let stock = Stock::new(world, request, surroundings, &sites);
        let particles = surroundings.fixed_particles(world.placements().iter());
        let unit = surroundings.extent.unit;
        let full_rounding = HALF_DIAGONAL * request.domain.steps.step();
        let rounding = full_rounding.min(COARSE_ROUNDING * unit);
        let expected = (expected.ceil() as usize).min(stock.limit());
        (expected > 0).then(|| Self {
            request,
            system: System {
                model,
                fixed: particles.len(),
                particles,
                padding: 0.0,
                tolerance: SOFT_TOLERANCE * unit + rounding,
                unit,
            },
            stock,
            hopper: Hopper {
                // A hop to another turn would lose what `align` or `wobble` added.
                turns: if largest.is_tilted && !request.plan.turns_freely() {
                    largest.turns.first_only()
                } else {
                    largest.turns
                },
                only_turns: largest.is_scaled_by_field() || is_picky(world, request),
                sites,
                stream: largest.stream.branch("hops"),
            },
            expected,
            rounding,
            is_coarse: rounding < full_rounding,
            growth: 1.0,
            most_growth: growth_of_kept(world, request).unwrap_or(f64::MAX),
            arrangement: Arrangement::of(world, request),
            thinning: if request.domain.has_greys() { 1.0 } else { 0.0 },
        })
    }

    pub fn count(&self) -> usize {
        self.system.moving().len()
    }

    /// About how much of the distance between neighbours is sprite, and not gap or padding.
    pub fn diameter(&self) -> f64 {
        let radii: f64 = self.system.moving().iter().map(|one| one.radius()).sum();
        2.0 * self.system.unit.min(radii / self.count() as f64)
    }

    /// False if the layer's sprites may overlap, and are only spread.
    pub fn must_fit(&self) -> bool {
        self.request.domain.forbids_overlap()
    }

    /// Adds sprites in the widest holes, or takes out the most pressed. Kinds stay in their ratio.
    pub fn set_count(&mut self, count: usize) {
        let present = self.count();
        if count > present {
            let moving = self.system.moving();
            let particles = self.stock.draw(moving, count - present, self.growth);
            self.hopper.insert(&mut self.system, particles);
            self.follow_fields();
        } else if count < present {
            let mut due = self
                .stock
                .to_take_out(self.system.moving(), present - count);
            let mut taken = most_pressed_first(&self.system.strains());
            taken.retain(|&position| {
                let quota = self.stock.drawn(&self.system.moving()[position]).quota;
                let is_due = due[quota] > 0;
                due[quota] -= u64::from(is_due);
                is_due
            });
            self.system.remove(&taken);
        }
    }

    /// The positions of the particles that are pressed more than `depth` into another or into the
    /// container. Of neighbours it gives only the worst, since taking that out may free the rest.
    pub fn stuck(&mut self, depth: f64) -> Vec<usize> {
        let strains = self.system.strains();
        if strains.iter().all(|strain| strain.deepest <= depth) {
            return Vec::new();
        }
        let neighbours = self.system.neighbours();
        let system = &self.system;
        let mut is_spared = vec![false; system.particles.len()];
        let mut stuck = Vec::new();
        for position in most_pressed_first(&strains) {
            if strains[position].deepest > depth && !is_spared[system.fixed + position] {
                stuck.push(position);
                let particle = &system.moving()[position];
                let reach = particle.radius() + neighbours.widest_distance + system.unit;
                neighbours.each_near(particle.center(), reach, |other, _| is_spared[other] = true);
            }
        }
        stuck
    }

    pub fn grow_to(&mut self, growth: f64) {
        self.growth = Steps::significant(growth, GROWTH_DIGITS).round(growth);
        for particle in self.system.moving_mut() {
            particle.scale_to(self.stock.drawn(particle).placement.pose.scale * self.growth);
        }
        self.follow_fields();
    }

    /// Gives the particles what the layer's fields have for them where they now are.
    pub fn follow_fields(&mut self) {
        self.update_scales();
        self.update_halos();
    }

    /// Only a field's scales change as particles move.
    pub fn update_scales(&mut self) {
        if !self.request.largest().is_scaled_by_field() {
            return;
        }
        let topology = self.system.model.topology;
        for particle in self.system.moving_mut() {
            let pivot = topology.home(particle.transform().apply(particle.form.pivot));
            let quota = &self.request.quotas[self.stock.drawn(particle).quota];
            let scale = quota.scale_at(pivot, Variant::FIRST);
            self.stock.rescale(particle, scale);
            particle.scale_to(scale * self.growth);
        }
    }

    /// Gives each particle the halo that makes its room inversely as large as the mask's density.
    fn update_halos(&mut self) {
        let mask = self.request.plan.mask.as_ref();
        let Some(mask) = mask.filter(|_| self.request.domain.has_greys()) else {
            return;
        };
        let radius = USUAL_RADIUS * self.thinning * self.system.unit / mask.peak().sqrt();
        let topology = self.system.model.topology;
        for particle in self.system.moving_mut() {
            let pivot = topology.home(particle.transform().apply(particle.form.pivot));
            let density = mask.at(pivot) / mask.peak();
            if density > 0.0 {
                particle.halo = radius * (1.0 / density.max(LEAST_DENSITY).sqrt() - 1.0);
            }
        }
    }
}

/// The factor that the layer's kept sprites were grown by, which new ones must not outgrow.
fn growth_of_kept(world: &World, request: Request) -> Option<f64> {
    let plan = request.plan;
    let mut grown = 0.0;
    let mut plain = 0.0;
    for kept in world.placements_of(request.domain.layer) {
        if let Some(member) = plan.members.iter().find(|one| one.sprite == kept.sprite) {
            grown += kept.pose.scale;
            let field = plan.variation.scale_by.as_ref();
            plain += member.scale
                * plan
                    .scale
                    .at(field.map_or(0.5, |field| field.at(kept.pose.at)));
        }
    }
    (plain > 0.0).then(|| grown / plain)
}

fn most_pressed_first(strains: &[Strain]) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..strains.len()).collect();
    positions.sort_by(|&a, &b| strains[b].energy.total_cmp(&strains[a].energy));
    positions
}
