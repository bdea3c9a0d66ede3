//! Polylines that are measured along their length.

use std::collections::BTreeMap;

use super::{BoxTree, Point, Rect, Segment, Topology};

/// Ends join if they round to the same multiple of one over this. A power of two, so that no
/// short decimal lies on the border between two multiples.
const JOINING_GRID: f64 = 16.0;
/// Curves that come this near each other meet.
const MEETING: f64 = 0.5;

/// A polyline of some length. A *station* is a distance along it from its start.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    points: Vec<Point>,
    /// One for each point.
    stations: Vec<f64>,
    /// Whether it goes on from its last point, which is then its first again, or a repeat of that.
    is_closed: bool,
}

impl Curve {
    /// It is closed if it ends where it starts. None if it has no length.
    pub fn through(mut points: Vec<Point>) -> Option<Self> {
        points.dedup();
        let mut stations = vec![0.0];
        for pair in points.windows(2) {
            stations.push(stations[stations.len() - 1] + pair[0].distance(pair[1]));
        }
        (points.len() > 1).then(|| Self {
            is_closed: points.first() == points.last(),
            points,
            stations,
        })
    }

    pub fn around(ring: &[Point]) -> Option<Self> {
        Self::through(ring.iter().chain(ring.first()).copied().collect())
    }

    pub fn shifted(&self, by: Point) -> Self {
        Self {
            points: self.points.iter().map(|&point| point + by).collect(),
            ..self.clone()
        }
    }

    pub fn points(&self) -> &[Point] {
        &self.points
    }

    pub fn start(&self) -> Point {
        self.points[0]
    }

    pub fn end(&self) -> Point {
        self.points[self.points.len() - 1]
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn length(&self) -> f64 {
        self.stations[self.stations.len() - 1]
    }

    pub fn edge(&self, index: usize) -> Segment {
        Segment::new(self.points[index], self.points[index + 1])
    }

    pub fn edges(&self) -> impl ExactSizeIterator<Item = Segment> {
        (0..self.points.len() - 1).map(|index| self.edge(index))
    }

    /// The station of the point at `index`.
    pub fn station(&self, index: usize) -> f64 {
        self.stations[index]
    }

    /// Past an end, a closed curve goes round again and an open one stays there.
    pub fn point_at(&self, station: f64) -> Point {
        let laps = if self.is_closed {
            (station / self.length()).floor()
        } else {
            0.0
        };
        let station = (station - laps * self.length()).clamp(0.0, self.length());
        let after = self.stations.partition_point(|&other| other <= station);
        let index = after.min(self.points.len() - 1) - 1;
        let edge = self.edge(index);
        let on_edge = edge.a + edge.vector().unit() * (station - self.stations[index]);
        on_edge + (self.end() - self.start()) * laps
    }

    /// The unit vector to the left on screen of the chord that reaches `window` either way.
    pub fn left_at(&self, station: f64, window: f64) -> Point {
        let behind = self.point_at(station - window);
        let ahead = self.point_at(station + window);
        -Segment::new(behind, ahead).normal()
    }

    /// The unbroken runs of the parts of its edges that `keep` gives.
    pub fn pieces(&self, keep: impl FnMut(Segment) -> Option<Segment>) -> Vec<Self> {
        let mut runs: Vec<Vec<Point>> = Vec::new();
        for part in self.edges().filter_map(keep) {
            match runs.last_mut() {
                Some(run) if run.last() == Some(&part.a) => run.push(part.b),
                _ => runs.push(vec![part.a, part.b]),
            }
        }
        if let [first, .., last] = &mut runs[..]
            && last.last() == first.first()
        {
            last.append(first);
        }
        runs.into_iter().filter_map(Self::through).collect()
    }
}

/// The parts of the curves within `frame`, which is one tile at most along a seam. Those that
/// follow on from each other are joined, across seams too.
pub fn within_frame(curves: &[Curve], frame: Rect, topology: Topology) -> Vec<Curve> {
    // What runs along the far seam is the same as what runs along the near one.
    let keep = |edge: Segment| {
        let part = edge.clipped(frame)?;
        (topology.home(part.middle()) == part.middle()).then_some(part)
    };
    let pieces = curves.iter().flat_map(|curve| curve.pieces(keep));
    let (mut closed, open): (Vec<Curve>, _) = pieces.partition(Curve::is_closed);
    closed.extend(joined(&open, topology));
    closed
}

fn joined(pieces: &[Curve], topology: Topology) -> Vec<Curve> {
    let key = |point: Point| {
        let rounded = point.map(|value| (value * JOINING_GRID).round() / JOINING_GRID);
        let home = topology.home(rounded) * JOINING_GRID;
        (home.x as i64, home.y as i64)
    };
    let starts: BTreeMap<_, usize> = pieces.iter().map(|one| key(one.start())).zip(0..).collect();
    let ends: BTreeMap<_, usize> = pieces.iter().map(|one| key(one.end())).zip(0..).collect();
    // A chain starts with a piece that follows no other, unless it is a loop.
    let mut firsts: Vec<usize> = (0..pieces.len()).collect();
    firsts.sort_by_key(|&index| ends.contains_key(&key(pieces[index].start())));

    let mut is_used = vec![false; pieces.len()];
    let mut curves = Vec::new();
    for first in firsts {
        let mut points = vec![pieces[first].start()];
        let mut next = Some(first);
        while let Some(index) = next.filter(|&index| !is_used[index]) {
            is_used[index] = true;
            let piece = &pieces[index];
            let shift = points[points.len() - 1] - piece.start();
            points.extend(piece.points[1..].iter().map(|&point| point + shift));
            next = starts.get(&key(piece.end())).copied();
        }
        curves.extend(Curve::through(points).map(|curve| Curve {
            is_closed: next == Some(first) && curve.length() > MEETING,
            ..curve
        }));
    }
    curves
}

/// One edge of one of several curves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct EdgeOf {
    pub curve: usize,
    pub index: usize,
    pub segment: Segment,
}

pub(super) fn edge_tree<'c>(curves: impl Iterator<Item = &'c Curve>) -> BoxTree<EdgeOf> {
    let mut edges = Vec::new();
    for (curve, own) in curves.enumerate() {
        edges.extend(own.edges().enumerate().map(|(index, segment)| EdgeOf {
            curve,
            index,
            segment,
        }));
    }
    BoxTree::new(edges, |edge| edge.segment.bounds())
}

/// The points at which the curves cross or touch, each other or themselves.
pub fn junctions(curves: &[Curve]) -> Vec<Point> {
    let edges = edge_tree(curves.iter());
    let mut points = Vec::new();
    for one in edges.items() {
        edges.each(one.segment.bounds().grown(MEETING), |other| {
            let is_later = (other.curve, other.index) > (one.curve, one.index);
            let is_neighbour = one.curve == other.curve
                && is_later
                && are_neighbours(&curves[one.curve], one.index, other.index);
            if is_later && !is_neighbour && one.segment.closer_than(other.segment, MEETING) {
                points.push(one.segment.meeting(other.segment));
            }
        });
    }
    points
}

/// Whether two edges are near each other only because the curve leads from one to the other.
fn are_neighbours(curve: &Curve, earlier: usize, later: usize) -> bool {
    let between = curve.station(later) - curve.station(earlier + 1);
    let round_the_back = curve.length() - curve.station(later + 1) + curve.station(earlier);
    between <= 4.0 * MEETING || (curve.is_closed && round_the_back <= 4.0 * MEETING)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Axes;

    fn curve(points: &[[f64; 2]]) -> Curve {
        Curve::through(points.iter().map(|&point| point.into()).collect()).unwrap()
    }

    #[test]
    fn a_road_across_a_repeat_is_one_loop() {
        let topology = Topology::new(Point::new(80.0, 80.0), Axes { x: true, y: false });
        let road = curve(&[[20.0, 10.0], [60.0, 40.0], [100.0, 10.0]]);
        let shifts = topology.shifts().into_iter();
        let copies: Vec<Curve> = shifts.map(|shift| road.shifted(shift)).collect();
        let found = within_frame(&copies, topology.interior(0.0), topology);
        assert_eq!(found.len(), 1);
        assert!(found[0].is_closed());
        assert!((found[0].length() - 100.0).abs() < 1e-9);
    }

    #[test]
    fn a_figure_of_eight_has_one_junction() {
        let eight = curve(&[
            [0.0, 0.0],
            [20.0, 20.0],
            [20.0, 0.0],
            [0.0, 20.0],
            [0.0, 0.0],
        ]);
        assert_eq!(junctions(&[eight]), [Point::new(10.0, 10.0)]);
    }
}
