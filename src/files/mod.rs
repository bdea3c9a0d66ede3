//! All access to the disk: reads that are recorded, relative paths, and sinks that stage or compare.

pub mod paths;
mod reads;
mod sink;
mod text;

pub use reads::Reads;
pub use sink::Sink;
pub use text::{Text, composed};
