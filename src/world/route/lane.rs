//! A winding way for a route, chosen before the sprites around it are placed.
//!
//! Each candidate is the cheapest trail across another range of hills. The one that is taken is
//! short, since it takes the room of sprites, and has no long straight stretch to catch the eye.

use super::course::Course;
use super::figure::Figure;
use super::lattice::Lattice;
use super::trail::{Leg, Trail};
use crate::geometry::{Collider, Point, Segment, Transform};
use crate::layout::{Placement, Route, Setup};

/// A lane is this much wider than its route, to allow for the trail's roughness.
const WIDENING: f64 = 1.05;
/// Candidates are tried until this many cells have been searched.
const SEARCHED_CELLS: usize = 200_000;
/// How many pixels of detour it is worth to shorten the longest straight stretch by one.
const STRAIGHTNESS_COST: f64 = 1.5;
/// A straight stretch is measured at every so many steps.
const STRIDE: usize = 2;

/// Shapes that, if they are left free, keep a route open. There are none if it is closed. Each of
/// the `landscapes` multiplies the cost of passing each point, by 1 or more.
pub fn lane(
    setup: &Setup,
    route: &Route,
    placements: &[Placement],
    landscapes: impl Iterator<Item = impl Fn(Point) -> f64>,
) -> Vec<Collider> {
    let course = Course::new(setup, route);
    let Ok(chains) = course.open(placements) else {
        return Vec::new();
    };
    let radius = WIDENING * course.radius();
    let dot = Figure::new(&Collider::Circle {
        center: Point::ZERO,
        radius: 0.0,
    });
    let mut anchors = Vec::new();
    let mut shapes = Vec::new();
    for &center in chains.anchors() {
        anchors.push(dot.posed(Transform::IDENTITY.shifted(center)));
        shapes.push(Collider::Circle { center, radius });
    }

    let lattice = Lattice::new(&course, placements);
    let tries = SEARCHED_CELLS.div_ceil(lattice.cells.len());
    let candidates = landscapes.take(tries).map(|landscape| {
        let trail = Trail::joining(&lattice.under(landscape), &anchors, 0.0);
        let legs = trail.legs.iter();
        let penalty: f64 = legs.map(|leg| penalty(leg, radius)).sum();
        (penalty, trail)
    });
    let best = candidates.min_by(|a, b| a.0.total_cmp(&b.0));
    shapes.extend(best.and_then(|(_, trail)| trail.band(radius)));
    shapes
}

/// A leg's length, and more for its longest straight stretch.
fn penalty(leg: &Leg, radius: f64) -> f64 {
    let mut points = vec![Point::ZERO];
    let mut length = 0.0;
    for step in &leg.steps {
        points.push(points[points.len() - 1] + step.onward);
        length += step.onward.length();
    }
    let points: Vec<Point> = points.into_iter().step_by(STRIDE).collect();
    length + STRAIGHTNESS_COST * longest_straight(&points, radius)
}

/// The longest chord that the points between its ends are all within `radius` of.
fn longest_straight(points: &[Point], radius: f64) -> f64 {
    let mut longest: f64 = 0.0;
    let mut start = 0;
    for end in 0..points.len() {
        while !is_straight(&points[start..=end], radius) {
            start += 1;
        }
        longest = longest.max(points[start].distance(points[end]));
    }
    longest
}

fn is_straight(points: &[Point], radius: f64) -> bool {
    let chord = Segment::new(points[0], points[points.len() - 1]);
    let mut points = points.iter();
    points.all(|&point| chord.distance_squared(point) <= radius * radius)
}
