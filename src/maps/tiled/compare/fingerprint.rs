//! The checksum of a map's own layers that beans 1.0 records, and that is all there is to go by in
//! the maps that it dressed. It covers only some fields, and must stay exactly as it is.

use super::{Fact, checksum};
use crate::error::Result;
use crate::geometry::Point;
use crate::maps::tiled::document::Node;
use crate::maps::tiled::model::{Form, Layer, Map, Object};

/// How a map, a layer or an object is shown, with the values that Tiled leaves out.
const STYLES: [(&str, &str); 8] = [
    ("opacity", "1"),
    ("visible", "1"),
    ("offsetx", "0"),
    ("offsety", "0"),
    ("parallaxx", "1"),
    ("parallaxy", "1"),
    ("tintcolor", ""),
    ("backgroundcolor", ""),
];

/// The other facts about layers, objects and their properties that it covers.
const CONTENTS: [&str; 14] = [
    Fact::EXISTS,
    Fact::ORDER,
    Fact::CELLS,
    "id",
    "name",
    "class",
    "type",
    "x",
    "y",
    "width",
    "height",
    "rotation",
    "points",
    "gid",
];

impl Fact {
    /// Whether the fingerprint changes with this fact. `is_path` says that it is a file's name.
    pub fn is_fingerprinted(&self, is_path: bool) -> bool {
        let name = self.name.as_str();
        if self.place.starts_with("tileset") {
            return false;
        }
        STYLES.iter().any(|&(style, _)| style == name)
            || !self.place.is_empty() && CONTENTS.contains(&name)
            || name == "value" && !is_path && self.place.ends_with('`')
    }
}

impl Map {
    pub(in crate::maps) fn fingerprint(&self) -> Result<String> {
        let mut sum = self.sum_of_settings(&self.tree()?, 0);
        for (index, layer) in self.user_layers().enumerate() {
            let class = layer.class.as_deref().unwrap_or_default();
            let content = self.sum_of_content(layer);
            sum = sum.wrapping_add(checksum(format!(
                "{index} {} {class} {content}",
                layer.name
            )));
        }
        Ok(format!("{sum:08x}"))
    }

    /// The sum of the properties, classes and styles within `node`, each as its `owner`'s.
    fn sum_of_settings(&self, node: &Node, mut owner: u32) -> u32 {
        let is_generated = node.tag == "objectgroup"
            && (self.generated_layers().chain(self.other_layers()))
                .any(|layer| layer.start == node.span.start);
        if node.tag == "tileset" || is_generated {
            return 0;
        }
        if let Some(name) = node.name() {
            owner = checksum(format!("{owner} {name}"));
        }
        let own = own_settings(node).map(|setting| checksum(format!("{owner} {setting}")));
        let within = node
            .children
            .iter()
            .map(|child| self.sum_of_settings(child, owner));
        own.chain(within).fold(0, u32::wrapping_add)
    }

    fn sum_of_content(&self, layer: &Layer) -> u32 {
        let cells = layer.cells().map(|(at, gid)| {
            let id = self.tilesets.find(gid).map_or(0, |(_, id)| id);
            let words = [at.x as i32 as u32, at.y as i32 as u32, id | gid.flags()];
            checksum(words.map(u32::to_le_bytes).as_flattened())
        });
        let objects = layer
            .objects()
            .iter()
            .map(|object| checksum(described(object)));
        cells.chain(objects).fold(0, u32::wrapping_add)
    }
}

fn own_settings(node: &Node) -> impl Iterator<Item = String> {
    let styles = STYLES.iter().filter_map(|&(name, usual)| {
        let value = plain(node.get(name)?);
        (value != plain(usual)).then(|| format!("{name} {value}"))
    });
    let value = match (&*node.tag, node.get("type")) {
        ("property", Some("file" | "class")) => None,
        ("property", Some("float")) => node.get("value").map(plain),
        ("property", _) => Some(
            node.get("value")
                .unwrap_or(&node.text)
                .replace("\r\n", "\n"),
        ),
        ("object", _) => node.class(),
        _ => None,
    };
    styles.chain(value)
}

/// A number, a switch or a colour in one of the spellings that Tiled may give it.
fn plain(value: &str) -> String {
    match value {
        "false" => six_digits(0.0),
        "true" => six_digits(1.0),
        _ => value
            .parse()
            .map_or_else(|_| value.to_lowercase(), six_digits),
    }
}

fn described(object: &Object) -> String {
    let shape = &object.shape;
    let form = match (&shape.form, &object.tile) {
        (_, Some(tile)) => (tile.id | tile.gid.flags()).to_string(),
        // Its points are those of its template, which is another file.
        (Form::Polygon(_) | Form::Polyline(_), _) if object.template.is_some() => String::new(),
        (Form::Polygon(points) | Form::Polyline(points), _) => points.iter().map(pair).collect(),
        (Form::Ellipse, _) => format!("ellipse {}", pair(&shape.size)),
        _ => pair(&shape.size),
    };
    let name = object.given_name().unwrap_or_default();
    format!(
        "{name} {} {} {form}",
        pair(&shape.at),
        six_digits(shape.rotation)
    )
}

fn pair(point: &Point) -> String {
    format!("{},{};", six_digits(point.x), six_digits(point.y))
}

fn six_digits(number: f64) -> String {
    format!("{:.5e}", number + 0.0)
}
