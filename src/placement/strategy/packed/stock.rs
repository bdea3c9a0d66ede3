//! The sprites that a packing draws on, and which of them comes next.

use super::sites::Sites;
use crate::geometry::Point;
use crate::layout::Placement;
use crate::placement::generator::Throw;
use crate::placement::strategy::request::Request;
use crate::placement::stream::Stream;
use crate::placement::variant::Variant;
use crate::relax::soft::{Particle, Surroundings};
use crate::world::World;

/// A sprite that fits nowhere in this many throws is left out, or it would never stop pressing.
const TRIAL_THROWS: usize = 4000;

/// One sprite that was drawn from a quota.
#[derive(Clone, Copy)]
pub struct Drawn {
    pub quota: usize,
    /// At the origin, and not grown.
    pub placement: Placement,
}

pub struct Stock<'s> {
    surroundings: &'s Surroundings<'s>,
    request: Request<'s>,
    /// What each quota should have, relative to the others.
    weights: Vec<f64>,
    /// How many of each quota are kept from an earlier layout; none unless it is a fill.
    kept: Vec<u64>,
    streams: Vec<Stream>,
    /// By the tag of its particle.
    drawn: Vec<Drawn>,
}

impl<'s> Stock<'s> {
    pub fn new(
        world: &World,
        request: Request<'s>,
        surroundings: &'s Surroundings<'s>,
        sites: &Sites,
    ) -> Self {
        let mut stock = Self {
            surroundings,
            request,
            weights: Vec::new(),
            kept: vec![0; request.quotas.len()],
            streams: request
                .quotas
                .iter()
                .map(|quota| quota.stream.branch("packed"))
                .collect(),
            drawn: Vec::new(),
        };
        for (index, quota) in request.quotas.iter().enumerate() {
            let weight = if request.count.is_some() {
                quota.count as f64
            } else {
                quota.fraction
            };
            let is_usable =
                weight > 0.0 && (request.plan.grows || stock.fits_somewhere(world, index, sites));
            stock.weights.push(if is_usable { weight } else { 0.0 });
        }
        if request.count.is_none() {
            for quota in world
                .placements_of(request.domain.layer)
                .filter_map(|kept| request.quota_of(kept))
            {
                stock.kept[quota] += 1;
            }
        }
        stock
    }

    /// The most that may be drawn.
    pub fn limit(&self) -> usize {
        match self.request.count {
            Some(_) => self.weights.iter().sum::<f64>() as usize,
            None if self.weights.iter().all(|&weight| weight == 0.0) => 0,
            None => crate::limits::PLACEMENTS as usize,
        }
    }

    pub fn drawn(&self, particle: &Particle) -> Drawn {
        self.drawn[particle.tag as usize]
    }

    /// `count` more particles, at the origin, for the quotas that the `present` ones leave most
    /// short (the Sainte-Laguë method).
    pub fn draw(&mut self, present: &[Particle], count: usize, growth: f64) -> Vec<Particle<'s>> {
        let mut counts = self.counts(present);
        let mut particles = Vec::new();
        for _ in 0..count {
            let usable = (0..counts.len()).filter(|&quota| self.weights[quota] > 0.0);
            let Some(quota) = usable.min_by(|&a, &b| {
                self.surplus(&counts, a, 0.5)
                    .total_cmp(&self.surplus(&counts, b, 0.5))
            }) else {
                break;
            };
            counts[quota] += 1;
            let stream = &mut self.streams[quota];
            let placement = self.request.quotas[quota].placement(Variant::new(stream.word()));
            let mut particle = self.surroundings.particle(&placement);
            particle.shyness = 2.0 * stream.fraction() - 1.0;
            particle.tag = self.drawn.len() as u32;
            particle.scale_to(placement.pose.scale * growth);
            self.drawn.push(Drawn { quota, placement });
            particles.push(particle);
        }
        particles
    }

    /// For each quota, how many to take out so that `count` fewer are still in their ratio.
    pub fn to_take_out(&self, present: &[Particle], count: usize) -> Vec<u64> {
        let mut counts = self.counts(present);
        let mut taken = vec![0; counts.len()];
        for _ in 0..count {
            let stocked = (0..counts.len()).filter(|&quota| counts[quota] > self.kept[quota]);
            let fullest = stocked.max_by(|&a, &b| {
                self.surplus(&counts, a, -0.5)
                    .total_cmp(&self.surplus(&counts, b, -0.5))
            });
            if let Some(quota) = fullest {
                counts[quota] -= 1;
                taken[quota] += 1;
            }
        }
        taken
    }

    fn counts(&self, present: &[Particle]) -> Vec<u64> {
        let mut counts = self.kept.clone();
        for particle in present {
            counts[self.drawn(particle).quota] += 1;
        }
        counts
    }

    /// A quota's count, with `half` a sprite more, over its weight.
    fn surplus(&self, counts: &[u64], quota: usize, half: f64) -> f64 {
        (counts[quota] as f64 + half) / self.weights[quota]
    }

    fn fits_somewhere(&self, world: &World, index: usize, sites: &Sites) -> bool {
        let quota = &self.request.quotas[index];
        let mut stream = quota.stream.branch("trial");
        // Kept sprites and tight regions leave spots that throws seldom find, but walls never do.
        let middle: Point = self.request.domain.support.frame().center();
        (0..TRIAL_THROWS).any(|throw| {
            let point = if throw % 8 == 7 {
                middle
            } else {
                sites.points[stream.below(sites.points.len())]
            };
            let throw = Throw {
                point,
                variant: Variant::new(stream.word()),
                index: 0,
            };
            let anchor = world.body(quota.sprite).outer.center;
            let (placement, density) = self.request.domain.pose(world, quota, anchor, throw);
            density > 0.0 && world.admits(&placement, &mut 0)
        })
    }
}
