//! A zlib stream made of pieces that are compressed apart, so that every core can work on one picture.

use std::io::{self, Write};

use flate2::write::DeflateEncoder;
use zlib_rs::adler32::{adler32, adler32_combine};

use super::png::Compression;

/// What comes before the first piece.
pub const HEADER: [u8; 2] = [0x78, 0x01];

/// Deflate blocks that end on a whole byte and leave the stream open.
pub struct Piece {
    pub bytes: Vec<u8>,
    checksum: u32,
    plain_length: u64,
}

impl Piece {
    pub fn new(plain: &[u8], compression: Compression) -> io::Result<Self> {
        let bytes = match compression {
            Compression::Fast => fast(plain)?,
            Compression::Small => small(plain)?,
        };
        Ok(Self {
            bytes,
            checksum: adler32(1, plain),
            plain_length: plain.len() as u64,
        })
    }
}

/// What comes after the last piece.
pub struct Trailer {
    checksum: u32,
}

impl Trailer {
    pub fn new() -> Self {
        Self { checksum: 1 }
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

/// fdeflate is several times faster than zlib, but writes only whole streams of one block. This reopens one.
fn fast(plain: &[u8]) -> io::Result<Vec<u8>> {
    let mut compressor = fdeflate::Compressor::new(Vec::with_capacity(plain.len() / 2))?;
    compressor.write_data(plain)?;
    let mut bytes = compressor.finish()?;
    bytes.truncate(bytes.len() - size_of::<u32>());
    bytes.drain(..HEADER.len());
    // The first bit says that the block is the last.
    bytes[0] &= !1;
    // An empty stored block leads to a whole byte. It starts with three zero bits, which the padding may hold:
    // fdeflate's code for the end of a block ends in a one, so all zeros after that are padding.
    if bytes.last().is_some_and(|last| last.leading_zeros() < 3) {
        bytes.push(0);
    }
    bytes.extend([0x00, 0x00, 0xff, 0xff]);
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn pieces_that_end_on_any_bit_join_into_one_stream() {
        for compression in [Compression::Fast, Compression::Small] {
            let (mut plain, mut stream, mut trailer) =
                (Vec::new(), HEADER.to_vec(), Trailer::new());
            for length in 0..100_u32 {
                let part: Vec<u8> = (0..length)
                    .map(|index| (index * index / 7 % 5 * length) as u8)
                    .collect();
                let piece = Piece::new(&part, compression).unwrap();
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
