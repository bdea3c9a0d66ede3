//! Moving sprites until they keep their rules. Nothing here is timed, or depends on threads.

mod budget;
mod carry;
mod crowd;
mod jostle;
mod mend;
mod mover;
mod nudge;
mod project;
pub mod soft;

pub use budget::Budget;
pub use carry::carry_children;
pub use crowd::ease_crowd;
pub use mend::{clearance, mending_move};
pub use mover::Mover;
pub use nudge::{Priorities, nudge, step_aside};
pub use project::push_apart;
