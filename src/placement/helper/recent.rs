//! Roughly where a batch has placed its sprites so far, in few enough bits to stay in the cache.

use crate::geometry::{Point, Rect};
use crate::placement::quota::Quota;
use crate::world::World;

/// Squares share bits. With this many for each sprite, that seldom raises a false doubt.
const BITS_EACH: usize = 64;

pub struct Recent {
    bits: Vec<u64>,
    /// Two of the quota's sprites whose positions are farther apart than this break no rule together.
    reach: f64,
    /// Where a sprite is out of reach of any seam.
    inland: Rect,
}

impl Recent {
    pub fn new(world: &World, quota: &Quota, sprites: usize) -> Self {
        let (setup, body) = (world.setup, world.crowd.body(quota.sprite));
        let (layer, pivot) = (
            &setup.layers[usize::from(quota.layer)],
            setup.sprites[usize::from(quota.sprite)].pivot,
        );
        let gap = layer.gap_to_layer(layer).unwrap_or(0.0).max(layer.same_gap);
        let reach = 2.0 * body.reach_from(pivot) * quota.scales.span().high + gap + 0.01;
        let inland = Rect::new(Point::ZERO, setup.canvas.size())
            .grown(if setup.canvas.wrap.any() { -reach } else { 0.0 });
        Self {
            bits: vec![0; (sprites * BITS_EACH / 64).next_power_of_two()],
            reach,
            inland,
        }
    }

    #[inline]
    pub fn add(&mut self, at: Point) {
        let (word, bit) = self.place(self.square(at, 0.0));
        self.bits[word] |= bit;
    }

    /// False only if nothing that was added is within reach.
    #[inline]
    pub fn may_reach(&self, at: Point) -> bool {
        let [column, row] = self.square(at, -0.5);
        let squares = [
            [column, row],
            [column + 1, row],
            [column, row + 1],
            [column + 1, row + 1],
        ];
        let found = squares
            .map(|square| self.place(square))
            .iter()
            .fold(0, |found, &(word, bit)| found | self.bits[word] & bit);
        found != 0 || !self.inland.contains(at)
    }

    /// The square, two reaches wide, that lies `offset` squares right of and below a point of the canvas.
    #[inline]
    fn square(&self, at: Point, offset: f64) -> [u32; 2] {
        [at.x, at.y].map(|value| (value * (0.5 / self.reach) + offset + 1.0) as u32)
    }

    #[inline]
    fn place(&self, [column, row]: [u32; 2]) -> (usize, u64) {
        let index = row.wrapping_mul(0x9e37_79b9).wrapping_add(column);
        (
            (index as usize / 64) & (self.bits.len() - 1),
            1 << (index % 64),
        )
    }
}
