//! Putting the generated part into a map's own text, so that all else stays as its author wrote it.

use std::collections::BTreeMap;
use std::path::Path;

use crate::error::{Error, Result};
use crate::files::paths;
use crate::maps::tiled::document::{Addition, Edits, Node, Syntax, whole};
use crate::maps::tiled::generated::Slot;
use crate::maps::tiled::model::Map;
use crate::maps::tiled::model::marks::SPRITES;

pub struct Additions<'a> {
    /// With the lowest gid of these.
    pub tilesets: (u64, Vec<Addition<'a>>),
    /// From the bottom in each slot.
    pub layers: BTreeMap<Slot, Vec<Addition<'a>>>,
    /// Where the layer of another dressing starts that new ones go directly above.
    pub floor: Option<usize>,
    pub next_layer_id: u64,
    pub next_object_id: u64,
}

impl Map {
    /// Refuses to write the map in another syntax than its own.
    pub fn check_syntax(&self, output: &Path, syntax: Syntax) -> Result<()> {
        if syntax != self.syntax() {
            let (path, extension) = (self.path().display(), self.syntax().extension());
            let reason =
                format!("{path} is dressed in its own format; name the output .{extension}");
            return Err(Error::refused(output, reason));
        }
        Ok(())
    }

    /// Where a tileset of this many tiles starts. Beside other dressings it stays where it was if
    /// it can, or two scenes would take turns at going last.
    pub(super) fn first_gid_for(&self, count: u64) -> u64 {
        let earlier = self.replaced_tilesets().first().copied();
        let earlier = earlier.filter(|&first| {
            let mut later = self.tilesets.0.range(first..).skip(1);
            let is_followed = later.clone().any(|(_, tileset)| tileset.is_generated());
            let room = later.next().map_or(0, |(&next, _)| next - first);
            is_followed && count <= room.into()
        });
        earlier.map_or_else(|| self.first_free_gid(), u64::from)
    }

    /// The lowest gid above all that stay in the map.
    pub(super) fn first_free_gid(&self) -> u64 {
        let replaced = self.replaced_tilesets();
        let staying = self
            .tilesets
            .0
            .iter()
            .filter(|(first, _)| !replaced.contains(first));
        let ends =
            staying.map(|(&first, tileset)| u64::from(first) + u64::from(tileset.span.max(1)));
        let used = self.gids_on(self.staying_layers());
        let past_used = used.map(|gid| u64::from(gid.id()) + 1);
        ends.chain(past_used).max().unwrap_or(1)
    }

    /// This map, whose tree is `root`, with `additions` in place of its generated part and with its
    /// paths as seen from `folder`.
    pub(super) fn splice<'a>(
        &'a self,
        root: &Node,
        additions: Additions<'a>,
        folder: &Path,
    ) -> Result<Edits<'a>> {
        let mut edits = Edits::new(&self.file);
        for (name, next) in [
            ("nextlayerid", additions.next_layer_id),
            ("nextobjectid", additions.next_object_id),
        ] {
            if let Some(attribute) = root.attribute(name) {
                edits.set(attribute, next.into());
            }
        }
        let replaced = self.replaced_starts(root)?;
        let stays = |node: &&Node| !replaced.contains(&node.span.start);
        let is_moving = paths::absolute(folder) != paths::absolute(self.folder());
        edits.prune(root, &stays, is_moving.then_some(folder));

        let (first_gid, tilesets) = additions.tilesets;
        let staying: Vec<_> = root.all("tileset").filter(stays).collect();
        let mut before = staying.iter().copied().filter(|tileset| {
            let first: Option<u64> = tileset.get("firstgid").and_then(whole);
            first < Some(first_gid)
        });
        edits.insert(
            root,
            "tilesets",
            before.next_back(),
            !staying.is_empty(),
            tilesets,
        );
        for (slot, layers) in additions.layers {
            let [group, under] =
                [slot.group, slot.under].map(|index| Some(self.layers[index?].start));
            let under = self.dressing_over(slot, additions.floor).or(under);
            let parent = group.and_then(|start| root.at(start)).unwrap_or(root);
            let siblings: Vec<_> = edits.list(parent, "layers").filter(stays).collect();
            let below = siblings
                .iter()
                .rfind(|node| under.is_none_or(|start| node.span.start < start));
            edits.insert(
                parent,
                "layers",
                below.copied(),
                !siblings.is_empty(),
                layers,
            );
            if group.is_some() {
                edits.open_up(parent);
            }
        }
        edits.open_up(root);
        Ok(edits)
    }

    /// Where the layer of another dressing starts that new layers in this slot go under: the next
    /// above those that they replace, or above `floor`.
    fn dressing_over(&self, slot: Slot, floor: Option<usize>) -> Option<usize> {
        let mut replaced = self.generated_layers();
        let earlier = replaced.find(|layer| self.slot_of(layer) == slot);
        let earlier = earlier.map(|layer| layer.start);
        let mut others = self
            .other_layers()
            .filter(|layer| self.slot_of(layer) == slot);
        let over = if earlier > floor {
            others.find(|layer| Some(layer.start) > earlier)
        } else {
            let floor = floor?;
            others.find(|layer| layer.start > floor && layer.role() == Some(SPRITES))
        };
        over.map(|layer| layer.start)
    }
}
