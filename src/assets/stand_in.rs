//! Pairing `oak.png` with `oak_col.png`, the picture that stands in for it in collisions.
//!
//! Names come from the folder's listing, so the pairs are the same where the system ignores case.

use std::path::{Path, PathBuf};

use super::names::{IMAGE_EXTENSIONS, stem};
use super::sniff;
use crate::files::{Reads, paths};

/// Ends the name of a picture that holds another's collision shape.
pub(super) const SUFFIX: &str = "_col";

/// The `_col` image beside an image.
pub(super) fn of(image: &Path, reads: &Reads) -> Option<PathBuf> {
    sibling(image, &format!("{}{SUFFIX}", stem(image)), reads)
}

/// Whether this is the `_col` image of another beside it.
pub(super) fn is_one(image: &Path, reads: &Reads) -> bool {
    let stem = stem(image);
    stem.strip_suffix(SUFFIX)
        .is_some_and(|art| sibling(image, art, reads).is_some())
}

/// For an image with no `_col`, a warning if it would have one but for letter case.
pub(super) fn near_miss(image: &Path, reads: &Reads) -> Option<String> {
    let wanted = format!("{}{SUFFIX}", stem(image));
    let other = siblings_in_any_case(image, &wanted, reads)
        .into_iter()
        .next()?;
    (!is_one(&other, reads)).then(|| {
        format!(
            "{} is not the collision shape of {}, since their names differ in case; \
             name it `{wanted}` if it should be",
            other.display(),
            image.display()
        )
    })
}

/// The image with this stem beside `image`. Its extension may be in any case.
fn sibling(image: &Path, wanted: &str, reads: &Reads) -> Option<PathBuf> {
    let siblings = siblings_in_any_case(image, wanted, reads);
    siblings.into_iter().find(|path| stem(path) == wanted)
}

/// The best come first: those with the image's own extension, then in the usual order.
fn siblings_in_any_case(image: &Path, stem: &str, reads: &Reads) -> Vec<PathBuf> {
    let folder = paths::folder(image);
    let own = image.extension().unwrap_or_default().to_string_lossy();
    let mut found = Vec::new();
    // A drawing and a raster image do not stand in for each other.
    let others = IMAGE_EXTENSIONS
        .into_iter()
        .filter(|_| !sniff::names_svg(&image.to_string_lossy()));
    for extension in std::iter::once(&*own).chain(others) {
        let mut names = reads.names_like(folder, &format!("{stem}.{extension}"));
        names.sort_by_key(|name| !name.ends_with(extension));
        found.extend(names.iter().map(|name| folder.join(name)));
    }
    found.retain(|path| reads.is_file(path));
    found
}
