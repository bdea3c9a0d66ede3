//! The JSON Schemas, held against real files.

use std::sync::LazyLock;

use jsonschema::Validator;
use serde_json::Value;

use crate::support::repo;

const SAVED: &str = include_str!("../../fixtures/layouts/every-field.json");

static LAYOUT_SCHEMA: LazyLock<Validator> =
    LazyLock::new(|| validator("schemas/layout.schema.json"));
static SCENE_SCHEMA: LazyLock<Validator> = LazyLock::new(|| validator("schemas/scene.schema.json"));

pub fn fits_schema(layout: &Value) -> bool {
    LAYOUT_SCHEMA.is_valid(layout)
}

pub fn fits_scene_schema(toml: &str) -> bool {
    SCENE_SCHEMA.is_valid(&toml::from_str(toml).unwrap())
}

fn validator(path: &str) -> Validator {
    jsonschema::validator_for(&serde_json::from_str(&read(path)).unwrap()).unwrap()
}

fn read(path: &str) -> String {
    std::fs::read_to_string(repo(path)).unwrap()
}

#[test]
fn the_schema_takes_every_field_and_refuses_mistakes() {
    assert!(fits_schema(&serde_json::from_str(SAVED).unwrap()));
    for (right, wrong) in [
        ("\"x\": 250, ", ""),
        ("\"capsule\"", "\"pill\""),
        ("\"scale\": 1.08", "\"scale\": 0"),
    ] {
        assert!(
            !fits_schema(&serde_json::from_str(&SAVED.replace(right, wrong)).unwrap()),
            "{wrong}"
        );
    }
}

#[test]
fn the_examples_fit_both_schemas() {
    for name in ["glade", "fabric", "platforms", "shape"] {
        assert!(
            fits_scene_schema(&read(&format!("examples/{name}/scene.toml"))),
            "{name}"
        );
        assert!(
            fits_schema(
                &serde_json::from_str(&read(&format!("examples/{name}/{name}.json"))).unwrap()
            ),
            "{name}"
        );
    }
}

#[test]
fn the_schema_of_scenes_takes_the_starter_and_refuses_mistakes() {
    let starter = read("src/cli/starter.toml");
    assert!(fits_scene_schema(&starter));
    for (right, wrong) in [
        ("count =", "cuont ="),
        ("\"poisson\"", "\"even\""),
        ("width = 44, ", ""),
        ("= 960", "= 'wide'"),
    ] {
        assert!(
            !fits_scene_schema(&starter.replace(right, wrong)),
            "{wrong}"
        );
    }
}
