//! A field as a formula over its sources, which is worked out anew at each point. So it costs no
//! memory on any canvas, and is as fine as positions are.

use std::sync::{Arc, OnceLock};

use flate2::Crc;

use super::bounds::Bounds;
use super::distance::Figures;
use super::mask::Mask;
use super::noise::Noise;
use super::peak::peak;
use super::ramp::{Linear, Radial};
use crate::geometry::{Point, Rect};

/// A slope is measured over this many pixels each way...
const SLOPE_REACH: f64 = 0.5;
/// ...or in an image over this many of its own, which evens out its steps.
const SLOPE_REACH_IN_IMAGE: f64 = 3.0;
/// Where the field is flat, that is doubled up to this many times.
const SLOPE_DOUBLINGS: u32 = 3;

/// A value from 0 to 1 at each point. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Field {
    formula: Arc<Formula>,
    /// The canvas's size.
    pub(super) canvas: Point,
    peak: OnceLock<f64>,
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        self.formula == other.formula && self.canvas == other.canvas
    }
}

#[derive(Debug, PartialEq)]
enum Formula {
    Noise(Noise),
    Linear(Linear),
    Radial(Radial),
    Image(Mask),
    Distance {
        to: Figures,
        over: f64,
    },
    /// A distance to the layer of this index, which is not placed yet.
    Pending {
        layer: u16,
        over: f64,
    },
    Levelled(Field, Levels),
    Product(Field, Field),
}

/// The value that becomes 0, and the one that becomes 1. If they are equal, it becomes 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Levels(pub f64, pub f64);

impl Levels {
    pub const INVERTED: Self = Self(1.0, 0.0);

    #[inline]
    fn apply(self, value: f64) -> f64 {
        let Self(black, white) = self;
        if black == white {
            return f64::from(value >= white);
        }
        // Adding zero turns a negative zero into a plain one.
        ((value - black) / (white - black)).clamp(0.0, 1.0) + 0.0
    }
}

/// Making one, for a canvas of some size.
impl Field {
    fn new(formula: Formula, canvas: Point) -> Self {
        Self {
            formula: Arc::new(formula),
            canvas,
            peak: OnceLock::new(),
        }
    }

    pub fn noise(noise: Noise, canvas: Point) -> Self {
        Self::new(Formula::Noise(noise), canvas)
    }

    pub fn linear(linear: Linear, canvas: Point) -> Self {
        Self::new(Formula::Linear(linear), canvas)
    }

    pub fn radial(radial: Radial, canvas: Point) -> Self {
        Self::new(Formula::Radial(radial), canvas)
    }

    pub fn image(mask: Mask, canvas: Point) -> Self {
        Self::new(Formula::Image(mask), canvas)
    }

    /// 1 on the figures, falling evenly to 0 at `over` from them.
    pub fn distance(to: Figures, over: f64, canvas: Point) -> Self {
        Self::new(Formula::Distance { to, over }, canvas)
    }

    /// The same for a layer's colliders. It has no values before [`Field::with_layers`].
    pub fn distance_to_layer(layer: u16, over: f64, canvas: Point) -> Self {
        Self::new(Formula::Pending { layer, over }, canvas)
    }

    pub fn levelled(self, levels: Levels) -> Self {
        let canvas = self.canvas;
        Self::new(Formula::Levelled(self, levels), canvas)
    }

    pub fn times(self, other: Self) -> Self {
        let canvas = self.canvas;
        Self::new(Formula::Product(self, other), canvas)
    }

    /// The field once the layers that it reads are placed, and have these `colliders`.
    pub fn with_layers(&self, colliders: &dyn Fn(u16) -> Figures) -> Self {
        match &*self.formula {
            _ if self.last_layer().is_none() => self.clone(),
            &Formula::Pending { layer, over } => {
                Self::distance(colliders(layer), over, self.canvas)
            }
            Formula::Levelled(field, levels) => field.with_layers(colliders).levelled(*levels),
            Formula::Product(a, b) => a.with_layers(colliders).times(b.with_layers(colliders)),
            _ => self.clone(),
        }
    }
}

/// Reading its values.
impl Field {
    pub fn at(&self, point: Point) -> f64 {
        match &*self.formula {
            Formula::Noise(noise) => noise.at(point),
            Formula::Linear(linear) => linear.at(point),
            Formula::Radial(radial) => radial.at(point),
            Formula::Image(mask) => mask.density(point),
            Formula::Distance { to, over } => to.nearness(point, *over),
            Formula::Pending { .. } => 0.0,
            Formula::Levelled(field, levels) => levels.apply(field.at(point)),
            Formula::Product(a, b) => match a.at(point) {
                0.0 => 0.0,
                value => value * b.at(point),
            },
        }
    }

    /// The unit vector that points up its slope; zero where it is flat.
    pub fn uphill(&self, point: Point) -> Point {
        let pixels = self.sources().into_iter().map(|source| match source {
            Formula::Image(mask) => SLOPE_REACH_IN_IMAGE * mask.pixel_side(),
            _ => 0.0,
        });
        let least_reach = pixels.fold(SLOPE_REACH, f64::max);
        let mut slopes = (0..=SLOPE_DOUBLINGS).map(|doublings| {
            let reach = least_reach * f64::from(1 << doublings);
            let [across, down] = [Point::new(reach, 0.0), Point::new(0.0, reach)]
                .map(|step| self.at(point + step) - self.at(point - step));
            Point::new(across, down).unit()
        });
        slopes
            .find(|&slope| slope != Point::ZERO)
            .unwrap_or_default()
    }

    /// No value in `area` is higher than this.
    pub fn peak_in(&self, area: Rect) -> f64 {
        match &*self.formula {
            Formula::Image(mask) => mask.peak_in(area),
            _ => self.bounds_in(area).high,
        }
    }

    /// No value on the canvas is higher than this, and it is zero if all are.
    #[inline]
    pub fn peak(&self) -> f64 {
        *self.peak.get_or_init(|| match &*self.formula {
            Formula::Image(mask) => mask.peak(),
            _ => {
                let canvas = Rect::new(Point::ZERO, self.canvas);
                peak(canvas, |point| self.at(point), |area| self.peak_in(area))
            }
        })
    }

    pub(super) fn bounds_in(&self, area: Rect) -> Bounds {
        match &*self.formula {
            Formula::Noise(noise) => noise.bounds_in(area),
            Formula::Linear(linear) => linear.bounds_in(area),
            Formula::Radial(radial) => radial.bounds_in(area),
            Formula::Image(mask) => Bounds::between(mask.least_in(area), mask.peak_in(area)),
            Formula::Distance { to, over } => to.nearness_in(area, *over),
            Formula::Pending { .. } => Bounds::between(0.0, 1.0),
            Formula::Levelled(field, levels) => {
                field.bounds_in(area).map(|value| levels.apply(value))
            }
            Formula::Product(a, b) => a.bounds_in(area).times(b.bounds_in(area)),
        }
    }
}

/// What it is made of.
impl Field {
    /// Its image, if it is nothing more.
    pub fn as_mask(&self) -> Option<&Mask> {
        match &*self.formula {
            Formula::Image(mask) => Some(mask),
            _ => None,
        }
    }

    pub fn is_image(&self) -> bool {
        self.as_mask().is_some()
    }

    /// The last of the layers that it waits for.
    pub fn last_layer(&self) -> Option<u16> {
        let layers = self.sources().into_iter().map(|source| match source {
            Formula::Pending { layer, .. } => Some(*layer),
            _ => None,
        });
        layers.max().flatten()
    }

    /// How many sources are read for one value.
    pub fn source_count(&self) -> usize {
        self.sources().len()
    }

    fn sources(&self) -> Vec<&Formula> {
        match &*self.formula {
            Formula::Levelled(field, _) => field.sources(),
            Formula::Product(a, b) => [a.sources(), b.sources()].concat(),
            source => vec![source],
        }
    }

    /// Adds its settings to a checksum. Layouts store that, so this must not change.
    pub fn sum_into(&self, checksum: &mut Crc) {
        let numbers = match &*self.formula {
            Formula::Noise(noise) => return checksum.update(&noise.fingerprint.to_le_bytes()),
            Formula::Image(mask) => return checksum.update(mask.pixels()),
            Formula::Linear(linear) => vec![linear.gradient.x, linear.gradient.y],
            Formula::Radial(radial) => vec![radial.center.x, radial.center.y, radial.radius],
            Formula::Distance { over, .. } | Formula::Pending { over, .. } => vec![*over],
            Formula::Levelled(field, Levels(black, white)) => {
                field.sum_into(checksum);
                vec![*black, *white]
            }
            Formula::Product(a, b) => {
                a.sum_into(checksum);
                return b.sum_into(checksum);
            }
        };
        for number in numbers {
            checksum.update(&number.to_le_bytes());
        }
    }
}
