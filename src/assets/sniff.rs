//! Telling what a file is from its name and its first bytes.

use std::path::Path;

use image::ImageFormat;

use super::decode::format_of;
use super::names::IMAGE_EXTENSIONS;
use super::{aseprite, sheet};
use crate::files::{Reads, paths};

/// Enough to reach a sheet's first frame, and little enough to read from every file of a folder.
const START_BYTES: u64 = 64 << 10;

/// Whether a file that nobody named is an image or a sheet, and not one that beans wrote.
pub(super) fn is_art(path: &Path, reads: &Reads) -> bool {
    let extension = paths::extension(path);
    let is_named_as_image = IMAGE_EXTENSIONS.contains(&extension.as_str());
    if !reads.is_file(path) {
        // A broken link is reported rather than passed over.
        return is_named_as_image && !reads.exists(path);
    }
    if is_named_as_image {
        !is_written_by_beans(&reads.peek(path, START_BYTES))
    } else if extension.is_empty() {
        format_of(&reads.peek(path, START_BYTES)).is_some_and(|format| format != ImageFormat::Tiff)
    } else {
        sheet::has_extension(path) && sheet::is_announced(&reads.peek(path, START_BYTES))
    }
}

/// Whether a file holds a sheet's text rather than pixels, whatever its name says.
pub(super) fn is_sheet(path: &Path, reads: &Reads) -> bool {
    let start = reads.peek(path, START_BYTES);
    format_of(&start).is_none()
        && !is_svg(path, reads)
        && (sheet::has_extension(path) || sheet::names_atlas(path) || sheet::is_announced(&start))
}

/// Whether a name or a pattern ends in the extension of an SVG.
pub(super) fn names_svg(written: &str) -> bool {
    ["svg", "svgz", "svg*"].contains(&paths::extension(Path::new(written)).as_str())
}

/// Whether a file is named as an SVG, and holds no raster image.
pub(super) fn is_svg(path: &Path, reads: &Reads) -> bool {
    names_svg(&path.to_string_lossy()) && format_of(&reads.peek(path, START_BYTES)).is_none()
}

/// Whether a file that nobody named is an SVG, and not one that beans wrote.
pub(super) fn is_drawing(path: &Path, reads: &Reads) -> bool {
    /// The ends of the first two lines of ours, and the third.
    const OURS: [&str; 3] = ["?>", r#"preserveAspectRatio="none">"#, "<defs>"];
    if !names_svg(&path.to_string_lossy()) || reads.is_folder(path) {
        return false;
    }
    let start = reads.peek(path, START_BYTES);
    let start = String::from_utf8_lossy(&start);
    let mut lines = start.lines();
    let starts_as_ours = OURS
        .iter()
        .all(|end| lines.next().is_some_and(|line| line.ends_with(end)));
    !(starts_as_ours && start.contains(r#" id="art-"#))
}

/// Whether a name or a pattern ends in an extension of Aseprite's.
fn names_aseprite(path: &Path) -> bool {
    ["ase", "aseprite"].contains(&paths::extension(path).as_str())
}

/// Whether a file is Aseprite's, whatever its name says.
pub(super) fn is_aseprite(path: &Path, reads: &Reads) -> bool {
    aseprite::is_announced(&reads.peek(path, START_BYTES))
}

/// Whether a file that nobody named is meant as Aseprite's. Adobe's swatches share an extension.
pub(super) fn is_named_as_aseprite(path: &Path, reads: &Reads) -> bool {
    names_aseprite(path)
        && !reads.is_folder(path)
        && !reads.peek(path, START_BYTES).starts_with(b"ASEF")
}

/// Whether a file that nobody named is an atlas, or a property list of frames.
pub(super) fn is_atlas(path: &Path, reads: &Reads) -> bool {
    sheet::names_atlas(path)
        && !reads.is_folder(path)
        && !sheet::is_other_plist(&reads.peek(path, START_BYTES))
}

/// Whether a name or a pattern ends in the extension of a TIFF.
pub(super) fn names_tiff(path: &Path) -> bool {
    ["tif", "tiff", "tif*"].contains(&paths::extension(path).as_str())
}

/// Whether a file that nobody named is a TIFF, and not one that beans wrote.
pub(super) fn is_tiff(path: &Path, reads: &Reads) -> bool {
    names_tiff(path)
        && !reads.is_folder(path)
        && !is_written_by_beans(&reads.peek(path, START_BYTES))
}

fn is_written_by_beans(start: &[u8]) -> bool {
    /// A PNG text chunk, after its length.
    const SIGNATURE: &[u8] = b"\0\0\0\x0etEXtSoftware\0beans";
    /// It is written right after the header.
    const LAST_OFFSET: usize = 1024;
    let mut places = start.windows(SIGNATURE.len()).take(LAST_OFFSET);
    places.any(|bytes| bytes == SIGNATURE) || has_our_tag(&start[..start.len().min(LAST_OFFSET)])
}

/// Whether a TIFF, or the EXIF of a JPEG or WebP file, has a Software tag that names us.
fn has_our_tag(start: &[u8]) -> bool {
    /// The tag's number, its type and its length; and its value, which stands apart.
    const PARTS: [&[u8]; 2] = [b"\x31\x01\x02\0\x06\0\0\0", b"beans\0"];
    let holds = |part: &[u8]| start.windows(part.len()).any(|bytes| bytes == part);
    PARTS.into_iter().all(holds)
}
