//! Clearing sprite folders of the files that a run's maps and scenes stop using.
//!
//! A file goes only if a replaced output referred to it, it is byte for byte as we write it, it is
//! no input, and no map or scene nearby will refer to it once the run is over.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::godot_project::{is_ignored, project_of};
use super::sprite_files::sprite_folder;
use super::unescape::unescaped;
use super::{png, png_chunks};
use crate::assets::read_image;
use crate::files::{Reads, Sink, paths};
use crate::limits;

/// The files of Tiled, LDtk and Godot that can name an image.
const REFERRING: [&str; 9] = [
    "tmx", "tmj", "tsx", "tsj", "ldtk", "json", "tscn", "tres", "gd",
];

/// Call it once `sink` has all the outputs, since several may share a folder.
pub fn remove(outputs: &[PathBuf], reads: &Reads, sink: &mut Sink) {
    let mut unused = BTreeSet::new();
    let mut neighbours = BTreeSet::new();
    for output in outputs {
        let dropped = dropped_by(output, sink);
        if !dropped.is_empty() {
            unused.extend(dropped);
            neighbours.extend(neighbours_of(output));
        }
    }
    unused.retain(|file| !reads.contains(file) && is_as_written(file));
    for neighbour in neighbours.iter().chain(outputs) {
        if unused.is_empty() || !is_referring(neighbour) {
            continue;
        }
        // What cannot be read may refer to anything.
        let Some(text) = text_of(sink.staged(neighbour).unwrap_or(neighbour)) else {
            return;
        };
        unused.retain(|file| !refers_to(&text, file));
    }
    for file in unused {
        sink.remove(&file);
    }
}

/// The files of its folder that `output` refers to on the disk, and not as it is staged.
fn dropped_by(output: &Path, sink: &Sink) -> Vec<PathBuf> {
    let mut files = entries(&sprite_folder(output));
    if !files.is_empty()
        && is_referring(output)
        && let Some(new) = sink.staged(output).and_then(text_of)
        && let Some(old) = text_of(output)
    {
        files.retain(|file| refers_to(&old, file) && !refers_to(&new, file));
        return files;
    }
    Vec::new()
}

/// The files in the folder of `output`, and those of the Godot project that it lies in.
fn neighbours_of(output: &Path) -> Vec<PathBuf> {
    let mut files = entries(paths::folder(output));
    let mut folders = Vec::from_iter(project_of(output));
    while let Some(folder) = folders.pop() {
        for entry in entries(&folder) {
            if !entry.is_dir() {
                files.push(entry);
            } else if !entry.is_symlink() && !is_ignored(&entry) {
                folders.push(entry);
            }
        }
    }
    files.retain(|file| file.is_file());
    files
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let names = Reads::default().list(folder).unwrap_or_default();
    names.into_iter().map(|name| folder.join(name)).collect()
}

fn is_referring(file: &Path) -> bool {
    REFERRING.contains(&paths::extension(file).as_str())
}

/// A file's text, with the escapes of JSON and Godot undone.
fn text_of(file: &Path) -> Option<String> {
    Some(unescaped(&String::from_utf8_lossy(&fs::read(file).ok()?)))
}

/// Whether `text` has the last two parts of the path of `file`.
fn refers_to(text: &str, file: &Path) -> bool {
    let folder = paths::folder(file).file_name().unwrap_or_default();
    let name = file.file_name().unwrap_or_default();
    let path = format!("{}/{}", folder.display(), name.display());
    // XML has several ways to spell these, so only what follows them is compared.
    let plain_end = path.rsplit(['&', '<', '>', '"', '\'']).next();
    text.contains(plain_end.unwrap_or(&path))
}

/// Whether encoding a sprite gives just this file. A user's art does not, nor a picture of ours.
fn is_as_written(file: &Path) -> bool {
    let disk = Reads::default();
    if !file.is_symlink()
        && disk.is_file(file)
        && let Ok(bytes) = disk.bytes(file, limits::IMAGE_BYTES)
        && png_chunks::is_our_encoding(&bytes)
        && let Ok(pixels) = read_image(file, &disk)
    {
        return png::of_image(&pixels).is_ok_and(|encoded| encoded == bytes);
    }
    false
}
