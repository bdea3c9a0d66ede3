//! Checksums of what a part of a project says, however it is spelled.

use serde_json::Value;

use crate::maps::checksum::checksum;

/// What LDtk works out anew when it saves, besides the members whose names start with `__`.
const DERIVED: [&str; 8] = [
    "appBuildId",
    "autoLayerTiles",
    "cachedPixelData",
    "externalFileChecksum",
    "externalRelPath",
    "jsonVersion",
    "nextUid",
    "toc",
];

/// Leaves out what is derived, and the members that `skips` names.
pub fn digest(value: &Value, skips: fn(&str) -> bool) -> u32 {
    match value {
        Value::Object(members) => {
            let telling = members
                .iter()
                .filter(|(name, _)| !is_derived(name) && !skips(name));
            let sums = telling.map(|(name, value)| {
                checksum([name.as_bytes(), &digest(value, skips).to_le_bytes()].concat())
            });
            sums.fold(0, u32::wrapping_add)
        }
        Value::Array(items) => {
            let sums = items
                .iter()
                .flat_map(|item| digest(item, skips).to_le_bytes());
            checksum(sums.collect::<Vec<_>>())
        }
        Value::Number(number) => checksum(number.as_f64().unwrap_or(0.0).to_le_bytes()),
        plain => checksum(plain.to_string()),
    }
}

/// Whether a member of this name holds the uid of some definition.
pub fn is_reference(name: &str) -> bool {
    name.ends_with("Uid") || name == "tilesetId"
}

fn is_derived(name: &str) -> bool {
    (name.starts_with("__") && name != "__value") || DERIVED.contains(&name)
}
