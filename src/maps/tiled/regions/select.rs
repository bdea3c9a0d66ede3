//! What a map gives a scene: obstacles, zones, and the regions that selectors name.

use std::collections::{BTreeMap, BTreeSet};

use super::items::Item;
use super::outline::Aspect;
use super::selector::{Selector, Subject};
use crate::error::Result;
use crate::files::composed;
use crate::geometry::Collider;
use crate::maps::shapes::{Condition, Regions, is_collision_name};
use crate::maps::tiled::model::{Classes, Form, Layer, Map, Properties};

/// Tells one obstacle from another.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Obstacle {
    name: String,
    /// Whether all that is on its layers blocks, and not only their tiles' collision shapes.
    is_collision_layer: bool,
}

impl Map {
    /// Each collision layer under its name, and the collision shapes of any other layer's tiles as
    /// `collision:NAME`.
    pub fn obstacles(&self) -> Result<Regions> {
        let mut regions = Vec::new();
        for (obstacle, layers) in self.obstacle_layers() {
            let aspect = if obstacle.is_collision_layer {
                Aspect::Body
            } else {
                Aspect::Collision
            };
            let items = layers.into_iter().flat_map(|layer| self.items(layer));
            regions.push((obstacle.name, self.region(items, aspect)?));
        }
        Ok(regions)
    }

    /// The named shapes outside collision layers. A name that an obstacle has too becomes
    /// `zone:NAME`.
    pub fn zones(&self) -> Result<Regions> {
        let mut regions = Vec::new();
        for (name, items) in self.zone_items() {
            regions.push((name, self.region(items, Aspect::Body)?));
        }
        Ok(regions)
    }

    /// The names of the obstacles and the zones.
    pub(in crate::maps) fn area_names(&self) -> impl Iterator<Item = String> {
        let obstacles = self.obstacle_layers().into_keys();
        let obstacles = obstacles.map(|obstacle| obstacle.name);
        obstacles.chain(self.zone_items().into_keys())
    }

    /// The region that a selector names; none if the map has no such thing.
    pub fn select(&self, selector: &str) -> Result<Option<Vec<Collider>>> {
        let text = composed(selector);
        let classes = self.classes_for(&text)?;
        let Some(selector) = self.understand(&text, &classes) else {
            return Ok(None);
        };
        let items = self.selected(&selector, &classes);
        self.region(items, selector.aspect()).map(Some)
    }

    /// The layers that a selector, an obstacle or a zone takes something from, each once.
    pub(super) fn layers_in(&self, region: &str) -> Vec<&Layer> {
        let classes = self.classes_for(region).unwrap_or_default();
        let Some(selector) = self.understand(region, &classes) else {
            return Vec::new();
        };
        let layers = self.layers_of(selector.subject);
        let giving = layers.filter(|layer| {
            self.items(layer)
                .any(|item| self.is_selected(&item, &selector, &classes))
        });
        giving.collect()
    }

    /// Only conditions need the project, so a broken one is in nothing else's way.
    fn classes_for(&self, selector: &str) -> Result<Classes> {
        if selector.contains('[') {
            self.classes()
        } else {
            Ok(Classes::new())
        }
    }

    /// The selectors that find something, to suggest for one that does not.
    pub fn selectors(&self) -> Vec<String> {
        let defaults = self.classes().unwrap_or_default();
        let mut found = BTreeSet::new();
        for layer in self.user_layers() {
            let mut classes = BTreeSet::from([layer.class.as_deref()]);
            let mut terrains = BTreeSet::new();
            let mut properties = BTreeSet::new();
            for item in self.items(layer) {
                classes.insert(item.class());
                terrains.extend(item.terrains());
                properties.extend(item.properties(self, &defaults).flat_map(Properties::iter));
            }
            found.insert(layer.name.clone());
            for class in classes.into_iter().flatten() {
                found.insert(format!("class:{class}"));
            }
            for terrain in terrains {
                found.insert(format!("terrain:{terrain}"));
            }
            for (name, value) in properties {
                found.insert(format!("{}[{name}={value}]", layer.name));
            }
        }
        found.into_iter().collect()
    }

    fn obstacle_layers(&self) -> BTreeMap<Obstacle, Vec<&Layer>> {
        let mut obstacles: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for layer in self.user_layers() {
            let obstacle = match self.collision_layer_around(layer) {
                Some(name) => Obstacle {
                    name: name.into(),
                    is_collision_layer: true,
                },
                None if self.items(layer).all(|item| item.collision().is_empty()) => continue,
                None => Obstacle {
                    name: format!("collision:{}", layer.name),
                    is_collision_layer: false,
                },
            };
            obstacles.entry(obstacle).or_default().push(layer);
        }
        obstacles
    }

    fn zone_items(&self) -> BTreeMap<String, Vec<Item<'_>>> {
        let obstacle_names: BTreeSet<_> = self
            .user_layers()
            .filter_map(|layer| self.collision_layer_around(layer))
            .collect();
        let layers = self.user_layers().filter(|layer| {
            self.collision_layer_around(layer).is_none() && !layer.objects().is_empty()
        });
        let mut zones: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for item in layers.flat_map(|layer| self.items(layer)) {
            let name = match zone_name(&item) {
                Some(name) if obstacle_names.contains(name) => format!("zone:{name}"),
                Some(name) => name.into(),
                None => continue,
            };
            zones.entry(name).or_default().push(item);
        }
        zones
    }

    /// The name of the collision layer or group that this layer is, or is in.
    fn collision_layer_around<'m>(&'m self, layer: &'m Layer) -> Option<&'m str> {
        let mut names = self.lineage(layer).map(|layer| layer.name.as_str());
        names.find(|name| is_collision_name(name))
    }

    /// The first reading of a selector that names something on this map.
    fn understand<'s>(&self, text: &'s str, classes: &Classes) -> Option<Selector<'s>> {
        Selector::readings(text).into_iter().find(|selector| {
            self.selected(selector, classes).next().is_some()
                || selector.conditions.is_empty() && self.defines(selector.subject)
        })
    }

    /// Whether there is such a layer or terrain, even if it is empty. A scene that avoids water
    /// should also run on a map that happens to have none.
    fn defines(&self, subject: Subject) -> bool {
        match subject {
            Subject::Layer(_) | Subject::Solid(_) | Subject::Top(_) => {
                self.layers_of(subject).next().is_some()
            }
            Subject::Terrain(name) => {
                let tiles = self.tilesets.0.values().flat_map(|set| set.tiles.values());
                let mut patches = tiles.flat_map(|tile| &tile.terrains);
                patches.any(|patch| patch.terrain == name)
            }
            _ => false,
        }
    }

    fn selected<'m>(
        &'m self,
        selector: &Selector,
        classes: &'m Classes,
    ) -> impl Iterator<Item = Item<'m>> {
        let items = self
            .layers_of(selector.subject)
            .flat_map(|layer| self.items(layer));
        items.filter(|item| self.is_selected(item, selector, classes))
    }

    /// Whether an item on one of the subject's layers is selected.
    fn is_selected(&self, item: &Item, selector: &Selector, classes: &Classes) -> bool {
        let mut conditions = selector.conditions.iter();
        self.is_of(item, selector.subject)
            && conditions.all(|condition| self.meets(item, condition, classes))
    }

    /// The layers on which a subject's items may be.
    fn layers_of(&self, subject: Subject) -> impl Iterator<Item = &Layer> {
        self.user_layers().filter(move |layer| match subject {
            Subject::Layer(name)
            | Subject::Collision(name)
            | Subject::Solid(name)
            | Subject::Top(name) => self.lineage(layer).any(|layer| self.is_named(layer, name)),
            _ => true,
        })
    }

    /// Whether an item on one of the subject's layers belongs to it.
    fn is_of(&self, item: &Item, subject: Subject) -> bool {
        match subject {
            Subject::Anything | Subject::Layer(_) | Subject::Solid(_) | Subject::Top(_) => true,
            Subject::Object(name) => item
                .object
                .is_some_and(|object| object.given_name() == Some(name)),
            Subject::Collision(_) => !item.collision().is_empty(),
            Subject::Terrain(name) => item.terrains().any(|terrain| terrain == name),
            Subject::Class(name) => {
                let mut layers = self.lineage(item.layer);
                item.class() == Some(name)
                    || layers.any(|layer| layer.class.as_deref() == Some(name))
            }
        }
    }

    fn meets(&self, item: &Item, condition: &Condition, classes: &Classes) -> bool {
        item.properties(self, classes)
            .map(|properties| properties.values(condition.property, classes))
            .find(|values| !values.is_empty())
            .is_some_and(|values| values.iter().any(|value| condition.accepts(value)))
    }
}

/// The name of an object that is a plain shape.
fn zone_name<'m>(item: &Item<'m>) -> Option<&'m str> {
    let object = item.object?;
    match object.shape.form {
        Form::Tile | Form::Text => None,
        _ => object.given_name(),
    }
}
