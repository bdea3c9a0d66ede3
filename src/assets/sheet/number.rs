//! Numbers and booleans in JSON, as exporters write them: `16.0`, `"16"`, `"false"`.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::entry::whole_pixels;
use crate::geometry::Point;

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number, true or false")]
enum Scalar {
    Number(f64),
    Boolean(bool),
    Text(String),
}

#[derive(Clone, Copy)]
pub struct Number(pub f64);

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = match Scalar::deserialize(deserializer) {
            Ok(Scalar::Number(number)) => Some(number),
            Ok(Scalar::Text(text)) => text.trim().parse().ok(),
            Ok(Scalar::Boolean(_)) => None,
            Err(error) => return Err(error),
        };
        number
            .map(Self)
            .ok_or_else(|| Error::custom("expected a number"))
    }
}

/// A whole number of pixels.
#[derive(Clone, Copy)]
pub struct Pixels<T>(pub T);

impl<'de, T: TryFrom<i64>> Deserialize<'de> for Pixels<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        whole_pixels(Number::deserialize(deserializer)?.0)
            .map(Self)
            .ok_or_else(|| Error::custom("this number of pixels is out of range"))
    }
}

#[derive(Clone, Copy)]
pub struct Flag(pub bool);

impl<'de> Deserialize<'de> for Flag {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match Scalar::deserialize(deserializer)? {
            Scalar::Boolean(flag) => return Ok(Self(flag)),
            Scalar::Number(number) => number.to_string(),
            Scalar::Text(text) => text.trim().to_lowercase(),
        };
        match text.as_str() {
            "true" | "1" => Ok(Self(true)),
            "false" | "0" => Ok(Self(false)),
            _ => Err(Error::custom("expected true or false")),
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "x, y, w and h")]
pub struct Area<Place = Pixels<i32>> {
    pub x: Place,
    pub y: Place,
    pub w: Pixels<u32>,
    pub h: Pixels<u32>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "w and h")]
pub struct Size {
    pub w: Pixels<u32>,
    pub h: Pixels<u32>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "x and y")]
pub struct Position {
    x: Number,
    y: Number,
}

impl From<Position> for Point {
    fn from(position: Position) -> Self {
        Self::new(position.x.0, position.y.0)
    }
}

impl From<Point> for Position {
    fn from(point: Point) -> Self {
        Self {
            x: Number(point.x),
            y: Number(point.y),
        }
    }
}
