//! The layout's JSON Schema, held against real files by a validator of just the keywords that it uses.

use serde_json::Value;

const SCHEMA: &str = include_str!("../../schemas/layout.schema.json");
const SAVED: &str = include_str!("../../fixtures/layouts/every-field.json");

pub fn fits_schema(layout: &Value) -> bool {
    let schema = serde_json::from_str(SCHEMA).unwrap();
    fits(layout, &schema, &schema)
}

fn fits(value: &Value, schema: &Value, root: &Value) -> bool {
    let items = || value.as_array().into_iter().flatten();
    let members = || value.as_object().into_iter().flatten();
    schema.as_object().unwrap().iter().all(|(keyword, rule)| {
        let listed = || rule.as_array().unwrap().iter();
        match keyword.as_str() {
            "$schema" | "$defs" | "title" | "description" => true,
            "$ref" => fits(value, root.pointer(&rule.as_str().unwrap()[1..]).unwrap(), root),
            "type" => is_of_type(value, rule.as_str().unwrap()),
            "const" => value == rule,
            "enum" => listed().any(|choice| choice == value),
            "oneOf" => listed().filter(|choice| fits(value, choice, root)).count() == 1,
            "minimum" => value.as_f64() >= rule.as_f64(),
            "maximum" => value.as_f64() <= rule.as_f64(),
            "minItems" => Some(items().count() as u64) >= rule.as_u64(),
            "maxItems" => Some(items().count() as u64) <= rule.as_u64(),
            "items" => items().all(|item| fits(item, rule, root)),
            "required" => listed().all(|key| value.get(key.as_str().unwrap()).is_some()),
            "properties" => members().all(|(key, member)| rule.get(key).is_none_or(|own| fits(member, own, root))),
            "additionalProperties" => members().all(|(_, member)| fits(member, rule, root)),
            other => panic!("this validator does not know `{other}`"),
        }
    })
}

fn is_of_type(value: &Value, name: &str) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || (name == "integer" && !number.is_f64()),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}

#[test]
fn the_schema_takes_every_field_and_refuses_mistakes() {
    assert!(fits_schema(&serde_json::from_str(SAVED).unwrap()));
    for (right, wrong) in [("\"x\": 250, ", ""), ("\"capsule\"", "\"pill\""), ("\"scale\": 1.08", "\"scale\": 0")] {
        assert!(!fits_schema(&serde_json::from_str(&SAVED.replace(right, wrong)).unwrap()), "{wrong}");
    }
}
