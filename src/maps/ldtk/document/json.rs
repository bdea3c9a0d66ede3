//! JSON values that know where in their file they are, and are parsed only as far as is needed.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::files::Text;
use crate::limits;

/// The most memory that a byte of JSON takes as a tree.
const TREE_BYTES_PER_BYTE: u64 = 40;

#[derive(Clone, Copy)]
pub struct Json<'t> {
    pub file: &'t Text,
    pub text: &'t str,
}

impl<'t> Json<'t> {
    /// The whole of a file, which must be valid.
    pub fn of(file: &'t Text) -> Result<Self> {
        let raw: &RawValue =
            serde_json::from_str(&file.content).map_err(|error| file.json_mistake(&error))?;
        let text = raw.get();
        Ok(Self { file, text })
    }

    pub fn at(file: &'t Text, span: Range<usize>) -> Self {
        let text = &file.content[span];
        Self { file, text }
    }

    pub fn span(self) -> Range<usize> {
        let start = self.text.as_ptr().addr() - self.file.content.as_ptr().addr();
        start..start + self.text.len()
    }

    /// None unless it is an object.
    pub fn members(self) -> BTreeMap<String, Self> {
        let members: BTreeMap<String, &RawValue> =
            serde_json::from_str(self.text).unwrap_or_default();
        let members = members.into_iter();
        members.map(|(name, raw)| (name, self.part(raw))).collect()
    }

    pub fn get(self, name: &str) -> Option<Self> {
        self.members().remove(name)
    }

    pub fn required(self, name: &str) -> Result<Self> {
        let member = self.get(name);
        member.ok_or_else(|| self.mistake(format!("missing field `{name}`")))
    }

    /// None unless it is an array.
    pub fn items(self) -> Vec<Self> {
        let items: Vec<&RawValue> = serde_json::from_str(self.text).unwrap_or_default();
        items.into_iter().map(|raw| self.part(raw)).collect()
    }

    /// The items of the array of this name, if there is one.
    pub fn list(self, name: &str) -> Vec<Self> {
        self.get(name).map(Self::items).unwrap_or_default()
    }

    pub fn parse<T: Deserialize<'t>>(self) -> Result<T> {
        let what = format_args!("the content of {}", self.file.path.display());
        limits::check_memory(self.text.len() as u64 * TREE_BYTES_PER_BYTE, what)?;
        serde_json::from_str(self.text).map_err(|error| {
            let lines = self.text.split_inclusive('\n');
            let line: usize = lines
                .take(error.line().saturating_sub(1))
                .map(str::len)
                .sum();
            let offset = self.span().start + line + error.column().saturating_sub(1);
            let message = error.to_string();
            let reason = message.split(" at line ").next().unwrap_or_default();
            self.file.mistake(offset, reason)
        })
    }

    pub fn mistake(self, reason: impl ToString) -> Error {
        self.file.mistake(self.span().start, reason)
    }

    fn part(self, raw: &'t RawValue) -> Self {
        let text = raw.get();
        Self { text, ..self }
    }
}
