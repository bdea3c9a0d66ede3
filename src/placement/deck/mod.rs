//! Cards that lie at points, and are swapped until like ones gather, or until neighbours differ.
//!
//! A card may stand for a kind, a tint or a turn. Swaps keep the number of each, so quotas hold.

mod cards;
mod gather;
mod mix;
mod neighbours;

pub use cards::Deck;
pub use gather::gather;
pub use mix::{mix, sameness};
pub use neighbours::Neighbours;
