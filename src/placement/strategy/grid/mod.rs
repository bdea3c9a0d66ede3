//! The `grid` strategy: a finite lattice, spread so that the count just fills the sites that are open.

mod alternation;
mod axis;
mod footprint;
mod lattice;
mod scan;

use std::ops::Range;

pub use alternation::seam_trouble;
pub use footprint::anchor;
use scan::{Scan, widest_with_enough};

use super::request::Request;
use super::rows::{self, RowSites};
use crate::geometry::Point;
use crate::placement::generator::{Batch, Candidate, Generator, Throw};
use crate::placement::plan::Lattice;
use crate::placement::stream::{BitField, Stream};
use crate::placement::variant::Variant;
use crate::world::World;

/// How many times a quota goes over the sites, if another turn, scale or jitter might fit where one
/// did not. The jitter falls to nothing by the last.
const PASSES: usize = 8;

pub struct Grid<'r> {
    request: Request<'r>,
    /// The sites of the pattern, and then spare ones for sprites that fit none of those.
    sites: Vec<Point>,
    pattern_len: usize,
    /// The quota that each site is kept for, if sprites alternate.
    owners: Option<Vec<usize>>,
    is_taken: Vec<bool>,
    first_free: usize,
    /// The width and height of the box around a site that a throw may stray within.
    jitter: Point,
    /// Whether the sites were given along the support's rows, which no throw may stray from.
    keeps_to_rows: bool,
    /// For each quota, its stream and how many sites it has visited in all its passes.
    streams: Vec<Stream>,
    visited: Vec<usize>,
    batch: Vec<SiteThrow>,
    /// The point of the batch's sprite that goes on a site.
    anchor: Point,
}

struct SiteThrow {
    throw: Throw,
    site: usize,
    /// How many sites its quota had visited by then.
    visited: usize,
}

impl<'r> Grid<'r> {
    /// On a lattice if the support holds one, and else along its rows.
    pub fn for_support(world: &World, request: Request<'r>, lattice: Lattice, jitter: f64) -> Self {
        if request.domain.support.holds_lattice() {
            Self::on_lattice(world, request, lattice, jitter)
        } else {
            Self::along_rows(request, rows::even_sites(world, request), jitter)
        }
    }

    fn on_lattice(world: &World, request: Request<'r>, lattice: Lattice, jitter: f64) -> Self {
        let Scan {
            grid,
            open: mut sites,
            spare,
        } = widest_with_enough(world, request, lattice);
        let pattern_len = match request.count {
            Some(_) => sites.len().min(request.wanted() as usize),
            None => sites.len(),
        };
        if request.deleted > 0 && !sites.is_empty() {
            // Spread out, and past the sites that earlier replacements were given.
            request.stream.branch("replacements").shuffle(&mut sites);
            let used = request.deleted as usize % sites.len();
            sites.rotate_left(used);
        } else {
            let can_shift_a_row = lattice == Lattice::Square && sites.len() as u64 == grid.len();
            centre_last_row(
                &mut sites,
                pattern_len,
                can_shift_a_row.then_some(grid.pitch.x),
            );
        }
        if let Some(round) = &request.plan.arrangement.round {
            sites.truncate(pattern_len);
            sites.extend(spare);
            sites.truncate(
                request
                    .count
                    .map_or(usize::MAX, |_| request.wanted() as usize),
            );
            let turns = sites.iter().map(|&site| grid.diagonal(site));
            return Self {
                owners: Some(alternation::owners(request, round, turns)),
                ..Self::on_sites(request, sites, pattern_len, grid.slack * jitter)
            };
        }
        if request.quotas.len() > 1 {
            request
                .stream
                .branch("grid")
                .shuffle(&mut sites[..pattern_len]);
        }
        sites.extend(spare);
        Self::on_sites(request, sites, pattern_len, grid.slack * jitter)
    }

    /// A grid whose sites are given, along the rows of its support.
    pub fn along_rows(request: Request<'r>, sites: RowSites, jitter: f64) -> Self {
        let RowSites {
            mut pattern,
            spare,
            slack,
        } = sites;
        let round = request.plan.arrangement.round.as_ref();
        if round.is_some() && request.count.is_some() {
            pattern.truncate(request.wanted() as usize);
        }
        let pattern_len = pattern.len();
        if round.is_none() {
            if request.quotas.len() > 1 || (request.wanted() as usize) < pattern_len {
                request.stream.branch("grid").shuffle(&mut pattern);
            }
            pattern.extend(spare);
        }
        Self {
            owners: round.map(|round| alternation::owners(request, round, 0..pattern_len as u64)),
            keeps_to_rows: true,
            ..Self::on_sites(
                request,
                pattern,
                pattern_len,
                Point::new(slack * jitter, 0.0),
            )
        }
    }

    fn on_sites(
        request: Request<'r>,
        sites: Vec<Point>,
        pattern_len: usize,
        jitter: Point,
    ) -> Self {
        Self {
            request,
            is_taken: vec![false; sites.len()],
            sites,
            pattern_len,
            owners: None,
            first_free: 0,
            jitter,
            keeps_to_rows: false,
            streams: request
                .quotas
                .iter()
                .map(|quota| quota.stream.branch("grid"))
                .collect(),
            visited: vec![0; request.quotas.len()],
            batch: Vec::new(),
            anchor: Point::ZERO,
        }
    }

    /// The site and the pass of a quota's visit. All passes over the pattern come before the spares.
    fn site_of(&self, visit: usize, passes: usize) -> (usize, usize) {
        let spares = self.sites.len() - self.pattern_len;
        match visit.checked_sub(passes * self.pattern_len) {
            None => (visit % self.pattern_len, visit / self.pattern_len),
            Some(beyond) => (self.pattern_len + beyond % spares, beyond / spares),
        }
    }

    fn throw_at(&mut self, quota: usize, site: usize, pass: usize) -> Throw {
        let bits = self.streams[quota].throw();
        let across = BitField::LOW_HALF.fraction(bits.place) - 0.5;
        let down = BitField::HIGH_HALF.fraction(bits.place) - 0.5;
        let strength = 1.0 - pass as f64 / (PASSES - 1) as f64;
        let offset = self.jitter.times(Point::new(across, down)) * strength;
        let point = if self.keeps_to_rows {
            self.request.domain.support.moved(self.sites[site], offset)
        } else {
            self.sites[site] + offset
        };
        Throw {
            point,
            variant: Variant::new(bits.variant),
            index: self.batch.len() as u32,
        }
    }
}

impl Generator for Grid<'_> {
    fn propose(&mut self, world: &World, index: usize, most: u32) -> Batch {
        let quota = &self.request.quotas[index];
        let passes = if quota.has_one_pose() && self.jitter == Point::ZERO && !self.keeps_to_rows {
            1
        } else {
            PASSES
        };
        let mut visited = self.visited[index].max(self.first_free.min(self.pattern_len));
        self.anchor = anchor(world, quota);
        self.batch.clear();
        while self.batch.len() < most as usize && visited < passes * self.sites.len() {
            let (site, pass) = self.site_of(visited, passes);
            // A site must not come up twice in one batch, before it is known to be taken.
            if self.batch.last().is_some_and(|last| site <= last.site) {
                break;
            }
            visited += 1;
            let is_own = self
                .owners
                .as_ref()
                .is_none_or(|owners| owners[site] == index);
            if is_own && !self.is_taken[site] {
                let throw = self.throw_at(index, site, pass);
                self.batch.push(SiteThrow {
                    throw,
                    site,
                    visited,
                });
            }
        }
        Batch::adjacent(self.batch.len() as u32, None)
    }

    fn throw(&self, _: usize, indices: Range<u32>, out: &mut Vec<Throw>) {
        out.extend(indices.map(|index| self.batch[index as usize].throw));
    }

    fn candidate(&self, world: &World, quota: usize, throw: Throw) -> Option<Candidate> {
        let quota = &self.request.quotas[quota];
        let (placement, density) = self.request.domain.pose(world, quota, self.anchor, throw);
        (density > 0.0).then_some(Candidate {
            placement,
            throw,
            spacing: 0.0,
            density: density as f32,
        })
    }

    fn learn(&mut self, _: &World, quota: usize, used: u32, accepted: &[Candidate]) {
        self.visited[quota] = self.batch[used as usize - 1].visited;
        for candidate in accepted {
            self.is_taken[self.batch[candidate.throw.index as usize].site] = true;
        }
        while self.is_taken.get(self.first_free) == Some(&true) {
            self.first_free += 1;
        }
    }
}

/// How many sites are open in the grid that this request would get.
pub fn open_sites(world: &World, request: Request) -> u64 {
    widest_with_enough(world, request, request.plan.lattice)
        .open
        .len() as u64
}

/// Reorders the sites, which come row by row, so that the first `len` end with the middle of their
/// last row. With a `pitch`, that row may move half of it to be centred exactly.
fn centre_last_row(sites: &mut Vec<Point>, len: usize, pitch: Option<f64>) {
    let Some(first_unused) = sites.get(len).copied() else {
        return;
    };
    let row_start = sites.partition_point(|site| site.y < first_unused.y);
    let row_end = sites.partition_point(|site| site.y <= first_unused.y);
    let unused = row_end - len;
    sites[row_start..row_end].rotate_left(unused / 2);
    if let Some(pitch) = pitch
        && unused % 2 == 1
    {
        for site in &mut sites[row_start..len] {
            site.x += pitch / 2.0;
        }
        sites.drain(len..row_end);
    }
}
