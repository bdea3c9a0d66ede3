//! What a run of placing has to say.

use serde::Serialize;

/// How one layer came out.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct LayerReport {
    /// The layer's name.
    pub name: String,
    /// The count that was aimed at; for a fill, the number placed.
    pub requested: u64,
    /// The least that passes.
    pub required: u64,
    /// How many it has.
    pub placed: u64,
    /// How many of those are the scene's pins, which come on top of the count.
    #[serde(skip_serializing_if = "is_zero")]
    pub pins: u64,
    /// How many of its count were erased, or deleted for good.
    #[serde(skip_serializing_if = "is_zero")]
    pub forgone: u64,
    /// Their summed collider area over the free area; on a ground, their widths over its length.
    pub coverage: f64,
    /// With `grow`, the factor that every scale was multiplied by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grown: Option<f64>,
    /// The same for each of its sprites.
    pub sprites: Vec<SpriteReport>,
    /// The work that it took.
    pub stats: Stats,
    /// On a shortfall, a count that passes while a tenth more does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggested_count: Option<u64>,
    /// On a shortfall, whether the strategy `packed` is likely to place the whole count.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub packed_may_fit: bool,
    /// What became of an earlier layout's sprites, if there was one to keep. Without one, what
    /// pins and erasures did.
    #[serde(flatten)]
    pub changes: Option<Changes>,
}

impl LayerReport {
    /// Takes the counts of a later pass over the same layer, which only made up for losses.
    pub(super) fn follow_with(&mut self, later: Self) {
        let suggested_count = later
            .suggested_count
            .map(|count| count.min(self.suggested_count.unwrap_or(count)));
        *self = Self {
            grown: self.grown,
            stats: self.stats,
            suggested_count,
            ..later
        };
    }
}

/// How one sprite of a layer came out.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SpriteReport {
    /// The sprite's name.
    pub name: String,
    /// Its share of the layer's count.
    pub requested: u64,
    /// How many the layer has.
    pub placed: u64,
}

/// The work that a layer took. The values may change between releases.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// The side of a cell in the hash of its largest sprites.
    pub cell_size: f64,
    /// Poses that were judged.
    pub candidates: u64,
    /// Comparisons of a candidate with a placed sprite.
    pub pair_tests: u64,
}

/// How a layer differs from the layout that was kept.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Changes {
    /// Sprites that stayed where they were.
    pub kept: u64,
    /// Sprites that were moved a little.
    pub nudged: u64,
    /// Sprites that broke a rule, or were erased or redone.
    pub dropped: u64,
    /// Sprites that were placed anew.
    pub added: u64,
    /// Of the kept and the nudged, those that have other art.
    #[serde(skip_serializing_if = "is_zero")]
    pub swapped: u64,
    /// Of the same, those that have another size.
    #[serde(skip_serializing_if = "is_zero")]
    pub resized: u64,
    /// Of the same, those that have another tint.
    #[serde(skip_serializing_if = "is_zero")]
    pub retinted: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}
