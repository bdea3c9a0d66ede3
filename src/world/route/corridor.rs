//! A broad band that a route is kept within, so that sprites outside it need not be judged.
//!
//! Its walls block like any others, and no sprite is moved for them. Within it, the way is still
//! what chance leaves.

use super::chains::Chains;
use super::course::Course;
use super::parts::Hold;
use crate::geometry::{Collider, Point, Segment, merge, ring_edges};

/// It reaches this many times the route's width and a sprite's to either side of its spine...
const BREADTHS: f64 = 5.0;
/// ...or this fraction of its longest leg, so that the way does not look straight from afar.
const LEG_FRACTION: f64 = 1.0 / 40.0;
/// One that would cover more than this fraction of the canvas saves too little.
const MOST_COVERAGE: f64 = 0.5;

pub struct Corridor {
    /// With its repeats.
    spine: Vec<Segment>,
    radius: f64,
}

impl Corridor {
    /// Walls the anchors in, for sprites that are `spacing` apart. None if no corridor is both open
    /// and worth having.
    pub fn wall_in(course: &Course, chains: &mut Chains, spacing: f64) -> Option<Self> {
        let legs = chains.spanning_tree();
        let lengths = legs.iter().map(|leg| leg.vector().length());
        let longest = lengths.clone().reduce(f64::max)?;
        let length: f64 = lengths.sum();
        let size = course.topology.size();
        let mut radius = (BREADTHS * (course.route.width + spacing)).max(LEG_FRACTION * longest);
        while 2.0 * radius * length < MOST_COVERAGE * size.x * size.y
            && 2.0 * radius < MOST_COVERAGE * size.x.min(size.y)
        {
            if try_walls(course, chains, &legs, radius) {
                let mut spine = Vec::new();
                for shift in course.topology.shifts() {
                    let legs = legs.iter();
                    spine.extend(legs.map(|leg| Segment::new(leg.a + shift, leg.b + shift)));
                }
                return Some(Self { spine, radius });
            }
            radius *= 2.0;
        }
        None
    }

    /// Whether a disc, with its centre on the canvas, lies wholly outside.
    #[inline]
    pub fn excludes(&self, center: Point, radius: f64) -> bool {
        let reach = self.radius + radius;
        let mut legs = self.spine.iter();
        legs.all(|leg| leg.distance_squared(center) > reach * reach)
    }
}

/// Adds walls at `radius` from the legs, unless they would close the route.
fn try_walls(course: &Course, chains: &mut Chains, legs: &[Segment], radius: f64) -> bool {
    let capsules: Vec<Collider> = legs
        .iter()
        .map(|&Segment { a, b }| Collider::Capsule { a, b, radius })
        .collect();
    let rings = merge(&capsules, &[Point::ZERO]);
    let walls = rings.iter().flat_map(|ring| ring_edges(ring));
    let stays_open = chains.stage(walls, 0.0, Hold::Fixed, course.ample_gap());
    if stays_open {
        chains.commit();
    } else {
        chains.discard();
    }
    stays_open
}
