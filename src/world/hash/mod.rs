//! The spatial hash: finds what is near a point, in cells of three times the sprites' size.
//!
//! Each entry lives in the cell of its centre. A cell keeps rounded copies of its first centres in
//! one cache line, which answers most searches with "blocked" or "clear". The entries that it is
//! unsure of go to the caller's exact test.

mod batched;
mod cell;
mod grid;
mod search;
mod spatial_hash;
#[cfg(test)]
mod tests;

pub use batched::PREFETCH_BATCH;
pub use spatial_hash::{Discs, SMALLEST_SIZE, SpatialHash};
