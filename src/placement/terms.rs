//! What an earlier layout and its revision mean for the number of a layer's new sprites.

/// The default leaves a layer to its plan.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Terms {
    /// What the earlier layout asked for, if it was kept whole and under the same rules. A layer
    /// that asks for the same again gains nothing.
    pub finished_at: Option<u64>,
    /// In place of the count that the free area gives.
    pub count: Option<u64>,
    /// Whether that assumes that the coverage is what it was. Only a revised layout records it.
    pub is_count_assumed: bool,
    pub ceiling: Option<Ceiling>,
    /// Whether it is placed anew, where the same throws would give the layer that it had.
    pub is_rerolled: bool,
    /// Whether kept sprites may be nudged to make room for new ones.
    pub makes_room: bool,
    /// Whether what has gone is to stay gone.
    pub forgoes_refill: bool,
}

/// A layer gains at most what it is `owed`, and what its count has risen by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ceiling {
    pub owed: u64,
    /// None if a rise does not count.
    pub former_count: Option<u64>,
}

impl Terms {
    /// For a layer that was placed once and came to this `count`, and now gains at most `owed`.
    pub fn making_up(count: Option<u64>, owed: u64) -> Self {
        Self {
            count,
            ceiling: Some(Ceiling {
                owed,
                former_count: None,
            }),
            ..Self::default()
        }
    }

    /// The most sprites that a layer with this count may gain.
    pub fn most_added(&self, count: Option<u64>) -> u64 {
        let Some(Ceiling { owed, former_count }) = self.ceiling else {
            return u64::MAX;
        };
        let rise = count
            .zip(former_count)
            .map_or(0, |(now, then)| now.saturating_sub(then));
        owed.saturating_add(rise)
    }
}
