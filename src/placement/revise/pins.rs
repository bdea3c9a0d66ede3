//! The sprites that a scene places by hand, and making room for them.

use std::collections::BTreeSet;

use super::draft::Draft;
use super::names::borrow;
use super::request::{Erasure, Revision};
use super::sift::{Losses, sift};
use crate::colour::Tint;
use crate::error::Result;
use crate::geometry::{Directory, Rect, Region};
use crate::layout::{Hold, Layout, Placement, Setup};
use crate::placement::plan::Plan;
use crate::relax::{Mover, step_aside};
use crate::world::World;

/// One for each of the scene's pins, as yet without tints. The setup gains the art that they need.
pub fn placements(revision: &Revision, setup: &mut Setup, listed: usize) -> Result<Vec<Placement>> {
    let mut placements = Vec::new();
    for pin in &revision.pins {
        placements.push(Placement {
            pose: pin.pose,
            layer: pin.layer,
            sprite: borrow(setup, listed, pin.layer, &pin.sprite)?,
            tint: Tint::NONE,
            hold: Hold::Free,
        });
    }
    Ok(placements)
}

/// A pin that the scene still has stays in the draft, so that what stands by it may stay too.
pub fn keep_if_unchanged(
    setup: &mut Setup,
    draft: &mut Draft,
    pins: &[Placement],
    layer: u16,
    earlier: &Layout,
    origin: u32,
) {
    let old = &earlier.placements[origin as usize];
    let art = earlier.setup.sprite(old);
    let same = pins.iter().find(|pin| {
        pin.layer == layer && pin.pose == old.pose && setup.sprite(pin).shares_art_with(art)
    });
    let standing = &mut setup.layers[usize::from(layer)].history.pins;
    if let Some(pin) = same.filter(|pin| !standing.contains(&pin.pose.at)) {
        standing.push(pin.pose.at);
        draft.push(*pin, origin);
    }
}

/// The scene's pins, with the tint that each was given or takes from its layer.
pub fn tinted(
    pins: &[Placement],
    revision: &Revision,
    setup: &Setup,
    plans: &[Plan],
    others: &[Placement],
) -> Vec<Placement> {
    let mut pins = pins.to_vec();
    for (placement, pin) in pins.iter_mut().zip(&revision.pins) {
        let plan = &plans[usize::from(pin.layer)];
        placement.tint = pin.tint.unwrap_or_else(|| match plan.variation.tinting {
            None => plan.tints[0],
            Some(_) => plan.measured(setup, others).tint_at(pin.pose.at),
        });
    }
    pins
}

/// Adds the pins that the draft lacks. What they overlap steps aside, or else goes.
pub fn pin(
    setup: &mut Setup,
    draft: &mut Draft,
    pins: &[Placement],
    erasures: &[Erasure],
    earlier: Option<&Layout>,
) {
    let before = draft.placements.len();
    let mut standing: Vec<usize> = (0..before).collect();
    standing.retain(|&index| setup.is_scene_pin(&draft.placements[index]));
    let mut departed = earlier.map_or_else(Vec::new, |earlier| departed_pins(earlier, draft));
    for pin in pins {
        let is_same = |&index: &usize| {
            Placement {
                tint: pin.tint,
                ..draft.placements[index]
            } == *pin
        };
        if let Some(found) = standing.iter().position(is_same) {
            draft.placements[standing.swap_remove(found)] = *pin;
            continue;
        }
        let origin =
            earlier.and_then(|earlier| take_forerunner(&mut departed, earlier, setup, pin));
        draft.push(*pin, origin.unwrap_or(Draft::NEW));
    }
    for (index, layer) in (0..).zip(&mut setup.layers) {
        let own = pins.iter().filter(|pin| pin.layer == index);
        layer.history.pins = own.map(|pin| pin.pose.at).collect();
    }
    if draft.placements.len() > before {
        make_room(setup, draft, erasures);
    }
}

/// The indices of the earlier layout's scene pins that are not in the draft.
fn departed_pins(earlier: &Layout, draft: &Draft) -> Vec<u32> {
    let all = (0..).zip(&earlier.placements);
    let pins = all.filter(|(_, placement)| earlier.setup.is_scene_pin(placement));
    let origins = pins.map(|(origin, _)| origin);
    let kept = BTreeSet::from_iter(&draft.origins);
    origins.filter(|origin| !kept.contains(origin)).collect()
}

/// The departed pin that this one most likely was before it was edited.
fn take_forerunner(
    departed: &mut Vec<u32>,
    earlier: &Layout,
    setup: &Setup,
    pin: &Placement,
) -> Option<u32> {
    let found = departed.iter().position(|&origin| {
        let old = &earlier.placements[origin as usize];
        earlier.setup.layer(old).name == setup.layer(pin).name
            && (old.pose.at == pin.pose.at
                || earlier.setup.sprite(old).shares_art_with(setup.sprite(pin)))
    })?;
    Some(departed.remove(found))
}

fn make_room(setup: &Setup, draft: &mut Draft, erasures: &[Erasure]) {
    let shifts = setup.canvas.topology().shifts();
    let cleared = erasures.iter().filter(|erasure| erasure.share == 1.0);
    let cleared: Vec<_> = cleared
        .map(|erasure| (&erasure.layers, Region::new(&erasure.shapes, &shifts)))
        .collect();
    let directory = Directory::new(cleared.iter().map(|(_, region)| (region, 0.0)));
    let mut mover = Mover::new(World::holding(setup, draft.placements.clone()));
    step_aside(&mut mover, &|spot| {
        !directory.any(Rect::around(spot.pose.at, 0.0), |index| {
            let (layers, region) = &cleared[index];
            layers.contains(&spot.layer) && region.reaches(spot.pose.at, 0.0)
        })
    });
    draft.placements.copy_from_slice(mover.world.placements());
    draft.retain(|index, _| !mover.is_removed(index as u32));
    if !setup.routes.is_empty() {
        sift(setup, draft, &mut Losses::default());
    }
}

/// Warns of each of the scene's pins that was moved or deleted in the kept file.
pub fn warnings(pins: &[Placement], setup: &Setup, earlier: &Layout) -> Vec<String> {
    let mut warnings = Vec::new();
    for pin in pins {
        let Some(index) = earlier.setup.layer_named(&setup.layer(pin).name) else {
            continue;
        };
        let at = pin.pose.at;
        let mut own = earlier
            .placements
            .iter()
            .filter(|one| usize::from(one.layer) == index);
        if earlier.setup.layers[index].history.pins.contains(&at)
            && !own.any(|one| one.pose.at == at)
        {
            warnings.push(format!(
                "the pin at ({}, {}) was moved or deleted in the kept file, but the scene puts it back; \
                 change or remove its [[pin]]",
                at.x, at.y
            ));
        }
    }
    warnings
}
