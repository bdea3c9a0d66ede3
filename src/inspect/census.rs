//! The rules that are about numbers of sprites: thresholds, and what zones expect.

use super::{Fault, FaultKind};
use crate::layout::{Expectation, Layout, Placement, Setup, Tag};

/// One expectation of a zone, with the count that it is held against.
pub struct Tally<'a> {
    pub zone: u16,
    expect: &'a Expectation,
    layer: Option<usize>,
    pub count: u64,
}

impl<'a> Tally<'a> {
    pub fn all(setup: &'a Setup, placements: &[Placement], tags: &[Tag]) -> Vec<Self> {
        let tally = |zone, expect: &'a Expectation| {
            let layer = expect
                .layer
                .as_ref()
                .and_then(|name| setup.layer_named(name));
            let tally = Self {
                zone,
                expect,
                layer,
                count: 0,
            };
            let counted = |tag: &&Tag| {
                tag.zone == zone && tally.concerns(&placements[tag.placement as usize])
            };
            Self {
                count: tags.iter().filter(counted).count() as u64,
                ..tally
            }
        };
        let zones = setup.zones.iter().zip(0..);
        zones
            .flat_map(|(area, zone)| area.expect.iter().map(move |expect| tally(zone, expect)))
            .collect()
    }

    pub fn concerns(&self, placement: &Placement) -> bool {
        self.layer
            .is_none_or(|layer| layer == usize::from(placement.layer))
    }

    /// How far `count` is from what is expected.
    pub fn miss(&self, count: u64) -> u64 {
        let (min, max) = (
            self.expect.min.unwrap_or(0),
            self.expect.max.unwrap_or(u64::MAX),
        );
        min.saturating_sub(count).max(count.saturating_sub(max))
    }

    fn fault(&self, setup: &Setup) -> Option<Fault> {
        let (miss, count, zone) = (
            self.miss(self.count),
            self.count,
            &setup.zones[usize::from(self.zone)].name,
        );
        let bound = match *self.expect {
            Expectation { min: Some(min), .. } if count < min => format!("at least {min}"),
            Expectation { max: Some(max), .. } if count > max => format!("at most {max}"),
            _ => return None,
        };
        let of_layer = self
            .expect
            .layer
            .as_ref()
            .map(|layer| format!(" of layer `{layer}`"))
            .unwrap_or_default();
        let message = format!("zone `{zone}` has {count} sprites{of_layer}, but expects {bound}");
        Some(Fault::of_count(FaultKind::Expectation, zone, miss, message))
    }
}

/// `tags` are the true ones, which those saved in the layout may not be.
pub fn count_faults(layout: &Layout, tags: &[Tag]) -> Vec<Fault> {
    let setup = &layout.setup;
    let short = setup
        .layers
        .iter()
        .zip(layout.counts())
        .filter(|(layer, count)| *count < layer.required);
    let thresholds = short.map(|(layer, count)| {
        let message = format!(
            "layer `{}` has {count} of the {} that it requires",
            layer.name, layer.required
        );
        Fault::of_count(
            FaultKind::Threshold,
            &layer.name,
            layer.required - count,
            message,
        )
    });
    let tallies = Tally::all(setup, &layout.placements, tags);
    thresholds
        .chain(tallies.iter().filter_map(|tally| tally.fault(setup)))
        .collect()
}
