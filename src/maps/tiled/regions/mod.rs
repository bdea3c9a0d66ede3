//! The shapes that parts of a map cover on the canvas, and the selectors that name those parts.

mod affine;
mod items;
mod outline;
mod select;
mod selector;
mod trace;
mod union;
mod warnings;

pub use affine::Affine;
pub use items::{Item, Source};
pub use trace::decode;
