//! The entities of one dressing in one level, as they now stand.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::fields::{PINNED, RESERVED, STAMP, ZONES};
use super::{Kind, Pin, SheetRecord, Stamp};
use crate::geometry::{Collider, Point, Pose, rounded};
use crate::layout::{Hold, Properties};
use crate::maps::checksum::checksum;
use crate::maps::kept::MapSprite;
use crate::maps::ldtk::document::model::Entity;
use crate::maps::ldtk::document::{digest, is_reference};
use crate::maps::rules::Rules;
use crate::maps::shown::ShownSprite;

/// A scale that was set by hand is rounded to this many steps in a unit.
const SCALE_STEPS: f64 = 10_000.0;

#[derive(Clone, Debug, Default)]
pub struct Sheet {
    /// The layer's instance, without its entities; null if the level has none yet.
    pub instance: Value,
    /// How far the user has shifted it.
    pub offset: Point,
    /// From the back.
    pub members: Vec<Member>,
    /// None unless beans has dressed this level.
    pub record: Option<SheetRecord>,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub value: Value,
    /// None if it is one of the user's own entities.
    pub kind: Option<Arc<Kind>>,
}

impl Member {
    /// Of what the user can change. It is the same before and after its fields are linked.
    fn checksum(&self) -> u32 {
        let own = ["iid", "px", "width", "height"].map(|name| &self.value[name]);
        let fields = self.value["fieldInstances"]
            .as_array()
            .into_iter()
            .flatten();
        let set = fields.filter(|field| field["realEditorValues"].get(0).is_some());
        let sums =
            set.map(|field| checksum(json!([field["__identifier"], field["__value"]]).to_string()));
        sums.fold(checksum(json!(own).to_string()), u32::wrapping_add)
    }
}

impl Sheet {
    pub fn is_dressed(&self) -> bool {
        self.record.is_some() || !self.members.is_empty()
    }

    /// In the order of placing, and then those added by hand.
    pub fn sprites(&self) -> Vec<SpriteEntity<'_>> {
        let members = self.members.iter().enumerate();
        let mut sprites: Vec<_> = members
            .filter_map(|(position, member)| SpriteEntity::read(member, position, self.offset))
            .collect();
        sprites.sort_by_key(SpriteEntity::index);
        sprites
    }

    /// The properties that each of the scene's layers gave its sprites.
    pub fn given_properties(&self) -> BTreeMap<String, Properties> {
        let rules = self.record.as_ref().map(|record| &record.rules);
        rules.map(Rules::properties).unwrap_or_default()
    }

    /// Whether a sprite was moved, added or removed.
    pub fn was_rearranged(&self) -> bool {
        let sprites = self.sprites();
        self.record.as_ref().map(|record| record.count) != Some(sprites.len())
            || sprites.iter().any(|sprite| sprite.is_moved)
    }

    pub fn checksum(&self) -> u32 {
        let sums = self.members.iter().map(Member::checksum);
        sums.fold(0, u32::wrapping_add)
    }

    /// Whether all its edits were carried over from another file, with none made since.
    pub fn is_untouched_copy(&self) -> bool {
        let stored = self
            .record
            .as_ref()
            .and_then(|record| record.kept.or(record.copied));
        stored.is_some_and(|stored| stored == self.checksum())
    }
}

/// An entity that shows a sprite.
pub struct SpriteEntity<'s> {
    pub value: &'s Value,
    pub entity: Entity,
    pub kind: &'s Arc<Kind>,
    /// Among the members of its sheet.
    pub position: usize,
    /// None if it was added or copied by hand.
    pub stamp: Option<Stamp>,
    pub pose: Pose,
    /// Whether it was moved, resized or added by hand.
    pub is_moved: bool,
}

impl<'s> SpriteEntity<'s> {
    fn read(member: &'s Member, position: usize, offset: Point) -> Option<Self> {
        let kind = member.kind.as_ref()?;
        let entity = Entity::deserialize(&member.value).ok()?;
        let at = entity.at() + offset;
        let size = entity.size();
        let written = entity.field(STAMP).as_str().and_then(Stamp::parse);
        let scale = match written.filter(|stamp| stamp.size == size) {
            Some(stamp) => stamp.scale,
            // An uneven stretch becomes even, at the same area.
            None => {
                let scale = (size.x * size.y / kind.look.bounds().area()).sqrt();
                rounded(scale, SCALE_STEPS).max(1.0 / SCALE_STEPS)
            }
        };
        let stamp = written.filter(|stamp| stamp.owner == checksum(&entity.iid));
        Some(Self {
            value: &member.value,
            kind,
            position,
            stamp,
            pose: kind.look.pose(at, scale),
            is_moved: stamp.is_none_or(|stamp| stamp.at != at || stamp.size != size),
            entity,
        })
    }

    /// Its place in the order of placing.
    pub fn index(&self) -> u32 {
        self.stamp.map_or(u32::MAX, |stamp| stamp.index)
    }

    /// Whether its field says that it is pinned.
    pub fn is_marked(&self) -> bool {
        *self.entity.field(PINNED) == true
    }

    /// How it was written.
    pub fn pin(&self) -> Pin {
        self.stamp.map_or(Pin::None, |stamp| stamp.pin)
    }

    pub fn zones(&self) -> Vec<&str> {
        let names = self.entity.field(ZONES).as_array().into_iter().flatten();
        names.filter_map(Value::as_str).collect()
    }

    /// The fields that the user has set or cleared, where its layer had `given` it these.
    pub fn own_fields(&self, given: Option<&Properties>) -> BTreeSet<String> {
        let fields = self.entity.field_instances.iter();
        let own = fields.filter(
            |field| match given.and_then(|given| given.get(&field.name)) {
                Some(value) if field.is_set() || self.stamp.is_some() => {
                    digest(value, is_reference) != digest(&field.value, is_reference)
                }
                _ => field.is_set() && !RESERVED.contains(&field.name.as_str()),
            },
        );
        own.map(|field| field.name.clone()).collect()
    }

    /// What messages call it.
    pub fn subject(&self) -> String {
        let Point { x, y } = self.pose.at;
        format!("`{}` at ({x}, {y})", self.kind.name())
    }
}

impl MapSprite for SpriteEntity<'_> {
    fn shown(&self) -> &ShownSprite {
        &self.kind.look.shown
    }

    fn dressing(&self) -> &str {
        &self.kind.look.dressing
    }

    fn pose(&self) -> Pose {
        self.pose
    }

    fn hold(&self) -> Hold {
        match self.pin() {
            _ if !self.is_moved && !self.is_marked() => Hold::Loose,
            Pin::Free | Pin::OfScene => Hold::Free,
            Pin::None | Pin::ByHand => Hold::Pinned,
        }
    }

    fn collider(&self) -> Collider {
        self.kind.look.collider.clone()
    }

    fn dragged_from(&self) -> Option<Point> {
        self.stamp.filter(|_| self.is_moved).map(|stamp| stamp.at)
    }
}
