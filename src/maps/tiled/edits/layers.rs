//! Edits to the generated layers themselves, and to the shapes on those that hold no sprites.

use std::collections::BTreeMap;

use super::Custom;
use super::findings::{Expected, Findings};
use crate::error::Result;
use crate::geometry::Point;
use crate::maps::edit::Survival;
use crate::maps::kept::rules_summary;
use crate::maps::tiled::compare::Facts;
use crate::maps::tiled::document::Node;
use crate::maps::tiled::generated::{Slot, shapes};
use crate::maps::tiled::model::Layer;
use crate::maps::tiled::model::marks::{
    BACKGROUND, BASELINE, BORROWED, COPY, COUNT, FINGERPRINT, INTO, MARK, ROLES, RULES, SPRITES,
};

/// The attributes that only say how a layer is shown.
const STYLES: [&str; 9] = [
    "name",
    "class",
    "color",
    "tintcolor",
    "opacity",
    "parallaxx",
    "parallaxy",
    "visible",
    "locked",
];

/// A layer in a group is written with the opposite of the group's offset. What is left of the two
/// after rounding is less than this, in pixels.
const OFFSET_TOLERANCE: f64 = 1e-3;

const EDIT_THE_SCENE: Survival =
    Survival::Never("change the scene instead, or move your shapes to a layer of your own");

/// What the user has made of a generated layer.
#[derive(Default)]
pub struct KeptLayer {
    /// The changes to its [`STYLES`].
    pub style: Custom,
    /// All other changes to its attributes and properties.
    pub custom: Custom,
    /// How far it was shifted on the map, by itself or with its group.
    pub offset: Point,
}

impl Findings<'_> {
    /// The generated layers by role. `root` is the map's tree.
    pub fn layers(&mut self, root: &Node) -> Result<BTreeMap<&'static str, KeptLayer>> {
        let written_shapes = self.written_shapes()?;
        let mut layers = BTreeMap::new();
        for layer in self.map.generated_layers() {
            let role = ROLES.into_iter().find(|&role| layer.role() == Some(role));
            let role = role.filter(|role| !layers.contains_key(role));
            let (Some(role), Some(node)) = (role, root.at(layer.start)) else {
                let remedy = "remove that property to make the layer your own";
                let description =
                    format!("the layer `{}` has the property `{MARK}` too", layer.name);
                self.note(Survival::Never(remedy), description);
                continue;
            };
            layers.insert(role, self.layer(layer, role, node));
            if role != SPRITES {
                self.shapes(layer, node, written_shapes.get(role).copied());
            }
        }
        let written = self
            .baseline
            .iter()
            .flat_map(|baseline| baseline.shapes.keys());
        let deleted: Vec<_> = written
            .filter(|role| !layers.contains_key(role.as_str()))
            .cloned()
            .collect();
        for role in deleted {
            let description = format!("the layer `{} {role}` was deleted", self.map.dressing());
            self.note(Survival::Never("change the scene instead"), description);
        }
        Ok(layers)
    }

    /// Whether the user has chosen where the generated layers are among the others.
    pub fn stacking(&mut self) -> bool {
        let stacking = self.map.stacking();
        let is_by_hand = match &self.baseline {
            Some(baseline) => baseline.stacking != Some(self.map.stacking_checksum(&stacking)),
            None => stacking.iter().any(|&(_, slot)| slot != Slot::default()),
        };
        if is_by_hand {
            self.note(
                Survival::Stacking,
                "they were moved among the other layers".into(),
            );
        }
        is_by_hand
    }

    fn layer(&mut self, layer: &Layer, role: &str, node: &Node) -> KeptLayer {
        let subject = format!("the layer `{}`", layer.name);
        let dressing = layer.dressing().unwrap_or(MARK);
        let name = format!("{dressing} {role}");
        let usual_style: &[_] = match role {
            SPRITES => &[("name", dressing)],
            BACKGROUND => &[("name", &name), ("locked", "1")],
            _ => &[("name", &name), ("locked", "1"), ("visible", "0")],
        };
        let mut kept = KeptLayer::default();
        let expected = Expected {
            settings: usual_style,
            ..Expected::default()
        };
        for name in self.changed_settings(node, &expected) {
            if STYLES.contains(&name) {
                self.note(
                    Survival::Style,
                    format!("the `{name}` of {subject} was changed"),
                );
                kept.style.set(node, name, self.target);
            }
        }
        if layer.offset.length() > OFFSET_TOLERANCE {
            self.note(
                Survival::Kept,
                format!("the offset of {subject} was changed"),
            );
            kept.offset = layer.offset;
        }
        let expected = Expected {
            settings: &[("draworder", "index")],
            variable: &[&STYLES[..], &["id", "x", "y", "offsetx", "offsety"]].concat(),
            properties: &[
                MARK,
                INTO,
                COUNT,
                FINGERPRINT,
                RULES,
                BASELINE,
                COPY,
                BORROWED,
            ],
            parts: &["object"],
        };
        kept.custom = self.inspect(node, &expected, &subject);
        kept
    }

    /// Notes changes to the objects of a layer that only mirrors the scene.
    fn shapes(&mut self, layer: &Layer, node: &Node, written: Option<u32>) {
        let objects = layer.objects();
        let has_its_count = layer.properties.get(COUNT) == Some(&objects.len().to_string());
        let are_generated = objects.iter().all(|object| {
            let tile = object.tile.as_ref().and_then(|tile| tile.details());
            object.properties.iter().map(|(name, _)| name).eq([MARK])
                && tile.is_none_or(|tile| tile.sprite.is_none())
        });
        let is_as_written =
            written.is_none_or(|sum| sum == Facts::of_part().checksum_of_objects(node));
        if !(has_its_count && are_generated && is_as_written) {
            self.note(
                EDIT_THE_SCENE,
                format!("the objects on the layer `{}` were changed", layer.name),
            );
        }
    }

    /// The checksums that those layers had, by role, as far as they are known.
    fn written_shapes(&self) -> Result<BTreeMap<String, u32>> {
        if let Some(baseline) = &self.baseline {
            return Ok(baseline.shapes.clone());
        }
        let mut sums = BTreeMap::new();
        let summary = rules_summary(self.setup);
        let stored = self.map.record(RULES).unwrap_or_default();
        // A summary starts with the checksum of the rules, which cover these shapes.
        if stored.split(' ').next() == summary.split(' ').next() {
            for (role, objects) in shapes::areas(self.setup, self.map) {
                sums.insert(
                    role.into(),
                    Facts::of_part().checksum_of_new_objects(&objects)?,
                );
            }
        }
        Ok(sums)
    }
}
