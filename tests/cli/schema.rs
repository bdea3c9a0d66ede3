//! The JSON Schemas, held against real files by a validator of just the keywords that they use.

use serde_json::Value;

use crate::support::repo;

const LAYOUT_SCHEMA: &str = include_str!("../../schemas/layout.schema.json");
const SAVED: &str = include_str!("../../fixtures/layouts/every-field.json");

pub fn fits_schema(layout: &Value) -> bool {
    let schema = serde_json::from_str(LAYOUT_SCHEMA).unwrap();
    fits(layout, &schema, &schema)
}

pub fn fits_scene_schema(toml: &str) -> bool {
    let schema = serde_json::from_str(&read("schemas/scene.schema.json")).unwrap();
    fits(&toml::from_str(toml).unwrap(), &schema, &schema)
}

fn read(path: &str) -> String {
    std::fs::read_to_string(repo(path)).unwrap()
}

fn fits(value: &Value, schema: &Value, root: &Value) -> bool {
    let items = || value.as_array().into_iter().flatten();
    let members = || value.as_object().into_iter().flatten();
    let Some(keywords) = schema.as_object() else { return schema == true };
    keywords.iter().all(|(keyword, rule)| {
        let listed = || rule.as_array().unwrap().iter();
        match keyword.as_str() {
            "$schema" | "$defs" | "definitions" | "title" | "description" => true,
            "$ref" => fits(value, root.pointer(&rule.as_str().unwrap()[1..]).unwrap(), root),
            "type" if rule.is_array() => listed().any(|name| is_of_type(value, name.as_str().unwrap())),
            "pattern" if rule == "%$" => value.as_str().is_none_or(|text| text.ends_with('%')),
            "anyOf" => listed().any(|choice| fits(value, choice, root)),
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
            "additionalProperties" => {
                members().all(|(key, member)| schema["properties"].get(key).is_some() || fits(member, rule, root))
            }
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

#[test]
fn the_examples_fit_both_schemas() {
    for name in ["glade", "fabric", "platforms", "shape"] {
        assert!(fits_scene_schema(&read(&format!("examples/{name}/scene.toml"))), "{name}");
        assert!(fits_schema(&serde_json::from_str(&read(&format!("examples/{name}/{name}.json"))).unwrap()), "{name}");
    }
}

#[test]
fn the_schema_of_scenes_takes_the_starter_and_refuses_mistakes() {
    let starter = read("src/cli/starter.toml");
    assert!(fits_scene_schema(&starter));
    for (right, wrong) in
        [("count =", "cuont ="), ("\"poisson\"", "\"even\""), (", width = 420", ""), ("= 960", "= 'wide'")]
    {
        assert!(!fits_scene_schema(&starter.replace(right, wrong)), "{wrong}");
    }
}
