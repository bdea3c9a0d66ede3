//! What beans adds to a map, described once in the vocabulary of JSON and written in either syntax.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::Syntax;
use crate::files::Escaped;
use crate::geometry::rounded;

/// A tileset or a layer.
pub struct Element<'a> {
    /// Its tag in XML.
    pub tag: &'static str,
    /// A JSON object of all but its members.
    pub fields: Value,
    /// Its tiles or objects. They are made as they are written, since there may be millions.
    pub members: Box<dyn Iterator<Item = Value> + 'a>,
}

/// A custom property, typed by its value.
pub fn property(name: &str, value: impl Into<Value>) -> Value {
    let value = value.into();
    let kind = match value {
        Value::Bool(_) => "bool",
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

impl Element<'_> {
    /// `line` starts a new line at the element's own indentation.
    pub(super) fn write(self, syntax: Syntax, line: &str, out: &mut dyn Write) -> io::Result<()> {
        let (list, member) = if self.tag == "tileset" {
            ("tiles", "tile")
        } else {
            ("objects", "object")
        };
        let inner = format!("{line} ");
        if syntax == Syntax::Xml {
            let fields = self.fields.as_object().cloned().unwrap_or_default();
            write!(
                out,
                "<{}{}>{}",
                self.tag,
                attributes(self.tag, &fields),
                children(&fields, &inner)
            )?;
            for fields in self.members {
                out.write_all(xml(member, &fields, &inner).as_bytes())?;
            }
            return write!(out, "{line}</{}>", self.tag);
        }
        let fields = self.fields.to_string();
        write!(
            out,
            "{},\"{list}\":[",
            fields.strip_suffix('}').unwrap_or_default()
        )?;
        for (index, fields) in self.members.enumerate() {
            write!(out, "{}{inner}{fields}", if index == 0 { "" } else { "," })?;
        }
        write!(out, "{line}]}}")
    }
}

/// The text of a map with these fields, and no tilesets or layers.
pub(super) fn empty_map(syntax: Syntax, fields: &Value) -> String {
    let Value::Object(members) = fields else {
        return String::new();
    };
    if syntax == Syntax::Xml {
        return format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map{}>\n</map>\n",
            attributes("map", members)
        );
    }
    let members: String = members
        .iter()
        .map(|(name, value)| format!("\n \"{name}\":{value},"))
        .collect();
    format!("{{\n \"type\":\"map\",{members}\n \"tilesets\":[\n ],\n \"layers\":[\n ]\n}}\n")
}

fn xml(tag: &str, fields: &Value, line: &str) -> String {
    let Value::Object(fields) = fields else {
        return String::new();
    };
    let (attributes, children) = (
        attributes(tag, fields),
        children(fields, &format!("{line} ")),
    );
    if children.is_empty() {
        format!("{line}<{tag}{attributes}/>")
    } else {
        format!("{line}<{tag}{attributes}>{children}{line}</{tag}>")
    }
}

fn attributes(tag: &str, fields: &Map<String, Value>) -> String {
    let attribute = |(name, value): (&String, &Value)| {
        let text = match (tag, name.as_str(), value) {
            ("objectgroup", "type", _) | ("tile", "image" | "imagewidth" | "imageheight", _) => {
                return None;
            }
            (_, "ellipse", _) | (_, _, Value::Array(_) | Value::Object(_)) => return None,
            // These go without saying in XML, but Tiled hides what lacks them in JSON.
            (_, "visible", Value::Bool(true)) => return None,
            (_, "opacity", _) if *value == 1 => return None,
            (_, "rotation", _) if *value == 0 => return None,
            ("property", "type", _) if *value == "string" => return None,
            (_, _, Value::Bool(flag)) if tag != "property" => u8::from(*flag).to_string(),
            (_, _, Value::String(text)) => Escaped(text).to_string(),
            _ => value.to_string(),
        };
        Some(format!(" {name}=\"{text}\""))
    };
    fields.iter().filter_map(attribute).collect()
}

fn children(fields: &Map<String, Value>, line: &str) -> String {
    let child = |(name, value): (&String, &Value)| match (name.as_str(), value) {
        ("properties", Value::Array(properties)) => {
            let inner = format!("{line} ");
            let properties: String = properties
                .iter()
                .map(|property| xml("property", property, &inner))
                .collect();
            format!("{line}<properties>{properties}{line}</properties>")
        }
        ("objects", Value::Array(objects)) => objects
            .iter()
            .map(|object| xml("object", object, line))
            .collect(),
        ("polygon", Value::Array(points)) => {
            let points: Vec<_> = points
                .iter()
                .map(|point| format!("{},{}", point["x"], point["y"]))
                .collect();
            xml(name, &json!({ "points": points.join(" ") }), line)
        }
        ("ellipse", _) => xml(name, &json!({}), line),
        ("image", _) => xml(
            name,
            &json!({ "source": value, "width": fields["imagewidth"], "height": fields["imageheight"] }),
            line,
        ),
        _ => xml(name, value, line),
    };
    fields.iter().map(child).collect()
}
