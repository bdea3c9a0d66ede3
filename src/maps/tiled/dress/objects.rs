//! What all generated objects have in common.

use serde_json::{Value, json};

use crate::maps::tiled::document::joined;

/// The objects with their ids, and with the other fields that readers of JSON count on.
pub fn numbered<'a>(
    objects: impl Iterator<Item = Value> + 'a,
    first_id: u64,
) -> Box<dyn Iterator<Item = Value> + 'a> {
    let usual = |id| json!({ "id": id, "name": "", "type": "", "visible": true, "rotation": 0 });
    Box::new(
        (first_id..)
            .zip(objects)
            .map(move |(id, object)| joined(usual(id), object)),
    )
}
