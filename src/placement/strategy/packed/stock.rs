//! The sprites that a packing draws on.

use super::dealer::Dealer;
use super::sites::Sites;
use crate::layout::Placement;
use crate::limits;
use crate::placement::generator::Throw;
use crate::placement::quota::Quota;
use crate::placement::strategy::request::Request;
use crate::placement::stream::Stream;
use crate::placement::variant::Variant;
use crate::relax::soft::{Particle, Surroundings};
use crate::world::World;

/// A sprite that fits nowhere in this many throws is left out, or it would never stop pressing.
const TRIAL_THROWS: usize = 4000;
/// One in this many goes to the middle, the only spot for a sprite as large as the canvas.
const THROWS_PER_MIDDLE: usize = 8;

/// One sprite that was drawn from a quota.
#[derive(Clone, Copy)]
pub struct Drawn {
    pub quota: usize,
    /// At the origin, and not grown.
    pub placement: Placement,
}

pub struct Stock<'s> {
    surroundings: &'s Surroundings<'s>,
    pub request: Request<'s>,
    /// As it is before any sprite is drawn.
    dealer: Dealer,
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
        let quotas = request.quotas;
        let mut weights = Vec::new();
        for quota in quotas {
            let weight = request.count.map_or(quota.fraction, |_| quota.count as f64);
            let is_usable = weight > 0.0
                && (request.plan.grows || fits_somewhere(world, request, quota, sites));
            weights.push(if is_usable { weight } else { 0.0 });
        }
        // The quotas of a count are already less what is kept.
        let mut kept = vec![0; quotas.len()];
        if request.count.is_none() {
            let placements = world.placements_of(request.domain.layer);
            for quota in placements.filter_map(|placement| request.quota_of(placement)) {
                kept[quota] += 1;
            }
        }
        Self {
            surroundings,
            request,
            dealer: Dealer::new(quotas, &weights, &kept),
            streams: quotas
                .iter()
                .map(|quota| quota.stream.branch("packed"))
                .collect(),
            drawn: Vec::new(),
        }
    }

    /// The most that may be drawn.
    pub fn limit(&self) -> usize {
        let total_weight = self.dealer.total_weight();
        if self.request.count.is_some() || total_weight == 0.0 {
            total_weight as usize
        } else {
            limits::PLACEMENTS as usize
        }
    }

    pub fn drawn(&self, particle: &Particle) -> Drawn {
        self.drawn[particle.tag as usize]
    }

    /// The index of a particle's sprite among the plan's members.
    pub fn member_of(&self, particle: &Particle) -> usize {
        self.request.quotas[self.drawn(particle).quota].member
    }

    /// Changes the scale that a particle has before it is grown.
    pub fn rescale(&mut self, particle: &Particle, scale: f64) {
        self.drawn[particle.tag as usize].placement.pose.scale = scale;
    }

    /// `count` more particles, at the origin, for the quotas that the `present` ones leave most short.
    pub fn draw(&mut self, present: &[Particle], count: usize, growth: f64) -> Vec<Particle<'s>> {
        let mut dealer = self.dealer_after(present);
        let quotas = std::iter::from_fn(|| dealer.deal()).take(count);
        quotas.map(|quota| self.draw_from(quota, growth)).collect()
    }

    /// For each quota, how many to take out so that `count` fewer are still in their ratio.
    pub fn to_take_out(&self, present: &[Particle], count: usize) -> Vec<u64> {
        let mut dealer = self.dealer_after(present);
        let mut taken = vec![0; self.streams.len()];
        for quota in std::iter::from_fn(|| dealer.take_back()).take(count) {
            taken[quota] += 1;
        }
        taken
    }

    fn dealer_after(&self, present: &[Particle]) -> Dealer {
        let mut dealer = self.dealer.clone();
        for particle in present {
            dealer.add(self.drawn(particle).quota);
        }
        dealer
    }

    fn draw_from(&mut self, quota: usize, growth: f64) -> Particle<'s> {
        let stream = &mut self.streams[quota];
        let mut placement = self.request.quotas[quota].placement(Variant::new(stream.word()));
        if let Some(scale) = self.request.quotas[quota].usual_scale {
            placement.pose.scale = scale;
        }
        let mut particle = self.surroundings.particle(&placement);
        particle.shyness = 2.0 * stream.fraction() - 1.0;
        particle.tag = self.drawn.len() as u32;
        particle.scale_to(placement.pose.scale * growth);
        self.drawn.push(Drawn { quota, placement });
        particle
    }
}

fn fits_somewhere(world: &World, request: Request, quota: &Quota, sites: &Sites) -> bool {
    let mut stream = quota.stream.branch("trial");
    let middle = request.domain.support.frame().center();
    let anchor = world.body(quota.sprite).outer.center;
    (1..=TRIAL_THROWS).any(|number| {
        let point = if number % THROWS_PER_MIDDLE == 0 {
            middle
        } else {
            sites.points[stream.below(sites.points.len())]
        };
        let throw = Throw {
            point,
            variant: Variant::new(stream.word()),
            index: 0,
        };
        let (placement, density) = request.domain.pose(world, quota, anchor, throw);
        density > 0.0 && world.admits(&placement, &mut 0)
    })
}
