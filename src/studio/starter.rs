//! The text of a new scene, from the inputs and flags that the studio was started with.

use std::path::Path;

use beans::editing::paths;
use beans::{Setting, Takes};
use serde_json::{Map, Value};

use super::document::{self, Edit};
use super::flags::Flags;
use super::refusal::Result;

/// As a run from flags calls its layer, so that both give one layout.
const LAYER: &str = "scatter";

/// The outputs of the scene `file`, from its folder, unless a flag names others.
pub fn default_outputs(flags: &Flags, file: &Path) -> Vec<String> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let endings = ["png", "json"].into_iter().chain(dressed_ending(flags));
    endings.map(|ending| format!("{stem}.{ending}")).collect()
}

/// How the name of a dressed copy ends, if the flags name one map.
fn dressed_ending(flags: &Flags) -> Option<&'static str> {
    let [map] = flags.get("map")? else {
        return None;
    };
    let file = map
        .split('#')
        .next()
        .filter(|_| !map.contains(['*', '?']))?;
    match paths::extension(Path::new(file)).as_str() {
        "tmx" => Some("dressed.tmx"),
        "tmj" => Some("dressed.tmj"),
        "ldtk" => Some("dressed.ldtk"),
        _ => None,
    }
}

/// The scene that places what the flags do, for saving as `file`.
pub fn scene(flags: &Flags, file: &Path) -> Result<String> {
    let mut top = Map::new();
    let mut layer = Map::from_iter([("name".into(), LAYER.into())]);
    for (setting, values) in &flags.0 {
        let values = values.iter().map(|text| typed(setting, text, file));
        let value = match setting.takes {
            Takes::Many(_) => values.collect(),
            _ => values.into_iter().next_back().unwrap_or_default(),
        };
        let table = if setting.is_per_layer() {
            &mut layer
        } else {
            &mut top
        };
        table.insert(setting.name.into(), value);
    }
    if top.contains_key("map") {
        top.entry("background").or_insert("map".into());
    }
    top.entry("output")
        .or_insert_with(|| default_outputs(flags, file).into());
    let mut edits: Vec<Edit> = top
        .into_iter()
        .map(|(key, value)| Edit::set(None, &key, value))
        .collect();
    edits.push(Edit::Add {
        section: "layer".into(),
        table: layer,
    });
    document::edited("", &edits)
}

fn typed(setting: &Setting, text: &str, file: &Path) -> Value {
    let is_text = (setting.schema)()["type"] == "string" || matches!(setting.takes, Takes::Many(_));
    match serde_json::from_str::<Value>(text) {
        Ok(value) if !is_text && !value.is_string() && !value.is_null() => {
            // `1.50` is another seed than `1.5`.
            let spelling = value.to_string();
            if spelling == text { value } else { text.into() }
        }
        _ if setting.name == "output" && text != "-" => from_folder(text, file).into(),
        _ => rebased(text, file).into(),
    }
}

/// A value in which a path from the current folder, if there is one, starts from that of `file`.
fn rebased(text: &str, file: &Path) -> String {
    let starts = text.match_indices([':', '=']).map(|(at, _)| at + 1);
    for start in std::iter::once(0).chain(starts) {
        let (prefix, rest) = text.split_at(start);
        let path = rest.split([':', '#']).next().unwrap_or(rest);
        let is_pattern = path.contains(['*', '{']);
        if is_pattern || Path::new(path).exists() || Path::new(rest).exists() {
            return format!("{prefix}{}", from_folder(rest, file));
        }
    }
    text.into()
}

fn from_folder(path: &str, file: &Path) -> String {
    let folder = paths::folder(file);
    if folder.as_os_str().is_empty() && Path::new(path).is_relative() {
        return path.into();
    }
    let way = paths::relative(folder, Path::new(path));
    if way.is_empty() { ".".into() } else { way }
}
