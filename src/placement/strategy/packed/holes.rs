//! The widest holes between particles, where one more would press least.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::geometry::{Point, direction};
use crate::placement::stream::Stream;
use crate::relax::soft::{Neighbours, System};

/// In units: holes wider than this are all alike, and two holes are at least this far apart.
const WIDEST: f64 = 1.5;
const APART: f64 = 1.5;
/// For each hole that is wanted, this many of the best sites climb to the middle of theirs.
const CLIMBERS_EACH: usize = 4;
/// The lengths of a climb's steps, in units.
const STRIDES: [f64; 3] = [0.3, 0.15, 0.08];
const DIRECTIONS: u32 = 5;
/// Sites that one thread takes at a time.
const CHUNK: usize = 256;

#[derive(Clone, Copy)]
pub struct Hole {
    pub middle: Point,
    /// How far that is from the padded particles and the container.
    pub clearance: f64,
}

/// Up to `count` holes, widest first. The search starts from the `sites`.
pub fn widest(
    system: &System,
    neighbours: &Neighbours,
    sites: &[Point],
    count: usize,
    stream: &mut Stream,
) -> Vec<Hole> {
    let finder = Finder {
        system,
        neighbours,
        turn: 360.0 * stream.fraction(),
    };
    let sites = sites.par_iter().with_min_len(CHUNK);
    let mut holes: Vec<Hole> = sites.map(|&site| finder.hole_at(site)).collect();
    sort_widest_first(&mut holes);
    holes.truncate(CLIMBERS_EACH * count);
    holes.par_iter_mut().for_each(|hole| finder.climb(hole));
    sort_widest_first(&mut holes);
    keep_apart(&mut holes, APART * system.unit);
    holes.truncate(count);
    holes
}

fn sort_widest_first(holes: &mut [Hole]) {
    holes.sort_by(|a, b| b.clearance.total_cmp(&a.clearance));
}

/// Drops each hole that is within about `distance` of an earlier one.
fn keep_apart(holes: &mut Vec<Hole>, distance: f64) {
    let mut taken = FxHashSet::default();
    holes.retain(|hole| {
        let square = hole.middle * (2.0 / distance);
        let [column, row] = [square.x as i64, square.y as i64];
        let mut around =
            (-1..=1).flat_map(|down| (-1..=1).map(move |across| [column + across, row + down]));
        !around.any(|square| taken.contains(&square)) && taken.insert([column, row])
    });
}

struct Finder<'f> {
    system: &'f System<'f>,
    neighbours: &'f Neighbours,
    /// The first direction of a climb, in degrees.
    turn: f64,
}

impl Finder<'_> {
    fn clearance(&self, point: Point) -> f64 {
        let system = self.system;
        let container = &system.model.container;
        if !container.is_within_fences(point) {
            return f64::MIN;
        }
        let reach = WIDEST * system.unit;
        let mut least = container.clearance(point, reach) + system.padding / 2.0;
        self.neighbours.each_near(point, reach, |index, shift| {
            let particle = &system.particles[index];
            if particle.gap.is_finite() && !particle.is_wall {
                least = least.min(
                    particle.distance_from(point - shift, reach)
                        - particle.gap
                        - 2.0 * particle.halo,
                );
            }
        });
        least
    }

    fn hole_at(&self, middle: Point) -> Hole {
        Hole {
            middle,
            clearance: self.clearance(middle),
        }
    }

    /// Moves a hole towards its true middle, by a compass search.
    fn climb(&self, hole: &mut Hole) {
        let system = self.system;
        for stride in STRIDES {
            for index in 0..DIRECTIONS {
                let heading =
                    direction(self.turn + 360.0 * f64::from(index) / f64::from(DIRECTIONS));
                let point = hole.middle + heading * (stride * system.unit);
                let next = self.hole_at(system.model.topology.home(point));
                if next.clearance > hole.clearance {
                    *hole = next;
                }
            }
        }
    }
}
