//! Placements as tile objects, each with the id and the edits that it had in the kept map.

use std::collections::{BTreeMap, VecDeque};

use serde_json::{Value, json};

use super::ids::Ids;
use super::order;
use super::tiles::Tiles;
use crate::geometry::{Point, Pose};
use crate::layout::Layout;
use crate::maps::kept::identity;
use crate::maps::tiled::document::{property, short};
use crate::maps::tiled::edits::{HandEdits, KeptSprite};
use crate::maps::tiled::generated::{Baseline, Record, SpriteObject, TileBox, shapes, shifted};
use crate::maps::tiled::model::marks::{FREE, MARK, PINNED, ZONES};
use crate::maps::tiled::model::{Gid, Map};
use crate::render::{Appearance, appearances};

/// The baseline has a number for every index, so they are given out anew past this many for each
/// sprite, and this many more.
const SPARSEST_INDICES: usize = 8;
const SPARE_INDICES: usize = 10_000;

/// The objects of the sprites' layer, from the back.
pub struct Sprites<'a> {
    layout: &'a Layout,
    kept: &'a [KeptSprite<'a>],
    objects: Vec<Object>,
    /// The index that each placement is recorded with.
    indices: &'a [u32],
}

struct Object {
    appearance: Appearance,
    /// Its index among the kept sprites.
    earlier: Option<usize>,
    id: u64,
}

/// The index that each placement is recorded with. One that is `kept` has the index that it had, as
/// far as their order allows, so that its text stays as it is when others go.
pub fn recorded_indices(
    layout: &Layout,
    kept: &[SpriteObject],
    former_poses: Option<&BTreeMap<u32, Pose>>,
) -> Vec<u32> {
    let most = SPARSEST_INDICES * kept.len() + SPARE_INDICES;
    let mut earlier = BTreeMap::new();
    for object in kept {
        if let Some(record) = object.record.filter(|record| record.index as usize <= most) {
            earlier.insert(identity(&object.sprite.layer, object.pose), record.index);
        }
    }
    let mut indices: Vec<u32> = Vec::new();
    for (position, placement) in (0..).zip(&layout.placements) {
        let former = former_poses.and_then(|poses| poses.get(&position));
        let layer = &layout.setup.layer(placement).name;
        let had = earlier.remove(&identity(layer, *former.unwrap_or(&placement.pose)));
        let next = indices.last().map_or(0, |last| last + 1);
        indices.push(had.unwrap_or(0).max(next));
    }
    indices
}

impl<'a> Sprites<'a> {
    /// Those that go `into` this layer of the map.
    pub fn new(
        layout: &'a Layout,
        into: &str,
        edits: Option<&'a HandEdits>,
        former_poses: Option<&BTreeMap<u32, Pose>>,
        indices: &'a [u32],
        ids: &mut Ids,
    ) -> Self {
        let kept = edits.map_or(&[][..], |edits| &edits.sprites);
        let mut unmatched: BTreeMap<_, VecDeque<usize>> = BTreeMap::new();
        for (index, KeptSprite { object, .. }) in kept.iter().enumerate() {
            let identity = (
                identity(&object.sprite.layer, object.pose),
                object.is_seam_copy(),
            );
            unmatched.entry(identity).or_default().push_back(index);
        }
        let mut objects = Vec::new();
        for appearance in appearances(layout) {
            let placement = appearance.placement(layout);
            if layout.setup.layer(placement).map_layer() != into {
                continue;
            }
            let former = former_poses.and_then(|poses| poses.get(&appearance.index));
            let mut pose = *former.unwrap_or(&placement.pose);
            // A placement that was dragged across a seam still has its pose from outside the
            // canvas.
            if appearance.is_copy() {
                pose.at = pose.at + (appearance.pose(layout).at - placement.pose.at);
            }
            let identity = (
                identity(&layout.setup.layer(placement).name, pose),
                appearance.is_copy(),
            );
            let earlier = unmatched.get_mut(&identity).and_then(VecDeque::pop_front);
            let id = ids.assign(earlier.map(|index| kept[index].object.object.id));
            objects.push(Object {
                appearance,
                earlier,
                id,
            });
        }
        if edits.is_some_and(|edits| edits.is_reordered) {
            objects = order::restore(objects, |object| object.earlier);
        }
        Self {
            indices,
            layout,
            kept,
            objects,
        }
    }

    pub fn count(&self) -> usize {
        self.objects.len()
    }

    /// Names an edit to a kept sprite that these objects do not carry on.
    pub fn lost_edit(&self) -> Option<String> {
        let mut new_ids = vec![None; self.kept.len()];
        for object in &self.objects {
            if let Some(index) = object.earlier {
                new_ids[index] = Some(object.id);
            }
        }
        self.kept.iter().zip(new_ids).find_map(|(sprite, new_id)| {
            let id = sprite.object.object.id;
            let cause = match new_id {
                None if !sprite.custom.is_empty() => "was edited by hand",
                None if sprite.is_referenced => "is what a property refers to",
                Some(new_id) if sprite.is_referenced && new_id != u64::from(id) => {
                    return Some(format!(
                        "a property refers to object {id}, but another object now has that id"
                    ));
                }
                _ => return None,
            };
            Some(format!(
                "object {id} {cause}, but no longer meets the scene's rules, or is redone or erased"
            ))
        })
    }

    /// Their layer of `map` is shifted by `offset`.
    pub fn members(
        &'a self,
        tiles: &'a Tiles,
        map: &'a Map,
        offset: Point,
    ) -> impl Iterator<Item = Value> {
        self.objects.iter().map(move |object| {
            let fields = shapes::numbered(object.id, self.fields(object, tiles, map, offset));
            match object.earlier {
                Some(index) => self.kept[index].custom.apply(fields),
                None => fields,
            }
        })
    }

    fn fields(&self, object: &Object, tiles: &Tiles, map: &Map, offset: Point) -> Value {
        let appearance = object.appearance;
        let placement = appearance.placement(self.layout);
        let pose = shifted(appearance.pose(self.layout), map.origin());
        let showing = tiles.of(placement);
        let record = Record {
            index: self.indices[appearance.index as usize],
            tile: showing.number,
            pose,
            is_seam_copy: appearance.is_copy(),
        };
        let mut properties = vec![property(MARK, record.to_string())];
        if placement.is_pinned() {
            properties.push(property(PINNED, true));
        }
        if placement.is_free() {
            properties.push(property(FREE, true));
        }
        let zones = Baseline::zone_list(self.layout, appearance.index);
        if !zones.is_empty() {
            properties.push(property(ZONES, zones));
        }
        let own = object.earlier.map(|index| &self.kept[index].own_properties);
        for (name, value) in &self.layout.setup.layer(placement).properties {
            if own.is_none_or(|own| !own.contains(name)) {
                properties.push(property(name, value.clone()));
            }
        }
        let TileBox { at, size, rotation } = TileBox::new(showing.sprite, &pose, showing.anchor);
        let at = map.grid.projection().undo(at - offset);
        json!({
            "name": showing.sprite.sprite,
            "type": showing.class,
            "gid": Gid::new(showing.gid, pose.flip_x, pose.flip_y).0,
            "x": short(at.x),
            "y": short(at.y),
            "width": short(size.x),
            "height": short(size.y),
            "rotation": short(rotation),
            "properties": properties,
        })
    }
}
