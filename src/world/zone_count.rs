//! How many sprites a zone has, against how many it expects.

use crate::layout::{Expectation, Placement, Setup, Tag};

/// One expectation of a zone, with the count that it is held against.
pub struct ZoneCount<'a> {
    pub zone: u16,
    pub expectation: &'a Expectation,
    /// The layer that is counted; none counts all.
    layer: Option<usize>,
    pub count: u64,
}

impl<'a> ZoneCount<'a> {
    /// One for each expectation of each zone.
    pub fn all(setup: &'a Setup, placements: &[Placement], tags: &[Tag]) -> Vec<Self> {
        let mut counts = Vec::new();
        for (area, zone) in setup.zones.iter().zip(0..) {
            for expectation in &area.expect {
                let layer = expectation
                    .layer
                    .as_ref()
                    .and_then(|name| setup.layer_named(name));
                let mut counted = Self {
                    zone,
                    expectation,
                    layer,
                    count: 0,
                };
                for tag in tags.iter().filter(|tag| tag.zone == zone) {
                    counted.count +=
                        u64::from(counted.concerns(&placements[tag.placement as usize]));
                }
                counts.push(counted);
            }
        }
        counts
    }

    /// Whether this placement is counted if it touches the zone.
    pub fn concerns(&self, placement: &Placement) -> bool {
        self.layer
            .is_none_or(|layer| layer == usize::from(placement.layer))
    }

    /// How far `count` is from what is expected.
    pub fn miss(&self, count: u64) -> u64 {
        let too_few = self.expectation.min.unwrap_or(0).saturating_sub(count);
        let too_many = count.saturating_sub(self.expectation.max.unwrap_or(u64::MAX));
        too_few.max(too_many)
    }
}
