//! The result of a search, and what makes one better than another.

use crate::layout::Placement;

#[derive(Default)]
pub struct Packing {
    /// For each quota.
    pub placements: Vec<Vec<Placement>>,
    pub score: Score,
    /// Whether the snap is so coarse that rounding has left holes.
    pub is_coarse: bool,
}

/// More sprites are better; then larger ones; then wider gaps.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Score {
    pub count: usize,
    /// The factor on every scale.
    pub growth: f64,
    pub padding: f64,
}

impl Default for Score {
    fn default() -> Self {
        Self {
            count: 0,
            growth: 1.0,
            padding: 0.0,
        }
    }
}
