//! Putting the generated part into a map's own text, so that all else stays as its author wrote it.

use std::collections::BTreeMap;
use std::path::Path;

use crate::error::{Error, Result};
use crate::files::paths;
use crate::maps::tiled::document::{Edits, Element, Node, Syntax};
use crate::maps::tiled::generated::Slot;
use crate::maps::tiled::model::Map;

pub struct Additions<'a> {
    pub tileset: Element<'a>,
    /// From the bottom in each slot.
    pub layers: BTreeMap<Slot, Vec<Element<'a>>>,
    pub next_layer_id: u64,
    pub next_object_id: u64,
}

impl Map {
    /// Refuses a dressing that cannot be done, before any time is spent on placing.
    pub fn check_dressing(&self, output: &Path, syntax: Syntax, above: Option<&str>) -> Result<()> {
        if syntax != self.syntax() {
            let (path, extension) = (self.path().display(), self.syntax().extension());
            let reason =
                format!("{path} is dressed in its own format; name the output .{extension}");
            return Err(Error::refused(output, reason));
        }
        if let Some(name) = above {
            self.layer_below_sprites(name)?;
        }
        Ok(())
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
        let past_used = self.user_gids().map(|gid| u64::from(gid.id()) + 1);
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

        let last_tileset = root.all("tileset").filter(stays).last();
        edits.insert(
            root,
            "tilesets",
            last_tileset,
            last_tileset.is_some(),
            vec![additions.tileset],
        );
        for (slot, layers) in additions.layers {
            let [group, under] =
                [slot.group, slot.under].map(|index| Some(self.layers[index?].start));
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
}
