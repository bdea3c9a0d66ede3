//! Placements as entities, each with the iid and the edits that it had in the kept level.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use serde_json::{Value, json};

use super::pictures::{LookKey, look_key};
use crate::geometry::{Point, Pose};
use crate::layout::{Hold, Layout, Placement};
use crate::maps::checksum::checksum;
use crate::maps::kept::{MapSprite, identity};
use crate::maps::ldtk::generated::fields::{self, PINNED, STAMP, ZONES};
use crate::maps::ldtk::generated::{Kind, Member, Pin, SpriteEntity, Stamp, iid};
use crate::render::appearances;

/// A sprite of the kept level.
pub struct Kept<'a> {
    pub sprite: SpriteEntity<'a>,
    pub own_fields: BTreeSet<String>,
    /// Whether a field of some other entity points at it.
    pub is_referenced: bool,
}

/// Makes the entities of one sheet.
pub struct Entities<'a> {
    pub layout: &'a Layout,
    pub dressing: &'a str,
    /// The iid of the level.
    pub level: &'a str,
    /// That of the layer.
    pub offset: Point,
    pub kinds: &'a BTreeMap<LookKey, Arc<Kind>>,
    pub former_poses: Option<&'a BTreeMap<u32, Pose>>,
}

impl Entities<'_> {
    /// From the back; and the name of an edit to a `kept` sprite that they do not carry on.
    pub fn members(&self, kept: &[Kept]) -> (Vec<Member>, Option<String>) {
        let mut unmatched: BTreeMap<_, VecDeque<&Kept>> = BTreeMap::new();
        for one in kept {
            let identity = identity(&one.sprite.shown().layer, one.sprite.pose);
            unmatched.entry(identity).or_default().push_back(one);
        }
        let mut iids: BTreeSet<_> = kept
            .iter()
            .map(|one| one.sprite.entity.iid.clone())
            .collect();
        let mut members = Vec::new();
        let mut loss = None;
        for appearance in appearances(self.layout) {
            let placement = appearance.placement(self.layout);
            let layer = self.layout.setup.layer(placement);
            if layer.map_layer() != self.dressing {
                continue;
            }
            let former = self
                .former_poses
                .and_then(|poses| poses.get(&appearance.index));
            let identity = identity(&layer.name, *former.unwrap_or(&placement.pose));
            let earlier = unmatched.get_mut(&identity).and_then(VecDeque::pop_front);
            let kind = &self.kinds[&look_key(placement)];
            let mut value = match earlier {
                Some(earlier) => earlier.sprite.value.clone(),
                None => blank_entity(&self.new_iid(placement, &mut iids)),
            };
            self.fill_in(&mut value, appearance.index, kind, earlier);
            loss = loss.or_else(|| earlier?.lost_field(kind));
            let kind = Some(kind.clone());
            members.push(Member { value, kind });
        }
        let mut gone = unmatched.into_values().flatten();
        (members, loss.or_else(|| gone.find_map(Kept::loss)))
    }

    /// The same sprite in the same place has the same iid in every run.
    fn new_iid(&self, placement: &Placement, taken: &mut BTreeSet<String>) -> String {
        let setup = &self.layout.setup;
        let names = [&setup.layer(placement).name, &setup.sprite(placement).name];
        let mut new =
            iid(&json!([self.level, self.dressing, names, placement.pose.at]).to_string());
        while !taken.insert(new.clone()) {
            new = iid(&new);
        }
        new
    }

    fn fill_in(&self, entity: &mut Value, index: u32, kind: &Kind, earlier: Option<&Kept>) {
        let placement = &self.layout.placements[index as usize];
        let pose = placement.pose;
        // A pose has one scale, so an uneven stretch lives on in the entity's own size.
        let same = earlier.map(|earlier| &earlier.sprite).filter(|old| {
            old.pose.scale == pose.scale && old.kind.look.bounds() == kind.look.bounds()
        });
        let size = same.map_or(kind.look.size(pose.scale), |old| old.entity.size());
        let zones: Vec<_> = self.layout.zones_of(index as usize).collect();
        let stamp = Stamp {
            index,
            at: pose.at,
            size,
            scale: pose.scale,
            pin: match placement.hold {
                _ if self.layout.setup.is_scene_pin(placement) => Pin::OfScene,
                Hold::Loose => Pin::None,
                Hold::Pinned => Pin::ByHand,
                Hold::Free => Pin::Free,
            },
            owner: checksum(entity["iid"].as_str().unwrap_or_default()),
            zones: checksum(zones.join("\n")),
        };
        put(entity, pose.at - self.offset);
        entity["width"] = (size.x as u32).into();
        entity["height"] = (size.y as u32).into();
        fields::set(entity, STAMP, stamp.to_string().into());
        fields::set(entity, PINNED, placement.is_pinned().into());
        fields::set(entity, ZONES, zones.into());
        for (name, value) in &self.layout.setup.layer(placement).properties {
            if earlier.is_none_or(|earlier| !earlier.own_fields.contains(name)) {
                fields::set(entity, name, value.clone());
            }
        }
    }
}

impl Kept<'_> {
    /// Names what would be lost with it.
    fn loss(&self) -> Option<String> {
        let cause = match self.own_fields.is_empty() {
            false => "was edited by hand",
            true if self.is_referenced => "is what a field refers to",
            true => return None,
        };
        Some(format!(
            "{} {cause}, but no longer meets the scene's rules, or is redone or erased",
            self.sprite.subject()
        ))
    }

    /// Names a field of its own that its successor, of this kind, has no place for.
    fn lost_field(&self, kind: &Kind) -> Option<String> {
        let type_of = |kind: &Kind, name: &str| {
            let mut definitions = kind.field_definitions().iter();
            definitions
                .find(|own| own["identifier"] == name)
                .map(|own| own["__type"].clone())
        };
        let mut names = self.own_fields.iter();
        let name = names.find(|name| type_of(kind, name) != type_of(self.sprite.kind, name))?;
        let subject = self.sprite.subject();
        Some(format!(
            "the `{name}` of {subject} was set by hand, but it has no such field any more"
        ))
    }
}

/// Puts its pivot at this whole pixel of its layer.
pub fn put(entity: &mut Value, at: Point) {
    entity["px"] = json!([at.x as i32, at.y as i32]);
}

/// Its members are in LDtk's order.
fn blank_entity(iid: &str) -> Value {
    json!({
        "__identifier": null,
        "__grid": null,
        "__pivot": null,
        "__tags": null,
        "__tile": null,
        "__smartColor": null,
        "iid": iid,
        "width": null,
        "height": null,
        "defUid": null,
        "px": null,
        "fieldInstances": [],
    })
}
