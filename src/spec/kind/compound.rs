//! Values that have several parts, or several forms.

use serde_json::{Value as Json, json};

use super::numbers::{FRACTION, IntervalKind, LENGTH, Number, SPRITE_COUNT, Whole};
use super::protocol::{Kind, table_schema};
use super::words::{Choice, File, Name, Region, string_schema};
use crate::assets::Pivot;
use crate::colour::{Colour, Tint};
use crate::error::Result;
use crate::geometry::Point;
use crate::limits;
use crate::spec::origin::Origin;
use crate::spec::raw::{Data, Value};
use crate::spec::values::{Background, Border, Expectation, GapTo, Near, Sprites, Tuck};

pub struct SpritesKind;

impl Kind for SpritesKind {
    type Value = Sprites;

    fn parse(&self, raw: &Value) -> Result<Sprites> {
        raw.text().map(Sprites::new)
    }

    fn check(&self, sprites: Sprites, origin: &Origin) -> Result<Sprites> {
        const WEIGHT: Number = Number(1e-6..=1e9);
        let weight = WEIGHT.check_optional(sprites.weight, &origin.with_key("weight"))?;
        Ok(Sprites { weight, ..sprites })
    }

    fn schema(&self) -> Json {
        string_schema()
    }
}

/// A width, and perhaps a colon and a colour.
pub struct BorderKind;

impl Kind for BorderKind {
    type Value = Border;

    fn parse(&self, raw: &Value) -> Result<Border> {
        let text = raw.text()?;
        let (width, colour) = match text.split_once(':') {
            Some((width, colour)) => (width, colour.trim().parse()),
            None => (text, Ok(Tint::NONE)),
        };
        let width = Value {
            data: Data::Text(width.into()),
            origin: raw.origin.clone(),
        };
        Ok(Border {
            width: LENGTH.parse(&width)?,
            colour: colour.map_err(|reason| raw.error(reason))?,
        })
    }

    fn check(&self, border: Border, origin: &Origin) -> Result<Border> {
        let width = LENGTH.check(border.width, origin)?;
        Ok(Border { width, ..border })
    }

    fn schema(&self) -> Json {
        json!({"type": ["number", "string"]})
    }
}

/// A width and a height, or one number for both.
pub struct CellKind;

const CELL_SIDE: Whole<u32> = Whole(1..=limits::PICTURE_SIDE as u32);

impl Kind for CellKind {
    type Value = (u32, u32);

    fn parse(&self, raw: &Value) -> Result<(u32, u32)> {
        let side = CELL_SIDE.as_number();
        let [width, height] = match side.parse_pair(raw, &["x", "X", "×", ","])? {
            Some(sides) => sides,
            None => [side.parse(raw)?; 2],
        };
        if width.fract() != 0.0 || height.fract() != 0.0 {
            return Err(raw.error("a cell is a whole number of pixels, such as 16x16"));
        }
        Ok((width as u32, height as u32))
    }

    fn check(&self, (width, height): (u32, u32), origin: &Origin) -> Result<(u32, u32)> {
        let width = CELL_SIDE.check(width, origin)?;
        let height = CELL_SIDE.check(height, origin)?;
        Ok((width, height))
    }

    fn schema(&self) -> Json {
        json!({"type": ["number", "string", "array"]})
    }
}

/// A word, or two fractions of the image's size.
pub struct PivotKind;

const PIVOT_FRACTION: Number = Number(-100.0..=100.0);

impl Kind for PivotKind {
    type Value = Pivot;

    fn parse(&self, raw: &Value) -> Result<Pivot> {
        const WORDS: Choice<Pivot> = Choice(&[
            ("center", Pivot::Center),
            ("centre", Pivot::Center),
            ("bottom", Pivot::Bottom),
            ("collider", Pivot::Collider),
        ]);
        match PIVOT_FRACTION.parse_pair(raw, &[","])? {
            Some(fractions) => Ok(Pivot::Shares(Point::from(fractions))),
            None => WORDS.parse(raw),
        }
    }

    fn check(&self, pivot: Pivot, origin: &Origin) -> Result<Pivot> {
        match pivot {
            Pivot::Shares(point) => PIVOT_FRACTION.check_point(point, origin).map(Pivot::Shares),
            Pivot::Center | Pivot::Bottom | Pivot::Collider => Ok(pivot),
        }
    }

    fn schema(&self) -> Json {
        json!({"type": ["number", "string", "array"]})
    }
}

/// `none`, `map`, a colour, or else the path of an image.
pub struct BackgroundKind;

impl Kind for BackgroundKind {
    type Value = Background;

    fn parse(&self, raw: &Value) -> Result<Background> {
        let text = raw.text()?;
        if text.eq_ignore_ascii_case("none") {
            return Ok(Background::Transparent);
        }
        if text.eq_ignore_ascii_case("map") {
            return Ok(Background::Map);
        }
        Ok(match text.trim().parse() {
            Ok(Colour(rgba)) => Background::Colour(rgba),
            Err(_) => Background::Image(text.into()),
        })
    }

    fn check(&self, background: Background, origin: &Origin) -> Result<Background> {
        match background {
            Background::Colour([.., 0]) => Ok(Background::Transparent),
            Background::Image(path) => File.check(path, origin).map(Background::Image),
            Background::Transparent | Background::Colour(_) | Background::Map => Ok(background),
        }
    }

    fn schema(&self) -> Json {
        string_schema()
    }
}

pub struct NearKind;

const CHILDREN: IntervalKind<Number> = IntervalKind(Number(0.0..=limits::CHILDREN as f64));

impl Kind for NearKind {
    type Value = Near;

    fn parse(&self, raw: &Value) -> Result<Near> {
        let table = raw.table(&["to", "within", "each"])?;
        Ok(Near {
            to: Region.read(table.require("to")?)?,
            within: LENGTH.required(table, "within")?,
            each: table
                .get("each")
                .map(|raw| CHILDREN.read(raw))
                .transpose()?,
        })
    }

    fn check(&self, near: Near, origin: &Origin) -> Result<Near> {
        let each = near.each.map(|each| CHILDREN.checked(each)).transpose()?;
        if let Some(each) = &each
            && each.value.low.fract() + each.value.high.fract() != 0.0
        {
            return Err(each.error("this takes whole numbers, such as 2 or \"1..3\""));
        }
        Ok(Near {
            each,
            to: Region.checked(near.to)?,
            within: LENGTH.check(near.within, origin)?,
        })
    }

    fn schema(&self) -> Json {
        let properties =
            json!({"to": Region.schema(), "within": LENGTH.schema(), "each": CHILDREN.schema()});
        table_schema(&["to", "within"], properties)
    }
}

pub struct TuckKind;

impl Kind for TuckKind {
    type Value = Tuck;

    fn parse(&self, raw: &Value) -> Result<Tuck> {
        let table = raw.table(&["under", "share"])?;
        Ok(Tuck {
            under: Name.read(table.require("under")?)?,
            share: FRACTION.required(table, "share")?,
        })
    }

    fn check(&self, tuck: Tuck, origin: &Origin) -> Result<Tuck> {
        Ok(Tuck {
            under: Name.checked(tuck.under)?,
            share: FRACTION.check(tuck.share, origin)?,
        })
    }

    fn schema(&self) -> Json {
        let properties = json!({"under": Name.schema(), "share": FRACTION.schema()});
        table_schema(&["under", "share"], properties)
    }
}

/// One entry of a table of gaps by name.
pub struct GapToKind;

impl Kind for GapToKind {
    type Value = GapTo;

    fn split<'v>(&self, raw: &'v Value) -> Result<Vec<&'v Value>> {
        let Some(table) = raw.as_table() else {
            return Err(raw.error("expected a table, such as { trees = 2 }"));
        };
        Ok(table.entries.iter().map(|(_, gap)| gap).collect())
    }

    fn parse(&self, raw: &Value) -> Result<GapTo> {
        Ok(GapTo {
            name: raw.origin.key.to_string(),
            gap: LENGTH.parse(raw)?,
        })
    }

    fn check(&self, GapTo { name, gap }: GapTo, origin: &Origin) -> Result<GapTo> {
        Ok(GapTo {
            name: crate::files::composed(&name),
            gap: LENGTH.check(gap, origin)?,
        })
    }

    fn schema(&self) -> Json {
        LENGTH.schema()
    }

    fn repeated_schema(&self) -> Json {
        json!({"type": "object", "additionalProperties": self.schema()})
    }
}

pub struct ExpectationKind;

impl Kind for ExpectationKind {
    type Value = Expectation;

    fn parse(&self, raw: &Value) -> Result<Expectation> {
        let table = raw.table(&["layer", "min", "max"])?;
        Ok(Expectation {
            layer: table.get("layer").map(|raw| Name.read(raw)).transpose()?,
            min: SPRITE_COUNT.optional(table, "min")?,
            max: SPRITE_COUNT.optional(table, "max")?,
        })
    }

    fn check(&self, given: Expectation, origin: &Origin) -> Result<Expectation> {
        let layer = given.layer.map(|name| Name.checked(name)).transpose()?;
        let min = SPRITE_COUNT.check_optional(given.min, origin)?;
        let max = SPRITE_COUNT.check_optional(given.max, origin)?;
        match (min, max) {
            (None, None) => Err(origin.error("give `min`, `max` or both")),
            (Some(min), Some(max)) if min > max => {
                Err(origin.error(format!("min {min} is above max {max}")))
            }
            _ => Ok(Expectation { layer, min, max }),
        }
    }

    fn schema(&self) -> Json {
        let number = json!({"type": "number"});
        table_schema(
            &[],
            json!({"layer": Name.schema(), "min": number, "max": number}),
        )
    }
}
