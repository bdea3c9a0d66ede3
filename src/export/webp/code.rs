//! Canonical Huffman codes, and the way that WebP stores them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::bits::Bits;

const LONGEST: u32 = 15;
/// A code is stored as its lengths, under a code whose own lengths come in this order.
const LENGTH_ORDER: [u32; 19] = [
    17, 18, 0, 1, 2, 3, 4, 5, 16, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
];
/// Our code of lengths gives this many bits to each, and has no repeats.
const LENGTH_BITS: u32 = 4;

pub struct Code {
    /// For each symbol, its bits as they are written, and how many they are.
    words: Vec<(u32, u32)>,
    /// The symbol of a code that has no other, and so takes no bits.
    single: Option<usize>,
}

impl Code {
    /// The code for symbols that occur so often.
    pub fn optimal(counts: &[u64]) -> Self {
        let mut weights = counts.to_vec();
        let mut lengths = huffman_lengths(&weights);
        while lengths.iter().any(|&length| length > LONGEST) {
            // Weights that are more alike give a shallower tree.
            weights
                .iter_mut()
                .for_each(|weight| *weight = weight.div_ceil(2));
            lengths = huffman_lengths(&weights);
        }
        let mut words = vec![(0, 0); counts.len()];
        let mut next = 0;
        for length in 1..=LONGEST {
            for symbol in (0..counts.len()).filter(|&symbol| lengths[symbol] == length) {
                words[symbol] = (reversed(next, length), length);
                next += 1;
            }
            next *= 2;
        }
        let first = counts.iter().position(|&count| count > 0).unwrap_or(0);
        let single = (lengths[first] == 0).then_some(first);
        Self { words, single }
    }

    /// The bits that symbols take which occur so often.
    pub fn length_of(&self, counts: &[u64]) -> u64 {
        let each = self.words.iter().zip(counts);
        each.map(|(&(_, length), count)| u64::from(length) * count)
            .sum()
    }

    #[inline]
    pub fn write(&self, symbol: usize, bits: &mut Bits) {
        let (word, length) = self.words[symbol];
        bits.push(word, length);
    }

    pub fn describe(&self, bits: &mut Bits) {
        if let Some(symbol) = self.single {
            return Self::describe_single(symbol, bits);
        }
        bits.flag(false); // a simple code
        bits.push(LENGTH_ORDER.len() as u32 - 4, 4);
        for symbol in LENGTH_ORDER {
            bits.push(if symbol <= LONGEST { LENGTH_BITS } else { 0 }, 3);
        }
        bits.flag(false); // fewer lengths than symbols
        for &(_, length) in &self.words {
            bits.push(reversed(length, LENGTH_BITS), LENGTH_BITS);
        }
    }

    /// Describes the code of one symbol, which is below 256.
    pub fn describe_single(symbol: usize, bits: &mut Bits) {
        bits.flag(true); // a simple code
        bits.flag(false); // a second symbol
        bits.flag(true); // a symbol of 8 bits
        bits.push(symbol as u32, 8);
    }
}

/// The depth of each symbol in Huffman's tree; zero for one of no weight.
fn huffman_lengths(weights: &[u64]) -> Vec<u32> {
    let mut lengths = vec![0; weights.len()];
    let used = weights
        .iter()
        .enumerate()
        .filter(|(_, weight)| **weight > 0);
    let leaves = used.map(|(symbol, &weight)| Reverse((weight, vec![symbol])));
    let mut trees: BinaryHeap<_> = leaves.collect();
    while let (Some(Reverse(lightest)), Some(Reverse(next))) = (trees.pop(), trees.pop()) {
        let symbols = [lightest.1, next.1].concat();
        for &symbol in &symbols {
            lengths[symbol] += 1;
        }
        trees.push(Reverse((lightest.0 + next.0, symbols)));
    }
    lengths
}

/// A code's highest bit is read first.
fn reversed(word: u32, length: u32) -> u32 {
    word.reverse_bits() >> (u32::BITS - length)
}
