//! The placements of a revision, each with the one that it was before.

use std::collections::BTreeSet;

use crate::geometry::Point;
use crate::layout::Placement;
use crate::placement::stream::Stream;

#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub placements: Vec<Placement>,
    /// The index of each in the earlier layout, or [`Draft::NEW`].
    pub origins: Vec<u32>,
}

impl Draft {
    /// The origin of a placement that the earlier layout did not have.
    pub const NEW: u32 = u32::MAX;

    pub fn push(&mut self, placement: Placement, origin: u32) {
        self.placements.push(placement);
        self.origins.push(origin);
    }

    /// `stays` gets each placement in order, with its index.
    pub fn retain(&mut self, mut stays: impl FnMut(usize, &Placement) -> bool) {
        let mut len = 0;
        for index in 0..self.placements.len() {
            if stays(index, &self.placements[index]) {
                self.placements[len] = self.placements[index];
                self.origins[len] = self.origins[index];
                len += 1;
            }
        }
        self.placements.truncate(len);
        self.origins.truncate(len);
    }

    pub fn remove(&mut self, indices: &BTreeSet<u32>) {
        self.retain(|index, _| !indices.contains(&(index as u32)));
    }

    /// Gives an origin to the placements that were added without one.
    pub fn note_new(&mut self) {
        self.origins.resize(self.placements.len(), Self::NEW);
    }

    pub fn count_of(&self, layer: u16) -> u64 {
        let own = self.placements.iter().filter(|one| one.layer == layer);
        own.count() as u64
    }
}

/// Random numbers that belong to a placement's spot, whatever becomes of the others.
pub fn luck(stream: &Stream, placement: &Placement) -> Stream {
    let Point { x, y } = placement.pose.at;
    stream.branch(&format!("{x} {y}"))
}
