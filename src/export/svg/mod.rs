//! SVG: each image embedded once and placed by reference, so that a vector editor can move every
//! sprite.

mod drawing;
mod embedded;
mod seal;

use std::path::Path;

use crate::error::Result;
use crate::files::{Reads, Sink};
use crate::layout::Layout;
use drawing::Drawing;

pub fn save(layout: &Layout, output: &Path, reads: &Reads, sink: &mut Sink) -> Result<()> {
    let drawing = Drawing::new(layout, output, reads)?;
    sink.file(output, |out| {
        seal::write_sealed(out, |out| drawing.write(out))
    })
}
