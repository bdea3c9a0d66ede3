//! The one judge of a pose: the sprites placed so far, and the rules that a new one must keep.
//!
//! Placing, `--keep`, `check` and `fix` all ask the same [`World`], so they cannot disagree.

mod collider;
mod hash;
mod index;
mod judge;
mod probe;
mod route;
mod rules;
mod spacing;
mod terrain;
mod zone_count;

pub use hash::{Discs, PREFETCH_BATCH, SpatialHash};
pub use index::{Group, PlacementIndex};
pub use judge::World;
pub use probe::{AreaQuestion, Probe, Scope};
pub use route::{Cause, Closure, RouteGuard, Trail, Wayside, lane};
pub use rules::{
    Along, Barrier, BarrierKind, Confined, Near, NearTarget, Neighbour, Rule, Subject, Tuck,
    Violation,
};
pub use terrain::{FOOTING, Face, Landing, Ledge, Levelling, Slopes, Terrain};
pub use zone_count::ZoneCount;
