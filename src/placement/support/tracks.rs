//! The curves that a layer's pivots follow, on or beside the lines of a region.

use super::interface::Row;
use super::strip::Course;
use crate::geometry::{
    BoxTree, Curve, Point, Rect, Side, Steps, Topology, direction, junctions, within_frame,
};
use crate::layout::Placement;
use crate::placement::generator::Throw;
use crate::placement::plan::Plan;
use crate::world::{Along, World};

/// The distances from a line that pivots may have, as one curve with some room to either side.
#[derive(Clone, Copy)]
pub struct Band {
    middle: f64,
    pub half_width: f64,
}

impl Band {
    /// Where those on the two sides meet at the line, they are one.
    pub fn of(along: &Along) -> Self {
        let [least, most] = along.offset;
        let least = if least == 0.0 && along.side == Side::Both {
            -most
        } else {
            least
        };
        Self {
            middle: (least + most) / 2.0,
            half_width: (most - least) / 2.0,
        }
    }
}

pub struct Tracks {
    curves: Vec<Curve>,
    rows: Vec<Row>,
    band: Band,
    /// Each with its number.
    junctions: BoxTree<(usize, Point)>,
    lie: Point,
}

impl Tracks {
    pub fn new(along: &Along, plan: &Plan, interior: Rect, topology: Topology) -> Self {
        let band = Band::of(along);
        let curves = along.lines.parallels(band.middle, along.side);
        let curves = within_frame(&curves, interior, topology);
        let junctions = junctions(&curves).into_iter().enumerate().collect();
        Self {
            rows: rows_of(&curves),
            junctions: BoxTree::new(junctions, |&(_, point)| Rect::new(point, point)),
            lie: lie_on(&curves, plan),
            band,
            curves,
        }
    }
}

pub fn rows_of(curves: &[Curve]) -> Vec<Row> {
    Row::end_to_end(
        curves
            .iter()
            .map(|curve| (curve.length(), curve.is_closed())),
    )
}

/// [`Course::lie`] on these curves. Sprites that are aligned are taken to follow them.
pub fn lie_on(curves: &[Curve], plan: &Plan) -> Point {
    let turn = direction(plan.rotate.at(0.5));
    let mut level = 0.0;
    let mut total = f64::MIN_POSITIVE;
    for edge in curves.iter().flat_map(Curve::edges) {
        let heading = match plan.alignment {
            Some(_) => Point::new(1.0, 0.0),
            None => edge.vector().unit(),
        };
        level += edge.vector().length() * heading.dot(turn) * heading.dot(turn);
        total += edge.vector().length();
    }
    Point::new(level / total, 1.0 - level / total)
}

impl Course for Tracks {
    fn rows(&self) -> &[Row] {
        &self.rows
    }

    fn spot(&self, row: usize, x: f64) -> Point {
        self.curves[row].point_at(x - self.rows[row].start)
    }

    fn seat(&self, _: &World, placement: &mut Placement, row: usize, throw: Throw, steps: Steps) {
        let half_width = self.band.half_width;
        let mut at = self.spot(row, throw.point.x);
        if half_width > 0.0 {
            // Measured this widely, the way across swings round a corner and leaves no wedge bare.
            let station = throw.point.x - self.rows[row].start;
            let across = self.curves[row].left_at(station, half_width);
            at = at + across * (half_width * throw.variant.offset());
        }
        placement.pose.at = at.map(|value| steps.round(value));
    }

    /// Sprites are held by their pivots.
    fn reseat(&self, _: &World, _: &mut Placement, _: &Placement, _: Steps) {}

    fn lie(&self) -> Point {
        self.lie
    }

    /// Rounding takes a pivot off the line itself, to either side.
    fn aligns_at_pivot(&self) -> bool {
        self.band.middle > 1.0 || self.band.half_width > 0.0
    }

    fn junction_near(&self, spot: Point, reach: f64) -> Option<usize> {
        let mut first: Option<usize> = None;
        self.junctions
            .each(Rect::around(spot, reach), |&(number, point)| {
                if point.distance(spot) < reach {
                    first = Some(first.map_or(number, |first| first.min(number)));
                }
            });
        first
    }
}
