//! Sprites that are sorted in depth, or masked, by a point where they do not stand.

use std::collections::BTreeSet;

use crate::assets::Sprite;
use crate::geometry::{Point, Rect};
use crate::layout::Setup;
use crate::placement::Plan;
use crate::spec::SceneSpec;

/// A pivot may miss its collider by this fraction of the art's size, as under a little padding.
const TOLERANCE: f64 = 0.1;
/// And by this many pixels, however small the art is.
const LEAST_TOLERANCE: f64 = 2.0;

/// Warns of default pivots only, since one that the user chose is taken to be meant.
pub fn warnings(spec: &SceneSpec, plans: &[Plan], setup: &Setup) -> Vec<String> {
    let mut all = BTreeSet::new();
    let mut masked = BTreeSet::new();
    for (layer, plan) in spec.layers.iter().zip(plans) {
        if layer.pivot.is_given() {
            continue;
        }
        let sprites = plan.members.iter().map(|member| member.sprite);
        if plan.mask.is_some() {
            masked.extend(sprites.clone());
        }
        all.extend(sprites);
    }
    let warnings = [depth_warning(setup, &all), mask_warning(setup, &masked)];
    warnings.into_iter().flatten().collect()
}

fn depth_warning(setup: &Setup, sprites: &BTreeSet<u16>) -> Option<String> {
    if !may_overlap(setup) {
        return None;
    }
    let (named, error) = first_misplaced(setup, sprites, |error| error.y != 0.0)?;
    let side = if error.y < 0.0 { "above" } else { "below" };
    Some(format!(
        "{named} is sorted in depth by its pivot, {:.0} px {side} where it stands, so it may \
         be drawn in the wrong order; --pivot collider puts the pivot there",
        error.y.abs()
    ))
}

fn mask_warning(setup: &Setup, sprites: &BTreeSet<u16>) -> Option<String> {
    let (named, error) = first_misplaced(setup, sprites, |error| error != Point::ZERO)?;
    Some(format!(
        "{named} is masked by its pivot, {:.0} px from where it stands, so it may be drawn \
         where the mask is black; --pivot collider puts the pivot there",
        error.length()
    ))
}

/// Names the first sprite whose [`pivot_error`] matters, counts the others, and gives that error.
fn first_misplaced(
    setup: &Setup,
    sprites: &BTreeSet<u16>,
    matters: impl Fn(Point) -> bool,
) -> Option<(String, Point)> {
    let mut misplaced = sprites
        .iter()
        .map(|&index| &setup.sprites[usize::from(index)])
        .filter(|sprite| matters(pivot_error(sprite)));
    let first = misplaced.next()?;
    let named = match misplaced.count() {
        0 => format!("`{}`", first.name),
        count => format!("`{}` (and {count} more)", first.name),
    };
    Some((named, pivot_error(first)))
}

/// Whether the art of any two sprites with the same `z` can overlap, so that their order shows.
fn may_overlap(setup: &Setup) -> bool {
    let has_loose_art = setup.sprites.iter().any(|sprite| sprite.art_hull.is_some());
    has_loose_art
        || setup.layers.iter().any(|layer| {
            let mut peers = setup.layers.iter().filter(|other| other.z == layer.z);
            peers.any(|other| layer.ignore.contains(&other.name))
        })
}

/// From the collider to the pivot. It is zero along an axis where they are near enough.
fn pivot_error(sprite: &Sprite) -> Point {
    let collider = sprite.collider.bounds();
    let art = Rect::enclosing(sprite.art_hull.iter().flatten().copied()).union(collider);
    let error = sprite.pivot - collider.nearest(sprite.pivot);
    Point::new(
        if_noticeable(error.x, art.size().x),
        if_noticeable(error.y, art.size().y),
    )
}

fn if_noticeable(error: f64, size: f64) -> f64 {
    let tolerance = (TOLERANCE * size).max(LEAST_TOLERANCE);
    if error.abs() > tolerance { error } else { 0.0 }
}
