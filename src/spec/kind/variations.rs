//! The values that make several versions of one scene: swaps of colours, colourways and seeds.

use std::ops::RangeInclusive;

use serde_json::{Value as Json, json};

use super::compound::BackgroundKind;
use super::numbers::Whole;
use super::protocol::{Kind, table_schema};
use super::words::Name;
use crate::colour::{Colour, Tint};
use crate::error::Result;
use crate::layout::Swap;
use crate::limits;
use crate::spec::colourway::Colourway;
use crate::spec::origin::Origin;
use crate::spec::raw::{Value, means};

/// `OLD=NEW`, or one entry of a table of new colours by old.
pub struct SwapKind;

impl Kind for SwapKind {
    type Value = Swap;

    fn split<'v>(&self, raw: &'v Value) -> Result<Vec<&'v Value>> {
        Ok(match raw.as_table() {
            Some(table) => table.entries.iter().map(|(_, new)| new).collect(),
            None => raw.list().iter().collect(),
        })
    }

    fn parse(&self, raw: &Value) -> Result<Swap> {
        let text = raw.text()?;
        let (old, new) = match text.split_once('=') {
            Some(pair) => pair,
            None if !means(&raw.origin.key, "recolour") => (&*raw.origin.key, text),
            None => return Err(raw.error("expected OLD=NEW, such as '#c0392b=navy'")),
        };
        Ok(Swap {
            old: opaque(old, &raw.origin)?,
            new: opaque(new, &raw.origin)?,
        })
    }

    fn schema(&self) -> Json {
        json!({"type": "string"})
    }

    fn repeated_schema(&self) -> Json {
        let item = self.schema();
        json!({"type": ["string", "array", "object"], "items": item, "additionalProperties": item})
    }
}

fn opaque(text: &str, origin: &Origin) -> Result<Tint> {
    match text
        .trim()
        .parse()
        .map_err(|reason: String| origin.error(reason))?
    {
        Colour([red, green, blue, 255]) => Ok(Tint([red, green, blue])),
        _ => Err(origin.error(format!("alpha stays as it is, so `{text}` must be opaque"))),
    }
}

pub struct ColourwayKind;

impl Kind for ColourwayKind {
    type Value = Colourway;

    fn parse(&self, raw: &Value) -> Result<Colourway> {
        let table = raw.table(&["name", "background", "recolour"])?;
        let background = table.get("background").map(|raw| BackgroundKind.read(raw));
        let swaps = table.get("recolour").map(|raw| SwapKind.split(raw));
        let swaps = swaps.transpose()?.into_iter().flatten();
        Ok(Colourway {
            name: Name.read(table.require("name")?)?,
            background: background.transpose()?,
            recolour: swaps.map(|raw| SwapKind.read(raw)).collect::<Result<_>>()?,
        })
    }

    fn check(&self, colourway: Colourway, _: &Origin) -> Result<Colourway> {
        let background = colourway
            .background
            .map(|given| BackgroundKind.checked(given));
        Ok(Colourway {
            name: Name.checked(colourway.name)?,
            background: background.transpose()?,
            recolour: colourway.recolour,
        })
    }

    fn schema(&self) -> Json {
        let properties = json!({
            "name": Name.schema(),
            "background": BackgroundKind.schema(),
            "recolour": SwapKind.repeated_schema(),
        });
        table_schema(&["name"], properties)
    }
}

/// `A..B` or `[A, B]`, with both its ends.
pub struct SeedsKind;

/// Every one of these is exact as an `f64`.
const SEED: Whole<u64> = Whole(0..=999_999_999_999_999);

impl Kind for SeedsKind {
    type Value = RangeInclusive<u64>;

    fn parse(&self, raw: &Value) -> Result<RangeInclusive<u64>> {
        match SEED.as_number().parse_pair(raw, &["..=", ".."])? {
            Some([first, last]) if first.fract() == 0.0 && last.fract() == 0.0 => {
                Ok(first as u64..=last as u64)
            }
            _ => Err(raw.error("expected a range of whole numbers, such as 1..12")),
        }
    }

    fn check(&self, seeds: RangeInclusive<u64>, origin: &Origin) -> Result<RangeInclusive<u64>> {
        let first = SEED.check(*seeds.start(), origin)?;
        let last = SEED.check(*seeds.end(), origin)?;
        if first > last {
            return Err(origin.error(format!("the range runs backwards; write {last}..{first}")));
        }
        if last - first >= limits::SEEDS {
            return Err(origin.error(format!("this is past the limit of {} seeds", limits::SEEDS)));
        }
        Ok(seeds)
    }

    fn schema(&self) -> Json {
        json!({"type": ["string", "array"]})
    }
}
