//! Finding the placements of an earlier layout that are still valid.

use std::collections::{BTreeMap, BTreeSet};

use super::plan::Plan;
use crate::assets::Sprite;
use crate::geometry::{Rect, Steps};
use crate::layout::{Layer, Layout, Placement, Setup};
use crate::world::{Closure, World};

/// The significant digits of a scale that is worked out anew.
const SCALE_DIGITS: u32 = 6;
/// An image was merely resampled if its art has grown as it has, to within this fraction.
const RESAMPLING_ERROR: f64 = 0.1;

/// What stays of an earlier layout.
#[derive(Default)]
pub struct Kept {
    /// In their earlier order, with this setup's layer and sprite indices.
    pub placements: Vec<Placement>,
    /// The index of each in the earlier layout.
    pub origins: Vec<u32>,
    /// For each layer of this setup, how many of its placements were dropped.
    pub dropped: Vec<u64>,
    /// How many belonged to layers that are gone.
    pub orphans: u64,
    /// The sprites whose images have another size now, each with a layer that has it.
    resized_art: BTreeSet<(String, u16)>,
}

/// Adds to the setup the layers and sprites that pinned placements use and the scene no longer has.
pub fn add_what_pins_need(setup: &mut Setup, earlier: &Layout) {
    for placement in earlier
        .placements
        .iter()
        .filter(|placement| placement.pinned)
    {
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
        if !setup
            .sprites
            .iter()
            .any(|own| own.name == sprite.name || own.shares_art_with(sprite))
        {
            setup.sprites.push(sprite.clone());
        }
    }
}

/// Carries over to each layer what was deleted from it by hand, now and before.
pub fn count_deletions(setup: &mut Setup, earlier: &Layout) {
    for old in &earlier.setup.layers {
        if let Some(index) = setup.layer_named(&old.name) {
            setup.layers[index].missing = old.missing;
            setup.layers[index].replaced = old.replaced.saturating_add(old.missing);
        }
    }
}

/// `setup` is that of the `scene`, with what pins need.
pub fn still_valid(setup: &Setup, scene: &Setup, plans: &[Plan], earlier: &Layout) -> Kept {
    let mut kept = Kept {
        dropped: vec![0; setup.layers.len()],
        ..Kept::default()
    };
    let layers: Vec<_> = earlier
        .setup
        .layers
        .iter()
        .map(|layer| setup.layer_named(&layer.name))
        .collect();
    let mut successors = BTreeMap::new();
    let mut candidates = Vec::new();
    for (origin, placement) in (0u32..).zip(&earlier.placements) {
        // Only a pinned sprite may use what was added for pins.
        let available = if placement.pinned { setup } else { scene };
        let layer = layers[usize::from(placement.layer)];
        let Some(layer) = layer.filter(|&layer| layer < available.layers.len()) else {
            kept.orphans += 1;
            continue;
        };
        let old = earlier.setup.sprite(placement);
        let plan = plans.get(layer);
        let successor = successors
            .entry((layer, placement.sprite, placement.pinned))
            .or_insert_with(|| {
                let sprite = successor(&available.sprites, plan, old)?;
                Some((
                    sprite,
                    resolution_change(old, &setup.sprites[usize::from(sprite)]),
                ))
            });
        let Some((sprite, change)) = *successor else {
            kept.dropped[layer] += 1;
            continue;
        };
        let mut placement = Placement {
            layer: layer as u16,
            sprite,
            ..*placement
        };
        if let Some(change) = change {
            kept.resized_art.insert((old.name.clone(), placement.layer));
            if plan.is_some_and(|plan| plan.is_sized) {
                let scale = placement.pose.scale / change;
                placement.pose.scale = Steps::significant(scale, SCALE_DIGITS).round(scale);
            }
        }
        candidates.push((origin, placement));
    }

    // Pinned sprites have the right of way, and then earlier layers, which later ones may be near.
    candidates.sort_by_key(|(_, placement)| (!placement.pinned, placement.layer));
    drop_invalid(setup, &mut candidates, &mut kept.dropped);
    // What is dropped for a route may have been all that others were near.
    while drop_closing(setup, &mut candidates, &mut kept.dropped) {
        drop_invalid(setup, &mut candidates, &mut kept.dropped);
    }
    candidates.sort_by_key(|&(origin, _)| origin);
    (kept.origins, kept.placements) = candidates.into_iter().unzip();
    kept
}

/// Drops those that break a rule, given those before them, and counts them by layer.
fn drop_invalid(setup: &Setup, candidates: &mut Vec<(u32, Placement)>, dropped: &mut [u64]) {
    let placements: Vec<Placement> = candidates.iter().map(|&(_, placement)| placement).collect();
    let mut world = World::expecting(setup, &placements);
    candidates.retain(|(_, placement)| {
        let stays = placement.pinned || world.admits(placement, &mut 0);
        if stays {
            world.index.add(*placement);
        } else {
            dropped[usize::from(placement.layer)] += 1;
        }
        stays
    });
}

/// Drops the few that close a route. Returns whether there were any.
fn drop_closing(
    setup: &Setup,
    candidates: &mut Vec<(u32, Placement)>,
    dropped: &mut [u64],
) -> bool {
    let before = candidates.len();
    for route in &setup.routes {
        let placements: Vec<_> = candidates.iter().map(|&(_, placement)| placement).collect();
        let Some(closure) = Closure::of(setup, route, &placements) else {
            continue;
        };
        for &id in closure.culprits.iter().rev() {
            if !placements[id].pinned {
                dropped[usize::from(placements[id].layer)] += 1;
                candidates.remove(id);
            }
        }
    }
    candidates.len() < before
}

/// Which of the `sprites` an earlier one has become. Names change as layers come and go, so the
/// same picture counts for more than the same name, and most of all among the layer's own sprites.
fn successor(sprites: &[Sprite], plan: Option<&Plan>, earlier: &Sprite) -> Option<u16> {
    let all = || 0..sprites.len() as u16;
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
fn resolution_change(old: &Sprite, new: &Sprite) -> Option<f64> {
    if old.unpadded_size() == new.unpadded_size() {
        return None;
    }
    let of_image = longer_side(new.rect()) / longer_side(old.rect());
    let of_art = longer_side(new.solid_bounds()) / longer_side(old.solid_bounds());
    // The image's is exact, but says nothing if it was trimmed or padded.
    let change = if (of_art / of_image - 1.0).abs() < RESAMPLING_ERROR {
        of_image
    } else {
        of_art
    };
    (change != 1.0).then_some(change)
}

fn longer_side(rect: Rect) -> f64 {
    rect.size().x.max(rect.size().y)
}

/// What a user should know about what was kept.
pub fn warnings(setup: &Setup, plans: &[Plan], earlier: &Layout, kept: &Kept) -> Vec<String> {
    let mut warnings = Vec::new();
    let (old, new) = (earlier.setup.canvas, setup.canvas);
    if old.size() != new.size() {
        warnings.push(format!(
            "the kept layout is {} x {} but the canvas is {} x {}; kept sprites stay where they were from its top left corner",
            old.width, old.height, new.width, new.height
        ));
    }
    for (name, layer) in &kept.resized_art {
        if !plans
            .get(usize::from(*layer))
            .is_some_and(|plan| plan.is_sized)
        {
            warnings.push(format!(
                "the image of `{name}` has another size now, and so have its kept sprites; give the layer a size to prevent that"
            ));
        }
    }
    for layer in setup
        .layers
        .iter()
        .filter(|layer| has_new_recipe(layer, earlier))
    {
        warnings.push(format!(
            "layer `{}` has new settings, but kept sprites keep their place, scale, turn and tint",
            layer.name
        ));
    }
    if kept.orphans > 0 {
        warnings.push(format!(
            "{} sprites were dropped with layers that the scene no longer has",
            kept.orphans
        ));
    }
    warnings
}

fn has_new_recipe(layer: &Layer, earlier: &Layout) -> bool {
    let old = earlier
        .setup
        .layers
        .iter()
        .find(|old| old.name == layer.name);
    old.is_some_and(|old| {
        old.recipe != layer.recipe && !old.recipe.is_empty() && !layer.recipe.is_empty()
    })
}

/// Whether the earlier layout was made under the same rules and has lost nothing. A layer that ran
/// out of room then stays as it is, rather than gaining a few more from each run's fresh throws.
pub fn is_unchanged(setup: &Setup, earlier: &Layout, kept: &Kept) -> bool {
    let has_lost_none = earlier.setup.layers.iter().all(|layer| layer.missing == 0);
    has_lost_none
        && kept.placements.len() as u64 == earlier.saved_len
        && setup.rules() == earlier.setup.rules()
}
