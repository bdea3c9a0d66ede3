//! Which pixels of an image count, one bit each.

use super::{Point, Rect, Ring, convex_hull};

/// Pixels in a word. The leftmost is its lowest bit.
const WORD: usize = u64::BITS as usize;

/// A set of pixels. The pixel (x, y) is the square from that point to (x + 1, y + 1).
#[derive(Clone, Debug, PartialEq)]
pub struct Mask {
    words: Vec<u64>,
    /// Words in a row; at least 1.
    stride: usize,
}

impl Mask {
    /// The pixels that pass `test`, of an image stored in rows of `width`.
    pub fn new<T>(pixels: &[T], width: usize, test: impl Fn(&T) -> bool) -> Self {
        let width = width.max(1);
        let words = pixels
            .chunks(width)
            .flat_map(|row| row.chunks(WORD))
            .map(|run| packed(run, &test))
            .collect();
        Self {
            words,
            stride: width.div_ceil(WORD),
        }
    }

    /// An empty mask of the same size.
    pub(super) fn blank(&self) -> Self {
        Self {
            words: vec![0; self.words.len()],
            stride: self.stride,
        }
    }

    pub(super) fn has(&self, x: i64, y: i64) -> bool {
        let (Ok(x), Ok(y)) = (usize::try_from(x), usize::try_from(y)) else {
            return false;
        };
        if x / WORD >= self.stride {
            return false;
        }
        let word = self.words.get(y * self.stride + x / WORD);
        word.is_some_and(|word| word >> (x % WORD) & 1 == 1)
    }

    pub(super) fn insert(&mut self, x: i64, y: i64) {
        let (x, y) = (x as usize, y as usize);
        debug_assert!(x / WORD < self.stride);
        self.words[y * self.stride + x / WORD] |= 1 << (x % WORD);
    }

    /// Removes every pixel above the row `top`.
    pub fn clear_above(&mut self, top: usize) {
        let end = (top * self.stride).min(self.words.len());
        self.words[..end].fill(0);
    }

    /// Whether every pixel of `other`, a mask of the same size, is in this one.
    pub fn covers(&self, other: &Self) -> bool {
        self.words
            .iter()
            .zip(&other.words)
            .all(|(own, other)| other & !own == 0)
    }

    pub fn bounds(&self) -> Rect {
        Rect::enclosing(self.row_corners())
    }

    pub fn hull(&self) -> Ring {
        convex_hull(self.row_corners().collect())
    }

    /// The corners of each row's span from its first pixel to its last.
    fn row_corners(&self) -> impl Iterator<Item = Point> {
        let rows = self.words.chunks(self.stride).enumerate();
        rows.filter_map(|(y, row)| row_bounds(y, row))
            .flat_map(Rect::corners)
    }

    /// The pixels that have none above them, in reading order.
    pub(super) fn tops(&self) -> impl Iterator<Item = (i64, i64)> {
        (0..self.words.len()).flat_map(|index| self.pixels_of(index, self.top_bits(index)))
    }

    /// The length of all borders between pixels that are in the set and pixels that are not.
    pub(super) fn perimeter(&self) -> usize {
        let mut starts = 0;
        for index in 0..self.words.len() {
            starts += self.top_bits(index).count_ones() as usize;
            starts += self.left_bits(index).count_ones() as usize;
        }
        // Each run of pixels that starts, across or down, also ends.
        2 * starts
    }

    /// At half the resolution: a pixel is in the result if any of its four was.
    pub(super) fn halved(&self) -> Self {
        let stride = self.stride.div_ceil(2);
        let rows = (self.words.len() / self.stride).div_ceil(2);
        let mut half = Self {
            words: vec![0; stride * rows],
            stride,
        };
        for (index, &word) in self.words.iter().enumerate() {
            for (x, y) in self.pixels_of(index, word) {
                half.insert(x / 2, y / 2);
            }
        }
        half
    }

    /// The pixels of the word `index` that have none above them.
    fn top_bits(&self, index: usize) -> u64 {
        let above = match index.checked_sub(self.stride) {
            Some(above) => self.words[above],
            None => 0,
        };
        self.words[index] & !above
    }

    /// The pixels of the word `index` that have none to their left.
    fn left_bits(&self, index: usize) -> u64 {
        let word = self.words[index];
        let mut to_the_left = word << 1;
        if !index.is_multiple_of(self.stride) {
            to_the_left |= self.words[index - 1] >> (WORD - 1);
        }
        word & !to_the_left
    }

    /// The pixels that `bits` stand for, in the place of the word `index`.
    fn pixels_of(&self, index: usize, mut bits: u64) -> impl Iterator<Item = (i64, i64)> {
        std::iter::from_fn(move || {
            if bits == 0 {
                return None;
            }
            let x = index % self.stride * WORD + bits.trailing_zeros() as usize;
            let y = index / self.stride;
            // Clears the lowest bit.
            bits &= bits - 1;
            Some((x as i64, y as i64))
        })
    }
}

/// A word with a bit for each of at most [`WORD`] pixels.
fn packed<T>(pixels: &[T], test: impl Fn(&T) -> bool) -> u64 {
    let mut word = 0;
    for (bit, pixel) in pixels.iter().enumerate() {
        word |= u64::from(test(pixel)) << bit;
    }
    word
}

/// The bounds of the pixels in the row at `y`; none if it has none.
fn row_bounds(y: usize, row: &[u64]) -> Option<Rect> {
    let first = row.iter().position(|&word| word != 0)?;
    let last = row.iter().rposition(|&word| word != 0)?;
    let left = first * WORD + row[first].trailing_zeros() as usize;
    let right = (last + 1) * WORD - row[last].leading_zeros() as usize;
    Some(Rect::new(
        Point::new(left as f64, y as f64),
        Point::new(right as f64, y as f64 + 1.0),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_across_words_is_measured_as_one() {
        let pixels: Vec<usize> = (0..200 * 3).collect();
        let mask = Mask::new(&pixels, 200, |index| (260..340).contains(index));
        assert_eq!(
            mask.bounds(),
            Rect::new(Point::new(60.0, 1.0), Point::new(140.0, 2.0))
        );
        assert_eq!(mask.perimeter(), 162);
        assert_eq!(
            mask.halved().bounds(),
            Rect::new(Point::new(30.0, 0.0), Point::new(70.0, 1.0))
        );
    }
}
