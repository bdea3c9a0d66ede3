//! A finite grid, spread so that the count just fills the sites that are open.

use std::ops::Range;

use super::Brief;
use super::lattice::{Lattices, Sites, anchor};
use crate::geometry::{Point, Rect};
use crate::placement::Lattice;
use crate::placement::domain::Aim;
use crate::placement::generator::{Batch, Candidate, Generator, Throw};
use crate::placement::stream::{Stream, share};
use crate::world::{Scope, World};

/// How many times a quota goes over the sites if another turn, scale or jitter might fit where one did not.
const PASSES: usize = 8;

pub struct Grid<'b> {
    brief: Brief<'b>,
    /// The sites of the pattern, and then spare ones for sprites that fit none of those.
    sites: Vec<Point>,
    pattern_len: usize,
    taken: Vec<bool>,
    first_free: usize,
    jitter: Point,
    /// Each quota's stream, and how far it has gone through its passes.
    cursors: Vec<(Stream, usize)>,
    /// The batch.
    thrown: Vec<Thrown>,
    /// The point of its sprite's image that goes on a site.
    anchor: Point,
}

struct Thrown {
    throw: Throw,
    site: usize,
    /// Where the cursor stood after it.
    cursor: usize,
}

impl<'b> Grid<'b> {
    pub fn new(world: &World, brief: Brief<'b>, lattice: Lattice, jitter: f64) -> Self {
        let lattices = Lattices::new(world, brief, lattice);
        let Scan {
            grid,
            open: mut sites,
            doubtful,
            ..
        } = choose(world, brief, &lattices);
        let pattern_len = if brief.count.is_some() {
            sites.len().min(brief.wanted() as usize)
        } else {
            sites.len()
        };
        let can_shift =
            lattice == Lattice::Square && sites.len() as u64 == grid.columns * grid.rows;
        balance_last_row(&mut sites, pattern_len, can_shift.then_some(grid.pitch.x));
        if brief.quotas.len() > 1 {
            brief
                .stream
                .branch("grid")
                .shuffle(&mut sites[..pattern_len]);
        }
        sites.extend(doubtful);
        let cursors = brief
            .quotas
            .iter()
            .map(|quota| (quota.stream.branch("grid"), 0))
            .collect();
        let (taken, jitter) = (vec![false; sites.len()], grid.play * jitter);
        Self {
            brief,
            sites,
            pattern_len,
            taken,
            first_free: 0,
            jitter,
            cursors,
            thrown: Vec::new(),
            anchor: Point::ZERO,
        }
    }
}

/// How many sites are open in the grid that this count would get.
pub fn open_sites(world: &World, brief: Brief) -> u64 {
    choose(
        world,
        brief,
        &Lattices::new(world, brief, brief.plan.lattice),
    )
    .open
    .len() as u64
}

/// The widest grid with enough open sites, or else the tightest.
fn choose<'s>(world: &'s World, brief: Brief<'s>, lattices: &Lattices) -> Scan<'s> {
    let scan = |sites: u64| Scan::new(world, brief, lattices.holding(sites));
    let (capacity, wanted) = (lattices.capacity(), brief.wanted() as usize);
    let Some(count) = brief.count else {
        return scan(capacity);
    };
    if brief.domain.wrap.any() && count <= capacity && brief.free_area < brief.domain.frame.area() {
        // The second motif of a repeat goes between the first.
        let between = Scan::new(world, brief, lattices.between(count));
        if between.open.len() as u64 == between.grid.columns * between.grid.rows {
            return between;
        }
    }
    let frame = if brief.domain.is_line() {
        brief.domain.frame.size().x
    } else {
        brief.domain.frame.area()
    };
    // The estimate of the free area is a little uncertain, so the search starts a little wide.
    let estimate = (0.97 * count as f64 * frame / brief.free_area) as u64;
    // Sprites that may overlap have no tightest grid to end the search.
    let capacity = brief
        .domain
        .own_gap()
        .map_or(capacity.min(estimate.max(count).saturating_mul(16)), |_| {
            capacity
        });
    let mut enough = estimate.max(count).min(capacity);
    let (mut too_few, mut best) = (enough, scan(enough));
    while best.open.len() < wanted && enough < capacity {
        let growth = (wanted as f64 / best.open.len() as f64).clamp(1.05, 2.0);
        (too_few, enough) = (enough, ((enough as f64 * growth) as u64 + 1).min(capacity));
        best = scan(enough);
    }
    while best.open.len() > wanted && enough - too_few > 1 + enough / 500 {
        let middle = too_few.midpoint(enough);
        match scan(middle) {
            wider if wider.open.len() >= wanted => (enough, best) = (middle, wider),
            _ => too_few = middle,
        }
    }
    best
}

/// Arranges that the first `len` sites end with the middle of their last row. With a `pitch`, that row may move
/// half of it to be centred exactly.
fn balance_last_row(sites: &mut Vec<Point>, len: usize, pitch: Option<f64>) {
    let Some(y) = sites.get(len).map(|site| site.y) else {
        return;
    };
    let row = sites.partition_point(|site| site.y < y)..sites.partition_point(|site| site.y <= y);
    let spare = row.end - len;
    sites[row.clone()].rotate_left(spare / 2);
    if let Some(pitch) = pitch.filter(|_| spare % 2 == 1) {
        sites[row.start..len]
            .iter_mut()
            .for_each(|site| site.x += pitch / 2.0);
        sites.drain(len..row.end);
    }
}

/// The sites of one grid, sorted by whether the largest sprite fits there.
struct Scan<'s> {
    brief: Brief<'s>,
    grid: Sites,
    anchor: Point,
    /// For the smallest sprite: what this rules out is no use to any.
    aim: Aim,
    /// How far from a site the point that `aim` speaks of may be.
    slack: f64,
    /// Row by row.
    open: Vec<Point>,
    doubtful: Vec<Point>,
}

impl<'s> Scan<'s> {
    fn new(world: &World, brief: Brief<'s>, grid: Sites) -> Self {
        let (largest, smallest) = (&brief.quotas[0], &brief.quotas[brief.quotas.len() - 1]);
        let aim = brief.domain.aim(world, smallest);
        let slack =
            anchor(world, smallest).distance(smallest.heart.center) * smallest.scales.span().high;
        let mut scan = Self {
            brief,
            grid,
            anchor: anchor(world, largest),
            aim,
            slack,
            open: Vec::new(),
            doubtful: Vec::new(),
        };
        if !brief.domain.frame.is_empty() {
            scan.visit(world, 0..grid.columns, 0..grid.rows);
        }
        scan.open
            .sort_by(|a, b| a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x)));
        scan
    }

    /// Halves a block of sites until it is ruled out or small, so that far-flung islands cost little.
    fn visit(&mut self, world: &World, columns: Range<u64>, rows: Range<u64>) {
        let (grid, domain, largest) = (self.grid, self.brief.domain, &self.brief.quotas[0]);
        let corners = [
            grid.point(columns.start, rows.start),
            grid.point(columns.end - 1, rows.end - 1),
        ];
        // Half a pitch takes in the rows that are staggered.
        let block = Rect::enclosing(corners).grown(grid.pitch.x / 2.0 + self.slack);
        if domain.rules_out(world, &self.aim, Scope::All, block) {
            return;
        }
        let (width, height) = (columns.end - columns.start, rows.end - rows.start);
        if width * height > 256 {
            let halves = |range: Range<u64>| {
                [
                    range.start..range.start.midpoint(range.end),
                    range.start.midpoint(range.end)..range.end,
                ]
            };
            if width > height {
                halves(columns)
                    .into_iter()
                    .for_each(|half| self.visit(world, half, rows.clone()));
            } else {
                halves(rows)
                    .into_iter()
                    .for_each(|half| self.visit(world, columns.clone(), half));
            }
            return;
        }
        for (column, row) in rows.flat_map(|row| columns.clone().map(move |column| (column, row))) {
            // An even scatter of thresholds (the R2 sequence) dithers a mask's greys without clumps.
            let look = column
                .wrapping_mul(0xc13f_a9a9_02a6_328f)
                .wrapping_add(row.wrapping_mul(0x91e1_0da5_c79e_7b1d));
            let point = grid.point(column, row);
            let (placement, density) = domain.pose(
                world,
                largest,
                self.anchor,
                Throw {
                    point,
                    look,
                    index: 0,
                },
            );
            if domain.lets_through(density, look) && world.admits(&placement, &mut 0) {
                self.open.push(point);
            } else if domain
                .lets_through(density, if self.brief.count.is_some() { 0 } else { look })
                && !domain.rules_out(
                    world,
                    &self.aim,
                    Scope::All,
                    Rect::around(point, self.slack),
                )
            {
                self.doubtful.push(point);
            }
        }
    }
}

impl Generator for Grid<'_> {
    fn propose(&mut self, world: &World, index: usize, most: u32) -> Batch {
        let (quota, (stream, start)) = (&self.brief.quotas[index], &mut self.cursors[index]);
        let passes = if quota.is_rigid() && self.jitter == Point::ZERO {
            1
        } else {
            PASSES
        };
        let over_pattern = passes * self.pattern_len;
        self.anchor = anchor(world, quota);
        let spares = self.sites.len() - self.pattern_len;
        let mut cursor = (*start).max(self.first_free.min(self.pattern_len));
        self.thrown.clear();
        while self.thrown.len() < most as usize && cursor < over_pattern + passes * spares {
            let (site, pass) = match cursor.checked_sub(over_pattern) {
                None => (cursor % self.pattern_len, cursor / self.pattern_len),
                Some(beyond) => (self.pattern_len + beyond % spares, beyond / spares),
            };
            // A site must not come up twice in one batch, before it is known to be taken.
            if self.thrown.last().is_some_and(|last| site <= last.site) {
                break;
            }
            cursor += 1;
            if self.taken[site] {
                continue;
            }
            let bits = stream.throw();
            let wobble = Point::new(
                self.jitter.x * (share(bits.place, 0, 32) - 0.5),
                self.jitter.y * (share(bits.place, 32, 32) - 0.5),
            );
            let point = self.sites[site] + wobble * (1.0 - pass as f64 / (PASSES - 1) as f64);
            self.thrown.push(Thrown {
                throw: Throw {
                    point,
                    look: bits.look,
                    index: self.thrown.len() as u32,
                },
                site,
                cursor,
            });
        }
        Batch::neighbouring(self.thrown.len() as u32, None)
    }

    fn throw(&self, _: usize, indices: Range<u32>, out: &mut Vec<Throw>) {
        out.extend(indices.map(|index| self.thrown[index as usize].throw));
    }

    fn candidate(&self, world: &World, quota: usize, throw: Throw) -> Option<Candidate> {
        let (placement, density) =
            self.brief
                .domain
                .pose(world, &self.brief.quotas[quota], self.anchor, throw);
        (density > 0.0).then_some(Candidate {
            placement,
            throw,
            spacing: 0.0,
        })
    }

    fn learn(&mut self, _: &World, quota: usize, used: u32, accepted: &[Candidate]) {
        self.cursors[quota].1 = self.thrown[used as usize - 1].cursor;
        accepted.iter().for_each(|candidate| {
            self.taken[self.thrown[candidate.throw.index as usize].site] = true
        });
        self.first_free += self.taken[self.first_free..]
            .iter()
            .take_while(|&&taken| taken)
            .count();
    }
}
