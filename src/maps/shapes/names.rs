//! What the name of a layer says about collisions.

use std::path::Path;

/// Words in the names that games give their collision layers.
const COLLISION_WORDS: [&str; 3] = ["collision", "collider", "collide"];

/// Whether all that is on a layer of this name is an obstacle.
pub fn is_collision_name(name: &str) -> bool {
    let name = name.trim().to_lowercase();
    name == "collision" || name.ends_with("_col")
}

pub fn sounds_like_collision(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_denied = name.starts_with("no");
    !is_denied && COLLISION_WORDS.iter().any(|word| name.contains(word))
}

pub fn unused_collision_warning(name: &str, map: &Path) -> String {
    format!(
        "the layer `{name}` of {} is no obstacle, since only `collision` and names that \
         end in `_col` are; to keep sprites off it, add --avoid \"{name}\"",
        map.display()
    )
}
