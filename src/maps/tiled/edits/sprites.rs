//! Edits to the objects on the sprites' layer.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Custom;
use super::findings::{Expected, Findings, UNDO};
use crate::layout::Properties;
use crate::maps::edit::Survival;
use crate::maps::shown::ShownSprite;
use crate::maps::tiled::compare::plain_text;
use crate::maps::tiled::document::{Node, property, whole};
use crate::maps::tiled::generated::{Record, SpriteObject};
use crate::maps::tiled::model::Borrowed;
use crate::maps::tiled::model::marks::{COUNT, FREE, MARK, PINNED, SPRITES, ZONES};

/// A box whose size is further than this fraction from that of its pose was stretched unevenly.
const STRETCH_TOLERANCE: f64 = 1e-3;

/// A sprite's object, with what the user has made of it.
pub struct KeptSprite<'m> {
    pub object: SpriteObject<'m>,
    pub custom: Custom,
    /// The properties that the user has set or removed, which its layer's do not replace.
    pub own_properties: BTreeSet<String>,
    /// Whether a property of some other object points at it.
    pub is_referenced: bool,
}

impl<'m> Findings<'m> {
    /// The objects that show sprites, from the back. `root` is the map's tree.
    pub fn sprites(&mut self, root: &Node) -> Vec<KeptSprite<'m>> {
        let Some(layer) = self.map.layer_with_role(SPRITES) else {
            return Vec::new();
        };
        let referenced = referenced_ids(root);
        let stored_layers = self
            .map
            .stored_setup()
            .map_or_else(Vec::new, |setup| setup.layers);
        let nodes = root
            .at(layer.start)
            .into_iter()
            .flat_map(|node| node.all("object"));
        let mut sprites = Vec::new();
        for (object, node) in layer.objects().iter().zip(nodes) {
            let id = object.id;
            let Some(object) = SpriteObject::read(object, layer, self.map.origin()) else {
                let description = format!(
                    "object {id} on the layer `{}` was not put there by beans",
                    layer.name
                );
                self.note(
                    Survival::Never("move it to a layer of your own"),
                    description,
                );
                continue;
            };
            if let Some(home) = object.tile.tileset.dressing()
                && Some(home) != layer.dressing()
            {
                let description = format!(
                    "object {id} on the layer `{}` belongs to the layer `{home}`",
                    layer.name
                );
                let remedy = "move it back, or to a layer of your own";
                self.note(Survival::Never(remedy), description);
                continue;
            }
            let is_referenced = referenced.contains(&id);
            if is_referenced {
                self.note(Survival::Kept, format!("a property refers to object {id}"));
            }
            let stored = stored_layers
                .iter()
                .find(|layer| layer.name == written_sprite(&object).layer);
            let given = stored.map(|layer| &layer.properties);
            let (intact, own_properties) = self.passed_on(&object, node, given);
            let mut custom = self.fields(&object, node, &intact);
            self.pose(&object, node, &mut custom);
            self.computed_properties(&object);
            sprites.push(KeptSprite {
                object,
                custom,
                own_properties,
                is_referenced,
            });
        }
        let count = originals(&sprites).count();
        let written = layer.properties.get(COUNT).and_then(whole);
        if written.is_none_or(|written: usize| written != count) {
            self.note(Survival::Kept, "sprites were deleted".into());
        }
        if sprites
            .iter()
            .filter(|sprite| sprite.object.record.is_some())
            .count()
            > count
        {
            self.note(Survival::Kept, "sprites were copied".into());
        }
        sprites
    }

    /// Whether the user has raised or lowered any of the sprites.
    pub fn order(&mut self, sprites: &[KeptSprite]) -> bool {
        let is_as_written = match &self.baseline {
            Some(baseline) => originals(sprites).is_sorted_by_key(|(object, record)| {
                baseline.drawing_order(&written_sprite(object).layer, &record)
            }),
            // beans 1.0 numbered them from the back.
            None => originals(sprites).is_sorted_by_key(|(object, _)| object.object.id),
        };
        if !is_as_written {
            self.note(
                Survival::Kept,
                "the order of the sprites was changed".into(),
            );
        }
        !is_as_written
    }

    /// Of the properties that its layer has `given` an object, those that are intact; and the names
    /// of all others that it has, or has lost.
    fn passed_on<'p>(
        &mut self,
        object: &SpriteObject,
        node: &Node,
        given: Option<&'p Properties>,
    ) -> (Vec<&'p str>, BTreeSet<String>) {
        let mut own: BTreeSet<String> = node.all("property").filter_map(Node::name).collect();
        let mut intact = Vec::new();
        for (name, value) in given.into_iter().flatten() {
            match node.property(name) {
                Some(found) if has_value(found, value) => {
                    own.remove(name);
                    intact.push(name.as_str());
                }
                None if object.record.is_some() => {
                    own.insert(name.clone());
                    let id = object.object.id;
                    self.note(
                        Survival::Kept,
                        format!("object {id} has lost the property `{name}`"),
                    );
                }
                _ => {}
            }
        }
        own.retain(|name| ![MARK, PINNED, FREE, ZONES].contains(&name.as_str()));
        (intact, own)
    }

    fn fields(&mut self, object: &SpriteObject, node: &Node, passed_on: &[&str]) -> Custom {
        let written = written_sprite(object);
        let mut name = written.sprite.as_str();
        let mut class = written.layer.as_str();
        // An object that was made from the tileset starts without either.
        if object.record.is_none() && object.object.given_name().is_none() {
            name = "";
        }
        // A borrowed tile has a class of its own.
        let is_borrowed = object
            .record
            .is_some_and(|record| record.tile >= Borrowed::FIRST_NUMBER);
        if is_borrowed || (object.record.is_none() && object.object.class.is_none()) {
            class = "";
        }
        let expected = Expected {
            settings: &[("name", name), ("class", class)],
            variable: &["id", "gid", "x", "y", "width", "height", "rotation"],
            properties: &[&[MARK, PINNED, FREE, ZONES], passed_on].concat(),
            parts: &[],
        };
        self.inspect(
            node,
            &expected,
            &format_args!("object {}", object.object.id),
        )
    }

    fn pose(&mut self, object: &SpriteObject, node: &Node, custom: &mut Custom) {
        let id = object.object.id;
        if object.tile.gid.is_transposed() {
            self.note(UNDO, format!("object {id} is flipped diagonally"));
        }
        if !object.is_moved {
            return;
        }
        self.note(Survival::Kept, format!("object {id} was moved or added"));
        // A pose has one scale, so an uneven stretch lives on in the object's own numbers.
        let size = object.object.shape.size;
        let even = object.sprite.size() * object.pose.scale;
        if size.length() > 0.0 && size.distance(even) > STRETCH_TOLERANCE * even.length() {
            for name in ["x", "y", "width", "height"] {
                custom.set(node, name, self.target);
            }
        }
    }

    /// Notes changes to `pinned` and `zones`.
    fn computed_properties(&mut self, object: &SpriteObject) {
        let Some(baseline) = &self.baseline else {
            return;
        };
        let (id, properties) = (object.object.id, &object.object.properties);
        let index = object.record.map(|record| record.index);
        let was_pinned = index.is_some_and(|index| baseline.pins.contains(&index));
        let zones = index.map_or("", |index| baseline.zones_of(index));
        let found = plain_text(properties.get(ZONES).unwrap_or_default());
        let renewed = baseline.renewed_zones.iter().map(String::as_str);
        let has_its_zones = renewed.chain([zones]).any(|list| plain_text(list) == found);
        if object.pinned && !object.is_moved && !was_pinned {
            self.note(Survival::Kept, format!("object {id} was pinned"));
        }
        if !has_its_zones {
            let remedy = "beans works that property out, so give yours another name";
            self.note(
                Survival::Never(remedy),
                format!("the `{ZONES}` of object {id} were changed"),
            );
        }
    }
}

/// Whether a property has the type and the value that it was written with.
fn has_value(found: &Node, value: &Value) -> bool {
    let text = found.get("value").unwrap_or(&found.text);
    property("", value.clone())["type"] == found.get("type").unwrap_or("string")
        && match value {
            Value::String(own) => plain_text(own) == plain_text(text),
            Value::Number(own) => text.parse().ok() == own.as_f64(),
            _ => text.parse().ok() == value.as_bool(),
        }
}

/// The sprite that an object was written for. The user may have given it another tile since.
fn written_sprite<'m>(object: &SpriteObject<'m>) -> &'m ShownSprite {
    let tile = object
        .record
        .and_then(|record| object.tile.tileset.tiles.get(&record.tile));
    tile.and_then(|tile| tile.sprite.as_ref())
        .unwrap_or(object.sprite)
}

/// The objects that beans wrote, without the copies that Tiled has put after them.
fn originals<'s, 'm>(
    sprites: &'s [KeptSprite<'m>],
) -> impl Iterator<Item = (&'s SpriteObject<'m>, Record)> {
    let mut seen = BTreeSet::new();
    sprites.iter().filter_map(move |KeptSprite { object, .. }| {
        let record = object.record?;
        seen.insert(record.identity()).then_some((object, record))
    })
}

/// The ids that the properties within `node` point at. Those in a tileset are of its own shapes.
pub fn referenced_ids(node: &Node) -> BTreeSet<u32> {
    let mut ids = BTreeSet::new();
    let mut waiting = vec![node];
    while let Some(node) = waiting.pop() {
        if ["property", "item"].contains(&&*node.tag)
            && node.get("type") == Some("object")
            && let Some(id @ 1..) = node.get("value").and_then(whole)
        {
            ids.insert(id);
        }
        waiting.extend(node.children.iter().filter(|child| child.tag != "tileset"));
    }
    ids
}
