//! Maps that beans has dressed before: keeping their sprites, and not losing what was done to them
//! by hand. Each edit either survives a run or stops it.

use std::collections::BTreeMap;
use std::path::Path;

use super::edit::{Edit, Survival};
use super::request::Request;
use super::tiled::{Map, Syntax, read_dressed};
use crate::error::{Error, Result};
use crate::files::Reads;
use crate::layout::{Layout, Setup};

/// How many edits a refusal names.
const NAMED_EDITS: usize = 3;

/// The layout or the dressed map that `--keep` names, for a run on `setup`.
pub fn read_kept(path: &Path, setup: &Setup, needs_its_regions: bool) -> Result<Layout> {
    if Syntax::of_map_named(path).is_none() {
        return Layout::read(path, &Reads::default());
    }
    let map = Map::read(path, &Reads::default())?;
    let layout = read_dressed(&map, setup)?;
    if needs_its_regions && map.focused(&setup.map_layers()).stored_setup().is_none() {
        let reason = "an older beans dressed this map, and did not record its regions, so what is \
                      `freed` is not known; draw that as a zone, and give its name to --only";
        return Err(Error::content(path, reason));
    }
    Ok(layout)
}

/// The editor's id for each placement of [`read_kept`]; none if the file is no map.
pub fn object_ids(path: &Path, setup: &Setup) -> Result<Option<Vec<u32>>> {
    if Syntax::of_map_named(path).is_none() {
        return Ok(None);
    }
    let map = Map::read(path, &Reads::default())?;
    Ok(Some(
        map.focused(&setup.map_layers())
            .sprites()
            .iter()
            .map(|sprite| sprite.object.id)
            .collect(),
    ))
}

/// Refuses a map output that cannot be written, or that would drop someone's work.
pub fn check(request: &Request, setup: &Setup) -> Result<()> {
    for output in request.files {
        let Some(syntax) = Syntax::of_map_named(output) else {
            continue;
        };
        if let Some(map) = request.map {
            map.check_syntax(output, syntax)?;
            check_stacking(map, request, output, setup)?;
        }
        if !request.is_unguarded()
            && let Some(loss) = find_loss(request, output, setup)?
        {
            return Err(loss.refusal(output, request));
        }
    }
    Ok(())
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

/// Warns of the sprites of another scene, which dressing takes off a map.
pub fn warnings(request: &Request, setup: &Setup) -> Vec<String> {
    let mut warnings = Vec::new();
    for output in request.files {
        if request.verify || Syntax::of_map_named(output).is_none() {
            continue;
        }
        // One that cannot be read is for `check` to refuse.
        let overwritten = request.overwritten(output).ok().flatten();
        let Some(old) = overwritten
            .as_ref()
            .filter(|old| old.is_dressed())
            .or(request.map)
        else {
            continue;
        };
        warnings.extend(leftovers(old, setup));
        let old = old.focused(&setup.map_layers());
        let is_kept = request.keeps(old.path());
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for object in old.sprites() {
            let layer = &object.sprite.layer;
            if setup.layer_named(layer).is_none() && !(is_kept && object.pinned) {
                *counts.entry(layer).or_default() += 1;
            }
        }
        for (layer, count) in counts {
            warnings.push(format!(
                "this scene has no layer `{layer}`, so its {count} sprites in {} are left out of {}; \
                 to have both, put the layers in one scene, or give each scene its own `into`",
                old.path().display(),
                output.display()
            ));
        }
    }
    warnings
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

/// What writing a map would destroy, and what `place` can do about it.
struct Loss {
    what: String,
    remedy: String,
}

impl Loss {
    fn refusal(self, output: &Path, request: &Request) -> Error {
        let Self { what, remedy } = self;
        let reason = if request.is_placing {
            format!("{what}\n{remedy}, or pass --force")
        } else {
            format!("{what}\nchoose another name, or delete that file first")
        };
        Error::refused(output, reason)
    }
}

fn find_loss(request: &Request, output: &Path, setup: &Setup) -> Result<Option<Loss>> {
    let overwritten = match request.overwritten(output) {
        Ok(overwritten) => overwritten,
        Err(error) => {
            return Ok(Some(Loss {
                what: format!("it may hold your work, but cannot be read: {error}"),
                remedy: "choose another name".into(),
            }));
        }
    };
    if let Some(old) = &overwritten
        && let Some(loss) = loss_of_user_part(request, old, setup)?
    {
        return Ok(Some(loss));
    }
    let names = setup.map_layers();
    if let (Some(old), Some(source)) = (&overwritten, request.map)
        && let Some(name) = old.dressing_lost_to(source, &names)?
    {
        let source = source.path().display();
        return Ok(Some(Loss {
            what: format!("its layer `{name}` has changed, and would give way to that of {source}"),
            remedy: format!("dress it in place with --map {}", old.path().display()),
        }));
    }
    for old in request.map.into_iter().chain(&overwritten) {
        for name in &names {
            if let Some(loss) = loss_of_generated_part(request, &old.focused(&[name]), setup)? {
                return Ok(Some(loss));
            }
        }
    }
    Ok(None)
}

fn loss_of_user_part(request: &Request, old: &Map, setup: &Setup) -> Result<Option<Loss>> {
    let Some(place) = old.edit_of_user_part(request.map)? else {
        return Ok(None);
    };
    let path = old.path().display();
    let mut remedy = format!("dress it in place with --map {path}");
    let mut needs_keep = false;
    for name in setup.map_layers() {
        let old = old.focused(&[name]);
        let edits = old.edits_of_generated_part(setup)?;
        needs_keep |= old.has_pins() || edits.iter().any(|edit| edit.survival == Survival::Kept);
    }
    if needs_keep && !request.keeps(old.path()) {
        remedy += &format!(" --keep {path}");
    }
    let what = format!("your own layers or settings in it would be lost, such as {place}");
    Ok(Some(Loss { what, remedy }))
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

    let path = old.path().display();
    for edit in &lost {
        if let Survival::Never(remedy) = edit.survival {
            let what = format!("in {path}, {}, which beans cannot keep", edit.description);
            let remedy = remedy.into();
            return Ok(Some(Loss { what, remedy }));
        }
    }
    let named = match &lost[..] {
        [] if request.keep.is_none() && old.has_pins() => "some sprites are pinned".into(),
        [] => return Ok(None),
        edits => listed(edits),
    };
    let remedy = if old.is_dressed() {
        format!("keep that with --keep {path}")
    } else {
        "choose another name".into()
    };
    let what = format!("beans' layers in {path} were edited by hand: {named}");
    Ok(Some(Loss { what, remedy }))
}

fn listed(edits: &[Edit]) -> String {
    let named = edits.iter().take(NAMED_EDITS);
    let named: Vec<_> = named.map(|edit| edit.description.as_str()).collect();
    match edits.len() - named.len() {
        0 => named.join("; "),
        more => format!("{}; and {more} more", named.join("; ")),
    }
}
