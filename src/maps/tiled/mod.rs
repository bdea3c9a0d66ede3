//! Maps of the Tiled editor. Each module uses only those before it:
//!
//! 1. `document`: XML and JSON as one kind of tree, and changes to their text;
//! 2. `model`: what such a tree means, as a [`Map`] of layers, objects and tilesets;
//! 3. `regions`: the shapes that parts of a map cover;
//! 4. `compare`: whether two trees say the same, however they are spelled;
//! 5. `generated`: the form of the layers that beans adds, and their sprites read back;
//! 6. `edits`: what was done by hand to a dressed map;
//! 7. `dress`: writing a map, and `guard`: what that would lose;
//! 8. `draw`: what a map shows; `palette`: a tileset as sprites.

mod compare;
mod document;
mod draw;
pub mod dress;
mod edits;
mod generated;
pub mod guard;
mod model;
mod palette;
mod recognise;
mod regions;
#[cfg(test)]
mod tests;

pub use document::Syntax;
pub use draw::scenery;
pub use generated::read_scenes;
pub use model::Map;
pub use palette::{Palette, PaletteTile, is_tileset};
pub use recognise::is_tiled_file;
