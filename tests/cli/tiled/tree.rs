//! A map in either syntax as one JSON value that tests can edit and save.
//!
//! An XML element is an object of its attributes, with [`TAG`], [`TEXT`] and [`CHILDREN`].

use serde_json::{Value, json};

use crate::support::Folder;

pub const TAG: &str = "#tag";
pub const TEXT: &str = "#text";
pub const CHILDREN: &str = "#children";

pub fn load(folder: &Folder, name: &str) -> Value {
    let text = folder.text(name);
    if text.starts_with('{') {
        return serde_json::from_str(&text).unwrap();
    }
    from_xml(roxmltree::Document::parse(&text).unwrap().root_element())
}

/// As an editor would, with other spacing and without comments.
pub fn save(folder: &Folder, name: &str, map: &Value) {
    match map.get(TAG) {
        Some(_) => folder.write(name, to_xml(map)),
        None => folder.write(name, serde_json::to_string_pretty(map).unwrap()),
    }
}

fn from_xml(node: roxmltree::Node) -> Value {
    let mut element = json!({ TAG: node.tag_name().name() });
    for attribute in node.attributes() {
        element[attribute.name()] = attribute.value().into();
    }
    if let Some(text) = node.text().filter(|text| !text.trim().is_empty()) {
        element[TEXT] = text.into();
    }
    element[CHILDREN] = node
        .children()
        .filter(|child| child.is_element())
        .map(from_xml)
        .collect();
    element
}

fn to_xml(element: &Value) -> String {
    let tag = element[TAG].as_str().unwrap();
    let mut xml = format!("<{tag}");
    for (name, value) in element.as_object().unwrap() {
        if !name.starts_with('#') {
            xml += &format!(" {name}=\"{}\"", escaped(value));
        }
    }
    xml += ">";
    if let Some(text) = element.get(TEXT) {
        xml += &escaped(text);
    }
    for child in element[CHILDREN].as_array().into_iter().flatten() {
        xml += &to_xml(child);
    }
    xml + &format!("</{tag}>")
}

fn escaped(value: &Value) -> String {
    let mut text = text_of(value);
    for special in ['&', '<', '"', '\n'] {
        text = text.replace(special, &format!("&#{};", u32::from(special)));
    }
    text
}

/// A value without the quotes of a string.
pub fn text_of(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), String::from)
}
