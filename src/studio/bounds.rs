//! Where the page may have the scene read and write.
//!
//! The scene's file is trusted, as it is by `beans place`. The page may name what that names, and
//! what lies in its folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use beans::editing::{means, paths};
use serde_json::Value;

use super::refusal::{Refusal, Result};

/// Their values are never paths, whatever they look like.
const TEXT_KEYS: [&str; 6] = ["name", "seed", "layer", "layers", "ignore", "redo"];
/// What may stand before or after a path, as in `invert:a.png` or `a.json#tree:3`.
const SEPARATORS: [char; 3] = [':', '#', '='];
/// Past this many in one value, they are taken for nothing else.
const MOST_SEPARATORS: usize = 16;

pub struct Bounds {
    folder: PathBuf,
    /// What the file itself has named, outside the folder.
    named: BTreeSet<PathBuf>,
    /// The outputs that it had when it was opened.
    outputs: BTreeSet<PathBuf>,
}

impl Bounds {
    pub fn new(scene: &Path, outputs: &[PathBuf]) -> Self {
        Self {
            folder: paths::real(&paths::folder(scene).join(".")),
            named: BTreeSet::new(),
            outputs: outputs.iter().map(|output| paths::real(output)).collect(),
        }
    }

    pub fn holds(&self, path: &Path) -> bool {
        paths::real(path).starts_with(&self.folder)
    }

    /// Lets the page name all that this scene does.
    pub fn admit(&mut self, outline: &Value) {
        for text in texts("", outline) {
            let outside = self.outside(text);
            self.named.extend(outside);
        }
    }

    /// Refuses a value that would have the scene use another file outside its folder.
    pub fn check_value(&self, key: &str, value: &Value) -> Result<()> {
        for text in texts(key, value) {
            let is_named = |path: &PathBuf| path.ancestors().any(|up| self.named.contains(up));
            if !self.outside(text).iter().all(is_named) {
                return Err(Refusal::Outside(text.into()));
            }
        }
        Ok(())
    }

    pub fn check_output(&self, output: &Path) -> Result<()> {
        if self.holds(output) || self.outputs.contains(&paths::real(output)) {
            return Ok(());
        }
        Err(Refusal::invalid(format!(
            "{} is outside the scene's folder, and was no output when the studio started. \
             Start the studio again to write there.",
            output.display()
        )))
    }

    /// Where each reading of this text as a path leads, unless that is into the folder.
    fn outside(&self, text: &str) -> Vec<PathBuf> {
        let mut readings: Vec<&str> = text.split(SEPARATORS).collect();
        // A drive's colon is no separator, and a file may have any of them in its name.
        let ends = text.match_indices(SEPARATORS).map(|(at, _)| at);
        let ends = ends.take(MOST_SEPARATORS);
        let starts: Vec<usize> = [0]
            .into_iter()
            .chain(ends.clone().map(|at| at + 1))
            .collect();
        for end in ends.chain([text.len()]) {
            let longer = starts.iter().filter(|&&start| start < end);
            let longer = longer.map(|&start| &text[start..end]);
            readings.extend(longer.filter(|path| paths::resolve(&self.folder, path).exists()));
        }
        let targets = readings.into_iter();
        let targets = targets.map(|path| paths::real(&paths::resolve(&self.folder, path)));
        targets
            .filter(|path| !path.starts_with(&self.folder))
            .collect()
    }
}

/// The strings and the keys in the value of `key` that may be paths.
fn texts<'v>(key: &str, value: &'v Value) -> Vec<&'v str> {
    match value {
        _ if means(key, "properties") => Vec::new(),
        Value::String(_) if TEXT_KEYS.iter().any(|name| means(key, name)) => Vec::new(),
        Value::String(text) if text.starts_with("res://") => Vec::new(),
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(|item| texts(key, item)).collect(),
        Value::Object(table) => {
            // The keys of these are the user's own, and tell nothing of their values.
            let has_own_keys = ["gap-to", "swap", "instance"]
                .iter()
                .any(|name| means(key, name));
            let mut all = Vec::new();
            for (name, item) in table {
                all.push(name.as_str());
                all.extend(texts(if has_own_keys { key } else { name }, item));
            }
            all
        }
        _ => Vec::new(),
    }
}
