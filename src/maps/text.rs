//! Reading a map's file.

use std::path::Path;

use crate::error::Result;
use crate::files::{AssetKind, Reads, Text};
use crate::limits;

/// The text of a map, a tileset, a template or a project. Only memory bounds a file's size, since
/// beans may write a map of any size and must read it back.
pub fn read(path: &Path, reads: &Reads) -> Result<Text> {
    let size = match reads.assets().kind(path) {
        Some(AssetKind::File { size }) => size,
        _ => 0,
    };
    limits::check_memory(size, format!("the size of {}", path.display()))?;
    reads.text(path, size.max(limits::MAP_BYTES))
}
