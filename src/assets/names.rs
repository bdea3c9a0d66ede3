//! The names of image files.

use std::path::Path;

use crate::files::composed;

/// Where several images share a stem, the first of these is preferred.
pub(super) const IMAGE_EXTENSIONS: [&str; 6] = ["png", "webp", "gif", "bmp", "jpg", "jpeg"];

/// A file's name without its extension, composed.
pub(super) fn stem(path: &Path) -> String {
    composed(&path.file_stem().unwrap_or_default().to_string_lossy())
}

/// A file's whole name, composed.
pub(super) fn file_name(path: &Path) -> String {
    composed(&path.file_name().unwrap_or_default().to_string_lossy())
}
