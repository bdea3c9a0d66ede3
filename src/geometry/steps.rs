//! The values that a number may take. Rounding to them before any test makes what is written what was tested.

/// Numbers this large have no fraction, so adding it rounds to the nearest whole, and leaves that in the lowest bits.
/// It is several times faster than `f64::round` or a conversion.
pub const WHOLES: f64 = (3u64 << 51) as f64;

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
        let times = (step * 1e6).round();
        if times > 0.0 {
            Self::new(times, 1e6)
        } else {
            Self::HUNDREDTHS
        }
    }

    /// The power of ten that leaves `value` this many significant digits.
    pub fn significant(value: f64, digits: u32) -> Self {
        let (mut over, least) = (1.0, f64::from(10u32.pow(digits - 1)));
        while value * over < least && over < 1e15 {
            over *= 10.0;
        }
        Self::new(1.0, over)
    }

    pub fn step(self) -> f64 {
        self.step
    }

    /// The farthest that rounding both coordinates moves a point: a little over half a step's diagonal.
    pub fn rounding(self) -> f64 {
        self.step * 0.71
    }

    #[inline]
    pub fn value(self, index: i64) -> f64 {
        index as f64 * self.times / self.over
    }

    /// The last index at or below `value`, forgiving rounding errors.
    pub fn floor(self, value: f64) -> i64 {
        (value * self.per_unit + 1e-5).floor() as i64
    }

    pub fn ceil(self, value: f64) -> i64 {
        -self.floor(-value)
    }

    /// The nearest multiple. Halves go up, so that equal distances stay equal.
    #[inline]
    pub fn round(self, value: f64) -> f64 {
        (value * self.per_unit + 1e-5 + WHOLES - WHOLES) * self.times / self.over
    }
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
