//! The `clustered` strategy: clusters with clearings between them.
//!
//! It is a Neyman-Scott process (1958). Centres are chosen first, and each throw picks a cluster, an
//! angle and a radius. Clusters widen as throws go on; what they cannot hold is thrown anywhere.

mod centers;
mod clusters;

use std::ops::Range;

use clusters::{Cluster, Clusters};

use super::random::DartThrowing;
use super::request::Request;
use super::spacing::Spacing;
use super::steering::{Patience, steered};
use super::then::Then;
use crate::geometry::{Collider, Point, Region, direction};
use crate::placement::domain::Domain;
use crate::placement::generator::{Batch, Candidate, Generator, Throw};
use crate::placement::stream::{BitField, Stream};
use crate::placement::variant::Variant;
use crate::world::World;

/// A cluster gains its first area again in this many throws for each sprite wanted. Going by the
/// throw's index, not by what was accepted, is what keeps the layout through an edit.
const THROWS_TO_WIDEN: f64 = 14.0;
/// Counted as wanted besides, so that a quota of one or two does not leave its cluster after a few
/// misses.
const SPARE_SPRITES: f64 = 6.0;
/// Widening ends when the clusters would cover the open area this many times over.
const WIDEST: f64 = 3.0;
/// The table that picks a cluster by weight has this many entries for each, and at least this many.
const ENTRIES_PER_CLUSTER: usize = 8;
const LEAST_ENTRIES: usize = 4096;

/// How a throw's random word is shared out.
const CLUSTER_BITS: BitField = BitField::new(0, 26);
const COARSE_ANGLE_BITS: BitField = BitField::new(26, 8);
const FINE_ANGLE_BITS: BitField = BitField::new(34, 8);
const RADIUS_BITS: BitField = BitField::new(42, 22);
const ANGLES: u64 = 256;

pub fn generator<'r>(world: &mut World, request: Request<'r>) -> Box<dyn Generator + 'r> {
    let clusters = Clusters::new(world, request);
    let domain = match request.plan.cluster_radius {
        Some(radius) => request
            .domain
            .fenced(discs_around(&clusters.list, radius, request.domain)),
        None => request.domain.clone(),
    };
    let anywhere = DartThrowing::following_mask(world, request, domain.clone());
    let clustered = Clustered {
        request,
        domain,
        weighted_picks: weighted_picks(&clusters.list),
        clusters,
        coarse_directions: directions(360.0),
        fine_directions: directions(360.0 / ANGLES as f64),
        streams: request
            .quotas
            .iter()
            .map(|quota| quota.stream.branch("clustered"))
            .collect(),
        next_throws: vec![0; request.quotas.len()],
        spacings: anywhere.spacings().to_vec(),
    };
    // Clusters end by themselves, and must first widen to reach every stratum.
    let clustered = steered(world, request, clustered, Patience::Endless);
    Box::new(Then::new(request, clustered, anywhere.steered(world)))
}

struct Clustered<'r> {
    request: Request<'r>,
    domain: Domain<'r>,
    clusters: Clusters,
    /// Indices of clusters, each as often as its weight says.
    weighted_picks: Vec<u32>,
    /// A direction is a coarse one turned by a fine one, which is much cheaper than a sine.
    coarse_directions: Vec<Point>,
    fine_directions: Vec<Point>,
    /// These three have an entry for each quota.
    streams: Vec<Stream>,
    next_throws: Vec<u64>,
    spacings: Vec<Spacing>,
}

impl Clustered<'_> {
    /// The fraction of its first area that a cluster gains with each throw of a quota.
    fn widening(&self, quota: usize) -> f64 {
        let wanted = self.request.quotas[quota].fraction * self.clusters.sprites;
        1.0 / (THROWS_TO_WIDEN * (wanted + SPARE_SPRITES))
    }

    /// The point that a random word picks, while clusters have `area` times their first area.
    #[inline]
    fn point(&self, word: u64, area: f64) -> Point {
        let pick = CLUSTER_BITS.below(word, self.weighted_picks.len() as u64);
        let cluster = &self.clusters.list[self.weighted_picks[pick as usize] as usize];
        let coarse = self.coarse_directions[COARSE_ANGLE_BITS.below(word, ANGLES) as usize];
        let fine = self.fine_directions[FINE_ANGLE_BITS.below(word, ANGLES) as usize];
        // Density falls from the centre to the rim as a parabola.
        let radius = ((1.0 - RADIUS_BITS.fraction(word).sqrt()) * area).sqrt();
        cluster.point_at(coarse.turned(fine) * radius)
    }
}

impl Generator for Clustered<'_> {
    fn propose(&mut self, _: &World, quota: usize, most: u32) -> Batch {
        if self.weighted_picks.is_empty() {
            return Batch::EMPTY;
        }
        // Clusters of a fixed radius start out covering all of their fenced domain.
        let first_cover = if self.request.plan.cluster_radius.is_some() {
            1.0
        } else {
            self.clusters.cover
        };
        let last_throw = (WIDEST / first_cover - 1.0) / self.widening(quota);
        let throws_left = (last_throw - self.next_throws[quota] as f64) as u32;
        Batch::scattered(
            most.min(throws_left),
            self.domain.covered_radius(&self.request.quotas[quota]),
        )
    }

    fn throw(&self, quota: usize, indices: Range<u32>, out: &mut Vec<Throw>) {
        let next = self.next_throws[quota];
        let widening = self.widening(quota);
        let extent = self.domain.support.extent();
        let throws = self.streams[quota].throws_from(next + u64::from(indices.start));
        for (index, bits) in indices.zip(throws) {
            let area = 1.0 + widening * (next as f64 + f64::from(index));
            let point = self.point(bits.place, area);
            // Past the end of a line there is no place. One off the canvas is refused by the rules.
            if extent.contains(point) {
                out.push(Throw {
                    point,
                    variant: Variant::new(bits.variant),
                    index,
                });
            }
        }
    }

    fn candidate(&self, world: &World, index: usize, throw: Throw) -> Option<Candidate> {
        let quota = &self.request.quotas[index];
        let (placement, density) = self
            .domain
            .pose(world, quota, quota.inscribed.center, throw);
        let spacing = self.spacings[index].at(density);
        self.domain
            .survives_thinning(density, throw.variant)
            .then_some(Candidate {
                placement,
                throw,
                spacing,
                density: density as f32,
            })
    }

    fn learn(&mut self, _: &World, quota: usize, used: u32, _: &[Candidate]) {
        self.next_throws[quota] += u64::from(used);
    }
}

/// All that is within `radius` of a cluster's centre, across seams too.
fn discs_around(clusters: &[Cluster], radius: f64, domain: &Domain) -> Region {
    let discs: Vec<_> = clusters
        .iter()
        .map(|cluster| Collider::Circle {
            center: cluster.center,
            radius,
        })
        .collect();
    Region::new(&discs, &domain.support.topology().shifts())
}

fn weighted_picks(clusters: &[Cluster]) -> Vec<u32> {
    let total: f64 = clusters.iter().map(|cluster| cluster.weight).sum();
    let entries = (ENTRIES_PER_CLUSTER * clusters.len()).max(LEAST_ENTRIES) as f64;
    let mut picks = Vec::new();
    let mut sum = 0.0;
    for (index, cluster) in (0..).zip(clusters) {
        sum += cluster.weight;
        picks.resize((sum / total * entries).round() as usize, index);
    }
    picks
}

/// Unit vectors, evenly spread over an arc of this many degrees.
fn directions(arc: f64) -> Vec<Point> {
    (0..ANGLES)
        .map(|index| direction(arc * index as f64 / ANGLES as f64))
        .collect()
}
