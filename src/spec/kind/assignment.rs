//! A name and a value for it, as in `daisy=poppy`.

use serde_json::{Value as Json, json};

use super::protocol::Kind;
use super::words::Name;
use crate::error::Result;
use crate::spec::origin::Origin;
use crate::spec::raw::{Data, Value, means};

/// Written `NAME=VALUE`. A scene may also give a table of them.
pub struct Assignment<K> {
    /// The option's key.
    pub key: &'static str,
    pub example: &'static str,
    pub value: K,
}

impl<K: Kind> Kind for Assignment<K> {
    type Value = (String, K::Value);

    fn split<'v>(&self, raw: &'v Value) -> Result<Vec<&'v Value>> {
        Ok(match raw.as_table() {
            Some(table) => table.entries.iter().map(|(_, value)| value).collect(),
            None => raw.list().iter().collect(),
        })
    }

    fn parse(&self, raw: &Value) -> Result<Self::Value> {
        let is_table_entry = !means(&raw.origin.key, self.key);
        if is_table_entry {
            return Ok((raw.origin.key.to_string(), self.value.parse(raw)?));
        }
        let Some((name, value)) = raw.text()?.split_once('=') else {
            let reason = format!("expected a name, `=` and a value, as in {}", self.example);
            return Err(raw.error(reason));
        };
        let value = Value {
            data: Data::Text(value.trim().into()),
            origin: raw.origin.clone(),
        };
        Ok((name.trim().into(), self.value.parse(&value)?))
    }

    fn check(&self, (name, value): Self::Value, origin: &Origin) -> Result<Self::Value> {
        Ok((Name.check(name, origin)?, self.value.check(value, origin)?))
    }

    fn schema(&self) -> Json {
        json!({"type": "string", "pattern": "="})
    }

    fn repeated_schema(&self) -> Json {
        let item = self.schema();
        let table = json!({"type": "object", "additionalProperties": self.value.schema()});
        json!({"anyOf": [item, {"type": "array", "items": item}, table]})
    }
}
