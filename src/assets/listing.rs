//! Finding files in folders and by patterns, in an order that is the same on every system.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::names::file_name;
use super::wildcard::{WILDCARDS, matches};
use crate::error::Result;
use crate::files::Reads;

/// The part of a pattern that stands for any depth of folders.
const ANY_DEPTH: &str = "**";

/// The file or folder that `written` names, as it is stored.
pub(super) fn locate(folder: &Path, written: &str, reads: &Reads) -> Result<PathBuf> {
    reads.existing(&reads.resolve(folder, written))
}

/// What a folder holds, less hidden entries, sorted by composed name.
pub(super) fn entries(folder: &Path, reads: &Reads) -> Result<Vec<PathBuf>> {
    let names = reads.list(folder)?;
    let mut found: Vec<_> = names.iter().map(|name| folder.join(name)).collect();
    found.retain(|path| !file_name(path).starts_with('.'));
    found.sort_by_cached_key(|path| (file_name(path), path.clone()));
    Ok(found)
}

pub fn is_pattern(text: &str) -> bool {
    text.contains(WILDCARDS)
}

/// The paths that fit a pattern, each once.
pub fn expand(folder: &Path, pattern: &str, reads: &Reads) -> Result<Vec<PathBuf>> {
    let pattern = pattern.replace('\\', "/");
    let first_wildcard = pattern.find(WILDCARDS).unwrap_or(0);
    let (start, rest) = match pattern[..first_wildcard].rfind('/') {
        Some(slash) => (
            locate(folder, &pattern[..=slash], reads)?,
            &pattern[slash..],
        ),
        None => (folder.into(), pattern.as_str()),
    };
    let mut parts: Vec<&str> = rest.split('/').filter(|part| !part.is_empty()).collect();
    parts.dedup_by(|a, b| *a == ANY_DEPTH && *b == ANY_DEPTH);
    let mut found = vec![start];
    for part in parts {
        found = follow(found, part, reads)?;
    }

    // A folder that fits stands for its files, as it would had a shell expanded the pattern.
    let mut files = Vec::new();
    for path in found {
        if reads.is_folder(&path) {
            files.extend(entries(&path, reads)?);
        } else {
            files.push(path);
        }
    }
    let mut seen = BTreeSet::new();
    files.retain(|file| seen.insert(file.clone()));
    Ok(files)
}

/// Where one part of a pattern leads from each of `parents`.
fn follow(parents: Vec<PathBuf>, part: &str, reads: &Reads) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for parent in parents.into_iter().filter(|path| reads.is_folder(path)) {
        match part {
            ANY_DEPTH => descend(parent, &mut found, reads)?,
            "." | ".." => found.push(parent.join(part)),
            _ => {
                let inside = entries(&parent, reads)?.into_iter();
                found.extend(inside.filter(|path| matches(part, &file_name(path))));
            }
        }
    }
    Ok(found)
}

/// Adds a folder and all below it. Links are not followed, since they can form a loop.
fn descend(folder: PathBuf, found: &mut Vec<PathBuf>, reads: &Reads) -> Result<()> {
    let inside = entries(&folder, reads)?;
    found.push(folder);
    for path in inside {
        if reads.is_folder(&path) && !reads.is_link(&path) {
            descend(path, found, reads)?;
        }
    }
    Ok(())
}
