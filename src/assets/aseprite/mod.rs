//! Aseprite's own files, read as its `ase-file-specs.md` describes them and drawn as it exports them.
//!
//! The crates for this format allocate whatever a file claims, and inflate without a bound.

mod blend;
mod bytes;
mod document;
mod draw;
mod parse;
mod pixels;
mod roles;

pub(super) use document::{COLLIDER_LAYER, Document};
pub(super) use parse::is_announced;
