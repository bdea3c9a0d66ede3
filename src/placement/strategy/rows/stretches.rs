//! The parts of the rows where a sprite can go.

use crate::geometry::Point;
use crate::layout::Placement;
use crate::placement::generator::Throw;
use crate::placement::quota::Quota;
use crate::placement::strategy::request::Request;
use crate::placement::support::Row;
use crate::placement::variant::Variant;
use crate::world::World;

/// Rows are sampled this often in a sprite's diameter, but no more often than this in all.
const SAMPLES_PER_DIAMETER: f64 = 4.0;
const MOST_SAMPLES: f64 = 200_000.0;
/// A point is open if the smallest sprite fits there in one of this many variants.
const VARIANTS: usize = 6;
const BISECTIONS: usize = 8;

/// The sprite that a throw at `point` gives, and the density there.
pub fn posed(
    world: &World,
    request: Request,
    quota: &Quota,
    variant: Variant,
    point: Point,
) -> (Placement, f64) {
    let throw = Throw {
        point,
        variant,
        index: 0,
    };
    request
        .domain
        .pose(world, quota, quota.inscribed.center, throw)
}

/// Halves the way from a station that `is_good` to one that is not, and gives the last good one.
pub fn last_good(mut good: f64, mut bad: f64, mut is_good: impl FnMut(f64) -> bool) -> f64 {
    for _ in 0..BISECTIONS {
        let middle = good.midpoint(bad);
        if is_good(middle) {
            good = middle;
        } else {
            bad = middle;
        }
    }
    good
}

/// An unbroken open part of a row.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub row: Row,
    pub from: f64,
    pub to: f64,
    /// Whether it is the whole of a closed row, and so has no ends.
    pub is_closed: bool,
    /// At evenly spread stations; at least one.
    densities: Vec<f64>,
}

impl Stretch {
    pub fn length(&self) -> f64 {
        self.to - self.from
    }

    /// The length that sprites share, if those at its ends each reach half of `width` past them.
    pub fn room(&self, width: f64) -> f64 {
        self.length() + if self.is_closed { 0.0 } else { width }
    }

    pub fn mean_density(&self) -> f64 {
        self.densities.iter().sum::<f64>() / self.densities.len() as f64
    }

    pub fn is_uniform(&self) -> bool {
        self.densities
            .iter()
            .all(|&density| density == self.densities[0])
    }

    /// `count` stations that share its density equally.
    pub fn quantiles(&self, count: usize) -> Vec<f64> {
        let total: f64 = self.densities.iter().sum();
        let cell = self.length() / self.densities.len() as f64;
        let mut stations = Vec::new();
        let mut before = 0.0;
        for (index, density) in self.densities.iter().enumerate() {
            loop {
                let wanted = (stations.len() as f64 + 0.5) / count as f64 * total;
                if stations.len() == count || wanted > before + density {
                    break;
                }
                stations.push(self.from + cell * (index as f64 + (wanted - before) / density));
            }
            before += density;
        }
        stations
    }
}

/// Tells where one quota's sprite fits.
pub struct Surveyor<'s> {
    world: &'s World<'s>,
    request: Request<'s>,
    quota: &'s Quota<'s>,
    variants: Vec<Variant>,
}

impl<'s> Surveyor<'s> {
    pub fn new(world: &'s World<'s>, request: Request<'s>, quota: &'s Quota<'s>) -> Self {
        let mut stream = request.stream.branch("survey");
        Self {
            world,
            request,
            quota,
            variants: (0..VARIANTS).map(|_| Variant::new(stream.word())).collect(),
        }
    }

    /// The density at a point of the frame, or zero if the sprite does not fit there.
    pub fn density_at(&self, point: Point) -> f64 {
        let variants = self.variants.iter();
        let mut poses =
            variants.map(|&one| posed(self.world, self.request, self.quota, one, point));
        let fitting = poses.find(|(one, density)| *density > 0.0 && self.world.admits(one, &mut 0));
        fitting.map_or(0.0, |(_, density)| density)
    }

    pub fn fits_anywhere(&self) -> bool {
        let mut rows = self.request.domain.support.rows().iter();
        rows.any(|&row| self.stations(row).any(|station| self.is_open(row, station)))
    }

    pub fn stretches(&self) -> Vec<Stretch> {
        let rows = self.request.domain.support.rows().iter();
        rows.flat_map(|&row| self.stretches_of(row)).collect()
    }

    fn is_open(&self, row: Row, station: f64) -> bool {
        self.density_at(row.at(station)) > 0.0
    }

    /// Evenly spread, with both ends of the row.
    fn stations(&self, row: Row) -> impl Iterator<Item = f64> + use<> {
        let finest = self.request.domain.support.frame_measure() / MOST_SAMPLES;
        let step = finest.max(self.quota.diameter / SAMPLES_PER_DIAMETER);
        let steps = (row.length() / step).ceil().max(1.0);
        (0..=steps as u32).map(move |index| row.length() * f64::from(index) / steps)
    }

    fn stretches_of(&self, row: Row) -> Vec<Stretch> {
        let samples = self
            .stations(row)
            .map(|station| (station, self.density_at(row.at(station))));
        let mut samples: Vec<(f64, f64)> = samples.collect();
        let step = samples[1].0;
        let first_shut = samples.iter().position(|&(_, density)| density == 0.0);
        if let Some(first_shut) = first_shut.filter(|_| row.is_closed) {
            // Starting where it is shut keeps a stretch from being cut where the row closes.
            samples.pop();
            for (station, _) in &mut samples[..first_shut] {
                *station += row.length();
            }
            samples.rotate_left(first_shut);
        }
        let is_closed = row.is_closed && first_shut.is_none();
        let end_past = |open: f64, shut: f64| {
            let is_off_the_row = !row.is_closed && !(0.0..=row.length()).contains(&shut);
            if is_closed || is_off_the_row {
                return open;
            }
            last_good(open, shut, |station| self.is_open(row, station))
        };
        let runs = samples.split(|&(_, density)| density == 0.0);
        let stretches = runs.filter_map(|run| {
            let (&(first, _), &(last, _)) = run.first().zip(run.last())?;
            Some(Stretch {
                row,
                from: end_past(first, first - step),
                to: end_past(last, last + step),
                is_closed,
                densities: run.iter().map(|&(_, density)| density).collect(),
            })
        });
        stretches.collect()
    }
}
