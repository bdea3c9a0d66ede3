//! What a level gives a scene: obstacles, zones, and the regions that selectors name.

use std::collections::{BTreeMap, BTreeSet};

use image::imageops;
use serde_json::Value;

use super::Level;
use super::document::model::{Entity, Layer};
use super::generated::{Additions, Kind};
use crate::assets::trace_solid;
use crate::error::Result;
use crate::geometry::{Collider, Point, Rect};
use crate::maps::shapes::{
    Affine, Condition, Regions, Union, is_collision_name, sounds_like_collision, split_conditions,
    unused_collision_warning,
};

/// What a selector names, before its conditions narrow it.
#[derive(Clone, Copy)]
enum Subject<'s> {
    /// All that is on a layer.
    Layer(&'s str),
    /// The cells of an IntGrid layer that have a value, by its name, its number or its group.
    Value(&'s str, &'s str),
    /// The solid pixels of a layer's tiles.
    Solid(&'s str),
    /// The tiles that have an enum tag, and the entities that have a tag.
    Tag(&'s str),
    /// The entities of a definition; all if it is empty.
    Entity(&'s str),
}

impl Level {
    /// Each collision layer under its name, and the sprites that were moved to any other layer as
    /// `collision:NAME`.
    pub fn obstacles(&self) -> Result<Regions> {
        let mut regions = BTreeMap::new();
        for layer in self.user_layers() {
            if is_collision_name(&layer.name) {
                regions.insert(
                    layer.name.clone(),
                    self.region(Subject::Layer(&layer.name), &[])?,
                );
                continue;
            }
            let sprites = layer
                .entity_instances
                .iter()
                .filter(|one| self.kind_of(one).is_some());
            let shapes = self.merged(sprites.map(|sprite| self.shape_of(sprite, layer)))?;
            if !shapes.is_empty() {
                regions.insert(format!("collision:{}", layer.name), shapes);
            }
        }
        Ok(regions.into_iter().collect())
    }

    /// The entities outside collision layers, by their definitions. A name that an obstacle has too
    /// becomes `zone:NAME`.
    pub fn zones(&self) -> Result<Regions> {
        let mut zones: BTreeMap<String, Vec<Collider>> = BTreeMap::new();
        for layer in self
            .user_layers()
            .filter(|layer| !is_collision_name(&layer.name))
        {
            for entity in layer
                .entity_instances
                .iter()
                .filter(|one| self.kind_of(one).is_none())
            {
                let name = &entity.name;
                let is_taken = is_collision_name(name) && self.layer_named(name).is_some();
                let name = if is_taken {
                    format!("zone:{name}")
                } else {
                    name.clone()
                };
                zones
                    .entry(name)
                    .or_default()
                    .push(self.shape_of(entity, layer));
            }
        }
        let zones = zones.into_iter();
        zones
            .map(|(name, shapes)| Ok((name, self.merged(shapes)?)))
            .collect()
    }

    /// The region that a selector names; none if the project has no such thing.
    pub fn select(&self, selector: &str) -> Result<Option<Vec<Collider>>> {
        let (head, conditions) = split_conditions(selector);
        let has_fields = conditions.iter().all(|condition| {
            let mut entities = self.user_layers().flat_map(|layer| &layer.entity_instances);
            entities.any(|entity| {
                entity
                    .field_instances
                    .iter()
                    .any(|own| own.name == condition.property)
            })
        });
        let subject = self
            .subject(head)
            .filter(|_| has_fields && !selector.is_empty());
        subject
            .map(|subject| self.region(subject, &conditions))
            .transpose()
    }

    /// The selectors that find something, to suggest for one that does not.
    pub fn selectors(&self) -> Vec<String> {
        let mut found = BTreeSet::new();
        for layer in self.user_layers() {
            found.insert(layer.name.clone());
            for value in self
                .definition_of(layer)
                .iter()
                .flat_map(|own| &own.int_grid_values)
            {
                let name = value.identifier.clone().unwrap_or(value.value.to_string());
                found.insert(format!("{}:{name}", layer.name));
            }
        }
        found.extend(self.tags().map(|tag| format!("tag:{tag}")));
        found.into_iter().collect()
    }

    /// What a scene whose rules use these `regions` probably takes in another way than is meant.
    pub fn warnings(&self, regions: &[&str]) -> Vec<String> {
        let subjects = regions
            .iter()
            .filter_map(|name| self.subject(split_conditions(name).0));
        let used: BTreeSet<&str> = subjects.filter_map(Subject::layer).collect();
        let mut warnings = Vec::new();
        for layer in self.user_layers() {
            let name = layer.name.as_str();
            let is_used = used.contains(name);
            let has_parallax = self
                .definition_of(layer)
                .is_some_and(|own| own.parallax_factor_x != 0.0 || own.parallax_factor_y != 0.0);
            if is_used && has_parallax {
                warnings.push(format!(
                    "the layer `{name}` of {} has a parallax, so sprites slide off it as the view \
                     moves unless their layer has the same",
                    self.path().display()
                ));
            }
            if !is_used && sounds_like_collision(name) && layer.cells().next().is_some() {
                warnings.push(unused_collision_warning(name, self.path()));
            }
        }
        warnings
    }

    /// What the project defines counts even if this level has none of it.
    fn subject<'s>(&self, head: &'s str) -> Option<Subject<'s>> {
        let is_layer = |name| self.layer_named(name).is_some();
        let is_entity = |name| {
            let mut entities = self.project.settings.defs.entities.iter();
            entities.any(|definition| definition.identifier == name)
        };
        let Some((prefix, name)) = head.split_once(':') else {
            return match head {
                _ if is_layer(head) => Some(Subject::Layer(head)),
                _ => (head.is_empty() || is_entity(head)).then_some(Subject::Entity(head)),
            };
        };
        let name = name.trim();
        if self
            .layer_named(prefix)
            .is_some_and(|layer| !self.values_named(layer, name).is_empty())
        {
            return Some(Subject::Value(prefix, name));
        }
        match prefix.trim().to_lowercase().as_str() {
            "layer" if is_layer(name) => Some(Subject::Layer(name)),
            "solid" if is_layer(name) => Some(Subject::Solid(name)),
            "class" if is_entity(name) => Some(Subject::Entity(name)),
            "tag" | "terrain" | "class" if self.tags().any(|tag| tag == name) => {
                Some(Subject::Tag(name))
            }
            _ => None,
        }
    }

    fn region(&self, subject: Subject, conditions: &[Condition]) -> Result<Vec<Collider>> {
        let mut union = Union::of_map(self.path());
        for layer in self.user_layers() {
            if subject.layer().is_some_and(|name| name != layer.name) {
                continue;
            }
            // Only entities have fields.
            if conditions.is_empty() {
                self.add_cells(layer, subject, &mut union)?;
            }
            for entity in &layer.entity_instances {
                if subject.includes(entity) && conditions.iter().all(|one| meets(entity, one)) {
                    union.add(self.shape_of(entity, layer))?;
                }
            }
        }
        union.finish()
    }

    fn add_cells(&self, layer: &Layer, subject: Subject, union: &mut Union) -> Result<()> {
        let has_tiles = layer.tiles().next().is_some();
        let mut boxes: Vec<Rect> = match subject {
            Subject::Solid(_) if has_tiles => return self.add_solid_pixels(layer, union),
            Subject::Layer(_) if layer.int_grid_csv.is_empty() => self.tile_boxes(layer, |_| true),
            Subject::Layer(_) | Subject::Solid(_) => layer.cells().map(|(cell, _)| cell).collect(),
            Subject::Value(_, name) => {
                let wanted = self.values_named(layer, name);
                let cells = layer.cells().filter(|(_, value)| wanted.contains(value));
                cells.map(|(cell, _)| cell).collect()
            }
            Subject::Tag(name) => {
                let tags = self
                    .tileset(layer.tileset)
                    .into_iter()
                    .flat_map(|own| &own.enum_tags);
                let named = tags.filter(|tag| tag.enum_value_id == name);
                let ids: BTreeSet<u32> = named.flat_map(|tag| tag.tile_ids.clone()).collect();
                self.tile_boxes(layer, |id| ids.contains(&id))
            }
            Subject::Entity(_) => Vec::new(),
        };
        // In rows, so that neighbours join as they are added.
        boxes.sort_by(|a, b| {
            a.min
                .y
                .total_cmp(&b.min.y)
                .then(a.min.x.total_cmp(&b.min.x))
        });
        boxes.dedup();
        let mut boxes = boxes.into_iter();
        boxes.try_for_each(|Rect { min, max }| union.add(Collider::Box { min, max }))
    }

    fn tile_boxes(&self, layer: &Layer, is_wanted: impl Fn(u32) -> bool) -> Vec<Rect> {
        let (side, tiles) = self.tiles(layer);
        let whole = Rect::new(Point::ZERO, Point::new(side, side));
        let wanted = tiles.filter(|(tile, _)| is_wanted(tile.id));
        wanted
            .map(|(_, to_canvas)| to_canvas.rect(whole).bounds())
            .collect()
    }

    fn add_solid_pixels(&self, layer: &Layer, union: &mut Union) -> Result<()> {
        let Some(path) = self
            .tileset(layer.tileset)
            .and_then(|own| own.rel_path.as_ref())
        else {
            return Ok(());
        };
        let image = self.image(path)?;
        let (side, tiles) = self.tiles(layer);
        let mut traced = BTreeMap::new();
        for (tile, to_canvas) in tiles {
            let [x, y, side] = [tile.src.x, tile.src.y, side].map(|value| value as u32);
            let rings = traced.entry([x, y]).or_insert_with(|| {
                trace_solid(&imageops::crop_imm(&image, x, y, side, side).to_image())
            });
            union.add(to_canvas.rings(rings))?;
        }
        Ok(())
    }

    /// Its box or its ellipse; or its collider, if it is a sprite that beans placed.
    pub(super) fn shape_of(&self, entity: &Entity, layer: &Layer) -> Collider {
        let rect = entity.rect(layer.offset());
        let canvas = Affine::shift(Point::ZERO);
        if let Some(Kind { look, .. }) = self.kind_of(entity) {
            let scale = (rect.area() / look.bounds().area()).sqrt();
            let transform = look
                .pose(entity.at() + layer.offset(), scale)
                .transform(look.shown.pivot);
            let collider = match look.collider.capsule() {
                Some(_) => look.collider.clone(),
                None => canvas.rings(&look.collider.rings()),
            };
            return collider.map(|at| transform.apply(at), |radius| radius * scale);
        }
        match self.entity_definition(entity.def_uid) {
            Some(own) if own.render_mode == "Ellipse" => {
                canvas.round(rect.center(), Point::ZERO, rect.size() * 0.5)
            }
            _ => canvas.rect(rect),
        }
    }

    fn merged(&self, shapes: impl IntoIterator<Item = Collider>) -> Result<Vec<Collider>> {
        let mut union = Union::of_map(self.path());
        shapes.into_iter().try_for_each(|shape| union.add(shape))?;
        union.finish()
    }

    fn kind_of(&self, entity: &Entity) -> Option<&Kind> {
        let mut kinds = self.additions.kinds.iter().map(|kind| &**kind);
        kinds.find(|kind| Additions::uid_in(&kind.definition) == Some(entity.def_uid))
    }

    fn layer_named(&self, name: &str) -> Option<&Layer> {
        self.user_layers().find(|layer| layer.name == name)
    }

    fn values_named(&self, layer: &Layer, name: &str) -> BTreeSet<u32> {
        let Some(definition) = self.definition_of(layer) else {
            return BTreeSet::new();
        };
        let mut groups = definition.int_grid_values_groups.iter();
        let group = groups.find(|group| group.identifier.as_deref() == Some(name));
        let named = definition.int_grid_values.iter().filter(|own| {
            own.identifier.as_deref() == Some(name)
                || name.parse() == Ok(own.value)
                || group.is_some_and(|group| own.group_uid == Some(group.uid))
        });
        named.map(|own| own.value).collect()
    }

    /// Those of the project's tiles and entities.
    fn tags(&self) -> impl Iterator<Item = &String> {
        let definitions = &self.project.settings.defs;
        let of_tiles = definitions.tilesets.iter().flat_map(|own| &own.enum_tags);
        let of_entities = definitions.entities.iter().flat_map(|own| &own.tags);
        of_tiles.map(|tag| &tag.enum_value_id).chain(of_entities)
    }
}

impl<'s> Subject<'s> {
    /// The one layer that it is on, if it names one.
    fn layer(self) -> Option<&'s str> {
        match self {
            Self::Layer(name) | Self::Value(name, _) | Self::Solid(name) => Some(name),
            Self::Tag(_) | Self::Entity(_) => None,
        }
    }

    /// Whether an entity on one of its layers belongs to it.
    fn includes(self, entity: &Entity) -> bool {
        match self {
            Self::Layer(_) | Self::Solid(_) => true,
            Self::Value(..) => false,
            Self::Tag(name) => entity.tags.iter().any(|tag| tag == name),
            Self::Entity(name) => name.is_empty() || entity.name == name,
        }
    }
}

/// An array meets a condition if any of its items does.
fn meets(entity: &Entity, condition: &Condition) -> bool {
    let value = entity.field(condition.property);
    let items = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().any(|item| match item {
        Value::Null => false,
        Value::String(text) => condition.accepts(text),
        other => condition.accepts(&other.to_string()),
    })
}
