//! The distance to the nearest of many shapes: a region's, or the colliders of a layer.

use std::cell::Cell;

use super::bounds::Bounds;
use super::ramp::falloff;
use crate::geometry::{BoxTree, Collider, Point, Rect, Shape, Topology, Transform};

/// Shapes on the canvas, which repeat with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Figures {
    shapes: Vec<Shape>,
    copies: BoxTree<Figure>,
    topology: Topology,
    shifts: Vec<Point>,
}

#[derive(Clone, Debug, PartialEq)]
struct Figure {
    shape: usize,
    /// Takes the canvas to the shape's own pixels.
    to_shape: Transform,
    scale: f64,
    bounds: Rect,
}

impl Figures {
    /// Each pose is an index into `shapes`, and what takes that shape to the canvas.
    pub fn posed(
        shapes: Vec<Shape>,
        poses: impl Iterator<Item = (usize, Transform)>,
        topology: Topology,
    ) -> Self {
        let figures = poses.map(|(shape, transform)| Figure {
            shape,
            to_shape: transform.inverse(),
            scale: transform.scale,
            bounds: transform.apply_to_rect(shapes[shape].bounds()),
        });
        Self {
            copies: BoxTree::new(figures.collect(), |figure| figure.bounds),
            shapes,
            topology,
            shifts: topology.shifts(),
        }
    }

    pub fn of_region(colliders: &[Collider], topology: Topology) -> Self {
        let shapes = colliders.iter().map(Collider::shape).collect();
        let poses = (0..colliders.len()).map(|index| (index, Transform::IDENTITY));
        Self::posed(shapes, poses, topology)
    }

    /// 1 on a shape, falling evenly to 0 at `over` from the nearest.
    pub(super) fn nearness(&self, point: Point, over: f64) -> f64 {
        falloff(self.distance(point, over), over)
    }

    pub(super) fn nearness_in(&self, area: Rect, over: f64) -> Bounds {
        let distance = self.distance(area.center(), over + area.size().length());
        Bounds::around(distance, 1.0, area).map(|distance| falloff(distance, over))
    }

    /// Up to `limit`. It is negative inside, by the depth in one of the shapes there.
    fn distance(&self, point: Point, limit: f64) -> f64 {
        let home = self.topology.home(point);
        let least = Cell::new(limit);
        for &shift in &self.shifts {
            let point = home - shift;
            self.copies.any_where(
                |group| is_within(group, point, least.get()),
                |figure| {
                    if is_within(figure.bounds, point, least.get()) {
                        least.update(|least| least.min(self.distance_to(figure, point, least)));
                    }
                    least.get() <= 0.0
                },
            );
        }
        least.get()
    }

    fn distance_to(&self, figure: &Figure, point: Point, limit: f64) -> f64 {
        let own_point = figure.to_shape.apply(point);
        -self.shapes[figure.shape].depth_within(own_point, limit / figure.scale) * figure.scale
    }
}

fn is_within(bounds: Rect, point: Point, reach: f64) -> bool {
    reach > 0.0 && (bounds.nearest(point) - point).length_squared() < reach * reach
}
