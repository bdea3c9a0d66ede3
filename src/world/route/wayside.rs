//! Changing sprites that stand already, without crowding the ways between them.

use super::course::Course;
use super::trail::Trail;
use crate::geometry::{BoxTree, Point, Rect};
use crate::layout::{Placement, Setup};

/// How much nearer to a way rounding may bring a sprite that is otherwise the same.
const ROUNDING_ERROR: f64 = 0.02;

/// A way of each open route that a layer blocks or is a stop of.
pub struct Wayside<'a> {
    ways: Vec<Way<'a>>,
}

struct Way<'a> {
    course: Course<'a>,
    /// The trail's points, and their repeats.
    points: BoxTree<Point>,
    /// How far from them the disc may need room.
    reach: f64,
}

impl<'a> Wayside<'a> {
    pub fn new(setup: &'a Setup, layer: u16, placements: &[Placement]) -> Self {
        let mut ways = Vec::new();
        for route in &setup.routes {
            let course = Course::new(setup, route);
            if course.concerns(layer) && course.open(placements).is_ok() {
                let trail = Trail::on(&course, placements);
                let shifts = course.topology.shifts();
                let steps = trail.steps();
                let copies = steps.flat_map(|step| shifts.iter().map(|&shift| step.at + shift));
                ways.push(Way {
                    points: BoxTree::new(copies.collect(), |&point| Rect::new(point, point)),
                    reach: course.radius() + trail.precision,
                    course,
                });
            }
        }
        Self { ways }
    }

    /// Whether `new` takes room from a way that `old` left to it.
    pub fn is_crowded_by(&self, old: &Placement, new: &Placement) -> bool {
        self.ways.iter().any(|way| way.is_crowded_by(old, new))
    }

    /// The exact verdict, for which the trails are too rough.
    pub fn is_open(&self, placements: &[Placement]) -> bool {
        let mut ways = self.ways.iter();
        ways.all(|way| way.course.open(placements).is_ok())
    }
}

impl Way<'_> {
    fn is_crowded_by(&self, old: &Placement, new: &Placement) -> bool {
        if !self.course.is_blocked_by(new.layer) {
            return false;
        }
        let [old, new] = [old, new].map(|placement| self.course.figure(placement));
        let mut is_crowded = false;
        let area = new.shape().rough_bounds().grown(self.reach);
        self.points.each(area, |&point| {
            let [before, after] =
                [old, new].map(|one| one.distance_within(point, 2.0 * self.reach));
            is_crowded |= after < before.min(self.reach) - ROUNDING_ERROR;
        });
        is_crowded
    }
}
