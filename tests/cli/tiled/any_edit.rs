//! Whatever is changed in a dressed map, and however beans is run again, the change survives or
//! the run refuses.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use super::tree::{self, CHILDREN, TAG, TEXT, text_of};
use super::with_maps;

/// What Tiled or beans works out anew whenever it saves, as docs/tiled.md lists it.
const DERIVED: [&str; 9] = [
    "version",
    "tiledversion",
    "nextlayerid",
    "nextobjectid",
    "firstgid",
    "tilecount",
    "columns",
    "imagewidth",
    "imageheight",
];

/// Values that mean the same as leaving their attribute out, in some place.
const USUAL: [&str; 13] = [
    "",
    "0",
    "1",
    "1.0",
    "-1",
    "true",
    "false",
    "string",
    "csv",
    "topdown",
    "orthogonal",
    "right-down",
    "objectgroup",
];

#[derive(Clone, Copy, Debug)]
enum Edit {
    ChangeAttribute,
    RemoveAttribute,
    AddAttribute,
    AddProperty,
    AddChild,
    RemoveChild,
    SwapChildren,
}

const EDITS: [Edit; 9] = [
    Edit::ChangeAttribute,
    Edit::ChangeAttribute,
    Edit::ChangeAttribute,
    Edit::RemoveAttribute,
    Edit::AddAttribute,
    Edit::AddProperty,
    Edit::AddChild,
    Edit::RemoveChild,
    Edit::SwapChildren,
];

/// Every attribute of a map by the way to it, and the order of what can be raised or lowered.
type Contents = BTreeMap<String, String>;

/// Calls `visit` with the JSON pointer of each element, a way to it that outlasts edits, and
/// itself.
fn walk(element: &Value, pointer: &str, way: &str, visit: &mut dyn FnMut(&str, &str, &Value)) {
    visit(pointer, way, element);
    for (key, value) in element.as_object().unwrap() {
        if value.is_object() {
            walk(
                value,
                &format!("{pointer}/{key}"),
                &format!("{way}/{key}"),
                visit,
            );
        }
        let mut seen: BTreeMap<String, usize> = BTreeMap::new();
        for (index, child) in value.as_array().into_iter().flatten().enumerate() {
            if child.is_object() {
                let label = label(key, child);
                let count = seen.entry(label.clone()).or_default();
                *count += 1;
                walk(
                    child,
                    &format!("{pointer}/{key}/{index}"),
                    &format!("{way}/{label}{count}"),
                    visit,
                );
            }
        }
    }
}

fn label(list: &str, element: &Value) -> String {
    let kind = element[TAG].as_str().unwrap_or(list);
    let name = element.get("id").or(element.get("name"));
    format!("{kind}[{}]", name.map(text_of).unwrap_or_default())
}

fn is_attribute(name: &str, value: &Value) -> bool {
    let holds_elements = value
        .as_array()
        .is_some_and(|list| list.iter().all(Value::is_object));
    name != TAG && !value.is_object() && !holds_elements
}

fn contents(map: &Value) -> Contents {
    let mut contents = Contents::new();
    walk(map, "", "", &mut |_, way, element| {
        for (name, value) in element.as_object().unwrap() {
            if is_attribute(name, value) && !is_bookkeeping(way, name) {
                contents.insert(format!("{way}@{name}"), text_of(value));
            }
            let children = value.as_array().into_iter().flatten();
            let stacked = children.filter(|child| child.get("id").is_some());
            let labels: Vec<_> = stacked.map(|child| label(name, child)).collect();
            for (index, lower) in labels
                .iter()
                .enumerate()
                .filter(|(_, label)| !label.starts_with("tile"))
            {
                for higher in &labels[index + 1..] {
                    contents.insert(format!("{way}: {lower} is under {higher}"), "yes".into());
                }
            }
        }
        if ["ellipse", "point", "novel"]
            .iter()
            .any(|tag| element[TAG] == *tag)
        {
            contents.insert(way.into(), "exists".into());
        }
    });
    contents
}

fn is_bookkeeping(way: &str, name: &str) -> bool {
    let last = way.rsplit('/').next().unwrap();
    let is_collection = last.contains("[props]") || last.contains("[beans]");
    let is_tile_layer = last.starts_with("layer") && last.contains("[1]");
    // Tiled reads a layer's position as its offset, and writes it as that.
    let is_layer = ["layer", "objectgroup["]
        .iter()
        .any(|kind| last.starts_with(kind));
    DERIVED.contains(&name)
        || is_layer && ["x", "y"].contains(&name)
        || last.starts_with("propert")
            && (last.contains("[beans") || last.contains("[zones]") && name == "type")
        || (last.starts_with("image[") || is_tile_layer) && ["width", "height"].contains(&name)
        || is_collection && ["tilewidth", "tileheight"].contains(&name)
}

/// Makes the edit at one of the places where it can be made.
fn apply(edit: Edit, map: &mut Value, choice: Index) {
    let is_xml = map.get(TAG).is_some();
    let mut places = Vec::new();
    walk(map, "", "", &mut |pointer, way, element| {
        for (key, index) in openings(edit, way, element) {
            places.push((pointer.to_owned(), key, index));
        }
    });
    let (pointer, key, index) = choice.get(&places);
    let element = map.pointer_mut(pointer).unwrap();
    let property = json!({ "name": "loot", "type": "int", "value": 25 });
    match edit {
        Edit::ChangeAttribute => element[key] = changed(key, &element[key]),
        Edit::RemoveAttribute => drop(element.as_object_mut().unwrap().shift_remove(key)),
        Edit::AddAttribute => element["novel"] = "a <b> & c".into(),
        Edit::AddProperty if is_xml => add_xml_property(element, property),
        Edit::AddProperty => push(element, "properties", property),
        Edit::AddChild if is_xml => push(
            element,
            CHILDREN,
            json!({ TAG: "novel", "size": "3", TEXT: "words" }),
        ),
        Edit::AddChild => element["novel"] = json!({ "size": 3, "list": [{ "a": 1 }] }),
        Edit::RemoveChild => drop(element[key].as_array_mut().unwrap().remove(*index)),
        Edit::SwapChildren => element[key].as_array_mut().unwrap().swap(*index, index - 1),
    }
}

/// The members of an element that an edit can be made to, each with an index into it.
fn openings(edit: Edit, way: &str, element: &Value) -> Vec<(String, usize)> {
    let mut openings = Vec::new();
    for (key, value) in element.as_object().unwrap() {
        // Tiled has no way to change an id.
        let is_free = is_attribute(key, value) && key != "id" && !is_bookkeeping(way, key);
        let children = value.as_array().map_or(0, Vec::len);
        let indices = match edit {
            Edit::ChangeAttribute if is_free => 0..1,
            Edit::RemoveAttribute if is_free && !USUAL.contains(&&*text_of(value)) => 0..1,
            Edit::RemoveChild if !is_attribute(key, value) => 0..children,
            Edit::SwapChildren if !is_attribute(key, value) => 1..children,
            _ => 0..0,
        };
        openings.extend(indices.map(|index| (key.clone(), index)));
    }
    let takes_addition = match edit {
        Edit::AddProperty => {
            way.is_empty()
                || element.get("id").is_some()
                || way.contains("tileset") && element.get("firstgid").is_some()
        }
        // The points of a polygon are no elements in XML.
        Edit::AddAttribute | Edit::AddChild => {
            !way.contains("/polygon[") && !way.contains("/polyline[") || element.get(TAG).is_some()
        }
        _ => false,
    };
    if takes_addition && !is_bookkeeping(way, "") {
        openings.push(Default::default());
    }
    openings
}

fn changed(name: &str, value: &Value) -> Value {
    let text = text_of(value);
    let new = match (name, value, text.parse::<i64>(), text.parse::<f64>()) {
        (_, Value::Bool(flag), ..) => json!(!flag),
        (_, Value::Array(numbers), ..) => numbers.iter().rev().cloned().collect(),
        ("visible" | "locked", _, Ok(flag), _) => json!(1 - flag),
        ("gid", _, Ok(gid), _) => json!(gid ^ (1 << 31)),
        (_, _, Ok(whole), _) => json!(whole + 2),
        (_, _, _, Ok(number)) => json!(number + 2.5),
        _ if text.contains(',') => json!(text.replacen('5', "6", 1).replacen('0', "1", 1)),
        _ => json!(format!("x{text}")),
    };
    if value.is_string() {
        text_of(&new).into()
    } else {
        new
    }
}

fn push(element: &mut Value, list: &str, child: Value) {
    match &mut element[list] {
        Value::Array(children) => children.push(child),
        missing => *missing = json!([child]),
    }
}

fn add_xml_property(element: &mut Value, mut property: Value) {
    property[TAG] = "property".into();
    let children = element[CHILDREN].as_array_mut().unwrap();
    match children.iter_mut().find(|child| child[TAG] == "properties") {
        Some(properties) => push(properties, CHILDREN, property),
        None => children.insert(0, json!({ TAG: "properties", CHILDREN: [property] })),
    }
}

/// A collection's grid has no meaning, and a sprite that has lost its record is a new one, which
/// is given its zones.
fn is_put_back(way: &str) -> bool {
    way.contains("/grid") || way.contains("[zones]")
}

/// A moved sprite's pose is rounded to a hundredth of a pixel.
fn is_same(a: &str, b: &str) -> bool {
    match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(a), Ok(b)) => (a - b).abs() < 0.02,
        _ => a == b,
    }
}

/// What `edited` has and `original` has not, or the reverse, that `result` is without.
fn losses(original: &Contents, edited: &Contents, result: &Contents) -> Vec<String> {
    let mut losses = Vec::new();
    for (way, value) in edited
        .iter()
        .filter(|&(way, value)| original.get(way) != Some(value))
    {
        if !result
            .get(way)
            .map_or(USUAL.contains(&&**value), |found| is_same(found, value))
        {
            losses.push(format!("{way} is {:?}, not {value}", result.get(way)));
        }
    }
    for (way, value) in original
        .iter()
        .filter(|(way, _)| !edited.contains_key(*way))
    {
        if result.get(way) == Some(value) && !is_put_back(way) {
            losses.push(format!("{way} is back"));
        }
    }
    losses
}

fn survives_or_is_refused(extension: &str, edit: Edit, choice: Index) -> Result<(), TestCaseError> {
    let folder = with_maps();
    let [source, output] = ["village", "out"].map(|stem| format!("{stem}.{extension}"));
    let place = format!("place village.toml -o {output}");
    folder.run(&format!("{place} --map {source}")).exits(0);
    let mut map = tree::load(&folder, &output);
    let original = contents(&map);
    apply(edit, &mut map, choice);
    // Deleting the sprites' layer is the way to start afresh.
    prop_assume!(map.to_string().contains("beans.rules"));
    let edited = contents(&map);

    for options in [
        format!("--map {source} --seed 2"),
        format!("--map {output} --seed 2"),
        format!("--map {source} --keep {output}"),
        format!("--map {output} --keep {output}"),
    ] {
        tree::save(&folder, &output, &map);
        let before = folder.text(&output);
        // What survives one run must also survive the next.
        for _ in 0..2 {
            let run = folder.run(&format!("{place} {options}"));
            if run.code != Some(0) {
                prop_assert!(matches!(run.code, Some(1 | 2)), "{}", run.stderr);
                prop_assert_eq!(&folder.text(&output), &before, "{}", run.stderr);
                break;
            }
            let losses = losses(&original, &edited, &contents(&tree::load(&folder, &output)));
            prop_assert!(losses.is_empty(), "{options}: {losses:#?}");
        }
    }
    Ok(())
}

fn config() -> ProptestConfig {
    ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(14),
        cases: 48,
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn in_xml(edit in prop::sample::select(&EDITS), choice: Index) {
        survives_or_is_refused("tmx", edit, choice)?;
    }

    #[test]
    fn in_json(edit in prop::sample::select(&EDITS), choice: Index) {
        survives_or_is_refused("tmj", edit, choice)?;
    }
}
