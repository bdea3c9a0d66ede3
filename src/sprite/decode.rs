//! Image files to pixels.

use std::io::BufReader;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageReader, RgbaImage};

use crate::error::{Error, Result};
use crate::files::Reads;
use crate::limits;

/// The upright pixels of an image, with straight alpha. Its format is told by content.
pub fn read_image(path: &Path, reads: &Reads) -> Result<RgbaImage> {
    let unreadable = |error: image::ImageError| Error::content(path, format!("cannot read this image: {error}"));
    let reader = ImageReader::new(BufReader::new(reads.open(path)?)).with_guessed_format();
    let mut decoder = reader.map_err(|error| unreadable(error.into()))?.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > limits::IMAGE_PIXELS {
        return Err(Error::limit(format!("{}, at {width} x {height} pixels,", path.display()), "2^28 pixels"));
    }
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}
