//! SVG: each sprite's art stored once and placed by reference, so that a vector editor can move every
//! sprite.

mod drawing;
mod embedded;
mod path_data;
mod seal;

use std::path::Path;

use crate::error::{Error, Result};
use crate::files::{Reads, Sink};
use crate::layout::Layout;
use drawing::Drawing;

pub fn save(
    layout: &Layout,
    output: &Path,
    cut_lines: bool,
    reads: &Reads,
    sink: &mut Sink,
) -> Result<()> {
    if sink.protects_edits() && seal::holds_edits(output) {
        let reason = "it was drawn or changed in another program, and that would be lost; \
                      choose another name, or pass --force";
        return Err(Error::refused(output, reason));
    }
    let drawing = Drawing::new(layout, output, reads)?;
    sink.file(output, |out| {
        seal::write_sealed(out, |out| drawing.write(cut_lines, out))
    })
}
