//! The way from a request to files, as users of the library take it: open, run, save.

mod open;
mod output;
mod run;
mod save;
mod shadows;

pub use run::{Outcome, Report};
pub use save::Saved;
