//! All access to files: recorded reads, portable paths, and sinks that stage or compare.

mod assets;
mod compare;
mod escape;
mod flush;
mod memo;
pub mod paths;
mod reads;
mod scratch;
mod sink;
mod spelling;
mod staging;
mod text;
mod witness;
mod xml;

pub use assets::{AssetKind, Assets, Disk, MemoryAssets};
pub use escape::Escaped;
pub use reads::{Reads, read_bytes};
pub use sink::Sink;
pub use staging::discard_staged;
pub use text::{Text, composed};
