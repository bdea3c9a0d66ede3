//! Stepping along a row as with a pair of dividers, so that neighbours are equally far apart in a
//! straight line. Equal lengths of the row itself would bunch at its corners.

use crate::placement::domain::Domain;
use crate::placement::support::Row;

/// Lengths that differ by less than this are equal.
const PRECISION: f64 = 1e-5;
/// A step is lengthened by what it lacks at most this often, and to at most this many strides.
const MOST_CORRECTIONS: usize = 32;
const LONGEST_STEP: f64 = 2.0;
const BISECTIONS: usize = 32;
/// Fewer steps than this span too much of a row for straight lines to say anything of it.
const FEWEST_STEPS: usize = 4;
/// Steps may miss their goal by this fraction of a stride.
const MOST_MISS: f64 = 0.05;

pub struct Dividers<'d> {
    pub domain: &'d Domain<'d>,
    pub row: Row,
}

impl Dividers<'_> {
    /// Stations `stride` apart, centred on the row. On a closed one the stride is changed to fit.
    pub fn spaced(&self, stride: f64) -> Vec<f64> {
        let length = self.row.length();
        let stations = self.walk(0.0, stride, length);
        let left_over = length - stations[stations.len() - 1];
        if !self.row.is_closed {
            return self.walk(left_over.max(0.0) / 2.0, stride, length);
        }
        let steps = stations.len() - usize::from(left_over < stride / 2.0);
        self.round(steps.max(1))
    }

    /// `count` stations evenly round a closed row.
    pub fn round(&self, count: usize) -> Vec<f64> {
        let mut stations = self.divide(0.0, self.row.length(), count);
        stations.pop();
        stations
    }

    /// The stations from `from` to `to`, with both, in this many equal steps.
    pub fn divide(&self, from: f64, to: f64, steps: usize) -> Vec<f64> {
        let pitch = (to - from) / steps.max(1) as f64;
        if steps >= FEWEST_STEPS && pitch > PRECISION {
            let stations = self.steps_from(from, self.stride_to(from, to, steps), steps);
            if to - stations[steps] <= MOST_MISS * pitch {
                return stations;
            }
        }
        (0..=steps).map(|step| from + pitch * step as f64).collect()
    }

    /// The longest stride of which this many steps do not pass `to`.
    fn stride_to(&self, from: f64, to: f64, steps: usize) -> f64 {
        let mut long = (to - from) / steps as f64;
        let mut short = long / LONGEST_STEP;
        for _ in 0..BISECTIONS {
            let stride = short.midpoint(long);
            if self.steps_from(from, stride, steps)[steps] <= to {
                short = stride;
            } else {
                long = stride;
            }
        }
        short
    }

    fn steps_from(&self, from: f64, stride: f64, steps: usize) -> Vec<f64> {
        self.stations(from, stride).take(steps + 1).collect()
    }

    fn walk(&self, from: f64, stride: f64, to: f64) -> Vec<f64> {
        let stations = self.stations(from, stride);
        stations
            .take_while(|&station| station <= to + PRECISION)
            .collect()
    }

    fn stations(&self, from: f64, stride: f64) -> impl Iterator<Item = f64> {
        std::iter::successors(Some(from), move |&station| Some(self.step(station, stride)))
    }

    /// The first station past `from` that is `stride` away. A chord is never longer than its arc,
    /// so going on by what is lacking cannot overshoot.
    fn step(&self, from: f64, stride: f64) -> f64 {
        let support = &self.domain.support;
        let origin = support.spot_on_canvas(self.row.at(from));
        let farthest = from + LONGEST_STEP * stride;
        let mut to = from + stride;
        for _ in 0..MOST_CORRECTIONS {
            let spot = support.spot_on_canvas(self.row.at(to));
            let lacking = stride - self.domain.canvas.shortest(spot - origin).length();
            if lacking < PRECISION {
                break;
            }
            to = farthest.min(to + lacking);
        }
        to
    }
}
