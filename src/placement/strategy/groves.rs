//! Where a clustered layer's groves stand, and how large each is.

use std::f64::consts::PI;

use super::Brief;
use crate::geometry::{Point, direction};
use crate::placement::domain::Survey;
use crate::placement::stream::Stream;
use crate::world::{Scope, World};

/// The coverage that a grove is sized for.
const COVERAGE: f64 = 0.42;
/// The least share of the open area that groves take, however small their sprites are.
const LEAST_SHARE: f64 = 0.34;
/// Each centre is the best placed of this many tries, which leaves clearings between groves.
const TRIES: usize = 24;
/// Past this many groves, comparing each with all others costs more than it shows.
const MOST_COMPARED: usize = 2000;

#[derive(Clone, Copy, Debug)]
pub struct Grove {
    pub center: Point,
    /// The axes of its ellipse at first. The first is the longer.
    pub axes: [Point; 2],
    /// Its share of the throws, relative to the others.
    pub weight: f64,
}

pub struct Groves {
    pub groves: Vec<Grove>,
    /// The count that they were sized for.
    pub count: f64,
    /// The share of the open area that they take at first.
    pub share: f64,
}

impl Groves {
    /// Obstacles move only the groves whose centres they cover, so that an edit leaves the others as they were.
    pub fn new(world: &World, brief: Brief) -> Self {
        let (domain, reach) = (brief.domain, brief.quotas[0].extent / 2.0);
        let home = domain.survey(world, Scope::Home, reach);
        let room = brief.mean_room(world);
        // However small they are, sprites stand on different steps.
        let site = domain.steps.step()
            * if domain.is_line() {
                1.0
            } else {
                domain.steps.step()
            };
        let capacity = if domain.own_gap().is_some() {
            (0.6 * home.area / room).min(home.area / site)
        } else {
            f64::MAX
        };
        let count = brief
            .count
            .map_or(capacity, |count| capacity.min(count as f64))
            .max(1.0);
        let automatic = (count.sqrt() / if domain.is_line() { 1.5 } else { 2.4 })
            .round()
            .max(1.0);
        let wanted = brief
            .plan
            .clusters
            .map_or(automatic, |clusters| clusters as f64)
            .min(4.0 * count) as usize;

        let mut sites = Sites {
            brief,
            stream: brief.stream.branch("groves"),
            centers: Vec::new(),
        };
        for _ in 0..wanted {
            let center = sites.best_of(&home);
            sites.centers.push(center);
        }
        let mut weights = vec![1.0; wanted];
        if let Some(points) = home
            .points
            .as_ref()
            .filter(|points| !points.is_empty() && wanted <= MOST_COMPARED)
        {
            if brief.plan.clusters.is_none() {
                sites.reach_islands(
                    points,
                    1.5 * radius_of(brief, PI * home.area / wanted as f64),
                );
            }
            weights = sites.catchments(points);
        }
        let variety = if home.points.is_some() { 0.4 } else { 1.5 };
        weights
            .iter_mut()
            .for_each(|weight| *weight *= 1.0 + variety * (sites.stream.share() - 0.5));

        let share = (count * room / COVERAGE / home.area).clamp(LEAST_SHARE, 1.0);
        let area_per_weight = share * home.area / weights.iter().sum::<f64>();
        let mut groves: Vec<Grove> = (sites.centers.iter().zip(weights))
            .map(|(&center, weight)| {
                let radius = radius_of(brief, area_per_weight * weight);
                Grove {
                    center,
                    axes: axes(brief, radius, &mut sites.stream),
                    weight,
                }
            })
            .collect();
        if home.points.is_some() {
            // A grove that loses throws over a shore or to a dark mask is given that many more.
            for grove in &mut groves {
                grove.weight /= hit_rate(grove, |point| {
                    domain.openness(world, Scope::Home, reach, point)
                })
                .max(0.02);
            }
        }
        let mut free = None;
        for (index, grove) in groves.iter_mut().enumerate() {
            if hit_rate(grove, |point| {
                f64::from(domain.openness(world, Scope::Free, reach, point) > 0.0)
            }) < 0.1
            {
                grove.center = sites
                    .best_of(free.get_or_insert_with(|| domain.survey(world, Scope::Free, reach)));
                sites.centers[index] = grove.center;
            }
        }
        Self {
            groves,
            count,
            share,
        }
    }
}

fn radius_of(brief: Brief, area: f64) -> f64 {
    if brief.domain.is_line() {
        area / 2.0
    } else {
        (area / PI).sqrt()
    }
}

/// An ellipse of about this radius, at a random angle.
fn axes(brief: Brief, radius: f64, stream: &mut Stream) -> [Point; 2] {
    let (turn, stretch) = (
        direction(180.0 * stream.share()),
        1.0 + 0.3 * stream.share(),
    );
    let (long, short) = match brief.plan.cluster_radius {
        Some(bound) => (bound * 0.9, bound * 0.9),
        None => (radius * stretch, radius / stretch),
    };
    if brief.domain.is_line() {
        [Point::new(long, 0.0), Point::ZERO]
    } else {
        [turn * long, turn.perpendicular() * short]
    }
}

/// The mean of `openness` over a grove, sampled on a sunflower's spiral.
fn hit_rate(grove: &Grove, openness: impl Fn(Point) -> f64) -> f64 {
    const SAMPLES: u32 = 32;
    let sample = |index: u32| {
        let offset = direction(137.5 * f64::from(index))
            * (0.8 * (f64::from(index) / f64::from(SAMPLES)).sqrt());
        openness(grove.center + grove.axes[0] * offset.x + grove.axes[1] * offset.y)
    };
    (0..SAMPLES).map(sample).sum::<f64>() / f64::from(SAMPLES)
}

/// The centres chosen so far.
struct Sites<'b> {
    brief: Brief<'b>,
    stream: Stream,
    centers: Vec<Point>,
}

impl Sites<'_> {
    /// Of a few open points, the one farthest from the other centres and the frame's edges.
    fn best_of(&mut self, open: &Survey) -> Point {
        let (frame, wrap) = (self.brief.domain.frame, self.brief.domain.wrap);
        let mut best = (f64::MIN, frame.center());
        for _ in 0..if self.centers.len() < MOST_COMPARED {
            TRIES
        } else {
            1
        } {
            let point = match open.points.as_deref() {
                Some(points @ [_, ..]) => points[self.stream.below(points.len())],
                _ => {
                    frame.min
                        + Point::new(
                            frame.size().x * self.stream.share(),
                            frame.size().y * self.stream.share(),
                        )
                }
            };
            let (before, after) = (point - frame.min, frame.max - point);
            let edges = [
                (wrap.x, before.x.min(after.x)),
                (wrap.y || self.brief.domain.is_line(), before.y.min(after.y)),
            ];
            let edges = edges
                .into_iter()
                .filter(|(is_open, _)| !is_open)
                .map(|(_, distance)| 3.0 * distance);
            let others = if self.centers.len() < MOST_COMPARED {
                self.nearest(point).1
            } else {
                0.0
            };
            let clearance = edges.fold(others, f64::min);
            best = if clearance > best.0 {
                (clearance, point)
            } else {
                best
            };
        }
        best.1
    }

    /// The index of the centre nearest to `point`, and its distance, across seams too.
    fn nearest(&self, point: Point) -> (usize, f64) {
        let (size, wrap) = (self.brief.domain.frame.size(), self.brief.domain.wrap);
        let along = |wraps: bool, offset: f64, side: f64| {
            if wraps {
                offset.abs().min(side - offset.abs())
            } else {
                offset
            }
        };
        let offset = |center: &Point| {
            Point::new(
                along(wrap.x, center.x - point.x, size.x),
                along(wrap.y, center.y - point.y, size.y),
            )
        };
        let distances = self
            .centers
            .iter()
            .map(|center| offset(center).length_squared())
            .enumerate();
        distances
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or((0, f64::MAX), |(index, squared)| (index, squared.sqrt()))
    }

    /// Adds a centre wherever an open point is farther than `reach` from all, as on an island without one.
    fn reach_islands(&mut self, points: &[Point], reach: f64) {
        for &point in points {
            if self.centers.len() < MOST_COMPARED && self.nearest(point).1 > reach {
                self.centers.push(point);
            }
        }
    }

    /// How many of the open points are nearest to each centre.
    fn catchments(&self, points: &[Point]) -> Vec<f64> {
        let mut counts = vec![1.0; self.centers.len()];
        points
            .iter()
            .for_each(|&point| counts[self.nearest(point).0] += 1.0);
        counts
    }
}
