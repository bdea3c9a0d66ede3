//! A zlib stream made of pieces that are compressed apart, so that every core can work on one
//! picture, as in pigz. The formats are those of RFC 1950 and RFC 1951.

use std::io::{self, Write};

use flate2::write::DeflateEncoder;
use zlib_rs::adler32::{adler32, adler32_combine};

/// What comes before the first piece.
pub const HEADER: [u8; 2] = [0x78, 0x01];
/// The Adler-32 checksum of no bytes.
const EMPTY_CHECKSUM: u32 = 1;

/// Deflate blocks that end on a whole byte and leave the stream open.
pub struct Piece {
    pub bytes: Vec<u8>,
    checksum: u32,
    plain_length: u64,
}

impl Piece {
    /// Compressed by a fixed code that suits filtered pixels.
    pub fn fast(plain: &[u8]) -> io::Result<Self> {
        Ok(Self::new(plain, fast(plain)?))
    }

    /// Compressed by zlib's search for repeats.
    pub fn small(plain: &[u8]) -> io::Result<Self> {
        Ok(Self::new(plain, small(plain)?))
    }

    fn new(plain: &[u8], bytes: Vec<u8>) -> Self {
        Self {
            bytes,
            checksum: adler32(EMPTY_CHECKSUM, plain),
            plain_length: plain.len() as u64,
        }
    }
}

/// What comes after the last piece.
pub struct Trailer {
    checksum: u32,
}

impl Trailer {
    pub fn new() -> Self {
        Self {
            checksum: EMPTY_CHECKSUM,
        }
    }

    pub fn count(&mut self, piece: &Piece) {
        self.checksum = adler32_combine(self.checksum, piece.checksum, piece.plain_length);
    }

    pub fn bytes(&self) -> Vec<u8> {
        const EMPTY_FINAL_BLOCK: [u8; 2] = [0x03, 0x00];
        [&EMPTY_FINAL_BLOCK[..], &self.checksum.to_be_bytes()].concat()
    }
}

fn small(plain: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = DeflateEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(plain)?;
    encoder.flush()?;
    Ok(std::mem::take(encoder.get_mut()))
}

/// fdeflate is several times faster than zlib, but writes only whole streams of one block. This
/// reopens one.
fn fast(plain: &[u8]) -> io::Result<Vec<u8>> {
    const IS_FINAL_BLOCK: u8 = 1;
    const BLOCK_HEADER_BITS: u32 = 3;
    /// A length of zero, and its complement.
    const NO_STORED_BYTES: [u8; 4] = [0x00, 0x00, 0xff, 0xff];

    let mut compressor = fdeflate::Compressor::new(Vec::with_capacity(plain.len() / 2))?;
    compressor.write_data(plain)?;
    let mut bytes = compressor.finish()?;
    let checksum_start = bytes.len() - size_of::<u32>();
    bytes.truncate(checksum_start);
    bytes.drain(..HEADER.len());
    debug_assert!(bytes[0] & IS_FINAL_BLOCK != 0);
    bytes[0] &= !IS_FINAL_BLOCK;
    // An empty stored block leads to a whole byte. Its header is all zeros, which the padding may
    // hold: fdeflate's end-of-block code ends in a one, so the zeros after it are padding.
    let padding_bits = bytes[bytes.len() - 1].leading_zeros();
    if padding_bits < BLOCK_HEADER_BITS {
        bytes.push(0);
    }
    bytes.extend(NO_STORED_BYTES);
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn pieces_that_end_on_any_bit_join_into_one_stream() {
        for compress in [Piece::fast, Piece::small] {
            let mut plain = Vec::new();
            let mut stream = HEADER.to_vec();
            let mut trailer = Trailer::new();
            for length in 0..100_u32 {
                let part: Vec<u8> = (0..length)
                    .map(|index| (index * index / 7 % 5 * length) as u8)
                    .collect();
                let piece = compress(&part).unwrap();
                trailer.count(&piece);
                stream.extend(piece.bytes);
                plain.extend(part);
            }
            stream.extend(trailer.bytes());
            let mut read = Vec::new();
            flate2::read::ZlibDecoder::new(&stream[..])
                .read_to_end(&mut read)
                .unwrap();
            assert_eq!(read, plain);
        }
    }
}
