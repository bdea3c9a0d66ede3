//! Routes: whether a disc can travel between some stops. This is a rule of the whole world.
//!
//! A disc cannot pass between two things that stand less than its width apart, so such things are
//! *linked*. Two points are parted exactly if a loop of links goes round one and not the other
//! (the nerve theorem, and Alexander duality). `chains` finds the link that would close such a loop,
//! with no grid and no path, so the verdict is exact and its cost follows the number of sprites.
//!
//! A `trail` is an actual way, found on a lattice. It is drawn and it gives hints, but never judges.

mod chains;
mod closure;
mod corridor;
mod course;
mod figure;
mod forest;
mod guard;
mod lane;
mod lattice;
mod parts;
mod trail;
mod wayside;

pub use closure::{Cause, Closure};
pub use guard::RouteGuard;
pub use lane::lane;
pub use trail::Trail;
pub use wayside::Wayside;
