//! Gradient noise (Perlin, "Improving Noise", 2002), summed over octaves, and then spread evenly
//! over 0 to 1 by histogram equalisation.
//!
//! It is our own, since seeds keep their layouts. Each node has a value as well as a gradient, or
//! the middle value would show at every node.

use super::bounds::Bounds;
use super::nodes::{Node, Nodes, fraction, key_of, scrambled, unit_square};
use crate::geometry::{Point, Rect, Topology};

/// The side of a cell over the distance between neighbouring peaks.
const CELL_PER_SIZE: f64 = 0.65;
/// The strength of an octave, and the side of its cells, over those of the one before.
const GAIN: f64 = 0.42;
const REFINEMENT: f64 = 0.47;
/// The range of a node's value, where each part of its gradient has a range of 1.
const VALUE_RANGE: f64 = 0.4;
/// No octave changes faster than this in a cell's width.
const STEEPEST: f64 = 3.0;
/// The histogram has this many bins, and is taken from this many points along each axis.
const BINS: usize = 64;
const SAMPLES_ACROSS: u32 = 128;

#[derive(Clone, Debug, PartialEq)]
pub struct Noise {
    /// Each with its strength.
    octaves: Vec<(Nodes, f64)>,
    histogram: Histogram,
    /// Tells it from other noises.
    pub(super) fingerprint: u64,
}

impl Noise {
    /// Peaks are about `size` apart, and the values on the canvas are spread evenly.
    pub fn new(seeds: &[&str], size: f64, octave_count: u8, topology: Topology) -> Self {
        let mut octaves = Vec::new();
        let mut key = key_of(seeds);
        let mut side = CELL_PER_SIZE * size;
        let mut strength = 1.0;
        for _ in 0..octave_count {
            octaves.push((Nodes::new(key, side, topology), strength));
            key = scrambled(key);
            side *= REFINEMENT;
            strength *= GAIN;
        }
        let sums: Vec<f64> = (0..SAMPLES_ACROSS * SAMPLES_ACROSS)
            .map(|index| sum(&octaves, sample_point(index).times(topology.size())))
            .collect();
        Self {
            octaves,
            histogram: Histogram::of(&sums),
            fingerprint: key ^ size.to_bits(),
        }
    }

    #[inline]
    pub(super) fn at(&self, point: Point) -> f64 {
        self.histogram.fraction_below(sum(&self.octaves, point))
    }

    pub(super) fn bounds_in(&self, area: Rect) -> Bounds {
        let octaves = self.octaves.iter();
        let slopes = octaves.map(|(nodes, strength)| strength / nodes.cell.x.min(nodes.cell.y));
        let middle = sum(&self.octaves, area.center());
        Bounds::around(middle, STEEPEST * slopes.sum::<f64>(), area)
            .map(|sum| self.histogram.fraction_below(sum))
    }
}

/// A point in each cell of a grid over the unit square.
fn sample_point(index: u32) -> Point {
    let column = f64::from(index % SAMPLES_ACROSS);
    let row = f64::from(index / SAMPLES_ACROSS);
    (Point::new(column, row) + unit_square(scrambled(index.into()))) / f64::from(SAMPLES_ACROSS)
}

#[inline]
fn sum(octaves: &[(Nodes, f64)], point: Point) -> f64 {
    let each = octaves.iter();
    each.map(|(nodes, strength)| strength * octave(nodes, point))
        .sum()
}

#[inline]
fn octave(nodes: &Nodes, point: Point) -> f64 {
    let (corner, offset) = nodes.locate(point);
    let [top_left, top_right, bottom_left, bottom_right] = [
        plane(nodes, corner, [0, 0], offset),
        plane(nodes, corner, [1, 0], offset),
        plane(nodes, corner, [0, 1], offset),
        plane(nodes, corner, [1, 1], offset),
    ];
    let weight = offset.map(fade);
    let top = top_left + (top_right - top_left) * weight.x;
    let bottom = bottom_left + (bottom_right - bottom_left) * weight.x;
    top + (bottom - top) * weight.y
}

/// The height, at `offset` from a cell's `corner`, of the random plane of the node `step` from it.
#[inline]
fn plane(nodes: &Nodes, corner: Node, step: Node, offset: Point) -> f64 {
    let word = nodes.word([corner[0] + step[0], corner[1] + step[1]]);
    let gradient = unit_square(word).map(|part| part - 0.5);
    let from_node = offset - Point::new(step[0] as f64, step[1] as f64);
    VALUE_RANGE * fraction(word, 2) + gradient.dot(from_node)
}

/// Hermite's cubic, which leaves the grid less visible than Perlin's quintic.
#[inline]
fn fade(t: f64) -> f64 {
    t * t * (3.0 - 2.0 * t)
}

/// A cumulative histogram.
#[derive(Clone, Debug, PartialEq)]
struct Histogram {
    least: f64,
    bins_per_unit: f64,
    /// The fraction of the samples below each bin, and then 1.
    below: Vec<f64>,
}

impl Histogram {
    fn of(samples: &[f64]) -> Self {
        let least = samples.iter().copied().fold(f64::MAX, f64::min);
        let most = samples.iter().copied().fold(f64::MIN, f64::max);
        let bins_per_unit = BINS as f64 / (most - least).max(f64::EPSILON);
        let mut counts = [0; BINS];
        for sample in samples {
            counts[(((sample - least) * bins_per_unit) as usize).min(BINS - 1)] += 1;
        }
        let mut below = vec![0.0];
        let mut total = 0;
        for count in counts {
            total += count;
            below.push(f64::from(total) / samples.len() as f64);
        }
        Self {
            least,
            bins_per_unit,
            below,
        }
    }

    #[inline]
    fn fraction_below(&self, value: f64) -> f64 {
        let in_bins = ((value - self.least) * self.bins_per_unit).clamp(0.0, BINS as f64);
        let bin = (in_bins as usize).min(BINS - 1);
        self.below[bin] + (self.below[bin + 1] - self.below[bin]) * (in_bins - bin as f64)
    }
}
