//! JSON files as nodes, reshaped into what the same map would be in XML.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::node::{Attribute, Node, check_depth, check_size};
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
    let (mut depth, mut deepest, mut is_in_string, mut bytes) = (0usize, 0, false, text.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => _ = bytes.next(),
            b'[' | b'{' if !is_in_string => (depth, deepest) = (depth + 1, deepest.max(depth + 1)),
            b']' | b'}' if !is_in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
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
struct Word<'t>(#[serde(borrow)] Cow<'t, str>);

impl<'t> Value<'t> {
    fn node(self, tag: &'static str) -> Result<Node<'t>> {
        let mut node = Node::new(self.file, tag, self.span());
        for (key, value) in self.members()? {
            value.add_to(&mut node, key)?;
        }
        match (tag, node.get("type")) {
            ("layer", Some("objectgroup")) => node.tag = "objectgroup".into(),
            ("layer", Some("imagelayer")) => node.tag = "imagelayer".into(),
            ("layer", Some("group")) => node.tag = "group".into(),
            ("layer", _) => {
                let mut data = Node::new(self.file, "data", self.span());
                data.text = std::mem::take(&mut node.text);
                data.children = node
                    .children
                    .extract_if(.., |child| child.tag == "chunk")
                    .collect();
                adopt(
                    &mut node,
                    data,
                    &[("encoding", "encoding"), ("compression", "compression")],
                );
            }
            _ => {}
        }
        if node.attribute("image").is_some() {
            let names = [
                ("image", "source"),
                ("imagewidth", "width"),
                ("imageheight", "height"),
                ("transparentcolor", "trans"),
            ];
            adopt(
                &mut node,
                Node::new(self.file, "image", self.span()),
                &names,
            );
        }
        node.attributes.shrink_to_fit();
        node.children.shrink_to_fit();
        Ok(node)
    }

    fn add_to(self, node: &mut Node<'t>, key: Cow<'t, str>) -> Result<()> {
        let first = self.raw.get().as_bytes()[0];
        match (&*key, first, tag_of(&key)) {
            (_, b'n', _) => {}
            ("data", ..) => node.text = self.text()?,
            ("polygon" | "polyline", b'[', _) => {
                let point = |point: Self| {
                    point
                        .node("point")
                        .map(|point| ["x", "y"].map(|axis| coordinate(&point, axis)))
                };
                let points = self
                    .items()?
                    .map(|item| Ok(point(item)?.join(",")))
                    .collect::<Result<Vec<_>>>()?;
                let mut shape = Node::new(self.file, key, self.span());
                shape.attributes = vec![self.attribute("points", points.join(" "))];
                node.children.push(shape);
            }
            ("ellipse" | "point" | "capsule", b't', _) | ("text", b'{', _) => {
                node.children.push(Node::new(self.file, key, self.span()));
            }
            // The members of a class; and before Tiled 1.2, all properties.
            ("value" | "properties", b'{', _) => node.children.extend(self.properties()?),
            // Before Tiled 1.2, these were keyed by tile id.
            ("tiles" | "tileproperties", b'{', _) => {
                for (id, value) in self.members()? {
                    let mut tile = value.node("tile")?;
                    if key == "tileproperties" {
                        (tile.attributes, tile.children) = (Vec::new(), value.properties()?);
                    }
                    tile.attributes.push(value.attribute("id", id));
                    node.children.push(tile);
                }
            }
            (_, b'{', Some(tag)) => node.children.push(self.node(tag)?),
            (_, b'{', None) => {}
            (_, _, tag) => {
                if let (b'[', Some(tag)) = (first, tag) {
                    for item in self
                        .items()?
                        .filter(|item| tag != "item" || item.raw.get().starts_with('{'))
                    {
                        node.children.push(item.node(tag)?);
                    }
                }
                node.attributes.push(self.attribute(key, self.text()?));
            }
        }
        Ok(())
    }

    fn properties(self) -> Result<Vec<Node<'t>>> {
        let property = |(name, value): (Cow<'t, str>, Self)| {
            let mut property = Node::new(self.file, "property", value.span());
            property.attributes = vec![value.attribute("name", name)];
            value
                .add_to(&mut property, "value".into())
                .map(|()| property)
        };
        self.members()?.map(property).collect()
    }

    fn members(self) -> Result<impl Iterator<Item = (Cow<'t, str>, Self)>> {
        let members: BTreeMap<Word, &RawValue> = self.read("an object")?;
        Ok(members
            .into_iter()
            .map(move |(Word(key), raw)| (key, Self { raw, ..self })))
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
            b'"' => self.read::<Word>("valid Unicode")?.0,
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

fn coordinate(point: &Node, axis: &str) -> String {
    point.get(axis).unwrap_or_default().into()
}

/// The XML tag of what a JSON key holds; none for what beans has no use for.
fn tag_of(key: &str) -> Option<&'static str> {
    Some(match key {
        "layers" => "layer",
        "chunks" => "chunk",
        "objects" | "object" => "object",
        "properties" => "property",
        "value" => "item",
        "tilesets" | "tileset" => "tileset",
        "tiles" => "tile",
        "tileoffset" => "tileoffset",
        "objectgroup" => "objectgroup",
        "wangsets" => "wangset",
        "colors" => "wangcolor",
        "wangtiles" => "wangtile",
        "terrains" => "terrain",
        "editorsettings" => "editorsettings",
        "export" => "export",
        _ => return None,
    })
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
