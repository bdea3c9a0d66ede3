//! What revisions have done to a layer. The layout stores it, so that none is applied twice or undone.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::geometry::Point;
use crate::limits;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct History {
    /// Sprites that were deleted by hand and stay gone. The threshold falls by them.
    #[serde(skip_serializing_if = "is_default")]
    pub deleted: u64,
    /// Sprites that were dropped and stay gone. They count against the threshold.
    #[serde(skip_serializing_if = "is_default")]
    pub dropped: u64,
    /// By the name of each erasure's region, or a checksum of its shapes.
    #[serde(skip_serializing_if = "is_default")]
    pub erased: BTreeMap<String, Erased>,
    /// Where the scene's own pins stand. They come on top of the count.
    #[serde(skip_serializing_if = "is_default")]
    pub pins: Vec<Point>,
    /// By a sprite's name, how many times larger it is than it was placed.
    #[serde(skip_serializing_if = "is_default")]
    pub resized: BTreeMap<String, f64>,
    /// By the name of a sprite that was swapped, the one that stands in for it.
    #[serde(skip_serializing_if = "is_default")]
    pub swapped: BTreeMap<String, String>,
    /// The sprites that a swap or a pin brought in, and that no layer of the scene lists.
    #[serde(skip_serializing_if = "is_default")]
    pub borrowed: BTreeSet<String>,
    /// The coverage that its count came from. Revising changes the free area, and would change that.
    #[serde(skip_serializing_if = "is_default")]
    pub coverage: Option<f64>,
}

/// What one erasure took from one layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Erased {
    pub share: f64,
    pub count: u64,
}

impl History {
    pub fn is_empty(&self) -> bool {
        is_default(self)
    }

    /// The sprites that the threshold falls by.
    pub fn excused(&self) -> u64 {
        let erased = self.erased.values().map(|erased| erased.count);
        erased.fold(self.deleted, u64::saturating_add)
    }

    /// The sprites that are not made up.
    pub fn gone(&self) -> u64 {
        self.excused().saturating_add(self.dropped)
    }

    /// Whether its numbers are such as a revision gives.
    pub fn is_sound(&self) -> bool {
        let mut factors = self.resized.values();
        let mut shares = self.erased.values().map(|erased| erased.share);
        factors.all(|factor| limits::RESIZING.contains(factor))
            && shares.all(|share| (0.0..=1.0).contains(&share))
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
