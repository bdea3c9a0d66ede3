//! Telling what a file is from its name and its first bytes.

use std::path::Path;

use super::decode::format_of;
use super::names::IMAGE_EXTENSIONS;
use super::sheet;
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
        format_of(&reads.peek(path, START_BYTES)).is_some()
    } else {
        sheet::has_extension(path) && sheet::is_announced(&reads.peek(path, START_BYTES))
    }
}

/// Whether a file holds a sheet's text rather than pixels, whatever its name says.
pub(super) fn is_sheet(path: &Path, reads: &Reads) -> bool {
    let start = reads.peek(path, START_BYTES);
    format_of(&start).is_none() && (sheet::has_extension(path) || sheet::is_announced(&start))
}

fn is_written_by_beans(start: &[u8]) -> bool {
    /// A PNG text chunk, after its length.
    const SIGNATURE: &[u8] = b"\0\0\0\x0etEXtSoftware\0beans";
    /// It is written right after the header.
    const LAST_OFFSET: usize = 1024;
    let mut places = start.windows(SIGNATURE.len()).take(LAST_OFFSET);
    places.any(|bytes| bytes == SIGNATURE)
}
