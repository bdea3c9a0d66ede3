//! The Godot project that a scene lies in, and which files Godot loads from it.

use std::path::{Path, PathBuf};

use crate::files::paths;

const PROJECT_FILE: &str = "project.godot";
const IGNORE_FILE: &str = ".gdignore";

/// The top folder of the project that holds `file`, if there is one.
pub fn project_of(file: &Path) -> Option<PathBuf> {
    let file = paths::absolute(file);
    let top = file.ancestors().find(|folder| is_project(folder));
    top.map(Path::to_path_buf)
}

/// Whether Godot imports `image` for the scene at `scene`.
pub fn can_load(scene: &Path, image: &Path) -> bool {
    let image = paths::absolute(image);
    // A project that is not there yet will hold both.
    let Some(top) = project_of(scene).or_else(|| common_folder(scene, &image)) else {
        return false;
    };
    if image.starts_with(&top) {
        return is_scanned(&image, &top);
    }
    let (image, top) = (paths::real(&image), paths::real(&top));
    image.starts_with(&top) && is_scanned(&image, &top)
}

/// Whether Godot passes over this file or folder: it is hidden, marked, or another project.
pub fn is_ignored(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".") || path.join(IGNORE_FILE).exists() || is_project(path)
}

fn is_project(folder: &Path) -> bool {
    folder.join(PROJECT_FILE).is_file()
}

/// Whether Godot finds `file` on its way down from `top`.
fn is_scanned(file: &Path, top: &Path) -> bool {
    let mut below_top = file.ancestors().take_while(|path| *path != top);
    !below_top.any(is_ignored)
}

fn common_folder(scene: &Path, image: &Path) -> Option<PathBuf> {
    let scene = paths::absolute(scene);
    let common = scene.ancestors().find(|folder| image.starts_with(folder));
    common.map(Path::to_path_buf)
}
