//! Lines as a support. They are laid end to end along the frame's x axis, each as one row.

use super::interface::{Row, Support};
use crate::geometry::{Axes, Point, Rect, Shape, Steps, Topology};
use crate::layout::Placement;
use crate::placement::generator::Throw;
use crate::placement::plan::Lattice;
use crate::placement::quota::Quota;
use crate::world::World;

/// A cluster holds this many times the square root of the layer's count.
const CLUSTER_SIZE: f64 = 1.5;

/// Some kind of lines, and how a sprite sits on them. A `row` is an index into [`Course::rows`],
/// and `x` is a point of the frame within that row.
pub trait Course: Send + Sync {
    fn rows(&self) -> &[Row];

    /// As [`Support::spot_on_canvas`].
    fn spot(&self, row: usize, x: f64) -> Point;

    /// As [`Support::seat`].
    fn seat(
        &self,
        world: &World,
        placement: &mut Placement,
        row: usize,
        throw: Throw,
        steps: Steps,
    );

    /// As [`Support::reseat`].
    fn reseat(&self, world: &World, new: &mut Placement, old: &Placement, steps: Steps);

    /// How much of an image's width, and how much of its height, lies along the lines. They sum to 1.
    fn lie(&self) -> Point;

    fn aligns_at_pivot(&self) -> bool {
        false
    }

    fn holds_lattice(&self) -> bool {
        false
    }

    fn junction_near(&self, _spot: Point, _reach: f64) -> Option<usize> {
        None
    }
}

pub struct Strip<C>(pub C);

impl<C: Course> Strip<C> {
    fn length(&self) -> f64 {
        self.0.rows().last().map_or(0.0, |row| row.end)
    }

    /// The index of the row at a point of the frame; none if there are no rows.
    fn row_at(&self, point: Point) -> Option<usize> {
        let rows = self.0.rows();
        let index = rows.partition_point(|row| row.end < point.x);
        Some(index.min(rows.len().checked_sub(1)?))
    }
}

impl<C: Course> Support for Strip<C> {
    fn frame(&self) -> Rect {
        Rect::new(Point::ZERO, Point::new(self.length(), 0.0))
    }

    fn topology(&self) -> Topology {
        Topology::new(self.frame().size(), Axes::default())
    }

    fn stable_frame(&self) -> Rect {
        self.frame()
    }

    fn frame_for_art(&self, _: Rect) -> Rect {
        self.frame()
    }

    fn extent(&self) -> Rect {
        self.frame()
    }

    fn distance_to_edge(&self, point: Point) -> f64 {
        point.x.min(self.length() - point.x)
    }

    fn seat(&self, world: &World, placement: &mut Placement, _: Point, throw: Throw, steps: Steps) {
        if let Some(row) = self.row_at(throw.point) {
            self.0.seat(world, placement, row, throw, steps);
        }
    }

    fn reseat(
        &self,
        world: &World,
        (new, _): (&mut Placement, Point),
        (old, _): (&Placement, Point),
        steps: Steps,
    ) {
        self.0.reseat(world, new, old, steps);
    }

    fn aligns_at_pivot(&self) -> bool {
        self.0.aligns_at_pivot()
    }

    fn point_of(&self, point: Point, _: Point) -> Point {
        point
    }

    fn spot_on_canvas(&self, point: Point) -> Point {
        let row = self.row_at(point);
        row.map_or(Point::ZERO, |row| self.0.spot(row, point.x))
    }

    fn area_on_canvas(&self, _: Rect) -> Option<Rect> {
        None
    }

    fn keeps_distances(&self) -> bool {
        false
    }

    fn frame_measure(&self) -> f64 {
        self.length()
    }

    fn position_measure(&self, step: f64) -> f64 {
        step
    }

    fn measure_of_squares(&self, area: f64, step: f64) -> f64 {
        area / step
    }

    fn shape_measure(&self, shape: &Shape, scale: f64) -> f64 {
        scale * shape.bounds().size().dot(self.0.lie())
    }

    fn occupied_by(&self, world: &World, quota: &Quota, gap: f64) -> f64 {
        self.shape_measure(&world.body(quota.sprite).shape, quota.scales.span().at(0.5)) + gap
    }

    fn occupied_by_smallest(&self, _: &World, _: &Quota, _: f64) -> Option<f64> {
        None
    }

    fn holds_lattice(&self) -> bool {
        self.0.holds_lattice()
    }

    fn rows(&self) -> &[Row] {
        self.0.rows()
    }

    fn moved(&self, point: Point, offset: Point) -> Point {
        let row = self.row_at(point).map(|row| self.0.rows()[row]);
        row.map_or(point, |row| row.at(point.x + offset.x - row.start))
    }

    fn junction_near(&self, spot: Point, reach: f64) -> Option<usize> {
        self.0.junction_near(spot, reach)
    }

    fn lattice(&self, _: Lattice) -> Lattice {
        Lattice::Square
    }

    fn clusters_for(&self, sprites: f64) -> f64 {
        sprites.sqrt() / CLUSTER_SIZE
    }

    fn radius_of(&self, measure: f64) -> f64 {
        measure / 2.0
    }

    fn ellipse(&self, _: Point, long: f64, _: f64) -> [Point; 2] {
        [Point::new(long, 0.0), Point::ZERO]
    }
}
