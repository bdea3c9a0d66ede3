//! A way that joins a route's stops, or where none is open, the one that is barred least.
//!
//! It grows from stop to nearest stop by Dijkstra's search (Takahashi and Matsuyama, "An
//! Approximate Solution for the Steiner Problem in Graphs", 1980).

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::SQRT_2;

use super::course::Course;
use super::figure::PosedFigure;
use super::lattice::Lattice;
use super::parts::Hold;
use crate::geometry::{Collider, Point, merge};
use crate::layout::{Placement, Route, Setup};

const NONE: u32 = u32::MAX;
/// The search counts in whole numbers, this many to a free cell.
const COST_UNITS: f64 = 16.0;
/// No point is this many of a cell's diagonals from the centre of its cell.
const CELL_REACH: f64 = 0.501;
/// How often each point is averaged with its neighbours, to round off the lattice's corners.
const SMOOTHINGS: usize = 3;

pub struct Trail {
    pub(super) legs: Vec<Leg>,
    /// How far the points may be from where they should be.
    pub(super) precision: f64,
}

/// From the trail so far to one more stop.
pub(super) struct Leg {
    /// An index among the stops.
    pub stop: usize,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    /// On the canvas.
    pub at: Point,
    /// From there to the next step, even across a seam.
    pub onward: Point,
    pub barred_by: Option<Hold>,
}

impl Trail {
    /// The trail that touches each stop of a route.
    pub fn find(setup: &Setup, route: &Route, placements: &[Placement]) -> Self {
        Self::on(&Course::new(setup, route), placements)
    }

    pub(super) fn on(course: &Course, placements: &[Placement]) -> Self {
        let stops = course.stops(placements);
        let figures: Vec<_> = stops.iter().map(|stop| stop.figure).collect();
        Self::joining(&Lattice::new(course, placements), &figures, course.radius())
    }

    /// The trail that comes within `reach` of each figure.
    pub(super) fn joining(lattice: &Lattice, stops: &[PosedFigure], reach: f64) -> Self {
        let precision = lattice.step.length();
        let mut search = Search::new(lattice);
        // Small stops come first, and keep their cells within a large one.
        for (index, &stop) in stops.iter().enumerate().rev() {
            for (cell, _) in lattice.cells_near(stop, reach + CELL_REACH * precision) {
                search.stops[cell as usize] = index as u32;
            }
        }
        let paths = search.join_stops(stops.len());
        let legs = paths.into_iter().map(|(stop, cells)| Leg {
            stop,
            steps: steps(lattice, &cells),
        });
        Self {
            legs: legs.collect(),
            precision,
        }
    }

    /// What a disc of this radius sweeps along it, as one shape that may reach across seams.
    pub fn band(&self, radius: f64) -> Option<Collider> {
        let capsules = self.steps().map(|step| Collider::Capsule {
            a: step.at,
            b: step.at + step.onward,
            radius,
        });
        let rings = merge(&capsules.collect::<Vec<_>>(), &[Point::ZERO]);
        (!rings.is_empty()).then_some(Collider::Outline { rings })
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = &Step> {
        self.legs.iter().flat_map(|leg| &leg.steps)
    }
}

fn steps(lattice: &Lattice, cells: &[u32]) -> Vec<Step> {
    let topology = lattice.topology;
    let mut points: Vec<Point> = Vec::new();
    for &cell in cells {
        let center = lattice.center(cell);
        let last = points.last().copied().unwrap_or(center);
        points.push(last + topology.shortest(center - last));
    }
    for _ in 0..SMOOTHINGS {
        let rough = points.clone();
        for (point, &[before, own, after]) in points.iter_mut().skip(1).zip(rough.array_windows()) {
            *point = (before + own * 2.0 + after) / 4.0;
        }
    }
    let mut steps = Vec::new();
    for (index, (&point, &cell)) in points.iter().zip(cells).enumerate() {
        steps.push(Step {
            at: topology.home(point),
            onward: points.get(index + 1).map_or(Point::ZERO, |&to| to - point),
            barred_by: lattice.cells[cell as usize].barred_by,
        });
    }
    steps
}

/// The lists have an entry for each cell.
struct Search<'l> {
    lattice: &'l Lattice,
    /// The stop that the disc touches from there.
    stops: Vec<u32>,
    costs: Vec<u64>,
    came_from: Vec<u32>,
    queue: BinaryHeap<Reverse<(u64, u32)>>,
}

impl<'l> Search<'l> {
    fn new(lattice: &'l Lattice) -> Self {
        let count = lattice.cells.len();
        Self {
            lattice,
            stops: vec![NONE; count],
            costs: vec![u64::MAX; count],
            came_from: vec![NONE; count],
            queue: BinaryHeap::new(),
        }
    }

    /// Each stop but the first, with the cells that lead to it.
    fn join_stops(&mut self, count: usize) -> Vec<(usize, Vec<u32>)> {
        for cell in 0..self.stops.len() as u32 {
            if self.stops[cell as usize] == 0 {
                self.offer(cell, NONE, self.toll(cell, 1.0));
            }
        }
        let mut is_joined: Vec<bool> = (0..count).map(|stop| stop == 0).collect();
        let mut paths = Vec::new();
        while paths.len() + 1 < count
            && let Some(end) = self.nearest_stop(&is_joined)
        {
            let stop = self.stops[end as usize] as usize;
            is_joined[stop] = true;
            let path = self.path_to(end);
            if paths.is_empty() {
                // The first stop's other sides need not be joined to this one.
                self.costs.fill(u64::MAX);
                self.queue.clear();
            }
            for &cell in &path {
                self.offer(cell, NONE, 0);
            }
            paths.push((stop, path));
        }
        paths
    }

    /// The cheapest cell of a stop that is not joined yet.
    fn nearest_stop(&mut self, is_joined: &[bool]) -> Option<u32> {
        while let Some(Reverse((cost, cell))) = self.queue.pop() {
            if cost > self.costs[cell as usize] {
                continue;
            }
            self.spread_from(cell, cost);
            if is_joined.get(self.stops[cell as usize] as usize) == Some(&false) {
                return Some(cell);
            }
        }
        None
    }

    fn spread_from(&mut self, cell: u32, cost: u64) {
        let lattice = self.lattice;
        let center = lattice.center(cell);
        let mut heading = Point::new(1.0, 0.0);
        let sides = [(); 4].map(|()| {
            heading = heading.perpendicular();
            let offset = heading.times(lattice.step);
            (offset, lattice.cell_at(center + offset))
        });
        for (index, &(offset, side)) in sides.iter().enumerate() {
            let Some(side) = side else { continue };
            self.offer(side, cell, cost.saturating_add(self.toll(side, 1.0)));
            // A diagonal step must not slip between two barred cells.
            let (next_offset, next_side) = sides[(index + 1) % 4];
            if self.is_open(side)
                && next_side.is_some_and(|next| self.is_open(next))
                && let Some(corner) = lattice.cell_at(center + offset + next_offset)
            {
                self.offer(corner, cell, cost.saturating_add(self.toll(corner, SQRT_2)));
            }
        }
    }

    fn is_open(&self, cell: u32) -> bool {
        self.lattice.cells[cell as usize].barred_by.is_none()
    }

    /// The cost of a step of this many cells' length into a cell.
    fn toll(&self, cell: u32, length: f64) -> u64 {
        let cell = self.lattice.cells[cell as usize];
        // Each is worth more than any likely detour that meets only lesser ones.
        let factor = match cell.barred_by {
            None => 1.0,
            Some(Hold::Loose) => 1e5,
            Some(Hold::Pinned) => 1e8,
            Some(Hold::Fixed) => 1e10,
        };
        (COST_UNITS * length * f64::from(cell.cost) * factor) as u64
    }

    fn offer(&mut self, cell: u32, from: u32, cost: u64) {
        if cost < self.costs[cell as usize] {
            self.costs[cell as usize] = cost;
            self.came_from[cell as usize] = from;
            self.queue.push(Reverse((cost, cell)));
        }
    }

    fn path_to(&self, end: u32) -> Vec<u32> {
        let before = |&cell: &u32| Some(self.came_from[cell as usize]).filter(|&from| from != NONE);
        let mut path: Vec<u32> = std::iter::successors(Some(end), before).collect();
        path.reverse();
        path
    }
}
