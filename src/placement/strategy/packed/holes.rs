//! The widest holes between particles, where one more would press least.

use rayon::prelude::*;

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

/// The middles of up to `count` holes, widest first. The search starts from the `sites`.
pub fn widest(
    system: &System,
    neighbours: &Neighbours,
    sites: &[Point],
    count: usize,
    stream: &mut Stream,
) -> Vec<Point> {
    let finder = Finder {
        system,
        neighbours,
        turn: 360.0 * stream.fraction(),
    };
    let measured = sites
        .par_iter()
        .with_min_len(CHUNK)
        .map(|&site| (finder.clearance(site), site));
    let mut holes: Vec<(f64, Point)> = measured.collect();
    sort_widest_first(&mut holes);
    holes.truncate(CLIMBERS_EACH * count);
    let mut holes: Vec<(f64, Point)> = holes
        .into_par_iter()
        .map(|hole| finder.climb(hole))
        .collect();
    sort_widest_first(&mut holes);

    // One for each square of a coarse grid, and none beside it.
    let mut taken = rustc_hash::FxHashSet::default();
    let mut chosen = Vec::new();
    for (_, point) in holes {
        let [column, row] =
            [point.x, point.y].map(|value| (2.0 * value / (APART * system.unit)) as i64);
        let mut around =
            (-1..=1).flat_map(|down| (-1..=1).map(move |across| (column + across, row + down)));
        if chosen.len() < count && !around.any(|square| taken.contains(&square)) {
            taken.insert((column, row));
            chosen.push(point);
        }
    }
    chosen
}

fn sort_widest_first(holes: &mut [(f64, Point)]) {
    holes.sort_by(|a, b| b.0.total_cmp(&a.0));
}

struct Finder<'f> {
    system: &'f System<'f>,
    neighbours: &'f Neighbours,
    /// The first direction of a climb, in degrees.
    turn: f64,
}

impl Finder<'_> {
    /// How far a point is from the padded particles and the container.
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

    /// A compass search.
    fn climb(&self, mut hole: (f64, Point)) -> (f64, Point) {
        for stride in STRIDES {
            for index in 0..DIRECTIONS {
                let heading =
                    direction(self.turn + 360.0 * f64::from(index) / f64::from(DIRECTIONS));
                let point = self
                    .system
                    .model
                    .topology
                    .home(hole.1 + heading * (stride * self.system.unit));
                let clearance = self.clearance(point);
                if clearance > hole.0 {
                    hole = (clearance, point);
                }
            }
        }
        hole
    }
}
