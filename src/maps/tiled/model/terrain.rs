//! Which parts of which tiles each terrain covers.
//!
//! Tiled stores terrains as Wang sets, in which a tile has a colour on each edge and corner. A set
//! uses the corners, the edges, or both; blob sets are of the last kind.

use crate::error::Result;
use crate::geometry::{Point, Rect, Ring};
use crate::maps::tiled::document::{Node, whole};

/// A terrain on a part of a tile.
#[derive(Debug)]
pub struct Patch {
    pub terrain: String,
    pub part: Part,
}

#[derive(Clone, Copy, Debug)]
pub enum Part {
    /// The quarter at a corner, counted clockwise from the top left.
    Corner(usize),
    /// The triangle between the centre and an edge, counted clockwise from the top.
    Edge(usize),
    /// One cell of a grid of three by three.
    Ninth { column: u8, row: u8 },
}

impl Part {
    /// In a tile of this size.
    pub fn corners(self, size: Point) -> Ring {
        let corners = Rect::new(Point::ZERO, size).corners();
        let center = size * 0.5;
        match self {
            Self::Corner(index) => Rect::enclosing([corners[index], center]).corners().into(),
            Self::Edge(index) => vec![corners[index], corners[(index + 1) % 4], center],
            Self::Ninth { column, row } => {
                let ninth = size.map(|side| side / 3.0);
                let corner = Point::new(column.into(), row.into()).times(ninth);
                Rect::new(corner, corner + ninth).corners().into()
            }
        }
    }
}

/// A tile's terrains clockwise from its top edge, so that edges and corners alternate.
type WangId<'a> = [Option<&'a str>; 8];

/// The column and row of the ninth that each place of a [`WangId`] has.
const NINTHS: [(u8, u8); 8] = [
    (1, 0),
    (2, 0),
    (2, 1),
    (2, 2),
    (1, 2),
    (0, 2),
    (0, 1),
    (0, 0),
];

/// The patches of a tileset, each with the id of its tile.
pub fn read(tileset: &Node) -> Result<Vec<(u32, Patch)>> {
    let mut patches = Vec::new();
    for set in tileset.all("wangset") {
        read_wang_set(set, &mut patches)?;
    }
    // Before Tiled 1.5 there were plain terrains too, whose tiles list corners in reading order.
    let terrains = names(tileset, "terrain");
    for tile in tileset.all("tile") {
        let indices = tile
            .get("terrain")
            .unwrap_or_default()
            .split(',')
            .map(whole::<usize>);
        for (corner, index) in [0, 1, 3, 2].into_iter().zip(indices) {
            if let Some(terrain) = index.and_then(|index| terrains.get(index)) {
                patches.push((tile.required("id")?, patch(terrain, Part::Corner(corner))));
            }
        }
    }
    Ok(patches)
}

fn read_wang_set(set: &Node, patches: &mut Vec<(u32, Patch)>) -> Result<()> {
    // Before Tiled 1.5, edges and corners each had their own list of colours.
    let colours = ["wangedgecolor", "wangcornercolor"]
        .map(|tag| [names(set, "wangcolor"), names(set, tag)].concat());
    let mut tiles = Vec::new();
    for tile in set.all("wangtile") {
        // Those sets also listed a tile again for each way that it may be flipped.
        if !["hflip", "vflip", "dflip"]
            .iter()
            .any(|flip| tile.is_set(flip))
        {
            tiles.push((tile.required("tileid")?, wang_id(tile, &colours)));
        }
    }
    let kind = set.get("type");
    let has_edges =
        kind != Some("corner") && tiles.iter().any(|(_, id)| edges(id).next().is_some());
    // A set that does not say its kind uses what it has colours for.
    let has_corners = match kind {
        Some(kind) => kind != "edge",
        None => !colours[1].is_empty(),
    };
    for (tile, id) in tiles {
        let parts = match (has_edges, has_corners) {
            (false, _) => corners(&id)
                .map(|(index, name)| patch(name, Part::Corner(index)))
                .collect(),
            (true, false) => edges(&id)
                .map(|(index, name)| patch(name, Part::Edge(index)))
                .collect(),
            (true, true) => ninths(&id),
        };
        patches.extend(parts.into_iter().map(|patch| (tile, patch)));
    }
    Ok(())
}

/// `colours` are those of the edges and those of the corners. They count from 1.
fn wang_id<'a>(tile: &Node, colours: &'a [Vec<String>; 2]) -> WangId<'a> {
    let text = tile.get("wangid").unwrap_or_default();
    let numbers: Vec<Option<usize>> = if text.contains(',') {
        text.split(',').take(8).map(whole).collect()
    } else {
        // Before Tiled 1.5, XML had one hexadecimal digit for each place, the first one last.
        let digits = text.trim_start_matches("0x").chars().rev().take(8);
        digits
            .map(|digit| Some(digit.to_digit(16)? as usize))
            .collect()
    };
    std::array::from_fn(|place| {
        let number = (*numbers.get(place)?)?;
        Some(colours[place % 2].get(number.checked_sub(1)?)?.as_str())
    })
}

/// The edges that have a terrain, counted as in [`Part::Edge`].
fn edges<'a>(id: &WangId<'a>) -> impl Iterator<Item = (usize, &'a str)> {
    (0..4).filter_map(|edge| Some((edge, id[2 * edge]?)))
}

/// The corners that have a terrain, counted as in [`Part::Corner`].
fn corners<'a>(id: &WangId<'a>) -> impl Iterator<Item = (usize, &'a str)> {
    (0..4).filter_map(|index| Some(((index + 1) % 4, id[2 * index + 1]?)))
}

/// A ninth for each edge and corner, and one for the centre.
fn ninths(id: &WangId) -> Vec<Patch> {
    let mut patches = Vec::new();
    for (terrain, (column, row)) in id.iter().zip(NINTHS) {
        if let Some(terrain) = terrain {
            patches.push(patch(terrain, Part::Ninth { column, row }));
        }
    }
    if let Some(terrain) = centre(id) {
        patches.push(patch(terrain, Part::Ninth { column: 1, row: 1 }));
    }
    patches
}

/// Tiled stores no terrain for the centre. It goes to the one with the most edges beyond its
/// corners: that is the road which crosses a field, and the blob within its border.
fn centre<'a>(id: &WangId<'a>) -> Option<&'a str> {
    edges(id).map(|(_, name)| name).max_by_key(|&name| {
        let on_edges = edges(id).filter(|&(_, other)| other == name).count();
        let on_corners = corners(id).filter(|&(_, other)| other == name).count();
        on_edges as isize - on_corners as isize
    })
}

fn patch(terrain: &str, part: Part) -> Patch {
    let terrain = terrain.into();
    Patch { terrain, part }
}

fn names(parent: &Node, tag: &'static str) -> Vec<String> {
    parent
        .all(tag)
        .map(|terrain| terrain.name().unwrap_or_default())
        .collect()
}
