//! Tables whose keys are the user's own.

use std::path::PathBuf;

use serde_json::{Value as Json, json};

use super::protocol::Kind;
use super::words::File;
use crate::error::Result;
use crate::files::composed;
use crate::spec::origin::Origin;
use crate::spec::raw::{Data, Value};

/// What the outputs say of each sprite by themselves.
const RESERVED: [&str; 13] = [
    "beans", "layer", "sprite", "x", "y", "rotation", "scale", "flip_x", "flip_y", "tint", "zones",
    "pinned", "parent",
];

/// One entry of a table, with a value of this kind.
pub struct Entry<K> {
    pub example: &'static str,
    pub value: K,
}

pub const PROPERTY: Entry<Scalar> = Entry {
    example: r#"{ loot = "gold" }"#,
    value: Scalar,
};
pub const INSTANCE: Entry<File> = Entry {
    example: r#"{ chest = "chest.tscn" }"#,
    value: File,
};

pub type Property = (String, Json);
pub type Instance = (String, PathBuf);

impl<K: Kind> Kind for Entry<K> {
    type Value = (String, K::Value);

    fn split<'v>(&self, raw: &'v Value) -> Result<Vec<&'v Value>> {
        match raw.as_table() {
            Some(table) => Ok(table.entries.iter().map(|(_, value)| value).collect()),
            None => Err(raw.error(format!("expected a table, such as {}", self.example))),
        }
    }

    fn parse(&self, raw: &Value) -> Result<Self::Value> {
        Ok((raw.origin.key.to_string(), self.value.parse(raw)?))
    }

    fn check(&self, (name, value): Self::Value, origin: &Origin) -> Result<Self::Value> {
        Ok((composed(&name), self.value.check(value, origin)?))
    }

    fn schema(&self) -> Json {
        self.value.schema()
    }

    fn repeated_schema(&self) -> Json {
        json!({"type": "object", "additionalProperties": self.schema()})
    }
}

/// Whether a property of this name would be taken for something of ours.
pub fn is_reserved(name: &str) -> bool {
    name.is_empty() || RESERVED.contains(&name) || name.starts_with("beans.")
}

/// Text, a number or a switch, as it was written.
pub struct Scalar;

impl Kind for Scalar {
    type Value = Json;

    fn parse(&self, raw: &Value) -> Result<Json> {
        let text = raw.text()?;
        let Data::Literal(_) = raw.data else {
            return Ok(text.into());
        };
        let plain = text.trim_start_matches('+').replace('_', "");
        serde_json::from_str(&plain)
            .map_err(|_| raw.error("not every format can hold this; put it in quotes"))
    }

    fn check(&self, value: Json, origin: &Origin) -> Result<Json> {
        match value {
            Json::String(_) | Json::Number(_) | Json::Bool(_) => Ok(value),
            _ => Err(origin.error("expected text, a number, true or false")),
        }
    }

    fn schema(&self) -> Json {
        json!({"type": ["string", "number", "boolean"]})
    }
}
