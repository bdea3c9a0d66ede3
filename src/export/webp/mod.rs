//! Lossless WebP, as RFC 9649 has it.
//!
//! The `image` crate's encoder holds the whole picture twice over. This one draws it twice: once
//! to count its symbols, which gives their codes and the file's length, and once to write them.

mod bits;
mod code;
mod symbols;

use std::io::{self, Write};

use super::raster::Raster;
use super::tags::Tags;
use bits::Bits;
use code::Code;
use symbols::{ALPHABETS, GRADIENT_PREDICTOR, Symbol, for_each_symbol};

/// Pixels along one side.
pub const LARGEST_SIDE: u64 = 16_383;

const SIGNATURE: u32 = 0x2f;
const PREDICTOR_TRANSFORM: u32 = 0;
const SUBTRACT_GREEN_TRANSFORM: u32 = 2;
/// The code for blocks of 512 pixels, of which each names its predictor.
const LARGEST_BLOCKS: u32 = 7;
/// The symbol for the distance to the pixel before.
const PREVIOUS_PIXEL: usize = 1;
const HAS_ALPHA: u8 = 0x10;
const HAS_EXIF: u8 = 0x08;

pub fn write(raster: &Raster, out: &mut dyn Write) -> io::Result<()> {
    let mut counts = ALPHABETS.map(|size| vec![0; size]);
    let mut length = 0;
    for_each_symbol(raster, |symbols| {
        for symbol in symbols {
            counts[usize::from(symbol.alphabet)][usize::from(symbol.value)] += 1;
            length += u64::from(symbol.extra_length);
        }
        Ok(())
    })?;
    let codes = counts.each_ref().map(|counts| Code::optimal(counts));
    let mut bits = header(raster, &codes);
    length += bits.len();
    for (code, counts) in codes.iter().zip(&counts) {
        length += code.length_of(counts);
    }
    let length = length.div_ceil(8) as u32;

    out.write_all(&container(raster, length))?;
    for_each_symbol(raster, |symbols| {
        for &Symbol {
            alphabet,
            value,
            extra,
            extra_length,
        } in symbols
        {
            codes[usize::from(alphabet)].write(value.into(), &mut bits);
            bits.push(extra.into(), extra_length.into());
        }
        bits.drain_to(out)
    })?;
    bits.finish(out)?;
    // Chunks are of even lengths.
    out.write_all(&vec![0; length as usize % 2])
}

/// All of the file that comes before a bitstream of this many bytes.
fn container(raster: &Raster, length: u32) -> Vec<u8> {
    let (width, height) = raster.size;
    let mut features = vec![
        HAS_EXIF | if raster.is_opaque { 0 } else { HAS_ALPHA },
        0,
        0,
        0,
    ];
    for side in [width, height] {
        features.extend(&(side - 1).to_le_bytes()[..3]);
    }
    let mut chunks = b"WEBP".to_vec();
    for (name, data) in [
        (b"VP8X", features),
        (b"EXIF", Tags::new(raster.dpi).into_bytes()),
    ] {
        debug_assert!(data.len().is_multiple_of(2));
        chunks.extend([name, &(data.len() as u32).to_le_bytes(), &data[..]].concat());
    }
    chunks.extend([*b"VP8L", length.to_le_bytes()].concat());
    let total = chunks.len() as u32 + length.next_multiple_of(2);
    [b"RIFF", &total.to_le_bytes(), &chunks[..]].concat()
}

/// All of the bitstream that comes before the pixels.
fn header(raster: &Raster, codes: &[Code; 4]) -> Bits {
    let (width, height) = raster.size;
    let mut bits = Bits::default();
    bits.push(SIGNATURE, 8);
    bits.push(width - 1, 14);
    bits.push(height - 1, 14);
    bits.flag(!raster.is_opaque);
    bits.push(0, 3); // the version

    for transform in [SUBTRACT_GREEN_TRANSFORM, PREDICTOR_TRANSFORM] {
        bits.flag(true);
        bits.push(transform, 2);
    }
    // The predictors are an image of their own, which takes no bits if it has one colour.
    bits.push(LARGEST_BLOCKS, 3);
    bits.flag(false); // a colour cache
    for only_symbol in [GRADIENT_PREDICTOR, 0, 0, 0, 0] {
        Code::describe_single(only_symbol, &mut bits);
    }
    bits.flag(false); // another transform

    bits.flag(false); // a colour cache
    bits.flag(false); // several sets of codes
    for code in codes {
        code.describe(&mut bits);
    }
    Code::describe_single(PREVIOUS_PIXEL, &mut bits);
    bits
}

#[cfg(test)]
mod tests {
    use image::{Rgba, RgbaImage};

    use super::super::raster::Compression;
    use super::*;

    #[test]
    fn flat_noisy_and_skewed_pictures_read_back_exactly() {
        let noise = |x: u32, y: u32| (x * 977 + y * y * 131 + 7).wrapping_mul(0x9e37_79b9);
        let painters: [&dyn Fn(u32, u32) -> u32; 4] = [
            &|_, _| 0xff00_0000,
            &|x, y| (x / 40 + y / 30).wrapping_mul(0x3b17_2d59),
            &noise,
            &|x, y| (x + y * 257 + 1).trailing_zeros() * 0x0101_0301,
        ];
        for painter in painters {
            for (width, height) in [(1, 1), (1, 300), (5000, 3), (257, 259)] {
                let pixel = |x, y| Rgba(painter(x, y).to_le_bytes());
                let image = RgbaImage::from_fn(width, height, pixel);
                let mut file = Vec::new();
                write(&Raster::of_image(&image, Compression::Fast), &mut file).unwrap();
                assert_eq!(file[4..8], (file.len() as u32 - 8).to_le_bytes());
                assert!(image::load_from_memory(&file).unwrap().into_rgba8() == image);
            }
        }
    }
}
