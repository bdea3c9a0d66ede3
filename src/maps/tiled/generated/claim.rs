//! Empty layers that the user has made for sprites to go into.

use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::maps::tiled::document::{Edits, property};
use crate::maps::tiled::model::marks::{INTO, MARK, SPRITES};
use crate::maps::tiled::model::{Content, Layer, Map};

impl Map {
    /// The map with each empty object layer of one of these names marked as that dressing's.
    pub(in crate::maps) fn with_layers_claimed(&self, names: &[&str]) -> Result<Self> {
        let namesakes = names.iter().filter_map(|name| self.namesake(name));
        let free: Vec<_> = namesakes.filter(|layer| self.is_free(layer)).collect();
        if free.is_empty() {
            return Ok(self.clone());
        }
        let root = self.tree()?;
        let mut edits = Edits::new(&self.file);
        for layer in free {
            let marks = [property(MARK, SPRITES), property(INTO, &*layer.name)];
            if let Some(node) = root.at(layer.start) {
                edits.add_properties(node, &marks);
            }
        }
        Self::parse(edits.into_text(self.path()), &self.files)
    }

    /// Refuses a dressing whose name is that of a layer with something of the user's on it.
    pub(in crate::maps) fn check_claim(&self, name: &str) -> Result<()> {
        match self.namesake(name) {
            Some(layer) if !self.is_free(layer) => Err(Error::content(
                self.path(),
                format!(
                    "the layer `{name}` is yours, and a run replaces the layer that it writes; \
                     `into` takes a new name, or an object layer with no objects, properties or offset"
                ),
            )),
            _ => Ok(()),
        }
    }

    /// The user's layer that has the name of a dressing which the map does not have yet.
    fn namesake(&self, name: &str) -> Option<&Layer> {
        if name == MARK || self.dressings().contains(&name) {
            return None;
        }
        self.user_layers().filter(|layer| layer.name == name).last()
    }

    fn is_free(&self, layer: &Layer) -> bool {
        let inherited = layer.group.map(|group| self.layers[group].offset);
        matches!(&layer.content, Content::Objects(objects) if objects.is_empty())
            && layer.properties.iter().next().is_none()
            && layer.offset == inherited.unwrap_or(Point::ZERO)
    }
}
