//! Listing sprites in the order of the line that they follow, for layers that are drawn as placed.

use crate::layout::{Layout, Stack};

/// The sprites of each such layer swap places in the list among themselves. Gives the index that
/// each had before, or nothing if there is no such layer.
pub fn list_in_line_order(layout: &mut Layout) -> Vec<u32> {
    let setup = &layout.setup;
    let mut order = Vec::new();
    for (layer, index) in setup.layers.iter().zip(0..) {
        let Some(along) = layer
            .along
            .as_ref()
            .filter(|_| layer.stack == Stack::Placed)
        else {
            continue;
        };
        let lines = setup.lines_of(&along.region);
        let own = (0u32..).zip(&layout.placements);
        let own = own.filter(|(_, placement)| placement.layer == index);
        let mut members: Vec<(u32, (usize, f64))> = own
            .filter_map(|(id, one)| Some((id, lines.foot_of(one.pose.at)?.place_in_order())))
            .collect();
        let slots: Vec<u32> = members.iter().map(|&(id, _)| id).collect();
        members.sort_by(|(_, a), (_, b)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        if order.is_empty() {
            order.extend(0..layout.placements.len() as u32);
        }
        for (slot, (id, _)) in slots.into_iter().zip(members) {
            order[slot as usize] = id;
        }
    }
    if !order.is_empty() {
        layout.reorder(&order);
    }
    order
}
