//! Even spreads and packings along the rows of a support that is made of lines.
//!
//! A *station* is a distance along a row from its start. On a closed row it may go round again.

mod dividers;
mod march;
mod packing;
mod sites;
mod spots;
mod stock;
mod stretches;

pub use packing::packed;
pub use sites::{RowSites, even_sites};
pub use spots::{open_spots, spaced_sites};
