//! What beans adds to a map, described once in the vocabulary of JSON and written in either syntax.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::Syntax;
use crate::files::Escaped;
use crate::geometry::rounded;

/// The key of a list of XML texts, which are written as they are. So is text among properties.
pub const VERBATIM: &str = "<xml>";

/// A tileset or a layer.
pub struct Element<'a> {
    /// Its tag in XML.
    pub tag: &'static str,
    /// A JSON object of all but its members.
    pub fields: Value,
    /// Its tiles or objects. They are made as they are written, since there may be millions.
    pub members: Box<dyn Iterator<Item = Value> + 'a>,
}

/// A tileset or a layer that is added to a map.
pub enum Addition<'a> {
    New(Element<'a>),
    /// As it stands in another map.
    Copied(String),
}

/// A custom property, typed by its value.
pub fn property(name: &str, value: impl Into<Value>) -> Value {
    let value = value.into();
    let kind = match value {
        Value::Bool(_) => "bool",
        Value::Number(_) if value.is_f64() => "float",
        Value::Number(_) => "int",
        _ => "string",
    };
    json!({ "name": name, "type": kind, "value": value })
}

/// A number to four decimals, without those that it does not need.
pub fn short(number: f64) -> Value {
    let number = rounded(number, 1e4);
    if number.fract() == 0.0 {
        (number as i64).into()
    } else {
        number.into()
    }
}

/// The fields of both JSON objects; the second's where both have one.
pub fn joined(mut first: Value, second: Value) -> Value {
    if let (Value::Object(first), Value::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
}

impl Element<'_> {
    /// `line` starts a new line at the element's own indentation.
    pub(super) fn write(self, syntax: Syntax, line: &str, out: &mut dyn Write) -> io::Result<()> {
        match syntax {
            Syntax::Xml => self.write_xml(line, out),
            Syntax::Json => self.write_json(line, out),
        }
    }

    fn write_xml(self, line: &str, out: &mut dyn Write) -> io::Result<()> {
        let tag = self.tag;
        let member_tag = if tag == "tileset" { "tile" } else { "object" };
        let inner = format!("{line} ");
        let fields = self.fields.as_object().cloned().unwrap_or_default();
        write!(out, "<{tag}{}>", attributes(tag, &fields))?;
        out.write_all(children(&fields, &inner).as_bytes())?;
        for member in self.members {
            out.write_all(xml(member_tag, &member, &inner).as_bytes())?;
        }
        write!(out, "{line}</{tag}>")
    }

    fn write_json(self, line: &str, out: &mut dyn Write) -> io::Result<()> {
        let list = if self.tag == "tileset" {
            "tiles"
        } else {
            "objects"
        };
        let fields = self.fields.to_string();
        let unclosed = fields.strip_suffix('}').unwrap_or_default();
        write!(out, "{unclosed},\"{list}\":[")?;
        for (index, member) in self.members.enumerate() {
            let comma = if index == 0 { "" } else { "," };
            write!(out, "{comma}{line} {member}")?;
        }
        write!(out, "{line}]}}")
    }
}

/// A [`property`] as it is written.
pub(super) fn property_text(property: &Value, syntax: Syntax) -> String {
    match syntax {
        Syntax::Xml => xml("property", property, ""),
        Syntax::Json => property.to_string(),
    }
}

/// The text of a map with these fields, and no tilesets or layers.
pub fn empty_map(syntax: Syntax, fields: &Value) -> String {
    let Value::Object(fields) = fields else {
        return String::new();
    };
    if syntax == Syntax::Xml {
        let attributes = attributes("map", fields);
        return format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map{attributes}>\n</map>\n");
    }
    let members: String = fields
        .iter()
        .map(|(name, value)| format!("\n \"{name}\":{value},"))
        .collect();
    format!("{{\n \"type\":\"map\",{members}\n \"tilesets\":[\n ],\n \"layers\":[\n ]\n}}\n")
}

/// A JSON object as an XML element on a new line; nothing for any other value.
fn xml(tag: &str, fields: &Value, line: &str) -> String {
    let Value::Object(fields) = fields else {
        return String::new();
    };
    let attributes = attributes(tag, fields);
    let children = children(fields, &format!("{line} "));
    if children.is_empty() {
        format!("{line}<{tag}{attributes}/>")
    } else {
        format!("{line}<{tag}{attributes}>{children}{line}</{tag}>")
    }
}

fn attributes(tag: &str, fields: &Map<String, Value>) -> String {
    let mut written = String::new();
    for (name, value) in fields {
        if let Some(text) = attribute_text(tag, name, value) {
            written += &format!(" {name}=\"{text}\"");
        }
    }
    written
}

/// A field as the value of an attribute; none if XML leaves it out or has a child for it.
fn attribute_text(tag: &str, name: &str, value: &Value) -> Option<String> {
    match (tag, name, value) {
        ("objectgroup", "type", _) | ("tile", "image" | "imagewidth" | "imageheight", _) => None,
        (_, "ellipse", _) | (_, _, Value::Array(_) | Value::Object(_)) => None,
        // These go without saying in XML, but Tiled hides what lacks them in JSON.
        (_, "visible", Value::Bool(true)) => None,
        (_, "opacity", _) if *value == 1 => None,
        (_, "rotation", _) if *value == 0 => None,
        ("property", "type", _) if *value == "string" => None,
        (_, _, Value::Bool(flag)) if tag != "property" => Some(u8::from(*flag).to_string()),
        (_, _, Value::String(text)) => Some(Escaped(text).to_string()),
        _ => Some(value.to_string()),
    }
}

/// The fields that XML has as child elements.
fn children(fields: &Map<String, Value>, line: &str) -> String {
    let mut written = String::new();
    for (name, value) in fields {
        written += &match (name.as_str(), value) {
            ("properties", Value::Array(properties)) => {
                let properties = each_as_xml("property", properties, &format!("{line} "));
                format!("{line}<properties>{properties}{line}</properties>")
            }
            ("objects", Value::Array(objects)) => each_as_xml("object", objects, line),
            (VERBATIM, Value::Array(texts)) => each_as_xml(name, texts, line),
            ("polygon", Value::Array(points)) => {
                let points: Vec<_> = points
                    .iter()
                    .map(|point| format!("{},{}", point["x"], point["y"]))
                    .collect();
                xml(name, &json!({ "points": points.join(" ") }), line)
            }
            ("ellipse", _) => xml(name, &json!({}), line),
            ("image", _) => {
                let (width, height) = (&fields["imagewidth"], &fields["imageheight"]);
                let image = json!({ "source": value, "width": width, "height": height });
                xml(name, &image, line)
            }
            _ => xml(name, value, line),
        };
    }
    written
}

fn each_as_xml(tag: &str, list: &[Value], line: &str) -> String {
    let members = list.iter().map(|member| match member {
        Value::String(verbatim) => format!("{line}{verbatim}"),
        fields => xml(tag, fields, line),
    });
    members.collect()
}
