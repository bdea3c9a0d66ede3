//! LDtk's files as text: finding their parts, reading those, and editing them in place.

mod address;
mod digest;
mod json;
pub mod model;
mod moving;
mod project;
mod splices;

pub use address::{Address, is_project};
pub use digest::{digest, is_reference};
pub use json::Json;
pub use project::Project;
pub use splices::{Item, Splices};
