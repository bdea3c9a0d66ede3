//! The form of what beans adds to a map, which writing it and reading it back must agree on.

mod baseline;
mod claim;
mod keep;
mod record;
mod scenes;
pub mod shapes;
mod slots;
mod sprites;

pub use baseline::{Baseline, SourceSums, collision_checksum, picture_checksum};
pub use keep::read_dressed;
pub use record::{Record, TileBox, shifted};
pub use scenes::read_scenes;
pub use slots::Slot;
pub use sprites::SpriteObject;
