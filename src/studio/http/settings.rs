//! The table of options, from which the page makes its controls.

use beans::{Setting, Takes};
use serde_json::{Value, json};

pub fn all() -> Value {
    let tables = Setting::of_tables().map(|(table, settings)| {
        let settings = settings.into_iter().map(describe);
        (table, settings.collect::<Value>())
    });
    json!({"tables": tables.collect::<Value>(), "amounts": Setting::AMOUNTS})
}

fn describe(setting: &Setting) -> Value {
    let takes = match setting.takes {
        Takes::One(value) | Takes::Optional(value) | Takes::Many(value) => value,
        _ => "",
    };
    let (help, default) = match setting.help.rsplit_once(" [default: ") {
        Some((help, default)) => (help, default.trim_end_matches(']')),
        None => (setting.help, ""),
    };
    json!({
        "name": setting.name,
        "group": setting.group.title(),
        "takes": takes,
        "help": help,
        "default": default,
        "schema": (setting.schema)(),
    })
}
