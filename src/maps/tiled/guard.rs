//! Refusing an output that cannot be written, or that would drop someone's work.

use std::path::Path;

use super::document::Syntax;
use super::generated::read_dressed;
use super::model::Map;
use crate::error::{Error, Result};
use crate::layout::{Layout, Setup};
use crate::maps::edit::Survival;
use crate::maps::loss::{Loss, left_out};
use crate::maps::request::Request;

/// The map's sprites, for a run on `setup`.
pub fn kept_layout(map: &Map, setup: &Setup, needs_its_regions: bool) -> Result<Layout> {
    let layout = read_dressed(map, setup)?;
    if needs_its_regions && map.focused(&setup.map_layers()).stored_setup().is_none() {
        let reason = "an older beans dressed this map, and did not record its regions, so what is \
                      `freed` is not known; draw that as a zone, and give its name to --only";
        return Err(Error::content(map.path(), reason));
    }
    Ok(layout)
}

pub fn check(output: &Path, syntax: Syntax, request: &Request, setup: &Setup) -> Result<()> {
    if let Some(map) = request.tiled() {
        map.check_syntax(output, syntax)?;
        check_stacking(map, request, output, setup)?;
    }
    if !request.is_unguarded()
        && let Some(loss) = find_loss(request, output, setup)?
    {
        return Err(loss.refusal(output, request));
    }
    Ok(())
}

/// Warns of the sprites of another scene, which dressing takes off a map.
pub fn warnings(output: &Path, request: &Request, setup: &Setup) -> Vec<String> {
    // One that cannot be read is for `check` to refuse.
    let overwritten = request.overwritten(output).ok().flatten();
    let dressed = overwritten.as_ref().filter(|old| old.is_dressed());
    let Some(old) = dressed.or(request.tiled()) else {
        return Vec::new();
    };
    let mut warnings = leftovers(old, setup);
    let old = old.focused(&setup.map_layers());
    let is_kept = request.keeps(old.path());
    let sprites = old
        .sprites()
        .into_iter()
        .filter(|object| !(is_kept && object.pinned));
    let layers = sprites.map(|object| &*object.sprite.layer);
    warnings.extend(left_out(layers, setup, old.path(), output));
    warnings
}

/// Refuses an `into` or an `above` that the map has no place for.
fn check_stacking(map: &Map, request: &Request, output: &Path, setup: &Setup) -> Result<()> {
    let names = setup.map_layers();
    for (index, &name) in names.iter().enumerate() {
        map.check_claim(name)?;
        let Some(above) = setup.above(name).or(request.above) else {
            continue;
        };
        if names[..index].contains(&above) {
            continue;
        }
        if let Err(error) = map.focused(&names).layer_below_sprites(above) {
            // It may be another scene's, in the file that is written.
            let old = request.overwritten(output).ok().flatten();
            if !old.is_some_and(|old| old.dressings().contains(&above)) || names.contains(&above) {
                return Err(error);
            }
        }
    }
    Ok(())
}

/// Warns of each dressing that stays, though it holds a layer of this very scene.
fn leftovers(map: &Map, setup: &Setup) -> Vec<String> {
    let written = setup.map_layers();
    let mut warnings = Vec::new();
    for name in map.dressings() {
        if written.contains(&name) {
            continue;
        }
        let other = map.focused(&[name]);
        let Some(earlier) = other.stored_setup() else {
            continue;
        };
        let mut layers = earlier.layers.iter();
        let moved = layers.find(|old| {
            let mut own = setup.layers.iter();
            old.map_layer() == name
                && earlier.seed == setup.seed
                && own.any(|own| own.name == old.name && own.recipe == old.recipe)
        });
        if let Some(layer) = moved {
            warnings.push(format!(
                "the layer `{name}` of {} also has the sprites of `{}`, and stays since this \
                 scene no longer writes it; delete it in the editor if it is left over",
                map.path().display(),
                layer.name
            ));
        }
    }
    warnings
}

fn find_loss(request: &Request, output: &Path, setup: &Setup) -> Result<Option<Loss>> {
    let overwritten = match request.overwritten(output) {
        Ok(overwritten) => overwritten,
        Err(error) => return Ok(Some(Loss::of_unreadable(error))),
    };
    if let Some(old) = &overwritten
        && let Some(loss) = loss_of_user_part(request, old, setup)?
    {
        return Ok(Some(loss));
    }
    let names = setup.map_layers();
    if let (Some(old), Some(source)) = (&overwritten, request.tiled())
        && let Some(name) = old.dressing_lost_to(source, &names)?
    {
        let source = source.path().display();
        return Ok(Some(Loss {
            what: format!("its layer `{name}` has changed, and would give way to that of {source}"),
            remedy: format!("dress it in place with --map {}", old.path().display()),
        }));
    }
    for old in request.tiled().into_iter().chain(&overwritten) {
        for name in &names {
            if let Some(loss) = loss_of_generated_part(request, &old.focused(&[name]), setup)? {
                return Ok(Some(loss));
            }
        }
    }
    Ok(None)
}

fn loss_of_user_part(request: &Request, old: &Map, setup: &Setup) -> Result<Option<Loss>> {
    let Some(place) = old.edit_of_user_part(request.tiled())? else {
        return Ok(None);
    };
    let mut needs_keep = false;
    for name in setup.map_layers() {
        let old = old.focused(&[name]);
        let edits = old.edits_of_generated_part(setup)?;
        needs_keep |= old.has_pins() || edits.iter().any(|edit| edit.survival == Survival::Kept);
    }
    needs_keep &= !request.keeps(old.path());
    Ok(Some(Loss::of_user_part(&place, old.path(), needs_keep)))
}

fn loss_of_generated_part(request: &Request, old: &Map, setup: &Setup) -> Result<Option<Loss>> {
    let mut lost = old.edits_of_generated_part(setup)?;
    let is_kept = request.keeps(old.path());
    // Edits that came from another file, and were not touched since, are safe in that file.
    let is_copy = !lost.is_empty() && old.is_untouched_copy()?;
    let keeps_a_map = request.keep.and_then(Syntax::of_map_named).is_some();
    let style_survives = is_kept || is_copy || request.dresses(old.path());
    let is_overruled = request.above.is_some() && setup.above(old.dressing()).is_none();
    lost.retain(|edit| match edit.survival {
        Survival::Style => !style_survives,
        Survival::Stacking => !style_survives && !is_overruled,
        Survival::Kept => !(is_kept || is_copy && keeps_a_map),
        Survival::Never(_) => true,
    });

    let has_pins = request.keep.is_none() && old.has_pins();
    Ok(Loss::of_edits(
        &lost,
        has_pins,
        old.path(),
        old.is_dressed(),
    ))
}
