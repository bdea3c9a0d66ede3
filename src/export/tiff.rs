//! TIFF, with a strip for each band under Deflate. It has alpha only if the picture may need it.

use std::io::{self, Write};

use flate2::write::ZlibEncoder;

use super::raster::{CHANNELS, Compression, Raster, on_white};
use super::tags::Tags;
use crate::render::Band;

/// Tags and their values, as TIFF 6.0 and its technical notes number them.
const IMAGE_WIDTH: u16 = 256;
const IMAGE_LENGTH: u16 = 257;
const BITS_PER_SAMPLE: u16 = 258;
const COMPRESSION: u16 = 259;
const DEFLATE: u16 = 8;
const PHOTOMETRIC_INTERPRETATION: u16 = 262;
const RGB: u16 = 2;
const STRIP_OFFSETS: u16 = 273;
const SAMPLES_PER_PIXEL: u16 = 277;
const ROWS_PER_STRIP: u16 = 278;
const STRIP_BYTE_COUNTS: u16 = 279;
const PREDICTOR: u16 = 317;
const HORIZONTAL_DIFFERENCING: u16 = 2;
const EXTRA_SAMPLES: u16 = 338;
const UNASSOCIATED_ALPHA: u16 = 2;
/// What a reader takes a picture's resolution for, if it is not told.
const SCREEN_DPI: f64 = 72.0;

/// The strips are held until all are compressed, since the tags before them give their lengths.
pub fn write(raster: &Raster, out: &mut dyn Write) -> io::Result<()> {
    let mut strips = Vec::new();
    raster.for_each_band(
        |band| strip(raster, band),
        |strip| {
            strips.push(strip);
            Ok(())
        },
    )?;
    let lengths: Vec<u32> = strips.iter().map(|strip| strip.len() as u32).collect();
    let tags = tags(raster).longs(STRIP_BYTE_COUNTS, &lengths);
    let start = tags
        .clone()
        .longs(STRIP_OFFSETS, &lengths)
        .into_bytes()
        .len();
    let mut offsets = Vec::new();
    let mut end = start as u32;
    for length in lengths {
        offsets.push(end);
        let too_long = || io::Error::other("a TIFF holds at most 4 GB; write a PNG");
        end = end.checked_add(length).ok_or_else(too_long)?;
    }
    out.write_all(&tags.longs(STRIP_OFFSETS, &offsets).into_bytes())?;
    strips.iter().try_for_each(|strip| out.write_all(strip))
}

fn samples(raster: &Raster) -> usize {
    CHANNELS - usize::from(raster.is_opaque)
}

fn tags(raster: &Raster) -> Tags {
    let (width, height) = raster.size;
    let tags = Tags::new(Some(raster.dpi.unwrap_or(SCREEN_DPI)))
        .longs(IMAGE_WIDTH, &[width])
        .longs(IMAGE_LENGTH, &[height])
        .shorts(BITS_PER_SAMPLE, &vec![8; samples(raster)])
        .shorts(COMPRESSION, &[DEFLATE])
        .shorts(PHOTOMETRIC_INTERPRETATION, &[RGB])
        .shorts(SAMPLES_PER_PIXEL, &[samples(raster) as u16])
        .longs(ROWS_PER_STRIP, &[Band::height(width)])
        .shorts(PREDICTOR, &[HORIZONTAL_DIFFERENCING]);
    if raster.is_opaque {
        tags
    } else {
        tags.shorts(EXTRA_SAMPLES, &[UNASSOCIATED_ALPHA])
    }
}

fn strip(raster: &Raster, band: Vec<u8>) -> io::Result<Vec<u8>> {
    let samples = samples(raster);
    let pixels = if raster.is_opaque {
        on_white(&band)
    } else {
        band
    };
    let mut differences = Vec::with_capacity(pixels.len());
    for row in pixels.chunks_exact(raster.size.0 as usize * samples) {
        differences.extend_from_slice(&row[..samples]);
        let pairs = row[samples..].iter().zip(row);
        differences.extend(pairs.map(|(sample, left)| sample.wrapping_sub(*left)));
    }
    let level = match raster.compression {
        // The fastest level has only a fixed code, which suits differences badly.
        Compression::Fast => flate2::Compression::new(2),
        Compression::Small => flate2::Compression::default(),
    };
    let mut encoder = ZlibEncoder::new(Vec::new(), level);
    encoder.write_all(&differences)?;
    let mut strip = encoder.finish()?;
    strip.shrink_to_fit();
    Ok(strip)
}
