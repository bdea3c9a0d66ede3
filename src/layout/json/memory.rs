//! Refusing a setup whose regions memory cannot hold, which a short file can ask for.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::geometry::{Collider, Lines, bytes_of_region, bytes_to_merge};
use crate::layout::{Area, Layer, Route, Setup};
use crate::limits;

impl Setup {
    /// Judging a layout cannot fail, so this is asked as soon as a setup is known.
    pub(crate) fn check_memory(&self) -> Result<()> {
        let held = self.bytes_of_all_regions();
        let (layers, obstacles) = (self.layers.len(), self.obstacles.len());
        limits::check_memory(
            held,
            format!("holding {obstacles} obstacles and the regions of {layers} layers"),
        )?;

        let mut merges: BTreeSet<&[String]> = self.layers.iter().flat_map(merged_names).collect();
        let stops = self.routes.iter().flat_map(Route::names);
        merges.extend(stops.map(std::slice::from_ref));
        for names in merges {
            self.check_memory_to_merge(names, held)?;
        }
        let mut alongs = self.layers.iter().flat_map(|layer| &layer.along);
        alongs.try_for_each(|along| self.check_memory_for_lines(&along.region))
    }

    /// Refuses the areas that memory cannot merge, beside the bytes that are `held`.
    pub(crate) fn check_memory_to_merge(&self, names: &[String], held: u64) -> Result<()> {
        let shifts = self.canvas.topology().shifts();
        let shapes: Vec<Collider> = self
            .areas_named(names)
            .flat_map(|area| area.shapes.iter().cloned())
            .collect();
        limits::check_memory_with_advice(
            bytes_to_merge(&shapes, &shifts).saturating_add(held),
            format!(
                "merging the {} shapes of `{}`",
                shapes.len(),
                names.join("`, `")
            ),
            "draw it with fewer points",
        )
    }

    /// Refuses the area whose lines memory cannot hold.
    pub(crate) fn check_memory_for_lines(&self, name: &str) -> Result<()> {
        limits::check_memory_with_advice(
            Lines::bytes_to_make(self.shapes_of(name), self.canvas.topology()),
            format!("finding the outline of `{name}`"),
            "draw it with fewer points",
        )
    }

    /// Each layer has its own copy of every obstacle, and of each region that it names.
    fn bytes_of_all_regions(&self) -> u64 {
        let shifts = self.canvas.topology().shifts();
        let bytes_of = |area: &Area| bytes_of_region(&area.shapes, &shifts);
        let obstacles: u64 = self.obstacles.iter().map(bytes_of).sum();
        let mut bytes = self.zones.iter().map(bytes_of).sum();
        for layer in &self.layers {
            let near = layer.near.iter().map(|near| &near.to);
            let names = merged_names(layer)
                .flatten()
                .chain(self.avoided_by(layer).into_iter().map(|(name, _)| name))
                .chain(&layer.clear_of)
                .chain(near);
            bytes += obstacles + self.areas_named(names).map(bytes_of).sum::<u64>();
        }
        bytes
    }

    fn areas_named<'n>(
        &self,
        names: impl IntoIterator<Item = &'n String>,
    ) -> impl Iterator<Item = &Area> {
        names.into_iter().filter_map(|name| self.area_named(name))
    }
}

/// Each list of areas that the layer needs as one outline: what it stays inside, and its ground.
fn merged_names(layer: &Layer) -> impl Iterator<Item = &[String]> {
    let ground = layer.ground.iter();
    let ground = ground.map(|ground| std::slice::from_ref(&ground.region));
    ground.chain([&layer.inside[..]])
}
