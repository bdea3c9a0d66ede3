//! The random choices of one candidate, other than its position.

use super::stream::BitField;

/// One random word, shared out among a candidate's choices.
///
/// Seeds keep their layouts only while each choice keeps its bits, and all 64 are taken. A new
/// choice must hash the word with a constant of its own, and take its bits from that.
#[derive(Clone, Copy, Debug)]
pub struct Variant(u64);

const TURN: BitField = BitField::new(0, 22);
const SCALE: BitField = BitField::new(22, 14);
const FLIP_X: BitField = BitField::new(36, 1);
const FLIP_Y: BitField = BitField::new(37, 1);
const TINT: BitField = BitField::new(38, 12);
const MASK_THRESHOLD: BitField = BitField::new(50, 14);

/// What the word is hashed with for each further choice.
const WOBBLE_SALT: u64 = 0x776f_6262_6c65;
const OFFSET_SALT: u64 = 0x6f66_6673_6574;

impl Variant {
    /// The first turn, scale and tint, not flipped. Only black in a mask keeps it out.
    pub const FIRST: Self = Self(0);

    #[inline]
    pub fn new(word: u64) -> Self {
        Self(word)
    }

    /// Which of `count` turns it takes.
    #[inline]
    pub fn turn(self, count: u64) -> u64 {
        TURN.below(self.0, count)
    }

    /// Which of `count` scales it takes.
    #[inline]
    pub fn scale(self, count: u64) -> u64 {
        SCALE.below(self.0, count)
    }

    /// Which of `count` tints it takes.
    #[inline]
    pub fn tint(self, count: usize) -> usize {
        TINT.below(self.0, count as u64) as usize
    }

    #[inline]
    pub fn flips_x(self) -> bool {
        FLIP_X.is_set(self.0)
    }

    #[inline]
    pub fn flips_y(self) -> bool {
        FLIP_Y.is_set(self.0)
    }

    /// From -1 up to 1: how much of the layer's wobble it takes.
    pub fn wobble(self) -> f64 {
        self.signed_fraction(WOBBLE_SALT)
    }

    /// From -1 up to 1: where it lies across the band beside a line.
    pub fn offset(self) -> f64 {
        self.signed_fraction(OFFSET_SALT)
    }

    /// By the finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
    fn signed_fraction(self, salt: u64) -> f64 {
        let mut word = self.0 ^ salt;
        word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        2.0 * BitField::HIGH_HALF.fraction(word) - 1.0
    }

    /// From 0 up to 1: a mask lets it through only where the density is higher.
    #[inline]
    pub fn mask_threshold(self) -> f64 {
        MASK_THRESHOLD.fraction(self.0)
    }
}
