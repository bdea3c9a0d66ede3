//! The files that are made from the declarations of options. `BEANS_BLESS=1` rewrites them.

use std::fs;

use beans::{Setting, Takes};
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
         Each is a flag, a key of the same name in a [scene](scenes.md), and a method of the [library](library.md).\n\
         On the command line, `sprites` are the inputs and `--output` is also `-o`.\n\
         Two flags have no key: `-q` prints only errors, and `--report json` prints a\n\
         [report](placing.md#the-report). `beans render` takes the picture options, `--output`, `--compression`, `--bodies` and `--multimesh`.\n\n\
         Lengths are pixels, or [on paper](print.md#size-on-paper) with `in`, `cm`, `mm` or `pt`.\n\
         The origin is the top-left corner and y points down. Angles are degrees, clockwise on\n\
         screen. Colours are written as in CSS. An option marked (repeats) is given again for each value. A number out of range is\n\
         refused with its limit.\n",
    );
    for group in Setting::ALL.chunk_by(|a, b| a.group == b.group) {
        let title = group[0].group.title();
        page += &format!("\n## {title}\n\n| Option | Meaning | Default |\n|---|---|---|\n");
        page.extend(group.iter().map(row));
    }
    assert_current("docs/options.md", &page);
}

fn row(setting: &Setting) -> String {
    let name = setting.name;
    let dashes = if name == "sprites" { "" } else { "--" };
    let usage = match setting.takes {
        Takes::One(value) => format!("`{dashes}{name} {value}`"),
        Takes::Many(value) => format!("`{dashes}{name} {value}` (repeats)"),
        Takes::Optional(value) => format!("`{dashes}{name}[={value}]`"),
        _ => format!("`{dashes}{name}`"),
    };
    let usage = usage.replace('|', "\\|");
    let help = setting.help;
    let (meaning, default) = help.split_once(" [default: ").unwrap_or((help, ""));
    let default = default.trim_end_matches(']');
    format!("| {usage} | {meaning} | {default} |\n")
}

/// The schema of a table that has these keys and no others.
fn table(settings: impl Iterator<Item = &'static Setting>) -> Value {
    let mut properties = Map::new();
    for setting in settings {
        let mut schema = (setting.schema)();
        schema["description"] = setting.help.into();
        properties.insert(setting.name.into(), schema);
    }
    json!({"type": "object", "properties": properties, "additionalProperties": false})
}

#[test]
fn the_schema_of_scenes_is_current() {
    let mut scene = table(Setting::of_scene());
    for (section, items) in [
        ("layer", table(Setting::of_layer())),
        ("obstacle", table(Setting::of_obstacle())),
        ("zone", table(Setting::of_zone())),
        ("route", table(Setting::of_route())),
        ("pin", table(Setting::of_pin())),
        ("erase", table(Setting::of_erasure())),
        ("field", table(Setting::of_field())),
    ] {
        scene["properties"][section] = json!({"type": "array", "items": items});
    }
    scene["properties"]["include"] = json!({
        "anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}],
        "description": "Scene files whose keys and layers come first; this one's override them by name",
    });
    let mut schema =
        json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": "A beans scene"});
    let members = schema.as_object_mut().unwrap();
    members.append(scene.as_object_mut().unwrap());
    assert_current("schemas/scene.schema.json", &format!("{schema:#}\n"));
}

#[test]
fn help_lists_the_words_that_an_option_takes() {
    let mut compared = 0;
    for setting in Setting::ALL {
        let schema = (setting.schema)();
        if let Takes::One(shown) = setting.takes
            && let Ok(words) = serde_json::from_value::<Vec<String>>(schema["enum"].clone())
        {
            assert_eq!(shown, words.join("|"));
            compared += 1;
        }
    }
    assert!(compared >= 5, "{compared}");
}
