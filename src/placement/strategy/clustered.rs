//! Groves with clearings between them: an angle and a radius around centres.

use std::ops::Range;

use super::groves::Groves;
use super::random::{Apart, Darts};
use super::{Brief, Relay};
use crate::geometry::{Collider, Point, Region, direction};
use crate::placement::domain::Domain;
use crate::placement::generator::{Batch, Candidate, Generator, Throw};
use crate::placement::stream::{Stream, pick, share};
use crate::world::World;

/// A grove's area grows by its first area in this many throws for each sprite wanted. Going by the throw's index,
/// not by what was accepted, is what keeps the layout through an edit.
const WIDENING: f64 = 14.0;
/// When the groves would cover the open area this many times over, the rest is thrown wherever room is left.
const WIDEST: f64 = 3.0;

pub fn generator<'b>(world: &mut World, brief: Brief<'b>) -> Box<dyn Generator + 'b> {
    let groves = Groves::new(world, brief);
    let fence = brief.plan.cluster_radius.map(|radius| {
        let circles: Vec<_> = groves
            .groves
            .iter()
            .map(|grove| Collider::Circle {
                center: grove.center,
                radius,
            })
            .collect();
        let shifts = if brief.domain.wrap.any() {
            world.setup.canvas.topology().shifts()
        } else {
            vec![Point::ZERO]
        };
        brief.domain.fenced(Region::new(&circles, &shifts))
    });
    let domain = fence.unwrap_or_else(|| brief.domain.clone());
    let darts = Darts::following_mask(world, brief, domain.clone());
    let apart = (0..brief.quotas.len())
        .map(|quota| darts.apart(world, quota, 0))
        .collect();
    Box::new(Relay::new(
        brief,
        Clustered::new(brief, domain, groves, apart),
        darts,
    ))
}

struct Clustered<'b> {
    brief: Brief<'b>,
    domain: Domain<'b>,
    groves: Groves,
    /// Indices of groves, each as often as its weight says.
    lottery: Vec<u32>,
    /// A direction is a coarse one turned by a fine one, which is much cheaper than a sine.
    directions: [Vec<Point>; 2],
    /// Each quota's stream and next throw.
    streams: Vec<(Stream, u64)>,
    apart: Vec<Apart>,
}

impl<'b> Clustered<'b> {
    fn new(brief: Brief<'b>, domain: Domain<'b>, groves: Groves, apart: Vec<Apart>) -> Self {
        let total: f64 = groves.groves.iter().map(|grove| grove.weight).sum();
        let tickets = (8 * groves.groves.len()).max(4096) as f64;
        let (mut lottery, mut sum) = (Vec::new(), 0.0);
        for (index, grove) in (0..).zip(&groves.groves) {
            sum += grove.weight;
            lottery.resize((sum / total * tickets).round() as usize, index);
        }
        let directions = [360.0, 360.0 / 256.0].map(|arc| {
            (0..256)
                .map(|i| direction(arc * f64::from(i) / 256.0))
                .collect()
        });
        let streams = brief
            .quotas
            .iter()
            .map(|quota| (quota.stream.branch("clustered"), 0))
            .collect();
        Self {
            brief,
            domain,
            groves,
            lottery,
            directions,
            streams,
            apart,
        }
    }

    /// The share of its first area that a grove gains with each throw of a quota.
    fn growth(&self, quota: usize) -> f64 {
        // The spare few keep a quota of one or two from leaving its grove after a few misses.
        1.0 / (WIDENING * (self.brief.quotas[quota].share * self.groves.count + 6.0))
    }
}

impl Generator for Clustered<'_> {
    fn propose(&mut self, _: &World, quota: usize, most: u32) -> Batch {
        let is_bounded = self.brief.plan.cluster_radius.is_some();
        let end =
            (WIDEST / if is_bounded { 1.0 } else { self.groves.share } - 1.0) / self.growth(quota);
        let len = if self.lottery.is_empty() {
            0
        } else {
            most.min((end - self.streams[quota].1 as f64) as u32)
        };
        Batch::scattered(len, self.domain.core(&self.brief.quotas[quota]))
    }

    fn throw(&self, quota: usize, indices: Range<u32>, out: &mut Vec<Throw>) {
        let ((stream, next), growth) = (&self.streams[quota], self.growth(quota));
        let area = |index: u32| 1.0 + growth * (*next as f64 + f64::from(index));
        for (index, bits) in indices
            .clone()
            .zip(stream.throws_from(next + u64::from(indices.start)))
        {
            let grove = &self.groves.groves[self.lottery
                [pick(bits.place, 0, 26, self.lottery.len() as u64) as usize]
                as usize];
            let [coarse, fine] = [26, 34].map(|first| pick(bits.place, first, 8, 256) as usize);
            // Density falls from the centre to the rim as a parabola.
            let radius = ((1.0 - share(bits.place, 42, 22).sqrt()) * area(index)).sqrt();
            let offset = self.directions[0][coarse].turned(self.directions[1][fine]) * radius;
            let point = grove.center + grove.axes[0] * offset.x + grove.axes[1] * offset.y;
            if !self.domain.is_line() || self.domain.frame.contains(point) {
                out.push(Throw {
                    point,
                    look: bits.look,
                    index,
                });
            }
        }
    }

    fn candidate(&self, world: &World, index: usize, throw: Throw) -> Option<Candidate> {
        let quota = &self.brief.quotas[index];
        let (placement, density) = self.domain.pose(world, quota, quota.heart.center, throw);
        let spacing = self.apart[index].at(density);
        self.domain
            .lets_through(density, throw.look)
            .then_some(Candidate {
                placement,
                throw,
                spacing,
            })
    }

    fn learn(&mut self, _: &World, quota: usize, used: u32, _: &[Candidate]) {
        self.streams[quota].1 += u64::from(used);
    }
}
