//! What every kind of value can do.

use serde_json::{Value as Json, json};

use crate::error::Result;
use crate::spec::origin::{Origin, Spanned};
use crate::spec::raw::{Table, Value};

pub trait Kind {
    type Value;

    /// The value that a flag or a scene spells.
    fn parse(&self, raw: &Value) -> Result<Self::Value>;

    /// Refuses a value that is out of bounds, and gives the others in their normal form.
    /// Every value passes through this, whether it was parsed or came from the builder.
    fn check(&self, value: Self::Value, _origin: &Origin) -> Result<Self::Value> {
        Ok(value)
    }

    /// The JSON Schema of a value in a scene.
    fn schema(&self) -> Json;

    /// The single values of an option that repeats.
    fn split<'v>(&self, raw: &'v Value) -> Result<Vec<&'v Value>> {
        Ok(raw.list().iter().collect())
    }

    /// The JSON Schema of what [`Kind::split`] takes.
    fn repeated_schema(&self) -> Json {
        let item = self.schema();
        json!({"anyOf": [item, {"type": "array", "items": item}]})
    }

    /// Parses and checks.
    fn read(&self, raw: &Value) -> Result<Spanned<Self::Value>> {
        self.checked(Spanned::new(self.parse(raw)?, raw.origin.clone()))
    }

    /// Reads a key that `table` must have.
    fn required(&self, table: &Table, key: &str) -> Result<Self::Value> {
        Ok(self.read(table.require(key)?)?.value)
    }

    /// Reads a key that `table` may have.
    fn optional(&self, table: &Table, key: &str) -> Result<Option<Self::Value>> {
        let read = table.get(key).map(|raw| self.read(raw)).transpose()?;
        Ok(read.map(|read| read.value))
    }

    fn checked(&self, given: Spanned<Self::Value>) -> Result<Spanned<Self::Value>> {
        let value = self.check(given.value, &given.origin)?;
        Ok(Spanned::new(value, given.origin))
    }

    fn check_optional(
        &self,
        value: Option<Self::Value>,
        origin: &Origin,
    ) -> Result<Option<Self::Value>> {
        value.map(|value| self.check(value, origin)).transpose()
    }
}

/// The JSON Schema of a table that has no other keys than `properties`.
pub fn table_schema(required: &[&str], properties: Json) -> Json {
    json!({
        "type": "object",
        "required": required,
        "properties": properties,
        "additionalProperties": false,
    })
}
