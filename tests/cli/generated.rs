//! The files that are made from the table of options. `BEANS_BLESS=1` rewrites them.

use std::fs;

use beans::{Group, Setting, Takes};
use serde_json::{Map, Value, json};

use crate::support::repo;

/// Compares a generated file with what is committed, or rewrites it if `BEANS_BLESS` is set.
fn assert_current(path: &str, generated: &str) {
    if std::env::var_os("BEANS_BLESS").is_some() {
        fs::write(repo(path), generated).unwrap();
    }
    assert!(
        fs::read_to_string(repo(path)).unwrap() == generated,
        "{path} is stale; run the tests with BEANS_BLESS=1"
    );
}

#[test]
fn the_page_of_options_is_current() {
    let mut page = String::from(
        "# Options of `place`\n\n\
         Each is a flag, and a key of the same name in a [scene](scenes.md). On the command line, `sprites` are the\n\
         inputs and `--output` is also `-o`. Two flags have no key: `-q` prints only errors, and `--report json` prints a\n\
         [report](placing.md#the-report). `beans render` takes the picture options, `--output`, `--compression` and `--bodies`.\n\n\
         Lengths are pixels. The origin is the top-left corner and y points down. Angles are degrees, clockwise on\n\
         screen. Colours are written as in CSS. An option marked (repeats) is given again for each value. A number out of range is\n\
         refused with its limit.\n",
    );
    let groups = [
        (Group::Canvas, "Canvas"),
        (Group::Layer, "How many, and in what pattern"),
        (Group::Sprites, "Sprites"),
        (Group::Where, "Where sprites may go"),
        (Group::Picture, "Picture"),
        (Group::Output, "Output"),
    ];
    for (group, title) in groups {
        page += &format!("\n## {title}\n\n| Option | Meaning | Default |\n|---|---|---|\n");
        for setting in Setting::ALL.iter().filter(|setting| setting.group == group) {
            let value = match setting.takes {
                Takes::One(value) => format!(" {value}"),
                Takes::Many(value) => format!(" {value}"),
                Takes::Optional(value) => format!("[={value}]"),
                _ => String::new(),
            };
            let (meaning, default) = setting
                .help
                .split_once(" [default: ")
                .unwrap_or((setting.help, "]"));
            let (dashes, value) = (
                if setting.name == "sprites" { "" } else { "--" },
                value.replace('|', "\\|"),
            );
            let repeats = if matches!(setting.takes, Takes::Many(_)) {
                " (repeats)"
            } else {
                ""
            };
            page += &format!(
                "| `{dashes}{}{value}`{repeats} | {meaning} | {} |\n",
                setting.name,
                default.trim_end_matches(']')
            );
        }
    }
    assert_current("docs/options.md", &page);
}

fn table(required: &[&str], properties: Value) -> Value {
    json!({"type": "object", "required": required, "properties": properties, "additionalProperties": false})
}

fn one_or_many(item: Value) -> Value {
    json!({"anyOf": [item, {"type": "array", "items": item}]})
}

fn settings_schema(per_layer: bool, own: Value) -> Value {
    let schema = |setting: &Setting| {
        let words = |value: &str| value.split('|').map(Value::from).collect::<Vec<_>>();
        let mut schema = match setting.takes {
            Takes::One("N" | "F" | "DEG") => json!({"type": ["number", "string"], "pattern": "%$"}),
            Takes::One("TEXT") => json!({"type": ["string", "number"]}),
            Takes::One("A[..B]" | "WxH" | "center|bottom|X,Y") => {
                json!({"type": ["number", "string", "array"]})
            }
            Takes::One("x|y|both") | Takes::Optional("x|y|both") => {
                json!({"enum": ["x", "y", "both", "none", true, false]})
            }
            Takes::One(value) if value.contains('|') && value == value.to_lowercase() => {
                json!({"enum": words(value)})
            }
            Takes::One(_) => json!({"type": "string"}),
            Takes::Many(_) => one_or_many(json!({"type": "string"})),
            _ => json!({"type": "boolean"}),
        };
        schema["description"] = setting.help.into();
        (setting.name.to_string(), schema)
    };
    let mut properties: Map<_, _> = Setting::ALL
        .iter()
        .filter(|s| s.is_per_layer() == per_layer)
        .map(schema)
        .collect();
    properties.extend(own.as_object().unwrap().clone());
    table(&[], properties.into())
}

#[test]
fn the_schema_of_scenes_is_current() {
    let (number, text) = (json!({"type": "number"}), json!({"type": "string"}));
    let points = json!({"type": "array", "items": {"type": "array", "items": number, "minItems": 2, "maxItems": 2}});
    let placed = json!({"file": text, "x": number, "y": number, "width": number, "height": number});
    let shape = |name: &str| json!({"$ref": format!("#/definitions/{name}")});
    let area = json!({
        "name": text,
        "circle": one_or_many(shape("circle")),
        "rect": one_or_many(shape("rect")),
        "polygon": {"anyOf": [shape("points"), table(&["points"], json!({"points": shape("points")}))]},
        "path": one_or_many(shape("path")),
        "image": one_or_many(shape("image")),
    });
    let mut zone = area.clone();
    zone["expect"] = one_or_many(table(
        &[],
        json!({"layer": text, "min": number, "max": number}),
    ));
    let layer = json!({
        "name": text,
        "z": number,
        "ignore": one_or_many(text.clone()),
        "gap-to": {"type": "object", "additionalProperties": number},
        "near": table(&["to", "within"], json!({"to": text, "within": number})),
    });
    let list = |item: Value| json!({"type": "array", "items": item});
    let sections = json!({"layer": list(settings_schema(true, layer)), "obstacle": list(table(&[], area)), "zone": list(table(&[], zone))});
    let mut schema =
        json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": "A beans scene"});
    schema.as_object_mut().unwrap().extend(
        settings_schema(false, sections)
            .as_object()
            .unwrap()
            .clone(),
    );
    schema["definitions"] = json!({
        "points": points,
        "circle": table(&["x", "y", "radius"], json!({"x": number, "y": number, "radius": number})),
        "rect": table(&["x", "y", "width", "height"], json!({"x": number, "y": number, "width": number, "height": number})),
        "path": table(&["points", "width"], json!({"points": shape("points"), "width": number})),
        "image": {"anyOf": [text, table(&["file", "x", "y"], placed)]},
    });
    assert_current("schemas/scene.schema.json", &format!("{schema:#}\n"));
}
