//! Which parts of which tiles each terrain covers.

use crate::error::Result;
use crate::maps::tiled::document::{Node, whole};

/// A terrain on a part of a tile.
#[derive(Debug)]
pub struct Patch {
    pub terrain: String,
    pub part: Part,
}

/// Both count clockwise, from the top left and from the top.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    Corner(usize),
    Edge(usize),
}

/// The patches of a tileset, each with the id of its tile.
pub fn read(tileset: &Node) -> Result<Vec<(u32, Patch)>> {
    let mut patches = Vec::new();
    for set in tileset.all("wangset") {
        let colours = names(set, "wangcolor");
        let is_by_edge = set.get("type") == Some("edge");
        for tile in set.all("wangtile") {
            let id = tile.required("tileid")?;
            // Edges and corners alternate clockwise from the top; colours count from 1.
            for (place, colour) in indices(tile, "wangid").enumerate() {
                let part = match (place % 2, is_by_edge) {
                    (0, true) => Part::Edge(place / 2),
                    (1, false) => Part::Corner((place / 2 + 1) % 4),
                    _ => continue,
                };
                if let Some(name) = colour.and_then(|colour| colours.get(colour.checked_sub(1)?)) {
                    let terrain = name.clone();
                    patches.push((id, Patch { terrain, part }));
                }
            }
        }
    }
    // Before Tiled 1.5, each tile listed its corners in reading order.
    let terrains = names(tileset, "terrain");
    for tile in tileset.all("tile") {
        for (corner, index) in [0, 1, 3, 2].into_iter().zip(indices(tile, "terrain")) {
            if let Some(name) = index.and_then(|index| terrains.get(index)) {
                let terrain = name.clone();
                let part = Part::Corner(corner);
                patches.push((tile.required("id")?, Patch { terrain, part }));
            }
        }
    }
    Ok(patches)
}

fn names(parent: &Node, tag: &'static str) -> Vec<String> {
    parent
        .all(tag)
        .map(|terrain| terrain.name().unwrap_or_default())
        .collect()
}

/// The numbers in a list of a tile's corners and edges.
fn indices(tile: &Node, attribute: &str) -> impl Iterator<Item = Option<usize>> {
    let list = tile.get(attribute).unwrap_or_default();
    list.split(',').take(8).map(whole)
}
