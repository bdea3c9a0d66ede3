//! What users call sprites, and art that no layer of the scene lists.

use std::path::Path;

use crate::assets::Sprite;
use crate::error::{Error, Result};
use crate::layout::Setup;
use crate::limits;

/// Whether a sprite goes by what the user wrote: its name, that name without the layer after an
/// `@`, or the end of its image's path.
pub fn is_called(sprite: &Sprite, written: &str) -> bool {
    let plain_name = sprite.name.rsplit_once('@').map(|(name, _layer)| name);
    let path = Path::new(written.trim_start_matches(['.', '/']));
    let is_its_file = sprite.frame.is_none()
        && path.extension().is_some()
        && (sprite.image.as_ref()).is_some_and(|image| image.ends_with(path));
    sprite.name == written || plain_name == Some(written) || is_its_file
}

/// The index of this sprite in the setup, where it is added if the scene's own `listed` sprites do
/// not have it. The layer's history then says so.
pub fn borrow(setup: &mut Setup, listed: usize, layer: u16, sprite: &Sprite) -> Result<u16> {
    let mut known = setup.sprites.iter();
    let found = known.position(|own| own.is_same_but_for_name(sprite));
    let index = found.unwrap_or(setup.sprites.len());
    if index >= limits::KINDS {
        return Err(Error::limit("the number of different sprites", "65,535"));
    }
    if found.is_none() {
        let mut name = sprite.name.clone();
        while setup.sprites.iter().any(|own| own.name == name) {
            name = format!("{name}@{}", setup.layers[usize::from(layer)].name);
        }
        setup.sprites.push(Sprite {
            name,
            ..sprite.clone()
        });
    }
    if index >= listed {
        let name = setup.sprites[index].name.clone();
        setup.layers[usize::from(layer)]
            .history
            .borrowed
            .insert(name);
    }
    Ok(index as u16)
}
