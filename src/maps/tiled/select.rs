//! What a map gives a scene: obstacles, zones, and the regions that selectors name.

use std::collections::{BTreeMap, BTreeSet};

use super::items::{Aspect, Item};
use super::node::number;
use super::object::Form;
use super::{Layer, Map};
use crate::error::Result;
use crate::files::composed;
use crate::geometry::Collider;

/// Named regions, in the order of their names.
pub type Regions = Vec<(String, Vec<Collider>)>;

impl Map {
    /// Each collision layer under its name, and the collision shapes of any other layer's tiles as `collision:NAME`.
    pub fn obstacles(&self) -> Result<Regions> {
        let obstacle = |((name, is_whole), layers): ((String, bool), Vec<_>)| {
            let items = layers.into_iter().flat_map(|layer| self.items(layer));
            Ok((
                name,
                self.region(
                    items,
                    if is_whole {
                        Aspect::Body
                    } else {
                        Aspect::Collision
                    },
                )?,
            ))
        };
        self.obstacle_layers().into_iter().map(obstacle).collect()
    }

    /// The named shapes outside collision layers. A name that an obstacle has too becomes `zone:NAME`.
    pub fn zones(&self) -> Result<Regions> {
        let zone =
            |(name, items): (_, Vec<_>)| Ok((name, self.region(items.into_iter(), Aspect::Body)?));
        self.zone_items().into_iter().map(zone).collect()
    }

    /// The names of the obstacles and the zones.
    pub fn area_names(&self) -> impl Iterator<Item = String> {
        self.obstacle_layers()
            .into_keys()
            .map(|(name, _)| name)
            .chain(self.zone_items().into_keys())
    }

    /// The region that a selector names; none if the map has no such thing.
    pub fn select(&self, selector: &str) -> Result<Option<Vec<Collider>>> {
        let selector = composed(selector);
        // A name may itself have a colon or brackets, so the plainest reading is tried first.
        let readings = [(selector.as_str(), Vec::new()), conditions(&selector)];
        for (subject, conditions) in readings
            .iter()
            .flat_map(|(head, rest)| subjects(head).map(move |s| (s, rest)))
        {
            let layers = self.their_layers().filter(|layer| match subject {
                Subject::Layer(name) | Subject::Collision(name) => self.is_within(layer, name),
                _ => true,
            });
            let is_plain_layer = matches!(subject, Subject::Layer(_)) && conditions.is_empty();
            let may_be_empty = is_plain_layer && layers.clone().next().is_some();
            let items = layers.flat_map(|layer| self.items(layer));
            let mut items = items
                .filter(|item| self.is(item, subject) && self.meets(item, conditions))
                .peekable();
            if items.peek().is_some()
                || may_be_empty
                || self.is_unpainted_terrain(subject) && conditions.is_empty()
            {
                return self.region(items, subject.aspect()).map(Some);
            }
        }
        Ok(None)
    }

    /// The selectors that find something, to suggest for one that does not.
    pub fn selectors(&self) -> Vec<String> {
        let mut found = BTreeSet::new();
        for layer in self.their_layers() {
            found.insert(layer.name.clone());
            let (mut classes, mut terrains, mut properties) =
                (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
            classes.extend(layer.class.as_deref());
            for item in self.items(layer) {
                classes.extend(item.class());
                terrains.extend(item.terrains());
                properties.extend(
                    item.properties(self)
                        .flat_map(|properties| properties.iter()),
                );
            }
            found.extend(classes.into_iter().map(|class| format!("class:{class}")));
            found.extend(
                terrains
                    .into_iter()
                    .map(|terrain| format!("terrain:{terrain}")),
            );
            found.extend(
                properties
                    .into_iter()
                    .map(|(name, value)| format!("{}[{name}={value}]", layer.name)),
            );
        }
        found.into_iter().collect()
    }

    /// The layers of each obstacle, by its name and by whether all that is on them blocks.
    fn obstacle_layers(&self) -> BTreeMap<(String, bool), Vec<&Layer>> {
        let mut obstacles: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for layer in self.their_layers() {
            let key = match self.obstacle_of(layer) {
                Some(name) => (name.into(), true),
                None if self.items(layer).all(|item| item.collision().is_empty()) => continue,
                None => (format!("collision:{}", layer.name), false),
            };
            obstacles.entry(key).or_default().push(layer);
        }
        obstacles
    }

    fn zone_items(&self) -> BTreeMap<String, Vec<Item<'_>>> {
        let taken: BTreeSet<_> = self
            .their_layers()
            .filter_map(|layer| self.obstacle_of(layer))
            .collect();
        let mut zones: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let open = self
            .their_layers()
            .filter(|layer| self.obstacle_of(layer).is_none() && !layer.objects().is_empty());
        for item in open.flat_map(|layer| self.items(layer)) {
            let shape = item
                .object
                .filter(|object| !matches!(object.form, Form::Tile(_) | Form::Text));
            if let Some(name) = shape.and_then(|object| object.given_name()) {
                let name = if taken.contains(name) {
                    format!("zone:{name}")
                } else {
                    name.into()
                };
                zones.entry(name).or_default().push(item);
            }
        }
        zones
    }

    /// The name of the collision layer or group that this layer is, or is in.
    fn obstacle_of<'m>(&'m self, layer: &'m Layer) -> Option<&'m str> {
        self.lineage(layer)
            .map(|layer| layer.name.as_str())
            .find(|name| {
                let name = name.trim().to_lowercase();
                name == "collision" || name.ends_with("_col")
            })
    }

    fn is_within(&self, layer: &Layer, name: &str) -> bool {
        self.lineage(layer).any(|layer| self.is_named(layer, name))
    }

    fn is(&self, item: &Item, subject: Subject) -> bool {
        match subject {
            Subject::Anything | Subject::Layer(_) => true,
            Subject::Object(name) => item
                .object
                .is_some_and(|object| object.given_name() == Some(name)),
            Subject::Collision(_) => !item.collision().is_empty(),
            Subject::Terrain(name) => item.terrains().any(|terrain| terrain == name),
            Subject::Class(name) => {
                item.class() == Some(name)
                    || self
                        .lineage(item.layer)
                        .any(|layer| layer.class.as_deref() == Some(name))
            }
        }
    }

    fn meets(&self, item: &Item, conditions: &[Condition]) -> bool {
        conditions.iter().all(|&(name, wanted)| {
            match (
                item.properties(self)
                    .find_map(|properties| properties.get(name)),
                wanted,
            ) {
                (Some(value), Some(wanted)) => {
                    value == wanted || number(value).is_some_and(|n| Some(n) == number(wanted))
                }
                (value, _) => value.is_some_and(|value| value != "false"),
            }
        })
    }

    /// A scene that avoids water should also run on a map that happens to have none.
    fn is_unpainted_terrain(&self, subject: Subject) -> bool {
        let mut terrains = self
            .tilesets
            .0
            .values()
            .flat_map(|set| set.tiles.values())
            .flat_map(|tile| &tile.terrains);
        matches!(subject, Subject::Terrain(name) if terrains.any(|(terrain, _)| terrain == name))
    }
}

/// What a selector names, before its conditions narrow it.
#[derive(Clone, Copy)]
enum Subject<'s> {
    Anything,
    Layer(&'s str),
    Object(&'s str),
    Class(&'s str),
    Terrain(&'s str),
    Collision(&'s str),
}

impl<'s> Subject<'s> {
    fn aspect(self) -> Aspect<'s> {
        match self {
            Self::Terrain(name) => Aspect::Terrain(name),
            Self::Collision(_) => Aspect::Collision,
            _ => Aspect::Body,
        }
    }
}

/// What `head` may mean, the likeliest first.
fn subjects(head: &str) -> impl Iterator<Item = Subject<'_>> {
    let prefixed = head
        .split_once(':')
        .map(|(kind, name)| (kind.trim().to_lowercase(), name.trim()));
    let prefixed = match prefixed.as_ref().map(|(kind, name)| (kind.as_str(), *name)) {
        Some(("layer", name)) => Some(Subject::Layer(name)),
        Some(("class" | "type", name)) => Some(Subject::Class(name)),
        Some(("terrain", name)) => Some(Subject::Terrain(name)),
        Some(("collision", name)) => Some(Subject::Collision(name)),
        _ => None,
    };
    let first = if head.is_empty() {
        Subject::Anything
    } else {
        Subject::Layer(head)
    };
    [first]
        .into_iter()
        .chain(prefixed)
        .chain([Subject::Object(head)])
}

/// A property, and the value that it must have; without one, anything but `false`.
type Condition<'s> = (&'s str, Option<&'s str>);

/// Splits the trailing `[name=value]` and `[name]` from a selector.
fn conditions(selector: &str) -> (&str, Vec<Condition<'_>>) {
    let (mut head, mut conditions) = (selector.trim(), Vec::new());
    while let Some((before, condition)) = head
        .strip_suffix(']')
        .and_then(|head| head.rsplit_once('['))
    {
        conditions.push(match condition.split_once('=') {
            Some((name, value)) => (name.trim(), Some(value.trim().trim_matches(['"', '\'']))),
            None => (condition.trim(), None),
        });
        head = before.trim_end();
    }
    (head, conditions)
}
