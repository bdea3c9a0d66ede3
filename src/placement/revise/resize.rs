//! Scaling sprites where they stand.
//!
//! A factor counts from the size that a sprite was placed at, so giving it again changes nothing.

use super::names::is_called;
use super::request::Revision;
use crate::assets::Sprite;
use crate::error::{Error, Result, unknown};
use crate::layout::{Layer, Setup};

/// The factor that a revision asks of this sprite in this layer. One for the sprite, by its own name
/// or that of the art it stands in for, comes before one for the whole layer.
pub fn requested(revision: &Revision, layer: &Layer, sprite: &Sprite) -> Option<f64> {
    let mut resizes = revision.resizes.iter();
    let of_sprite = resizes.clone().find(|(name, _)| {
        is_called(sprite, name) || layer.history.swapped.get(name) == Some(&sprite.name)
    });
    let found = of_sprite.or_else(|| resizes.find(|(name, _)| *name == layer.name));
    found.map(|&(_, factor)| factor)
}

/// The factor that a layer's sprites of this name have had so far.
pub fn applied(layer: &Layer, sprite: &Sprite) -> f64 {
    layer
        .history
        .resized
        .get(&sprite.name)
        .copied()
        .unwrap_or(1.0)
}

/// Refuses a name that is no layer's and no sprite's.
pub fn refuse_unknown(revision: &Revision, setup: &Setup) -> Result<()> {
    for (name, _) in &revision.resizes {
        let mut layers = setup.layers.iter();
        let is_known = setup.sprites.iter().any(|sprite| is_called(sprite, name))
            || layers.any(|layer| layer.name == *name || layer.history.swapped.contains_key(name));
        if !is_known {
            let sprites = setup.sprites.iter().map(|sprite| sprite.name.as_str());
            let known = sprites.chain(setup.layers.iter().map(|layer| layer.name.as_str()));
            return Err(Error::option(
                "resize",
                unknown("sprite or layer", name, known),
            ));
        }
    }
    Ok(())
}
