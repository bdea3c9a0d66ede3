//! Tiled maps: taking regions from them, dressing them, and keeping what was edited.

mod any_edit;
mod deletions;
mod dressing;
mod edits;
mod from_1_0;
mod isometric;
mod reading;
mod tilesets;
mod tree;

use crate::support::{Folder, repo};

/// A folder with the fixture maps, and the fixture sprites in `art/`.
fn with_maps() -> Folder {
    let folder = Folder::with_art();
    folder.copy(&repo("fixtures/maps"), ".");
    folder
}

/// Replaces the first `old` in a file, which must have one.
#[track_caller]
fn replace(folder: &Folder, name: &str, old: &str, new: &str) {
    let text = folder.text(name);
    assert!(text.contains(old), "no `{old}` in:\n{text}");
    folder.write(name, text.replacen(old, new, 1));
}
