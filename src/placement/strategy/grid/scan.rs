//! Which sites of a grid are open, and the search for the widest grid that has enough.

use std::ops::Range;

use rayon::prelude::*;

use super::footprint::anchor;
use super::lattice::{Lattices, Sites};
use crate::geometry::{Point, Rect};
use crate::placement::domain::Envelope;
use crate::placement::generator::Throw;
use crate::placement::plan::Lattice;
use crate::placement::strategy::request::Request;
use crate::placement::variant::Variant;
use crate::world::{Scope, World};

/// The free area is only estimated, so the search starts with this fraction of the sites it implies.
const CAUTION: f64 = 0.97;
/// Sprites that may overlap have no tightest grid, so their search ends at this many times the start.
const MOST_TIGHTENING: u64 = 16;
/// While too few sites are open, their number is multiplied by a factor between these.
const LEAST_GROWTH: f64 = 1.05;
const MOST_GROWTH: f64 = 2.0;
/// Bisection ends within one part in this many.
const PRECISION: u64 = 500;
/// A block of this many sites is tested site by site.
const SMALL_BLOCK: u64 = 256;
/// The steps of the R2 sequence (Roberts, 2018) as fractions of 2^64. Its even scatter of thresholds
/// dithers a mask's greys without clumps.
const R2_COLUMN_STEP: u64 = 0xc13f_a9a9_02a6_328f;
const R2_ROW_STEP: u64 = 0x91e1_0da5_c79e_7b1d;

/// The sites of one grid that are of some use.
pub struct Scan {
    pub grid: Sites,
    /// Where the largest sprite fits, row by row.
    pub open: Vec<Point>,
    /// Where it does not, but a smaller one may.
    pub spare: Vec<Point>,
}

/// The widest grid with enough open sites, or else the tightest.
pub fn widest_with_enough(world: &World, request: Request, lattice: Lattice) -> Scan {
    let lattices = Lattices::new(world, request, lattice);
    let scanner = Scanner::new(world, request);
    let mut capacity = lattices.capacity();
    let Some(count) = request.count else {
        return scanner.scan(lattices.holding(capacity));
    };
    let support = &request.domain.support;
    let is_partly_taken = request.free_measure < support.frame_measure();
    if support.topology().repeats() && is_partly_taken && count <= capacity && request.deleted == 0
    {
        // The second motif of a repeat goes between the first.
        let between = scanner.scan(lattices.between(count));
        if between.open.len() as u64 == between.grid.len() {
            return between;
        }
    }

    let estimate = ((CAUTION * count as f64 * support.frame_measure() / request.free_measure)
        as u64)
        .max(count);
    if request.domain.own_gap().is_none() {
        capacity = capacity.min(estimate.saturating_mul(MOST_TIGHTENING));
    }
    let wanted = request.wanted() as usize;
    let mut enough = estimate.min(capacity);
    let mut too_few = enough;
    let mut best = scanner.scan(lattices.holding(enough));
    while best.open.len() < wanted && enough < capacity {
        let growth = (wanted as f64 / best.open.len() as f64).clamp(LEAST_GROWTH, MOST_GROWTH);
        too_few = enough;
        enough = ((enough as f64 * growth) as u64 + 1).min(capacity);
        best = scanner.scan(lattices.holding(enough));
    }
    while best.open.len() > wanted && enough - too_few > 1 + enough / PRECISION {
        let middle = too_few.midpoint(enough);
        let wider = scanner.scan(lattices.holding(middle));
        if wider.open.len() >= wanted {
            enough = middle;
            best = wider;
        } else {
            too_few = middle;
        }
    }
    best
}

struct Scanner<'s> {
    world: &'s World<'s>,
    request: Request<'s>,
    largest_anchor: Point,
    /// For the smallest sprite: what this rules out is no use to any.
    envelope: Envelope,
    /// How far the envelope's centre may be from a site.
    envelope_offset: f64,
}

impl<'s> Scanner<'s> {
    fn new(world: &'s World<'s>, request: Request<'s>) -> Self {
        let smallest = request.smallest();
        let offset = anchor(world, smallest).distance(smallest.inscribed.center);
        Self {
            world,
            request,
            largest_anchor: anchor(world, request.largest()),
            envelope: request.domain.envelope(world, smallest),
            envelope_offset: offset * smallest.scales.span().high,
        }
    }

    fn scan(&self, grid: Sites) -> Scan {
        let mut scan = Scan {
            grid,
            open: Vec::new(),
            spare: Vec::new(),
        };
        if !self.request.domain.support.frame().is_empty() {
            self.scan_block(&mut scan, 0..grid.columns, 0..grid.rows);
        }
        scan.open
            .par_sort_unstable_by(|a, b| a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x)));
        scan
    }

    /// Halves a block of sites until it is ruled out or small, so that far-flung islands cost little.
    fn scan_block(&self, scan: &mut Scan, columns: Range<u64>, rows: Range<u64>) {
        let first = scan.grid.point(columns.start, rows.start);
        let last = scan.grid.point(columns.end - 1, rows.end - 1);
        // Half a pitch takes in the rows that are staggered.
        let margin = scan.grid.pitch.x / 2.0 + self.envelope_offset;
        if self.rules_out(Rect::enclosing([first, last]).grown(margin)) {
            return;
        }
        let width = columns.end - columns.start;
        let height = rows.end - rows.start;
        if width * height <= SMALL_BLOCK {
            for row in rows {
                for column in columns.clone() {
                    self.scan_site(scan, column, row);
                }
            }
        } else if width > height {
            for half in halves(columns) {
                self.scan_block(scan, half, rows.clone());
            }
        } else {
            for half in halves(rows) {
                self.scan_block(scan, columns.clone(), half);
            }
        }
    }

    fn scan_site(&self, scan: &mut Scan, column: u64, row: u64) {
        let domain = self.request.domain;
        let point = scan.grid.point(column, row);
        let variant = Variant::new(
            column
                .wrapping_mul(R2_COLUMN_STEP)
                .wrapping_add(row.wrapping_mul(R2_ROW_STEP)),
        );
        let throw = Throw {
            point,
            variant,
            index: 0,
        };
        let (placement, density) = domain.pose(
            self.world,
            self.request.largest(),
            self.largest_anchor,
            throw,
        );
        let is_let_through = domain.survives_thinning(density, variant);
        if is_let_through && self.world.admits(&placement, &mut 0) {
            scan.open.push(point);
            return;
        }
        // To reach a count, even a site that the dithering left out will do.
        let is_usable = if self.request.count.is_some() {
            density > 0.0
        } else {
            is_let_through
        };
        if is_usable && !self.rules_out(Rect::around(point, self.envelope_offset)) {
            scan.spare.push(point);
        }
    }

    fn rules_out(&self, area: Rect) -> bool {
        self.request
            .domain
            .rules_out(self.world, &self.envelope, Scope::Everything, area)
    }
}

fn halves(range: Range<u64>) -> [Range<u64>; 2] {
    let middle = range.start.midpoint(range.end);
    [range.start..middle, middle..range.end]
}
