//! A count that follows its density closely, by stratified sampling.
//!
//! The density's values are cut into strata, each with its part of the count, and a stratum that
//! has its part takes no more. So neither chance nor crowding lets thin parts catch up with dense
//! ones. Where a stratum has no room for its part, the others share what is left.

use std::ops::Range;

use super::kinds::Preference;
use super::sieve::{Cell, Sieve};
use crate::field::Field;
use crate::placement::domain::Spot;
use crate::placement::generator::{Batch, Candidate, Generator, Throw};
use crate::placement::strategy::request::Request;
use crate::world::World;

/// No stratum has much over one part in this many of the count, or of the area. More would follow the
/// density more closely, and take longer to fill their last places.
const STRATA: usize = 96;
/// A stratum may overshoot within a batch, so a batch has a throw for each this many sprites to come...
const SPRITES_PER_THROW: u64 = 2;
/// ...and this many more.
const LEAST_BATCH: u64 = 8;
/// A large layer can afford to overshoot more. Where fewer than one of its throws in this many is
/// accepted, batches are longer in proportion.
const USUAL_THROWS_EACH: u64 = 8;
/// So can a layer of this many kinds, each of which takes many throws to find its few places.
const MANY_KINDS: usize = 32;
/// Strata are full when fewer than one in this many of the throws that reach them fits...
const STALL: f64 = 24.0;
/// ...of at least this many.
const REVIEWED_THROWS: f64 = 400.0;

/// Whether the layer has a count and a density to follow.
pub fn is_stratified(request: Request) -> bool {
    request.count.is_some() && !request.spots.is_empty() && request.plan.has_computed_density()
}

/// How long the last strata are waited for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    /// While uniform throws find room in them.
    UntilStalled,
    /// As long as the generator goes on.
    Endless,
}

#[derive(Clone, Copy, Default)]
struct Stratum {
    /// How much of it the quota that is under way may use, over all the spots, weighted by density.
    fraction: f64,
    /// How many it should have once that quota is met.
    due: f64,
    placed: u64,
    /// Whether it has no room for the quota that is under way.
    is_full: bool,
    is_open: bool,
}

/// One of the request's spots.
struct Sample {
    stratum: usize,
    /// Its density, over that of all.
    weight: f64,
    /// Among the layer's stands.
    rank: f64,
}

/// A generator's candidates that land in a stratum that still lacks some.
pub struct Stratified<'r, G> {
    generator: G,
    request: Request<'r>,
    patience: Patience,
    /// The least density of each stratum but the first.
    limits: Vec<f32>,
    strata: Vec<Stratum>,
    samples: Vec<Sample>,
    sieve: Option<Sieve>,
    /// The densities from the first open stratum to the last.
    open_densities: Range<f32>,
    /// About how many throws the last batch took for each sprite.
    throws_each: u64,
    /// For each quota, the ranks that it keeps to.
    territories: Vec<Range<f64>>,
    /// The fraction of uniform throws that the density lets through.
    let_through: f64,
    /// How many quotas have been started.
    started: usize,
    /// How many of the world's placements the strata have counted.
    counted: usize,
    /// Since the last review: about how many throws reached an open stratum, and how many fitted.
    reached: f64,
    fitted: f64,
}

impl<'r, G> Stratified<'r, G> {
    pub fn new(
        request: Request<'r>,
        generator: G,
        preference: Option<&Preference>,
        patience: Patience,
    ) -> Self {
        let total: f64 = request.spots.iter().map(|spot| spot.density).sum();
        let limits = limits(request.spots, total);
        let (stands, territories) = match preference {
            Some(Preference::Territory(stands, ranges)) => (Some(stands), ranges.clone()),
            _ => (None, vec![f64::MIN..f64::MAX; request.quotas.len()]),
        };
        let samples = request.spots.iter().map(|spot| Sample {
            stratum: stratum_of(&limits, spot.density as f32),
            weight: spot.density / total,
            rank: stands.map_or(0.0, |stands| stands.rank(spot.at)),
        });
        let samples: Vec<Sample> = samples.collect();
        let kept = request.count.unwrap_or(0).saturating_sub(request.wanted());
        let mut strata = vec![Stratum::default(); limits.len() + 1];
        for sample in &samples {
            strata[sample.stratum].due += kept as f64 * sample.weight;
        }
        let peak = request.plan.mask.as_ref().map_or(1.0, Field::peak);
        Self {
            generator,
            request,
            patience,
            limits,
            strata,
            samples,
            sieve: Sieve::new(request),
            open_densities: f32::MIN..f32::MAX,
            throws_each: 1,
            territories,
            let_through: request.free_measure / (peak * request.domain.support.frame_measure()),
            started: 0,
            counted: 0,
            reached: 0.0,
            fitted: 0.0,
        }
    }

    /// Counts what was kept, or placed by another generator.
    fn catch_up(&mut self, world: &World) {
        let domain = self.request.domain;
        let unseen = world.placements()[self.counted..].iter();
        for placement in unseen.filter(|placement| placement.layer == domain.layer) {
            let index = stratum_of(&self.limits, domain.mask_density(placement.pose.at) as f32);
            self.strata[index].placed += 1;
        }
        self.counted = world.placements().len();
    }

    /// Shares the next quota's count among the strata of its territory.
    fn start_next_quota(&mut self) {
        let territory = &self.territories[self.started];
        let count = self.request.quotas[self.started].count as f64;
        for stratum in &mut self.strata {
            stratum.fraction = 0.0;
        }
        let mut total = f64::MIN_POSITIVE;
        for sample in &self.samples {
            if territory.contains(&sample.rank) {
                self.strata[sample.stratum].fraction += sample.weight;
                total += sample.weight;
            }
        }
        for stratum in &mut self.strata {
            stratum.due += count * (stratum.fraction / total);
            stratum.is_full = stratum.fraction == 0.0;
        }
        self.started += 1;
        self.reached = 0.0;
        self.fitted = 0.0;
    }

    /// How many the strata lack together.
    fn lack(&self) -> f64 {
        let strata = self.strata.iter();
        strata.map(|one| one.due - one.placed as f64).sum()
    }

    /// Opens the strata that lack some of their part, or all of them if none with room does.
    fn open_strata(&mut self) {
        let mut to_share = self.lack();
        let mut all_due = f64::MIN_POSITIVE;
        for stratum in self.strata.iter().filter(|stratum| !stratum.is_full) {
            to_share += stratum.placed as f64;
            all_due += stratum.due;
        }
        // Rounding the running total keeps every run of strata within one sprite of its part.
        let mut running = 0.0_f64;
        for stratum in &mut self.strata {
            let before = running.round();
            if !stratum.is_full {
                running += to_share * (stratum.due / all_due);
            }
            stratum.is_open = (stratum.placed as f64) < running.round() - before;
        }
        if !self.strata.iter().any(|stratum| stratum.is_open) {
            for stratum in &mut self.strata {
                stratum.is_open = true;
            }
        }
    }

    fn span_of_open_strata(&self) -> Range<f32> {
        let first = self.strata.iter().position(|stratum| stratum.is_open);
        let last = self.strata.iter().rposition(|stratum| stratum.is_open);
        let start = first.and_then(|first| self.limits.get(first.checked_sub(1)?));
        let end = last.and_then(|last| self.limits.get(last));
        start.map_or(f32::MIN, |&start| start)..end.map_or(f32::MAX, |&end| end)
    }

    /// False if the density of its cell is sure to turn a throw down.
    #[inline]
    fn has_a_chance(&self, throw: &Throw, cell: Cell) -> bool {
        let domain = self.request.domain;
        cell.most >= self.open_densities.start
            && cell.least < self.open_densities.end
            && domain.survives_thinning(cell.most.into(), throw.variant)
    }

    fn review(&mut self, used: u32, fitted: usize) {
        let open = self.strata.iter().filter(|stratum| stratum.is_open);
        let open_fraction: f64 = open.map(|stratum| stratum.fraction).sum();
        self.reached += f64::from(used) * self.let_through * open_fraction;
        self.fitted += fitted as f64;
        if self.reached < REVIEWED_THROWS {
            return;
        }
        if self.fitted * STALL < self.reached {
            for stratum in &mut self.strata {
                stratum.is_full |= stratum.is_open;
            }
        }
        self.reached = 0.0;
        self.fitted = 0.0;
    }
}

#[inline]
fn stratum_of(limits: &[f32], density: f32) -> usize {
    limits.partition_point(|&limit| limit <= density)
}

/// The densities that cut the spots, whose densities have this `total`, into strata.
fn limits(spots: &[Spot], total: f64) -> Vec<f32> {
    let mut densities: Vec<f32> = spots.iter().map(|spot| spot.density as f32).collect();
    densities.sort_by(f32::total_cmp);
    let mut limits = Vec::new();
    let mut weight = 0.0;
    let mut size = 0;
    for pair in densities.windows(2) {
        weight += f64::from(pair[0]);
        size += 1;
        let is_complete = weight >= total / STRATA as f64 || size >= spots.len() / STRATA;
        if is_complete && pair[0] < pair[1] {
            limits.push(pair[1]);
            weight = 0.0;
            size = 0;
        }
    }
    limits
}

impl<G: Generator> Generator for Stratified<'_, G> {
    fn propose(&mut self, world: &World, quota: usize, most: u32) -> Batch {
        self.catch_up(world);
        while self.started <= quota {
            self.start_next_quota();
        }
        self.open_strata();
        self.open_densities = self.span_of_open_strata();
        let has_many_kinds = self.request.plan.members.len() >= MANY_KINDS;
        let lengthening = if self.sieve.is_some() || has_many_kinds {
            (self.throws_each / USUAL_THROWS_EACH).max(1)
        } else {
            1
        };
        let to_come = self.lack() as u64;
        let most = u64::from(most).min((LEAST_BATCH + to_come / SPRITES_PER_THROW) * lengthening);
        self.generator.propose(world, quota, most as u32)
    }

    fn throw(&self, quota: usize, indices: Range<u32>, out: &mut Vec<Throw>) {
        self.generator.throw(quota, indices, out);
        if let Some(sieve) = &self.sieve {
            out.retain(|throw| {
                let cell = sieve.cell_at(throw.point);
                cell.is_none_or(|cell| self.has_a_chance(throw, cell))
            });
        }
    }

    fn candidate(&self, world: &World, quota: usize, throw: Throw) -> Option<Candidate> {
        let candidate = self.generator.candidate(world, quota, throw)?;
        let stratum = stratum_of(&self.limits, candidate.density);
        self.strata[stratum].is_open.then_some(candidate)
    }

    fn learn(&mut self, world: &World, quota: usize, used: u32, accepted: &[Candidate]) {
        self.generator.learn(world, quota, used, accepted);
        for candidate in accepted {
            let index = stratum_of(&self.limits, candidate.density);
            self.strata[index].placed += 1;
        }
        self.counted += accepted.len();
        self.throws_each = u64::from(used) / (accepted.len() as u64 + 1);
        if self.patience == Patience::UntilStalled {
            self.review(used, accepted.len());
        }
    }
}
