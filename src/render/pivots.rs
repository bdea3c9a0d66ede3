//! Sprites that are sorted in depth by a point where they do not stand.

use crate::assets::Sprite;
use crate::geometry::Rect;
use crate::layout::Setup;

/// A pivot may miss its collider by this fraction of the art's height, as under a little padding.
const TOLERANCE: f64 = 0.1;
/// And by this many pixels, however small the art is.
const LEAST_TOLERANCE: f64 = 2.0;

/// Warns if some of these sprites of the setup may be drawn in the wrong order.
pub fn depth_warning<'a>(
    setup: &Setup,
    sprites: impl Iterator<Item = &'a Sprite>,
) -> Option<String> {
    if !may_overlap(setup) {
        return None;
    }
    let mut misplaced = sprites.filter_map(|sprite| Some((sprite, pivot_error(sprite)?)));
    let (sprite, error) = misplaced.next()?;
    let others = match misplaced.count() {
        0 => String::new(),
        count => format!(" (and {count} more)"),
    };
    let side = if error < 0.0 { "above" } else { "below" };
    Some(format!(
        "`{}`{others} is sorted in depth by its pivot, {:.0} px {side} where it stands, so it may \
         be drawn in the wrong order; --pivot collider puts the pivot there",
        sprite.name,
        error.abs()
    ))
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

/// How far the pivot lies below the collider, or above it if negative; none if it is near enough.
fn pivot_error(sprite: &Sprite) -> Option<f64> {
    let collider = sprite.collider.bounds();
    let art = Rect::enclosing(sprite.art_hull.iter().flatten().copied()).union(collider);
    let error = sprite.pivot.y - collider.nearest(sprite.pivot).y;
    let tolerance = (TOLERANCE * art.size().y).max(LEAST_TOLERANCE);
    (error.abs() > tolerance).then_some(error)
}
