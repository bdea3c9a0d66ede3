//! A scene's keys and values as JSON, for an editor to show.

use std::path::Path;
use std::sync::LazyLock;

use serde_json::{Map, Value as Json};

use super::include;
use super::raw::{Data, Table, Value, means};
use super::read::SECTIONS;
use super::setting::Setting;
use crate::error::Result;
use crate::files::{Reads, Text, paths};

/// Holds the place of a section's table among those of the file itself. An included one has none.
const INDEX: &str = "#";
/// The keys whose paths an editor may copy, and which must therefore start from the scene's folder.
const PATH_KEYS: [&str; 3] = ["sprites", "mask", "output"];

/// The scene on top of those that it includes. Keys have their usual spelling, and every section
/// is a list of tables.
pub fn outline(text: Text, reads: &Reads) -> Result<Json> {
    let file = text.path.clone();
    let own = super::toml::parse(text.clone())?;
    let mut table = include::parse(text, reads)?;
    let sections = SECTIONS.map(|name| (name, table.remove(name)));
    let mut scene = of_table(&table, &file);
    if let Some(included) = own.get(include::KEY) {
        scene.insert(include::KEY.into(), of_value(included));
    }
    for (name, section) in sections {
        let tables = section.as_ref().map_or(&[][..], Value::list);
        scene.insert(name.into(), of_section(tables, &file));
    }
    Ok(scene.into())
}

fn of_section(tables: &[Value], file: &Path) -> Json {
    let is_own = |table: &Value| table.origin.is_in(file);
    let own = tables.iter().filter(|table| is_own(table));
    let mut starts: Vec<usize> = own.map(|table| table.origin.reading_order()).collect();
    starts.sort_unstable();
    let mut entries = Vec::new();
    for table in tables {
        let keys = table.as_table().map(|keys| of_table(keys, file));
        let mut entry = keys.unwrap_or_default();
        let index = starts.binary_search(&table.origin.reading_order()).ok();
        entry.insert(INDEX.into(), index.filter(|_| is_own(table)).into());
        entries.push(Json::from(entry));
    }
    entries.into()
}

fn of_table(table: &Table, file: &Path) -> Map<String, Json> {
    let mut keys = Map::new();
    for (key, value) in &table.entries {
        let name = usual_spelling(&key.key);
        let mut json = of_value(value);
        if PATH_KEYS.contains(&name) && !value.origin.is_in(file) {
            let way = paths::relative(paths::folder(file), value.origin.folder());
            json = rebased(json, &way);
        }
        keys.insert(name.into(), json);
    }
    keys
}

fn usual_spelling(key: &str) -> &str {
    static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let settings = Setting::of_tables().flat_map(|(_, settings)| settings);
        settings.map(|setting| setting.name).collect()
    });
    let mut names = NAMES.iter().copied();
    names.find(|name| means(key, name)).unwrap_or(key)
}

fn of_value(value: &Value) -> Json {
    match &value.data {
        Data::Text(text) => text.as_str().into(),
        Data::Literal(text) => serde_json::from_str(text).unwrap_or_else(|_| text.as_str().into()),
        Data::List(items) => items.iter().map(of_value).collect(),
        Data::Table(table) => {
            let entries = table.entries.iter();
            let entries = entries.map(|(key, value)| (key.key.to_string(), of_value(value)));
            Json::Object(entries.collect())
        }
    }
}

fn rebased(written: Json, way: &str) -> Json {
    match written {
        Json::String(path) if !way.is_empty() && Path::new(&path).is_relative() => {
            format!("{way}/{path}").into()
        }
        Json::Array(items) => items.into_iter().map(|item| rebased(item, way)).collect(),
        other => other,
    }
}
