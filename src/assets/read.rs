//! From a path to pixels.

use std::path::Path;

use image::RgbaImage;

use super::decode::{decode, format_of};
use super::sheet;
use crate::error::Result;
use crate::files::Reads;
use crate::limits;

/// What the largest image takes with no compression.
const MOST_BYTES: u64 = limits::IMAGE_PIXELS * 4;

/// The upright pixels of an image, or of the picture that a sheet embeds, with straight alpha.
pub fn read_image(path: &Path, reads: &Reads) -> Result<RgbaImage> {
    let bytes = reads.bytes(path, MOST_BYTES)?;
    if format_of(&bytes).is_none()
        && let Some(picture) = sheet::embedded_picture(path, &bytes)?
    {
        return decode(path, &picture);
    }
    decode(path, &bytes)
}
