//! What one action on the page does to the scene's text and to the files beside it.

use std::path::{Path, PathBuf};

use beans::editing::{Preview, Stroke, Text, paths, with_layer_renamed};
use serde::Deserialize;
use serde_json::Value;

use super::document::{self, Edit, Entry};
use super::history::Rewrite;
use super::project::Project;
use super::refusal::{Refusal, Result};
use super::status::Board;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    /// That of the scene which the page made it for.
    pub revision: u64,
    /// What undo calls it.
    #[serde(default)]
    pub label: String,
    #[serde(default)]
    edits: Vec<Edit>,
    also: Option<Also>,
}

/// What needs a file beside the scene.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase", deny_unknown_fields)]
enum Also {
    Approve,
    Paint {
        entry: Entry,
        layer: String,
        stroke: Stroke,
    },
    Rename {
        layer: String,
        to: String,
    },
}

impl Change {
    pub fn needs_layout(&self) -> bool {
        self.also.is_some()
    }

    /// The scene's text after the edits alone.
    pub fn text(&self, project: &Project) -> Result<Text> {
        for (key, value) in self.edits.iter().flat_map(Edit::values) {
            project.bounds.check_value(key, value)?;
        }
        let mut text = project.text()?;
        text.content = document::edited(&text.content, &self.edits)?;
        Ok(text)
    }

    /// The scene's whole new text, and the other files.
    pub fn result(&self, project: &Project, board: &Board) -> Result<(Text, Vec<Rewrite>)> {
        let mut text = self.text(project)?;
        let outline = board.read(|status| status.scene.clone());
        let (edits, rewrite) = match &self.also {
            None => return Ok((text, Vec::new())),
            Some(Also::Approve) => approve(project, &*board.current_preview()?)?,
            Some(Also::Paint {
                entry,
                layer,
                stroke,
            }) => {
                let mask = board.current_preview()?.painted_mask(layer, stroke)?;
                paint(project, &outline, entry, layer, mask)?
            }
            Some(Also::Rename { layer, to }) => {
                let preview = board.current_preview()?;
                (Vec::new(), rename(&preview, layer, to)?)
            }
        };
        text.content = document::edited(&text.content, &edits)?;
        Ok((text, Vec::from_iter(rewrite)))
    }
}

fn approve(project: &Project, preview: &Preview) -> Result<(Vec<Edit>, Option<Rewrite>)> {
    if preview.is_one_of_many() {
        let reason = "A scene with several maps or seeds has no one layout to approve.";
        return Err(Refusal::invalid(reason));
    }
    if project.flags.get("keep").is_some() {
        let reason = "--keep names the approved layout. Start the studio without it to approve.";
        return Err(Refusal::invalid(reason));
    }
    if let Some(kept) = preview.kept().filter(|kept| !is_layout(kept)) {
        return Err(Refusal::invalid(format!(
            "The scene keeps {}, with your edits in it. Export to bring that up to date.",
            kept.display()
        )));
    }
    let file = own_file(project, "approved", "json", preview.kept());
    let mut edits = vec![Edit::set(None, "keep", name_of(&file))];
    // These have done their work, and would do it again.
    edits.extend(["redo", "only"].map(|key| Edit::set(None, key, Value::Null)));
    Ok((edits, Some(Rewrite::of(file, preview.layout_file()?)?)))
}

fn paint(
    project: &Project,
    outline: &Value,
    entry: &Entry,
    layer: &str,
    mask: Vec<u8>,
) -> Result<(Vec<Edit>, Option<Rewrite>)> {
    if project.flags.get("mask").is_some() {
        let reason = "--mask replaces every layer's. Start the studio without it to paint.";
        return Err(Refusal::invalid(reason));
    }
    let layers = outline["layer"].as_array().into_iter().flatten();
    let own = layers.clone().find(|one| entry.is(one));
    let current = own.and_then(|own| own["mask"].as_str());
    let is_shared = layers.filter(|one| one["mask"].as_str() == current).count() > 1;
    let current = current.filter(|_| !is_shared);
    let current = current.map(|name| project.folder().join(name));
    let safe_name = layer.replace(|letter: char| !letter.is_alphanumeric(), "-");
    let file = own_file(
        project,
        &format!("{safe_name}.mask"),
        "png",
        current.as_deref(),
    );
    let mut edits = vec![Edit::set(Some(entry), "mask", name_of(&file))];
    // The painted mask is as the layer read it. An included scene may be what inverts it.
    if own.is_some_and(|own| !own["invert-mask"].is_null()) {
        let has_base = !outline["include"].is_null();
        let off = if has_base { false.into() } else { Value::Null };
        edits.push(Edit::set(Some(entry), "invert-mask", off));
    }
    Ok((edits, Some(Rewrite::of(file, mask)?)))
}

fn rename(preview: &Preview, layer: &str, to: &str) -> Result<Option<Rewrite>> {
    let Some(kept) = preview.kept() else {
        return Ok(None);
    };
    if !is_layout(kept) {
        let reason = "The kept map knows the layer by this name, and would lose its sprites.";
        return Err(Refusal::invalid(reason));
    }
    Rewrite::of(kept.into(), with_layer_renamed(kept, layer, to)?).map(Some)
}

fn is_layout(path: &Path) -> bool {
    paths::extension(path) == "json"
}

/// A file named after the scene and its `purpose`: the `current` one if it is such, or else a new one.
fn own_file(project: &Project, purpose: &str, extension: &str, current: Option<&Path>) -> PathBuf {
    let scene = project.path().file_stem().unwrap_or_default();
    let stem = format!("{}.{purpose}", scene.to_string_lossy());
    let current = current.map(paths::real);
    let mut number = 1;
    loop {
        let file = project.folder().join(numbered(&stem, number, extension));
        if Some(paths::real(&file)) == current || file.symlink_metadata().is_err() {
            return file;
        }
        number += 1;
    }
}

/// `oak.png`, `oak-2.png` and so on.
pub fn numbered(stem: &str, number: u32, extension: &str) -> String {
    match number {
        1 => format!("{stem}.{extension}"),
        _ => format!("{stem}-{number}.{extension}"),
    }
}

fn name_of(file: &Path) -> Value {
    file.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}
