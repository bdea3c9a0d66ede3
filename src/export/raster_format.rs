//! The formats that hold only pixels, and how large a picture each can take.

use std::io::{self, Write};

use super::raster::Raster;
use super::{jpeg, png, tiff, webp};
use crate::error::{Error, Result};
use crate::limits;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RasterFormat {
    Png,
    Jpeg,
    WebP,
    Tiff,
}

impl RasterFormat {
    /// Refuses a picture of this size, if the format or the memory cannot hold it.
    pub fn check(self, width: u64, height: u64) -> Result<()> {
        limits::check_picture(width, height)?;
        let what = format!("a picture of {width} x {height} pixels");
        match self {
            Self::WebP if width.max(height) > webp::LARGEST_SIDE => Err(Error::limit(
                what,
                "WebP, 16,383 pixels a side; write a PNG or a TIFF",
            )),
            Self::Jpeg => {
                let bytes = width * height * jpeg::BYTES_PER_PIXEL;
                limits::check_memory_with_advice(bytes, what, "a PNG needs little")
            }
            _ => Ok(()),
        }
    }

    pub fn write(self, raster: &Raster, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Png => png::write(raster, out),
            Self::Jpeg => jpeg::write(raster, out),
            Self::WebP => webp::write(raster, out),
            Self::Tiff => tiff::write(raster, out),
        }
    }
}
