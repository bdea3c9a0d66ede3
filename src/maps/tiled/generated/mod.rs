//! The layers that beans has added to a map, read back, and what has been done to them since.

mod fingerprint;
mod keep;
mod record;
mod sprites;

pub use keep::{read_dressed, rules_summary};
pub use record::{Record, TileBox, shifted};
