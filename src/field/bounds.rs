//! What is known of a field over a whole area, as in interval arithmetic.

use crate::geometry::Rect;

/// No value in the area is below `low` or above `high`. Neither need be reached.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub low: f64,
    pub high: f64,
}

impl Bounds {
    /// From one value to the other, whichever is lower.
    pub fn between(a: f64, b: f64) -> Self {
        Self {
            low: a.min(b),
            high: a.max(b),
        }
    }

    /// For what has this value at the centre of `area`, and changes by at most `slope` a pixel.
    pub fn around(value: f64, slope: f64, area: Rect) -> Self {
        let change = slope * area.size().length() / 2.0;
        Self::between(value - change, value + change)
    }

    /// After a change that only rises, or only falls.
    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self::between(change(self.low), change(self.high))
    }

    /// Of the product of two values that are not negative.
    pub fn times(self, other: Self) -> Self {
        Self::between(self.low * other.low, self.high * other.high)
    }
}
