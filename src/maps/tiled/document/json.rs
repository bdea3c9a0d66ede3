//! JSON files as nodes, reshaped into what the same map would be in XML.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::node::{Attribute, Node};
use super::size::{check_depth, check_size};
use crate::error::Result;
use crate::files::Text;

/// The root, tagged with its `type`, or with `kind` if it has none.
pub fn parse<'t>(file: &'t Text, kind: &'static str) -> Result<Node<'t>> {
    let text = &file.content;
    check_size(file, text.matches('{').count(), text.matches(':').count())?;
    // Each level is parsed anew, so depth is refused beforehand. A level is an object in a list.
    check_depth(file, nesting(text) / 2)?;
    let whole = serde_json::from_str(text).map_err(|error| file.json_mistake(&error))?;
    let mut root = Value { file, raw: whole }.node(kind)?;
    if let Some(tag) = root.attribute("type") {
        root.tag = tag.value.clone();
    }
    Ok(root)
}

/// How deep the brackets go, outside strings.
fn nesting(text: &str) -> usize {
    let mut depth = 0usize;
    let mut deepest = 0;
    let mut is_in_string = false;
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => _ = bytes.next(),
            b'[' | b'{' if !is_in_string => depth += 1,
            b']' | b'}' if !is_in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// A value that is still a slice of its file, so that its place is known.
#[derive(Clone, Copy)]
struct Value<'t> {
    file: &'t Text,
    raw: &'t RawValue,
}

/// A string that is borrowed unless it has escapes.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Str<'t>(#[serde(borrow)] Cow<'t, str>);

/// The kinds of JSON value that are read differently.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Null,
    True,
    List,
    Object,
    Other,
}

impl<'t> Value<'t> {
    /// This object as the element that XML has for it.
    fn node(self, tag: &'static str) -> Result<Node<'t>> {
        let mut node = Node::new(self.file, tag, self.span());
        for (key, value) in self.members()? {
            value.add_to(&mut node, key)?;
        }
        if tag == "layer" {
            match node.get("type") {
                Some("objectgroup") => node.tag = "objectgroup".into(),
                Some("imagelayer") => node.tag = "imagelayer".into(),
                Some("group") => node.tag = "group".into(),
                _ => gather_data(&mut node),
            }
        }
        if node.attribute("image").is_some() {
            gather_image(&mut node);
        }
        node.attributes.shrink_to_fit();
        node.children.shrink_to_fit();
        Ok(node)
    }

    /// Adds this value, the member `key` of an object, as an attribute, as text or as children.
    fn add_to(self, node: &mut Node<'t>, key: Cow<'t, str>) -> Result<()> {
        match (&*key, self.kind()) {
            (_, Kind::Null) => {}
            ("data", _) => node.text = self.text()?,
            ("polygon" | "polyline", Kind::List) => node.children.push(self.points(key)?),
            ("text", Kind::Object) => node.children.push(self.text_object()?),
            ("ellipse" | "point" | "capsule", Kind::True) => {
                node.children.push(Node::new(self.file, key, self.span()));
            }
            // The members of a class; and before Tiled 1.2, all properties.
            ("value" | "properties", Kind::Object) => node.children.extend(self.properties()?),
            ("tiles" | "tileproperties", Kind::Object) => {
                node.children.extend(self.tiles_by_id(&key)?);
            }
            (_, Kind::Object) => match tag_of(&key) {
                Some(tag) => node.children.push(self.node(tag)?),
                None => node.attributes.push(self.attribute(key, self.text()?)),
            },
            (_, kind) => {
                if let (Kind::List, Some(tag)) = (kind, tag_of(&key)) {
                    for item in self.items()? {
                        if tag != "item" || item.kind() == Kind::Object {
                            node.children.push(item.node(tag)?);
                        }
                    }
                }
                node.attributes.push(self.attribute(key, self.text()?));
            }
        }
        Ok(())
    }

    /// The settings of a text object, with its words as the element's text.
    fn text_object(self) -> Result<Node<'t>> {
        let mut node = self.node("text")?;
        if let Some(words) = node
            .attributes
            .iter()
            .position(|words| words.name == "text")
        {
            node.text = node.attributes.remove(words).value;
        }
        Ok(node)
    }

    /// A list of points as a polygon or a polyline.
    fn points(self, tag: Cow<'t, str>) -> Result<Node<'t>> {
        let mut pairs = Vec::new();
        for item in self.items()? {
            let point = item.node("point")?;
            let [x, y] = ["x", "y"].map(|axis| point.get(axis).unwrap_or_default());
            pairs.push(format!("{x},{y}"));
        }
        let mut shape = Node::new(self.file, tag, self.span());
        shape.attributes = vec![self.attribute("points", pairs.join(" "))];
        Ok(shape)
    }

    /// Before Tiled 1.2, `tiles` and `tileproperties` were objects keyed by tile id.
    fn tiles_by_id(self, key: &str) -> Result<Vec<Node<'t>>> {
        let mut tiles = Vec::new();
        for (id, value) in self.members()? {
            let mut tile = value.node("tile")?;
            if key == "tileproperties" {
                tile.attributes.clear();
                tile.children = value.properties()?;
            }
            tile.attributes.push(value.attribute("id", id));
            tiles.push(tile);
        }
        Ok(tiles)
    }

    /// Each member of this object as a property.
    fn properties(self) -> Result<Vec<Node<'t>>> {
        let mut properties = Vec::new();
        for (name, value) in self.members()? {
            let mut property = Node::new(self.file, "property", value.span());
            property.attributes = vec![value.attribute("name", name)];
            value.add_to(&mut property, "value".into())?;
            properties.push(property);
        }
        Ok(properties)
    }

    fn kind(self) -> Kind {
        match self.raw.get().as_bytes()[0] {
            b'n' => Kind::Null,
            b't' => Kind::True,
            b'[' => Kind::List,
            b'{' => Kind::Object,
            _ => Kind::Other,
        }
    }

    fn members(self) -> Result<impl Iterator<Item = (Cow<'t, str>, Self)>> {
        let members: BTreeMap<Str, &RawValue> = self.read("an object")?;
        Ok(members
            .into_iter()
            .map(move |(Str(key), raw)| (key, Self { raw, ..self })))
    }

    fn items(self) -> Result<impl Iterator<Item = Self>> {
        Ok(self
            .read::<Vec<&RawValue>>("a list")?
            .into_iter()
            .map(move |raw| Self { raw, ..self }))
    }

    fn text(self) -> Result<Cow<'t, str>> {
        let written = self.raw.get();
        Ok(match written.as_bytes()[0] {
            b'"' => self.read::<Str>("valid Unicode")?.0,
            b'[' => written[1..written.len() - 1].into(),
            _ => written.into(),
        })
    }

    fn read<T: Deserialize<'t>>(self, expected: &str) -> Result<T> {
        serde_json::from_str(self.raw.get()).map_err(|_| {
            self.file
                .mistake(self.span().start, format!("expected {expected}"))
        })
    }

    fn attribute(
        self,
        name: impl Into<Cow<'t, str>>,
        value: impl Into<Cow<'t, str>>,
    ) -> Attribute<'t> {
        Attribute {
            name: name.into(),
            value: value.into(),
            span: self.span(),
        }
    }

    fn span(self) -> Range<usize> {
        let start = self.raw.get().as_ptr().addr() - self.file.content.as_ptr().addr();
        start..start + self.raw.get().len()
    }
}

/// The JSON keys that hold a list of elements, each with the tag of those in XML.
pub const LISTS: [(&str, &str); 16] = [
    ("layers", "layer"),
    ("chunks", "chunk"),
    ("objects", "object"),
    ("properties", "property"),
    ("value", "item"),
    ("tilesets", "tileset"),
    ("tiles", "tile"),
    ("animation", "frame"),
    ("wangsets", "wangset"),
    ("colors", "wangcolor"),
    ("edgecolors", "wangedgecolor"),
    ("cornercolors", "wangcornercolor"),
    ("wangtiles", "wangtile"),
    ("terrains", "terrain"),
    ("propertyTypes", "propertytype"),
    ("members", "property"),
];

/// The JSON keys that hold one element, whose tag in XML is the same.
const SINGLES: [&str; 9] = [
    "object",
    "tileset",
    "objectgroup",
    "tileoffset",
    "grid",
    "transformations",
    "editorsettings",
    "chunksize",
    "export",
];

/// The XML tag of what a JSON key holds; none for a key that beans does not know.
fn tag_of(key: &str) -> Option<&'static str> {
    let list = LISTS.iter().find(|(list, _)| *list == key);
    let single = SINGLES.into_iter().find(|single| *single == key);
    list.map(|&(_, tag)| tag).or(single)
}

/// Gives a tile layer the `data` element that holds its cells in XML.
fn gather_data(layer: &mut Node) {
    let mut data = Node::new(layer.file, "data", layer.span.clone());
    data.text = std::mem::take(&mut layer.text);
    let chunks = layer.children.extract_if(.., |child| child.tag == "chunk");
    data.children = chunks.collect();
    let names = [("encoding", "encoding"), ("compression", "compression")];
    adopt(layer, data, &names);
}

/// Gives a tileset, a tile or a layer the `image` element that it has in XML.
fn gather_image(owner: &mut Node) {
    let image = Node::new(owner.file, "image", owner.span.clone());
    let names = [
        ("image", "source"),
        ("imagewidth", "width"),
        ("imageheight", "height"),
        ("transparentcolor", "trans"),
    ];
    adopt(owner, image, &names);
}

/// Adds a child, and moves to it the attributes that XML has there, under their names in XML.
fn adopt<'t>(parent: &mut Node<'t>, mut child: Node<'t>, names: &[(&str, &'static str)]) {
    for &(json, xml) in names {
        let moved = parent
            .attributes
            .extract_if(.., |attribute| attribute.name == json);
        child.attributes.extend(moved.map(|attribute| Attribute {
            name: xml.into(),
            ..attribute
        }));
    }
    parent.children.push(child);
}
