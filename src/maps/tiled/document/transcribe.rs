//! Copying parts of one map into another, which may have another syntax and folder. Within one
//! syntax all is copied, known or not.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::json::LISTS;
use super::node::{Attribute, Node, WRAPPERS};
use super::{Syntax, VERBATIM};
use crate::files::Escaped;

/// The attributes that are text, even if they read as a number.
const TEXTS: [&str; 8] = [
    "name",
    "type",
    "class",
    "propertytype",
    "color",
    "tintcolor",
    "fontfamily",
    "template",
];
/// The attributes that are 0 or 1 in XML, and false or true in JSON.
const SWITCHES: [&str; 12] = [
    "visible",
    "locked",
    "wrap",
    "bold",
    "italic",
    "underline",
    "strikeout",
    "kerning",
    "hflip",
    "vflip",
    "rotate",
    "preferuntransformed",
];

/// The file that parts are copied into.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub syntax: Syntax,
    pub folder: &'a Path,
}

impl Target<'_> {
    /// An attribute of `node`, as a field of an [`Element`](super::Element).
    pub fn attribute(&self, node: &Node, attribute: &Attribute) -> Value {
        match self.syntax {
            Syntax::Xml => self.xml_value(node, attribute).into(),
            Syntax::Json => self.json_value(node, attribute),
        }
    }

    /// Whether this syntax can have an attribute of this name.
    pub fn allows(&self, name: &str) -> bool {
        self.syntax == Syntax::Json || is_xml_name(name)
    }

    /// Adds a part, such as a property or a group of shapes, to the fields of an element.
    pub fn add_part(&self, fields: &mut Map<String, Value>, part: &Node) {
        match (self.syntax, &*part.tag) {
            (Syntax::Json, _) => self.add_json(fields, part),
            (Syntax::Xml, "property") => push(fields, "properties", self.xml(part).into()),
            (Syntax::Xml, _) => self.add_xml(fields, part),
        }
    }

    /// The frames of an animation, for one, come singly but share a wrapper.
    fn add_xml(&self, fields: &mut Map<String, Value>, part: &Node) {
        if !fields.contains_key(VERBATIM) {
            fields.insert(VERBATIM.into(), json!([""]));
        }
        if let Some(Value::String(text)) = fields[VERBATIM].get_mut(0) {
            self.append_xml(text, part);
        }
    }

    /// Writes a part after its siblings, within the wrapper that it needs.
    fn append_xml(&self, siblings: &mut String, part: &Node) {
        let Some((wrapper, _)) = WRAPPERS.iter().find(|(_, member)| part.tag == *member) else {
            siblings.push_str(&self.xml(part));
            return;
        };
        let end_tag = format!("</{wrapper}>");
        match siblings.strip_suffix(&end_tag) {
            Some(open) => siblings.truncate(open.len()),
            None => siblings.push_str(&format!("<{wrapper}>")),
        }
        siblings.push_str(&self.xml(part));
        siblings.push_str(&end_tag);
    }

    fn xml(&self, node: &Node) -> String {
        let mut attributes = String::new();
        if let Some(kind) = type_of_json_member(node) {
            attributes += &format!(" type=\"{kind}\"");
        }
        for attribute in node.plain_attributes() {
            let is_json_kind = node.tag == "objectgroup" && attribute.value == "objectgroup";
            if is_xml_name(&attribute.name) && !is_json_kind {
                let value = self.xml_value(node, attribute);
                attributes += &format!(" {}=\"{}\"", attribute.name, Escaped(&value));
            }
        }
        let mut content = String::new();
        if node.children.is_empty() || !node.text.trim().is_empty() {
            content = Escaped(&node.text).to_string();
        }
        for child in &node.children {
            match Syntax::of(node.file) {
                Syntax::Xml => content += &self.xml(child),
                Syntax::Json => self.append_xml(&mut content, child),
            }
        }
        match (&node.tag, content.as_str()) {
            (tag, "") => format!("<{tag}{attributes}/>"),
            (tag, _) => format!("<{tag}{attributes}>{content}</{tag}>"),
        }
    }

    fn xml_value(&self, node: &Node, attribute: &Attribute) -> String {
        if let Some(path) = self.path(node, attribute) {
            return path;
        }
        match (&*attribute.name, node.written(attribute)) {
            ("value", _) => attribute.value.to_string(),
            (_, "true") => "1".into(),
            (_, "false") => "0".into(),
            ("wangid", _) => attribute.value.split_whitespace().collect(),
            _ => attribute.value.to_string(),
        }
    }

    fn add_json(&self, fields: &mut Map<String, Value>, part: &Node) {
        let tag = &*part.tag;
        if let Some((list, _)) = LISTS.iter().find(|(_, member)| *member == tag) {
            return push(fields, list, self.json(part));
        }
        let value = match tag {
            "ellipse" | "point" | "capsule" => true.into(),
            "polygon" | "polyline" => json_points(part.get("points").unwrap_or_default()),
            _ => self.json(part),
        };
        fields.insert(tag.into(), value);
    }

    fn json(&self, node: &Node) -> Value {
        let mut fields = match &*node.tag {
            "property" | "item" => json!({ "type": "string", "value": self.json_content(node) }),
            // Tiled hides what does not say that it is visible.
            "objectgroup" => {
                json!({ "type": "objectgroup", "visible": true, "opacity": 1, "objects": [] })
            }
            "object" => json!({ "visible": true }),
            _ if node.tag == "text" || !node.text.trim().is_empty() => json!({ "text": node.text }),
            _ => json!({}),
        };
        if let Value::Object(fields) = &mut fields {
            for attribute in node.plain_attributes() {
                fields.insert(attribute.name.to_string(), self.json_value(node, attribute));
            }
            if !matches!(&*node.tag, "property" | "item") {
                for part in node.parts() {
                    self.add_json(fields, part);
                }
            }
        }
        fields
    }

    /// The value of a property that has none as an attribute: a class, a list or lines of text.
    fn json_content(&self, property: &Node) -> Value {
        match property.get("type").or(type_of_json_member(property)) {
            Some("class") => {
                let members = property.all("property").map(|member| {
                    (
                        member.name().unwrap_or_default(),
                        self.json(member)["value"].take(),
                    )
                });
                Value::Object(members.collect())
            }
            Some("list") => property.all("item").map(|item| self.json(item)).collect(),
            _ => (*property.text).into(),
        }
    }

    fn json_value(&self, node: &Node, attribute: &Attribute) -> Value {
        if let Some(path) = self.path(node, attribute) {
            return path.into();
        }
        let text = &*attribute.value;
        let json = match &*attribute.name {
            _ if Syntax::of(node.file) == Syntax::Json => node.written(attribute),
            "value" if !matches!(node.get("type"), Some("int" | "float" | "bool" | "object")) => "",
            "wangid" => &format!("[{text}]"),
            name if SWITCHES.contains(&name) => return node.is_set(name).into(),
            name if TEXTS.contains(&name) => "",
            _ => text,
        };
        serde_json::from_str(json).unwrap_or_else(|_| text.into())
    }

    /// The attribute as seen from the target's folder, if it is a relative path.
    fn path(&self, node: &Node, attribute: &Attribute) -> Option<String> {
        node.link().filter(|link| link.name == attribute.name)?;
        node.link_from(self.folder)
    }
}

/// In JSON the members of a class have no type but that of their value. None for text.
fn type_of_json_member(node: &Node) -> Option<&'static str> {
    if node.tag != "property" || node.get("type").is_some() || Syntax::of(node.file) == Syntax::Xml
    {
        return None;
    }
    let Some(value) = node.attribute("value") else {
        return Some("class");
    };
    match node.written(value) {
        "true" | "false" => Some("bool"),
        list if list.starts_with('[') => Some("list"),
        number if number.parse::<i64>().is_ok() => Some("int"),
        number if number.parse::<f64>().is_ok() => Some("float"),
        _ => None,
    }
}

fn json_points(text: &str) -> Value {
    let pairs = text
        .split_whitespace()
        .filter_map(|pair| pair.split_once(','));
    let points = pairs.map(|(x, y)| {
        let [x, y] = [x, y].map(|number| number.parse().unwrap_or(0.0));
        json!({ "x": x, "y": y })
    });
    points.collect()
}

fn is_xml_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "_-.".contains(c))
}

fn push(fields: &mut Map<String, Value>, list: &str, value: Value) {
    if let Value::Array(list) = fields.entry(list).or_insert(json!([])) {
        list.push(value);
    }
}
