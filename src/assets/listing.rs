//! Finding art in folders and by patterns, in an order that is the same on every system.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::decode::format_of;
use super::input::locate;
use super::sheet;
use crate::error::Result;
use crate::files::{Reads, Text, composed, paths};

pub(super) const IMAGE_EXTENSIONS: [&str; 6] = ["png", "webp", "gif", "bmp", "jpg", "jpeg"];
/// Ends the name of a picture that holds another's collision shape.
pub(super) const STAND_IN: &str = "_col";

pub(super) fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?'])
}

/// Whether `name` fits `pattern`, in which `*` is any run of characters and `?` is any one.
pub(super) fn matches(pattern: &str, name: &str) -> bool {
    let (pattern, name): (Vec<char>, Vec<char>) = (pattern.nfc().collect(), name.nfc().collect());
    let (mut wanted, mut at, mut retry) = (0, 0, None);
    while at < name.len() {
        match (pattern.get(wanted), retry) {
            (Some('*'), _) => (wanted, retry) = (wanted + 1, Some((wanted, at + 1))),
            (Some(&next), _) if next == '?' || next == name[at] => {
                (wanted, at) = (wanted + 1, at + 1)
            }
            (_, Some(star)) => (wanted, at) = star,
            (_, None) => return false,
        }
    }
    pattern[wanted..].iter().all(|&rest| rest == '*')
}

/// What a folder holds, less hidden entries, sorted by composed name.
pub(super) fn entries(folder: &Path, reads: &Reads) -> Result<Vec<PathBuf>> {
    let mut found: Vec<_> = reads
        .list(folder)?
        .iter()
        .map(|name| folder.join(name))
        .collect();
    found.retain(|path| !file_name(path).starts_with('.'));
    found.sort_by_cached_key(|path| (file_name(path), path.clone()));
    Ok(found)
}

/// The paths that fit a pattern, in which a part `**` is any depth of folders.
pub(super) fn expand(folder: &Path, pattern: &str, reads: &Reads) -> Result<Vec<PathBuf>> {
    let pattern = pattern.replace('\\', "/");
    let fixed = pattern[..pattern.find(['*', '?']).unwrap_or(0)]
        .rfind('/')
        .map_or(0, |slash| slash + 1);
    let mut found = vec![if fixed == 0 {
        folder.into()
    } else {
        locate(folder, &pattern[..fixed], reads)?
    }];
    let mut parts: Vec<&str> = pattern[fixed..]
        .split('/')
        .filter(|part| !part.is_empty())
        .collect();
    parts.dedup_by(|a, b| *a == "**" && *b == "**");
    for part in parts {
        let mut next = Vec::new();
        for parent in found.into_iter().filter(|path| reads.is_folder(path)) {
            match part {
                "**" => descend(parent, &mut next, reads)?,
                "." | ".." => next.push(parent.join(part)),
                _ => next.extend(
                    entries(&parent, reads)?
                        .into_iter()
                        .filter(|path| matches(part, &file_name(path))),
                ),
            }
        }
        found = next;
    }
    // A folder that fits stands for its files, as it would had a shell expanded the pattern.
    let opened = found.into_iter().map(|path| {
        if reads.is_folder(&path) {
            entries(&path, reads)
        } else {
            Ok(vec![path])
        }
    });
    let mut files = opened.collect::<Result<Vec<_>>>()?.concat();
    let mut seen = BTreeSet::new();
    files.retain(|file| seen.insert(file.clone()));
    Ok(files)
}

/// Adds a folder and all below it. Links are not followed, since they can form a loop.
fn descend(folder: PathBuf, found: &mut Vec<PathBuf>, reads: &Reads) -> Result<()> {
    let inside = entries(&folder, reads)?;
    found.push(folder);
    inside
        .into_iter()
        .filter(|path| reads.is_folder(path) && !reads.is_link(path))
        .try_for_each(|path| descend(path, found, reads))
}

/// Whether a file that nobody named is an image or a sheet, and not one that beans wrote.
pub(super) fn is_art(path: &Path, reads: &Reads) -> bool {
    let extension = paths::extension(path);
    let is_image = IMAGE_EXTENSIONS.contains(&extension.as_str());
    if !reads.is_file(path) {
        // A broken link is reported rather than passed over.
        return is_image && !reads.exists(path);
    }
    if is_image {
        !is_own_picture(&start(path, reads))
    } else if extension.is_empty() {
        format_of(&start(path, reads)).is_some()
    } else {
        sheet::has_extension(path)
            && sheet::is_announced(&Text::decode(path, start(path, reads)).content)
    }
}

/// Whether a file holds a sheet's text rather than pixels, whatever its name says.
pub(super) fn is_sheet(path: &Path, reads: &Reads) -> bool {
    let start = start(path, reads);
    format_of(&start).is_none()
        && (sheet::has_extension(path) || sheet::is_announced(&Text::decode(path, start).content))
}

/// Enough of a file to tell what it is.
fn start(path: &Path, reads: &Reads) -> Vec<u8> {
    reads.peek(path, 64 << 10)
}

fn is_own_picture(start: &[u8]) -> bool {
    const TAG: &[u8] = b"\0\0\0\x0etEXtSoftware\0beans";
    start
        .windows(TAG.len())
        .take(1024)
        .any(|window| window == TAG)
}

/// The `_col` image beside an image.
pub(super) fn stand_in_for(image: &Path, reads: &Reads) -> Option<PathBuf> {
    sibling(image, &format!("{}{STAND_IN}", stem(image)), reads)
}

/// Whether this is the `_col` image of another beside it.
pub(super) fn is_stand_in(image: &Path, reads: &Reads) -> bool {
    stem(image)
        .strip_suffix(STAND_IN)
        .is_some_and(|art| sibling(image, art, reads).is_some())
}

/// The image with this stem beside `image`. Spellings are tried in turn, as listing a large folder for each is slow.
fn sibling(image: &Path, stem: &str, reads: &Reads) -> Option<PathBuf> {
    let own = image
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let mut stems = vec![stem.to_string(), stem.nfd().collect()];
    stems.dedup();
    let extensions = [own].into_iter().chain(
        IMAGE_EXTENSIONS
            .into_iter()
            .flat_map(|known| [known.into(), known.to_uppercase()]),
    );
    let spellings = |extension: String| {
        stems
            .iter()
            .map(move |stem| image.with_file_name(format!("{stem}.{extension}")))
    };
    extensions
        .flat_map(spellings)
        .find(|path| reads.is_file(path))
}

pub(super) fn stem(path: &Path) -> String {
    composed(&path.file_stem().unwrap_or_default().to_string_lossy())
}

fn file_name(path: &Path) -> String {
    composed(&path.file_name().unwrap_or_default().to_string_lossy())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stars_match_any_run_and_question_marks_one_character() {
        for (pattern, name) in [
            ("*", ""),
            ("tree*", "tree"),
            ("*a*b", "xaabab"),
            ("caf?.png", "cafe\u{301}.png"),
        ] {
            assert!(matches(pattern, name), "{pattern} {name}");
        }
        for (pattern, name) in [
            ("?", ""),
            ("tree", "trees"),
            ("*a*b", "xaaba"),
            ("*.png", "a.png.import"),
        ] {
            assert!(!matches(pattern, name), "{pattern} {name}");
        }
    }
}
