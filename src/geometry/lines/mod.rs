//! A region as lines to follow: the centre lines of its paths, and the outlines of all else.

mod offset;
mod source;

use std::cell::Cell;

use super::curve::{Curve, EdgeOf, edge_tree};
use super::{
    BoxTree, Collider, Point, Rect, Segment, Topology, bytes_to_merge, merge, signed_area,
};

/// A point is on a line if it is this near.
const ON_LINE: f64 = 1e-3;
/// An end is a tip unless another edge comes this near.
const TOUCHING: f64 = 0.05;
/// An edge of an outline that is no longer than this stands for a piece of a smooth curve...
const LONGEST_CHORD: f64 = 16.0;
/// ...whose direction is measured over this many pixels either way, and this fraction of it at most.
const SMOOTHING: f64 = 8.0;
const SMOOTHING_FRACTION: f64 = 1.0 / 8.0;
/// The cosine of the widest angle, 20 degrees, that is put down to the roughness of an outline.
const ROUGHNESS: f64 = 0.94;

/// Which side of a line is meant. Left and right are those of one who walks it on screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
    In,
    Out,
    Both,
}

impl Side {
    pub const NAMED: [(&str, Self); 5] = [
        ("left", Self::Left),
        ("right", Self::Right),
        ("in", Self::In),
        ("out", Self::Out),
        ("both", Self::Both),
    ];
}

#[derive(Clone, Debug, PartialEq)]
struct Line {
    curve: Curve,
    /// Outlines have the inside to their right.
    is_outline: bool,
    /// Whether the inside is to its left; none for a path that encloses nothing.
    is_inside_left: Option<bool>,
    /// Its place among the lines, which its repeats share.
    rank: usize,
}

impl Line {
    /// Whether `side` takes in its left, or else its right.
    fn has(&self, side: Side, is_left: bool) -> bool {
        match side {
            Side::Both => true,
            Side::Left => is_left && !self.is_outline,
            Side::Right => !is_left && !self.is_outline,
            Side::In => self.is_inside_left == Some(is_left),
            Side::Out => self.is_inside_left == Some(!is_left),
        }
    }

    fn has_either(&self, side: Side) -> bool {
        self.has(side, true) || self.has(side, false)
    }
}

/// Lines with their repeats, ready to be searched.
#[derive(Clone, Debug, PartialEq)]
pub struct Lines {
    lines: Vec<Line>,
    edges: BoxTree<EdgeOf>,
    topology: Topology,
}

impl Lines {
    /// Where the canvas cuts a region off, its outline is left out.
    pub fn of(shapes: &[Collider], topology: Topology) -> Self {
        let (paths, others) = source::paths_and_others(shapes);
        let mut lines = Vec::new();
        for (rank, path) in paths.iter().enumerate() {
            let is_inside_left = path.is_closed().then(|| signed_area(path.points()) < 0.0);
            lines.extend(topology.shifts().into_iter().map(|shift| Line {
                curve: path.shifted(shift),
                is_outline: false,
                is_inside_left,
                rank,
            }));
        }
        let rings = outlines(&others, topology);
        let shores = source::without_canvas_edges(rings, topology);
        Self::new(lines, shores, topology)
    }

    /// About the most memory that [`Lines::of`] takes.
    pub fn bytes_to_make(shapes: &[Collider], topology: Topology) -> u64 {
        let (_, others) = source::paths_and_others(shapes);
        bytes_to_merge(&others, &topology.shifts())
    }

    /// About the most memory that [`Lines::parallels`] takes.
    pub fn bytes_for_parallels(&self, distance: f64) -> u64 {
        if distance < TOUCHING {
            return 0;
        }
        let curves = self.lines.iter().map(|line| &line.curve);
        bytes_to_merge(&offset::parts(curves, distance), &[Point::ZERO])
    }

    /// The whole outline of the shapes, paths too.
    pub fn around(shapes: &[Collider], topology: Topology) -> Self {
        Self::new(Vec::new(), outlines(shapes, topology), topology)
    }

    fn new(mut lines: Vec<Line>, outlines: Vec<Curve>, topology: Topology) -> Self {
        for curve in outlines {
            lines.push(Line {
                curve,
                is_outline: true,
                is_inside_left: Some(false),
                rank: lines.len(),
            });
        }
        Self {
            edges: edge_tree(lines.iter().map(|line| &line.curve)),
            lines,
            topology,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Whether any line has such a side.
    pub fn have(&self, side: Side) -> bool {
        self.lines.iter().any(|line| line.has_either(side))
    }

    /// The lines themselves, of those that have such a side.
    pub fn curves(&self, side: Side) -> Vec<Curve> {
        let lines = self.lines.iter().filter(|line| line.has_either(side));
        lines.map(|line| line.curve.clone()).collect()
    }

    /// The curves on that side whose points are `distance` from the nearest line. They round outer
    /// corners, cut inner ones short, and turn aside at a crossing. They do not go round a tip.
    pub fn parallels(&self, distance: f64, side: Side) -> Vec<Curve> {
        if distance < TOUCHING {
            return self.curves(side);
        }
        let curves = self.lines.iter().map(|line| &line.curve);
        let is_wanted = |edge: &Segment| {
            let foot = self.foot_of(edge.middle());
            foot.is_some_and(|foot| foot.is_on(side) && foot.past_tip() <= ON_LINE)
        };
        let borders = offset::borders(curves, distance).into_iter();
        let pieces = borders.flat_map(|curve| curve.pieces(|edge| Some(edge).filter(is_wanted)));
        pieces.collect()
    }

    /// The point of the lines that is nearest to `point`; none if there are no lines.
    pub fn foot_of(&self, point: Point) -> Option<Foot<'_>> {
        let point = self.topology.home(point);
        let least_squared = Cell::new(f64::INFINITY);
        // A first guess, from the nearer part of the tree, spares most of the search.
        let mut nearest = self.edges.item_near(point)?;
        least_squared.set(nearest.segment.distance_squared(point));
        self.edges.each_where(
            |group| (group.nearest(point) - point).length_squared() < least_squared.get(),
            |edge| {
                let squared = edge.segment.distance_squared(point);
                if squared < least_squared.get() {
                    least_squared.set(squared);
                    nearest = edge;
                }
            },
        );
        let line = &self.lines[nearest.curve];
        let on_line = nearest.segment.nearest(point);
        Some(Foot {
            lines: self,
            line,
            edge: nearest,
            station: line.curve.station(nearest.index) + nearest.segment.a.distance(on_line),
            offset: point - on_line,
        })
    }

    /// Whether every point within `radius` of `center` is sure not to be on that side of the line
    /// that is nearest to it. `distance` is that of `center` from the lines.
    pub fn is_all_off(&self, side: Side, center: Point, radius: f64, distance: f64) -> bool {
        let center = self.topology.home(center);
        let reach = distance + 2.0 * radius + ON_LINE;
        !self.edges.any(Rect::around(center, reach), |edge| {
            let line = &self.lines[edge.curve];
            let to_right = (center - edge.segment.a).dot(edge.segment.normal());
            edge.segment.distance_squared(center) <= reach * reach
                && ((line.has(side, true) && to_right <= radius)
                    || (line.has(side, false) && to_right >= -radius))
        })
    }
}

fn outlines(shapes: &[Collider], topology: Topology) -> Vec<Curve> {
    let rings = merge(shapes, &topology.shifts());
    let smooth = rings.iter().map(|ring| source::without_stairs(ring));
    smooth.filter_map(|ring| Curve::around(&ring)).collect()
}

/// The point of some lines that is nearest to another point.
#[derive(Clone, Copy)]
pub struct Foot<'l> {
    lines: &'l Lines,
    line: &'l Line,
    edge: &'l EdgeOf,
    station: f64,
    /// From here to the other point.
    pub offset: Point,
}

impl Foot<'_> {
    /// Sorts feet along their lines, one line after another.
    pub fn place_in_order(&self) -> (usize, f64) {
        (self.line.rank, self.station)
    }

    /// The unit vector to the left of the line, which is out of an outline.
    pub fn left(&self) -> Point {
        let curve = &self.line.curve;
        if self.is_on_a_chord() {
            let window = SMOOTHING.min(SMOOTHING_FRACTION * curve.length());
            return curve.left_at(self.station, window);
        }
        self.exact_left()
    }

    /// The unit vector across the line towards `side`; to the left if that does not settle it.
    pub fn towards(&self, side: Side) -> Point {
        if self.line.has(side, false) && !self.line.has(side, true) {
            -self.left()
        } else {
            self.left()
        }
    }

    /// The unit vector that leads away from the line at the other point, or if that is on the line,
    /// towards `side`.
    pub fn away(&self, side: Side) -> Point {
        if self.offset.length() <= ON_LINE {
            return self.towards(side);
        }
        let straight = self.offset.unit();
        if !self.is_on_a_chord() {
            return straight;
        }
        let left = self.left();
        let agreement = left.dot(straight);
        if agreement.abs() > ROUGHNESS {
            left * agreement.signum()
        } else {
            straight
        }
    }

    /// Whether the other point is on that side of the line.
    pub fn is_on(&self, side: Side) -> bool {
        self.line
            .has(side, self.offset.dot(self.exact_left()) > 0.0)
    }

    pub fn has(&self, side: Side) -> bool {
        self.line.has_either(side)
    }

    /// How far the other point lies beyond an end at which no other line goes on; else zero.
    pub fn past_tip(&self) -> f64 {
        let curve = &self.line.curve;
        let segment = self.edge.segment;
        let ahead = self.offset.dot(segment.vector().unit());
        let end = if ahead < 0.0 { segment.a } else { segment.b };
        let own_end = if ahead < 0.0 {
            curve.start()
        } else {
            curve.end()
        };
        if curve.is_closed() || end != own_end {
            return 0.0;
        }
        let edges = &self.lines.edges;
        let goes_on = edges.any(Rect::around(end, TOUCHING), |other| {
            other.curve != self.edge.curve
                && other.segment.distance_squared(end) < TOUCHING * TOUCHING
        });
        if goes_on { 0.0 } else { ahead.abs() }
    }

    /// At a corner it lies half way between those of the two edges.
    fn exact_left(&self) -> Point {
        match self.line.curve.left_at(self.station, ON_LINE) {
            Point::ZERO => -self.edge.segment.normal(),
            left => left,
        }
    }

    fn is_on_a_chord(&self) -> bool {
        self.line.is_outline && self.edge.segment.vector().length() <= LONGEST_CHORD
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Axes;

    fn plane() -> Topology {
        Topology::new(Point::new(400.0, 400.0), Axes::default())
    }

    fn path(a: [f64; 2], b: [f64; 2]) -> Collider {
        Collider::Capsule {
            a: a.into(),
            b: b.into(),
            radius: 5.0,
        }
    }

    fn lengths(curves: &[Curve]) -> Vec<f64> {
        let mut lengths: Vec<f64> = curves.iter().map(|one| one.length().round()).collect();
        lengths.sort_by(f64::total_cmp);
        lengths
    }

    #[test]
    fn parallels_round_the_outer_corner_and_cut_the_inner_one() {
        let corner = [200.0, 100.0];
        let shapes = [path([100.0, 100.0], corner), path(corner, [200.0, 200.0])];
        let road = Lines::of(&shapes, plane());
        assert_eq!(lengths(&road.parallels(20.0, Side::Left)), [231.0]);
        assert_eq!(lengths(&road.parallels(20.0, Side::Right)), [160.0]);
        assert!(!road.have(Side::In));
    }

    #[test]
    fn parallels_turn_aside_at_a_crossing() {
        let shapes = [
            path([100.0, 200.0], [300.0, 200.0]),
            path([200.0, 100.0], [200.0, 300.0]),
        ];
        let roads = Lines::of(&shapes, plane());
        assert_eq!(lengths(&roads.parallels(20.0, Side::Both)), [160.0; 4]);
    }

    #[test]
    fn a_region_that_the_canvas_cuts_off_has_only_its_shore() {
        let sea = Collider::Box {
            min: Point::new(0.0, 300.0),
            max: Point::new(400.0, 400.0),
        };
        let lines = Lines::of(&[sea], plane());
        assert_eq!(lengths(&lines.parallels(30.0, Side::In)), [400.0]);
    }
}
