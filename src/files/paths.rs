//! Paths as users write them, and as portable files store them.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// The folder that holds `file`; empty for the current one.
pub fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// The lower-case extension of `path`; empty if it has none.
pub fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// Where `written`, found in a file in `folder`, points. Backslashes separate, unless such a name
/// exists.
pub fn resolve(folder: &Path, written: &str) -> PathBuf {
    resolve_among(folder, written, Path::exists)
}

/// As [`resolve`], among files that need not be on the disk.
pub(super) fn resolve_among(
    folder: &Path,
    written: &str,
    exists: impl Fn(&Path) -> bool,
) -> PathBuf {
    let literal = folder.join(written);
    if written.contains('\\') && !exists(&literal) {
        folder.join(written.replace('\\', "/"))
    } else {
        literal
    }
}

/// `path` from the root, without `.` or `..`. It need not exist, and links keep their names where
/// they can.
pub fn absolute(path: &Path) -> PathBuf {
    let whole = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.into());
    let mut result = PathBuf::new();
    for part in whole.components() {
        if part == Component::ParentDir {
            // Above a link lies its target's parent.
            if result.is_symlink() {
                result = real(&result);
            }
            result.pop();
        } else {
            result.push(part);
        }
    }
    result
}

/// `path` as it is named where there are no links: without `.` or `..`, and from the current
/// folder if it lies in it. This undoes [`absolute`].
pub(super) fn plain(path: &Path) -> PathBuf {
    let current = std::env::current_dir().unwrap_or_default();
    let mut result = PathBuf::new();
    for part in current.join(path).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(result.pop()),
            _ => result.push(part),
        }
    }
    result.strip_prefix(&current).unwrap_or(&result).into()
}

/// `path` as the system takes it, which has no empty name for the current folder.
pub(super) fn or_current(path: &Path) -> &Path {
    if path.as_os_str().is_empty() {
        Path::new(".")
    } else {
        path
    }
}

/// The one name of a file, with links followed as far as the path exists.
pub fn real(path: &Path) -> PathBuf {
    if let Ok(real) = fs::canonicalize(path) {
        return real;
    }
    // `absolute` would come back here for a broken link.
    let whole = if path.is_symlink() {
        std::path::absolute(path).unwrap_or_default()
    } else {
        absolute(path)
    };
    match (whole.parent(), whole.file_name()) {
        (Some(parent), Some(name)) => real(parent).join(name),
        _ => whole,
    }
}

/// How a file in `folder` refers to `target`: relative where possible, with forward slashes.
pub fn relative(folder: &Path, target: &Path) -> String {
    let plain = steps(&absolute(folder), &absolute(target));
    // Climbing out of a linked folder would not lead back the way that we came.
    let leads_there = real(&folder.join(&plain)) == real(target);
    let path = if leads_there {
        plain
    } else {
        steps(&real(&absolute(folder)), &real(target))
    };
    with_slashes(&path)
}

/// As [`relative`], where there are no links.
pub(super) fn plainly_relative(folder: &Path, target: &Path) -> String {
    let current = std::env::current_dir().unwrap_or_default();
    let [from, to] = [folder, target].map(|path| current.join(plain(path)));
    with_slashes(&steps(&from, &to))
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// The way from one absolute path to another.
fn steps(from: &Path, to: &Path) -> PathBuf {
    let shared = shared_parts(from, to);
    // No relative path leads to another drive.
    if shared == 0 {
        return to.into();
    }
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let down = to.components().skip(shared);
    up.chain(down).collect()
}

/// How many parts two paths have in common at their start.
pub(super) fn shared_parts(a: &Path, b: &Path) -> usize {
    let pairs = a.components().zip(b.components());
    pairs.take_while(|(a, b)| a == b).count()
}

/// Whether it counts from the top of a Godot project, and so is the same from anywhere.
pub fn is_in_godot_project(path: &Path) -> bool {
    path.to_str().is_some_and(|text| text.starts_with("res://"))
}

/// [`relative`], for a path that may be [in a Godot project](is_in_godot_project).
pub fn godot_relative(folder: &Path, target: &Path) -> String {
    if is_in_godot_project(target) {
        target.to_string_lossy().into()
    } else {
        relative(folder, target)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relative_paths_climb_and_descend() {
        assert_eq!(
            relative(Path::new("out/deep"), Path::new("art/./oak.png")),
            "../../art/oak.png"
        );
        assert_eq!(
            relative(Path::new(""), Path::new("x/../oak.png")),
            "oak.png"
        );
    }

    #[cfg(unix)]
    #[test]
    fn a_relative_path_from_a_linked_folder_leads_to_its_target() {
        let dir = tempfile::tempdir().unwrap();
        fs::create_dir_all(dir.path().join("far/away")).unwrap();
        std::os::unix::fs::symlink(dir.path().join("far/away"), dir.path().join("out")).unwrap();
        assert_eq!(
            relative(&dir.path().join("out"), &dir.path().join("oak.png")),
            "../../oak.png"
        );
    }
}
