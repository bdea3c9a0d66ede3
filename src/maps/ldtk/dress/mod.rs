//! Writing a project: the user's own text, with what beans adds spliced in.

mod catalogue;
mod draft;
mod entities;
mod mend;
mod pictures;
mod save;
mod write;

pub(super) use draft::{Draft, overwritten};
pub use mend::mend;
pub use save::save;
