//! Writing a layout back to the level that it was read from. Only the entities change whose sprites
//! were moved or dropped, or are in other zones.

use std::collections::BTreeMap;
use std::path::Path;

use super::Draft;
use super::entities::put;
use crate::error::Result;
use crate::files::{Reads, Sink};
use crate::geometry::Point;
use crate::layout::{Layout, OnMap};
use crate::maps::checksum::checksum;
use crate::maps::ldtk::generated::fields::{self, STAMP, ZONES};
use crate::maps::ldtk::generated::{Member, Sheet, SpriteEntity};
use crate::maps::ldtk::{Level, files};
use crate::maps::loss::check_mending;
use crate::maps::request::Request;
use crate::render::appearances;

/// How a layout has one of its sprites.
struct Wanted<'l> {
    at: Point,
    zones: Vec<&'l str>,
    /// Its place in the order of drawing.
    depth: usize,
}

pub fn mend(
    layout: &Layout,
    on_map: &OnMap,
    output: &Path,
    request: &Request,
    sink: &mut Sink,
) -> Result<()> {
    let level = Level::read(&on_map.path, &Reads::default())?;
    let is_unchanged = level.checksum() == on_map.checksum;
    check_mending(level.project.path(), is_unchanged, output, request)?;
    let mut draft = Draft::of(&level, output)?;
    if !draft.is_in_place
        && !request.is_unguarded()
        && let Some(loss) = files::loss(&draft.project, None)
    {
        return Err(loss.refusal(output, request));
    }
    let wanted = wanted(layout);
    let mut first = 1;
    for dressing in draft.dressings.iter_mut().rev() {
        if let Some(sheet) = dressing.sheets.get_mut(&level.heading.iid) {
            let count = sheet.members.len();
            sheet.members = mended(sheet, |position| wanted.get(&(first + position)));
            first += count;
        }
    }
    draft.write(output, sink)
}

/// By the number of each one's entity.
fn wanted(layout: &Layout) -> BTreeMap<usize, Wanted<'_>> {
    let mut all = BTreeMap::new();
    for scene in layout.scenes() {
        for appearance in appearances(scene) {
            let index = appearance.index as usize;
            let wanted = Wanted {
                at: scene.placements[index].pose.at,
                zones: scene.zones_of(index).collect(),
                depth: all.len(),
            };
            all.insert(scene.objects()[index].start, wanted);
        }
    }
    all
}

fn mended<'w>(sheet: &Sheet, wanted: impl Fn(usize) -> Option<&'w Wanted<'w>>) -> Vec<Member> {
    let mut sprites = Vec::new();
    for sprite in sheet.sprites() {
        if let Some(wanted) = wanted(sprite.position) {
            sprites.push((wanted.depth, member(&sprite, wanted, sheet.offset)));
        }
    }
    sprites.sort_by_key(|&(depth, _)| depth);
    let others = sheet.members.iter().filter(|member| member.kind.is_none());
    sprites
        .into_iter()
        .map(|(_, member)| member)
        .chain(others.cloned())
        .collect()
}

fn member(sprite: &SpriteEntity, wanted: &Wanted, offset: Point) -> Member {
    let mut value = sprite.value.clone();
    put(&mut value, wanted.at.map(f64::round) - offset);
    fields::set(&mut value, ZONES, wanted.zones.clone().into());
    if let Some(mut stamp) = sprite.stamp {
        stamp.zones = checksum(wanted.zones.join("\n"));
        // One that was moved by hand stays known as such by its old place.
        if !sprite.is_moved {
            stamp.at = wanted.at;
        }
        fields::set(&mut value, STAMP, stamp.to_string().into());
    }
    let kind = Some(sprite.kind.clone());
    Member { value, kind }
}
