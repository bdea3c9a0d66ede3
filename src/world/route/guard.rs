//! Keeping routes open while sprites are added.

use super::chains::Chains;
use super::course::Course;
use crate::layout::{Placement, Setup};
use crate::world::probe::{AreaQuestion, Scope};

/// Refuses just the sprite that would close a route's last way, so that the way which is left is as
/// crooked as chance makes it.
#[derive(Default)]
pub struct RouteGuard<'a> {
    routes: Vec<(Course<'a>, Chains)>,
}

impl<'a> RouteGuard<'a> {
    /// For the sprites of one layer. A route that is closed already is past guarding.
    pub fn new(setup: &'a Setup, layer: u16, placed: &[Placement]) -> Self {
        let name = &setup.layers[usize::from(layer)].name;
        let mut routes = Vec::new();
        for route in &setup.routes {
            if route.ignore.contains(name) && route.waypoint_named(name).is_none() {
                continue;
            }
            let course = Course::new(setup, route);
            if let Ok(chains) = course.open(placed) {
                routes.push((course, chains));
            }
        }
        Self { routes }
    }

    /// About the least area that the ways take: that of straight lanes between their stops.
    pub fn least_area(&self) -> f64 {
        let routes = self.routes.iter();
        routes
            .map(|(course, chains)| course.route.width * chains.span())
            .sum()
    }

    /// Takes in a placement, unless it would close a route or stand where one cannot reach it.
    #[inline]
    pub fn try_add(&mut self, placement: &Placement, placed: &[Placement]) -> bool {
        let mut routes = self.routes.iter_mut();
        let is_allowed = routes
            .all(|(course, chains)| course.stage(chains, placement, placed, course.ample_gap()));
        for (_, chains) in &mut self.routes {
            if is_allowed {
                chains.commit();
            } else {
                chains.discard();
            }
        }
        is_allowed
    }

    #[inline]
    pub fn rules_out(&self, question: &AreaQuestion) -> bool {
        self.routes.iter().any(|(course, chains)| {
            let covered = question.blocking_distance(0.0);
            question.scope == Scope::Everything
                && covered > 0.0
                && course.is_blocked_by(question.probe.layer)
                && course.refuses_disc(chains, question.center, covered)
        })
    }
}
