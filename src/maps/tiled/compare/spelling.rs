//! One spelling for each value that Tiled may write in several ways.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::maps::tiled::document::{Attribute, Node, links, whole};

/// What an attribute means when it is left out.
const DEFAULTS: &[(&str, &[&str])] = &[
    (
        "",
        &[
            "name",
            "class",
            "compression",
            "source",
            "value",
            "propertytype",
            "fontfamily",
        ],
    ),
    (
        "0",
        &[
            "x",
            "y",
            "width",
            "height",
            "rotation",
            "offsetx",
            "offsety",
            "parallaxoriginx",
            "parallaxoriginy",
            "locked",
            "infinite",
            "margin",
            "spacing",
            "repeatx",
            "repeaty",
            "ellipse",
            "point",
            "capsule",
            "wrap",
            "bold",
            "italic",
            "underline",
            "strikeout",
            "hflip",
            "vflip",
            "dflip",
            "rotate",
            "preferuntransformed",
            "skewx",
            "skewy",
        ],
    ),
    (
        "1",
        &[
            "visible",
            "opacity",
            "parallaxx",
            "parallaxy",
            "probability",
            "kerning",
        ],
    ),
    ("-1", &["compressionlevel", "tile"]),
    ("16", &["pixelsize"]),
    ("csv", &["encoding"]),
    ("left", &["halign"]),
    ("normal", &["mode"]),
    ("orthogonal", &["orientation"]),
    ("right-down", &["renderorder"]),
    ("sans-serif", &["fontfamily"]),
    ("stretch", &["fillmode"]),
    ("string", &["type"]),
    ("tile", &["tilerendersize"]),
    ("top", &["valign"]),
    ("topdown", &["draworder"]),
    ("unspecified", &["objectalignment"]),
];

/// The numbers that Tiled rounds to six digits.
const ROUNDED: [&str; 13] = [
    "x",
    "y",
    "width",
    "height",
    "rotation",
    "offsetx",
    "offsety",
    "opacity",
    "parallaxx",
    "parallaxy",
    "parallaxoriginx",
    "parallaxoriginy",
    "probability",
];

const COLOURS: [&str; 4] = ["color", "tintcolor", "backgroundcolor", "trans"];

/// The attributes and the text of a node that say something, but for those that are `skipped`.
/// Paths count from `folder`.
pub fn settings<'n>(node: &'n Node, skipped: &[&str], folder: &Path) -> BTreeMap<&'n str, String> {
    let mut settings = BTreeMap::new();
    for attribute in node.plain_attributes() {
        let name = match (&*node.tag, &*attribute.name) {
            ("object" | "tile", "type") => "class",
            (_, name) => name,
        };
        if skipped.contains(&name) || is_derived(node, attribute) {
            continue;
        }
        let value = plain_value(node, attribute, folder);
        if !is_default(node, name, &value) {
            settings.insert(name, value);
        }
    }
    match &*node.tag {
        // XML keeps a value of several lines as text.
        "property" | "item" if node.children.is_empty() && !node.text.is_empty() => {
            let name = if node.get("value").is_some() {
                "text"
            } else {
                "value"
            };
            settings.insert(name, plain_text(&node.text));
        }
        _ if skipped.contains(&"text") || node.text.trim().is_empty() => {}
        "text" => drop(settings.insert("text", plain_text(&node.text))),
        _ => drop(settings.insert("text", plain_text(node.text.trim()))),
    }
    settings
}

/// Text with one kind of line break, and without the characters that XML cannot hold.
pub fn plain_text(text: &str) -> String {
    let is_unwritable =
        |c| matches!(c, '\0'..' ' | '\u{fffe}' | '\u{ffff}') && !"\t\n\r".contains(c);
    text.replace("\r\n", "\n")
        .replace(is_unwritable, "\u{fffd}")
}

/// Whether Tiled works the attribute out anew whenever it saves, so that it holds nobody's work.
fn is_derived(node: &Node, attribute: &Attribute) -> bool {
    match (&*node.tag, &*attribute.name) {
        ("map" | "tileset", "version" | "tiledversion")
        | ("map", "nextlayerid" | "nextobjectid")
        | ("tileset", "firstgid" | "tilecount")
        | ("layer" | "objectgroup" | "imagelayer", "width" | "height" | "startx" | "starty")
        | ("image", "width" | "height") => true,
        ("tileset", "columns") => node.child("image").is_some(),
        ("tileset", "tilewidth" | "tileheight") => node.child("image").is_none(),
        // What JSON says in place of a tag.
        ("layer", "type") => attribute.value == "tilelayer",
        (tag, "type") => tag != "object" && tag != "tile" && attribute.value == tag,
        _ => false,
    }
}

fn is_default(node: &Node, name: &str, value: &str) -> bool {
    match (&*node.tag, name) {
        // On an instance of a template, even a usual value overrides the template's.
        ("object", "name" | "visible" | "rotation" | "opacity")
            if node.get("template").is_some() =>
        {
            false
        }
        ("text", "color") => value == "000000",
        ("tileset", "columns") => value == "0",
        _ => DEFAULTS
            .iter()
            .any(|(default, names)| *default == value && names.contains(&name)),
    }
}

fn plain_value(node: &Node, attribute: &Attribute, folder: &Path) -> String {
    let (name, value) = (&*attribute.name, &*attribute.value);
    let written = node.written(attribute);
    if node.link().is_some_and(|link| link.name == name)
        && !value.contains("://")
        && let Some(path) = node.path(name)
    {
        return links::relative(folder, &path);
    }
    match (name, node.get("type")) {
        ("value", Some("float")) => value
            .parse()
            .map_or(value.into(), |number: f64| number.to_string()),
        ("value", Some("color")) => plain_colour(value),
        ("value", _) if !written.starts_with('[') => plain_text(value),
        ("points", _) => plain_points(value),
        ("wangid" | "terrain", _) => value.split_whitespace().collect(),
        _ if COLOURS.contains(&name) => plain_colour(value),
        _ if ROUNDED.contains(&name) => six_digits(value),
        _ if written.starts_with(['[', '{']) => plain_json(written),
        _ if written == "true" => "1".into(),
        _ if written == "false" => "0".into(),
        ("name" | "class" | "type", _) => plain_text(value),
        _ => whole::<i64>(value).map_or_else(|| plain_text(value), |number| number.to_string()),
    }
}

fn plain_colour(text: &str) -> String {
    let digits = text.trim_start_matches('#').to_lowercase();
    match digits.strip_prefix("ff") {
        Some(opaque) if opaque.len() == 6 => opaque.into(),
        _ => digits,
    }
}

fn plain_points(text: &str) -> String {
    let numbers = text.split_whitespace().flat_map(|pair| pair.split(','));
    numbers.map(six_digits).collect::<Vec<_>>().join(",")
}

fn plain_json(text: &str) -> String {
    let mut value = serde_json::from_str(text).unwrap_or(Value::Null);
    value.sort_all_objects();
    value.to_string()
}

fn six_digits(text: &str) -> String {
    let Ok(mut number) = text.trim().parse::<f64>() else {
        return text.into();
    };
    // Tiled rounds an exact half away from zero, and Rust to an even digit. Only a number with few
    // binary digits, such as 100.0625, can be one.
    if (number * 65536.0).fract() == 0.0 {
        number *= 1.0 + f64::EPSILON;
    }
    let rounded: f64 = format!("{number:.5e}").parse().unwrap_or(number);
    // Adding zero makes a negative zero positive.
    (rounded + 0.0).to_string()
}
