//! All randomness. It comes from ChaCha's raw output alone, which no version of any library changes.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The random bits of one throw: where it goes, and how it looks.
#[derive(Clone, Copy, Debug)]
pub struct Bits {
    pub place: u64,
    pub look: u64,
}

/// A named sequence of random numbers.
#[derive(Clone, Debug)]
pub struct Stream(ChaCha8Rng);

impl Stream {
    /// The same names give the same stream; any others, an unrelated one.
    pub fn new(names: &[&str]) -> Self {
        names
            .iter()
            .fold(Self(ChaCha8Rng::from_seed([0; 32])), |stream, name| {
                stream.branch(name)
            })
    }

    /// A stream of its own for a part of this one's work.
    pub fn branch(&self, name: &str) -> Self {
        let bytes = [&(name.len() as u64).to_le_bytes(), name.as_bytes()].concat();
        let mut key = self.0.get_seed();
        // Each block of the name is mixed into the key, and the cipher then stirs it.
        for block in bytes.chunks(32) {
            key.iter_mut()
                .zip(block)
                .for_each(|(key, byte)| *key ^= byte);
            let mut cipher = ChaCha8Rng::from_seed(key);
            cipher.set_stream(1);
            cipher.fill_bytes(&mut key);
        }
        Self(ChaCha8Rng::from_seed(key))
    }

    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    #[inline(always)]
    pub fn throw(&mut self) -> Bits {
        Bits {
            place: self.bits(),
            look: self.bits(),
        }
    }

    /// The throws from the one of this index on, whatever has been drawn so far.
    #[inline]
    pub fn throws_from(&self, first: u64) -> impl Iterator<Item = Bits> + use<> {
        let mut stream = Self(ChaCha8Rng::from_seed(self.0.get_seed()));
        stream.0.set_word_pos(u128::from(first) * 4);
        std::iter::repeat_with(move || stream.throw())
    }

    /// A number from 0 up to 1.
    pub fn share(&mut self) -> f64 {
        share(self.bits(), 11, 53)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        ((u128::from(self.bits()) * limit as u128) >> 64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// The `width` bits from bit `first`, as a number from 0 up to 1.
#[inline]
pub fn share(bits: u64, first: u32, width: u32) -> f64 {
    ((bits >> first) & ((1 << width) - 1)) as i64 as f64 / (1i64 << width) as f64
}

/// The `width` bits from bit `first`, as a whole number below `limit`, which is below 2^32.
#[inline]
pub fn pick(bits: u64, first: u32, width: u32, limit: u64) -> u64 {
    (((bits >> first) & ((1 << width) - 1)) * limit) >> width
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cipher_gives_its_published_test_vector() {
        assert_eq!(
            Stream::new(&[]).bits().to_le_bytes(),
            [0x3e, 0x00, 0xef, 0x2f, 0x89, 0x5f, 0x40, 0xd6]
        );
    }

    #[test]
    fn names_do_not_run_together_and_a_throw_can_be_sought() {
        assert_ne!(
            Stream::new(&["ab", "c"]).bits(),
            Stream::new(&["a", "bc"]).bits()
        );
        let mut stream = Stream::new(&["seed"]);
        let looks: Vec<u64> = (0..100).map(|_| stream.throw().look).collect();
        assert_eq!(stream.throws_from(37).next().unwrap().look, looks[37]);
    }
}
