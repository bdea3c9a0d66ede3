//! Writing a layout back to the map that it was read from. Only the objects change whose sprites
//! were moved or dropped, or are in other zones, and of those only the values that say so.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::json;

use crate::error::Result;
use crate::files::{Reads, Sink, paths};
use crate::geometry::{Point, Pose};
use crate::layout::{Layout, OnMap};
use crate::maps::loss::check_mending;
use crate::maps::request::Request;
use crate::maps::tiled::compare::checksum;
use crate::maps::tiled::document::{Edits, Node, Syntax, short, whole};
use crate::maps::tiled::generated::{Baseline, Record, SpriteObject, TileBox, shifted};
use crate::maps::tiled::model::marks::{BASELINE, COUNT, MARK, ZONES};
use crate::maps::tiled::model::{Layer, Map};
use crate::render::appearances;

/// Writes the map that the layout was read from, with its sprites as the layout has them now.
pub fn mend(
    layout: &Layout,
    on_map: &OnMap,
    output: &Path,
    syntax: Syntax,
    request: &Request,
    sink: &mut Sink,
) -> Result<()> {
    let map = &Map::read(&on_map.path, &Reads::default())?;
    map.check_syntax(output, syntax)?;
    let is_unchanged = checksum(&map.file.content) == on_map.checksum;
    check_mending(map.path(), is_unchanged, output, request)?;
    let is_in_place = paths::real(output) == paths::real(map.path());
    let edits = edits(map, layout)?;
    let folder = paths::folder(output);
    if is_in_place || paths::absolute(folder) == paths::absolute(map.folder()) {
        return sink.file(output, |out| edits.write(out));
    }
    let mended = Map::parse(edits.into_text(map.path()), &map.files)?;
    let mut edits = Edits::new(&mended.file);
    edits.prune(&mended.tree()?, &|_| true, Some(folder));
    sink.file(output, |out| edits.write(out))
}

fn edits<'m>(map: &'m Map, layout: &Layout) -> Result<Edits<'m>> {
    let root = map.tree()?;
    let ids = map.layers.iter().flat_map(Layer::objects);
    let highest = ids.map(|object| object.id).max().unwrap_or(0);
    let stored_next: u32 = root.whole("nextobjectid")?.unwrap_or(0);
    let first_id = (u64::from(highest) + 1).max(stored_next.into());
    let mut mender = Mender {
        origin: map.origin(),
        wanted: wanted(layout),
        scratch: Edits::new(&map.file),
        next_id: first_id,
    };
    let mut edits = Edits::new(&map.file);
    for layer in map.sprite_layers() {
        if let Some(node) = root.at(layer.start) {
            mender.mend_layer(layer, node, &mut edits);
        }
    }
    if let Some(attribute) = root.attribute("nextobjectid")
        && mender.next_id > first_id
    {
        edits.set(attribute, mender.next_id.into());
    }
    Ok(edits)
}

/// How a layout has one of its sprites.
struct Wanted {
    at: Point,
    zones: String,
    /// Where it shows again across seams.
    copies: Vec<Point>,
}

/// By where each one's object starts in the map's text.
fn wanted(layout: &Layout) -> BTreeMap<usize, Wanted> {
    let mut all = BTreeMap::new();
    for scene in layout.scenes() {
        let mut sprites: Vec<_> = (0..)
            .zip(&scene.placements)
            .map(|(index, placement)| Wanted {
                at: placement.pose.at,
                zones: Baseline::zone_list(scene, index),
                copies: Vec::new(),
            })
            .collect();
        for copy in appearances(scene).iter().filter(|one| one.is_copy()) {
            let copies = &mut sprites[copy.index as usize].copies;
            copies.push(copy.pose(scene).at);
        }
        all.extend(scene.objects().iter().map(|one| one.start).zip(sprites));
    }
    all
}

struct Mender<'m> {
    origin: Point,
    wanted: BTreeMap<usize, Wanted>,
    /// For the changes to one object at a time.
    scratch: Edits<'m>,
    next_id: u64,
}

/// An object of a sprites' layer.
struct Member<'m> {
    text: String,
    /// The scene's layer and the record that its place among the others was chosen by.
    written: Option<(&'m str, Record)>,
}

impl<'m> Mender<'m> {
    fn mend_layer(&mut self, layer: &'m Layer, node: &Node, edits: &mut Edits) {
        let mut baseline: Option<Baseline> =
            (layer.properties.get(BASELINE)).and_then(|text| serde_json::from_str(text).ok());
        let objects = layer.objects().iter();
        let sprites: Vec<_> = objects
            .map(|object| SpriteObject::read(object, layer, self.origin))
            .collect();
        let originals = originals(&sprites);
        let is_in_order = (baseline.as_ref()).is_some_and(|baseline| {
            let written = originals.values();
            written.is_sorted_by_key(|(layer, record)| baseline.drawing_order(layer, record))
        });
        let mut old_copies = self.outdated_copies(&sprites, &originals);
        let outdated: BTreeSet<u32> = old_copies.keys().copied().collect();

        let mut members = Vec::new();
        let mut added_copies = 0i64;
        let mut renewed_zones = BTreeSet::new();
        for (sprite, node) in sprites.iter().zip(node.all("object")) {
            let written = originals.get(&node.span.start).copied();
            let Some(sprite) = sprite.as_ref().filter(|sprite| !sprite.is_seam_copy()) else {
                if sprite.is_some() && written.is_some_and(|(_, own)| outdated.contains(&own.index))
                {
                    added_copies -= 1;
                } else {
                    let text = self.scratch.take_excerpt(node);
                    members.push(Member { text, written });
                }
                continue;
            };
            let Some(wanted) = self.wanted.remove(&node.span.start) else {
                continue;
            };
            if has_other_zones(sprite, &wanted) {
                renewed_zones.insert(wanted.zones.clone());
            }
            let object = Object {
                sprite,
                node,
                wanted: &wanted,
                offset: layer.offset,
                written,
            };
            members.push(self.member(&object, wanted.at, false));
            let ids = written.and_then(|(_, record)| old_copies.remove(&record.index));
            if let Some(ids) = ids.filter(|_| !sprite.is_moved) {
                members.extend(self.seam_copies(&object, ids));
                added_copies += wanted.copies.len() as i64;
            }
        }

        if let Some(baseline) = baseline.as_ref().filter(|_| is_in_order) {
            members = in_drawing_order(members, baseline);
        }
        edits.replace_objects(node, members.into_iter().map(|one| one.text).collect());
        // Sprites that were dropped still count, so that `--keep` makes them up.
        if let Some(count) = node.property(COUNT).and_then(|it| it.attribute("value"))
            && let Some(written) = whole::<i64>(&count.value)
            && added_copies != 0
        {
            edits.set(count, written.saturating_add(added_copies).into());
        }
        if let Some(baseline) = baseline.as_mut()
            && !renewed_zones.is_subset(&baseline.renewed_zones)
        {
            baseline.renewed_zones.extend(renewed_zones);
            edits.set_property(node, BASELINE, &json!(baseline).to_string());
        }
    }

    /// By the index of each sprite that changes or goes, the ids of its copies across seams.
    fn outdated_copies(
        &self,
        sprites: &[Option<SpriteObject>],
        originals: &Originals,
    ) -> BTreeMap<u32, Vec<u32>> {
        let (copies, firsts): (Vec<_>, Vec<_>) =
            (sprites.iter().flatten()).partition(|sprite| sprite.is_seam_copy());
        let mut outdated = BTreeMap::new();
        for sprite in firsts {
            let start = sprite.object.start;
            let stays = (self.wanted.get(&start)).is_some_and(|wanted| {
                wanted.at == sprite.pose.at && !has_other_zones(sprite, wanted)
            });
            if let Some((_, record)) = originals.get(&start).filter(|_| !stays) {
                outdated.insert(record.index, Vec::new());
            }
        }
        for copy in copies {
            if let Some(ids) = copy.record.and_then(|own| outdated.get_mut(&own.index)) {
                ids.push(copy.object.id);
            }
        }
        outdated
    }

    /// `ids` are those that its copies had.
    fn seam_copies(&mut self, object: &Object<'m, '_>, ids: Vec<u32>) -> Vec<Member<'m>> {
        let mut ids = ids.into_iter().map(u64::from);
        let mut members = Vec::new();
        for &at in &object.wanted.copies {
            let id = ids.next().unwrap_or_else(|| {
                self.next_id += 1;
                self.next_id - 1
            });
            if let Some(attribute) = object.node.attribute("id") {
                self.scratch.set(attribute, id.into());
            }
            members.push(self.member(object, at, true));
        }
        members
    }

    /// The object with its pivot `at` this point of the canvas.
    fn member(&mut self, object: &Object<'m, '_>, at: Point, is_seam_copy: bool) -> Member<'m> {
        let Object { sprite, node, .. } = *object;
        let mut written = object.written;
        if at != sprite.pose.at {
            let shape = &sprite.object.shape;
            let mut corner = shape.on_screen() + (at - sprite.pose.at);
            // One that was moved by hand, or copied, stays known as such by its old record.
            if let Some((_, record)) = written.as_mut().filter(|_| !sprite.is_moved) {
                record.pose = shifted(Pose { at, ..sprite.pose }, self.origin);
                record.is_seam_copy = is_seam_copy;
                let anchor = sprite.tile.tileset.anchor_in(sprite.sprite);
                corner = TileBox::new(sprite.sprite, &record.pose, anchor).at - object.offset;
                self.scratch.set_property(node, MARK, &record.to_string());
            }
            let corner = shape.projection.undo(corner);
            for (name, value) in [("x", corner.x), ("y", corner.y)] {
                if let Some(attribute) = node.attribute(name) {
                    self.scratch.set(attribute, short(value));
                }
            }
        }
        if has_other_zones(sprite, object.wanted) {
            self.scratch.set_property(node, ZONES, &object.wanted.zones);
        }
        let text = self.scratch.take_excerpt(node);
        Member { text, written }
    }
}

/// One sprite of the map, and what is to become of it.
#[derive(Clone, Copy)]
struct Object<'m, 'a> {
    sprite: &'a SpriteObject<'m>,
    node: &'a Node<'a>,
    wanted: &'a Wanted,
    /// That of its layer.
    offset: Point,
    written: Option<(&'m str, Record)>,
}

fn has_other_zones(sprite: &SpriteObject, wanted: &Wanted) -> bool {
    let written = sprite.object.properties.get(ZONES).unwrap_or_default();
    !written.lines().eq(wanted.zones.lines())
}

/// By where each object starts that beans wrote, its layer in the scene and its record. The copies
/// that were made in Tiled are left out.
type Originals<'m> = BTreeMap<usize, (&'m str, Record)>;

fn originals<'m>(sprites: &[Option<SpriteObject<'m>>]) -> Originals<'m> {
    let mut seen = BTreeSet::new();
    let mut originals = BTreeMap::new();
    for sprite in sprites.iter().flatten() {
        if let Some(record) = sprite.record
            && seen.insert(record.identity())
        {
            originals.insert(sprite.object.start, (&*sprite.sprite.layer, record));
        }
    }
    originals
}

/// What was added by hand stays behind the object that it follows.
fn in_drawing_order<'m>(members: Vec<Member<'m>>, baseline: &Baseline) -> Vec<Member<'m>> {
    let mut key = None;
    let mut keyed = Vec::new();
    for member in members {
        if let Some((layer, record)) = &member.written {
            key = Some(baseline.drawing_order(layer, record));
        }
        keyed.push((key, member));
    }
    keyed.sort_by(|(a, _), (b, _)| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    keyed.into_iter().map(|(_, member)| member).collect()
}
