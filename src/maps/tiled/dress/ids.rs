//! The ids of generated layers and objects.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::maps::tiled::document::Node;
use crate::maps::tiled::edits::{HandEdits, referenced_ids};
use crate::maps::tiled::model::marks::MARK;
use crate::maps::tiled::model::{Layer, Map};

/// Gives out ids of one kind.
pub struct Ids {
    /// Those of what stays, and those that were given back to their earlier owners.
    taken: BTreeSet<u32>,
    /// Those of what is replaced, which are given out before any new one.
    vacant: BTreeSet<u32>,
    /// This and all above are free.
    pub next: u64,
}

impl Ids {
    /// For the layers that are added to `map`, whose tree is `root`.
    pub fn of_layers(map: &Map, root: &Node, kept: Option<&HandEdits>) -> Result<Self> {
        let mut ids = Self::new(map, root.whole("nextlayerid")?, |layer| vec![layer.id]);
        if let Some(kept) = kept {
            ids.next = ids.next.max(kept.next_layer_id);
            ids.skip_past(kept.map.generated_layers().map(|layer| layer.id));
        }
        Ok(ids)
    }

    /// For the objects on those layers.
    pub fn of_objects(map: &Map, root: &Node, kept: Option<&HandEdits>) -> Result<Self> {
        let mut ids = Self::new(map, root.whole("nextobjectid")?, object_ids);
        // A reference to a sprite that is gone must not come to mean another.
        let earlier: BTreeSet<_> = map.generated_layers().flat_map(object_ids).collect();
        ids.skip_past(referenced_ids(root).intersection(&earlier).copied());
        if let Some(kept) = kept {
            ids.next = ids.next.max(kept.next_object_id);
            ids.skip_past(kept.map.generated_layers().flat_map(object_ids));
        }
        Ok(ids)
    }

    /// Giving out what the last run did is what makes a second run give the same bytes.
    fn new(map: &Map, stored_next: Option<u32>, ids_of: fn(&Layer) -> Vec<u32>) -> Self {
        let taken: BTreeSet<_> = map.staying_layers().flat_map(ids_of).collect();
        let replaced: BTreeSet<_> = map.generated_layers().flat_map(ids_of).collect();
        let mut ids = Self {
            next: taken.last().map_or(1, |&highest| u64::from(highest) + 1),
            vacant: BTreeSet::new(),
            taken,
        };
        let is_alone = map.dressing() == MARK && map.other_layers().next().is_none();
        if is_alone {
            let start = replaced.first().copied().or(stored_next);
            ids.next = ids.next.max(start.unwrap_or(1).into());
        } else {
            ids.next = ids.next.max(stored_next.unwrap_or(1).into());
            ids.skip_past(replaced.iter().copied());
            ids.vacant = &replaced - &ids.taken;
            ids.vacant.remove(&0);
        }
        ids
    }

    fn skip_past(&mut self, ids: impl Iterator<Item = u32>) {
        for id in ids {
            self.vacant.remove(&id);
            self.next = self.next.max(u64::from(id) + 1);
        }
    }

    /// The id that something had in the kept map, if that is still free; else a new one.
    pub fn assign(&mut self, earlier: Option<u32>) -> u64 {
        match earlier {
            Some(id @ 1..) if self.taken.insert(id) => {
                debug_assert!(u64::from(id) < self.next);
                id.into()
            }
            _ => self
                .vacant
                .pop_first()
                .map_or_else(|| self.fresh(), u64::from),
        }
    }

    fn fresh(&mut self) -> u64 {
        self.next += 1;
        self.next - 1
    }
}

fn object_ids(layer: &Layer) -> Vec<u32> {
    layer.objects().iter().map(|object| object.id).collect()
}
