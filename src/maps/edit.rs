//! A change that someone has made to the part of a map that beans generated.

pub struct Edit {
    /// Such as "object 12 has the property `loot`".
    pub description: String,
    pub survival: Survival,
}

/// Which runs carry an edit over into the map that they write.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Survival {
    /// How a layer is shown: those that keep or dress the edited map.
    Style,
    /// Where a layer is among the others: the same runs. `--above` overrules it.
    Stacking,
    /// Those that keep the edited map.
    Kept,
    /// None. It says what the user can do instead.
    Never(&'static str),
}
