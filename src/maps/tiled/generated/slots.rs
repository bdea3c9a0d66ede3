//! Where the generated layers are among the user's.

use crate::maps::tiled::compare::checksum;
use crate::maps::tiled::model::{Layer, Map};

/// A gap between the user's layers. Both are indices into the map's list. The default is the top.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub group: Option<usize>,
    /// The next layer above it in that group.
    pub under: Option<usize>,
}

impl Map {
    /// The slot that a generated layer is in, or the one directly above a layer of the user's.
    pub(in crate::maps) fn slot_of(&self, layer: &Layer) -> Slot {
        let under = self.layers.iter().position(|other| {
            other.start > layer.start && other.group == layer.group && other.role().is_none()
        });
        let group = layer.group;
        Slot { group, under }
    }

    /// The role and the slot of each generated layer, from the bottom.
    pub(in crate::maps) fn stacking(&self) -> Vec<(&str, Slot)> {
        let layers = self.generated_layers();
        layers
            .filter_map(|layer| Some((layer.role()?, self.slot_of(layer))))
            .collect()
    }

    /// The slot here that lies between the same layers as `slot` does in `other`.
    pub(in crate::maps) fn same_slot(&self, other: &Map, slot: Slot) -> Slot {
        let [group, under] =
            [slot.group, slot.under].map(|index| self.same_layer(&other.layers[index?]));
        let group = under.map_or(group, |under| self.layers[under].group);
        Slot { group, under }
    }

    /// The index of the user's layer of the same name and kind, and of the same id if there is one.
    fn same_layer(&self, layer: &Layer) -> Option<usize> {
        let alike = self.layers.iter().enumerate().filter(|(_, own)| {
            own.name == layer.name
                && own.role().is_none()
                && std::mem::discriminant(&own.content) == std::mem::discriminant(&layer.content)
        });
        alike
            .min_by_key(|(_, own)| own.id != layer.id)
            .map(|(index, _)| index)
    }

    /// The checksum of roles in slots of this map, where those in one slot are from the bottom.
    pub(in crate::maps) fn stacking_checksum(&self, stacking: &[(&str, Slot)]) -> u32 {
        let mut stacking = stacking.to_vec();
        stacking.sort_by_key(|&(_, slot)| slot);
        let mut lines = Vec::new();
        for in_slot in stacking.chunk_by(|a, b| a.1 == b.1) {
            let Slot { group, under } = in_slot[0].1;
            let [group, under] =
                [group, under].map(|index| index.map_or("", |index| &self.layers[index].name));
            let roles: Vec<_> = in_slot.iter().map(|&(role, _)| role).collect();
            lines.push(format!("{group}/{under}/{}", roles.join(" ")));
        }
        checksum(lines.join("\n"))
    }
}
