//! The dressings of other scenes, in a file that is written anew from its source.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::splice::Additions;
use crate::error::Result;
use crate::maps::tiled::document::{Addition, Edits, Node};
use crate::maps::tiled::model::{Gid, Layer, Map};

impl Map {
    /// The checksum of each dressing but `own`, as it would be in a file in `folder`.
    pub(super) fn checksums_of_others(
        &self,
        own: &[&str],
        folder: &Path,
    ) -> Result<BTreeMap<String, u32>> {
        let mut sums = BTreeMap::new();
        let mut names = self.dressings();
        names.retain(|name| !own.contains(name));
        if !names.is_empty() {
            let root = self.tree()?;
            for name in names {
                let sum = self.focused(&[name]).dressing_checksum(&root, folder)?;
                sums.insert(name.into(), sum);
            }
        }
        Ok(sums)
    }

    /// Its dressings but `own` that are no mere copies of those of its source, with their checksums.
    fn original_dressings(&self, own: &[&str]) -> Result<BTreeMap<String, u32>> {
        let mut sums = self.checksums_of_others(own, self.folder())?;
        if !sums.is_empty() {
            for baseline in self.baselines() {
                sums.retain(|name, sum| baseline.copied.get(name) != Some(sum));
            }
        }
        Ok(sums)
    }

    /// Names a dressing but `own` that would give way to another of its name in `source`.
    pub fn dressing_lost_to(&self, source: &Self, own: &[&str]) -> Result<Option<String>> {
        let theirs = source.checksums_of_others(own, self.folder())?;
        if theirs.is_empty() {
            return Ok(None);
        }
        let mut originals = self.original_dressings(own)?.into_iter();
        let lost = originals.find(|(name, sum)| theirs.get(name).is_some_and(|other| other != sum));
        Ok(lost.map(|(name, _)| name))
    }

    /// This map with the dressings that only `old` has, but for `own`. `old` is the file that it
    /// will replace.
    pub(super) fn with_others_of(&self, old: &Self, own: &[&str]) -> Result<Self> {
        let originals = old.original_dressings(own)?;
        let mut carried = old.dressings();
        carried.retain(|&name| originals.contains_key(name) && !self.dressings().contains(&name));
        if carried.is_empty() || old.syntax() != self.syntax() {
            return Ok(self.clone());
        }
        let mut map = self.with_layers_claimed(&carried)?;
        // Where nothing else has changed, the old file serves as it is, with all its ids.
        let is_known = |name: &&str| own.contains(name) || carried.contains(name);
        let has_no_more = [old, self]
            .iter()
            .all(|map| map.dressings().iter().all(is_known));
        let sums = map.source_sums(&map.tree()?, old.folder())?;
        if has_no_more && old.has_user_part_of(sums)? && old.comments_checksum() == sums.comments {
            return Ok(old.clone());
        }
        for name in carried {
            map = transplant(&old.focused(&[name]), &map.focused(&[name]))?;
        }
        Ok(map)
    }
}

/// `map` with the dressing that `old` has in focus, as a file in the place of `old`. Its text is
/// copied, and only the numbers change that `map` has since given to something else.
fn transplant(old: &Map, map: &Map) -> Result<Map> {
    let name = old.dressing();
    let map = &map.with_tilesets(old.borrowed_tilesets())?.focused(&[name]);
    let (old_root, root) = (old.tree()?, map.tree()?);
    let next = |name| -> Result<u32> {
        let stored = old_root.whole::<u32>(name)?.max(root.whole(name)?);
        Ok(stored.unwrap_or(1))
    };
    let layer_ids = Renumbering::new(old, map, next("nextlayerid")?, |layer| vec![layer.id]);
    let object_ids = Renumbering::new(old, map, next("nextobjectid")?, |layer| {
        layer.objects().iter().map(|object| object.id).collect()
    });
    let first_gids = old.generated_tilesets();
    let lowest = u64::from(first_gids.first().copied().unwrap_or(1));
    let shift = map.first_free_gid().saturating_sub(lowest);

    let mut edits = Edits::new(&old.file);
    let mut tilesets = Vec::new();
    for node in old_root.all("tileset") {
        let first_gid: u32 = node.required("firstgid")?;
        if first_gids.contains(&first_gid) {
            set(&mut edits, node, "firstgid", u64::from(first_gid) + shift);
            tilesets.push(Addition::Copied(edits.take_excerpt(node)));
        }
    }
    let mut layers: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for layer in old.generated_layers() {
        let Some(node) = old_root.at(layer.start) else {
            continue;
        };
        layer_ids.apply(&mut edits, node, "id")?;
        for object in node.all("object") {
            object_ids.apply(&mut edits, object, "id")?;
            for property in object.all("property") {
                if property.get("type") == Some("object") {
                    object_ids.apply(&mut edits, property, "value")?;
                }
            }
            if let Some(gid) = Gid::of(object)?
                && let Some((tileset, tile)) = old.tilesets.find(gid)
            {
                let borrowed = tileset
                    .path
                    .as_deref()
                    .and_then(|file| map.first_gid_of(file));
                if first_gids.contains(&(gid.id() - tile)) {
                    set(&mut edits, object, "gid", u64::from(gid.0) + shift);
                } else if let Some(first) = borrowed {
                    set(
                        &mut edits,
                        object,
                        "gid",
                        (gid.flags() | first.saturating_add(tile)).into(),
                    );
                }
            }
        }
        let in_slot = layers.entry(map.same_slot(old, old.slot_of(layer)));
        let text = edits.take_excerpt(node);
        in_slot.or_default().push(Addition::Copied(text));
    }
    let additions = Additions {
        tilesets: (lowest + shift, tilesets),
        layers,
        floor: None,
        next_layer_id: layer_ids.next,
        next_object_id: object_ids.next,
    };
    let spliced = map.splice(&root, additions, old.folder())?;
    Map::parse(spliced.into_text(old.path()), &map.files)
}

fn set(edits: &mut Edits, node: &Node, name: &str, number: u64) {
    if let Some(attribute) = node.attribute(name) {
        edits.set(attribute, number.into());
    }
}

/// New ids, of one kind, for those of a dressing that are taken in the map that it goes into.
struct Renumbering {
    new: BTreeMap<u32, u64>,
    /// This and all above are free.
    next: u64,
}

impl Renumbering {
    fn new(old: &Map, map: &Map, stored_next: u32, ids_of: fn(&Layer) -> Vec<u32>) -> Self {
        let taken: BTreeSet<u32> = map.staying_layers().flat_map(ids_of).collect();
        let own: BTreeSet<u32> = old.generated_layers().flat_map(ids_of).collect();
        let highest = taken.last().max(own.last()).copied().unwrap_or(0);
        let first = (u64::from(highest) + 1).max(stored_next.into());
        let new: BTreeMap<_, _> = own.intersection(&taken).copied().zip(first..).collect();
        let next = first + new.len() as u64;
        Self { new, next }
    }

    fn apply(&self, edits: &mut Edits, node: &Node, name: &str) -> Result<()> {
        if let Some(&id) = node.whole(name)?.and_then(|id: u32| self.new.get(&id)) {
            set(edits, node, name, id);
        }
        Ok(())
    }
}
