//! The values that say what a picture shows, and how large it is.

use serde_json::{Value as Json, json};

use super::numbers::{Pixels, Whole};
use super::protocol::Kind;
use crate::error::Result;
use crate::limits;
use crate::spec::length::Length;
use crate::spec::origin::Origin;
use crate::spec::raw::Value;

/// A length that keeps whether it was written in a unit of paper.
pub struct LengthKind(pub Pixels);

impl Kind for LengthKind {
    type Value = Length;

    fn parse(&self, raw: &Value) -> Result<Length> {
        self.0.parse_length(raw)
    }

    fn check(&self, length: Length, origin: &Origin) -> Result<Length> {
        let pixels = self.0.check(length.pixels, origin)?;
        Ok(Length { pixels, ..length })
    }

    fn schema(&self) -> Json {
        self.0.schema()
    }
}

/// A side of the canvas: whole pixels, or any length on paper.
pub struct CanvasSide;

const SIDE: LengthKind = LengthKind(Pixels(1.0..=limits::CANVAS_SIDE));

impl Kind for CanvasSide {
    type Value = Length;

    fn parse(&self, raw: &Value) -> Result<Length> {
        SIDE.parse(raw)
    }

    fn check(&self, side: Length, origin: &Origin) -> Result<Length> {
        let side = SIDE.check(side, origin)?;
        if !side.is_physical && side.pixels.fract() != 0.0 {
            return Err(origin.error(format!("{} is not a whole number", side.pixels)));
        }
        Ok(side)
    }

    fn schema(&self) -> Json {
        SIDE.schema()
    }
}

/// Columns and rows, or one number for both.
pub struct TilesKind;

const TILE_COUNT: Whole<u32> = Whole(1..=limits::TILES);

impl Kind for TilesKind {
    type Value = (u32, u32);

    fn parse(&self, raw: &Value) -> Result<(u32, u32)> {
        let count = TILE_COUNT.as_number();
        let [columns, rows] = match count.parse_pair(raw, &["x", "X", "×", ","])? {
            Some(counts) => counts,
            None => [count.parse(raw)?; 2],
        };
        if columns.fract() != 0.0 || rows.fract() != 0.0 {
            return Err(raw.error("expected whole numbers of tiles, such as 4x2"));
        }
        Ok((columns as u32, rows as u32))
    }

    fn check(&self, (columns, rows): (u32, u32), origin: &Origin) -> Result<(u32, u32)> {
        let columns = TILE_COUNT.check(columns, origin)?;
        let rows = TILE_COUNT.check(rows, origin)?;
        Ok((columns, rows))
    }

    fn schema(&self) -> Json {
        json!({"type": ["number", "string", "array"]})
    }
}
