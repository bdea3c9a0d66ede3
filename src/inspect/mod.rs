//! Questions about a finished layout, and repairs to it. They need no other file, and the world that judged the
//! placing judges here too.

mod check;
mod counts;
mod fault;
mod fix;
mod groups;
mod marks;
mod pairs;
mod query;
mod reopen;
mod routes;

pub use check::Checked;
pub use fault::{Fault, FaultKind};
pub use fix::{FixOptions, Fixed, Move};
pub use marks::{collider_on_canvas, fault_shapes};
pub use query::{Crossing, Hit, Query, Target};
pub use routes::route_faults;
