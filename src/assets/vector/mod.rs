//! SVG files as sprites.
//!
//! usvg resolves styles, references and units. What it makes of a file is kept as plain
//! elements, which hold no script, class or link, and every later step starts from those.

mod artboard;
mod backdrop;
mod document;
mod element;
mod lacks;
mod links;
mod motif;
mod page;
mod plain;
mod source;

pub(super) use artboard::Artboard;
pub(super) use document::Document;
pub use motif::{Motif, skia_transform, straight};
pub(super) use page::Page;
