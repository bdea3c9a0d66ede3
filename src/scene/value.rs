//! Values as the user gave them, in a flag or a scene. Each knows where it came from, so it can name its own faults.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use super::{Span, Table};
use crate::error::{Error, Result, unknown};
use crate::files::{Text, composed, paths};
use crate::geometry::Point;
use crate::limits;

/// Any coordinate, and any length.
pub const COORDINATE: RangeInclusive<f64> = -limits::LENGTH..=limits::LENGTH;
pub const LENGTH: RangeInclusive<f64> = 0.0..=limits::CANVAS_SIDE;

#[derive(Clone, Debug)]
pub struct Value {
    pub data: Data,
    pub origin: Origin,
}

/// Numbers and switches are kept as text, which is all that a flag has.
#[derive(Clone, Debug)]
pub enum Data {
    Text(String),
    List(Vec<Value>),
    Table(Table),
}

#[derive(Clone, Debug)]
pub struct Origin {
    /// The option or key that it is the value of.
    pub key: Arc<str>,
    /// The scene and the offset in it; none for a flag.
    pub place: Option<(Arc<Text>, usize)>,
}

impl Origin {
    pub fn error(&self, reason: impl std::fmt::Display) -> Error {
        match &self.place {
            Some((text, offset)) => text.mistake(*offset, format!("{}: {reason}", self.key)),
            None => Error::option(&self.key, reason),
        }
    }
}

impl Value {
    pub fn error(&self, reason: impl std::fmt::Display) -> Error {
        self.origin.error(reason)
    }

    /// Points an error about a file that this value names at the value's place in its scene.
    pub fn blame(&self, error: Error) -> Error {
        if self.origin.place.is_none() || matches!(error, Error::Mistake { .. }) {
            error
        } else {
            self.error(error)
        }
    }

    pub fn text(&self) -> Result<&str> {
        match &self.data {
            Data::Text(text) => Ok(text),
            Data::List(_) => Err(self.error("expected one value, not a list")),
            Data::Table(_) => Err(self.error("expected one value, not a table")),
        }
    }

    /// A name that something else may refer to.
    pub fn name(&self) -> Result<String> {
        Some(composed(self.text()?))
            .filter(|name| !name.trim().is_empty())
            .ok_or_else(|| self.error("the name is empty"))
    }

    /// The values of a list; anything else is a list of one.
    pub fn list(&self) -> &[Self] {
        if let Data::List(values) = &self.data {
            values
        } else {
            std::slice::from_ref(self)
        }
    }

    /// A table that has no other keys than these.
    pub fn table(&self, keys: &[&str]) -> Result<&Table> {
        let Data::Table(table) = &self.data else {
            return Err(self.error(format!(
                "expected a table with the keys {}",
                keys.join(", ")
            )));
        };
        table.allow_only(keys).map(|()| table)
    }

    /// The folder that a path in this value is relative to.
    pub fn folder(&self) -> &Path {
        self.origin
            .place
            .as_ref()
            .map_or(Path::new(""), |(text, _)| paths::folder(&text.path))
    }

    pub fn path(&self) -> Result<PathBuf> {
        let text = Some(self.text()?)
            .filter(|text| !text.is_empty())
            .ok_or_else(|| self.error("the path is empty"))?;
        Ok(paths::resolve(self.folder(), text))
    }

    pub fn parsed<T: FromStr<Err = String>>(&self) -> Result<T> {
        self.text()?
            .trim()
            .parse()
            .map_err(|reason| self.error(reason))
    }

    pub fn choice<T: Copy>(&self, named: &[(&str, T)]) -> Result<T> {
        let word = self.text()?.trim();
        let found = named
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(word))
            .map(|&(_, value)| value);
        found.ok_or_else(|| self.error(unknown("value", word, named.iter().map(|&(name, _)| name))))
    }

    pub fn switch(&self) -> Result<bool> {
        let words = [
            ("true", true),
            ("false", false),
            ("yes", true),
            ("no", false),
            ("on", true),
            ("off", false),
        ];
        self.choice(&words)
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Result<f64> {
        self.number_in(self.text()?, &range)
    }

    fn number_in(&self, text: &str, range: &RangeInclusive<f64>) -> Result<f64> {
        let text = text.trim();
        let digits = text.replace('_', "").replace('\u{2212}', "-");
        // Moving the point in the text keeps 29% exactly what 0.29 is.
        let digits = digits.strip_suffix('%').map_or(digits.clone(), |percent| {
            format!("{}e-2", percent.trim_end())
        });
        match digits.parse::<f64>() {
            Ok(number) if range.contains(&number) => Ok(number + 0.0),
            Ok(number) if !number.is_nan() => {
                let (side, limit) = if number < *range.start() {
                    ("least", range.start())
                } else {
                    ("most", range.end())
                };
                let is_percent = *range.end() == 1.0 && (2.0..=100.0).contains(&number);
                let hint = if is_percent {
                    format!("; did you mean {text}%?")
                } else {
                    String::new()
                };
                Err(self.error(format!(
                    "{text} is past the limit: it must be at {side} {}{hint}",
                    grouped(*limit)
                )))
            }
            _ if text.contains(',') => Err(self.error(format!(
                "`{text}` is not a number; write it without a comma"
            ))),
            _ if text.contains("..") => Err(self.error(format!(
                "`{text}` is not a number; scale and rotate take ranges"
            ))),
            _ if ["px", "in", "cm", "mm"]
                .iter()
                .any(|unit| text.ends_with(unit)) =>
            {
                Err(self.error(format!(
                    "`{text}` is not a number; lengths are pixels, written without a unit"
                )))
            }
            _ => Err(self.error(format!("`{text}` is not a number"))),
        }
    }

    pub fn whole(&self, range: RangeInclusive<f64>) -> Result<u64> {
        let number = self.number(range)?;
        if number.fract() == 0.0 {
            Ok(number as u64)
        } else {
            Err(self.error(format!("{number} is not a whole number")))
        }
    }

    /// Two numbers, as a list or as text with one of the `separators` between them.
    pub fn pair(
        &self,
        separators: &[&str],
        range: RangeInclusive<f64>,
    ) -> Result<Option<[f64; 2]>> {
        let parts = match self.list() {
            [first, second] => (first.text()?, second.text()?),
            [only] => {
                match only.text().map(|text| {
                    separators
                        .iter()
                        .find_map(|separator| text.split_once(separator))
                })? {
                    Some(parts) => parts,
                    None => return Ok(None),
                }
            }
            _ => return Err(self.error("expected two numbers")),
        };
        Ok(Some([
            self.number_in(parts.0, &range)?,
            self.number_in(parts.1, &range)?,
        ]))
    }

    /// One number, `A..B` or `[A, B]`.
    pub fn span(&self, range: RangeInclusive<f64>) -> Result<Span> {
        match self.pair(&["..=", "...", ".."], range.clone())? {
            Some([low, high]) if low <= high => Ok(Span { low, high }),
            Some([low, high]) => {
                Err(self.error(format!("the range runs backwards; write {high}..{low}")))
            }
            None => match self.list()[0].text()? {
                text if text.contains(',')
                    || self.number_in(text, &(f64::MIN..=f64::MAX)).is_err() =>
                {
                    Err(self.error(format!(
                        "`{text}` is neither a number nor a range, such as 0.5..2"
                    )))
                }
                text => self.number_in(text, &range).map(Span::fixed),
            },
        }
    }

    /// `[X, Y]` or `{ x = X, y = Y }`.
    pub fn point(&self) -> Result<Point> {
        if let Data::Table(_) = self.data {
            return self.table(&["x", "y"])?.point();
        }
        self.pair(&[","], COORDINATE)?
            .map(Point::from)
            .ok_or_else(|| self.error("expected a point, such as [10, 20]"))
    }
}

/// A number with commas between its thousands.
fn grouped(number: f64) -> String {
    let mut text = number.to_string();
    let digits = number.abs().trunc().to_string().len();
    let end = digits + usize::from(number < 0.0);
    (1..digits.div_ceil(3)).for_each(|group| text.insert(end - 3 * group, ','));
    text
}
