//! How many clusters a layer has, and how large each is.

use std::f64::consts::PI;

use super::centers::{Centers, MOST_COMPARED};
use crate::geometry::{Point, direction};
use crate::placement::domain::Survey;
use crate::placement::strategy::request::Request;
use crate::placement::stream::Stream;
use crate::world::{Scope, World};

/// The coverage that a cluster is sized for.
const COVERAGE: f64 = 0.42;
/// Clusters are sized for no more sprites than would cover this fraction of the layer's region.
const FULL_COVERAGE: f64 = 0.6;
/// The least fraction of the region that clusters take, however small their sprites are.
const LEAST_COVER: f64 = 0.34;
/// More clusters than this for each sprite would look no different.
const MOST_CLUSTERS_PER_SPRITE: f64 = 4.0;
/// A point gets a cluster of its own if the nearest is this many times the usual distance away.
const ISLAND_DISTANCE: f64 = 1.5;
/// The range of the random factor on each weight, around 1: on an open canvas, and where the shape
/// of a region varies the clusters already.
const OPEN_VARIETY: f64 = 1.5;
const REGION_VARIETY: f64 = 0.4;
/// An ellipse's long axis is up to this fraction longer than a circle's radius.
const MOST_STRETCH: f64 = 0.3;
/// With `cluster-radius`, throws start within this fraction of it, and widen out to it.
const FIXED_START: f64 = 0.9;
/// A cluster's weight makes up for lost throws only down to this rate of hits.
const LEAST_HIT_RATE: f64 = 0.02;
/// A cluster moves if obstacles and earlier layers leave less than this fraction of it.
const LEAST_FREE: f64 = 0.1;

#[derive(Clone, Copy, Debug)]
pub struct Cluster {
    pub center: Point,
    /// The axes of its ellipse before it widens. The first is the longer.
    axes: [Point; 2],
    /// How many of the throws it gets, relative to the others.
    pub weight: f64,
}

impl Cluster {
    /// The point at this offset in the unit disc, stretched over the ellipse.
    #[inline]
    pub fn point_at(&self, offset: Point) -> Point {
        self.center + self.axes[0] * offset.x + self.axes[1] * offset.y
    }

    /// The mean of `value` over its inner part, sampled on Vogel's sunflower spiral.
    fn mean_of(&self, value: impl Fn(Point) -> f64) -> f64 {
        const SAMPLES: u32 = 32;
        const GOLDEN_ANGLE: f64 = 137.5;
        const INNER_PART: f64 = 0.8;
        let values = (0..SAMPLES).map(f64::from).map(|index| {
            let radius = INNER_PART * (index / f64::from(SAMPLES)).sqrt();
            value(self.point_at(direction(GOLDEN_ANGLE * index) * radius))
        });
        values.sum::<f64>() / f64::from(SAMPLES)
    }
}

pub struct Clusters {
    pub list: Vec<Cluster>,
    /// The number of sprites that they were sized for.
    pub sprites: f64,
    /// The fraction of the layer's region that they take before they widen.
    pub cover: f64,
}

impl Clusters {
    /// They are laid out as if there were no obstacles, which then move only those that they cover.
    /// So an added obstacle leaves the others as they were. The layer's *region* is where it may go
    /// but for obstacles and other sprites, and its *free area* is what those leave: see [`Scope`].
    pub fn new(world: &World, request: Request) -> Self {
        let domain = request.domain;
        let reach = request.largest().diameter / 2.0;
        let region = domain.survey(world, Scope::Region, reach);
        let occupied = request.mean_occupied(world);
        let sprites = sprites_to_hold(request, &region, occupied);

        // The name only seeds the stream, and layouts depend on it.
        let mut stream = request.stream.branch("groves");
        let mut centers = Centers::new(&*domain.support);
        for _ in 0..cluster_count(request, sprites) {
            let center = centers.best_candidate(&region, &mut stream);
            centers.points.push(center);
        }
        let weights = weights(request, &region, &mut centers, &mut stream);

        let cover = (sprites * occupied / COVERAGE / region.measure).clamp(LEAST_COVER, 1.0);
        let measure_per_weight = cover * region.measure / weights.iter().sum::<f64>();
        let mut list = Vec::new();
        for (&center, weight) in centers.points.iter().zip(weights) {
            let axes = random_ellipse(request, measure_per_weight * weight, &mut stream);
            let mut cluster = Cluster {
                center,
                axes,
                weight,
            };
            if !region.is_all_open() {
                // One that loses throws over a shore or to a dark mask is given that many more.
                let hit_rate = cluster
                    .mean_of(|point| domain.open_density(world, Scope::Region, reach, point));
                cluster.weight /= hit_rate.max(LEAST_HIT_RATE);
            }
            list.push(cluster);
        }

        let mut free_area = None;
        for (index, cluster) in list.iter_mut().enumerate() {
            let is_free = |point| domain.open_density(world, Scope::FreeArea, reach, point) > 0.0;
            if cluster.mean_of(|point| is_free(point).into()) < LEAST_FREE {
                let free_area =
                    free_area.get_or_insert_with(|| domain.survey(world, Scope::FreeArea, reach));
                cluster.center = centers.best_candidate(free_area, &mut stream);
                centers.points[index] = cluster.center;
            }
        }
        Self {
            list,
            sprites,
            cover,
        }
    }
}

/// The layer's count, or as many as its region holds if that is fewer.
fn sprites_to_hold(request: Request, region: &Survey, occupied: f64) -> f64 {
    let domain = request.domain;
    let mut sprites = request.count.map_or(f64::MAX, |count| count as f64);
    if domain.forbids_overlap() {
        // However small they are, sprites stand on different positions.
        let positions = region.measure / domain.position_measure();
        sprites = sprites
            .min(FULL_COVERAGE * region.measure / occupied)
            .min(positions);
    }
    sprites.max(1.0)
}

fn cluster_count(request: Request, sprites: f64) -> usize {
    let count = match request.plan.clusters {
        Some(clusters) => clusters as f64,
        None => request
            .domain
            .support
            .clusters_for(sprites)
            .round()
            .max(1.0),
    };
    count.min(MOST_CLUSTERS_PER_SPRITE * sprites) as usize
}

/// A weight for each centre, by how much of the region is nearest to it. Unless the number of
/// clusters was given, islands first get centres of their own.
fn weights(
    request: Request,
    region: &Survey,
    centers: &mut Centers,
    stream: &mut Stream,
) -> Vec<f64> {
    let count = centers.points.len();
    let mut weights = match region.points.as_deref() {
        Some(points) if !points.is_empty() && count <= MOST_COMPARED => {
            if request.plan.clusters.is_none() {
                // On an area, this is the side of the square that each centre has to itself.
                let usual_distance = request
                    .domain
                    .support
                    .radius_of(PI * region.measure / count as f64);
                centers.cover_islands(points, ISLAND_DISTANCE * usual_distance);
            }
            centers.cell_sizes(points)
        }
        _ => vec![1.0; count],
    };
    let variety = if region.is_all_open() {
        OPEN_VARIETY
    } else {
        REGION_VARIETY
    };
    for weight in &mut weights {
        *weight *= 1.0 + variety * (stream.fraction() - 0.5);
    }
    weights
}

/// The axes of an ellipse of this measure, at a random angle.
fn random_ellipse(request: Request, measure: f64, stream: &mut Stream) -> [Point; 2] {
    let support = &request.domain.support;
    let angle = direction(180.0 * stream.fraction());
    let stretch = 1.0 + MOST_STRETCH * stream.fraction();
    match request.plan.cluster_radius {
        Some(radius) => support.ellipse(angle, radius * FIXED_START, radius * FIXED_START),
        None => {
            let radius = support.radius_of(measure);
            support.ellipse(angle, radius * stretch, radius / stretch)
        }
    }
}
