//! What was done by hand to a dressed map.
//!
//! The user part is all that dressing copies from `--map`; it is compared as a whole. The generated
//! part is compared, element by element, with what beans would have written there. Each difference
//! is named as an `Edit`, and held in a form that the next map can take over.

mod custom;
mod findings;
mod generated_part;
mod layers;
mod sprites;
mod tiles;
mod user_part;

pub use custom::Custom;
pub use generated_part::HandEdits;
pub use sprites::{KeptSprite, referenced_ids};
pub use tiles::{KeptTile, KeptTileset};
