//! From a path to pixels.

use std::cell::OnceCell;
use std::path::Path;

use image::RgbaImage;

use super::aseprite::{self, Document};
use super::decode::{decode, format_of};
use super::profile::Colours;
use super::sheet;
use crate::error::{Error, Result};
use crate::files::Reads;
use crate::limits;

/// The upright pixels of an image, of the picture that a sheet embeds, or of the first frame of an
/// Aseprite file, with straight alpha. Their colours are the file's own numbers, which are the
/// same on every system.
pub fn read_image(path: &Path, reads: &Reads) -> Result<RgbaImage> {
    ImageFile::read(path, reads)?.pixels(None)
}

/// [`read_image`] in sRGB, for drawing.
pub fn read_picture(path: &Path, reads: &Reads) -> Result<RgbaImage> {
    ImageFile::read(path, reads)?.picture(None)
}

/// [`read_picture`] of an image that has been read.
pub(super) fn picture_of(path: &Path, file: &[u8]) -> Result<RgbaImage> {
    in_srgb(decode(path, file)?, &Colours::of(file), path, file)
}

/// A file that is read once for any number of its frames.
pub(super) struct ImageFile<'p> {
    pub path: &'p Path,
    bytes: Vec<u8>,
    aseprite: Option<Document>,
    colours: OnceCell<Colours>,
}

impl<'p> ImageFile<'p> {
    pub fn read(path: &'p Path, reads: &Reads) -> Result<Self> {
        let mut bytes = reads.bytes(path, limits::IMAGE_BYTES)?;
        let mut aseprite = None;
        if aseprite::is_announced(&bytes) {
            aseprite = Some(Document::parse(path, &bytes)?);
        } else if format_of(&bytes).is_none()
            && let Some(picture) = sheet::embedded_picture(path, &bytes)?
        {
            bytes = picture;
        }
        Ok(Self {
            path,
            bytes,
            aseprite,
            colours: OnceCell::new(),
        })
    }

    /// The frame with this number, counted from 1, or else the first.
    pub fn pixels(&self, frame_number: Option<u32>) -> Result<RgbaImage> {
        let index = frame_number.map_or(0, |number| number.saturating_sub(1));
        match &self.aseprite {
            Some(document) => document.picture(index as usize),
            None if index == 0 => decode(self.path, &self.bytes),
            None => {
                let reason = "this is no longer an Aseprite file; run `beans place` again";
                Err(Error::content(self.path, reason))
            }
        }
    }

    /// [`ImageFile::pixels`] in sRGB.
    pub fn picture(&self, frame_number: Option<u32>) -> Result<RgbaImage> {
        let pixels = self.pixels(frame_number)?;
        let colours = self.colours.get_or_init(|| Colours::of(&self.bytes));
        in_srgb(pixels, colours, self.path, &self.bytes)
    }
}

fn in_srgb(pixels: RgbaImage, colours: &Colours, path: &Path, file: &[u8]) -> Result<RgbaImage> {
    let Colours::Profiled(conversion) = colours else {
        return Ok(pixels);
    };
    let reason = "its colours cannot be converted by its profile; export it as sRGB";
    conversion
        .apply(file, pixels)
        .ok_or_else(|| Error::content(path, reason))
}
