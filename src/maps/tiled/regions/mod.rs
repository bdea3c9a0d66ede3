//! The shapes that parts of a map cover on the canvas, and the selectors that name those parts.

mod affine;
mod cell;
mod items;
mod outline;
mod select;
mod selector;
mod trace;
mod warnings;

pub use items::{Item, Source};
pub use trace::decode;
