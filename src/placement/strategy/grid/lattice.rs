//! The rows and columns of a grid: how tight they can be, and how they spread over a frame.

use super::axis::Axis;
use super::footprint::{Footprint, turns_by_right_angles};
use crate::geometry::{Axes, Point, Steps};
use crate::placement::plan::{Arrangement, Lattice};
use crate::placement::strategy::request::Request;
use crate::world::World;

/// The height of a row of a hexagonal lattice over its pitch: half the square root of 3.
const HEX_ROW: f64 = 0.866_025_403_784_438_6;
/// A hole shows in every repeat of a tile. It is as bad as stretching the grid by this much more.
const REPEATED_HOLE: f64 = 1.05;
/// The numbers of columns that are tried lie within this factor, and this difference, of the ideal.
const COLUMNS_FACTOR: f64 = 1.5;
const COLUMNS_DIFFERENCE: u64 = 32;
/// A grid has at least one spot between its sites for this many sites.
const SITES_PER_HOLLOW: u64 = 4;
/// The fraction of a pitch by which rounding may have moved a site.
const SITE_TOLERANCE: f64 = 0.25;
/// The steps of the R2 sequence (Roberts, 2018), which never comes back to a point.
const R2_STEP: Point = Point::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);

/// All the grids that a layer could use.
pub struct Lattices {
    /// The axis along a row, and the one from row to row.
    across: Axis,
    down: Axis,
    /// The height of a row over the width of a column, ideally.
    aspect: f64,
    /// How many pitches every site is moved by.
    shift: Point,
    steps: Steps,
    /// Whether every second row is shifted by half a pitch.
    is_staggered: bool,
    /// Whether x and y are swapped, so that the rows run down the canvas.
    is_transposed: bool,
    /// Whether tiles are shifted by half along the rows (`x`) or across them (`y`).
    staggered_tiles: Axes,
    /// How many columns and rows were asked for.
    columns: Option<u64>,
    rows: Option<u64>,
}

/// One grid.
#[derive(Clone, Copy, Debug)]
pub struct Sites {
    pub columns: u64,
    pub rows: u64,
    first: Point,
    pub pitch: Point,
    /// How much wider the pitch is than the sprites need, along the canvas's axes.
    pub slack: Point,
    is_staggered: bool,
    is_transposed: bool,
    steps: Steps,
}

impl Lattices {
    pub fn new(world: &World, request: Request, lattice: Lattice) -> Self {
        let lattice = request.domain.support.lattice(lattice);
        let is_staggered = lattice != Lattice::Square;
        let is_transposed = lattice == Lattice::HalfDrop;
        let [mut across, mut down] = canvas_axes(world, request);
        let mut staggered_tiles = request.domain.support.topology().staggered_axes();
        let Arrangement {
            mut columns,
            mut rows,
            ..
        } = request.plan.arrangement;
        if is_transposed {
            std::mem::swap(&mut columns, &mut rows);
            std::mem::swap(&mut across, &mut down);
            std::mem::swap(&mut staggered_tiles.x, &mut staggered_tiles.y);
        }
        if is_staggered {
            across.stagger = 0.5;
        }
        let need_round_room = request
            .quotas
            .iter()
            .all(|quota| world.body(quota.sprite).is_round || !turns_by_right_angles(quota));
        if lattice == Lattice::Hex && need_round_room {
            // They sink into the hollows of the row above.
            let diameter = down.least_pitch;
            let shift = (across.least_pitch / 2.0).floor();
            down.least_pitch = (diameter * diameter - shift * shift).max(1.0).sqrt().ceil();
        }
        Self {
            across,
            down,
            aspect: if lattice == Lattice::Hex {
                HEX_ROW
            } else {
                1.0
            },
            shift: replacement_shift(request, is_staggered),
            steps: request.domain.steps,
            is_staggered,
            is_transposed,
            staggered_tiles,
            columns,
            rows,
        }
    }

    /// The number of sites in the tightest grid.
    pub fn capacity(&self) -> u64 {
        let rows = self.rows.unwrap_or(self.most_rows());
        self.columns.unwrap_or(self.most_columns(rows)) * rows
    }

    /// The most even grid with at least `count` sites, or else the tightest.
    pub fn holding(&self, count: u64) -> Sites {
        let (columns, rows) = self.best_shape(count);
        let across = self.across.spread(columns);
        let down = self.down.spread(rows);
        let step = self.steps.step();
        // A deleted sprite leaves its own site open, so what makes it up goes between the sites.
        let shift = Point::new(across.pitch, down.pitch).times(self.shift);
        let slack = Point::new(
            across.pitch - self.across.least_pitch,
            down.pitch - self.down.least_pitch,
        ) * step;
        Sites {
            columns,
            rows,
            first: (Point::new(across.first, down.first) + shift) * step,
            pitch: Point::new(across.pitch, down.pitch) * step,
            slack: transposed_if(self.is_transposed, slack.map(|length| length.max(0.0))),
            is_staggered: self.is_staggered,
            is_transposed: self.is_transposed,
            steps: self.steps,
        }
    }

    /// The sites half way between those of [`Lattices::holding`], along the periodic axes.
    pub fn between(&self, count: u64) -> Sites {
        let sites = self.holding(count);
        let moves = Point::new(
            self.across.is_periodic.into(),
            (self.down.is_periodic && !self.is_staggered).into(),
        );
        Sites {
            first: sites.first - sites.pitch.times(moves) / 2.0,
            ..sites
        }
    }

    /// Staggered rows that repeat come in pairs, or the last would meet its own kind in the first.
    /// Where tiles are shifted across the rows, that goes for half a tile.
    fn row_multiple(&self) -> u64 {
        let is_paired = self.is_staggered && self.down.is_periodic && !self.staggered_tiles.x;
        let pattern = if is_paired { 2 } else { 1 };
        if self.staggered_tiles.y {
            2 * pattern
        } else {
            pattern
        }
    }

    /// Whether this many columns carry on into a tile that is shifted along the rows.
    fn columns_join(&self, columns: u64, rows: u64) -> bool {
        // Half of an odd number of columns is just the shift that an odd number of rows lacks.
        let is_shifted = self.is_staggered && rows % 2 == 1;
        !self.staggered_tiles.x || (columns % 2 == 1) == is_shifted
    }

    fn most_columns(&self, rows: u64) -> u64 {
        let most = self.across.most_sites();
        (most - u64::from(!self.columns_join(most, rows))).max(1)
    }

    fn most_rows(&self) -> u64 {
        (self.down.most_sites() / self.row_multiple() * self.row_multiple()).max(1)
    }

    /// The columns and rows that hold `count` with the least flaw.
    fn best_shape(&self, count: u64) -> (u64, u64) {
        match (self.columns, self.rows) {
            (Some(columns), Some(rows)) => (columns, rows),
            (Some(columns), None) => (columns, self.rows_holding(columns, count)),
            (None, Some(rows)) => (self.columns_holding(rows, count), rows),
            (None, None) => self.most_even_shape(count),
        }
    }

    fn most_even_shape(&self, count: u64) -> (u64, u64) {
        let ideal_columns = if self.most_rows() == 1 {
            count as f64
        } else {
            (count as f64 * self.aspect * self.across.length / self.down.length).sqrt()
        };
        let fewest = ((ideal_columns / COLUMNS_FACTOR) as u64)
            .max((ideal_columns as u64).saturating_sub(COLUMNS_DIFFERENCE));
        let most = ((ideal_columns * COLUMNS_FACTOR) as u64 + 1)
            .min(ideal_columns as u64 + COLUMNS_DIFFERENCE);
        (fewest..=most)
            .map(|columns| self.shape_near(columns, count))
            .min_by(|&a, &b| self.flaw(a, count).total_cmp(&self.flaw(b, count)))
            .unwrap_or((1, 1))
    }

    /// The rows that `count` takes with about this many columns, and the columns that those need.
    fn shape_near(&self, columns: u64, count: u64) -> (u64, u64) {
        let most_columns = self.across.most_sites();
        let columns = columns.clamp(1, most_columns).min(count.max(1));
        let rows = self.rows_holding(columns, count);
        (self.columns_holding(rows, count), rows)
    }

    fn rows_holding(&self, columns: u64, count: u64) -> u64 {
        let rows = count
            .div_ceil(columns)
            .next_multiple_of(self.row_multiple());
        rows.clamp(1, self.most_rows())
    }

    fn columns_holding(&self, rows: u64, count: u64) -> u64 {
        let mut columns = count.div_ceil(rows);
        columns += u64::from(!self.columns_join(columns, rows));
        columns.clamp(1, self.most_columns(rows))
    }

    /// Whether this grid's spacing carries on across every seam.
    pub fn is_seamless(&self, grid: &Sites) -> bool {
        // A lone row or column is as regular as the tiles themselves.
        let is_lone = (self.staggered_tiles.y && grid.columns == 1)
            || (self.staggered_tiles.x && grid.rows == 1);
        let joins = grid.rows.is_multiple_of(self.row_multiple())
            && self.columns_join(grid.columns, grid.rows);
        joins || is_lone || grid.len() == 1
    }

    /// Whether a round of this many sprites carries on across every seam of this grid.
    pub fn alternates_seamlessly(&self, grid: &Sites, round: u64) -> bool {
        let Axes { x, y } = self.staggered_tiles;
        let across = grid.columns + u64::from(y) * (grid.rows / 2);
        let down = grid.rows + u64::from(x) * (grid.columns / 2);
        (!self.across.is_periodic || across.is_multiple_of(round))
            && (!self.down.is_periodic || down.is_multiple_of(round))
    }

    /// How far a shape is from the ideal, by its stretch and its empty sites. The least is 1.
    fn flaw(&self, (columns, rows): (u64, u64), count: u64) -> f64 {
        let row_height = self.down.length / rows as f64;
        let stretch = row_height / (self.aspect * self.across.length / columns as f64);
        let holes = (columns * rows).abs_diff(count);
        let repeats_a_hole = holes > 0 && (self.across.is_periodic || self.down.is_periodic);
        let penalty = if repeats_a_hole { REPEATED_HOLE } else { 0.0 };
        stretch.max(1.0 / stretch) + holes as f64 / count.max(1) as f64 + penalty
    }
}

/// In pitches. Replacements go half way between the sites, and once those spots may be used up, to
/// others.
fn replacement_shift(request: Request, is_staggered: bool) -> Point {
    let hollows = request.count.unwrap_or(u64::MAX) / SITES_PER_HOLLOW;
    match request.deleted / (hollows + 1) {
        _ if request.deleted == 0 => Point::ZERO,
        0 if is_staggered => Point::new(0.5, 0.0),
        0 => Point::new(0.5, 0.5),
        round => (R2_STEP * round as f64).map(|shift| shift - shift.round()),
    }
}

impl Sites {
    pub fn len(&self) -> u64 {
        self.columns * self.rows
    }

    /// The sum of a site's column and row. The site may have moved right by half a pitch.
    pub fn diagonal(&self, site: Point) -> u64 {
        let offset = transposed_if(self.is_transposed, site) - self.first;
        let index = |length: f64, pitch: f64, count: u64| match count {
            1 => 0,
            _ => (length / pitch + SITE_TOLERANCE) as u64,
        };
        // A staggered site lies half a pitch past its column, which rounds down.
        index(offset.x, self.pitch.x, self.columns) + index(offset.y, self.pitch.y, self.rows)
    }

    pub fn point(&self, column: u64, row: u64) -> Point {
        let stagger = if self.is_staggered && row % 2 == 1 {
            0.5
        } else {
            0.0
        };
        let exact = self.first + Point::new(column as f64 + stagger, row as f64).times(self.pitch);
        transposed_if(
            self.is_transposed,
            exact.map(|value| self.steps.round(value)),
        )
    }
}

/// What limits the sites along x and along y.
fn canvas_axes(world: &World, request: Request) -> [Axis; 2] {
    let domain = request.domain;
    let steps = domain.steps;
    let footprint = Footprint::of_all(world, request.quotas, steps);
    let usable = domain.support.frame_for_art(footprint.art);
    let periodic = domain.support.topology().periodic_axes();
    let lengths: [f64; 2] = domain.support.frame().size().into();
    let lows: [f64; 2] = usable.min.into();
    let highs: [f64; 2] = usable.max.into();
    let sizes: [f64; 2] = footprint.collider.size().into();
    std::array::from_fn(|axis| Axis {
        length: lengths[axis] / steps.step(),
        low: steps.ceil(lows[axis]) as f64,
        high: steps.floor(highs[axis]) as f64,
        least_pitch: domain
            .own_gap()
            .map_or(1, |gap| steps.ceil(sizes[axis] + gap).max(1)) as f64,
        is_periodic: [periodic.x, periodic.y][axis],
        stagger: 0.0,
    })
}

fn transposed_if(is_transposed: bool, point: Point) -> Point {
    if is_transposed {
        Point::new(point.y, point.x)
    } else {
        point
    }
}
