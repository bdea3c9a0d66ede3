//! The custom properties of a layer, an object or a tile.

use crate::files::composed;
use crate::maps::tiled::document::Node;

/// Names and values as text. A member of a class is named `property.member`.
#[derive(Clone, Debug, Default)]
pub struct Properties(Vec<(String, String)>);

impl Properties {
    pub fn of(node: &Node) -> Self {
        let mut all = Vec::new();
        for property in node.all("property") {
            let name = property.name().unwrap_or_default();
            let members = Self::of(property).0;
            if members.is_empty() {
                // XML keeps a value of several lines as text.
                all.push((
                    name,
                    composed(property.get("value").unwrap_or(&property.text)),
                ));
            } else {
                all.extend(
                    members
                        .into_iter()
                        .map(|(member, value)| (format!("{name}.{member}"), value)),
                );
            }
        }
        all.shrink_to_fit();
        Self(all)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter()
            .find(|(other, _)| *other == name)
            .map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
    }
}
