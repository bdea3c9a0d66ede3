//! A tree as a flat list of what it says, which can be summed up or compared line by line.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value, json};

use super::{checksum, settings};
use crate::error::Result;
use crate::files::Text;
use crate::maps::tiled::document::{self, Node};
use crate::maps::tiled::model::{Gid, Map};

const LAYERS: [&str; 4] = ["layer", "objectgroup", "imagelayer", "group"];
/// The elements that Tiled leaves out if they are empty.
const CONTAINERS: [&str; 7] = [
    "tile",
    "data",
    "image",
    "tileoffset",
    "transformations",
    "editorsettings",
    "export",
];

/// One thing that a file says.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Fact {
    /// The way to an element, such as "layer `Props`, object 3". That of the root is empty.
    pub place: String,
    /// An attribute, or [`Fact::EXISTS`], [`Fact::ORDER`] or [`Fact::CELLS`].
    pub name: String,
    pub value: String,
}

impl Fact {
    pub const EXISTS: &str = "";
    /// What a layer, a tileset or an object comes after.
    pub const ORDER: &str = "order";
    pub const CELLS: &str = "tiles";

    /// Says what the fact is about.
    pub fn subject(&self) -> String {
        match (self.place.as_str(), self.name.as_str()) {
            ("", name) => format!("the map's `{name}`"),
            (place, Self::EXISTS) => place.into(),
            (place, name @ (Self::ORDER | Self::CELLS)) => format!("the {name} of {place}"),
            (place, name) => format!("`{name}` of {place}"),
        }
    }
}

/// How facts are read from a tree.
pub struct Facts<'a> {
    /// Paths count from here.
    folder: &'a Path,
    /// Whether the ids of layers and objects count. Tiled gives ids to those that have none.
    pub with_ids: bool,
    /// The map that the tree is of, which knows its cells and what its gids mean.
    map: Option<&'a Map>,
    /// The place in the map's list of each tileset, by its first gid.
    tileset_numbers: BTreeMap<u32, u32>,
    /// Where the nodes start that do not count.
    skipped: BTreeSet<usize>,
}

type Sink<'s> = &'s mut dyn FnMut(&str, &str, &str);

impl<'a> Facts<'a> {
    /// For a part of a map on its own, without ids and without the numbers of tiles.
    pub fn of_part() -> Self {
        Self {
            folder: Path::new(""),
            with_ids: false,
            map: None,
            tileset_numbers: BTreeMap::new(),
            skipped: BTreeSet::new(),
        }
    }

    /// For a whole map, but for the nodes that start at `skipped`.
    pub fn of_map(map: &'a Map, folder: &'a Path, skipped: BTreeSet<usize>) -> Self {
        let replaced = map.unfocused().replaced_tilesets();
        let first_gids = map
            .tilesets
            .0
            .keys()
            .filter(|first| !replaced.contains(first));
        let with_ids = map
            .user_layers()
            .all(|layer| layer.id != 0 && layer.objects().iter().all(|object| object.id != 0));
        Self {
            folder,
            with_ids,
            map: Some(map),
            tileset_numbers: first_gids.copied().zip(1..).collect(),
            skipped,
        }
    }

    /// For all of a map that beans did not add. `root` is its tree.
    pub fn of_user_part(map: &'a Map, root: &Node, folder: &'a Path) -> Result<Self> {
        let generated = map.unfocused().replaced_starts(root)?;
        Ok(Self::of_map(map, folder, generated))
    }

    pub fn checksum(&self, node: &Node) -> u32 {
        let mut sum = 0u32;
        self.visit(node, "", &mut |place, name, value| {
            sum = sum.wrapping_add(checksum([place, name, value].join("\0")));
        });
        sum
    }

    /// The checksum that these fields of an element will have once they are written and read back.
    pub fn checksum_of_fields(&self, tag: &'static str, fields: &Value) -> Result<u32> {
        Ok(self.checksum(&document::parse(&as_file(fields), tag)?))
    }

    /// The checksum that these objects will have on a layer.
    pub fn checksum_of_new_objects(&self, objects: &[Value]) -> Result<u32> {
        let file = as_file(&json!({ "objects": objects }));
        Ok(self.checksum_of_objects(&document::parse(&file, "objectgroup")?))
    }

    /// The checksum of only the objects of a layer.
    pub fn checksum_of_objects(&self, layer: &Node) -> u32 {
        let sums = layer
            .all("object")
            .flat_map(|object| self.checksum(object).to_le_bytes());
        checksum(sums.collect::<Vec<_>>())
    }

    pub fn list(&self, node: &Node) -> BTreeSet<Fact> {
        let mut facts = BTreeSet::new();
        self.visit(node, "", &mut |place, name, value| {
            let [place, name, value] = [place, name, value].map(String::from);
            facts.insert(Fact { place, name, value });
        });
        facts
    }

    fn visit(&self, node: &Node, place: &str, sink: Sink) {
        for (name, value) in self.settings(node) {
            sink(place, name, &value);
        }
        for wrapper in node.children.iter().filter(|child| child.is_wrapper()) {
            for (name, value) in self.settings(wrapper) {
                sink(place, &format!("{} {name}", wrapper.tag), &value);
            }
        }
        let mut seen: BTreeMap<String, u32> = BTreeMap::new();
        let mut previous: BTreeMap<&str, String> = BTreeMap::new();
        for part in node
            .parts()
            .filter(|part| !self.skipped.contains(&part.span.start))
        {
            if node.tag == "layer" && part.tag == "data" {
                self.visit_cells(node, part, place, sink);
                continue;
            }
            let mut label = self.label(part, node);
            let count = seen.entry(label.clone()).or_default();
            *count += 1;
            if *count > 1 {
                label += &format!(" #{count}");
            }
            let inner = match place {
                "" => label.clone(),
                _ => format!("{place}, {label}"),
            };
            if !CONTAINERS.contains(&&*part.tag) {
                sink(&inner, Fact::EXISTS, &part.tag);
            }
            if let Some(list) = ordered_list(part)
                && let Some(before) = previous.insert(list, label)
            {
                sink(&inner, Fact::ORDER, &before);
            }
            self.visit(part, &inner, sink);
        }
    }

    /// What tells a part from its siblings. Those with the same label are told apart by order.
    fn label(&self, part: &Node, parent: &Node) -> String {
        let tag = &*part.tag;
        let key = match tag {
            "tile" => part.get("id"),
            "wangtile" => part.get("tileid"),
            "object" if self.with_ids => part.get("id"),
            _ => None,
        };
        match (key, part.name().unwrap_or_default()) {
            (Some(key), _) => format!("{tag} {key}"),
            _ if tag == "objectgroup" && parent.tag == "tile" => "collision shapes".into(),
            (_, name) if LAYERS.contains(&tag) => format!("layer `{name}`"),
            (_, name) if ["property", "tileset"].contains(&tag) && !name.is_empty() => {
                format!("{tag} `{name}`")
            }
            _ => tag.into(),
        }
    }

    fn settings<'n>(&self, node: &'n Node) -> BTreeMap<&'n str, String> {
        let is_numbered = node.tag == "object" || LAYERS.contains(&&*node.tag);
        let skipped: &[&str] = match &*node.tag {
            // The label has it, and an empty tile must say nothing.
            "tile" => &["id"],
            _ if is_numbered && !self.with_ids => &["id"],
            _ => &[],
        };
        let mut settings = settings(node, skipped, self.folder);
        if node.tag == "object"
            && let Ok(Some(gid)) = Gid::of(node)
        {
            settings.insert("gid", format!("{:?}", self.renumbered(gid)));
            // Tiled gives a tile object that has no size that of its picture.
            let found = self.map.and_then(|map| map.tilesets.find(gid));
            if let Some((_, picture)) = found.and_then(|(tileset, id)| tileset.picture(id)) {
                settings
                    .entry("width")
                    .or_insert(picture.size().x.to_string());
                settings
                    .entry("height")
                    .or_insert(picture.size().y.to_string());
            }
        }
        settings
    }

    /// The cells count as they are decoded, since Tiled packs them and cuts them into chunks anew.
    fn visit_cells(&self, layer: &Node, data: &Node, place: &str, sink: Sink) {
        for node in std::iter::once(data).chain(&data.children) {
            let of_cells = ["x", "y", "width", "height", "gid", "text"];
            for (name, value) in settings(node, &of_cells, self.folder) {
                sink(place, name, &value);
            }
            if !["data", "chunk", "tile"].contains(&&*node.tag) {
                sink(place, &node.tag, &self.checksum(node).to_string());
            }
        }
        let layers = self.map.map_or(&[][..], |map| &map.layers[..]);
        let Some(layer) = layers.iter().find(|other| other.start == layer.span.start) else {
            return;
        };
        let mut sum = 0u32;
        for (at, gid) in layer.cells() {
            let [tileset, tile] = self.renumbered(gid);
            let words = [at.x as i32 as u32, at.y as i32 as u32, tileset, tile];
            sum = sum.wrapping_add(checksum(words.map(u32::to_le_bytes).as_flattened()));
        }
        sink(place, Fact::CELLS, &sum.to_string());
    }

    /// The number of a gid's tileset, and its id there with its flips. Saving changes neither.
    fn renumbered(&self, gid: Gid) -> [u32; 2] {
        let Some((_, id)) = self.map.and_then(|map| map.tilesets.find(gid)) else {
            return [0, gid.flags()];
        };
        let number = self.tileset_numbers.get(&(gid.id() - id));
        [number.copied().unwrap_or(0), id | gid.flags()]
    }
}

fn as_file(fields: &Value) -> Text {
    Text {
        path: Default::default(),
        content: fields.to_string(),
    }
}

/// The list that a part is in, if its label does not give its place there and that place matters.
fn ordered_list(part: &Node) -> Option<&'static str> {
    match &*part.tag {
        "object" => Some("objects"),
        "tileset" => Some("tilesets"),
        tag => LAYERS.contains(&tag).then_some("layers"),
    }
}
