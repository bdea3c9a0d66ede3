//! From motifs to what a printer takes.

mod colours;
mod formats;
mod grids;
mod paper;
mod repeats;
mod seeds;

use crate::support::Folder;

/// The resolution that a PNG file states, in dots per inch.
fn dpi(folder: &Folder, name: &str) -> f64 {
    let file = std::io::Cursor::new(std::fs::read(folder.path(name)).unwrap());
    let reader = png::Decoder::new(file).read_info().unwrap();
    (f64::from(reader.info().pixel_dims.unwrap().xppu) * 0.0254).round()
}
