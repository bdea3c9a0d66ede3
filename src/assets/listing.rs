//! Finding art in folders and by patterns, in an order that is the same on every system.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::decode::format_of;
use super::input::locate;
use super::sheet;
use crate::error::{Error, Result};
use crate::files::{Text, composed, paths};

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
pub(super) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed =
        fs::read_dir(Path::new(".").join(folder)).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let listed = listed.map_err(|source| Error::Read {
        path: folder.into(),
        source,
    })?;
    let mut found: Vec<_> = listed
        .iter()
        .map(|entry| folder.join(entry.file_name()))
        .collect();
    found.retain(|path| !file_name(path).starts_with('.'));
    found.sort_by_cached_key(|path| (file_name(path), path.clone()));
    Ok(found)
}

/// The paths that fit a pattern, in which a part `**` is any depth of folders.
pub(super) fn expand(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let pattern = pattern.replace('\\', "/");
    let fixed = pattern[..pattern.find(['*', '?']).unwrap_or(0)]
        .rfind('/')
        .map_or(0, |slash| slash + 1);
    let mut found = vec![if fixed == 0 {
        folder.into()
    } else {
        locate(folder, &pattern[..fixed])?
    }];
    let mut parts: Vec<&str> = pattern[fixed..]
        .split('/')
        .filter(|part| !part.is_empty())
        .collect();
    parts.dedup_by(|a, b| *a == "**" && *b == "**");
    for part in parts {
        let mut next = Vec::new();
        for parent in found.into_iter().filter(|path| is_folder(path)) {
            match part {
                "**" => descend(parent, &mut next)?,
                "." | ".." => next.push(parent.join(part)),
                _ => next.extend(
                    entries(&parent)?
                        .into_iter()
                        .filter(|path| matches(part, &file_name(path))),
                ),
            }
        }
        found = next;
    }
    // A folder that fits stands for its files, as it would had a shell expanded the pattern.
    let opened = found.into_iter().map(|path| {
        if is_folder(&path) {
            entries(&path)
        } else {
            Ok(vec![path])
        }
    });
    let mut files = opened.collect::<Result<Vec<_>>>()?.concat();
    let mut seen = BTreeSet::new();
    files.retain(|file| seen.insert(file.clone()));
    Ok(files)
}

/// The empty path is the current folder.
fn is_folder(path: &Path) -> bool {
    Path::new(".").join(path).is_dir()
}

/// Adds a folder and all below it. Links are not followed, since they can form a loop.
fn descend(folder: PathBuf, found: &mut Vec<PathBuf>) -> Result<()> {
    let inside = entries(&folder)?;
    found.push(folder);
    inside
        .into_iter()
        .filter(|path| path.is_dir() && !path.is_symlink())
        .try_for_each(|path| descend(path, found))
}

/// Whether a file that nobody named is an image or a sheet, and not one that beans wrote.
pub(super) fn is_art(path: &Path) -> bool {
    let extension = paths::extension(path);
    let is_image = IMAGE_EXTENSIONS.contains(&extension.as_str());
    if !path.is_file() {
        // A broken link is reported rather than passed over.
        return is_image && !path.exists();
    }
    if is_image {
        !is_own_picture(&start(path))
    } else if extension.is_empty() {
        format_of(&start(path)).is_some()
    } else {
        sheet::has_extension(path) && sheet::is_announced(&Text::decode(path, start(path)).content)
    }
}

/// Whether a file holds a sheet's text rather than pixels, whatever its name says.
pub(super) fn is_sheet(path: &Path) -> bool {
    // Looking into a pipe would use up its start.
    let start = if path.is_file() {
        start(path)
    } else {
        Vec::new()
    };
    format_of(&start).is_none()
        && (sheet::has_extension(path) || sheet::is_announced(&Text::decode(path, start).content))
}

/// The first bytes of a file. This is not a recorded read, or an earlier output could not be replaced.
fn start(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    // A file that cannot be read is reported when it is needed.
    File::open(path)
        .and_then(|file| file.take(64 << 10).read_to_end(&mut bytes))
        .map_or(Vec::new(), |_| bytes)
}

fn is_own_picture(start: &[u8]) -> bool {
    const TAG: &[u8] = b"\0\0\0\x0etEXtSoftware\0beans";
    start
        .windows(TAG.len())
        .take(1024)
        .any(|window| window == TAG)
}

/// The `_col` image beside an image.
pub(super) fn stand_in_for(image: &Path) -> Option<PathBuf> {
    sibling(image, &format!("{}{STAND_IN}", stem(image)))
}

/// Whether this is the `_col` image of another beside it.
pub(super) fn is_stand_in(image: &Path) -> bool {
    stem(image)
        .strip_suffix(STAND_IN)
        .is_some_and(|art| sibling(image, art).is_some())
}

/// The image with this stem beside `image`. Spellings are tried in turn, as listing a large folder for each is slow.
fn sibling(image: &Path, stem: &str) -> Option<PathBuf> {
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
    extensions.flat_map(spellings).find(|path| path.is_file())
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
