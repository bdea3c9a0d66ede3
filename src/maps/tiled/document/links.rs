//! Paths as Tiled takes them: `..` removes the name before it, even if that is a symbolic link.

use std::path::{Component, Path, PathBuf};

use crate::files::paths;

/// Where `written`, found in a file in `folder`, points.
pub fn resolve(folder: &Path, written: &str) -> PathBuf {
    let followed = paths::resolve(folder, written);
    let as_text = collapse(&followed);
    // beans 1.0 wrote paths that lead to their file only if links are followed.
    if as_text != followed && !as_text.exists() && followed.exists() {
        followed
    } else {
        as_text
    }
}

/// How a file in `folder` refers to `target`: relative where possible, with forward slashes.
pub fn relative(folder: &Path, target: &Path) -> String {
    let (from, to) = (paths::absolute(folder), paths::absolute(target));
    let pairs = from.components().zip(to.components());
    let shared = pairs.take_while(|(a, b)| a == b).count();
    let path: PathBuf = if shared == 0 {
        to
    } else {
        let up = from.components().skip(shared).map(|_| Component::ParentDir);
        up.chain(to.components().skip(shared)).collect()
    };
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// Whether a path, as it is written in a file, counts from that file's folder.
pub fn is_relative(written: &str) -> bool {
    // A colon belongs to a drive or a URL.
    !written.starts_with(['/', '\\']) && !written.contains(":/") && !written.contains(":\\")
}

/// `path` without the names that a `..` takes back.
fn collapse(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir && result.file_name().is_some() {
            result.pop();
        } else {
            result.push(part);
        }
    }
    result
}
