//! What a placement must satisfy: one file for each kind of rule.
//!
//! A rule judges a posed sprite. Most can also rule out a whole area beforehand, which only saves
//! work, and must never rule out a pose that the rule would let pass.

mod along;
mod barrier;
mod barriers;
mod clear_of;
mod confined;
mod free;
mod gap;
mod gaps;
mod near;
mod overhang;
mod own_repeat;
mod rule;
mod snap;
mod subject;
mod tuck;
mod walls;

pub use along::Along;
pub use barrier::{Barrier, BarrierKind};
pub use confined::Confined;
pub use free::binding;
pub use gap::Neighbour;
pub use near::{Near, NearTarget};
pub use rule::{Rule, Violation};
pub use subject::Subject;
pub use tuck::Tuck;
