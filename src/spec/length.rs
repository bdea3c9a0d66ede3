//! Lengths in pixels, or in units of paper.

use std::str::FromStr;

use crate::geometry::rounded;

/// Each unit of paper, and how many of it make an inch.
const UNITS: [(&str, f64); 4] = [("in", 1.0), ("cm", CM), ("mm", MM), ("pt", PT)];
const CM: f64 = 2.54;
const MM: f64 = 25.4;
const PT: f64 = 72.0;
/// Six decimals, so that a layout stores a short number and 2.54cm is just what 1in is.
const PRECISION: f64 = 1e6;

/// A length in canvas pixels, or on paper at 300 canvas pixels to the inch.
///
/// It converts to `f64`, so the builder's methods that take pixels take one of these too.
///
/// ```
/// use beans::{Layer, Length};
///
/// assert_eq!("2.54cm".parse(), Ok(Length::inches(1)));
/// assert_eq!(f64::from(Length::pt(72)), 300.0);
/// Layer::new("roses").size(Length::inches(2)).gap(Length::mm(3));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Length {
    pub(crate) pixels: f64,
    /// Whether it was given in a unit of paper.
    pub(crate) is_physical: bool,
}

impl Length {
    pub(crate) const PIXELS_IN_INCH: f64 = 300.0;

    /// So many inches.
    pub fn inches(inches: impl Into<f64>) -> Self {
        Self {
            pixels: rounded(inches.into() * Self::PIXELS_IN_INCH, PRECISION),
            is_physical: true,
        }
    }

    /// So many centimetres.
    pub fn cm(centimetres: impl Into<f64>) -> Self {
        Self::inches(centimetres.into() / CM)
    }

    /// So many millimetres.
    pub fn mm(millimetres: impl Into<f64>) -> Self {
        Self::inches(millimetres.into() / MM)
    }

    /// So many points, of which an inch has 72.
    pub fn pt(points: impl Into<f64>) -> Self {
        Self::inches(points.into() / PT)
    }

    pub(crate) fn in_inches(self) -> f64 {
        self.pixels / Self::PIXELS_IN_INCH
    }

    /// The number of a text such as `3 mm`, and how many of its unit make an inch if that is a
    /// unit of paper.
    pub(super) fn split_unit(text: &str) -> (&str, Option<f64>) {
        let text = text.trim();
        let number = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
        let unit = text[number.len()..].to_ascii_lowercase();
        match UNITS.iter().find(|(name, _)| *name == unit) {
            Some(&(_, in_inch)) => (number.trim_end(), Some(in_inch)),
            None if unit == "px" => (number.trim_end(), None),
            None => (text, None),
        }
    }

    /// So many of a unit from [`Length::split_unit`].
    pub(super) fn of(number: f64, units_in_inch: Option<f64>) -> Self {
        units_in_inch.map_or(number.into(), |units| Self::inches(number / units))
    }
}

/// Pixels.
impl From<f64> for Length {
    fn from(pixels: f64) -> Self {
        Self {
            pixels,
            is_physical: false,
        }
    }
}

/// Pixels.
impl From<i32> for Length {
    fn from(pixels: i32) -> Self {
        f64::from(pixels).into()
    }
}

impl From<Length> for f64 {
    fn from(length: Length) -> Self {
        length.pixels
    }
}

/// A number of pixels, or one that ends in `in`, `cm`, `mm` or `pt`.
impl FromStr for Length {
    type Err = std::num::ParseFloatError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (number, units_in_inch) = Self::split_unit(text);
        Ok(Self::of(number.parse()?, units_in_inch))
    }
}
