//! A part of the canvas as a support. Its coordinates are the canvas's own.

use std::f64::consts::{FRAC_PI_4, PI};

use super::interface::{Row, Support};
use crate::geometry::{Point, Rect, Shape, Steps, Topology};
use crate::layout::{Layer, Placement, Setup};
use crate::placement::generator::Throw;
use crate::placement::plan::{Lattice, Span};
use crate::placement::quota::Quota;
use crate::world::World;

/// The stable frame is rounded outward to a grid with about this many cells along its diagonal.
const STABLE_CELLS: f64 = 8.0;
/// A cluster holds this many times the square root of the layer's count.
const CLUSTER_SIZE: f64 = 2.4;

pub struct Area {
    /// The bounds of the layer's `inside` regions, within the interior.
    frame: Rect,
    interior: Rect,
    topology: Topology,
    /// Whether sprites go on past the canvas, so that it has no edge to keep off.
    overhangs: bool,
}

impl Area {
    /// `interior` is the part of the plane that the layer may use.
    pub fn new(setup: &Setup, layer: &Layer, interior: Rect) -> Self {
        let topology = setup.canvas.topology();
        let mut frame = interior;
        if !layer.inside.is_empty() {
            let shapes = layer
                .inside
                .iter()
                .flat_map(|name| setup.shapes_for(layer, name));
            let bounds = shapes.fold(Rect::EMPTY, |bounds, shape| bounds.union(shape.bounds()));
            frame = frame.intersection(topology.bounds_of_repeats(bounds));
        }
        Self {
            frame,
            interior,
            topology,
            overhangs: layer.overhang,
        }
    }
}

impl Support for Area {
    fn frame(&self) -> Rect {
        self.frame
    }

    fn topology(&self) -> Topology {
        self.topology
    }

    fn stable_frame(&self) -> Rect {
        if self.frame.is_empty() {
            return self.frame;
        }
        let cell =
            f64::from(((self.frame.size().length() / STABLE_CELLS) as u32).next_power_of_two());
        let min = (self.frame.min / cell).map(f64::floor) * cell;
        let max = (self.frame.max / cell).map(f64::ceil) * cell;
        Rect::new(min, max).intersection(self.interior)
    }

    fn frame_for_art(&self, art: Rect) -> Rect {
        Rect::new(self.frame.min - art.min, self.frame.max - art.max)
    }

    fn extent(&self) -> Rect {
        Rect::around(Point::ZERO, f64::INFINITY)
    }

    fn distance_to_edge(&self, point: Point) -> f64 {
        if self.overhangs {
            return f64::INFINITY;
        }
        self.topology.distance_to_edge(self.frame, point)
    }

    fn seat(
        &self,
        world: &World,
        placement: &mut Placement,
        anchor: Point,
        throw: Throw,
        steps: Steps,
    ) {
        let to_anchor = world.setup.offset_to(placement, anchor);
        placement.pose.at = (throw.point - to_anchor).map(|value| steps.round(value));
    }

    fn aligns_at_pivot(&self) -> bool {
        true
    }

    fn reseat(
        &self,
        world: &World,
        (new, new_anchor): (&mut Placement, Point),
        (old, old_anchor): (&Placement, Point),
        steps: Steps,
    ) {
        let shift = world.setup.offset_to(old, old_anchor) - world.setup.offset_to(new, new_anchor);
        new.pose.at = (old.pose.at + shift).map(|value| steps.round(value));
    }

    fn point_of(&self, _: Point, position: Point) -> Point {
        position
    }

    fn spot_on_canvas(&self, point: Point) -> Point {
        point
    }

    fn area_on_canvas(&self, area: Rect) -> Option<Rect> {
        Some(area)
    }

    fn keeps_distances(&self) -> bool {
        true
    }

    fn frame_measure(&self) -> f64 {
        self.frame.area()
    }

    fn position_measure(&self, step: f64) -> f64 {
        step * step
    }

    fn measure_of_squares(&self, area: f64, _: f64) -> f64 {
        area
    }

    fn shape_measure(&self, shape: &Shape, scale: f64) -> f64 {
        scale * (shape.area() * scale)
    }

    fn occupied_by(&self, _: &World, quota: &Quota, gap: f64) -> f64 {
        // Steiner's formula, with the perimeter of a circle of the same area.
        quota.area + gap * (PI * quota.area).sqrt() + gap * gap * FRAC_PI_4
    }

    fn occupied_by_smallest(&self, world: &World, quota: &Quota, gap: f64) -> Option<f64> {
        let Span { low, high } = quota.scales.span();
        // The gap does not shrink with the sprite, so it is widened first.
        Some(self.occupied_by(world, quota, gap * high / low) * (low / high) * (low / high))
    }

    fn holds_lattice(&self) -> bool {
        true
    }

    fn rows(&self) -> &[Row] {
        &[]
    }

    fn moved(&self, point: Point, offset: Point) -> Point {
        point + offset
    }

    fn junction_near(&self, _: Point, _: f64) -> Option<usize> {
        None
    }

    fn lattice(&self, wanted: Lattice) -> Lattice {
        wanted
    }

    fn clusters_for(&self, sprites: f64) -> f64 {
        sprites.sqrt() / CLUSTER_SIZE
    }

    fn radius_of(&self, measure: f64) -> f64 {
        (measure / PI).sqrt()
    }

    fn ellipse(&self, direction: Point, long: f64, short: f64) -> [Point; 2] {
        [direction * long, direction.perpendicular() * short]
    }
}
