//! The custom properties of a layer, an object or a tile, and the defaults of their classes.

use std::collections::BTreeMap;

use crate::files::composed;
use crate::maps::tiled::document::Node;

/// Names and values as text. A member of a class is named `property.member`, and each item of a
/// list is a value of the list's name.
#[derive(Clone, Debug, Default)]
pub struct Properties(Vec<(String, Value)>);

#[derive(Clone, Debug)]
enum Value {
    Text(String),
    /// The class from which the members that are left out take their values.
    Class(String),
}

/// The members of each class, with their default values.
pub type Classes = BTreeMap<String, Properties>;

impl Properties {
    pub fn of(owner: &Node) -> Self {
        let mut properties = Self::default();
        for property in owner.all("property") {
            properties.add(property.name().unwrap_or_default(), property);
        }
        properties.0.shrink_to_fit();
        properties
    }

    /// Adds the value of a property, a member or an item.
    fn add(&mut self, name: String, node: &Node) {
        let before = self.0.len();
        for member in node.all("property") {
            self.add(
                format!("{name}.{}", member.name().unwrap_or_default()),
                member,
            );
        }
        for item in node.all("item") {
            self.add(name.clone(), item);
        }
        let is_plain = self.0.len() == before;
        // Maps and projects spell this differently.
        if let Some(class) = node.get("propertytype").or(node.get("propertyType")) {
            self.0.push((name.clone(), Value::Class(composed(class))));
        }
        if is_plain {
            // XML keeps a value of several lines as text.
            let text = composed(node.get("value").unwrap_or(&node.text));
            self.0.push((name, Value::Text(text)));
        }
    }

    /// The first value that is set under this name.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter()
            .find(|(other, _)| *other == name)
            .map(|(_, value)| value)
    }

    /// Every value that is set under this name; or else, for a member of a class, its default.
    pub fn values<'a>(&'a self, name: &str, classes: &'a Classes) -> Vec<&'a str> {
        let set = self.iter().filter(|(other, _)| *other == name);
        let set: Vec<_> = set.map(|(_, value)| value).collect();
        if !set.is_empty() {
            return set;
        }
        for (property, value) in &self.0 {
            if let Value::Class(class) = value
                && let Some(member) = name
                    .strip_prefix(property)
                    .and_then(|rest| rest.strip_prefix('.'))
                && let Some(defaults) = classes.get(class)
            {
                return defaults.values(member, classes);
            }
        }
        Vec::new()
    }

    /// The names and values that are set.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter_map(|(name, value)| match value {
            Value::Text(text) => Some((name.as_str(), text.as_str())),
            Value::Class(_) => None,
        })
    }
}
