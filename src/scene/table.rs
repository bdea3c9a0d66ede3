//! Keys and their values, from flags or from TOML.

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::value::{COORDINATE, Data, Origin, Value};
use super::{Setting, Takes};
use crate::error::{Error, Result, unknown};
use crate::files::Text;
use crate::geometry::Point;
use crate::limits;

/// Options by name, as the flags of `beans place` give them. [`Setting::ALL`] lists the names.
#[derive(Clone, Debug, Default)]
pub struct Options(Vec<(String, String)>);

impl Options {
    /// No options: every default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets an option to what would follow its flag, or to `true` for a switch. One that repeats gains a value.
    /// Names and values are checked when the options are used.
    #[must_use]
    pub fn set(mut self, name: &str, value: impl ToString) -> Self {
        self.0.push((name.into(), value.to_string()));
        self
    }
}

#[derive(Clone, Debug)]
pub struct Table {
    /// Each key as it was written, with its own place, and its value.
    entries: Vec<(Origin, Value)>,
    origin: Origin,
}

/// Whether a key as it was written means `name`: in any letter case, and with `_` or a space for `-`.
fn means(key: &str, name: &str) -> bool {
    let plain = |byte: u8| {
        if matches!(byte, b'_' | b' ') {
            b'-'
        } else {
            byte.to_ascii_lowercase()
        }
    };
    key.bytes().map(plain).eq(name.bytes().map(plain))
}

impl Table {
    pub fn empty() -> Self {
        Self {
            entries: Vec::new(),
            origin: Origin {
                key: "".into(),
                place: None,
            },
        }
    }

    pub fn from_options(options: &Options) -> Result<Self> {
        let mut table = Self::empty();
        for (name, text) in &options.0 {
            let setting = Setting::ALL
                .iter()
                .find(|setting| means(name, setting.name));
            let setting = setting.ok_or_else(|| {
                Error::option(
                    name,
                    unknown("option", name, Setting::ALL.iter().map(|s| s.name)),
                )
            })?;
            let origin = Origin {
                key: setting.name.into(),
                place: None,
            };
            let mut value = Value {
                data: Data::Text(text.clone()),
                origin: origin.clone(),
            };
            if let (Some(earlier), Takes::Many(_)) = (table.take(setting.name), setting.takes) {
                let mut values = if let Data::List(values) = earlier.data {
                    values
                } else {
                    vec![earlier]
                };
                values.push(value);
                value = Value {
                    data: Data::List(values),
                    origin: origin.clone(),
                };
            }
            table.entries.push((origin, value));
        }
        Ok(table)
    }

    pub fn from_toml(mut text: Text) -> Result<Self> {
        if text.content.trim().is_empty() {
            return Err(Error::content(&text.path, "the file is empty"));
        }
        if !text.content.contains('\n') {
            text.content = text.content.replace('\r', "\n");
        }
        // Parsing takes hundreds of times the bytes of a short value.
        const BYTES_EACH: u64 = 400;
        let values = text.content.matches([',', '=', '[', '.']).count() as u64;
        limits::check_memory(
            values * BYTES_EACH,
            format!("the number of values in {}", text.path.display()),
        )?;
        let text = Arc::new(text);
        let table = DeTable::parse(&text.content).map_err(|error| syntax_mistake(&text, &error))?;
        Ok(convert_table(
            table.get_ref(),
            Origin {
                key: "scene".into(),
                place: Some((text.clone(), 0)),
            },
        ))
    }

    pub fn entries(&self) -> impl Iterator<Item = (&Origin, &Value)> {
        self.entries.iter().map(|(key, value)| (key, value))
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.entries()
            .find(|(key, _)| means(&key.key, name))
            .map(|(_, value)| value)
    }

    pub fn take(&mut self, name: &str) -> Option<Value> {
        let index = self
            .entries
            .iter()
            .position(|(key, _)| means(&key.key, name))?;
        Some(self.entries.remove(index).1)
    }

    /// The value of `name` as `read` takes it, if there is one.
    pub fn read<'t, T>(
        &'t self,
        name: &str,
        read: impl FnOnce(&'t Value) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(name).map(read).transpose()
    }

    pub fn switch(&self, name: &str) -> Result<bool> {
        Ok(self.read(name, Value::switch)?.unwrap_or(false))
    }

    pub fn list(&self, name: &str) -> &[Value] {
        self.get(name).map_or(&[], Value::list)
    }

    pub fn need(&self, name: &str) -> Result<&Value> {
        self.get(name)
            .ok_or_else(|| self.error(format!("`{name}` is missing")))
    }

    pub fn point(&self) -> Result<Point> {
        Ok(Point::new(
            self.need("x")?.number(COORDINATE)?,
            self.need("y")?.number(COORDINATE)?,
        ))
    }

    pub fn error(&self, reason: impl std::fmt::Display) -> Error {
        self.origin.error(reason)
    }

    /// The first key that is one of `names`.
    pub fn key_among(&self, names: &[&str]) -> Option<&Origin> {
        self.entries()
            .map(|(key, _)| key)
            .find(|key| names.iter().any(|name| means(&key.key, name)))
    }

    /// Refuses keys other than `names`, and one key in two spellings.
    pub fn allow_only(&self, names: &[&str]) -> Result<()> {
        for (index, (key, _)) in self.entries.iter().enumerate() {
            let at_key = |reason| {
                Origin {
                    key: self.origin.key.clone(),
                    place: key.place.clone(),
                }
                .error(reason)
            };
            if !names.iter().any(|name| means(&key.key, name)) {
                return Err(at_key(unknown("key", &key.key, names.iter().copied())));
            }
            if self.entries[..index]
                .iter()
                .any(|(earlier, _)| means(&earlier.key, &key.key))
            {
                return Err(at_key(format!("`{}` is given twice", key.key)));
            }
        }
        Ok(())
    }

    /// This table, with the values of `flags` in place of its own.
    pub fn overridden_by(&self, flags: &Self) -> Self {
        let own = self
            .entries
            .iter()
            .filter(|(key, _)| flags.get(&key.key).is_none());
        Self {
            entries: own.chain(&flags.entries).cloned().collect(),
            origin: self.origin.clone(),
        }
    }
}

/// TOML's own complaint, with the likely cause where that is hard to see.
fn syntax_mistake(text: &Text, error: &toml::de::Error) -> Error {
    let offset = text
        .content
        .floor_char_boundary(error.span().map_or(0, |span| span.start));
    let start = text.content[..offset].rfind('\n').map_or(0, |end| end + 1);
    let hint = match text.content[start..].lines().next().unwrap_or_default() {
        line if line.starts_with("<<<<<<<") => "; a merge conflict has not been resolved",
        line if line.contains(['\u{a0}', '“', '”', '‘', '’']) => {
            "; retype this line's curly quotes or no-break spaces"
        }
        line if line.contains('\\') => "; write a path with / or in 'single quotes'",
        _ => "",
    };
    text.mistake(offset, format!("{}{hint}", error.message()))
}

fn convert_table(table: &DeTable, origin: Origin) -> Table {
    let at = |key: &str, offset| Origin {
        key: key.into(),
        place: origin.place.clone().map(|(text, _)| (text, offset)),
    };
    let entries = table.iter().map(|(key, value)| {
        let key = at(key.get_ref(), key.span().start);
        (key.clone(), convert(value, &key))
    });
    Table {
        entries: entries.collect(),
        origin,
    }
}

fn convert(value: &Spanned<DeValue>, key: &Origin) -> Value {
    let origin = Origin {
        key: key.key.clone(),
        place: key
            .place
            .clone()
            .map(|(text, _)| (text, value.span().start)),
    };
    let data = match value.get_ref() {
        DeValue::String(text) => Data::Text(text.to_string()),
        DeValue::Integer(number) => {
            let decimal = i128::from_str_radix(number.as_str(), number.radix());
            Data::Text(decimal.map_or_else(|_| number.to_string(), |number| number.to_string()))
        }
        DeValue::Float(number) => Data::Text(number.as_str().into()),
        DeValue::Boolean(switch) => Data::Text(switch.to_string()),
        DeValue::Datetime(date) => Data::Text(date.to_string()),
        DeValue::Array(values) => {
            Data::List(values.iter().map(|value| convert(value, key)).collect())
        }
        DeValue::Table(table) => Data::Table(convert_table(table, origin.clone())),
    };
    Value { data, origin }
}
