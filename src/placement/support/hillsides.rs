//! The outline of a ground, for sprites that tilt with it.

use super::interface::Row;
use super::strip::Course;
use super::tracks::{lie_on, rows_of};
use crate::geometry::{Curve, Point, Rect, Segment, Steps, Topology, within_frame};
use crate::layout::Placement;
use crate::placement::generator::Throw;
use crate::placement::plan::Plan;
use crate::world::{Slopes, World};

pub struct Hillsides {
    slopes: Slopes,
    curves: Vec<Curve>,
    rows: Vec<Row>,
    lie: Point,
}

impl Hillsides {
    pub fn new(slopes: &Slopes, plan: &Plan, interior: Rect, topology: Topology) -> Self {
        // What faces outward along the canvas's edge has no room for a sprite.
        let room = topology.walls(0.0).union(interior);
        let has_room = |edge: &Segment| {
            let raised = Segment::new(edge.a - edge.normal(), edge.b - edge.normal());
            raised.clipped(room).is_some()
        };
        let curves = slopes.curves().into_iter();
        let curves = curves.flat_map(|curve| curve.pieces(|edge| Some(edge).filter(has_room)));
        let curves = within_frame(&curves.collect::<Vec<_>>(), interior, topology);
        Self {
            slopes: slopes.clone(),
            rows: rows_of(&curves),
            lie: lie_on(&curves, plan),
            curves,
        }
    }
}

impl Course for Hillsides {
    fn rows(&self) -> &[Row] {
        &self.rows
    }

    fn spot(&self, row: usize, x: f64) -> Point {
        self.curves[row].point_at(x - self.rows[row].start)
    }

    fn seat(
        &self,
        world: &World,
        placement: &mut Placement,
        row: usize,
        throw: Throw,
        steps: Steps,
    ) {
        let spot = self.spot(row, throw.point.x);
        let transform = world.setup.transform(placement);
        let foot = Slopes::foot(
            world.setup.sprite(placement),
            &transform,
            self.slopes.normal_at(spot),
        );
        placement.pose.at = (spot - foot).map(|value| steps.round(value));
    }

    fn reseat(&self, world: &World, new: &mut Placement, old: &Placement, steps: Steps) {
        let setup = world.setup;
        let normal = self.slopes.normal_at(old.pose.at);
        let old_foot = Slopes::foot(setup.sprite(old), &setup.transform(old), normal);
        let new_foot = Slopes::foot(setup.sprite(new), &setup.transform(new), normal);
        new.pose.at = (old.pose.at + old_foot - new_foot).map(|value| steps.round(value));
    }

    fn lie(&self) -> Point {
        self.lie
    }
}
