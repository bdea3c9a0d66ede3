//! The maps that a scene is for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::outputs::Outputs;
use super::placeholders::{MAP, filled, holds};
use crate::assets::{expand, is_pattern};
use crate::error::Result;
use crate::files::{Reads, composed, paths};
use crate::spec::{SceneSpec, Spanned};

const NEEDS_PLACEHOLDER: &str =
    "to dress each of several maps, put {map} in the name of every output";

/// What `{map}` stands for.
pub fn stem(map: &Path) -> String {
    composed(&map.file_stem().unwrap_or_default().to_string_lossy())
}

/// The map of a scene that is run once.
pub fn only_map<'s>(
    spec: &'s SceneSpec,
    reads: &Reads,
    warnings: &mut Vec<String>,
) -> Result<Option<&'s Spanned<PathBuf>>> {
    let Some((last, earlier)) = spec.canvas.map.items().split_last() else {
        return Ok(None);
    };
    if pattern_of(last, reads).is_some() {
        return Err(last.error(format!("this is a pattern; {NEEDS_PLACEHOLDER}")));
    }
    if !earlier.is_empty() {
        warnings.push(format!(
            "only the last map, {}, is used; {NEEDS_PLACEHOLDER}",
            last.value.display()
        ));
    }
    Ok(Some(last))
}

/// The maps that each get a run, in order. None for a scene that is run once.
pub fn maps(spec: &SceneSpec, reads: &Reads) -> Result<Option<Vec<PathBuf>>> {
    let given = spec.canvas.map.items();
    let Some(last) = given.last() else {
        return Ok(None);
    };
    let outputs = Outputs::new(&spec.output, &[])?;
    let is_several = given.len() > 1 || pattern_of(last, reads).is_some();
    if !is_several || !outputs.files.iter().any(|file| holds(file, MAP)) {
        return Ok(None);
    }
    if outputs.to_stdout || !outputs.files.iter().all(|file| holds(file, MAP)) {
        return Err(last.error(NEEDS_PLACEHOLDER));
    }

    let mut maps = Vec::new();
    for map in given {
        maps.extend(matches(map, reads)?);
    }
    // A pattern also fits what an earlier run wrote beside its maps.
    let mut taken = BTreeSet::new();
    for map in &maps {
        let own = outputs
            .files
            .iter()
            .filter_map(|file| filled(file, MAP, &stem(map)).ok());
        taken.extend(
            own.map(|file| paths::real(&file))
                .filter(|file| *file != paths::real(map)),
        );
    }
    maps.retain(|map| taken.insert(paths::real(map)));

    let mut stems = BTreeMap::new();
    for map in &maps {
        if let Some(other) = stems.insert(stem(map).to_lowercase(), map) {
            let reason = format!(
                "{} and {} would have the same outputs",
                other.display(),
                map.display()
            );
            return Err(last.error(reason));
        }
    }
    Ok(Some(maps))
}

/// A file may have a star in its name.
fn pattern_of<'g>(given: &'g Spanned<PathBuf>, reads: &Reads) -> Option<&'g str> {
    let text = given.value.to_str()?;
    (is_pattern(text) && !reads.exists(&given.path(reads))).then_some(text)
}

fn matches(given: &Spanned<PathBuf>, reads: &Reads) -> Result<Vec<PathBuf>> {
    let Some(pattern) = pattern_of(given, reads) else {
        return Ok(vec![given.path(reads)]);
    };
    let mut found =
        expand(given.origin.folder(), pattern, reads).map_err(|error| given.blame(error))?;
    found.retain(|path| ["tmx", "tmj", "json", "xml"].contains(&paths::extension(path).as_str()));
    if found.is_empty() {
        return Err(given.error(format!("no map fits `{pattern}`")));
    }
    Ok(found)
}
