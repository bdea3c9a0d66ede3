//! From a path to pixels.

use std::path::Path;

use image::RgbaImage;

use super::decode::{decode, format_of};
use super::profile::Colours;
use super::sheet;
use crate::error::{Error, Result};
use crate::files::Reads;
use crate::limits;

/// What the largest image takes with no compression.
const MOST_BYTES: u64 = limits::IMAGE_PIXELS * 4;

/// The upright pixels of an image, or of the picture that a sheet embeds, with straight alpha.
/// Their colours are the file's own numbers, which are the same on every system.
pub fn read_image(path: &Path, reads: &Reads) -> Result<RgbaImage> {
    decode(path, &image_file(path, reads)?)
}

/// [`read_image`] in sRGB, for drawing.
pub fn read_picture(path: &Path, reads: &Reads) -> Result<RgbaImage> {
    picture_of(path, &image_file(path, reads)?)
}

/// [`read_picture`] of an image that has been read.
pub(super) fn picture_of(path: &Path, file: &[u8]) -> Result<RgbaImage> {
    let pixels = decode(path, file)?;
    let Colours::Profiled(conversion) = Colours::of(file) else {
        return Ok(pixels);
    };
    let reason = "its colours cannot be converted by its profile; export it as sRGB";
    conversion
        .apply(file, pixels)
        .ok_or_else(|| Error::content(path, reason))
}

fn image_file(path: &Path, reads: &Reads) -> Result<Vec<u8>> {
    let bytes = reads.bytes(path, MOST_BYTES)?;
    if format_of(&bytes).is_none()
        && let Some(picture) = sheet::embedded_picture(path, &bytes)?
    {
        return Ok(picture);
    }
    Ok(bytes)
}
