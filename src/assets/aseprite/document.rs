//! What an Aseprite file holds. Pixels stay compressed until they are drawn.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use super::blend::Mode;
use super::pixels::{Depth, Packed, Palette};
use crate::assets::sheet::Slice;
use crate::error::Error;

/// The name of the layer that collides in place of the art.
pub const COLLIDER_LAYER: &str = "col";

pub struct Document {
    pub path: PathBuf,
    pub size: (u32, u32),
    /// The width and the height of a pixel in the editor.
    pub pixel_ratio: [u8; 2],
    pub profile: Option<Vec<u8>>,
    pub frames: Vec<Frame>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
    /// From the bottom up, each group before its members.
    pub layers: Vec<Layer>,
    pub(super) depth: Depth,
    /// Whether each group is drawn by itself, and then blended as a whole.
    pub(super) composes_groups: bool,
    /// By their ids. One that is kept in another file is not among them.
    pub(super) tilesets: BTreeMap<u32, Tileset>,
}

pub struct Frame {
    /// By the index of their layer.
    pub(super) cels: BTreeMap<usize, Cel>,
    pub(super) palette: Arc<Palette>,
}

pub struct Tag {
    pub name: String,
    /// Counted from 0.
    pub frames: RangeInclusive<usize>,
}

pub struct Layer {
    pub name: String,
    pub(super) is_visible: bool,
    pub(super) is_background: bool,
    /// Something to trace over, which is never exported.
    pub(super) is_reference: bool,
    /// The index of its group.
    pub(super) parent: Option<usize>,
    /// Its place among the layers that it is stacked with, which a cel's z-index is added to.
    pub(super) rank: i32,
    pub(super) mode: Mode,
    pub(super) opacity: u8,
    pub(super) tileset: Option<u32>,
    pub(super) role: Role,
}

/// What a layer's pixels are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Art,
    Collider,
    Unused,
}

/// What one layer shows in one frame.
pub struct Cel {
    pub corner: [i64; 2],
    pub opacity: u8,
    pub z_index: i16,
    /// Linked cels share it.
    pub content: Arc<Content>,
}

pub enum Content {
    Image(Packed),
    /// Each of its pixels is a tile's number and flips, in 32 bits.
    Tilemap(Packed, TileBits),
}

/// The masks of the parts of a tilemap's entry.
#[derive(Clone, Copy)]
pub struct TileBits {
    pub number: u32,
    pub flip_x: u32,
    pub flip_y: u32,
    pub transpose: u32,
}

pub struct Tileset {
    pub tile_size: (u32, u32),
    /// One below the other.
    pub tiles: Packed,
}

impl Document {
    pub(super) fn damaged(&self, reason: impl Display) -> Error {
        let reason = format!("this Aseprite file is damaged: {reason}");
        Error::content(&self.path, reason)
    }

    pub fn has_colour(&self) -> bool {
        self.depth != Depth::Grey
    }
}
