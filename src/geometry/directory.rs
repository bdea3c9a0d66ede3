//! Finding the few regions, among thousands, that come near a place.

use super::{BoxTree, Rect, Region};

/// Far more than any tolerance of the exact tests, at any likely scale.
const SLACK: f64 = 1.0;

/// The bounds of each part of some regions, with the region's index.
#[derive(Debug)]
pub struct Directory(BoxTree<(Rect, usize)>);

impl Directory {
    /// Each region comes with how far beyond itself it matters.
    pub fn new<'r>(regions: impl Iterator<Item = (&'r Region, f64)>) -> Self {
        let mut parts = Vec::new();
        for (index, (region, reach)) in regions.enumerate() {
            let bounds = region.bounds_of_parts();
            parts.extend(bounds.map(|bounds| (bounds.grown(reach + SLACK), index)));
        }
        Self(BoxTree::new(parts, |&(bounds, _)| bounds))
    }

    /// Whether `test` holds for a region that may matter in `area`. It may be asked twice of one.
    pub fn any(&self, area: Rect, mut test: impl FnMut(usize) -> bool) -> bool {
        let mut last = None;
        self.0.any(area, |&(bounds, index)| {
            bounds.meets(area) && last.replace(index) != Some(index) && test(index)
        })
    }

    /// Every region that may matter in `area`, in order.
    pub fn near(&self, area: Rect) -> Vec<usize> {
        let mut found = Vec::new();
        self.any(area, |index| {
            found.push(index);
            false
        });
        found.sort_unstable();
        found.dedup();
        found
    }
}
