//! The values that describe a field.

use serde_json::{Value as Json, json};

use super::numbers::{COORDINATE, FRACTION, Number, Pixels, Whole};
use super::protocol::{Kind, table_schema};
use super::words::{Name, Region, SeedKind};
use crate::error::Result;
use crate::limits;
use crate::spec::field_values::{Distance, Noise, Radial};
use crate::spec::origin::Origin;
use crate::spec::raw::Value;

/// How far apart a noise's features are, or a layer's stands.
pub const FEATURE_SIZE: Pixels = Pixels(1.0..=limits::CANVAS_SIDE);
const REACH: Pixels = Pixels(0.01..=limits::LENGTH);
const OCTAVES: Whole<u8> = Whole(1..=8);
const ANGLE: Number = Number(-3600.0..=3600.0);

pub struct NoiseKind;

impl Kind for NoiseKind {
    type Value = Noise;

    fn parse(&self, raw: &Value) -> Result<Noise> {
        let table = raw.table(&["size", "octaves", "seed"])?;
        Ok(Noise {
            size: FEATURE_SIZE.required(table, "size")?,
            octaves: OCTAVES.optional(table, "octaves")?,
            seed: Name.optional(table, "seed")?,
        })
    }

    fn check(&self, noise: Noise, origin: &Origin) -> Result<Noise> {
        Ok(Noise {
            size: FEATURE_SIZE.check(noise.size, origin)?,
            octaves: OCTAVES.check_optional(noise.octaves, origin)?,
            seed: Name.check_optional(noise.seed, origin)?,
        })
    }

    fn schema(&self) -> Json {
        let properties = json!({
            "size": FEATURE_SIZE.schema(),
            "octaves": OCTAVES.schema(),
            "seed": SeedKind.schema(),
        });
        table_schema(&["size"], properties)
    }
}

pub struct DistanceKind;

impl Kind for DistanceKind {
    type Value = Distance;

    fn parse(&self, raw: &Value) -> Result<Distance> {
        let table = raw.table(&["to", "over"])?;
        Ok(Distance {
            to: Region.read(table.require("to")?)?,
            over: REACH.required(table, "over")?,
        })
    }

    fn check(&self, distance: Distance, origin: &Origin) -> Result<Distance> {
        Ok(Distance {
            to: Region.checked(distance.to)?,
            over: REACH.check(distance.over, origin)?,
        })
    }

    fn schema(&self) -> Json {
        let properties = json!({"to": Region.schema(), "over": REACH.schema()});
        table_schema(&["to", "over"], properties)
    }
}

/// An angle, in a table.
pub struct LinearKind;

impl Kind for LinearKind {
    type Value = f64;

    fn parse(&self, raw: &Value) -> Result<f64> {
        let angle = ANGLE.optional(raw.table(&["angle"])?, "angle")?;
        Ok(angle.unwrap_or(0.0))
    }

    fn check(&self, angle: f64, origin: &Origin) -> Result<f64> {
        ANGLE.check(angle, origin)
    }

    fn schema(&self) -> Json {
        table_schema(&[], json!({"angle": ANGLE.schema()}))
    }
}

pub struct RadialKind;

impl Kind for RadialKind {
    type Value = Radial;

    fn parse(&self, raw: &Value) -> Result<Radial> {
        let table = raw.table(&["x", "y", "radius"])?;
        Ok(Radial {
            x: COORDINATE.optional(table, "x")?,
            y: COORDINATE.optional(table, "y")?,
            radius: REACH.optional(table, "radius")?,
        })
    }

    fn check(&self, radial: Radial, origin: &Origin) -> Result<Radial> {
        Ok(Radial {
            x: COORDINATE.check_optional(radial.x, origin)?,
            y: COORDINATE.check_optional(radial.y, origin)?,
            radius: REACH.check_optional(radial.radius, origin)?,
        })
    }

    fn schema(&self) -> Json {
        let coordinate = COORDINATE.schema();
        let properties = json!({"x": coordinate, "y": coordinate, "radius": REACH.schema()});
        table_schema(&[], properties)
    }
}

/// Two fractions, in either order.
pub struct LevelsKind;

impl Kind for LevelsKind {
    type Value = (f64, f64);

    fn parse(&self, raw: &Value) -> Result<(f64, f64)> {
        match FRACTION.parse_pair(raw, &[".."])? {
            Some(levels) => Ok(levels.into()),
            None => Err(raw.error("expected two numbers, such as [0.4, 0.6]")),
        }
    }

    fn check(&self, (black, white): (f64, f64), origin: &Origin) -> Result<(f64, f64)> {
        let black = FRACTION.check(black, origin)?;
        let white = FRACTION.check(white, origin)?;
        Ok((black, white))
    }

    fn schema(&self) -> Json {
        json!({"type": ["string", "array"]})
    }
}
