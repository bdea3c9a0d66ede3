//! PNG, drawn and compressed a band at a time on every core, and streamed.

use std::io::{self, Write};
use std::ops::Range;

use image::RgbaImage;
use png::chunk::IDAT;
use rayon::prelude::*;

use super::deflate::{HEADER, Piece, Trailer};
use crate::layout::Setup;
use crate::render::{Band, Renderer, picture_size};

const CHANNELS: usize = 4;

/// How hard to work at making a picture's file small. The pixels are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Compression {
    /// Quick to write.
    #[default]
    Fast,
    /// Smaller, and several times slower to write.
    Small,
}

/// Writes the picture of a layout.
pub fn write(
    setup: &Setup,
    renderer: &Renderer,
    compression: Compression,
    out: &mut dyn Write,
) -> io::Result<()> {
    encode(
        picture_size(setup),
        setup.picture.dpi,
        compression,
        |rows| renderer.draw(rows).into_bytes(),
        out,
    )
}

/// The file for one sprite or background.
pub fn of_image(image: &RgbaImage) -> io::Result<Vec<u8>> {
    let stride = image.width() as usize * CHANNELS;
    let draw = |rows: Range<u32>| {
        image.as_raw()[rows.start as usize * stride..rows.end as usize * stride].to_vec()
    };
    let mut file = Vec::new();
    encode(
        image.dimensions(),
        None,
        Compression::Small,
        draw,
        &mut file,
    )?;
    Ok(file)
}

fn encode(
    (width, height): (u32, u32),
    dpi: Option<f64>,
    compression: Compression,
    draw: impl Fn(Range<u32>) -> Vec<u8> + Sync,
    out: &mut dyn Write,
) -> io::Result<()> {
    // Enough bands at once to keep the threads busy, and few enough to keep memory small.
    const PIXELS_AT_ONCE: u32 = 1 << 23;
    const INCH: f64 = 0.0254;
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let per_metre = dpi.map(|dpi| ((dpi / INCH).round() as i32).max(1) as u32);
    encoder.set_pixel_dims(per_metre.map(|dots| png::PixelDimensions {
        xppu: dots,
        yppu: dots,
        unit: png::Unit::Meter,
    }));
    // By this, folders and patterns know to skip the file.
    encoder.add_text_chunk("Software".into(), "beans".into())?;
    let mut writer = encoder.write_header().map_err(plain)?;

    writer.write_chunk(IDAT, &HEADER).map_err(plain)?;
    let mut trailer = Trailer::new();
    let bands: Vec<_> = Band::rows(width, height).collect();
    for batch in bands.chunks((PIXELS_AT_ONCE / Band::height(width) / width).max(1) as usize) {
        let compress = |rows: &Range<u32>| {
            compress(&draw(rows.clone()), width as usize * CHANNELS, compression)
        };
        for piece in batch
            .par_iter()
            .with_max_len(1)
            .map(compress)
            .collect::<io::Result<Vec<_>>>()?
        {
            trailer.count(&piece);
            writer.write_chunk(IDAT, &piece.bytes).map_err(plain)?;
        }
    }
    writer.write_chunk(IDAT, &trailer.bytes()).map_err(plain)?;
    writer.finish().map_err(plain)
}

/// Keeps the system's own error, such as a full disk.
fn plain(error: png::EncodingError) -> io::Error {
    match error {
        png::EncodingError::IoError(error) => error,
        other => other.into(),
    }
}

fn compress(pixels: &[u8], stride: usize, compression: Compression) -> io::Result<Piece> {
    let predicted = predicted(pixels, stride);
    let fast = Piece::new(&predicted, Compression::Fast)?;
    if compression == Compression::Fast {
        return Ok(fast);
    }
    // Flat art and repeated sprites do best unfiltered, and smooth shading sometimes by the fast code.
    const NO_FILTER: &[u8] = &[0];
    let rows: Vec<_> = pixels
        .chunks_exact(stride)
        .flat_map(|row| [NO_FILTER, row])
        .collect();
    let others = [
        Piece::new(&predicted, compression)?,
        Piece::new(&rows.concat(), compression)?,
    ];
    Ok(others.into_iter().fold(fast, |best, other| {
        if other.bytes.len() < best.bytes.len() {
            other
        } else {
            best
        }
    }))
}

/// The rows under PNG's Paeth filter. The first may not look at the band above, so it looks only to its left.
fn predicted(pixels: &[u8], stride: usize) -> Vec<u8> {
    const SUB: u8 = 1;
    const PAETH: u8 = 4;
    let mut filtered = Vec::with_capacity(pixels.len() + pixels.len() / stride);
    // Under a row of zeros, Paeth predicts just as Sub does.
    let zeros = vec![0; stride];
    let (mut filter, mut above) = (SUB, &zeros[..]);
    for row in pixels.chunks_exact(stride) {
        filtered.push(filter);
        filtered.extend(
            row[..CHANNELS]
                .iter()
                .zip(above)
                .map(|(byte, up)| byte.wrapping_sub(*up)),
        );
        let neighbours = row.iter().zip(&above[CHANNELS..]).zip(above);
        let bytes = row[CHANNELS..].iter().zip(neighbours);
        filtered.extend(
            bytes.map(|(byte, ((&left, &up), &corner))| byte.wrapping_sub(paeth(left, up, corner))),
        );
        (filter, above) = (PAETH, row);
    }
    filtered
}

/// The neighbour nearest to `left + up - corner`, worked out within bytes so that it vectorises.
#[inline(always)]
fn paeth(left: u8, up: u8, corner: u8) -> u8 {
    let (from_left, from_up) = (up.abs_diff(corner), left.abs_diff(corner));
    let from_corner = if (left < corner) == (up < corner) {
        u8::MAX
    } else {
        from_left.abs_diff(from_up)
    };
    let (nearer, distance) = if from_left <= from_up {
        (left, from_left)
    } else {
        (up, from_up)
    };
    if distance <= from_corner {
        nearer
    } else {
        corner
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_of_any_size_reads_back_exactly_under_both_compressions() {
        let noise = |x: u32, y: u32| {
            image::Rgba(
                (x * 977 + y * y * 131 + 7)
                    .wrapping_mul(0x9e37_79b9)
                    .to_le_bytes(),
            )
        };
        for (width, height) in [(1, 1), (1, 300), (257, 259)] {
            let image = RgbaImage::from_fn(width, height, noise);
            let stride = width as usize * CHANNELS;
            let draw = |rows: Range<u32>| {
                image.as_raw()[rows.start as usize * stride..][..rows.len() * stride].to_vec()
            };
            for compression in [Compression::Fast, Compression::Small] {
                let mut file = Vec::new();
                encode((width, height), None, compression, draw, &mut file).unwrap();
                assert!(image::load_from_memory(&file).unwrap().into_rgba8() == image);
            }
        }
    }
}
