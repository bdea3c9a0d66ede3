//! A checksum of what a map's author has put on it.

use flate2::Crc;

use crate::error::Result;
use crate::geometry::Point;
use crate::maps::tiled::document::Node;
use crate::maps::tiled::model::{Form, Gid, Layer, Map, Object};

/// How a map, a layer or an object is shown, with the values that Tiled leaves out.
const USUAL: [(&str, &str); 8] = [
    ("opacity", "1"),
    ("visible", "1"),
    ("offsetx", "0"),
    ("offsety", "0"),
    ("parallaxx", "1"),
    ("parallaxy", "1"),
    ("tintcolor", ""),
    ("backgroundcolor", ""),
];

impl Map {
    /// Changes when the layers that are not ours are edited, but not when Tiled merely saves them again. Saving
    /// renumbers tilesets, rounds numbers, reorders chunks and properties, and may rewrite paths.
    pub fn fingerprint(&self) -> Result<String> {
        let sums = self.user_layers().enumerate().map(|(index, layer)| {
            checksum(format!(
                "{index} {} {} {}",
                layer.name,
                layer.class.as_deref().unwrap_or_default(),
                self.sum_of(layer)
            ))
        });
        Ok(format!(
            "{:08x}",
            sums.fold(self.settings(&self.tree()?, 0), u32::wrapping_add)
        ))
    }

    /// The sum of the properties, classes and looks within `node`, each as belonging to its `owner`.
    fn settings(&self, node: &Node, owner: u32) -> u32 {
        let is_generated = || {
            self.layers
                .iter()
                .any(|layer| layer.start == node.span.start && layer.role().is_some())
        };
        if node.tag == "tileset" || (node.tag == "objectgroup" && is_generated()) {
            return 0;
        }
        let owner = node
            .name()
            .map_or(owner, |name| checksum(format!("{owner} {name}")));
        let looks = USUAL.iter().filter_map(|&(name, usual)| {
            Some(plain(node.get(name)?))
                .filter(|value| *value != plain(usual))
                .map(|value| format!("{name} {value}"))
        });
        let own = match &*node.tag {
            "property" if matches!(node.get("type"), Some("file" | "class")) => None,
            "property" if node.get("type") == Some("float") => node.get("value").map(plain),
            "property" => Some(
                node.get("value")
                    .unwrap_or(&node.text)
                    .replace("\r\n", "\n"),
            ),
            "object" => node.class(),
            _ => None,
        };
        let sums = looks
            .chain(own)
            .map(|setting| checksum(format!("{owner} {setting}")));
        sums.chain(
            node.children
                .iter()
                .map(|child| self.settings(child, owner)),
        )
        .fold(0, u32::wrapping_add)
    }

    fn sum_of(&self, layer: &Layer) -> u32 {
        let cells = layer
            .chunks()
            .iter()
            .flat_map(|chunk| chunk.cells())
            .map(|(at, gid)| {
                let id = self.tilesets.find(gid).map_or(0, |(_, id)| id);
                checksum(
                    [at.x as i32 as u32, at.y as i32 as u32, flipped(id, gid)]
                        .map(u32::to_le_bytes)
                        .as_flattened(),
                )
            });
        cells
            .chain(
                layer
                    .objects()
                    .iter()
                    .map(|object| checksum(described(object))),
            )
            .fold(0, u32::wrapping_add)
    }
}

/// A number, a switch or a colour in one of the spellings that Tiled may give it.
fn plain(value: &str) -> String {
    let flag = ["false", "true"]
        .iter()
        .position(|flag| *flag == value)
        .map(|flag| flag as f64);
    flag.or(value.parse().ok()).map_or_else(
        || value.to_lowercase(),
        |number| format!("{:.5e}", number + 0.0),
    )
}

fn described(object: &Object) -> String {
    let six_digits = |point: &Point| format!("{:.5e},{:.5e};", point.x + 0.0, point.y + 0.0);
    let form = match &object.shape.form {
        // Its points are those of its template, which is another file.
        Form::Polygon(_) | Form::Polyline(_) if object.template.is_some() => String::new(),
        Form::Polygon(points) | Form::Polyline(points) => points.iter().map(six_digits).collect(),
        Form::Tile => object
            .tile
            .iter()
            .map(|tile| flipped(tile.id, tile.gid).to_string())
            .collect(),
        Form::Ellipse => format!("ellipse {}", six_digits(&object.shape.size)),
        _ => six_digits(&object.shape.size),
    };
    let name = object.given_name().unwrap_or_default();
    format!(
        "{name} {} {:.5e} {form}",
        six_digits(&object.shape.at),
        object.shape.rotation + 0.0
    )
}

/// A tile's id in its tileset, with the flags of its gid.
fn flipped(id: u32, gid: Gid) -> u32 {
    id | gid.flags()
}

fn checksum(bytes: impl AsRef<[u8]>) -> u32 {
    let mut crc = Crc::new();
    crc.update(bytes.as_ref());
    crc.sum()
}
