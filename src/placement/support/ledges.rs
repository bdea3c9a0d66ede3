//! A ground's ledges as a support. They are laid end to end along the frame's x axis.

use super::interface::Support;
use crate::geometry::{Axes, Point, Rect, Shape, Steps, Topology};
use crate::layout::{Canvas, Placement};
use crate::placement::plan::Lattice;
use crate::placement::quota::Quota;
use crate::world::{FOOTING, Ledge, Stance, Terrain, World};

/// A cluster holds this many times the square root of the layer's count.
const CLUSTER_SIZE: f64 = 1.5;
/// What stands on a ground covers the point that is this far from its surface.
const JUST_ABOVE: Point = Point::new(0.0, -1.0);

pub struct Ledges {
    /// From left to right.
    stretches: Vec<Stretch>,
}

/// The part of a ledge that is on the canvas.
struct Stretch {
    ledge: Ledge,
    /// Where it ends on the canvas, and in the frame.
    canvas_end: f64,
    frame_end: f64,
}

impl Ledges {
    pub fn new(terrain: &Terrain, canvas: &Canvas) -> Self {
        let interior = canvas.interior();
        let mut ledges: Vec<&Ledge> = terrain
            .ledges()
            .filter(|ledge| is_usable(ledge, interior))
            .collect();
        ledges.sort_by(|a, b| {
            let by_height = || a.bounds().min.y.total_cmp(&b.bounds().min.y);
            a.left().total_cmp(&b.left()).then_with(by_height)
        });
        let mut stretches = Vec::new();
        let mut frame_end = 0.0;
        for ledge in ledges {
            let canvas_end = ledge.right().min(interior.max.x);
            frame_end += canvas_end - ledge.left().max(interior.min.x);
            stretches.push(Stretch {
                ledge: ledge.clone(),
                canvas_end,
                frame_end,
            });
        }
        Self { stretches }
    }

    fn length(&self) -> f64 {
        self.stretches
            .last()
            .map_or(0.0, |stretch| stretch.frame_end)
    }

    /// The ledge at a point of the frame, and the x on the canvas there.
    fn find(&self, point: Point) -> Option<(&Ledge, f64)> {
        let index = self
            .stretches
            .partition_point(|stretch| stretch.frame_end < point.x);
        let stretch = self.stretches.get(index).or(self.stretches.last())?;
        Some((
            &stretch.ledge,
            stretch.canvas_end - (stretch.frame_end - point.x),
        ))
    }
}

/// Whether something could stand on it within the interior. A ledge on the bottom edge counts.
fn is_usable(ledge: &Ledge, interior: Rect) -> bool {
    let Rect { min, max } = ledge.bounds();
    max.x > interior.min.x
        && min.x < interior.max.x
        && max.y > interior.min.y
        && min.y <= interior.max.y
}

impl Support for Ledges {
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

    /// The sprite's foot goes on the ledge, whatever its anchor.
    fn position(
        &self,
        world: &World,
        placement: &Placement,
        _: Point,
        point: Point,
        steps: Steps,
    ) -> Point {
        let Some((ledge, x)) = self.find(point) else {
            return Point::ZERO;
        };
        let mut collider = world.collider(placement);
        collider.transform = world.setup.transform(placement);
        let foot = Stance::of(world.setup.sprite(placement), &collider).foot;
        let x = steps.round(x - foot.x);
        // A coarse snap would leave the sprite afloat or buried.
        let heights = if steps.step() > FOOTING {
            Steps::of(FOOTING)
        } else {
            steps
        };
        Point::new(x, heights.round(ledge.height_at(x + foot.x) - foot.y))
    }

    fn point_of(&self, point: Point, _: Point) -> Point {
        point
    }

    fn spot_on_canvas(&self, point: Point) -> Point {
        let surface = self
            .find(point)
            .map(|(ledge, x)| Point::new(x, ledge.height_at(x)));
        surface.unwrap_or_default() + JUST_ABOVE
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
        scale * shape.bounds().size().x
    }

    fn occupied_by(&self, world: &World, quota: &Quota, gap: f64) -> f64 {
        self.shape_measure(&world.body(quota.sprite).shape, quota.scales.span().at(0.5)) + gap
    }

    fn occupied_by_smallest(&self, _: &World, _: &Quota, _: f64) -> Option<f64> {
        None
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
