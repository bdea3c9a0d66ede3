//! All access to the disk: reads that are recorded, relative paths, and sinks that stage or compare.

mod assets;
mod compare;
mod escape;
pub mod paths;
mod reads;
mod sink;
mod staging;
mod text;
mod xml;

pub use assets::{AssetKind, Assets, Disk, MemoryAssets};
pub use escape::Escaped;
pub use reads::Reads;
pub use sink::Sink;
pub use staging::discard_staged;
pub use text::{Text, composed};
