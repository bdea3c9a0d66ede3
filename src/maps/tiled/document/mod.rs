//! Tiled's files as text: parsing either syntax into one kind of tree, and editing them in place.

mod edits;
mod element;
mod json;
pub mod links;
mod node;
mod parse;
mod size;
mod syntax;
mod transcribe;
mod xml;

pub use edits::Edits;
pub use element::{Addition, Element, VERBATIM, empty_map, joined, property, short};
pub use node::{Attribute, Node, WRAPPERS, number, whole};
pub use parse::parse;
pub use syntax::Syntax;
pub use transcribe::Target;

pub use crate::maps::text::read;
