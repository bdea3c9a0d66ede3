//! Which layers are drawn, and which collide.

use super::document::{COLLIDER_LAYER, Layer, Role};

/// A `col` layer collides even if it is hidden, as artists keep it. One in a hidden group belongs
/// to art that is not in use, unless there is no other.
pub fn assign(layers: &mut [Layer]) {
    assign_with(layers, |group| group == Role::Art);
    if layers.iter().all(|layer| layer.role != Role::Collider) {
        assign_with(layers, |_| true);
    }
}

/// `may_hold_collider` is asked about the role of a `col` layer's group.
fn assign_with(layers: &mut [Layer], may_hold_collider: impl Fn(Role) -> bool) {
    for index in 0..layers.len() {
        let layer = &layers[index];
        let inherited = layer.parent.map_or(Role::Art, |group| layers[group].role);
        layers[index].role = if layer.is_reference {
            Role::Unused
        } else if layer.name == COLLIDER_LAYER && may_hold_collider(inherited) {
            Role::Collider
        } else if layer.is_visible {
            inherited
        } else {
            Role::Unused
        };
    }
}
