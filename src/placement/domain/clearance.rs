//! How far each point of a lattice is from the placed sprites: a sampled signed distance field.
//!
//! Hundreds of quotas ask the same of the same crowd. The samples lie at the centres of open cells,
//! and so tell which are closed. A distance changes no faster than the point moves, so they also
//! show most throws to be blocked. They only ever say what the world would, and leave the rest to it.

use rayon::prelude::*;

use crate::geometry::{Point, Posed, Rect, Steps};
use crate::layout::Placement;
use crate::placement::quota::Quota;
use crate::world::World;

/// The least number of samples across a middling sprite.
const SAMPLES_ACROSS: f64 = 16.0;
/// Distances are followed for at most this many samples.
const MOST_REACH: f64 = 24.0;
const MOST_SAMPLES: f64 = (1 << 26) as f64;
/// In pitches: more than 32 bits lose, and than any tolerance of the exact tests.
const ROUNDING_ERROR: f64 = 1e-3;
/// A sample that decides nothing, and that no later one replaces.
const UNKNOWN: f32 = f32::NAN;
/// The corners of a sprite's hull that are looked up, at most.
const MOST_CORNERS: usize = 16;
/// Fewer sprites than this are not worth sharing between threads, which take this many rows each.
const PARALLEL_SPRITES: usize = 64;
const BAND_ROWS: usize = 32;

/// Where the samples lie.
#[derive(Clone, Copy)]
pub struct SampleLattice {
    origin: Point,
    pitch: f64,
    columns: usize,
    rows: usize,
    /// Greater distances are stored as this.
    reach: f32,
}

impl SampleLattice {
    /// One that holds the centres of the open cells of this frame; none if it would be too large.
    pub fn over(frame: Rect, steps: Steps, quotas: &[Quota]) -> Option<Self> {
        let widest = quotas[quotas.len() / 2].diameter / SAMPLES_ACROSS;
        let pitch = steps.step() * libm::exp2(libm::log2(widest / steps.step()).floor());
        let first = frame.min.map(|at| steps.value(steps.ceil(at)));
        let size = (frame.size() / pitch).map(|samples| samples.ceil() + 2.0);
        let radii = quotas.iter();
        let radii = radii.map(|quota| quota.inscribed.radius * quota.scales.span().high);
        let reach = (radii.fold(0.0, f64::max) + pitch).min(MOST_REACH * pitch);
        (!frame.is_empty() && size.x * size.y <= MOST_SAMPLES).then_some(Self {
            origin: first.map(|at| at - steps.step() / 2.0),
            pitch,
            columns: size.x as usize,
            rows: size.y as usize,
            reach: reach as f32,
        })
    }

    pub fn len(&self) -> usize {
        self.columns * self.rows
    }

    #[inline]
    fn point(&self, column: usize, row: usize) -> Point {
        self.origin + Point::new(column as i32 as f64, row as i32 as f64) * self.pitch
    }
}

pub struct Clearance {
    layer: u16,
    lattice: SampleLattice,
    per_pixel: f64,
    /// Row by row: the distance to the nearest collider, less the layer's gap to that.
    samples: Vec<f32>,
    /// How many of the world's placements they take in.
    seen: usize,
}

/// A collider that the layer keeps a gap from.
struct Blocker<'w> {
    shape: Posed<'w>,
    bounds: Rect,
    gap: f64,
}

impl Clearance {
    pub fn new(layer: u16, lattice: SampleLattice) -> Self {
        Self {
            layer,
            lattice,
            per_pixel: 1.0 / lattice.pitch,
            samples: vec![lattice.reach; lattice.len()],
            seen: 0,
        }
    }

    /// Takes in what was placed since the last call. Nothing may have moved or gone meanwhile.
    pub fn catch_up(&mut self, world: &World) {
        let blockers = self.new_blockers(world);
        self.seen = world.placements().len();
        let lattice = self.lattice;
        let paint = |first_row: usize, rows: &mut [f32]| {
            for blocker in &blockers {
                blocker.paint(&lattice, first_row, rows);
            }
        };
        if blockers.len() < PARALLEL_SPRITES {
            return paint(0, &mut self.samples);
        }
        let bands = self.samples.par_chunks_mut(BAND_ROWS * lattice.columns);
        bands
            .enumerate()
            .for_each(|(band, rows)| paint(band * BAND_ROWS, rows));
    }

    fn new_blockers<'w>(&self, world: &'w World) -> Vec<Blocker<'w>> {
        let own = &world.setup.layers[usize::from(self.layer)];
        let mut blockers = Vec::new();
        for id in self.seen as u32..world.placements().len() as u32 {
            let its_layer = world.setup.layer(&world.placements()[id as usize]);
            let Some(gap) = own.gap_to_layer(its_layer) else {
                continue;
            };
            if world.index.is_hidden(id) {
                continue;
            }
            let collider = world.index.collider_of(id);
            let bounds = collider.bounds();
            let shifts = [Point::ZERO].iter().chain(world.index.seam_shifts());
            blockers.extend(shifts.map(|&shift| Blocker {
                shape: collider.shape().shifted(shift),
                bounds: bounds.shifted(shift),
                gap,
            }));
        }
        blockers
    }

    /// The nearest sample, and how far that lies from the point, squared.
    #[inline]
    fn sample_near(&self, point: Point) -> Option<(f32, f64)> {
        let lattice = &self.lattice;
        let at = (point - lattice.origin) * self.per_pixel;
        let [column, row] = [at.x, at.y].map(|value| (value + 0.5) as i32 as usize);
        if column >= lattice.columns || row >= lattice.rows {
            return None;
        }
        let offset = point - lattice.point(column, row);
        let sample = self.samples[row * lattice.columns + column];
        Some((sample, offset.length_squared()))
    }

    /// Whether the world would find the clearance at a point less than `distance`; none if no
    /// sample there can tell. "No" holds only until more is placed.
    #[inline]
    pub fn is_below(&self, point: Point, distance: f64) -> Option<bool> {
        let (sample, offset_squared) = self.sample_near(point)?;
        let excess = f64::from(sample) - distance;
        let is_sure = offset_squared == 0.0
            && excess.abs() > ROUNDING_ERROR * self.lattice.pitch
            && (excess > 0.0 || sample < self.lattice.reach);
        is_sure.then_some(excess < 0.0)
    }

    /// Whether a disc anywhere is sure to come too close.
    #[inline]
    fn blocks_disc(&self, center: Point, radius: f64) -> bool {
        self.sample_near(center)
            .is_some_and(|(sample, offset_squared)| {
                let depth = radius - f64::from(sample) - ROUNDING_ERROR * self.lattice.pitch;
                depth > 0.0 && depth * depth > offset_squared && sample < self.lattice.reach
            })
    }

    /// Whether the placement is sure to come too close to another.
    #[inline]
    pub fn blocks(&self, world: &World, placement: &Placement) -> bool {
        let collider = world.collider(placement);
        let (body, transform) = (collider.body, collider.transform);
        let inner = body
            .inner
            .iter()
            .map(|circle| (circle.center, circle.radius));
        let corners = body.hull.iter().step_by(1 + body.hull.len() / MOST_CORNERS);
        let mut discs = inner.chain(corners.map(|&corner| (corner, body.shape.radius())));
        discs.any(|(center, radius)| {
            self.blocks_disc(transform.apply(center), radius * transform.scale)
        })
    }
}

impl Blocker<'_> {
    /// Lowers the samples that it is the nearest to, in whole rows from `first_row` on.
    fn paint(&self, lattice: &SampleLattice, first_row: usize, samples: &mut [f32]) {
        let near = self.bounds.grown(f64::from(lattice.reach) + self.gap);
        let low = (near.min - lattice.origin) / lattice.pitch;
        let high = (near.max - lattice.origin) / lattice.pitch + Point::new(1.0, 1.0);
        let end_row = first_row + samples.len() / lattice.columns;
        let Posed { shape, transform } = self.shape;
        for row in first_row.max(low.y as usize)..end_row.min(high.y as usize) {
            for column in low.x as usize..lattice.columns.min(high.x as usize) {
                let sample = &mut samples[(row - first_row) * lattice.columns + column];
                let point = lattice.point(column, row);
                let to_beat = f64::from(*sample) + self.gap;
                let to_bounds = (self.bounds.nearest(point) - point).length_squared();
                if to_bounds == 0.0 || (to_beat > 0.0 && to_bounds < to_beat * to_beat) {
                    let own = transform.undo(point);
                    let clearance = (-shape.depth(own) * transform.scale - self.gap) as f32;
                    if shape.core_contains(own) != shape.core_contains_exactly(own) {
                        *sample = UNKNOWN;
                    } else if clearance < *sample {
                        *sample = clearance;
                    }
                }
            }
        }
    }
}
