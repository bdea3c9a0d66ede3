//! The inks of a CMYK file, which the `image` crate turns into RGB without their profile.

use image::{ImageFormat, RgbaImage};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::tiff::Tiff;

pub(super) fn is_cmyk(format: ImageFormat, file: &[u8]) -> bool {
    match format {
        ImageFormat::Jpeg => cmyk_jpeg(file).is_some(),
        ImageFormat::Tiff => Tiff::open(file).is_some_and(|mut tiff| tiff.is_cmyk()),
        _ => false,
    }
}

/// Cyan, magenta, yellow and black in the four channels, where 255 is full ink. The image must be
/// known to be within the limits.
pub(super) fn read(format: ImageFormat, file: &[u8]) -> Option<RgbaImage> {
    if format == ImageFormat::Jpeg {
        let mut decoder = cmyk_jpeg(file)?;
        let (width, height) = decoder.dimensions()?;
        let mut inks = decoder.decode().ok()?;
        // Adobe stores them inverted, and everyone else follows.
        inks.iter_mut().for_each(|ink| *ink = !*ink);
        return RgbaImage::from_raw(width as u32, height as u32, inks);
    }
    let mut tiff = Tiff::open(file)?;
    let (width, height) = tiff.size()?;
    RgbaImage::from_raw(width, height, tiff.samples()?)
}

fn cmyk_jpeg(file: &[u8]) -> Option<JpegDecoder<ZCursor<&[u8]>>> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::CMYK);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), options);
    decoder.decode_headers().ok()?;
    let stored = decoder.input_colorspace()?;
    matches!(stored, ColorSpace::CMYK | ColorSpace::YCCK).then_some(decoder)
}
