//! The page on which a scene is edited by eye, and its server.
//!
//! The scene file is the only state. The page sends edits, `document` applies them to its text,
//! `project` saves that, and `runner` places it and publishes a `status`, which the page follows.

mod bounds;
mod change;
mod document;
mod dropped;
mod export;
mod flags;
mod history;
mod http;
mod lock;
mod palette;
mod project;
mod refusal;
mod runner;
mod starter;
mod status;
mod watch;
mod workspace;

pub use export::Exported;
pub use flags::Flags;
pub use http::Server;
pub use project::Project;
