//! What writing a map would destroy. Each edit either survives a run or stops it.

use std::collections::BTreeMap;
use std::path::Path;

use super::edit::{Edit, Survival};
use super::request::Request;
use crate::error::{Error, Result};
use crate::files::paths;
use crate::layout::Setup;

/// How many edits a refusal names.
const NAMED_EDITS: usize = 3;

pub struct Loss {
    pub what: String,
    /// What `place` can do about it.
    pub remedy: String,
}

impl Loss {
    pub fn of_unreadable(error: Error) -> Self {
        Self {
            what: format!("it may hold your work, but cannot be read: {error}"),
            remedy: "choose another name".into(),
        }
    }

    /// Of what the user has changed at `place` in the map at `path`.
    pub fn of_user_part(place: &str, path: &Path, needs_keep: bool) -> Self {
        let path = path.display();
        let mut remedy = format!("dress it in place with --map {path}");
        if needs_keep {
            remedy += &format!(" --keep {path}");
        }
        let what = format!("your own layers or settings in it would be lost, such as {place}");
        Self { what, remedy }
    }

    /// Of these edits to the generated part of the map at `path`, or else of its pins.
    pub fn of_edits(
        lost: &[Edit],
        loses_pins: bool,
        path: &Path,
        can_be_kept: bool,
    ) -> Option<Self> {
        let path = path.display();
        for edit in lost {
            if let Survival::Never(remedy) = edit.survival {
                let what = format!("in {path}, {}, which beans cannot keep", edit.description);
                let remedy = remedy.into();
                return Some(Self { what, remedy });
            }
        }
        let named = match lost {
            [] if loses_pins => "some sprites are pinned".into(),
            [] => return None,
            edits => listed(edits),
        };
        let remedy = if can_be_kept {
            format!("keep that with --keep {path}")
        } else {
            "choose another name".into()
        };
        let what = format!("beans' layers in {path} were edited by hand: {named}");
        Some(Self { what, remedy })
    }

    pub fn refusal(self, output: &Path, request: &Request) -> Error {
        let Self { what, remedy } = self;
        let reason = if request.is_placing {
            format!("{what}\n{remedy}, or pass --force")
        } else {
            format!("{what}\nchoose another name, or delete that file first")
        };
        Error::refused(output, reason)
    }
}

fn listed(edits: &[Edit]) -> String {
    let named = edits.iter().take(NAMED_EDITS);
    let named: Vec<_> = named.map(|edit| edit.description.as_str()).collect();
    match edits.len() - named.len() {
        0 => named.join("; "),
        more => format!("{}; and {more} more", named.join("; ")),
    }
}

/// Warns of the sprites in the map at `old`, given by their `layers`, that the scene has no layer for.
pub fn left_out<'l>(
    layers: impl Iterator<Item = &'l str>,
    setup: &Setup,
    old: &Path,
    output: &Path,
) -> Vec<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for layer in layers.filter(|layer| setup.layer_named(layer).is_none()) {
        *counts.entry(layer).or_default() += 1;
    }
    let warnings = counts.into_iter().map(|(layer, count)| {
        format!(
            "this scene has no layer `{layer}`, so its {count} sprites in {} are left out of {}; \
             to have both, put the layers in one scene, or give each scene its own `into`",
            old.display(),
            output.display()
        )
    });
    warnings.collect()
}

/// Refuses to write a mended `map` that has changed meanwhile, or over another file.
pub fn check_mending(
    map: &Path,
    is_unchanged: bool,
    output: &Path,
    request: &Request,
) -> Result<()> {
    if !is_unchanged {
        let reason = "it has changed since it was read, so run this again";
        return Err(Error::refused(map, reason));
    }
    let is_in_place = paths::real(output) == paths::real(map);
    if !is_in_place && !request.is_unguarded() && output.exists() {
        let reason = format!(
            "it may hold your work, which a copy of {} would replace\n\
             choose another name, or pass --force",
            map.display()
        );
        return Err(Error::refused(output, reason));
    }
    Ok(())
}
