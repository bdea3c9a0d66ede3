//! Maps of the Tiled editor. Each module uses only those before it:
//!
//! 1. `document`: XML and JSON as one kind of tree, and changes to their text;
//! 2. `model`: what such a tree means, as a [`Map`] of layers, objects and tilesets;
//! 3. `regions`: the shapes that parts of a map cover;
//! 4. `generated`: the layers that beans has added, read back;
//! 5. `dress`: writing those layers.

mod document;
pub mod dress;
mod generated;
mod model;
mod recognise;
mod regions;
#[cfg(test)]
mod tests;

pub use document::Syntax;
pub use model::Map;
pub use recognise::is_tiled_file;
