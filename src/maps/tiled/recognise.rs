//! Telling Tiled's files from layouts, since either may be named `.json`.

use std::path::Path;

use serde::Deserialize;

use super::document;
use crate::files::Reads;

/// A layout as beans writes it gives its format within this many bytes.
const LAYOUT_HEADER_BYTES: u64 = 256;

/// The one field that tells a layout.
#[derive(Deserialize)]
struct Header {
    format: String,
}

/// Whether the file is a map, a tileset or a template, even a damaged one.
pub fn is_tiled_file(path: &Path) -> bool {
    let disk = Reads::default();
    let start = disk.peek(path, LAYOUT_HEADER_BYTES);
    if start.is_empty() || String::from_utf8_lossy(&start).contains("\"beans-layout\"") {
        return false;
    }
    let Ok(file) = document::read(path, &disk) else {
        return false;
    };
    let text = &file.content;
    let is_layout =
        serde_json::from_str(text).is_ok_and(|Header { format }| format == "beans-layout");
    !is_layout && (text.contains("tilewidth") || text.contains("\"template\""))
}
