//! The values that a number may take. Rounding to them before any test makes what is written what was tested.

/// Numbers this large have no fraction, so adding it rounds to the nearest whole, and leaves that in the lowest bits.
/// It is several times faster than `f64::round` or a conversion.
const WHOLES: f64 = (3u64 << 51) as f64;

/// A little over half the diagonal of a unit square.
pub const HALF_DIAGONAL: f64 = 0.71;
/// A value this many steps short of a multiple counts as that multiple.
const ROUNDING_ERROR: f64 = 1e-5;
/// A step has at most six decimals.
const FINEST_PARTS: f64 = 1e6;
/// A power of ten below which an `f64` holds every whole number.
const MOST_PARTS: f64 = 1e15;

/// The multiples of a step, each exactly the short decimal that it is written as.
#[derive(Clone, Copy, Debug)]
pub struct Steps {
    /// The step is `times / over`; both are whole, so only the final division rounds.
    times: f64,
    over: f64,
    per_unit: f64,
    step: f64,
}

impl Steps {
    pub const HUNDREDTHS: Self = Self::new(1.0, 100.0);

    const fn new(times: f64, over: f64) -> Self {
        Self {
            times,
            over,
            per_unit: over / times,
            step: times / over,
        }
    }

    /// Multiples of `step`, to six decimals; hundredths if it is zero.
    pub fn of(step: f64) -> Self {
        let times = (step * FINEST_PARTS).round();
        if times > 0.0 {
            Self::new(times, FINEST_PARTS)
        } else {
            Self::HUNDREDTHS
        }
    }

    /// The power of ten that leaves `value` this many significant digits.
    pub fn significant(value: f64, digits: u32) -> Self {
        let least = f64::from(10u32.pow(digits - 1));
        let mut over = 1.0;
        while value * over < least && over < MOST_PARTS {
            over *= 10.0;
        }
        Self::new(1.0, over)
    }

    pub fn step(self) -> f64 {
        self.step
    }

    /// The farthest that rounding both coordinates moves a point.
    pub fn most_rounding(self) -> f64 {
        self.step * HALF_DIAGONAL
    }

    #[inline]
    pub fn value(self, index: i64) -> f64 {
        index as f64 * self.times / self.over
    }

    /// The last index at or below `value`, forgiving rounding errors.
    pub fn floor(self, value: f64) -> i64 {
        (value * self.per_unit + ROUNDING_ERROR).floor() as i64
    }

    pub fn ceil(self, value: f64) -> i64 {
        -self.floor(-value)
    }

    /// The nearest multiple. Halves go up, so that equal distances stay equal.
    #[inline]
    pub fn round(self, value: f64) -> f64 {
        (value * self.per_unit + ROUNDING_ERROR + WHOLES - WHOLES) * self.times / self.over
    }
}

/// For a value below 2^51 either way. A half goes to the even one.
#[inline(always)]
pub fn nearest_whole(value: f64) -> i64 {
    (value + WHOLES).to_bits().wrapping_sub(WHOLES.to_bits()) as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounded_values_are_short_decimals() {
        assert_eq!(Steps::of(0.1).round(0.31).to_string(), "0.3");
        assert_eq!(Steps::of(0.0).round(-1.234).to_string(), "-1.23");
        assert_eq!(Steps::of(16.0).round(-7.0).to_string(), "0");
        assert_eq!(
            Steps::significant(0.0426, 4).round(0.042_689_4).to_string(),
            "0.04269"
        );
    }
}
