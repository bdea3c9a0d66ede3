//! Measures how much of a domain is really open, by stratified sampling of the cells that cannot be
//! ruled out.

use rayon::prelude::*;

use super::masked::Domain;
use crate::geometry::{Point, Rect, Steps};
use crate::placement::stream::Stream;
use crate::placement::variant::Variant;
use crate::world::{PREFETCH_BATCH, Probe, Scope, World};

/// Enough for the measure to be right to a few parts in a thousand. Layouts depend on it.
const SAMPLES: usize = 16_384;
/// Cells are halved until each would get about this many samples.
const SAMPLES_PER_CELL: usize = 4;
/// The samples that one thread takes at a time.
const CHUNK: usize = 256;
/// A sample is tested against every earlier layer, so after each this many layers there are fewer.
const LAYERS_PER_THINNING: usize = 16;

/// How much of a domain is open.
#[derive(Clone, Debug)]
pub struct Survey {
    /// The open area, or length along a ground, weighted by the mask's density.
    pub measure: f64,
    /// Points spread over it in the same way; none if the whole frame is open.
    pub points: Option<Vec<Point>>,
}

impl Survey {
    pub fn is_all_open(&self) -> bool {
        self.points.is_none()
    }
}

/// A point of the canvas that is open to the layer.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub at: Point,
    /// More than zero.
    pub density: f64,
}

impl Domain<'_> {
    /// `reach` is how far a sprite extends, which widens the band that lies `near` something.
    pub fn survey(&self, world: &World, scope: Scope, reach: f64) -> Survey {
        let whole = self.support.frame_measure();
        if whole <= 0.0 || (self.mask.is_none() && world.is_all_open(self.layer, scope)) {
            return Survey {
                measure: whole.max(0.0),
                points: None,
            };
        }
        let mut points = Vec::new();
        let measure = self.sample(world, scope, reach, |point, density, variant| {
            if self.survives_thinning(density, variant) {
                points.push(point);
            }
        });
        Survey {
            measure,
            points: Some(points),
        }
    }

    /// Spots that are spread evenly over the free area.
    pub fn spots(&self, world: &World, reach: f64) -> Vec<Spot> {
        let mut spots = Vec::new();
        self.sample(world, Scope::FreeArea, reach, |point, density, _| {
            if density > 0.0 {
                let at = self.canvas.home(self.support.spot_on_canvas(point));
                spots.push(Spot { at, density });
            }
        });
        spots
    }

    /// Visits points of the frame, each with its open density, and returns the open measure.
    fn sample(
        &self,
        world: &World,
        scope: Scope,
        reach: f64,
        mut visit: impl FnMut(Point, f64, Variant),
    ) -> f64 {
        let wanted = SAMPLES / (1 + usize::from(self.layer) / LAYERS_PER_THINNING);
        let envelope = self.point_envelope(reach);
        let mut cells = self.fine_cells();
        while !cells.is_empty() && cells.len() < wanted / SAMPLES_PER_CELL && cells.side() > 0.0 {
            cells.halve(&|_, _| (), &|area| {
                self.rules_out(world, &envelope, scope, area)
            });
        }

        // Every cell gets the same number of samples.
        let samples = cells.len() * wanted.div_ceil(cells.len().max(1));
        let stream = Stream::new(&["survey"]);
        let chunks = (0..samples.div_ceil(CHUNK)).into_par_iter().map(|chunk| {
            let own = chunk * CHUNK..samples.min((chunk + 1) * CHUNK);
            let throws = stream.throws_from(own.start as u64).zip(own);
            let throws = throws.filter_map(|(bits, sample)| {
                let point = cells.point_in(sample % cells.len(), bits.place)?;
                Some((point, Variant::new(bits.variant)))
            });
            self.with_densities(world, scope, &envelope.probe, &throws.collect::<Vec<_>>())
        });
        let mut total_density = 0.0;
        for (point, density, variant) in chunks.collect::<Vec<_>>().into_iter().flatten() {
            total_density += density;
            visit(point, density, variant);
        }
        let sampled = self
            .support
            .measure_of_squares(cells.area(), Steps::HUNDREDTHS.step());
        sampled * total_density / samples.max(1) as f64
    }

    fn with_densities(
        &self,
        world: &World,
        scope: Scope,
        probe: &Probe,
        throws: &[(Point, Variant)],
    ) -> Vec<(Point, f64, Variant)> {
        let mut found = Vec::with_capacity(throws.len());
        for batch in throws.chunks(PREFETCH_BATCH) {
            let points = batch.iter().map(|&(point, _)| point);
            world.index.prefetch_for_search(self.layer, points);
            found.extend(batch.iter().map(|&(point, variant)| {
                (point, self.density_for(world, scope, probe, point), variant)
            }));
        }
        found
    }

    /// The mask's density at a point of the frame, or zero if the point is not open.
    pub fn open_density(&self, world: &World, scope: Scope, reach: f64, point: Point) -> f64 {
        self.density_for(world, scope, &self.point_envelope(reach).probe, point)
    }

    #[inline]
    fn density_for(&self, world: &World, scope: Scope, probe: &Probe, point: Point) -> f64 {
        if !self.support.extent().contains(point) {
            return 0.0;
        }
        let spot = self.canvas.home(self.support.spot_on_canvas(point));
        if world.rules_out(probe, scope, Rect::new(spot, spot)) {
            return 0.0;
        }
        self.mask_density(spot)
    }
}
