//! The layout of a dressed map, which several scenes may have had a part in.

use std::path::Path;

use super::{Area, Background, Layer, Layout, MapObject, OnMap, Placement, Setup};

impl Layout {
    /// The scenes of one map as one picture. Each is still judged by its own rules alone.
    pub(crate) fn joined(mut scenes: Vec<Self>) -> Self {
        if scenes.len() == 1 {
            return scenes.remove(0);
        }
        let mut setup = Setup {
            sprites: Vec::new(),
            layers: Vec::new(),
            routes: Vec::new(),
            ..scenes[0].setup.clone()
        };
        let mut placements = Vec::new();
        let mut objects = Vec::new();
        for scene in &scenes {
            placements.extend(scene.placements.iter().map(|placement| Placement {
                layer: placement.layer + setup.layers.len() as u16,
                sprite: placement.sprite + setup.sprites.len() as u16,
                ..*placement
            }));
            objects.extend_from_slice(scene.objects());
            setup.add_in_front(&scene.setup);
        }
        let mut joined = Self::new(setup, placements);
        let has_rules = scenes.iter().all(Self::has_rules);
        let first = scenes[0].on_map.as_ref().map(|first| first.of_kept(&[]));
        joined.on_map = first.map(|first| OnMap {
            objects,
            has_rules,
            ..first
        });
        joined.joined = scenes;
        joined
    }

    /// The layouts that it was [joined](Self::joined) from; or else itself.
    pub(crate) fn scenes(&self) -> &[Self] {
        match &self.joined[..] {
            [] => std::slice::from_ref(self),
            scenes => scenes,
        }
    }

    /// Empty unless it was read from a dressed map.
    pub(crate) fn objects(&self) -> &[MapObject] {
        self.on_map.as_ref().map_or(&[], |on_map| &on_map.objects)
    }

    /// The editor's id of the placement at `index`.
    pub(crate) fn object_id(&self, index: usize) -> Option<u32> {
        self.objects().get(index).map(|object| object.id)
    }

    /// The map that it was read from, or else the one that it is drawn on.
    pub(crate) fn map_path(&self) -> Option<&Path> {
        match (&self.on_map, &self.setup.picture.background) {
            (Some(OnMap { path, .. }), _) | (None, Background::Map(path)) => Some(path),
            _ => None,
        }
    }

    /// Whether it was read from a dressed map.
    pub fn is_map(&self) -> bool {
        self.on_map.is_some()
    }

    /// False for a map that beans 1.0 dressed, which is held only to what its sprites show.
    pub fn has_rules(&self) -> bool {
        self.on_map.as_ref().is_none_or(|on_map| on_map.has_rules)
    }
}

impl Setup {
    /// Adds the sprites and areas of `other`, and its layers without their rules.
    fn add_in_front(&mut self, other: &Self) {
        let top = self.layers.iter().map(|layer| layer.z).reduce(f64::max);
        let bottom = other.layers.iter().map(|layer| layer.z).reduce(f64::min);
        let lift = top
            .zip(bottom)
            .map_or(0.0, |(top, bottom)| top - bottom + 1.0);
        self.layers.extend(other.layers.iter().map(|layer| Layer {
            name: layer.name.clone(),
            z: layer.z + lift,
            stack: layer.stack,
            overhang: layer.overhang,
            into: layer.into.clone(),
            properties: layer.properties.clone(),
            ..Layer::default()
        }));
        self.sprites.extend_from_slice(&other.sprites);
        add_new(&mut self.obstacles, &other.obstacles);
        add_new(&mut self.zones, &other.zones);
        add_new(&mut self.areas, &other.areas);
    }
}

/// Those of the map itself are in every scene.
fn add_new(areas: &mut Vec<Area>, others: &[Area]) {
    for other in others {
        let is_same = |area: &Area| area.name == other.name && area.shapes == other.shapes;
        if !areas.iter().any(is_same) {
            areas.push(other.clone());
        }
    }
}
