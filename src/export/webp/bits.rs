//! Bits, packed into bytes from the lowest up.

use std::io::{self, Write};

#[derive(Default)]
pub struct Bits {
    bytes: Vec<u8>,
    /// Those that do not fill four bytes yet, and how many they are.
    pending: u64,
    pending_length: u32,
}

impl Bits {
    /// Adds a value that fits in `length` bits, of which there are at most 32.
    #[inline]
    pub fn push(&mut self, value: u32, length: u32) {
        self.pending |= u64::from(value) << self.pending_length;
        self.pending_length += length;
        if self.pending_length >= u32::BITS {
            self.bytes.extend((self.pending as u32).to_le_bytes());
            self.pending >>= u32::BITS;
            self.pending_length -= u32::BITS;
        }
    }

    pub fn flag(&mut self, is_set: bool) {
        self.push(is_set.into(), 1);
    }

    /// How many have not been written.
    pub fn len(&self) -> u64 {
        8 * self.bytes.len() as u64 + u64::from(self.pending_length)
    }

    /// Writes the bytes that are complete.
    pub fn drain_to(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(&self.bytes)?;
        self.bytes.clear();
        Ok(())
    }

    /// Writes all, up to a whole byte.
    pub fn finish(mut self, out: &mut dyn Write) -> io::Result<()> {
        self.drain_to(out)?;
        out.write_all(&self.pending.to_le_bytes()[..self.pending_length.div_ceil(8) as usize])
    }
}
