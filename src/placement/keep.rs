//! Sifting an earlier layout for the placements that are still valid.

use super::Plan;
use crate::assets::Sprite;
use crate::layout::{Layer, Layout, Placement, Setup};
use crate::world::World;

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
}

/// Adds to the setup the layers and sprites that pinned placements use and the scene no longer has.
pub fn make_room_for_pins(setup: &mut Setup, earlier: &Layout) {
    for placement in earlier
        .placements
        .iter()
        .filter(|placement| placement.pinned)
    {
        let (layer, sprite) = (
            earlier.setup.layer(placement),
            earlier.setup.sprite(placement),
        );
        if setup.layer_named(&layer.name).is_none() {
            let (name, gap, z) = (layer.name.clone(), layer.gap, layer.z);
            setup.layers.push(Layer {
                name,
                gap,
                z,
                ..Default::default()
            });
        }
        if !setup
            .sprites
            .iter()
            .any(|own| own.name == sprite.name || own.shares_art_with(sprite))
        {
            setup.sprites.push(sprite.clone());
        }
    }
}

/// Which of the first `among` sprites of this setup an earlier one has become. Names change as layers come and go, so a layer's own
/// sprite with the same picture comes first.
fn successor(setup: &Setup, plan: Option<&Plan>, earlier: &Sprite, among: usize) -> Option<u16> {
    let members = plan
        .into_iter()
        .flat_map(|plan| &plan.members)
        .map(|member| member.sprite);
    let sprite = |index: &u16| &setup.sprites[usize::from(*index)];
    let all = 0..among as u16;
    let is_same =
        |index: &u16| sprite(index).name == earlier.name && sprite(index).shares_art_with(earlier);
    (all.clone().find(is_same))
        .or_else(|| {
            members
                .chain(all.clone())
                .find(|index| sprite(index).shares_art_with(earlier))
        })
        .or_else(|| all.clone().find(|index| sprite(index).name == earlier.name))
}

/// `setup` is the scene's, with room made for pins.
pub fn sift(setup: &Setup, scene: &Setup, plans: &[Plan], earlier: &Layout) -> Kept {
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
    let mut successors = std::collections::BTreeMap::new();
    let mut waiting = Vec::new();
    for (origin, placement) in (0u32..).zip(&earlier.placements) {
        let Some(layer) = layers[usize::from(placement.layer)]
            .filter(|&layer| layer < plans.len() || placement.pinned)
        else {
            kept.orphans += 1;
            continue;
        };
        let among = if placement.pinned { setup } else { scene }.sprites.len();
        let find = || {
            successor(
                setup,
                plans.get(layer),
                earlier.setup.sprite(placement),
                among,
            )
        };
        match *successors
            .entry((layer, placement.sprite, among))
            .or_insert_with(find)
        {
            Some(sprite) => waiting.push((
                origin,
                Placement {
                    layer: layer as u16,
                    sprite,
                    ..*placement
                },
            )),
            None => kept.dropped[layer] += 1,
        }
    }
    // Pinned sprites have the right of way, and then earlier layers, which later ones may need to be near.
    waiting.sort_by_key(|(_, placement)| (!placement.pinned, placement.layer));
    let mut world = World::new(setup);
    world.expect(
        &waiting
            .iter()
            .map(|&(_, placement)| placement)
            .collect::<Vec<_>>(),
    );
    waiting.retain(|(_, placement)| {
        let stays = placement.pinned || world.admits(placement, &mut 0);
        if stays {
            world.crowd.add(*placement);
        } else {
            kept.dropped[usize::from(placement.layer)] += 1;
        }
        stays
    });
    waiting.sort_by_key(|&(origin, _)| origin);
    (kept.origins, kept.placements) = waiting.into_iter().unzip();
    kept
}

/// What a user should know of the sifting.
pub fn warnings(setup: &Setup, earlier: &Layout, kept: &Kept) -> Vec<String> {
    let has_new_recipe = |layer: &Layer| {
        let old = earlier
            .setup
            .layers
            .iter()
            .find(|old| old.name == layer.name);
        old.is_some_and(|old| {
            old.recipe != layer.recipe && !old.recipe.is_empty() && !layer.recipe.is_empty()
        })
    };
    let changed = setup.layers.iter().filter(|layer| has_new_recipe(layer)).map(|Layer { name, .. }| {
        format!("layer `{name}` has new settings, but kept sprites keep their place, scale, turn and tint")
    });
    let orphans = format!(
        "{} sprites were dropped with layers that the scene no longer has",
        kept.orphans
    );
    changed
        .chain((kept.orphans > 0).then_some(orphans))
        .collect()
}

/// Whether the earlier layout was made under the same rules and has lost nothing. A layer that ran out of room
/// then stays as it is, rather than gaining a few more from each run's fresh throws.
pub fn is_settled(setup: &Setup, earlier: &Layout, kept: &Kept) -> bool {
    kept.placements.len() as u64 == earlier.saved_len && setup.rules() == earlier.setup.rules()
}
