//! A place in a JSON text, from which values are read one after another.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::number::leading_number;
use crate::error::{Error, Result, unknown};
use crate::files::{Text, composed};
use crate::geometry::Point;
use crate::limits;

/// Any position or offset.
pub const COORDINATE: RangeInclusive<f64> = -limits::LENGTH..=limits::LENGTH;
/// A point of an area. A scene gives a rectangle by a corner and a size, so its far side is a sum.
pub const IN_AREA: RangeInclusive<f64> = -2.0 * limits::LENGTH..=2.0 * limits::LENGTH;
/// A point in the pixels of an image, whose pivot may lie a hundred times its side away.
pub const IN_IMAGE: RangeInclusive<f64> = -FARTHEST_PIVOT..=FARTHEST_PIVOT;
const FARTHEST_PIVOT: f64 = 100.0 * limits::IMAGE_PIXELS as f64;
/// Any gap.
const LENGTH: RangeInclusive<f64> = 0.0..=limits::LENGTH;
/// Any factor, such as a scale.
pub const POSITIVE: RangeInclusive<f64> = 1.0 / limits::LENGTH..=limits::LENGTH;

const CONFLICT_MARKERS: [&str; 3] = ["<<<<<<<", "=======", ">>>>>>>"];

/// Always rests on a token, never on white space, so that a copy made before reading a value can
/// blame that value.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a Text,
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a Text) -> Self {
        Self {
            text,
            rest: text.content.trim_ascii_start(),
        }
    }

    #[cold]
    pub fn mistake(&self, reason: impl ToString) -> Error {
        let offset = self.text.content.len() - self.rest.len();
        self.text.mistake(offset, reason)
    }

    /// The mistake of not finding `what` here, unless a likelier cause shows.
    #[cold]
    fn expected(&self, what: &str) -> Error {
        if CONFLICT_MARKERS.iter().any(|marker| self.is_at(marker)) {
            self.mistake("a merge conflict has not been resolved")
        } else if self.seems_truncated() {
            self.mistake("the file ends too soon; it may be truncated")
        } else {
            self.mistake(format!("expected {what}"))
        }
    }

    fn seems_truncated(&self) -> bool {
        let is_on_last_line = !self.rest.trim_ascii_end().contains('\n');
        let is_closed = self.text.content.trim_ascii_end().ends_with('}');
        self.is_at_end() || (is_on_last_line && !is_closed)
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// Whether `token` comes next.
    #[inline]
    pub fn is_at(&self, token: &str) -> bool {
        self.rest.starts_with(token)
    }

    #[inline]
    fn advance(&mut self, bytes: usize) {
        self.rest = self.rest[bytes..].trim_ascii_start();
    }

    /// Steps over `token` if it comes next.
    #[inline]
    pub fn skip(&mut self, token: &str) -> bool {
        let found = self.is_at(token);
        if found {
            self.advance(token.len());
        }
        found
    }

    /// Reads a list, calling `item` at each of its values.
    #[inline]
    pub fn items(&mut self, item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.sequence("[", "]", "a list", item)
    }

    /// Reads an object, calling `member` with each key, at its value.
    #[inline]
    pub fn members(
        &mut self,
        mut member: impl FnMut(Cow<'a, str>, &mut Self) -> Result<()>,
    ) -> Result<()> {
        self.sequence("{", "}", "an object", |cursor| {
            let key = cursor.string()?;
            if cursor.skip(":") {
                member(key, cursor)
            } else {
                Err(cursor.expected("`:`"))
            }
        })
    }

    #[inline(always)]
    fn sequence(
        &mut self,
        open: &str,
        close: &str,
        what: &str,
        mut read: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if !self.skip(open) {
            return Err(self.expected(what));
        }
        while !self.skip(close) {
            read(self)?;
            let comma = *self;
            let has_comma = self.skip(",");
            let is_last = self.is_at(close);
            if has_comma && is_last {
                return Err(comma.mistake(format!("JSON allows no comma before `{close}`")));
            }
            if !has_comma && !is_last {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(())
    }

    /// What `read` makes of each value of a list.
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut list = Vec::new();
        self.items(|cursor| {
            list.push(read(cursor)?);
            Ok(())
        })?;
        Ok(list)
    }

    /// The text of any value.
    pub fn raw(&mut self) -> Result<&'a str> {
        let mut parser = serde_json::Deserializer::from_str(self.rest);
        let raw = <&RawValue>::deserialize(&mut parser).map_err(|error| self.invalid(&error))?;
        self.advance(raw.get().len());
        Ok(raw.get())
    }

    /// serde_json's error in the value that starts here, at its place in the whole text.
    #[cold]
    fn invalid(mut self, error: &serde_json::Error) -> Error {
        if error.is_eof() {
            self.advance(self.rest.len());
        } else {
            let lines = self.rest.split_inclusive('\n');
            let earlier_lines = lines.take(error.line().saturating_sub(1));
            let line_start: usize = earlier_lines.map(str::len).sum();
            let offset = line_start + error.column().saturating_sub(1);
            self.advance(self.rest.floor_char_boundary(offset));
        }
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        self.expected(&format!("valid JSON ({cause})"))
    }

    /// A string, borrowed from the text unless it has escapes.
    #[inline]
    pub fn string(&mut self) -> Result<Cow<'a, str>> {
        let Some(inside) = self.rest.strip_prefix('"') else {
            return Err(self.expected("text in double quotes"));
        };
        let mut bytes = inside.bytes();
        match bytes.position(|byte| matches!(byte, b'"' | b'\\' | b'\n')) {
            Some(end) if inside.as_bytes()[end] == b'"' => {
                const QUOTES: usize = 2;
                self.advance(end + QUOTES);
                Ok(inside[..end].into())
            }
            _ => self.escaped_string().map(Cow::Owned),
        }
    }

    #[cold]
    fn escaped_string(&mut self) -> Result<String> {
        let start = *self;
        serde_json::from_str(self.raw()?)
            .map_err(|_| start.mistake("this text escapes half of a character"))
    }

    /// A string, in the Unicode form that names are compared in.
    pub fn name(&mut self) -> Result<String> {
        Ok(composed(&self.string()?))
    }

    /// The value that a string stands for in `named`.
    pub fn choice<T: Copy>(&mut self, kind: &str, named: &[(&str, T)]) -> Result<T> {
        let start = *self;
        let name = self.string()?;
        if let Some(&(_, value)) = named.iter().find(|(known, _)| *known == name) {
            return Ok(value);
        }
        let known = named.iter().map(|&(known, _)| known);
        Err(start.mistake(unknown(kind, &name, known)))
    }

    /// A string such as a colour.
    pub fn parsed<T: std::str::FromStr<Err = String>>(&mut self) -> Result<T> {
        let start = *self;
        self.string()?
            .parse()
            .map_err(|reason| start.mistake(reason))
    }

    #[inline]
    pub fn flag(&mut self) -> Result<bool> {
        let is_set = self.skip("true");
        if is_set || self.skip("false") {
            Ok(is_set)
        } else {
            Err(self.expected("`true` or `false`"))
        }
    }

    #[inline]
    pub fn number(&mut self, range: RangeInclusive<f64>) -> Result<f64> {
        match leading_number(self.rest) {
            Some((value, length)) if range.contains(&value) => {
                self.advance(length);
                Ok(value)
            }
            Some(_) => Err(self.expected(&format!(
                "a number from {} to {}",
                range.start(),
                range.end()
            ))),
            None => Err(self.expected("a number")),
        }
    }

    /// A number without a fraction; `2.0` is one.
    pub fn whole(&mut self, range: RangeInclusive<f64>) -> Result<f64> {
        let start = *self;
        let value = self.number(range)?;
        if value.fract() == 0.0 {
            Ok(value)
        } else {
            Err(start.mistake("expected a whole number"))
        }
    }

    pub fn length(&mut self) -> Result<f64> {
        self.number(LENGTH)
    }

    /// A point whose coordinates are both in `range`.
    pub fn point(&mut self, range: &RangeInclusive<f64>) -> Result<Point> {
        let start = *self;
        match self.list(|cursor| cursor.number(range.clone()))?[..] {
            [x, y] => Ok(Point::new(x, y)),
            _ => Err(start.mistake("expected a point, such as [12, 34]")),
        }
    }
}
