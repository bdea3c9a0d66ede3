//! A sprite stays on the canvas and out of its margin, with its art as well as its collider.

use super::subject::Subject;
use crate::geometry::{Rect, TOUCH};
use crate::world::probe::AreaQuestion;

/// The rectangle to stay within. It has no end across a seam.
#[derive(Debug)]
pub struct Walls(pub Rect);

impl Walls {
    /// The sprite's bounds, if they cross a wall.
    #[inline(always)]
    pub fn crossed_by(&self, subject: &Subject) -> Option<Rect> {
        // Most sprites are far from the walls, which their outer disc shows more cheaply.
        let is_all_collider = subject.index.art(subject.placement.sprite).is_none();
        let around_disc = Rect::around(subject.discs.center, subject.discs.outer);
        if is_all_collider && self.0.encloses(around_disc) {
            return None;
        }
        let bounds = subject.bounds();
        (!self.0.grown(TOUCH).encloses(bounds)).then_some(bounds)
    }

    #[inline]
    pub fn rules_out(&self, question: &AreaQuestion) -> bool {
        let allowed_points = self.0.grown(TOUCH - question.probe.inner);
        allowed_points.intersection(question.area).is_empty()
    }
}
