//! Which particle goes where, if a field picks the scales, or kinds gather or mix.

use super::sites::Sites;
use super::stock::Stock;
use crate::field::Stands;
use crate::geometry::Point;
use crate::placement::deck::{Deck, Neighbours, mix, sameness};
use crate::placement::strategy::request::Request;
use crate::placement::strategy::steering::is_picky;
use crate::placement::variant::Variant;
use crate::relax::soft::{Particle, System};
use crate::world::World;

/// How the kinds lie among each other.
pub enum Arrangement {
    /// As they pack best. Kinds of one shape are dealt out afterwards.
    Free,
    Gathered(Box<Stands>),
    Mixed,
}

impl Arrangement {
    pub fn of(world: &World, request: Request) -> Self {
        match request.stands(world) {
            _ if !is_picky(world, request) => Self::Free,
            Some(stands) => Self::Gathered(Box::new(stands)),
            None => Self::Mixed,
        }
    }

    /// Puts each particle on a site, so that each has the room for its radius and `half_gap` more.
    pub fn scatter(&self, particles: &mut [Particle], half_gap: f64, sites: &Sites, stock: &Stock) {
        let sites = fewer_where_larger(sites, stock.request, mean_radius(particles), half_gap);
        let Self::Gathered(stands) = self else {
            return put_on(&sites, particles.iter_mut().collect(), half_gap);
        };
        let members = &stock.request.plan.members;
        let mut groups: Vec<Vec<_>> = members.iter().map(|_| Vec::new()).collect();
        let mut areas = vec![0.0; groups.len()];
        for particle in particles {
            let member = stock.member_of(particle);
            areas[member] += room_for(particle, half_gap);
            groups[member].push(particle);
        }
        let territories = sites.split(&areas, |site| stands.rank(site));
        for (group, territory) in groups.into_iter().zip(territories) {
            put_on(&territory, group, half_gap);
        }
    }

    /// If kinds mix, swaps particles until neighbours differ. Settling then makes room for them.
    pub fn mix(&self, system: &mut System, stock: &Stock) {
        if !matches!(self, Self::Mixed) {
            return;
        }
        let topology = system.model.topology;
        let particles = system.moving_mut();
        let centers: Vec<Point> = particles.iter().map(Particle::center).collect();
        let mut deck = Deck {
            cards: particles.iter().map(|one| stock.member_of(one)).collect(),
            fixed: 0,
            exchange: &mut |a, b| {
                particles.swap(a, b);
                particles[a].move_to(centers[a]);
                particles[b].move_to(centers[b]);
                true
            },
        };
        mix(&mut deck, &Neighbours::new(&centers, topology), sameness);
    }
}

pub fn mean_radius(particles: &[Particle]) -> f64 {
    particles.iter().map(Particle::radius).sum::<f64>() / particles.len() as f64
}

/// The sites, weighted by how many fit there of sprites that have this radius at their usual scale.
fn fewer_where_larger(sites: &Sites, request: Request, radius: f64, half_gap: f64) -> Sites {
    let quota = request.largest();
    sites.weighted(|site| {
        let Some(usual_scale) = quota.usual_scale else {
            return 1.0;
        };
        let own_radius = radius * quota.scale_at(site, Variant::FIRST) / usual_scale;
        ((own_radius + half_gap) * (own_radius + half_gap)).recip()
    })
}

fn put_on(sites: &Sites, particles: Vec<&mut Particle>, half_gap: f64) {
    let areas: Vec<f64> = particles
        .iter()
        .map(|one| room_for(one, half_gap))
        .collect();
    for (particle, site) in particles.into_iter().zip(sites.share_out(&areas)) {
        particle.move_to(site);
    }
}

/// In proportion to the area that it takes.
fn room_for(particle: &Particle, half_gap: f64) -> f64 {
    (particle.radius() + half_gap) * (particle.radius() + half_gap)
}
