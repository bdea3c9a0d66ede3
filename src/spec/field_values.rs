//! The values of a field's options.

use super::origin::Spanned;

/// The settings of a [`Field`](crate::Field) of noise.
#[derive(Clone, Debug, PartialEq)]
pub struct Noise {
    pub(crate) size: f64,
    pub(crate) octaves: Option<u8>,
    pub(crate) seed: Option<String>,
}

impl Noise {
    /// Noise whose features are about this many pixels apart.
    pub fn new(size: impl Into<f64>) -> Self {
        Self {
            size: size.into(),
            octaves: None,
            seed: None,
        }
    }

    /// How many ever finer noises are summed, from 1 to 8. More give more ragged edges. Default: 2.
    #[must_use]
    pub fn octaves(mut self, count: u8) -> Self {
        self.octaves = Some(count);
        self
    }

    /// What is mixed with the scene's seed, in place of the field's name.
    #[must_use]
    pub fn seed(mut self, seed: impl ToString) -> Self {
        self.seed = Some(seed.to_string());
        self
    }
}

/// The settings of a radial [`Field`](crate::Field).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Radial {
    pub(crate) x: Option<f64>,
    pub(crate) y: Option<f64>,
    pub(crate) radius: Option<f64>,
}

impl Radial {
    /// From the canvas's centre out to the nearest edge.
    pub fn new() -> Self {
        Self::default()
    }

    /// Puts its centre here.
    #[must_use]
    pub fn at(mut self, x: impl Into<f64>, y: impl Into<f64>) -> Self {
        self.x = Some(x.into());
        self.y = Some(y.into());
        self
    }

    /// The distance from the centre at which it reaches 0.
    #[must_use]
    pub fn radius(mut self, pixels: impl Into<f64>) -> Self {
        self.radius = Some(pixels.into());
        self
    }
}

#[derive(Clone, Debug)]
pub struct Distance {
    /// An earlier layer or a region.
    pub to: Spanned<String>,
    pub over: f64,
}
