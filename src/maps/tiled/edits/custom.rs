//! What a user has changed on one generated element, ready to be put on its successor.

use serde_json::{Map, Value};

use crate::maps::tiled::document::{Node, Target};

/// Fields that replace the generated ones, or remove them if they are null. Properties are added.
#[derive(Clone, Default)]
pub struct Custom(Map<String, Value>);

impl Custom {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes over a setting of `node`, or the fact that it has none of that name.
    pub fn set(&mut self, node: &Node, name: &str, target: Target) {
        // What Tiled 1.9 calls `class` on an object or a tile, every other version calls `type`.
        let is_type = name == "class" && ["object", "tile"].contains(&&*node.tag);
        let (key, value) = match (name, node.attribute(name)) {
            _ if is_type => ("type", node.class().unwrap_or_default().into()),
            (_, Some(attribute)) => (name, target.attribute(node, attribute)),
            ("name", None) => (name, "".into()),
            ("visible", None) => (name, true.into()),
            ("draworder", None) => (name, "topdown".into()),
            (_, None) => (name, Value::Null),
        };
        if target.allows(key) {
            self.0.insert(key.into(), value);
        }
    }

    /// Takes over a property or another child.
    pub fn add(&mut self, part: &Node, target: Target) {
        target.add_part(&mut self.0, part);
    }

    /// Drops a generated child, unless one that was added has already taken its key.
    pub fn remove_generated(&mut self, tag: &str) {
        self.0.entry(tag).or_insert(Value::Null);
    }

    pub fn apply(&self, mut element: Value) -> Value {
        let Value::Object(fields) = &mut element else {
            return element;
        };
        for (key, value) in &self.0 {
            match (fields.get_mut(key), value) {
                (_, Value::Null) => drop(fields.shift_remove(key)),
                (Some(Value::Array(generated)), Value::Array(added)) => {
                    generated.extend_from_slice(added)
                }
                _ => drop(fields.insert(key.clone(), value.clone())),
            }
        }
        element
    }
}
