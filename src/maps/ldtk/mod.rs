//! Projects of the LDtk editor, one level at a time. Each module uses only those before it:
//!
//! 1. `document`: a project's files as text, what they say, and changes to them;
//! 2. `generated`: the form of what beans adds, and its sprites read back;
//! 3. `level`: one [`Level`], with `regions` for what it covers and `scenes` for its sprites;
//! 4. `edits`: what was done to those by hand;
//! 5. `dress`: writing a project, and `guard`: what that would lose;
//! 6. `draw`: what a level shows.

mod document;
mod draw;
pub mod dress;
mod edits;
mod files;
mod generated;
pub mod guard;
mod level;
mod regions;
mod scenes;
mod stretch;

pub use document::{Address, is_project};
pub use draw::scenery;
pub use level::Level;
