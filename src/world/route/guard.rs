//! Keeping routes open while sprites are added.

use super::chains::Chains;
use super::corridor::Corridor;
use super::course::Course;
use crate::geometry::Point;
use crate::layout::{Placement, Setup};
use crate::world::probe::{AreaQuestion, Scope};

/// Refuses just the sprite that would close a route's last way, so that the way which is left is as
/// crooked as chance makes it.
#[derive(Default)]
pub struct RouteGuard<'a> {
    routes: Vec<Guarded<'a>>,
}

struct Guarded<'a> {
    course: Course<'a>,
    chains: Chains,
    /// Whether the layer's sprites are stops of the route.
    gains_stops: bool,
    corridor: Option<Corridor>,
}

impl<'a> RouteGuard<'a> {
    /// For the sprites of one layer. A route that is closed already is past guarding.
    pub fn new(setup: &'a Setup, layer: u16, placed: &[Placement]) -> Self {
        let name = &setup.layers[usize::from(layer)].name;
        let mut routes = Vec::new();
        for route in &setup.routes {
            let gains_stops = route.waypoint_named(name).is_some();
            if route.ignore.contains(name) && !gains_stops {
                continue;
            }
            let course = Course::new(setup, route);
            if let Ok(chains) = course.open(placed) {
                routes.push(Guarded {
                    course,
                    chains,
                    gains_stops,
                    corridor: None,
                });
            }
        }
        Self { routes }
    }

    /// Saves work by keeping each route within a corridor, for sprites that are `spacing` apart.
    pub fn confine(&mut self, spacing: f64) {
        for route in self.routes.iter_mut().filter(|route| !route.gains_stops) {
            route.corridor = Corridor::wall_in(&route.course, &mut route.chains, spacing);
        }
    }

    pub fn is_confining(&self) -> bool {
        self.routes.iter().any(|route| route.corridor.is_some())
    }

    /// About the least area that the ways take: that of straight lanes between their stops.
    pub fn least_area(&self) -> f64 {
        let mut area = 0.0;
        for Guarded { course, chains, .. } in &self.routes {
            for leg in chains.spanning_tree() {
                area += course.route.width * leg.vector().length();
            }
        }
        area
    }

    /// Takes in a placement, unless it would close a route or stand where one cannot reach it.
    #[inline]
    pub fn try_add(&mut self, placement: &Placement, placed: &[Placement]) -> bool {
        let mut routes = self.routes.iter_mut();
        let is_allowed = routes.all(|route| route.stage(placement, placed));
        for route in &mut self.routes {
            if is_allowed {
                route.chains.commit();
            } else {
                route.chains.discard();
            }
        }
        is_allowed
    }

    #[inline]
    pub fn rules_out(&self, question: &AreaQuestion) -> bool {
        self.routes.iter().any(|route| {
            let Guarded { course, chains, .. } = route;
            let covered = question.blocking_distance(0.0);
            question.scope == Scope::Everything
                && covered > 0.0
                && course.is_blocked_by(question.probe.layer)
                && !route.is_far_from(course.topology.home(question.center), covered)
                && course.refuses_disc(chains, question.center, covered)
        })
    }
}

impl Guarded<'_> {
    #[inline]
    fn stage(&mut self, placement: &Placement, placed: &[Placement]) -> bool {
        let course = &self.course;
        let figure = course.figure(placement);
        self.is_far_from(figure.center(), figure.outer())
            || course.stage(&mut self.chains, placement, placed, course.ample_gap())
    }

    #[inline]
    fn is_far_from(&self, center: Point, radius: f64) -> bool {
        let corridor = self.corridor.as_ref();
        corridor.is_some_and(|corridor| corridor.excludes(center, radius))
    }
}
