//! Roughly where a batch has placed its sprites so far: a Bloom filter of square cells, with one
//! hash function, in few enough bits to stay in the cache.

use crate::geometry::{Point, Rect};
use crate::placement::quota::Quota;
use crate::world::World;

/// Covers the rounding of positions and of the cells' borders.
const SAFETY_MARGIN: f64 = 0.01;
/// 2^32 over the golden ratio, which scatters the rows over the bits (Fibonacci hashing).
const ROW_STRIDE: u32 = 0x9e37_79b9;

pub struct RecentCells {
    /// Cells share bits. With a word for each sprite, that seldom raises a false doubt.
    words: Vec<u64>,
    /// A cell is twice as wide as the distance at which two of the quota's sprites can conflict.
    cells_per_pixel: f64,
    away_from_seams: Rect,
}

impl RecentCells {
    /// For up to this many sprites of one quota.
    pub fn new(world: &World, quota: &Quota, sprites: usize) -> Self {
        let pivot = world.setup.sprites[usize::from(quota.sprite)].pivot;
        let radius = world.body(quota.sprite).reach_from(pivot) * quota.scales.span().high;
        let reach = 2.0 * radius + world.reach_within(quota.layer) + SAFETY_MARGIN;
        Self {
            words: vec![0; sprites.next_power_of_two()],
            cells_per_pixel: 0.5 / reach,
            away_from_seams: world.index.topology.away_from_seams(reach),
        }
    }

    #[inline]
    pub fn add(&mut self, at: Point) {
        let (word, bit) = self.bit_of(self.cell(at, 0.0));
        self.words[word] |= bit;
    }

    /// False only if nothing that was added can conflict with a sprite at this position.
    #[inline]
    pub fn may_reach(&self, at: Point) -> bool {
        let [column, row] = self.cell(at, -0.5);
        let mut found = 0;
        for cell in [
            [column, row],
            [column + 1, row],
            [column, row + 1],
            [column + 1, row + 1],
        ] {
            let (word, bit) = self.bit_of(cell);
            found |= self.words[word] & bit;
        }
        found != 0 || !self.away_from_seams.contains(at)
    }

    /// The cell that lies `offset` cells right of and below a point. They are numbered from 1, so
    /// that the one before the canvas has a number too.
    #[inline]
    fn cell(&self, at: Point, offset: f64) -> [u32; 2] {
        [at.x, at.y].map(|value| (value * self.cells_per_pixel + offset + 1.0) as u32)
    }

    #[inline]
    fn bit_of(&self, [column, row]: [u32; 2]) -> (usize, u64) {
        let index = row.wrapping_mul(ROW_STRIDE).wrapping_add(column);
        let word = (index / u64::BITS) as usize & (self.words.len() - 1);
        (word, 1 << (index % u64::BITS))
    }
}
