//! All randomness. It comes from the raw output of the ChaCha8 cipher (Bernstein, 2008) alone, which
//! no version of any library changes.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The cipher's 32-bit words that one throw takes.
const WORDS_PER_THROW: u128 = 4;
const KEY_BYTES: usize = 32;

/// Some adjacent bits of a random word, which make one choice.
#[derive(Clone, Copy)]
pub struct BitField {
    first: u32,
    width: u32,
}

impl BitField {
    pub const LOW_HALF: Self = Self::new(0, 32);
    pub const HIGH_HALF: Self = Self::new(32, 32);
    /// As many bits as an `f64` resolves.
    const MANTISSA: Self = Self::new(11, 53);

    pub const fn new(first: u32, width: u32) -> Self {
        assert!(width < u64::BITS && first + width <= u64::BITS);
        Self { first, width }
    }

    /// A number from 0 up to 1.
    #[inline]
    pub fn fraction(self, word: u64) -> f64 {
        // Signed numbers convert faster.
        self.of(word) as i64 as f64 / (1i64 << self.width) as f64
    }

    /// A whole number below `limit`.
    #[inline]
    pub fn below(self, word: u64, limit: u64) -> u64 {
        debug_assert!(limit.leading_zeros() >= self.width);
        (self.of(word) * limit) >> self.width
    }

    #[inline]
    pub fn is_set(self, word: u64) -> bool {
        self.of(word) != 0
    }

    #[inline]
    fn of(self, word: u64) -> u64 {
        (word >> self.first) & ((1 << self.width) - 1)
    }
}

/// The random words of one throw.
#[derive(Clone, Copy, Debug)]
pub struct ThrowBits {
    /// Where it goes.
    pub place: u64,
    /// Its turn, scale, flip and tint.
    pub variant: u64,
}

/// A named sequence of random numbers.
#[derive(Clone, Debug)]
pub struct Stream(ChaCha8Rng);

impl Stream {
    /// The same names give the same stream; any others, an unrelated one.
    pub fn new(names: &[&str]) -> Self {
        let root = Self(ChaCha8Rng::from_seed([0; KEY_BYTES]));
        names.iter().fold(root, |stream, name| stream.branch(name))
    }

    /// A stream of its own for a part of this one's work, whatever has been drawn so far.
    pub fn branch(&self, name: &str) -> Self {
        let bytes = [&(name.len() as u64).to_le_bytes(), name.as_bytes()].concat();
        let mut key = self.0.get_seed();
        // Each block of the name is mixed into the key, and the cipher then stirs it.
        for block in bytes.chunks(KEY_BYTES) {
            for (key, byte) in key.iter_mut().zip(block) {
                *key ^= byte;
            }
            let mut cipher = ChaCha8Rng::from_seed(key);
            cipher.set_stream(1);
            cipher.fill_bytes(&mut key);
        }
        Self(ChaCha8Rng::from_seed(key))
    }

    #[inline(always)]
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    #[inline(always)]
    pub fn throw(&mut self) -> ThrowBits {
        ThrowBits {
            place: self.word(),
            variant: self.word(),
        }
    }

    /// The throws from the one of this index on, whatever has been drawn so far.
    #[inline]
    pub fn throws_from(&self, first: u64) -> impl Iterator<Item = ThrowBits> + use<> {
        let mut stream = Self(ChaCha8Rng::from_seed(self.0.get_seed()));
        stream.0.set_word_pos(u128::from(first) * WORDS_PER_THROW);
        std::iter::repeat_with(move || stream.throw())
    }

    /// A number from 0 up to 1.
    pub fn fraction(&mut self) -> f64 {
        BitField::MANTISSA.fraction(self.word())
    }

    pub fn below(&mut self, limit: usize) -> usize {
        ((u128::from(self.word()) * limit as u128) >> u64::BITS) as usize
    }

    /// The Fisher-Yates shuffle.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cipher_gives_its_published_test_vector() {
        assert_eq!(
            Stream::new(&[]).word().to_le_bytes(),
            [0x3e, 0x00, 0xef, 0x2f, 0x89, 0x5f, 0x40, 0xd6]
        );
    }

    #[test]
    fn names_do_not_run_together_and_a_throw_can_be_sought() {
        assert_ne!(
            Stream::new(&["ab", "c"]).word(),
            Stream::new(&["a", "bc"]).word()
        );
        let mut stream = Stream::new(&["seed"]);
        let variants: Vec<u64> = (0..100).map(|_| stream.throw().variant).collect();
        assert_eq!(stream.throws_from(37).next().unwrap().variant, variants[37]);
    }
}
