//! Keys and values as flags and TOML give them, before they have types.

use std::fmt::Display;

use super::origin::Origin;
use crate::error::{Error, Result, unknown};

#[derive(Clone, Debug)]
pub struct Value {
    pub data: Data,
    pub origin: Origin,
}

/// Any option takes text for a number or a switch, since that is all that a flag has.
#[derive(Clone, Debug)]
pub enum Data {
    Text(String),
    /// What a scene has without quotes.
    Literal(String),
    List(Vec<Value>),
    Table(Table),
}

#[derive(Clone, Debug)]
pub struct Table {
    /// Each key as it was written, with its own place, and its value.
    pub entries: Vec<(Origin, Value)>,
    pub origin: Origin,
}

/// Whether a written key means `name`: in any letter case, and with `_` or a space for `-`.
pub fn means(key: &str, name: &str) -> bool {
    fn normalised(byte: u8) -> u8 {
        match byte {
            b'_' | b' ' => b'-',
            _ => byte.to_ascii_lowercase(),
        }
    }
    key.bytes().map(normalised).eq(name.bytes().map(normalised))
}

impl Value {
    pub fn error(&self, reason: impl Display) -> Error {
        self.origin.error(reason)
    }

    pub fn text(&self) -> Result<&str> {
        match &self.data {
            Data::Text(text) | Data::Literal(text) => Ok(text),
            Data::List(_) => Err(self.error("expected one value, not a list")),
            Data::Table(_) => Err(self.error("expected one value, not a table")),
        }
    }

    /// The values of a list; anything else is a list of one.
    pub fn list(&self) -> &[Self] {
        match &self.data {
            Data::List(values) => values,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn as_table(&self) -> Option<&Table> {
        match &self.data {
            Data::Table(table) => Some(table),
            _ => None,
        }
    }

    /// A table that has no other keys than these.
    pub fn table(&self, keys: &[&str]) -> Result<&Table> {
        let Some(table) = self.as_table() else {
            let keys = keys.join(", ");
            return Err(self.error(format!("expected a table with the keys {keys}")));
        };
        table.allow_only(keys)?;
        Ok(table)
    }
}

impl Table {
    pub fn empty() -> Self {
        Self {
            entries: Vec::new(),
            origin: Origin::flag(""),
        }
    }

    fn position(&self, name: &str) -> Option<usize> {
        let mut keys = self.entries.iter().map(|(key, _)| key);
        keys.position(|key| means(&key.key, name))
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        Some(&self.entries[self.position(name)?].1)
    }

    pub fn remove(&mut self, name: &str) -> Option<Value> {
        let index = self.position(name)?;
        Some(self.entries.remove(index).1)
    }

    pub fn list(&self, name: &str) -> &[Value] {
        self.get(name).map_or(&[], Value::list)
    }

    pub fn require(&self, name: &str) -> Result<&Value> {
        self.get(name)
            .ok_or_else(|| self.origin.error(format!("`{name}` is missing")))
    }

    /// The first key that is one of `names`.
    pub fn key_among(&self, names: &[&str]) -> Option<&Origin> {
        let mut keys = self.entries.iter().map(|(key, _)| key);
        keys.find(|key| names.iter().any(|name| means(&key.key, name)))
    }

    /// Refuses keys other than `names`, and one key in two spellings.
    pub fn allow_only(&self, names: &[&str]) -> Result<()> {
        for (index, (key, _)) in self.entries.iter().enumerate() {
            let reason = if !names.iter().any(|name| means(&key.key, name)) {
                unknown("key", &key.key, names.iter().copied())
            } else if self.position(&key.key) != Some(index) {
                format!("`{}` is given twice", key.key)
            } else {
                continue;
            };
            return Err(key.with_key(&self.origin.key).error(reason));
        }
        Ok(())
    }

    /// This table, with the values of `flags` in place of its own.
    pub fn overridden_by(mut self, flags: &Self) -> Self {
        self.entries
            .retain(|(key, _)| flags.get(&key.key).is_none());
        self.entries.extend_from_slice(&flags.entries);
        self
    }
}
