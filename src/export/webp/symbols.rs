//! A picture as WebP's symbols: what each pixel differs by from its prediction, and runs of the
//! same difference.

use std::io;

use super::super::raster::Raster;

/// How many symbols there are for green and the lengths of runs, for red, blue and alpha.
pub const ALPHABETS: [usize; 4] = [256 + 24, 256, 256, 256];
/// The number of the predictor that [`gradient`] is.
pub const GRADIENT_PREDICTOR: usize = 12;
const FIRST_LENGTH_SYMBOL: u16 = 256;
const LONGEST_RUN: usize = 4096;

/// Green, red less green, blue less green, and alpha.
type Pixel = [u8; 4];
/// What the very first pixel is predicted to be.
const BLACK: Pixel = [0, 0, 0, 255];

/// A symbol of one of the [`ALPHABETS`], and the bits that follow it as they are.
#[derive(Clone, Copy)]
pub struct Symbol {
    pub alphabet: u8,
    pub value: u16,
    pub extra: u16,
    pub extra_length: u8,
}

/// Gives `take` the symbols of each row, from the top.
pub fn for_each_symbol(
    raster: &Raster,
    mut take: impl FnMut(&[Symbol]) -> io::Result<()>,
) -> io::Result<()> {
    let mut above: Vec<Pixel> = Vec::new();
    let mut symbols = Vec::new();
    raster.for_each_band(
        |band| Ok(less_green(&band)),
        |band| {
            for row in band.chunks_exact(raster.size.0 as usize) {
                symbols.clear();
                add_symbols(&residuals(row, &above), &mut symbols);
                take(&symbols)?;
                row.clone_into(&mut above);
            }
            Ok(())
        },
    )
}

fn less_green(band: &[u8]) -> Vec<Pixel> {
    let pixels = band.as_chunks().0.iter();
    let less = pixels.map(|&[red, green, blue, alpha]| {
        [
            green,
            red.wrapping_sub(green),
            blue.wrapping_sub(green),
            alpha,
        ]
    });
    less.collect()
}

/// Each pixel less its prediction. `above` is empty for the first row.
fn residuals(row: &[Pixel], above: &[Pixel]) -> Vec<Pixel> {
    let mut residuals = row.to_vec();
    let first = above.first().unwrap_or(&BLACK);
    residuals[0] = std::array::from_fn(|channel| row[0][channel].wrapping_sub(first[channel]));
    let rest = residuals[1..].as_flattened_mut().iter_mut();
    let with_left = rest.zip(row.as_flattened());
    if above.is_empty() {
        with_left.for_each(|(byte, &left)| *byte = byte.wrapping_sub(left));
    } else {
        let upper = above[1..].as_flattened().iter().zip(above.as_flattened());
        for ((byte, &left), (&up, &corner)) in with_left.zip(upper) {
            *byte = byte.wrapping_sub(gradient(left, up, corner));
        }
    }
    residuals
}

#[inline]
fn gradient(left: u8, up: u8, corner: u8) -> u8 {
    (i16::from(left) + i16::from(up) - i16::from(corner)).clamp(0, 255) as u8
}

fn add_symbols(residuals: &[Pixel], symbols: &mut Vec<Symbol>) {
    for same in residuals.chunk_by(|a, b| a == b) {
        symbols.extend((0..).zip(same[0]).map(|(alphabet, byte)| Symbol {
            alphabet,
            value: byte.into(),
            extra: 0,
            extra_length: 0,
        }));
        symbols.extend(same[1..].chunks(LONGEST_RUN).map(|run| run_of(run.len())));
    }
}

/// The two highest bits of a length less one are in its symbol, and the others follow.
fn run_of(length: usize) -> Symbol {
    let rest = length as u16 - 1;
    let extra_length = rest.max(2).ilog2() as u16 - 1;
    Symbol {
        alphabet: 0,
        value: FIRST_LENGTH_SYMBOL + 2 * extra_length + (rest >> extra_length),
        extra: rest & ((1 << extra_length) - 1),
        extra_length: extra_length as u8,
    }
}
