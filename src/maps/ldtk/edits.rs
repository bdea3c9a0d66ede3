//! What was done by hand to the entities that beans added to a level.
//!
//! Edits to the definitions and to the layer itself are not among them: every run carries those on.

use std::collections::BTreeSet;

use super::generated::fields::ZONES;
use super::generated::{Pin, Sheet, SpriteEntity};
use crate::maps::checksum::checksum;
use crate::maps::edit::{Edit, Survival};
use crate::maps::kept::MapSprite;

/// `referenced` are the iids that the project's fields point at.
pub fn of(sheet: &Sheet, dressing: &str, referenced: &BTreeSet<String>) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut note = |survival, description| {
        edits.push(Edit {
            description,
            survival,
        })
    };
    for member in sheet.members.iter().filter(|member| member.kind.is_none()) {
        let name = &member.value["__identifier"];
        let description = format!("the entity {name} on `{dressing}` was not put there by beans");
        note(
            Survival::Never("move it to a layer of your own"),
            description,
        );
    }
    let sprites = sheet.sprites();
    let properties = sheet.given_properties();
    let mut seen_kinds = BTreeSet::new();
    for sprite in &sprites {
        let subject = sprite.subject();
        let kind = sprite.kind.name();
        if seen_kinds.insert(kind) && sprite.kind.is_broken() {
            let description =
                format!("the picture, the pivot or the fields of `{kind}` were changed");
            note(Survival::Never("undo that"), description);
        }
        if sprite.dressing() != dressing {
            let description = format!("{subject} belongs to the layer `{}`", sprite.dressing());
            note(
                Survival::Never("move it back, or to a layer of your own"),
                description,
            );
        }
        if sprite
            .stamp
            .is_some_and(|stamp| stamp.zones != checksum(sprite.zones().join("\n")))
        {
            let remedy = "beans works that field out, so add one of your own";
            note(
                Survival::Never(remedy),
                format!("the `{ZONES}` of {subject} were changed"),
            );
        }
        if let Some(change) = change_of_pose(sprite) {
            note(Survival::Kept, format!("{subject} was {change}"));
        }
        for name in sprite.own_fields(properties.get(&sprite.shown().layer)) {
            note(
                Survival::Kept,
                format!("the `{name}` of {subject} was changed"),
            );
        }
        if referenced.contains(&sprite.entity.iid) {
            note(Survival::Kept, format!("a field refers to {subject}"));
        }
    }
    let written = sprites
        .iter()
        .filter(|sprite| sprite.stamp.is_some())
        .count();
    if sheet
        .record
        .as_ref()
        .is_some_and(|record| record.count != written)
    {
        note(Survival::Kept, "sprites were deleted".into());
    }
    edits
}

/// Whether any sprite was pinned by hand. A scene's own pins come back with the scene.
pub fn has_pins(sheet: &Sheet) -> bool {
    let sprites = sheet.sprites();
    sprites
        .iter()
        .any(|one| one.is_moved || (one.is_marked() && one.pin() != Pin::OfScene))
}

fn change_of_pose(sprite: &SpriteEntity) -> Option<&'static str> {
    if sprite.is_moved {
        return Some("moved, resized or added");
    }
    (sprite.is_marked() && sprite.pin() == Pin::None).then_some("pinned")
}
