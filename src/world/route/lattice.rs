//! The canvas as cells, each with what it costs a trail to pass.

use super::course::Course;
use super::figure::PosedFigure;
use super::parts::Hold;
use crate::geometry::{Point, Rect, Segment, Topology};
use crate::layout::Placement;

/// A cell's side, in widths of the route...
const CELL_SIDE: f64 = 0.25;
/// ...unless that makes more cells than this.
const MOST_CELLS: f64 = 2e6;
/// A trail shuns what is within this many radii of the disc's centre, so it keeps to the middle.
const SHUNNED_RADII: f64 = 1.5;
/// What a cell costs, beside the 1 of a free one: at something's edge for being near it, and for
/// the disc reaching into it. The second is higher for what cannot be moved aside.
const NEARNESS_COST: f64 = 10.0;
const INTRUSION_COST: f64 = 100.0;
const FIRM_INTRUSION_COST: f64 = 1000.0;

#[derive(Clone, Copy)]
pub struct Cell {
    pub cost: f32,
    /// The firmest link or shape that lies across it, which no disc could pass.
    pub barred_by: Option<Hold>,
}

#[derive(Clone)]
pub struct Lattice {
    pub cells: Vec<Cell>,
    pub topology: Topology,
    /// The width and the height of a cell.
    pub step: Point,
    columns: u32,
    rows: u32,
}

impl Lattice {
    pub fn new(course: &Course, placements: &[Placement]) -> Self {
        let size = course.topology.size();
        let side = (CELL_SIDE * course.route.width).max((size.x * size.y / MOST_CELLS).sqrt());
        // Where tiles are staggered, half a tile must be whole cells too.
        let even = size.map(|length| 2.0 * (length / side / 2.0).ceil());
        let whole = size.map(|length| (length / side).ceil());
        let counts = course.topology.staggered_axes().select(even, whole);
        let free = Cell {
            cost: 1.0,
            barred_by: None,
        };
        let mut lattice = Self {
            cells: vec![free; (counts.x * counts.y) as usize],
            topology: course.topology,
            step: Point::new(size.x / counts.x, size.y / counts.y),
            columns: counts.x as u32,
            rows: counts.y as u32,
        };
        lattice.shun_walls(course.radius());
        for (figure, hold) in course.blockers(placements) {
            lattice.shun(figure, hold, course.radius());
        }
        for (way, hold) in course.chains(placements).ways() {
            lattice.bar(way[0], hold);
            lattice.bar(way[1], hold);
        }
        lattice
    }

    /// The same, with each cell's cost multiplied by the landscape at its centre.
    pub fn under(&self, landscape: impl Fn(Point) -> f64) -> Self {
        let mut lattice = self.clone();
        for (index, cell) in (0..).zip(&mut lattice.cells) {
            cell.cost *= landscape(self.center(index)) as f32;
        }
        lattice
    }

    pub fn center(&self, cell: u32) -> Point {
        let column = f64::from(cell % self.columns);
        let row = f64::from(cell / self.columns);
        Point::new(column + 0.5, row + 0.5).times(self.step)
    }

    /// None off the canvas.
    pub fn cell_at(&self, point: Point) -> Option<u32> {
        let point = self.topology.home(point);
        let column = (point.x / self.step.x) as u32;
        let row = (point.y / self.step.y) as u32;
        let is_on_canvas = point.x.min(point.y) >= 0.0 && column < self.columns && row < self.rows;
        is_on_canvas.then(|| row * self.columns + column)
    }

    /// The cells whose centres are less than `reach` from a figure, each with that distance.
    pub fn cells_near(&self, figure: PosedFigure, reach: f64) -> Vec<(u32, f64)> {
        let mut cells = Vec::new();
        for shift in self.topology.shifts() {
            let copy = figure.shifted(shift);
            let Rect { min, max } = copy.shape().rough_bounds().grown(reach);
            let columns = (min.x / self.step.x) as u32..(max.x / self.step.x + 1.0) as u32;
            let rows = (min.y / self.step.y) as u32..(max.y / self.step.y + 1.0) as u32;
            for row in rows.start..rows.end.min(self.rows) {
                for column in columns.start..columns.end.min(self.columns) {
                    let cell = row * self.columns + column;
                    let distance = copy.distance_within(self.center(cell), 2.0 * reach);
                    if distance < reach {
                        cells.push((cell, distance));
                    }
                }
            }
        }
        cells
    }

    fn shun_walls(&mut self, radius: f64) {
        let canvas = Rect::new(Point::ZERO, self.topology.size());
        for cell in 0..self.cells.len() as u32 {
            let distance = self.topology.distance_to_edge(canvas, self.center(cell));
            self.cells[cell as usize].cost = cost(distance / radius, Hold::Fixed);
        }
    }

    fn shun(&mut self, figure: PosedFigure, hold: Hold, radius: f64) {
        for (cell, distance) in self.cells_near(figure, SHUNNED_RADII * radius) {
            let cell = &mut self.cells[cell as usize];
            cell.cost = cell.cost.max(cost(distance / radius, hold));
            if distance < 0.0 {
                cell.barred_by = cell.barred_by.max(Some(hold));
            }
        }
    }

    /// Marks a row of cells along the line, which touch at least by their corners.
    fn bar(&mut self, line: Segment, hold: Hold) {
        let steps = (2.0 * line.vector().length() / self.step.x.min(self.step.y)).ceil();
        let steps = steps.clamp(1.0, MOST_CELLS);
        for step in 0..=steps as u32 {
            if let Some(cell) = self.cell_at(line.a + line.vector() * (f64::from(step) / steps)) {
                let cell = &mut self.cells[cell as usize];
                cell.barred_by = cell.barred_by.max(Some(hold));
            }
        }
    }
}

/// Of a cell that is this many of the disc's radii from something.
fn cost(radii: f64, hold: Hold) -> f32 {
    let nearness = (1.0 - radii / SHUNNED_RADII).clamp(0.0, 1.0);
    let intrusion = (1.0 - radii).clamp(0.0, 1.0);
    let intrusion_cost = match hold {
        Hold::Loose => INTRUSION_COST,
        Hold::Pinned | Hold::Fixed => FIRM_INTRUSION_COST,
    };
    (1.0 + NEARNESS_COST * nearness * nearness + intrusion_cost * intrusion * intrusion) as f32
}
