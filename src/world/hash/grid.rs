//! Where a hash keeps its cells: in a map while they are few, in a flat array once they are many.

use rustc_hash::FxHashMap;

use super::cell::Cell;

/// A cell's column and row.
pub type Key = (i32, i32);

/// The array may be this many times as large as the cells in use, so memory follows what is placed.
const SPARSEST_ARRAY: u64 = 32;
/// An array this short is always worth having.
const SHORT_ARRAY: u64 = 1024;

#[derive(Clone, Debug)]
pub struct Grid {
    /// The columns and rows that cover the canvas.
    canvas_size: (u32, u32),
    /// Those of `array`: the canvas's, or none.
    array_size: (u32, u32),
    array: Vec<Cell>,
    /// Every cell that the array does not cover. Nothing depends on its order.
    map: FxHashMap<Key, Cell>,
}

impl Grid {
    pub fn new(columns: u32, rows: u32) -> Self {
        Self {
            canvas_size: (columns, rows),
            array_size: (0, 0),
            array: Vec::new(),
            map: FxHashMap::default(),
        }
    }

    /// The cells of the canvas row by row, or none while they are few.
    #[inline(always)]
    pub fn array(&self) -> &[Cell] {
        &self.array
    }

    #[inline(always)]
    pub fn columns(&self) -> usize {
        self.array_size.0 as usize
    }

    /// Where a cell is in the array.
    #[inline(always)]
    pub fn index(&self, (column, row): Key) -> Option<usize> {
        // A negative number becomes a huge one, so one comparison checks both ends.
        let (column, row) = (column as u32, row as u32);
        let is_covered = (column < self.array_size.0) & (row < self.array_size.1);
        is_covered.then(|| row as usize * self.columns() + column as usize)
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
        let total = u64::from(self.canvas_size.0) * u64::from(self.canvas_size.1);
        let affordable = SHORT_ARRAY.max(self.map.len() as u64 * SPARSEST_ARRAY);
        if self.array.is_empty() && total <= affordable {
            self.move_to_array(total as usize);
        }
        match self.index(key) {
            Some(index) => &mut self.array[index],
            None => self.map.entry(key).or_default(),
        }
    }

    #[cold]
    fn move_to_array(&mut self, total: usize) {
        self.array_size = self.canvas_size;
        self.array = vec![Cell::default(); total];
        for (key, cell) in std::mem::take(&mut self.map) {
            *self.get_mut(key) = cell;
        }
    }
}
