//! Numbers and ranges of numbers.

use std::ops::RangeInclusive;

use serde_json::{Value as Json, json};

use super::protocol::Kind;
use crate::error::Result;
use crate::geometry::{Point, rounded};
use crate::limits;
use crate::spec::length::Length;
use crate::spec::origin::Origin;
use crate::spec::raw::{Data, Value};
use crate::spec::values::{Interval, Snap};

pub const COORDINATE: Pixels = Pixels(-limits::LENGTH..=limits::LENGTH);
pub const LENGTH: Pixels = Pixels(0.0..=limits::CANVAS_SIDE);
pub const FRACTION: Number = Number(0.0..=1.0);
pub const SPRITE_COUNT: Whole<u64> = Whole(0..=limits::PLACEMENTS);
const FINITE: Pixels = Pixels(f64::MIN..=f64::MAX);

/// A number within these limits. It may be written as a percentage.
pub struct Number(pub RangeInclusive<f64>);

impl Kind for Number {
    type Value = f64;

    fn parse(&self, raw: &Value) -> Result<f64> {
        self.parse_text(raw.text()?, &raw.origin)
    }

    fn check(&self, number: f64, origin: &Origin) -> Result<f64> {
        self.check_written(number, &number.to_string(), origin)
    }

    fn schema(&self) -> Json {
        json!({"type": ["number", "string"], "pattern": "%$"})
    }
}

impl Number {
    fn parse_text(&self, text: &str, origin: &Origin) -> Result<f64> {
        let text = text.trim();
        match number_in(text) {
            Some(number) => self.check_written(number, text, origin),
            None => Err(origin.error(not_a_number(text))),
        }
    }

    /// Checks a number that messages are to quote as `text`.
    fn check_written(&self, number: f64, text: &str, origin: &Origin) -> Result<f64> {
        if self.0.contains(&number) {
            // Adding zero turns a negative zero into a plain one.
            return Ok(number + 0.0);
        }
        if number.is_nan() {
            return Err(origin.error(not_a_number(text)));
        }
        let least = *self.0.start();
        let most = *self.0.end();
        let mut limit = if number < least {
            format!("at least {}", with_thousands(least))
        } else {
            format!("at most {}", with_thousands(most))
        };
        if most == 1.0 && (2.0..=100.0).contains(&number) {
            limit += &format!("; did you mean {text}%?");
        }
        Err(origin.error(format!("{text} is past the limit: it must be {limit}")))
    }

    /// Two numbers, as a list or with one of the `separators` between them. None for one value.
    pub(super) fn parse_pair(&self, raw: &Value, separators: &[&str]) -> Result<Option<[f64; 2]>> {
        parse_pair(self, raw, separators)
    }

    pub(super) fn check_point(&self, point: Point, origin: &Origin) -> Result<Point> {
        let x = self.check(point.x, origin)?;
        let y = self.check(point.y, origin)?;
        Ok(Point::new(x, y))
    }
}

/// A length within these limits, as canvas pixels. It may be written in a unit of paper.
pub struct Pixels(pub RangeInclusive<f64>);

impl Kind for Pixels {
    type Value = f64;

    fn parse(&self, raw: &Value) -> Result<f64> {
        self.parse_length(raw).map(f64::from)
    }

    fn check(&self, pixels: f64, origin: &Origin) -> Result<f64> {
        Number(self.0.clone()).check(pixels, origin)
    }

    fn schema(&self) -> Json {
        json!({"type": ["number", "string"], "pattern": "(%|px|in|cm|mm|pt)$"})
    }
}

impl Pixels {
    /// The length, which knows whether it was written in a unit of paper.
    pub(super) fn parse_length(&self, raw: &Value) -> Result<Length> {
        let text = raw.text()?.trim();
        let (digits, units_in_inch) = Length::split_unit(text);
        let Some(number) = number_in(digits) else {
            return Err(raw.error(not_a_length(text)));
        };
        let mut length = Length::of(number, units_in_inch);
        let written = if length.is_physical && length.pixels.is_finite() {
            format!("{text}, which is {} pixels,", length.pixels)
        } else {
            text.into()
        };
        length.pixels =
            Number(self.0.clone()).check_written(length.pixels, &written, &raw.origin)?;
        Ok(length)
    }

    /// As [`Number::parse_pair`].
    pub(super) fn parse_pair(&self, raw: &Value, separators: &[&str]) -> Result<Option<[f64; 2]>> {
        parse_pair(self, raw, separators)
    }

    pub(super) fn check_point(&self, point: Point, origin: &Origin) -> Result<Point> {
        Number(self.0.clone()).check_point(point, origin)
    }
}

fn parse_pair(
    kind: &impl Kind<Value = f64>,
    raw: &Value,
    separators: &[&str],
) -> Result<Option<[f64; 2]>> {
    let parts = match raw.list() {
        [first, second] => Some((first.text()?, second.text()?)),
        [only] => {
            let text = only.text()?;
            separators
                .iter()
                .find_map(|between| text.split_once(between))
        }
        _ => return Err(raw.error("expected two numbers")),
    };
    let Some((first, second)) = parts else {
        return Ok(None);
    };
    let first = kind.parse(&part_of(raw, first))?;
    let second = kind.parse(&part_of(raw, second))?;
    Ok(Some([first, second]))
}

/// Some of a value's text, as a value that was written in the same place.
fn part_of(raw: &Value, text: &str) -> Value {
    Value {
        data: Data::Text(text.into()),
        origin: raw.origin.clone(),
    }
}

/// The number that a text spells, perhaps as a percentage.
fn number_in(text: &str) -> Option<f64> {
    let mut digits = text.replace('_', "").replace('\u{2212}', "-");
    if let Some(percent) = digits.strip_suffix('%') {
        // Moving the point in the text keeps 29% exactly what 0.29 is.
        digits = format!("{}e-2", percent.trim_end());
    }
    digits.parse().ok()
}

/// Says so, with the likely cause.
fn not_a_number(text: &str) -> String {
    let hint = if text.contains(',') {
        "; write it without a comma"
    } else if text.contains("..") {
        "; scale and rotate take ranges"
    } else if Length::split_unit(text).0 != text {
        "; this is no length on the canvas, so it takes no unit"
    } else {
        ""
    };
    format!("`{text}` is not a number{hint}")
}

fn not_a_length(text: &str) -> String {
    if text.contains(',') || text.contains("..") {
        return not_a_number(text);
    }
    format!("`{text}` is not a number of pixels, nor one with in, cm, mm or pt, such as 0.5in")
}

/// A number with commas between its thousands.
fn with_thousands(number: f64) -> String {
    let mut text = number.to_string();
    let digits = number.abs().trunc().to_string().len();
    let end = digits + usize::from(number < 0.0);
    for group in 1..digits.div_ceil(3) {
        text.insert(end - 3 * group, ',');
    }
    text
}

/// A whole number within these limits.
pub struct Whole<T>(pub RangeInclusive<T>);

impl<T: Copy + Into<u64>> Whole<T> {
    pub(super) fn as_number(&self) -> Number {
        let least: u64 = (*self.0.start()).into();
        let most: u64 = (*self.0.end()).into();
        Number(least as f64..=most as f64)
    }
}

impl<T: Copy + Into<u64> + TryFrom<u64>> Kind for Whole<T> {
    type Value = T;

    fn parse(&self, raw: &Value) -> Result<T> {
        let number = self.as_number().parse(raw)?;
        match T::try_from(number as u64) {
            Ok(whole) if number.fract() == 0.0 => Ok(whole),
            _ => Err(raw.error(format!("{number} is not a whole number"))),
        }
    }

    fn check(&self, whole: T, origin: &Origin) -> Result<T> {
        let number: u64 = whole.into();
        self.as_number()
            .check_written(number as f64, &number.to_string(), origin)?;
        Ok(whole)
    }

    fn schema(&self) -> Json {
        self.as_number().schema()
    }
}

/// The step of positions, zero, or `cell`.
pub struct SnapKind;

impl Kind for SnapKind {
    type Value = Snap;

    fn parse(&self, raw: &Value) -> Result<Snap> {
        if raw.text()?.trim().eq_ignore_ascii_case("cell") {
            return Ok(Snap::Cell);
        }
        LENGTH.parse(raw).map(Snap::Step)
    }

    fn check(&self, snap: Snap, origin: &Origin) -> Result<Snap> {
        const FINEST: f64 = 0.001;
        /// Six decimals, so that a layout can store the step's multiples.
        const PRECISION: f64 = 1e6;
        let Snap::Step(step) = snap else {
            return Ok(snap);
        };
        let step = LENGTH.check(step, origin)?;
        if step > 0.0 && step < FINEST {
            return Err(origin.error(format!("this is 0, or at least {FINEST}")));
        }
        Ok(Snap::Step(rounded(step, PRECISION)))
    }

    fn schema(&self) -> Json {
        json!({ "anyOf": [LENGTH.schema(), { "const": "cell" }] })
    }
}

/// One number, `A..B` or `[A, B]`, with each end of this kind.
pub struct IntervalKind<K>(pub K);

impl<K: Kind<Value = f64>> Kind for IntervalKind<K> {
    type Value = Interval;

    fn parse(&self, raw: &Value) -> Result<Interval> {
        if let Some([low, high]) = parse_pair(&self.0, raw, &["..=", "...", ".."])? {
            if has_one_unit_for_two(raw) {
                return Err(raw.error("give each end of the range its unit, as in 2mm..5mm"));
            }
            return Ok(Interval { low, high });
        }
        let text = raw.list()[0].text()?;
        let only = part_of(raw, text);
        if FINITE.parse(&only).is_err() {
            let reason = format!("`{text}` is neither a number nor a range, such as 0.5..2");
            return Err(raw.error(reason));
        }
        self.0.parse(&only).map(Interval::from)
    }

    fn check(&self, interval: Interval, origin: &Origin) -> Result<Interval> {
        let low = self.0.check(interval.low, origin)?;
        let high = self.0.check(interval.high, origin)?;
        if low > high {
            return Err(origin.error(format!("the range runs backwards; write {high}..{low}")));
        }
        Ok(Interval { low, high })
    }

    fn schema(&self) -> Json {
        json!({"type": ["number", "string", "array"]})
    }
}

/// Whether this is a range such as `2..5mm`, whose first end would be taken for pixels.
fn has_one_unit_for_two(raw: &Value) -> bool {
    let Some((low, high)) = raw.text().ok().and_then(|text| text.split_once("..")) else {
        return false;
    };
    number_in(low.trim()).is_some_and(|low| low != 0.0) && Length::split_unit(high).1.is_some()
}
