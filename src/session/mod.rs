//! The way from a request to files, as users of the library take it: open, run, save.

mod fidelity;
mod live;
mod open;
mod output;
pub mod preview;
mod recipe;
mod revised;
mod run;
mod save;
mod seeds;
mod shadows;
mod shortcomings;

pub use live::Session;
pub use recipe::Recipe;
pub use run::{Outcome, Report};
pub use save::Saved;
pub use seeds::ContactSheet;
