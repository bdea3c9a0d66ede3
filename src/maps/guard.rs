//! Maps that beans has dressed before: keeping their sprites, and not losing what was done to them
//! by hand.

use std::path::Path;

use super::map::{Format, Map};
use super::request::Request;
use super::{ldtk, tiled};
use crate::error::{Error, Result};
use crate::files::Reads;
use crate::layout::{Layout, Setup};

/// The layout or the dressed map that `--keep` names, for a run on `setup`.
pub fn read_kept(path: &Path, setup: &Setup, needs_its_regions: bool) -> Result<Layout> {
    if Format::of_name(path).is_none() {
        return Layout::read(path, &Reads::default());
    }
    match Map::read_dressed(path)? {
        Map::Tiled(map) => tiled::guard::kept_layout(&map, setup, needs_its_regions),
        Map::Ldtk(level) => level.kept_layout(setup),
    }
}

/// The editor's id for each placement of [`read_kept`]; none if the file is no map.
pub fn object_ids(path: &Path, setup: &Setup) -> Result<Option<Vec<u32>>> {
    if Format::of_name(path).is_none() {
        return Ok(None);
    }
    Ok(Some(match Map::read_dressed(path)? {
        Map::Tiled(map) => {
            let map = map.focused(&setup.map_layers());
            map.sprites()
                .iter()
                .map(|sprite| sprite.object.id)
                .collect()
        }
        Map::Ldtk(level) => level.numbers(setup),
    }))
}

/// Refuses a map output that cannot be written, or that would drop someone's work.
pub fn check(request: &Request, setup: &Setup) -> Result<()> {
    for output in request.files {
        match (Format::of_name(output), request.map) {
            (None, _) => {}
            (Some(Format::Ldtk), Some(Map::Ldtk(level))) => {
                ldtk::guard::check(level, output, request, setup)?;
            }
            (Some(Format::Tiled(syntax)), None | Some(Map::Tiled(_))) => {
                tiled::guard::check(output, syntax, request, setup)?;
            }
            (Some(_), map) => return Err(wrong_format(output, map.map(Map::path))),
        }
    }
    Ok(())
}

/// Of an output that is for another editor than the `map` is, or that needs a map and has none.
pub(super) fn wrong_format(output: &Path, map: Option<&Path>) -> Error {
    let reason = match map {
        Some(map) => format!(
            "{} is dressed in its own format; give the output its extension",
            map.display()
        ),
        None => {
            "beans adds to an LDtk project, and makes no new one; name a level with --map".into()
        }
    };
    Error::refused(output, reason)
}

/// Warns of the sprites of another scene, which dressing takes off a map.
pub fn warnings(request: &Request, setup: &Setup) -> Vec<String> {
    let outputs = request.files.iter().filter(|_| !request.verify);
    let warnings = outputs.flat_map(|output| match (Format::of_name(output), request.map) {
        (Some(Format::Tiled(_)), _) => tiled::guard::warnings(output, request, setup),
        (Some(Format::Ldtk), Some(Map::Ldtk(level))) => {
            ldtk::guard::warnings(level, output, request, setup)
        }
        _ => Vec::new(),
    });
    warnings.collect()
}
