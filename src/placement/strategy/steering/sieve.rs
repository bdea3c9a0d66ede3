//! A coarse raster of a density. Most throws of a large layer would be turned down for their density,
//! and this drops those before a field is worked out or a neighbour looked up.

use rayon::prelude::*;

use crate::geometry::{Point, Rect};
use crate::placement::strategy::request::Request;

/// Smaller layers take no time anyway.
const FEWEST_SPRITES: u64 = 20_000;
const SPRITES_PER_CELL: u64 = 4;
const MOST_CELLS: u64 = 1 << 20;
/// The densities in a cell are taken to be those of its corners, give or take this much.
const MARGIN: f32 = 0.02;
/// The raster is too coarse if it is this far out for more than this fraction of the sprites.
const GROSS_ERROR: f32 = 0.1;
const MOST_MISJUDGED: f64 = 0.002;

/// The densities in one cell.
#[derive(Clone, Copy)]
pub struct Cell {
    pub least: f32,
    pub most: f32,
}

pub struct Sieve {
    frame: Rect,
    cells_per_pixel: f64,
    columns: usize,
    /// Row by row.
    cells: Vec<Cell>,
}

impl Sieve {
    /// None if it would not pay, or would miss some of the density's features.
    pub fn new(request: Request) -> Option<Self> {
        let domain = request.domain;
        if request.wanted() < FEWEST_SPRITES || !domain.support.keeps_distances() {
            return None;
        }
        let frame = domain.support.frame();
        let size = frame.size();
        let count = (request.wanted() / SPRITES_PER_CELL).min(MOST_CELLS) as f64;
        let side = (size.x * size.y / count).sqrt();
        // A throw's point must stand for its pivot, and a cell lie within the frame.
        if !(request.largest().diameter..size.x.min(size.y)).contains(&side) {
            return None;
        }
        let [columns, rows] = [size.x, size.y].map(|length| (length / side).ceil() as usize);
        let corners_of_row = |row: usize| -> Vec<f32> {
            let corners = (0..=columns).map(|column| Point::new(column as f64, row as f64));
            let corners = corners.map(|corner| frame.min + corner * side);
            corners.map(|at| domain.mask_density(at) as f32).collect()
        };
        let corners: Vec<Vec<f32>> = (0..=rows).into_par_iter().map(corners_of_row).collect();
        let sieve = Self {
            frame,
            cells_per_pixel: side.recip(),
            columns,
            cells: corners.windows(2).flat_map(cells_between).collect(),
        };
        sieve.is_fine_enough(request).then_some(sieve)
    }

    /// None outside the frame.
    #[inline]
    pub fn cell_at(&self, point: Point) -> Option<Cell> {
        if !self.frame.contains(point) {
            return None;
        }
        let at = (point - self.frame.min) * self.cells_per_pixel;
        let column = (at.x as usize).min(self.columns - 1);
        self.cells
            .get(at.y as usize * self.columns + column)
            .copied()
    }

    /// Row by row.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn cell_area(&self) -> f64 {
        (self.cells_per_pixel * self.cells_per_pixel).recip()
    }

    /// The point that lies these fractions of the way across and down a cell.
    #[inline]
    pub fn point_in(&self, cell: u32, fractions: Point) -> Point {
        let columns = self.columns as u32;
        let corner = Point::new((cell % columns).into(), (cell / columns).into());
        self.frame.min + (corner + fractions) / self.cells_per_pixel
    }

    fn is_fine_enough(&self, request: Request) -> bool {
        let mut total = 0.0;
        let mut misjudged = 0.0;
        for spot in request.spots {
            total += spot.density;
            let density = spot.density as f32;
            if let Some(Cell { least, most }) = self.cell_at(spot.at)
                && !(least - GROSS_ERROR..most + GROSS_ERROR).contains(&density)
            {
                misjudged += spot.density;
            }
        }
        misjudged <= MOST_MISJUDGED * total
    }
}

/// The cells between two rows of corners.
fn cells_between(rows: &[Vec<f32>]) -> impl Iterator<Item = Cell> + '_ {
    let pairs = rows[0].windows(2).zip(rows[1].windows(2));
    pairs.map(|(above, below)| Cell {
        least: above[0].min(above[1]).min(below[0]).min(below[1]) - MARGIN,
        most: above[0].max(above[1]).max(below[0]).max(below[1]) + MARGIN,
    })
}
