//! What the regions of every editor's maps are made with.

mod affine;
mod condition;
mod names;
mod union;

pub use affine::Affine;
pub use condition::{Condition, split_conditions};
pub use names::{is_collision_name, sounds_like_collision, unused_collision_warning};
pub use union::{Union, as_one};

/// Named regions, in the order of their names.
pub type Regions = Vec<(String, Vec<crate::geometry::Collider>)>;
