//! Points, which double as vectors.

use std::ops::{Add, Div, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

/// A position or an offset in pixels; y points down. In JSON it is `[x, y]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
pub struct Point {
    /// Pixels to the right.
    pub x: f64,
    /// Pixels down.
    pub y: f64,
}

impl Point {
    pub(crate) const ZERO: Self = Self::new(0.0, 0.0);

    /// The point `x` pixels to the right of the origin and `y` below it.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub(crate) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive if `other` lies clockwise of `self` on screen.
    pub(crate) fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub(crate) fn length_squared(self) -> f64 {
        self.dot(self)
    }

    pub(crate) fn length(self) -> f64 {
        self.length_squared().sqrt()
    }

    pub(crate) fn distance(self, other: Self) -> f64 {
        (self - other).length()
    }

    /// The same direction at length 1; zero stays zero.
    pub(crate) fn unit(self) -> Self {
        let length = self.length();
        if length > 0.0 { self / length } else { self }
    }

    /// Turned a quarter clockwise on screen.
    pub(crate) fn perpendicular(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Turned by the angle of the unit vector `turn`.
    pub(crate) fn turned(self, turn: Self) -> Self {
        self * turn.x + self.perpendicular() * turn.y
    }

    /// Stretched by a factor for each axis.
    pub(crate) fn times(self, factors: Self) -> Self {
        Self::new(self.x * factors.x, self.y * factors.y)
    }

    /// With `change` applied to each coordinate.
    pub(crate) fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self::new(change(self.x), change(self.y))
    }
}

/// `value` to the nearest multiple of `1 / per_unit`, which prints short if that is a power of ten.
pub fn rounded(value: f64, per_unit: f64) -> f64 {
    // Adding zero turns a negative zero into a plain one.
    (value * per_unit).round() / per_unit + 0.0
}

impl From<[f64; 2]> for Point {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Point> for [f64; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        self.map(|value| value * factor)
    }
}

impl Div<f64> for Point {
    type Output = Self;
    fn div(self, divisor: f64) -> Self {
        self.map(|value| value / divisor)
    }
}

impl Neg for Point {
    type Output = Self;
    fn neg(self) -> Self {
        self.map(|value| -value)
    }
}
