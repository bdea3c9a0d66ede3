//! Colours as vectors.

use std::ops::{Add, Mul, Sub};

/// Red, green and blue in levels of 0 to 255, or a difference between two colours.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rgb(pub [f32; 3]);

impl Rgb {
    pub fn of_pixel([red, green, blue, _]: [u8; 4]) -> Self {
        Self([red, green, blue].map(f32::from))
    }

    pub fn to_pixel(self, alpha: u8) -> [u8; 4] {
        let [red, green, blue] = self.0.map(|level| (level + 0.5) as u8);
        [red, green, blue, alpha]
    }

    /// Channel by channel.
    pub fn median(colours: &[Self]) -> Option<Self> {
        let channel = |index: usize| median(colours.iter().map(|colour| colour.0[index]).collect());
        Some(Self([channel(0)?, channel(1)?, channel(2)?]))
    }

    pub fn dot(self, other: Self) -> f32 {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The multiple of `other` that is nearest to this.
    pub fn along(self, other: Self) -> f32 {
        self.dot(other) / other.dot(other).max(1.0)
    }

    /// The colour that is `fraction` of the way to `other`.
    pub fn towards(self, other: Self, fraction: f32) -> Self {
        self + (other - self) * fraction
    }
}

pub fn median(mut values: Vec<f32>) -> Option<f32> {
    let middle = values.len() / 2;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f32::total_cmp).1)
}

impl Add for Rgb {
    type Output = Self;

    fn add(self, Self([red, green, blue]): Self) -> Self {
        Self([self.0[0] + red, self.0[1] + green, self.0[2] + blue])
    }
}

impl Sub for Rgb {
    type Output = Self;

    fn sub(self, Self([red, green, blue]): Self) -> Self {
        Self([self.0[0] - red, self.0[1] - green, self.0[2] - blue])
    }
}

impl Mul<f32> for Rgb {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }
}
