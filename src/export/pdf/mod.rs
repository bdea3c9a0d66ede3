//! PDF: one page of the picture's size on paper. Each sprite's art is stored once, and vector art
//! stays vector. There is no date and no id, so the same layout gives the same bytes.

mod file;
mod gradient;
mod image;
mod motif;
mod page;
mod stream;

use std::path::Path;

use crate::error::Result;
use crate::files::{Reads, Sink};
use crate::layout::Layout;
pub use page::check_size;

/// Returns the warnings.
pub fn save(
    layout: &Layout,
    output: &Path,
    cut_lines: bool,
    reads: &Reads,
    sink: &mut Sink,
) -> Result<Vec<String>> {
    let (bytes, warnings) = page::document(layout, cut_lines, reads)?;
    sink.file(output, |out| out.write_all(&bytes))?;
    Ok(warnings)
}
