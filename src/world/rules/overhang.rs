//! In place of walls: a sprite may run off the canvas, so long as some of it shows.

use super::subject::Subject;
use crate::geometry::{Point, Posed, Rect, Shape, Topology, Transform};
use crate::world::probe::AreaQuestion;

/// A sprite that is brought back into sight shows by this many pixels.
const SHOWING: f64 = 1.0;

#[derive(Debug)]
pub struct Overhang {
    /// The canvas, and the tiles beside it.
    view: Rect,
    shape: Shape,
}

impl Overhang {
    pub fn new(topology: Topology) -> Self {
        let around = topology.interior(0.0).grown(topology.size().length());
        let view = topology.walls(0.0).intersection(around);
        Self {
            view,
            shape: Shape::polygon(vec![view.corners().into()]),
        }
    }

    #[inline]
    pub fn is_broken_by(&self, subject: &Subject) -> bool {
        !self.view.contains(subject.discs.center) && !self.posed().closer_than(&subject.art(), 0.0)
    }

    /// The move that brings this art back into sight.
    pub fn move_into_sight(&self, art: &Posed) -> Point {
        let line = art.line_to(&self.posed());
        let inward = self.view.center() - art.rough_bounds().center();
        line + (line.unit() + inward.unit()) * SHOWING
    }

    /// How far a point is within the canvas; negative outside.
    pub fn depth(&self, point: Point) -> f64 {
        self.shape.depth(point)
    }

    pub fn rules_out(&self, question: &AreaQuestion) -> bool {
        let distance = self.view.nearest(question.center).distance(question.center);
        distance > question.probe.art_reach + question.radius
    }

    fn posed(&self) -> Posed<'_> {
        self.shape.posed(Transform::IDENTITY)
    }
}
