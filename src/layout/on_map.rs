//! What a layout knows of the dressed map that it was read from. No file stores this.

use std::path::PathBuf;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OnMap {
    pub path: PathBuf,
    /// Of the map's text, which `objects` point into.
    pub checksum: u32,
    /// One for each placement.
    pub objects: Vec<MapObject>,
    /// False if the map was dressed by a release that stored none.
    pub has_rules: bool,
}

/// The object that shows a placement in the editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MapObject {
    pub id: u32,
    /// Where in the map's text it starts.
    pub start: usize,
    /// Whether it is pinned only because it was moved by hand.
    pub is_dragged: bool,
}

impl OnMap {
    /// For a layout that has only the placements at these indices.
    pub fn of_kept(&self, kept: &[u32]) -> Self {
        let objects = kept.iter().map(|&index| self.objects[index as usize]);
        Self {
            objects: objects.collect(),
            ..self.clone()
        }
    }
}
