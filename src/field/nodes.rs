//! A grid with a random word at each node, which repeats as the canvas does.

use crate::geometry::{Point, Topology};

/// Odd numbers that spread a node's column and row over a whole word.
const COLUMN_STEP: u64 = 0x9e37_79b9_7f4a_7c15;
const ROW_STEP: u64 = 0xc2b2_ae3d_27d4_eb4f;

/// A node's column and row.
pub type Node = [i64; 2];

#[derive(Clone, Debug, PartialEq)]
pub struct Nodes {
    key: u64,
    /// The width and height of a cell, in pixels.
    pub cell: Point,
    cells_per_pixel: Point,
    /// In cells. It keeps grids of different keys from lining up.
    shift: Point,
    topology: Topology,
}

impl Nodes {
    /// Nodes about `side` pixels apart.
    pub fn new(key: u64, side: f64, topology: Topology) -> Self {
        let cell = topology.seamless_cell(side);
        Self {
            key,
            cell,
            cells_per_pixel: cell.map(f64::recip),
            shift: unit_square(scrambled(key)),
            topology,
        }
    }

    /// The node at the top left of the cell that holds `point`, and the offset from it in cells.
    #[inline]
    pub fn locate(&self, point: Point) -> (Node, Point) {
        let in_cells = point.times(self.cells_per_pixel) + self.shift;
        let node = [floor(in_cells.x), floor(in_cells.y)];
        (node, in_cells - Point::new(node[0] as f64, node[1] as f64))
    }

    #[inline]
    pub fn word(&self, node: Node) -> u64 {
        let [column, row] = self.home(node).map(|index| index as u64);
        let place = (column.wrapping_mul(COLUMN_STEP)).wrapping_add(row.wrapping_mul(ROW_STEP));
        scrambled(self.key ^ place)
    }

    /// The node on the canvas that this one repeats.
    #[inline]
    fn home(&self, [column, row]: Node) -> Node {
        if !self.topology.repeats() {
            return [column, row];
        }
        // The middle of a cell is safe from rounding errors.
        let middle = Point::new(column as f64 + 0.5, row as f64 + 0.5).times(self.cell);
        let home = self.topology.home(middle).times(self.cells_per_pixel);
        [floor(home.x), floor(home.y)]
    }
}

/// The same names give the same key; any others, an unrelated one.
pub fn key_of(names: &[&str]) -> u64 {
    let mut key = 0;
    for name in names {
        key = scrambled(key ^ name.len() as u64);
        for byte in name.bytes() {
            key = scrambled(key ^ u64::from(byte));
        }
    }
    key
}

/// SplitMix64 (Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators", 2014).
#[inline]
pub fn scrambled(mut word: u64) -> u64 {
    word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

/// A number from 0 up to 1, from one of the four quarters of a random word.
#[inline]
pub fn fraction(word: u64, quarter: u32) -> f64 {
    f64::from((word >> (u16::BITS * quarter)) as u16) / f64::from(1 << u16::BITS)
}

/// A point of the unit square, from the lower half of a random word.
#[inline]
pub fn unit_square(word: u64) -> Point {
    Point::new(fraction(word, 0), fraction(word, 1))
}

/// Several times faster than `f64::floor`, where that is a call.
#[inline]
fn floor(value: f64) -> i64 {
    let whole = value as i64;
    whole - i64::from(value < whole as f64)
}
