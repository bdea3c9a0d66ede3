//! Revising a layout, and changing nothing else.
//!
//! | When | Steps |
//! |---|---|
//! | before placing | `keep` takes the earlier sprites through `succession`, `swap`, `resize`, `settle`, `sift` and `retint` |
//! | while placing | `refill` says how many each layer may gain, and `confine` where |
//! | afterwards | `erase`, then `pins`, then `exact`; `account` and `advice` say what it all came to |
//!
//! Each layer's [`History`](crate::layout::History) makes every step idempotent, since a scene may
//! keep its own output.

mod account;
mod advice;
mod confine;
mod draft;
mod erase;
mod exact;
mod keep;
mod names;
mod pins;
mod refill;
mod request;
mod resize;
mod retint;
mod settle;
mod sift;
mod succession;
mod swap;
mod touch_up;

pub use account::{Lineage, recognise_redone, warnings};
pub use confine::confinements;
pub use draft::Draft;
pub use exact::{drop_surplus, erased_areas};
pub use keep::Kept;
pub use refill::{close_books, terms};
pub use request::{Erasure, Only, Pin, Revision, Swap};
pub use touch_up::touch_up;
