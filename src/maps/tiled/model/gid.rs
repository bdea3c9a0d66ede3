//! The number by which a map refers to a tile.

use crate::error::Result;
use crate::maps::tiled::document::{Node, whole};

/// A global tile id: which tile of which tileset, and in its top bits how it is flipped. Zero is
/// no tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gid(pub u32);

impl Gid {
    const FLIP_X: u32 = 1 << 31;
    const FLIP_Y: u32 = 1 << 30;
    const TRANSPOSED: u32 = 1 << 29;
    /// Only on a hexagonal map, where [`Gid::TRANSPOSED`] turns by half as much.
    const TURNED_120: u32 = 1 << 28;
    /// The highest id that leaves the flags clear.
    pub const LAST: u32 = (1 << 28) - 1;

    pub fn new(id: u32, flip_x: bool, flip_y: bool) -> Self {
        Self(id | (Self::FLIP_X * u32::from(flip_x)) | (Self::FLIP_Y * u32::from(flip_y)))
    }

    /// Libraries without unsigned numbers write a flipped tile as a negative one.
    pub fn parse(text: &str) -> Option<Self> {
        whole(text)
            .or_else(|| {
                whole(text)
                    .filter(|&id: &i32| id < -(1 << 28))
                    .map(i32::cast_unsigned)
            })
            .map(Self)
    }

    pub fn of(node: &Node) -> Result<Option<Self>> {
        node.parsed("gid", "a tile's id", Self::parse)
    }

    pub fn id(self) -> u32 {
        self.0 & Self::LAST
    }

    /// Its top bits alone.
    pub fn flags(self) -> u32 {
        self.0 & !Self::LAST
    }

    pub fn flip_x(self) -> bool {
        self.0 & Self::FLIP_X != 0
    }

    pub fn flip_y(self) -> bool {
        self.0 & Self::FLIP_Y != 0
    }

    /// In degrees, clockwise.
    pub fn hexagonal_turn(self) -> f64 {
        60.0 * f64::from(self.is_transposed()) + 120.0 * f64::from(self.0 & Self::TURNED_120 != 0)
    }

    pub fn is_transposed(self) -> bool {
        self.0 & Self::TRANSPOSED != 0
    }
}
