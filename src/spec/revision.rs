//! The options of a pin and of an erasure.

use super::area::{Area, AreaSpec};
use super::declare::options;
use super::kind::{COORDINATE, FRACTION, Name, Number, Region, Switch, TintKind};
use super::origin::Origin;
use super::raw::Table;
use super::setting::Takes::NoFlag;
use super::setting::{Group, Setting};
use super::slot::{Repeated, Single};
use crate::colour::Tint;
use crate::error::Result;
use crate::limits;

/// A sprite that is placed by hand, for a [`SceneBuilder`](crate::SceneBuilder). It is free: it
/// must not overlap another sprite, and is held to no other rule.
#[derive(Clone, Debug)]
pub struct Pin {
    pub(super) spec: PinSpec,
}

impl Pin {
    /// A sprite of this layer, with its pivot at this point.
    pub fn new(layer: impl Into<String>, x: impl Into<f64>, y: impl Into<f64>) -> Self {
        let spec = PinSpec::default();
        Self { spec }.layer(layer).x(x).y(y)
    }

    pub(super) fn origin(&self, key: &str) -> Origin {
        Origin::builder(key, "pin")
    }
}

options! {
    /// One `[[pin]]`.
    pub struct PinSpec in Pin(spec);

    Pin {
        /// The layer that it belongs to
        layer: Single<String> = Name,
            key "layer", flag NoFlag, default "the only one that has its sprite",
            fn(name: impl Into<String>);

        /// The name of one of the scene's sprites, or an image
        sprite: Single<String> = Region,
            key "sprite", flag NoFlag, default "its layer's only one",
            fn(name: impl Into<String>);

        /// Pixels from the left of the canvas to its pivot
        x: Single<f64> = COORDINATE,
            key "x", flag NoFlag,
            fn(pixels: impl Into<f64>);

        /// Pixels from the top of the canvas to its pivot
        y: Single<f64> = COORDINATE,
            key "y", flag NoFlag,
            fn(pixels: impl Into<f64>);

        /// Degrees, clockwise
        rotation: Single<f64> = Number(-limits::LENGTH..=limits::LENGTH),
            key "rotation", flag NoFlag, default "0, or its layer's only turn",
            fn(degrees: impl Into<f64>);

        /// Multiplies its layer's size, as the layer's own scale does
        scale: Single<f64> = Number(1e-5..=1e5),
            key "scale", flag NoFlag, default "the middle of its layer's range",
            fn(factor: impl Into<f64>);

        /// Swap left and right
        flip_x: Single<bool> = Switch,
            key "flip-x", flag NoFlag,
            fn(on: bool);

        /// Swap top and bottom
        flip_y: Single<bool> = Switch,
            key "flip-y", flag NoFlag,
            fn(on: bool);

        /// The colour that it is multiplied by
        tint: Single<Tint> = TintKind,
            key "tint", flag NoFlag, default "its layer's first, or the one at its place",
            fn(rgb: [u8; 3]) => Tint(rgb);
    }
}

/// Takes sprites out of a layout, for a [`SceneBuilder`](crate::SceneBuilder).
#[derive(Clone, Debug)]
pub struct Erasure {
    pub(super) spec: ErasureSpec,
    pub(super) shapes: AreaSpec,
}

impl Erasure {
    /// Of the sprites whose pivots are in the shapes of `area`. Its name does not matter.
    pub fn of_shapes(area: Area) -> Self {
        Self {
            spec: ErasureSpec::default(),
            shapes: area.spec,
        }
    }

    /// Of the sprites whose pivots are in a zone, a part of the map or another region.
    pub fn of_region(region: impl Into<String>) -> Self {
        let erasure = Self {
            spec: ErasureSpec::default(),
            shapes: AreaSpec::default(),
        };
        erasure.region(region)
    }

    pub(crate) fn parts(&self) -> (&ErasureSpec, &AreaSpec) {
        (&self.spec, &self.shapes)
    }

    pub(super) fn origin(&self, key: &str) -> Origin {
        Origin::builder(key, "erase")
    }

    pub(super) fn checked(self) -> Result<Self> {
        Ok(Self {
            spec: self.spec.checked()?,
            shapes: self.shapes.checked()?,
        })
    }
}

options! {
    /// One `[[erase]]`, but for its shapes.
    pub struct ErasureSpec in Erasure(spec);

    Erase {
        /// A zone, a part of the map, an image or a field, beside any shapes
        region: Repeated<String> = Region,
            key "region", flag NoFlag,
            fn(region: impl Into<String>);

        /// The layers that lose sprites
        layers: Repeated<String> = Name,
            key "layers", flag NoFlag, default "all",
            fn(layer: impl Into<String>);

        /// The share of each layer's sprites there that goes
        share: Single<f64> = FRACTION,
            key "share", flag NoFlag, default "1",
            fn(fraction: impl Into<f64>);
    }
}
