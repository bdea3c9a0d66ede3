//! Which of today's layers and sprites those of an earlier layout have become.

use crate::assets::Sprite;
use crate::layout::{Layer, Layout, Setup};
use crate::placement::plan::Plan;

/// An image was merely resampled if its art has grown as it has, to within this fraction.
const RESAMPLING_ERROR: f64 = 0.1;

/// Adds to the setup the layers and sprites that pinned placements use and the scene no longer has.
pub fn add_what_pins_need(setup: &mut Setup, earlier: &Layout) {
    for placement in &earlier.placements {
        if !placement.is_pinned() || earlier.setup.is_scene_pin(placement) {
            continue;
        }
        let layer = earlier.setup.layer(placement);
        if setup.layer_named(&layer.name).is_none() {
            setup.layers.push(Layer {
                name: layer.name.clone(),
                gap: layer.gap,
                z: layer.z,
                overhang: layer.overhang,
                stack: layer.stack,
                into: layer.into.clone(),
                ..Layer::default()
            });
        }
        let sprite = earlier.setup.sprite(placement);
        let mut known = setup.sprites.iter();
        if !known.any(|own| own.name == sprite.name || own.shares_art_with(sprite)) {
            setup.sprites.push(sprite.clone());
        }
    }
}

/// Which of the `available` sprites an earlier one has become. Names change as layers come and go,
/// so the same picture counts for more than the same name, and most of all among the layer's own.
pub fn successor(
    sprites: &[Sprite],
    is_available: impl Fn(u16) -> bool,
    plan: Option<&Plan>,
    earlier: &Sprite,
) -> Option<u16> {
    let all = || (0..sprites.len() as u16).filter(|&index| is_available(index));
    let members = plan
        .into_iter()
        .flat_map(|plan| &plan.members)
        .map(|member| member.sprite);
    let has_its_name = |index: &u16| sprites[usize::from(*index)].name == earlier.name;
    let has_its_art = |index: &u16| sprites[usize::from(*index)].shares_art_with(earlier);
    (all().filter(has_its_name).find(has_its_art))
        .or_else(|| members.chain(all()).find(has_its_art))
        .or_else(|| all().find(has_its_name))
}

/// How many times larger a sprite's art is than it was, if its image has another size.
pub fn resolution_change(old: &Sprite, new: &Sprite) -> Option<f64> {
    if old.unpadded_size() == new.unpadded_size() {
        return None;
    }
    let of_image = new.rect().longer_side() / old.rect().longer_side();
    let of_art = size_ratio(old, new);
    // The image's is exact, but says nothing if it was trimmed or padded.
    let change = if (of_art / of_image - 1.0).abs() < RESAMPLING_ERROR {
        of_image
    } else {
        of_art
    };
    (change != 1.0).then_some(change)
}

/// How many times larger the new art is than the old, as `size` measures it.
pub fn size_ratio(old: &Sprite, new: &Sprite) -> f64 {
    new.solid_bounds().longer_side() / old.solid_bounds().longer_side()
}
