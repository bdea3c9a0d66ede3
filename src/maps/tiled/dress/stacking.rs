//! Choosing where the generated layers go among the user's.

use std::sync::Arc;

use crate::error::Result;
use crate::maps::tiled::edits::HandEdits;
use crate::maps::tiled::generated::Slot;
use crate::maps::tiled::model::Map;
use crate::maps::tiled::model::marks::SPRITES;

/// The slot of each role, where those in one slot are from the bottom.
pub struct Stacking {
    pub slots: Vec<(&'static str, Slot)>,
    pub is_by_hand: bool,
    /// Where the layer of another dressing starts that they go directly above.
    pub floor: Option<usize>,
}

impl Stacking {
    /// Directly `above` the layer of that name; else where they are in `earlier`; else on top.
    pub fn new(
        map: &Map,
        roles: &[&'static str],
        above: Option<&str>,
        earlier: Option<&HandEdits>,
    ) -> Result<Self> {
        let below = above
            .map(|name| map.layer_below_sprites(name))
            .transpose()?;
        let slot = match (below, earlier) {
            (Some(layer), _) => map.slot_of(layer),
            (None, Some(earlier)) => return Ok(Self::as_in(earlier, map, roles)),
            (None, None) => Slot::default(),
        };
        Ok(Self {
            slots: roles.iter().map(|&role| (role, slot)).collect(),
            is_by_hand: false,
            floor: below.and_then(|layer| layer.role().and(Some(layer.start))),
        })
    }

    fn as_in(earlier: &HandEdits, map: &Map, roles: &[&'static str]) -> Self {
        let before = earlier.map.stacking();
        let mut placed = Vec::new();
        for &role in roles {
            // A layer that is new goes beside the sprites.
            let index = [role, SPRITES]
                .iter()
                .find_map(|wanted| before.iter().position(|(role, _)| role == wanted));
            let slot = match index {
                Some(index) if Arc::ptr_eq(&earlier.map.file, &map.file) => before[index].1,
                Some(index) => map.same_slot(earlier.map, before[index].1),
                None => Slot::default(),
            };
            placed.push((index, role, slot));
        }
        if earlier.is_restacked {
            placed.sort_by_key(|&(index, ..)| index);
        }
        Self {
            slots: placed
                .into_iter()
                .map(|(_, role, slot)| (role, slot))
                .collect(),
            is_by_hand: earlier.is_restacked,
            floor: None,
        }
    }

    pub fn slot(&self, role: &str) -> Slot {
        let found = self.slots.iter().find(|(other, _)| *other == role);
        found.map_or(Slot::default(), |&(_, slot)| slot)
    }
}
