//! Writing the scene's outputs.

use std::path::{Path, PathBuf};

use beans::Recipe;
use beans::editing::{Preview, paths};
use serde::Serialize;

use super::refusal::Result;

/// Runs a recipe for all its maps and seeds.
pub type ExportAll = fn(&Recipe) -> beans::Result<Exported>;

/// What to tell the user.
#[derive(Serialize)]
pub struct Exported {
    pub ok: bool,
    pub lines: Vec<String>,
}

pub fn export(preview: &Preview, folder: &Path, all: ExportAll) -> Result<Exported> {
    if preview.is_one_of_many() {
        return Ok(all(preview.recipe())?);
    }
    let saved = preview.export()?;
    let names = |files: &[PathBuf]| {
        let names = files.iter().map(|file| paths::relative(folder, file));
        Vec::from_iter(names).join(", ")
    };
    let (ok, verdict) = match &saved.stale {
        Some(stale) if stale.is_empty() => (true, "The outputs are up to date.".into()),
        Some(stale) => (false, format!("Out of date: {}", names(stale))),
        None if preview.outputs().is_empty() => (false, "The scene names no file to write.".into()),
        None if saved.written.is_empty() => {
            let reason = "Nothing was written, since the scene is not met. \
                          Turn on Partial to write it as it is.";
            (false, reason.into())
        }
        None => (true, format!("Wrote {}", names(&saved.written))),
    };
    let lines = [verdict].into_iter().chain(saved.warnings).collect();
    Ok(Exported { ok, lines })
}
