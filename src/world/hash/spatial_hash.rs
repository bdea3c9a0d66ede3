//! The hash's entries, and the fixed-point units that it measures them in.

use super::cell::{Cell, LocalPoint};
use super::grid::{Grid, Key};
use crate::geometry::{Point, nearest_whole};

/// The side of a cell over the size of what it holds. A search then reads at most four cells, and
/// a full cell's centres fit one cache line.
const CELL_SIZES: f64 = 3.0;
/// No hash is made for things smaller than this, in pixels.
pub const SMALLEST_SIZE: f64 = 0.01;
/// A cell is 2 to this power units wide.
pub(super) const UNIT_BITS: u32 = 13;
/// The most by which rounding two points to units changes their distance, in units.
pub(super) const ROUNDING_ERROR: f64 = 1.5;
/// The longest distance, in units, that 16-bit lanes can compare.
pub(super) const LANE_REACH: f64 = (2 << UNIT_BITS) as f64;
/// The id of an entry that was taken out.
pub(super) const REMOVED: u32 = u32::MAX;

/// A point in units, from the corner of the canvas.
pub(super) type Units = (i64, i64);

/// Two discs about one centre that bound a shape from within and without.
#[derive(Clone, Copy, Debug)]
pub struct Discs {
    pub center: Point,
    /// How far the centre is inside the shape; negative if outside.
    pub inner: f64,
    /// Nothing of the shape is farther out than this.
    pub outer: f64,
}

impl Discs {
    /// The bounds of a circle.
    pub fn exact(center: Point, radius: f64) -> Self {
        Self {
            center,
            inner: radius,
            outer: radius,
        }
    }

    /// A search that is sure of nothing, and so hands every entry within `outer` to its test.
    pub fn outer_only(center: Point, outer: f64) -> Self {
        Self {
            center,
            inner: f64::NEG_INFINITY,
            outer,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub id: u32,
    /// The entry that came before it in its cell.
    earlier: u32,
    pub point: LocalPoint,
}

#[derive(Clone, Debug)]
pub struct SpatialHash {
    size: f64,
    pub(super) units_per_pixel: f64,
    pub(super) grid: Grid,
    pub(super) entries: Vec<Entry>,
    least_inner: f64,
    greatest_outer: f64,
}

impl SpatialHash {
    /// A hash for things of about this size, their gap included. It is right for any size and
    /// place, only slower.
    pub fn new(size: f64, canvas: Point) -> Self {
        let size = size.max(SMALLEST_SIZE);
        let cell = size * CELL_SIZES;
        Self {
            size,
            units_per_pixel: f64::from(1 << UNIT_BITS) / cell,
            grid: Grid::new((canvas.x / cell) as u32 + 1, (canvas.y / cell) as u32 + 1),
            entries: Vec::new(),
            least_inner: f64::INFINITY,
            greatest_outer: 0.0,
        }
    }

    pub fn size(&self) -> f64 {
        self.size
    }

    pub fn cell_size(&self) -> f64 {
        self.size * CELL_SIZES
    }

    /// No entry reaches farther from its centre than this.
    #[inline(always)]
    pub fn greatest_outer(&self) -> f64 {
        self.greatest_outer
    }

    /// Without the memory, the list just grows as it is filled.
    pub fn reserve(&mut self, more: usize) {
        self.entries.try_reserve_exact(more).ok();
    }

    #[inline(always)]
    pub fn insert(&mut self, id: u32, discs: Discs) {
        debug_assert!(id != REMOVED && discs.inner <= discs.outer + 1e-6);
        self.least_inner = self.least_inner.min(discs.inner);
        self.greatest_outer = self.greatest_outer.max(discs.outer);
        let units = self.units(discs.center);
        let key = cell_key(units, 0);
        let point = local_point(units, key);
        self.entries.push(Entry {
            id,
            earlier: 0,
            point,
        });
        self.link(key, self.entries.len() - 1);
    }

    /// Takes out the entry that was inserted with this id and centre, if it is here.
    pub fn remove(&mut self, id: u32, center: Point) {
        let key = cell_key(self.units(center), 0);
        let cell = std::mem::take(self.grid.get_mut(key));
        let newest_first: Vec<usize> = self.indices_in(&cell).collect();
        for index in newest_first.into_iter().rev() {
            if self.entries[index].id == id {
                self.entries[index].id = REMOVED;
            } else {
                self.link(key, index);
            }
        }
    }

    #[inline]
    fn link(&mut self, key: Key, index: usize) {
        let cell = self.grid.get_mut(key);
        let entry = &mut self.entries[index];
        entry.earlier = cell.newest();
        cell.push(index as u32, entry.point);
    }

    /// The entries of a cell, newest first.
    #[inline(always)]
    pub(super) fn entries_in(&self, cell: &Cell) -> impl Iterator<Item = &Entry> + use<'_> {
        self.indices_in(cell).map(|index| &self.entries[index])
    }

    #[inline(always)]
    fn indices_in(&self, cell: &Cell) -> impl Iterator<Item = usize> + use<'_> {
        (0..cell.len()).scan(cell.newest(), |next, _| {
            let index = *next as usize;
            *next = self.entries[index].earlier;
            Some(index)
        })
    }

    #[inline(always)]
    pub(super) fn units(&self, point: Point) -> Units {
        let scaled = point * self.units_per_pixel;
        (nearest_whole(scaled.x), nearest_whole(scaled.y))
    }

    /// A disc of this radius surely overlaps any entry whose squared distance in units is less.
    #[inline(always)]
    pub(super) fn certain_overlap(&self, radius: f64) -> i32 {
        let distance = (radius + self.least_inner) * self.units_per_pixel - ROUNDING_ERROR;
        let whole = if distance > 0.0 {
            distance.min(LANE_REACH) as i32
        } else {
            0
        };
        whole.pow(2)
    }
}

/// The cell of the point that lies `offset` units right of and below `units`.
#[inline(always)]
pub(super) fn cell_key((x, y): Units, offset: i64) -> Key {
    (
        ((x + offset) >> UNIT_BITS) as i32,
        ((y + offset) >> UNIT_BITS) as i32,
    )
}

/// A point as seen from the corner of a cell, at any distance.
#[inline(always)]
pub(super) fn from_corner((x, y): Units, (column, row): Key) -> Units {
    (
        x - (i64::from(column) << UNIT_BITS),
        y - (i64::from(row) << UNIT_BITS),
    )
}

/// A point as seen from the corner of its own cell, or of one beside that.
#[inline(always)]
pub(super) fn local_point(units: Units, key: Key) -> LocalPoint {
    let (x, y) = from_corner(units, key);
    [x as i16, y as i16]
}
