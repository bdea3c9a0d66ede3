//! Matching a path as it was written to the names in its folders, alike on every file system.
//!
//! Accents match in any Unicode form, since systems store them differently. Letter case must be
//! right even where the system ignores it, or a scene would work on some computers only.

use std::path::{Component, Path, PathBuf};

use super::paths;
use super::reads::Reads;
use super::text::composed;
use crate::error::{Error, Result, nearest};

/// Chooses, for a name that does not exist, one of the names that do.
type Guess = for<'a> fn(&str, &[&'a str]) -> Option<&'a str>;

impl Reads {
    /// A path that a user wrote, as its folders spell it. A wrong case is an error that names the
    /// right one.
    pub fn existing(&self, path: &Path) -> Result<PathBuf> {
        let found = self.reachable(path)?;
        let stored = self.in_stored_case(&found);
        if stored != found {
            return Err(Error::Missing {
                path: path.into(),
                similar: Some(stored),
            });
        }
        Ok(found)
    }

    /// As [`Reads::existing`], but in any case that this system takes, so that a stored layout or
    /// map opens wherever it ever did.
    pub(super) fn reachable(&self, path: &Path) -> Result<PathBuf> {
        if self.exists(path) {
            return Ok(path.into());
        }
        self.respell(path, same_when_composed)
            .ok_or_else(|| Error::Missing {
                path: path.into(),
                similar: self.respell(path, most_similar),
            })
    }

    /// Replaces each part of `path` that does not exist by a guess from its folder.
    fn respell(&self, path: &Path, guess: Guess) -> Option<PathBuf> {
        let mut found = PathBuf::new();
        for part in path {
            if self.exists(&found.join(part)) {
                found.push(part);
                continue;
            }
            let listed = self.list(&found).ok()?;
            let mut names: Vec<&str> = listed.iter().filter_map(|name| name.to_str()).collect();
            names.sort_unstable();
            found.push(guess(part.to_str()?, &names)?);
        }
        self.exists(&found).then_some(found)
    }

    /// An existing path, with the case of each part put right.
    fn in_stored_case(&self, path: &Path) -> PathBuf {
        // The system spells the way to the current folder, not the user.
        let current = std::env::current_dir().unwrap_or_default();
        let trusted = paths::shared_parts(path, &current);
        let mut stored: PathBuf = path.components().take(trusted).collect();
        for part in path.components().skip(trusted) {
            if let Component::Normal(name) = part
                && let Some(name) = name.to_str()
                && let Some(right) = self.corrected_case(&stored, name)
            {
                stored.push(right);
            } else {
                stored.push(part);
            }
        }
        stored
    }

    /// How `folder` spells `name`, if that differs in case.
    fn corrected_case(&self, folder: &Path, name: &str) -> Option<String> {
        // This spares the listing where the file system minds case itself.
        if !self.exists(&folder.join(in_other_case(name))) {
            return None;
        }
        let listed = self.names_like(folder, name);
        let is_right = listed.iter().any(|other| composed(other) == composed(name));
        if is_right {
            None
        } else {
            listed.into_iter().next()
        }
    }
}

fn in_other_case(name: &str) -> String {
    let lower = name.to_lowercase();
    if lower == name {
        name.to_uppercase()
    } else {
        lower
    }
}

fn same_when_composed<'a>(name: &str, names: &[&'a str]) -> Option<&'a str> {
    let name = composed(name);
    names.iter().copied().find(|other| composed(other) == name)
}

fn most_similar<'a>(name: &str, names: &[&'a str]) -> Option<&'a str> {
    nearest(name, names.iter().copied())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::files::MemoryAssets;

    #[test]
    fn accents_match_in_any_form_and_a_wrong_case_is_named() {
        let file = Path::new("Cafe\u{301}.png");
        let mut memory = MemoryAssets::new();
        memory.insert(file, "");
        let reads = Reads::over(Arc::new(memory));
        assert_eq!(reads.existing(Path::new("Caf\u{e9}.png")).unwrap(), file);
        let error = reads.existing(Path::new("cafe\u{301}.PNG")).unwrap_err();
        assert!(matches!(error, Error::Missing { similar: Some(path), .. } if path == file));
    }
}
