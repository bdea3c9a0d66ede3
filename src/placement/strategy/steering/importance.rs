//! Very many equal circles under a density, by importance sampling.
//!
//! How many throws it takes to reach a coverage is known for equal circles. So each cell of a raster
//! gets the throws that bring it to its own coverage, and hardly any is turned down for its density.

use std::ops::Range;

use super::alias::{AliasTable, PICK_BITS};
use super::kinds::is_picky;
use super::sieve::Sieve;
use super::strata::is_stratified;
use crate::geometry::Point;
use crate::placement::generator::{Batch, Candidate, Generator, Throw};
use crate::placement::strategy::request::Request;
use crate::placement::stream::{BitField, Stream};
use crate::placement::variant::Variant;
use crate::world::World;

/// With this many, chance evens out as well as strata would.
const FEWEST_SPRITES: u64 = 100_000;
/// The coverage at which no more circles fit.
const JAMMING: f64 = 0.547;
/// No cell is filled further than this, since the last circles cost the most. Sparser cells take the rest.
const USUAL_CEILING: f64 = 0.44;
/// In a layer that is denser than that on average, the ceiling is this many times its mean...
const HEADROOM: f64 = 1.03;
/// ...up to this.
const HIGHEST_CEILING: f64 = 0.49;
/// It ends after this many times the throws that should do.
const PATIENCE: f64 = 2.0;
/// Coverages are tabulated in this many steps.
const STEPS: usize = 4096;
/// A gain is sought among the powers of two within this one either way, by this many halvings.
const WIDEST_GAIN: f64 = 30.0;
const BISECTIONS: usize = 30;

const ACROSS_BITS: BitField = BitField::new(PICK_BITS, 14);
const DOWN_BITS: BitField = BitField::new(PICK_BITS + 14, 14);

pub struct ImportanceSampling<'r> {
    request: Request<'r>,
    raster: Sieve,
    cells: AliasTable,
    stream: Stream,
    next_throw: u64,
    last_throw: u64,
}

impl<'r> ImportanceSampling<'r> {
    /// None for a layer that it does not suit.
    pub fn new(world: &World, request: Request<'r>) -> Option<Self> {
        let [quota] = request.quotas else { return None };
        let suits = is_stratified(request)
            && quota.count >= FEWEST_SPRITES
            && request.count == Some(quota.count)
            && world.body(quota.sprite).is_round
            && quota.scales.count() == 1
            && request.domain.forbids_overlap()
            && !is_picky(world, request);
        if !suits {
            return None;
        }
        let spots = request.spots;
        let mean_density = spots.iter().map(|spot| spot.density).sum::<f64>() / spots.len() as f64;
        let occupied = request.mean_occupied(world);
        let mean_coverage = quota.count as f64 * occupied * mean_density / request.free_measure;
        let ceiling = USUAL_CEILING.max(HEADROOM * mean_coverage);
        if ceiling > HIGHEST_CEILING {
            return None;
        }

        let raster = Sieve::new(request)?;
        let gain = gain(request, mean_coverage, ceiling);
        let throws = throws_to_cover(ceiling);
        let weights = raster.cells().iter().map(|cell| {
            let of_ceiling = (gain * f64::from(cell.most) / ceiling).min(1.0);
            throws[(of_ceiling * STEPS as f64).ceil() as usize]
        });
        let weights: Vec<f64> = weights.collect();
        let needed = weights.iter().sum::<f64>() * raster.cell_area() / occupied;
        Some(Self {
            request,
            raster,
            cells: AliasTable::new(&weights),
            stream: quota.stream.branch("importance"),
            next_throw: 0,
            last_throw: (PATIENCE * needed) as u64,
        })
    }
}

/// The coverage for a density of 1 that gives this mean, if none is above the ceiling.
fn gain(request: Request, mean_coverage: f64, ceiling: f64) -> f64 {
    let mut exponents = -WIDEST_GAIN..WIDEST_GAIN;
    for _ in 0..BISECTIONS {
        let middle = exponents.start.midpoint(exponents.end);
        let gain = libm::exp2(middle);
        let spots = request.spots.iter();
        let total: f64 = spots.map(|spot| (gain * spot.density).min(ceiling)).sum();
        if total < mean_coverage * request.spots.len() as f64 {
            exponents.start = middle;
        } else {
            exponents.end = middle;
        }
    }
    libm::exp2(exponents.end)
}

/// For each step of coverage up to the ceiling, the throws that reach it, for the area of one circle.
fn throws_to_cover(ceiling: f64) -> Vec<f64> {
    let step = ceiling / STEPS as f64;
    let mut throws = vec![0.0];
    for index in 0..STEPS {
        throws.push(throws[index] + step / chance_to_fit((index as f64 + 0.5) * step));
    }
    throws
}

/// By Schaaf and Talbot, "Surface exclusion effects in adsorption processes" (1989).
fn chance_to_fit(coverage: f64) -> f64 {
    let x = coverage / JAMMING;
    let room = 1.0 - x;
    (1.0 + x * (0.812 + x * (0.4258 + x * 0.0716))) * room * room * room
}

impl Generator for ImportanceSampling<'_> {
    fn propose(&mut self, _: &World, _: usize, most: u32) -> Batch {
        let throws_left = self.last_throw - self.next_throw;
        let surely_covered = self.request.domain.covered_radius(self.request.largest());
        Batch::scattered(throws_left.min(most.into()) as u32, surely_covered)
    }

    fn throw(&self, _: usize, indices: Range<u32>, out: &mut Vec<Throw>) {
        let first = self.next_throw + u64::from(indices.start);
        for (index, bits) in indices.zip(self.stream.throws_from(first)) {
            let across = ACROSS_BITS.fraction(bits.place);
            let down = DOWN_BITS.fraction(bits.place);
            let cell = self.cells.pick(bits.place);
            out.push(Throw {
                point: self.raster.point_in(cell, Point::new(across, down)),
                variant: Variant::new(bits.variant),
                index,
            });
        }
    }

    fn candidate(&self, world: &World, _: usize, throw: Throw) -> Option<Candidate> {
        let cell = self.raster.cell_at(throw.point)?;
        let quota = self.request.largest();
        let anchor = quota.inscribed.center;
        let (placement, density) = self.request.domain.pose(world, quota, anchor, throw);
        // Its cell was weighed by the densest of its corners.
        let survives = throw.variant.mask_threshold() * f64::from(cell.most) < density;
        survives.then_some(Candidate {
            placement,
            throw,
            spacing: 0.0,
            density: density as f32,
        })
    }

    fn learn(&mut self, _: &World, _: usize, used: u32, _: &[Candidate]) {
        self.next_throw += u64::from(used);
    }
}
