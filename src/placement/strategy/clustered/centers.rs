//! The centres of clusters, by best-candidate sampling (Mitchell, "Spectrally Optimal Sampling for
//! Distribution Ray Tracing", 1991).

use crate::geometry::{Point, Topology};
use crate::placement::domain::Survey;
use crate::placement::stream::Stream;
use crate::placement::support::Support;

/// Each centre is the best of this many candidates, which leaves clearings between clusters.
const CANDIDATES: usize = 24;
/// Past this many centres, comparing each with all others costs more than it shows.
pub const MOST_COMPARED: usize = 2000;
/// An edge of the frame counts as this many times farther away than another centre would.
const EDGE_TOLERANCE: f64 = 3.0;

/// The centres chosen so far.
pub struct Centers<'c> {
    support: &'c dyn Support,
    topology: Topology,
    pub points: Vec<Point>,
}

impl<'c> Centers<'c> {
    pub fn new(support: &'c dyn Support) -> Self {
        Self {
            support,
            topology: support.topology(),
            points: Vec::new(),
        }
    }

    /// Of a few open points, the one farthest from the centres and from the frame's edges.
    pub fn best_candidate(&self, open: &Survey, stream: &mut Stream) -> Point {
        if self.points.len() >= MOST_COMPARED {
            return self.random_point(open, stream);
        }
        let mut best = self.support.frame().center();
        let mut best_clearance = f64::MIN;
        for _ in 0..CANDIDATES {
            let point = self.random_point(open, stream);
            let (_, to_center) = self.nearest(point);
            let clearance = to_center.min(EDGE_TOLERANCE * self.support.distance_to_edge(point));
            if clearance > best_clearance {
                best = point;
                best_clearance = clearance;
            }
        }
        best
    }

    /// Adds a centre wherever an open point is farther than `reach` from all, as on an island.
    pub fn cover_islands(&mut self, open_points: &[Point], reach: f64) {
        for &point in open_points {
            if self.points.len() < MOST_COMPARED && self.nearest(point).1 > reach {
                self.points.push(point);
            }
        }
    }

    /// The size of each centre's Voronoi cell: one more than the open points that are nearest to it.
    pub fn cell_sizes(&self, open_points: &[Point]) -> Vec<f64> {
        let mut sizes = vec![1.0; self.points.len()];
        for &point in open_points {
            sizes[self.nearest(point).0] += 1.0;
        }
        sizes
    }

    fn random_point(&self, open: &Survey, stream: &mut Stream) -> Point {
        match open.points.as_deref() {
            Some(points) if !points.is_empty() => points[stream.below(points.len())],
            _ => {
                let frame = self.support.frame();
                frame.min
                    + frame
                        .size()
                        .times(Point::new(stream.fraction(), stream.fraction()))
            }
        }
    }

    /// The index of the centre nearest to `point`, and its distance, across seams too.
    fn nearest(&self, point: Point) -> (usize, f64) {
        let offsets = self
            .points
            .iter()
            .map(|&center| self.topology.shortest(center - point));
        let nearest = offsets
            .map(Point::length_squared)
            .enumerate()
            .min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.map_or((0, f64::MAX), |(index, squared)| (index, squared.sqrt()))
    }
}
