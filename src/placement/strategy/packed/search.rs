//! The search for a tight, even packing.
//!
//! Sprites start as specks with a wide padding, and swell to their size while it shrinks, so none
//! lies across another. Rounds follow. In each they are squeezed hard and hop to where they are
//! pressed less; then they are eased until they barely touch, which shows how much padding is to
//! spare. That is spent on more sprites, or larger ones, or is left as their gaps.
//!
//! Effort only sets the number of rounds, and the best result of any is kept. So more effort is
//! never worse.

use std::f64::consts::PI;

use super::harvest::harvest;
use super::hop::Hopper;
use super::sites::Sites;
use super::stock::Stock;
use super::tune;
use crate::geometry::{HALF_DIAGONAL, Steps};
use crate::layout::Placement;
use crate::placement::strategy::request::Request;
use crate::relax::soft::{Model, Surroundings, System};
use crate::world::World;

/// The significant digits of the factor that sprites grow by.
const GROWTH_DIGITS: u32 = 5;
/// The fractions of their size that sprites swell through.
const SWELLING: [f64; 8] = [0.2, 0.45, 0.62, 0.74, 0.83, 0.9, 0.955, 1.0];
/// Rounding to a snap wider than this many units is not made up for by padding.
const COARSE_SNAP: f64 = 0.25;

/// The best that was found.
pub struct Packing {
    /// For each quota.
    pub placements: Vec<Vec<Placement>>,
    /// The factor on every scale.
    pub growth: f64,
    /// Whether the snap is so coarse that rounding has left holes.
    pub is_coarse: bool,
    count: usize,
    padding: f64,
}

impl Packing {
    pub fn empty() -> Self {
        Self {
            placements: Vec::new(),
            growth: 1.0,
            is_coarse: false,
            count: 0,
            padding: 0.0,
        }
    }
}

pub struct Search<'s, 'w> {
    world: &'s mut World<'w>,
    request: Request<'s>,
    system: System<'s>,
    stock: Stock<'s>,
    sites: Sites,
    expected: usize,
    growth: f64,
    /// From 0 to 1: how fully a mask's greys keep sprites apart.
    thinning: f64,
    best: Packing,
}

impl<'s, 'w> Search<'s, 'w> {
    /// None if there is nothing to place, or nowhere to place it.
    pub fn new(
        world: &'s mut World<'w>,
        request: Request<'s>,
        surroundings: &'s Surroundings<'s>,
        model: &'s Model<'s>,
        expected: f64,
    ) -> Option<Self> {
        let mut stream = request.largest().stream.branch("sites");
        let sites = Sites::new(world, request, expected, &mut stream);
        if sites.points.is_empty() {
            return None;
        }
        let stock = Stock::new(world, request, surroundings, &sites);
        let particles = surroundings.fixed_particles(world.placements().iter());
        let unit = surroundings.extent.unit;
        let rounding = HALF_DIAGONAL * request.domain.steps.step();
        let system = System {
            model,
            fixed: particles.len(),
            particles,
            padding: 0.0,
            tolerance: tune("tol", 0.008) * unit + rounding.min(COARSE_SNAP * unit),
            unit,
        };
        let expected = (expected.ceil() as usize).min(stock.limit());
        let best = Packing {
            is_coarse: rounding > COARSE_SNAP * unit,
            ..Packing::empty()
        };
        (expected > 0).then_some(Self {
            world,
            request,
            system,
            stock,
            sites,
            expected,
            growth: 1.0,
            thinning: 1.0,
            best,
        })
    }

    pub fn run(mut self, progress: &mut dyn FnMut(f64)) -> Packing {
        let t0 = std::time::Instant::now();
        let sites = self.sites.points.clone();
        let mut hopper = Hopper {
            turns: self.request.largest().turns,
            sites: &sites,
            stream: self.request.largest().stream.branch("hops"),
            stats: Default::default(),
        };
        self.start(&mut hopper);
        let rounds = (tune("rounds", 8.0) * self.request.plan.effort).round() as u32;
        let mut hop_time = 0.0;
        for round in 0..=rounds {
            if self.request.cancel.is_cancelled() {
                break;
            }
            progress(f64::from(round) / f64::from(rounds + 1));
            let t = t0.elapsed().as_secs_f64();
            if round > 0 {
                self.squeeze_and_hop(&mut hopper);
            }
            hop_time += t0.elapsed().as_secs_f64() - t;
            let hard = self.system.padding;
            let eased = self.ease();
            self.record(&eased);
            if tune("log", 0.0) > 0.0 {
                eprintln!(
                    "{round} t={:.2} hop={hop_time:.2} n={} eased={} best={} hard={:.4} pad={:.4} growth={:.4}/{}",
                    t0.elapsed().as_secs_f64(),
                    self.system.moving().len(),
                    eased.moving().len(),
                    self.best.count,
                    hard / eased.unit,
                    eased.padding / eased.unit,
                    self.growth,
                    self.best.growth
                );
            }
            if round < rounds {
                self.spend(eased, &mut hopper);
            }
        }
        if tune("log", 0.0) > 0.0 {
            eprintln!("{:.0?}", hopper.stats);
        }
        self.best
    }

    /// Starts over until the number or the size of the sprites is about right.
    fn start(&mut self, hopper: &mut Hopper) {
        const ATTEMPTS: usize = 4;
        const CLOSE_ENOUGH: f64 = 0.04;
        let mut count = self.expected;
        if self.request.plan.grows {
            let area = self
                .request
                .domain
                .mean_occupied(self.world, self.request.quotas, 0.0);
            self.growth = 0.8 * self.system.unit / (area / PI).sqrt();
        }
        for _ in 0..ATTEMPTS {
            let room = self.swell(count, hopper);
            if tune("log", 0.0) > 0.0 {
                eprintln!("start n={count} room={room:.3}");
            }
            if (room * room - 1.0).abs() < CLOSE_ENOUGH {
                return;
            }
            if self.request.plan.grows {
                self.growth *= room;
                continue;
            }
            let fitting = ((count as f64 * room * room) as usize).clamp(1, self.stock.limit());
            if fitting == count || !self.must_fit() {
                return;
            }
            self.system.unit *= (count as f64 / fitting as f64).sqrt();
            count = fitting;
        }
        self.swell(count, hopper);
    }

    /// Puts `count` new specks on the sites and swells them. Gives about how many times their size
    /// there is room for.
    fn swell(&mut self, count: usize, hopper: &mut Hopper) -> f64 {
        self.system.particles.truncate(self.system.fixed);
        let mut particles = self.stock.draw(&[], count, self.growth);
        // They are drawn in turn, which mixes the kinds better than chance. A little shuffling hides the turns.
        let run = tune("run", 6.0) as usize;
        for run in particles.chunks_mut(run) {
            hopper.stream.shuffle(run);
        }
        let unit = self.system.unit;
        let mean_radius = particles.iter().map(|one| one.radius()).sum::<f64>() / count as f64;
        let half_gap = (unit - mean_radius).max(0.0);
        let areas: Vec<f64> = particles
            .iter()
            .map(|one| (one.radius() + half_gap) * (one.radius() + half_gap))
            .collect();
        for (particle, site) in particles.iter_mut().zip(self.sites.share_out(&areas)) {
            particle.move_to(site);
        }
        self.system.particles.extend(particles);
        self.system.padding = 2.0 * unit - self.request.gap();
        let mut last = 0.0;
        let mut room = 1.0;
        let stride = mean_radius.min(unit);
        for fraction in SWELLING {
            self.system.padding -= 2.0 * (fraction - last) * stride * 0.8;
            last = fraction;
            self.set_scales(self.growth * fraction);
            self.system
                .settle(tune("p0", 0.08) * unit, 0.05, tune("e0", 30.0) as u32);
            room = fraction
                + (self.system.padding - tune("d0", 0.04) * unit - self.system.tolerance)
                    / (2.0 * unit);
            if room < fraction - 0.03 && self.must_fit() && self.thinning_is_spent() {
                break;
            }
        }
        self.set_scales(self.growth);
        room.max(0.1)
    }

    fn squeeze_and_hop(&mut self, hopper: &mut Hopper) {
        let pressure = tune("p", 0.15) * self.system.unit;
        let hops = (tune("hops", 0.5)
            * self.system.moving().len().max(tune("minn", 100.0) as usize) as f64)
            as usize;
        self.system.settle(pressure, 0.02, tune("e1", 30.0) as u32);
        for _ in 0..tune("sweeps", 4.0) as usize {
            hopper.sweep(&mut self.system, hops);
            self.update_halos();
            self.system.settle(pressure, 0.02, tune("e2", 20.0) as u32);
        }
    }

    /// A copy of the system in which particles barely touch, without those that are stuck.
    fn ease(&mut self) -> System<'s> {
        const MOST_REMOVALS: usize = 4;
        let mut eased = self.system.clone();
        let light = tune("pl", 0.006) * eased.unit;
        eased.settle(tune("pm", 0.03) * eased.unit, 0.02, tune("e3", 60.0) as u32);
        for _ in 0..MOST_REMOVALS {
            eased.settle(light, tune("prec", 0.01), tune("e4", 150.0) as u32);
            if !self.must_fit() || !self.take_out_stuck(&mut eased, tune("stuck", 5.0) * light) {
                break;
            }
        }
        eased
    }

    /// Takes out the worst of the particles that are caught in another or in the container, by more
    /// than `depth`. Says whether there were any.
    fn take_out_stuck(&self, system: &mut System, depth: f64) -> bool {
        let limit = depth.max(system.padding);
        let strains = system.strains();
        let mut stuck: Vec<usize> = (0..strains.len())
            .filter(|&index| strains[index].deepest > limit)
            .collect();
        stuck.sort_by(|&a, &b| strains[b].energy.total_cmp(&strains[a].energy));
        // One of a pair, or of a crowded corner, may free the rest.
        let neighbours = system.neighbours();
        let mut is_spared = vec![false; system.particles.len()];
        let mut is_taken = vec![false; system.particles.len()];
        for index in stuck.into_iter().map(|index| system.fixed + index) {
            if !is_spared[index] {
                is_taken[index] = true;
                let particle = &system.particles[index];
                let reach = particle.radius() + neighbours.widest_distance + system.unit;
                neighbours.each_near(particle.center(), reach, |other, _| is_spared[other] = true);
            }
        }
        let taken = is_taken.iter().filter(|&&is_taken| is_taken).count();
        if taken == 0 || taken == strains.len() {
            return false;
        }
        let mut is_taken = is_taken.into_iter();
        system.particles.retain(|_| is_taken.next() == Some(false));
        true
    }

    /// Keeps the eased packing if it is the best so far.
    fn record(&mut self, eased: &System<'s>) {
        let mut eased = eased.clone();
        let mut growth = self.growth;
        if self.request.plan.grows {
            for _ in 0..3 {
                let spare = eased.padding - 0.6 * eased.tolerance;
                if spare.abs() < 0.3 * eased.tolerance {
                    break;
                }
                growth *= (1.0 + spare / (2.0 * eased.unit)).clamp(0.8, 1.2);
                eased.padding -= spare;
                self.scale(&mut eased, growth);
                eased.settle(tune("pl", 0.006) * eased.unit, 0.01, 100);
            }
        }
        // Under any pressure some contacts are deep. With a little less padding, none need be.
        let spare = eased.padding;
        eased.padding = (spare - tune("back", 0.005) * eased.unit).max(
            tune("least", 0.003) * eased.unit
                + (eased.tolerance - tune("tol", 0.008) * eased.unit) * 0.5,
        );
        let negligible = 0.001 * eased.unit * 0.001 * eased.unit;
        if (eased.moving().len(), growth, spare)
            > (self.best.count, self.best.growth, self.best.padding)
        {
            eased.relax(&mut |evaluations, energy| {
                evaluations >= tune("e5", 80.0) as u32 || energy < negligible
            });
        }
        eased.padding = spare;
        let mut shrinking = 0.001;
        loop {
            growth = Steps::significant(growth, GROWTH_DIGITS).round(growth);
            let hoped = (eased.moving().len(), growth, eased.padding);
            if hoped <= (self.best.count, self.best.growth, self.best.padding) {
                return;
            }
            let placements = harvest(
                self.world,
                self.request,
                &self.stock,
                eased.moving(),
                growth,
            );
            let count = placements.iter().map(Vec::len).sum();
            if (count, growth, eased.padding)
                > (self.best.count, self.best.growth, self.best.padding)
            {
                self.best = Packing {
                    placements,
                    count,
                    growth,
                    padding: eased.padding,
                    ..self.best
                };
            }
            if !self.request.plan.grows || count == eased.moving().len() || shrinking > 0.3 {
                return;
            }
            growth *= 1.0 - shrinking;
            shrinking *= 2.0;
        }
    }

    /// Spends the padding that the eased system had to spare, or makes up for what it lacked.
    fn spend(&mut self, eased: System<'s>, hopper: &mut Hopper) {
        let spare = (eased.padding - eased.tolerance) / eased.unit;
        let present = eased.moving().len();
        if present < self.system.moving().len() || tune("cycle", 0.0) > 0.0 {
            self.system = eased;
        }
        let mut wanted = self.stock.limit();
        if self.request.plan.grows {
            self.growth *= (1.0 + spare / 2.0).clamp(0.8, 1.2);
            self.system.padding -= spare * self.system.unit;
            self.set_scales(self.growth);
        } else if spare < 0.0 && !self.thinning_is_spent() {
            self.thinning = (self.thinning - 0.25).max(0.0);
        } else if self.must_fit() {
            let fitting = (present as f64 * (1.0 + tune("gain", 1.0) * spare.max(-0.2))) as usize;
            wanted = wanted.min(fitting.max(self.best.count + 1));
        }
        if wanted > present {
            let particles = self
                .stock
                .draw(self.system.moving(), wanted - present, self.growth);
            hopper.insert(&mut self.system, particles);
        } else {
            self.take_out(present - wanted);
        }
    }

    /// Takes out this many of the most pressed particles, and keeps the kinds in their ratio.
    fn take_out(&mut self, count: usize) {
        if count == 0 {
            return;
        }
        let mut due = self.stock.to_take_out(self.system.moving(), count);
        let strains = self.system.strains();
        let mut order: Vec<usize> = (0..strains.len()).collect();
        order.sort_by(|&a, &b| strains[b].energy.total_cmp(&strains[a].energy));
        let mut stays = vec![true; self.system.particles.len()];
        for index in order.into_iter().map(|index| self.system.fixed + index) {
            let due = &mut due[self.stock.drawn(&self.system.particles[index]).quota];
            if *due > 0 {
                *due -= 1;
                stays[index] = false;
            }
        }
        let mut stays = stays.into_iter();
        self.system.particles.retain(|_| stays.next() == Some(true));
    }

    /// False if the layer's sprites may overlap, and are only spread.
    fn must_fit(&self) -> bool {
        self.request.domain.own_gap().is_some()
    }

    fn thinning_is_spent(&self) -> bool {
        !self.request.domain.has_greys() || self.thinning == 0.0
    }

    fn set_scales(&mut self, growth: f64) {
        for particle in self.system.moving_mut() {
            particle.scale_to(self.stock.drawn(particle).placement.pose.scale * growth);
        }
        self.update_halos();
    }

    fn scale(&self, system: &mut System, growth: f64) {
        for particle in system.moving_mut() {
            particle.scale_to(self.stock.drawn(particle).placement.pose.scale * growth);
        }
    }

    /// Gives each particle the halo that makes its room inversely as large as the mask's density.
    fn update_halos(&mut self) {
        const LEAST_DENSITY: f64 = 0.02;
        let domain = self.request.domain;
        let Some(mask) = self
            .request
            .plan
            .mask
            .as_ref()
            .filter(|_| domain.has_greys())
        else {
            return;
        };
        let radius = 0.9 * self.thinning * self.system.unit / mask.peak().sqrt();
        let topology = self.system.model.topology;
        for particle in self.system.moving_mut() {
            let density = mask
                .density(topology.home(particle.transform().apply(particle.form.pivot)))
                / mask.peak();
            if density > 0.0 {
                particle.halo = radius * (1.0 / density.max(LEAST_DENSITY).sqrt() - 1.0);
            }
        }
    }
}
