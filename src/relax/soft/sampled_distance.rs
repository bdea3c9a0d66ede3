//! A signed distance over the canvas that is slow to work out, cached on grids where it is asked for.

use std::sync::OnceLock;

use crate::geometry::{HALF_DIAGONAL, Point, Rect};

/// Cells along the side of a block, which is filled at once.
const BLOCK: usize = 8;
/// Cells grow so that no grid has more blocks than this.
const MOST_BLOCKS: f64 = (1 << 21) as f64;
/// The side of a coarse cell over that of a fine one.
const COARSENESS: f64 = 8.0;

type Exact<'e> = dyn Fn(Point) -> f64 + Sync + 'e;
/// The distances at the corners of a block's cells, row by row.
type Block = [[f32; BLOCK + 1]; BLOCK + 1];

pub struct SampledDistance<'s> {
    exact: Box<Exact<'s>>,
    fine: Grid,
    /// Tells where the fine grid need not be asked, so that most of it is never filled.
    coarse: Grid,
}

impl<'s> SampledDistance<'s> {
    /// Beyond `area`, the distance is that at its border.
    pub fn new(area: Rect, cell: f64, exact: impl Fn(Point) -> f64 + Sync + 's) -> Self {
        let cell = cell.max((area.area() / MOST_BLOCKS).sqrt() / BLOCK as f64);
        Self {
            exact: Box::new(exact),
            fine: Grid::new(area, cell),
            coarse: Grid::new(area, cell * COARSENESS),
        }
    }

    /// The distance, and the direction in which it grows; none if it is surely over `reach`.
    #[inline]
    pub fn within(&self, point: Point, reach: f64) -> Option<(f64, Point)> {
        self.may_be_within(point, reach).then(|| self.at(point))
    }

    #[inline]
    pub fn may_be_within(&self, point: Point, reach: f64) -> bool {
        let (rough, _) = self.coarse.sample(point, &*self.exact);
        rough - HALF_DIAGONAL * self.coarse.cell < reach
    }

    /// The distance, and the direction in which it grows.
    #[inline]
    pub fn at(&self, point: Point) -> (f64, Point) {
        self.fine.sample(point, &*self.exact)
    }
}

struct Grid {
    area: Rect,
    cell: f64,
    columns: usize,
    blocks: Vec<OnceLock<Box<Block>>>,
}

impl Grid {
    fn new(area: Rect, cell: f64) -> Self {
        let [columns, rows] =
            [area.size().x, area.size().y].map(|side| (side / cell) as usize / BLOCK + 1);
        Self {
            area,
            cell,
            columns,
            blocks: (0..columns * rows).map(|_| OnceLock::new()).collect(),
        }
    }

    #[inline]
    fn sample(&self, point: Point, exact: &Exact) -> (f64, Point) {
        let in_cells = (self.area.nearest(point) - self.area.min) / self.cell;
        let (column, row) = (in_cells.x as usize, in_cells.y as usize);
        let block = self.blocks[row / BLOCK * self.columns + column / BLOCK]
            .get_or_init(|| self.fill(column / BLOCK * BLOCK, row / BLOCK * BLOCK, exact));
        let node = |right: usize, down: usize| {
            f64::from(block[row % BLOCK + down][column % BLOCK + right])
        };
        let (u, v) = (in_cells.x - column as f64, in_cells.y - row as f64);
        let across = node(1, 0) - node(0, 0);
        let down = node(0, 1) - node(0, 0);
        let twist = node(1, 1) - node(0, 1) - across;
        let slope = Point::new(across + twist * v, down + twist * u);
        (node(0, 0) + down * v + slope.x * u, slope / self.cell)
    }

    #[cold]
    fn fill(&self, left: usize, top: usize, exact: &Exact) -> Box<Block> {
        Box::new(std::array::from_fn(|row| {
            std::array::from_fn(|column| {
                let node = Point::new((left + column) as f64, (top + row) as f64);
                exact(self.area.min + node * self.cell) as f32
            })
        }))
    }
}
