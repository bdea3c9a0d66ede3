//! Where a hash keeps its cells: in a map while they are few, in a flat array once they fill the canvas.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::lanes::Cell;

/// A cell's column and row.
pub type Key = (i32, i32);

/// The array may be this many times as large as the cells in use, so memory follows what is placed.
const SPARSEST: u64 = 32;
/// An array this short is always worth having.
const SHORT: u64 = 1024;

#[derive(Clone, Debug)]
pub struct Cells {
    /// The canvas's columns and rows.
    extent: (u32, u32),
    /// Those of `array`: `extent`, or none.
    covered: (u32, u32),
    array: Vec<Cell>,
    /// Every cell that the array does not cover. Nothing depends on its order.
    map: HashMap<Key, Cell, BuildHasherDefault<KeyHasher>>,
}

impl Cells {
    pub fn new(columns: u32, rows: u32) -> Self {
        Self {
            extent: (columns, rows),
            covered: (0, 0),
            array: Vec::new(),
            map: HashMap::default(),
        }
    }

    /// The cells of the canvas row by row, or none while they are few.
    #[inline(always)]
    pub fn array(&self) -> &[Cell] {
        &self.array
    }

    #[inline(always)]
    pub fn columns(&self) -> usize {
        self.covered.0 as usize
    }

    /// Where a cell is in the array.
    #[inline(always)]
    pub fn index(&self, (column, row): Key) -> Option<usize> {
        let (column, row) = (column as u32, row as u32);
        ((column < self.covered.0) & (row < self.covered.1))
            .then(|| row as usize * self.covered.0 as usize + column as usize)
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<&Cell> {
        match self.index(key) {
            Some(index) => self.array.get(index),
            None => self.map.get(&key),
        }
    }

    #[inline]
    pub fn get_mut(&mut self, key: Key) -> &mut Cell {
        let total = u64::from(self.extent.0) * u64::from(self.extent.1);
        if self.array.is_empty() && total <= SHORT.max(self.map.len() as u64 * SPARSEST) {
            self.flatten(total as usize);
        }
        match self.index(key) {
            Some(index) => &mut self.array[index],
            None => self.map.entry(key).or_default(),
        }
    }

    #[cold]
    fn flatten(&mut self, total: usize) {
        (self.covered, self.array) = (self.extent, vec![Cell::default(); total]);
        for (key, cell) in std::mem::take(&mut self.map) {
            *self.get_mut(key) = cell;
        }
    }
}

/// One multiplication a word; the standard hasher costs more than the rest of a lookup.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        let word = bytes
            .iter()
            .fold(0, |word, &byte| word << 8 | u64::from(byte));
        self.0 = (self.0.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    fn finish(&self) -> u64 {
        self.0 ^ self.0 >> 32
    }
}
