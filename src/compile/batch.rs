//! The maps that a scene is for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::outputs::Outputs;
use super::placeholders::{MAP, filled, holds};
use crate::assets::{expand, is_pattern};
use crate::error::Result;
use crate::files::{Reads, composed, paths};
use crate::maps::{Address, Level, is_project};
use crate::spec::{SceneSpec, Spanned};

const EXTENSIONS: [&str; 5] = ["tmx", "tmj", "json", "xml", "ldtk"];
const NEEDS_PLACEHOLDER: &str =
    "to dress each of several maps, put {map} in the name of every output";

/// What `{map}` stands for.
pub fn stem(map: &Path) -> String {
    match Address::of(map).level {
        Some(level) => level.replace('/', "_"),
        None => composed(&map.file_stem().unwrap_or_default().to_string_lossy()),
    }
}

/// The map's path, if its file is there.
pub fn existing(map: &Path, reads: &Reads) -> Result<PathBuf> {
    let address = Address::of(map);
    Ok(address.in_file(&reads.existing(address.file)?))
}

/// Whether several levels are dressed into one project, and so must take turns.
pub fn shares_a_project(spec: &SceneSpec) -> bool {
    let outputs = Outputs::new(&spec.output, &[]);
    outputs.is_ok_and(|outputs| outputs.files.iter().any(|file| is_shared_project(file)))
}

fn is_shared_project(output: &Path) -> bool {
    Address::of(output).has_extension_of_ldtk() && !holds(output, MAP)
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
    if pattern_of(last, reads).is_some() && !is_one_level(last, reads) {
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
    let suits_each = |file: &PathBuf| holds(file, MAP) || is_shared_project(file);
    if !is_several || !outputs.files.iter().any(suits_each) {
        return Ok(None);
    }
    if outputs.to_stdout || !outputs.files.iter().all(suits_each) {
        if given.len() == 1 && is_one_level(last, reads) {
            return Ok(None);
        }
        return Err(last.error(NEEDS_PLACEHOLDER));
    }

    let mut maps = Vec::new();
    for map in given {
        maps.extend(matches(map, reads)?);
    }
    let is_of_one_file = maps
        .iter()
        .all(|map| Address::of(map).file == Address::of(&maps[0]).file);
    if shares_a_project(spec) && !is_of_one_file {
        return Err(last.error(NEEDS_PLACEHOLDER));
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
                .filter(|file| *file != real_file(map)),
        );
    }
    let mut seen = BTreeSet::new();
    maps.retain(|map| {
        let file = real_file(map);
        !taken.contains(&file) && seen.insert(Address::of(map).in_file(&file))
    });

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

fn real_file(map: &Path) -> PathBuf {
    paths::real(Address::of(map).file)
}

/// Whether a pattern fits just one level of a project that it names outright.
fn is_one_level(given: &Spanned<PathBuf>, reads: &Reads) -> bool {
    let path = given.path(reads);
    is_project(&path, reads) && Level::list(&path, reads).is_ok_and(|levels| levels.len() == 1)
}

/// A file may have a star in its name.
fn pattern_of<'g>(given: &'g Spanned<PathBuf>, reads: &Reads) -> Option<&'g str> {
    let text = given.value.to_str()?;
    (is_pattern(text) && !reads.exists(&given.path(reads))).then_some(text)
}

fn matches(given: &Spanned<PathBuf>, reads: &Reads) -> Result<Vec<PathBuf>> {
    let path = given.path(reads);
    let address = Address::of(&path);
    let file = Spanned::new(Address::of(&given.value).file.into(), given.origin.clone());
    let mut maps = Vec::new();
    for file in files(&file, reads)? {
        let map = address.in_file(&file);
        if is_project(&map, reads) {
            maps.extend(Level::list(&map, reads).map_err(|error| given.blame(error))?);
        } else {
            maps.push(map);
        }
    }
    Ok(maps)
}

fn files(given: &Spanned<PathBuf>, reads: &Reads) -> Result<Vec<PathBuf>> {
    let Some(pattern) = pattern_of(given, reads) else {
        return Ok(vec![given.path(reads)]);
    };
    let mut found =
        expand(given.origin.folder(), pattern, reads).map_err(|error| given.blame(error))?;
    found.retain(|path| EXTENSIONS.contains(&paths::extension(path).as_str()));
    if found.is_empty() {
        return Err(given.error(format!("no map fits `{pattern}`")));
    }
    Ok(found)
}
