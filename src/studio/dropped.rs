//! Art that is dropped on the page, which gives its name and its bytes but not where it lies.

use std::fs;
use std::path::{Path, PathBuf};

use beans::editing::paths;

use super::change::numbered;
use super::history::{Rewrite, Step};
use super::project::Project;
use super::refusal::{Refusal, Result};

const EXTENSIONS: [&str; 17] = [
    "png", "jpg", "jpeg", "webp", "gif", "bmp", "tif", "tiff", "svg", "svgz", "aseprite", "ase",
    "json", "xml", "atlas", "plist", "tsx",
];
/// How many of the project's folders are searched for a dropped file, nearest first.
const MOST_FOLDERS: usize = 500;

/// The file's path from the scene's folder. Unless it is in there already, it is copied in.
pub fn adopt(project: &Project, name: &str, bytes: Vec<u8>) -> Result<String> {
    if name.contains(['/', '\\']) || Path::new(name).file_name() != Some(name.as_ref()) {
        return Err(Refusal::Outside(name.into()));
    }
    if !EXTENSIONS.contains(&paths::extension(name.as_ref()).as_str()) {
        let reason = format!("{name} is not an image, a drawing or a sprite sheet.");
        return Err(Refusal::invalid(reason));
    }
    let file = match find(project.folder(), name, &bytes) {
        Some(file) => file,
        None => copy_in(project, name, bytes)?,
    };
    Ok(paths::relative(project.folder(), &file))
}

fn find(top: &Path, name: &str, bytes: &[u8]) -> Option<PathBuf> {
    let mut folders = vec![top.join(".")];
    for index in 0..MOST_FOLDERS {
        let folder = folders.get(index)?.clone();
        let file = folder.join(name);
        if holds(&file, bytes) {
            return Some(file);
        }
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let entries = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        let mut below: Vec<PathBuf> = entries
            .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
            .map(|entry| entry.path())
            .collect();
        below.sort();
        folders.extend(below);
    }
    None
}

fn holds(file: &Path, bytes: &[u8]) -> bool {
    let found = file.symlink_metadata();
    found.is_ok_and(|found| found.is_file() && found.len() == bytes.len() as u64)
        && fs::read(file).is_ok_and(|content| content == bytes)
}

/// Into a folder of its own, since a layer may scatter all that another one holds.
fn copy_in(project: &Project, name: &str, bytes: Vec<u8>) -> Result<PathBuf> {
    let scene = project.path().file_stem().unwrap_or_default();
    let folder = project
        .folder()
        .join(format!("{}-art", scene.to_string_lossy()));
    if !project.bounds.holds(&folder) {
        return Err(Refusal::Outside(folder.display().to_string()));
    }
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let mut number = 1;
    let path = loop {
        let path = folder.join(numbered(stem, number, extension));
        if holds(&path, &bytes) {
            return Ok(path);
        }
        if path.symlink_metadata().is_err() {
            break path;
        }
        number += 1;
    };
    let rewrites = vec![Rewrite {
        path: path.clone(),
        before: None,
        after: Some(bytes),
    }];
    let label = String::new();
    Step { label, rewrites }.take()?;
    Ok(path)
}
