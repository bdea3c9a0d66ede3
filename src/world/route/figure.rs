//! A shape as a route needs it: its edges in order, and the spots from which a disc touches it.

use std::f64::consts::{PI, TAU};

use crate::geometry::{Collider, Point, Posed, Segment, Shape, Transform, direction, ring_edges};

/// The way round one edge is sampled at no more spots than this, however long it is.
const MOST_SPOTS: f64 = 4096.0;
/// How much nearer than it should be rounding may leave a spot.
const ROUNDING_ERROR: f64 = 1e-4;

pub struct Figure {
    pub shape: Shape,
    /// Of the shape's core. Each but the first of a ring starts where the last one ends.
    edges: Vec<Segment>,
    center: Point,
    /// Nothing of it is farther from `center` than this.
    reach: f64,
}

impl Figure {
    pub fn new(collider: &Collider) -> Self {
        let edges = match collider.capsule() {
            Some((core, _)) => vec![core],
            None => {
                let rings = collider.rings();
                rings.iter().flat_map(|ring| ring_edges(ring)).collect()
            }
        };
        let bounds = collider.bounds();
        Self {
            shape: collider.shape(),
            edges,
            center: bounds.center(),
            reach: bounds.size().length() / 2.0,
        }
    }

    pub fn posed(&self, transform: Transform) -> PosedFigure<'_> {
        PosedFigure {
            figure: self,
            transform,
        }
    }
}

/// A figure on the canvas.
#[derive(Clone, Copy)]
pub struct PosedFigure<'f> {
    figure: &'f Figure,
    transform: Transform,
}

impl<'f> PosedFigure<'f> {
    pub fn shifted(self, by: Point) -> Self {
        self.figure.posed(self.transform.shifted(by))
    }

    pub fn shape(&self) -> Posed<'f> {
        self.figure.shape.posed(self.transform)
    }

    /// Of its bounds, which need not be on it.
    pub fn center(&self) -> Point {
        self.transform.apply(self.figure.center)
    }

    /// Nothing of it is farther from its centre than this.
    pub fn outer(&self) -> f64 {
        self.figure.reach * self.transform.scale
    }

    pub fn edges(self) -> impl Iterator<Item = Segment> + use<'f> {
        let edges = self.figure.edges.iter();
        edges.map(move |&edge| self.transform.apply_to_segment(edge))
    }

    /// Whether `point` is less than `distance` outside it.
    #[inline]
    pub fn reaches(&self, point: Point, distance: f64) -> bool {
        let farthest = self.outer() + distance;
        (point - self.center()).length_squared() <= farthest * farthest
            && self.shape().reaches(point, distance)
    }

    /// How far `point` is outside it, or inside if negative. It is exact only within `limit`.
    pub fn distance_within(&self, point: Point, limit: f64) -> f64 {
        let scale = self.transform.scale;
        let in_image = self.transform.undo(point);
        -scale * self.figure.shape.depth_within(in_image, limit / scale)
    }

    /// Points at `distance` from it, about `step` apart. Those around a circle start below it.
    pub fn spots_around(self, distance: f64, step: f64) -> impl Iterator<Item = Point> + use<'f> {
        let radius = self.shape().radius() + distance;
        self.edges()
            .flat_map(move |edge| spots_around_edge(edge, radius, step))
            .filter(move |&spot| !self.shape().reaches(spot, distance - ROUNDING_ERROR))
    }
}

/// Along the outline of a capsule: one side and its end, and then the same the other way round.
fn spots_around_edge(edge: Segment, radius: f64, step: f64) -> impl Iterator<Item = Point> {
    let length = edge.vector().length();
    let along = if length > 0.0 {
        edge.vector() / length
    } else {
        Point::new(1.0, 0.0)
    };
    let half = length + PI * radius;
    let count = (half / step).ceil().min(MOST_SPOTS / 2.0);
    let halves = [(edge.a, along), (edge.b, -along)];
    halves.into_iter().flat_map(move |(start, along)| {
        (0..count as u32).map(move |index| {
            let walked = half * f64::from(index) / count;
            let straight = walked.min(length);
            let degrees = 360.0 * (walked - straight) / (TAU * radius);
            start + along * straight + along.perpendicular().turned(direction(-degrees)) * radius
        })
    })
}
