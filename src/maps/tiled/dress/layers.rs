//! The generated layers, each with the id and the edits that it had before.

use serde_json::{Value, json};

use super::ids::Ids;
use super::stacking::Stacking;
use crate::geometry::Point;
use crate::maps::tiled::document::{Element, property, short};
use crate::maps::tiled::edits::HandEdits;
use crate::maps::tiled::generated::shapes;
use crate::maps::tiled::model::Map;
use crate::maps::tiled::model::marks::{BACKGROUND, COUNT, INTO, MARK, SPRITES};

/// Makes the layers for one map.
pub struct Layers<'a> {
    pub map: &'a Map,
    pub stacking: &'a Stacking,
    /// The generated part of `map`, whose layers pass on their style.
    pub replaced: Option<&'a HandEdits<'a>>,
    /// That of the kept map, whose layers pass on everything.
    pub kept: Option<&'a HandEdits<'a>>,
    pub ids: Ids,
}

impl Layers<'_> {
    /// How far the user has shifted a layer on the map.
    pub fn offset(&self, role: &str) -> Point {
        let layer = self.kept.and_then(|kept| kept.layers.get(role));
        layer.map_or(Point::ZERO, |layer| layer.offset)
    }

    /// A layer of the scene's shapes or of its background.
    pub fn of_shapes(
        &mut self,
        role: &str,
        objects: Vec<Value>,
        object_ids: &mut Ids,
    ) -> Element<'static> {
        let earlier = self.kept.and_then(|kept| kept.map.layer_with_role(role));
        let mut earlier = earlier.into_iter().flat_map(|layer| layer.objects());
        let mut members = Vec::new();
        for object in objects {
            let id = object_ids.assign(earlier.next().map(|object| object.id));
            members.push(shapes::numbered(id, object));
        }
        self.layer(role, Vec::new(), members.len(), members.into_iter())
    }

    /// `records` are properties beside those that every generated layer has.
    pub fn layer<'e>(
        &mut self,
        role: &str,
        records: Vec<Value>,
        count: usize,
        members: impl Iterator<Item = Value> + 'e,
    ) -> Element<'e> {
        let earlier = self.kept.and_then(|kept| kept.map.layer_with_role(role));
        let name = self.map.dressing();
        let mut properties = vec![property(MARK, role), property(COUNT, count)];
        properties.extend((name != MARK).then(|| property(INTO, name)));
        properties.extend(records);
        let mut fields = json!({
            "id": self.ids.assign(earlier.map(|layer| layer.id)),
            "name": if role == SPRITES { name.into() } else { format!("{name} {role}") },
            "type": "objectgroup",
            "draworder": "index",
            // Shapes are hidden, since Tiled draws them into the pictures that it exports.
            "visible": role == SPRITES || role == BACKGROUND,
            "opacity": 1,
            "x": 0,
            "y": 0,
            "properties": properties,
        });
        let group = self.stacking.slot(role).group;
        let offset =
            self.offset(role) - group.map_or(Point::ZERO, |group| self.map.layers[group].offset);
        if offset != Point::ZERO {
            fields["offsetx"] = short(offset.x);
            fields["offsety"] = short(offset.y);
        }
        if role != SPRITES {
            fields["locked"] = true.into();
        }
        if let Some(layer) = self.replaced.and_then(|replaced| replaced.layers.get(role)) {
            fields = layer.style.apply(fields);
        }
        if let Some(layer) = self.kept.and_then(|kept| kept.layers.get(role)) {
            fields = layer.custom.apply(layer.style.apply(fields));
        }
        Element {
            tag: "objectgroup",
            fields,
            members: Box::new(members),
        }
    }

    /// Names an edit to a kept layer that is not written again.
    pub fn lost_edit(&self) -> Option<String> {
        let (role, _) = self.kept?.layers.iter().find(|(role, layer)| {
            !layer.custom.is_empty()
                && !self
                    .stacking
                    .slots
                    .iter()
                    .any(|(written, _)| written == *role)
        })?;
        Some(format!(
            "the layer `{} {role}` was edited by hand, but the scene has nothing for it any more",
            self.map.dressing()
        ))
    }
}
