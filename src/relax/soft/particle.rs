//! A form in a pose.

use super::distance_grid::Quad;
use super::form::Form;
use crate::geometry::{Point, Pose, Transform};

#[derive(Clone, Copy, Debug)]
pub struct Particle<'f> {
    pub form: &'f Form,
    /// `at` is where the form's centroid lies.
    pose: Pose,
    /// Takes the form to the canvas.
    transform: Transform,
    /// The least distance that moving particles keep from it; minus infinity if they may overlap it.
    pub gap: f64,
    /// Where several layers move at once, the least distance that it keeps from any other.
    pub least_gap: f32,
    /// Whether it keeps its turn, although the model lets others turn.
    pub is_rigid: bool,
    /// Whether it is a part of the container, from which they keep only a part of the padding.
    pub is_wall: bool,
    /// A distance that it keeps from all others, on top of the padding.
    pub halo: f64,
    /// Particles of one picture keep the larger of their `same_gap`s.
    pub picture: u32,
    pub same_gap: f64,
    /// From -1 to 1: whether it keeps less or more than others from the container.
    pub shyness: f64,
    /// The rotation that it was made with.
    own_turn: f64,
    /// For the caller to know it by.
    pub tag: u32,
}

impl<'f> Particle<'f> {
    /// With its centroid at `pose.at`, and no gaps.
    pub fn new(form: &'f Form, pose: Pose) -> Self {
        Self {
            form,
            pose,
            transform: pose.transform(Point::ZERO),
            gap: 0.0,
            least_gap: 0.0,
            is_rigid: false,
            is_wall: false,
            halo: 0.0,
            picture: u32::MAX,
            same_gap: 0.0,
            shyness: 0.0,
            own_turn: pose.rotation,
            tag: 0,
        }
    }

    #[inline(always)]
    pub fn center(&self) -> Point {
        self.pose.at
    }

    pub fn pose(&self) -> Pose {
        self.pose
    }

    #[inline(always)]
    pub fn transform(&self) -> &Transform {
        &self.transform
    }

    #[inline(always)]
    pub fn scale(&self) -> f64 {
        self.pose.scale
    }

    /// Nothing of its collider lies farther from its centre.
    #[inline(always)]
    pub fn radius(&self) -> f64 {
        self.form.radius * self.pose.scale
    }

    #[inline(always)]
    pub fn move_to(&mut self, center: Point) {
        self.pose.at = center;
        self.transform.origin = center;
    }

    #[inline]
    pub fn turn_to(&mut self, degrees: f64) {
        self.pose.rotation = degrees;
        self.transform = self.pose.transform(Point::ZERO);
    }

    /// Turns it about its centroid, to its own turn plus what `upright` says at its pivot.
    pub fn align(&mut self, upright: impl Fn(Point) -> f64) {
        // A turn moves the pivot, so it is read twice.
        for _ in 0..2 {
            let pivot = self.center() + self.transform.apply_to_offset(self.form.pivot);
            self.turn_to(self.own_turn + upright(pivot));
        }
    }

    pub fn scale_to(&mut self, scale: f64) {
        self.pose.scale = scale;
        self.transform = self.pose.transform(Point::ZERO);
    }

    /// The signed distance from a point of the canvas, if that is less than `reach`; else no less.
    pub fn distance_from(&self, point: Point, reach: f64) -> f64 {
        let to_circle = self.center().distance(point) - self.radius();
        if self.form.is_circle || to_circle >= reach {
            return to_circle;
        }
        let Some(grid) = self.form.grid(reach / self.scale()) else {
            return reach;
        };
        let in_cells = (self.transform.undo(point) - grid.origin) / grid.cell;
        f64::from(grid.least_distance(Quad::new(&[in_cells])).to_array()[0]) * self.scale()
    }
}
