//! PNG, drawn and compressed a band at a time on every core, and streamed.

use std::io::{self, Write};

use image::RgbaImage;
use png::chunk::IDAT;

use super::deflate::{HEADER, Piece, Trailer};
use super::raster::{CHANNELS, Compression, Raster};

const METRES_IN_INCH: f64 = 0.0254;

/// The search for repeats is slow. In a larger picture than this, a band gets it only if a sample
/// of the band gains by it.
const MOST_SEARCHED_PIXELS: u64 = 1 << 23;
/// Twice zlib's window, so that the search gets going.
const SAMPLE_BYTES: usize = 64 << 10;

/// The filters that a row can start with, as the PNG specification numbers them.
const NO_FILTER: u8 = 0;
const SUB: u8 = 1;
const PAETH: u8 = 4;

pub fn write(raster: &Raster, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = write_header(raster, out).map_err(io_error)?;
    writer.write_chunk(IDAT, &HEADER).map_err(io_error)?;
    let mut trailer = Trailer::new();
    raster.for_each_band(
        |band| compress(raster, &band),
        |piece| {
            trailer.count(&piece);
            writer.write_chunk(IDAT, &piece.bytes).map_err(io_error)
        },
    )?;
    writer
        .write_chunk(IDAT, &trailer.bytes())
        .map_err(io_error)?;
    writer.finish().map_err(io_error)
}

/// The file for one sprite or background.
pub fn of_image(image: &RgbaImage) -> io::Result<Vec<u8>> {
    encode_image(image, Compression::Small)
}

fn encode_image(image: &RgbaImage, compression: Compression) -> io::Result<Vec<u8>> {
    let mut file = Vec::new();
    write(&Raster::of_image(image, compression), &mut file)?;
    Ok(file)
}

fn write_header<W: Write>(raster: &Raster, out: W) -> Result<png::Writer<W>, png::EncodingError> {
    let (width, height) = raster.size;
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_pixel_dims(raster.dpi.map(resolution));
    // By this, folders and patterns know to skip the file.
    encoder.add_text_chunk("Software".into(), "beans".into())?;
    encoder.write_header()
}

fn compress(raster: &Raster, pixels: &[u8]) -> io::Result<Piece> {
    let stride = raster.size.0 as usize * CHANNELS;
    let filtered = paeth_filtered(pixels, stride);
    let mut best = Piece::fast(&filtered)?;
    if raster.compression == Compression::Small {
        let is_large = u64::from(raster.size.0) * u64::from(raster.size.1) > MOST_SEARCHED_PIXELS;
        let to_beat = is_large.then(|| Piece::fast(sample(&filtered)));
        let to_beat = to_beat.transpose()?.map(|piece| piece.bytes.len());
        // Flat art and repeated sprites do best unfiltered, and smooth shading sometimes by the
        // fast code.
        for rows in [filtered, unfiltered(pixels, stride)] {
            if let Some(to_beat) = to_beat
                && Piece::small(sample(&rows))?.bytes.len() >= to_beat
            {
                continue;
            }
            let piece = Piece::small(&rows)?;
            if piece.bytes.len() < best.bytes.len() {
                best = piece;
            }
        }
    }
    Ok(best)
}

/// From the middle of a band.
fn sample(rows: &[u8]) -> &[u8] {
    let length = SAMPLE_BYTES.min(rows.len());
    &rows[(rows.len() - length) / 2..][..length]
}

fn resolution(dpi: f64) -> png::PixelDimensions {
    // PNG's numbers have 31 bits.
    let per_metre = ((dpi / METRES_IN_INCH).round() as i32).max(1) as u32;
    png::PixelDimensions {
        xppu: per_metre,
        yppu: per_metre,
        unit: png::Unit::Meter,
    }
}

/// Keeps the system's own error, such as a full disk.
fn io_error(error: png::EncodingError) -> io::Error {
    match error {
        png::EncodingError::IoError(error) => error,
        other => other.into(),
    }
}

fn unfiltered(pixels: &[u8], stride: usize) -> Vec<u8> {
    let mut rows = Vec::with_capacity(pixels.len() + pixels.len() / stride);
    for row in pixels.chunks_exact(stride) {
        rows.push(NO_FILTER);
        rows.extend_from_slice(row);
    }
    rows
}

/// The rows under the Paeth filter. The first may not read the band above, so it takes Sub.
fn paeth_filtered(pixels: &[u8], stride: usize) -> Vec<u8> {
    let mut filtered = Vec::with_capacity(pixels.len() + pixels.len() / stride);
    // Under a row of zeros, Paeth predicts just as Sub does.
    let zeros = vec![0; stride];
    let mut above = &zeros[..];
    let mut filter = SUB;
    for row in pixels.chunks_exact(stride) {
        filtered.push(filter);
        let first_pixel = row[..CHANNELS].iter().zip(above);
        filtered.extend(first_pixel.map(|(byte, up)| byte.wrapping_sub(*up)));

        let neighbours = row.iter().zip(&above[CHANNELS..]).zip(above);
        let predictions = neighbours.map(|((&left, &up), &corner)| paeth(left, up, corner));
        let rest = row[CHANNELS..].iter().zip(predictions);
        filtered.extend(rest.map(|(byte, predicted)| byte.wrapping_sub(predicted)));
        above = row;
        filter = PAETH;
    }
    filtered
}

/// The neighbour nearest to `left + up - corner`, worked out within bytes so that it vectorises.
#[inline(always)]
fn paeth(left: u8, up: u8, corner: u8) -> u8 {
    let from_left = up.abs_diff(corner);
    let from_up = left.abs_diff(corner);
    // With both on one side of it, the corner is never the nearest.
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
            for compression in [Compression::Fast, Compression::Small] {
                let file = encode_image(&image, compression).unwrap();
                assert!(image::load_from_memory(&file).unwrap().into_rgba8() == image);
            }
        }
    }
}
