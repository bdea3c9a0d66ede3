//! JPEG, with its colours at full resolution. What is transparent becomes white.

use std::io::{self, Write};

use image::codecs::jpeg::{JpegEncoder, PixelDensity};
use image::{ExtendedColorType, ImageEncoder, ImageError};

use super::raster::{Compression, Raster, on_white};
use super::tags::Tags;

/// The whole picture is held while it is encoded.
pub const BYTES_PER_PIXEL: u64 = 3;
const QUALITY: u8 = 95;
const SMALL_QUALITY: u8 = 80;

pub fn write(raster: &Raster, out: &mut dyn Write) -> io::Result<()> {
    let (width, height) = raster.size;
    let mut pixels =
        Vec::with_capacity(width as usize * height as usize * BYTES_PER_PIXEL as usize);
    raster.for_each_band(|band| Ok(on_white(&band)), |band| pixels.write_all(&band))?;
    let quality = match raster.compression {
        Compression::Fast => QUALITY,
        Compression::Small => SMALL_QUALITY,
    };
    // The encoder writes a byte at a time.
    let mut out = io::BufWriter::new(out);
    let mut encoder = JpegEncoder::new_with_quality(&mut out, quality);
    if let Some(dpi) = raster.dpi {
        encoder.set_pixel_density(PixelDensity::dpi((dpi.round() as u16).max(1)));
    }
    let exif = Tags::new(raster.dpi).into_bytes();
    encoder.set_exif_metadata(exif).map_err(io::Error::other)?;
    match encoder.write_image(&pixels, width, height, ExtendedColorType::Rgb8) {
        Ok(()) => out.flush(),
        Err(ImageError::IoError(error)) => Err(error),
        Err(other) => Err(io::Error::other(other)),
    }
}
