//! Moving sprites until they keep their rules. Nothing here is timed, or depends on threads.

mod mend;
mod mover;
mod project;

pub use mend::{clearance, mending_move};
pub use mover::Mover;
pub use project::push_apart;
