//! What the `image` crate passes over in a TIFF file.

use std::io::Cursor;

use image::{DynamicImage, GrayAlphaImage, RgbaImage};
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::premultiplied::straighten;

/// The value of `ExtraSamples` for premultiplied alpha, which Photoshop writes.
const ASSOCIATED_ALPHA: u16 = 1;
/// The entry that says that a file has a palette, and one that says grey, in either byte order.
const PALETTE_AND_GREY: [[&[u8]; 2]; 2] = [
    [
        b"\x06\x01\x03\0\x01\0\0\0\x03\0",
        b"\x06\x01\x03\0\x01\0\0\0\x01\0",
    ],
    [
        b"\x01\x06\0\x03\0\0\0\x01\0\x03",
        b"\x01\x06\0\x03\0\0\0\x01\0\x01",
    ],
];
const PALETTE_COLOURS: usize = 256;

pub(super) struct Tiff<'f> {
    file: &'f [u8],
    decoder: Decoder<Cursor<&'f [u8]>>,
}

impl<'f> Tiff<'f> {
    pub fn open(file: &'f [u8]) -> Option<Self> {
        let decoder = Decoder::new(Cursor::new(file)).ok()?;
        Some(Self { file, decoder })
    }

    pub fn size(&mut self) -> Option<(u32, u32)> {
        self.decoder.dimensions().ok()
    }

    pub fn is_cmyk(&mut self) -> bool {
        matches!(self.decoder.colortype(), Ok(ColorType::CMYK(_)))
    }

    pub fn is_grey_with_alpha(&mut self) -> bool {
        let kind = self.decoder.colortype();
        matches!(kind, Ok(ColorType::Multiband { num_samples: 2, .. }))
    }

    /// The `image` crate drops a profile that is large beside its picture.
    pub fn profile(&mut self) -> Option<Vec<u8>> {
        self.decoder.get_tag_u8_vec(Tag::IccProfile).ok()
    }

    /// Every sample in 8 bits. The size must be known to be within the limits.
    pub fn samples(self) -> Option<Vec<u8>> {
        let mut decoder = self.decoder.with_limits(Limits::unlimited());
        match decoder.read_image().ok()? {
            DecodingResult::U8(samples) => Some(samples),
            DecodingResult::U16(samples) => {
                Some(samples.iter().map(|sample| (sample >> 8) as u8).collect())
            }
            _ => None,
        }
    }

    /// The pixels of a file that [`Tiff::is_grey_with_alpha`].
    pub fn into_grey_with_alpha(mut self) -> Option<DynamicImage> {
        let (width, height) = self.size()?;
        GrayAlphaImage::from_raw(width, height, self.samples()?).map(DynamicImage::from)
    }

    /// If it has a palette, which no decoder here reads: the same file with its indices taken for
    /// greys, and the colour of each.
    pub fn without_palette(&mut self) -> Option<(Vec<u8>, Vec<[u8; 4]>)> {
        let map = self.decoder.get_tag_u16_vec(Tag::ColorMap).ok()?;
        let ([reds, greens, blues], []) = map.as_chunks::<PALETTE_COLOURS>() else {
            return None;
        };
        let colours = (0..PALETTE_COLOURS).map(|index| {
            [reds[index], greens[index], blues[index], u16::MAX].map(|level| (level >> 8) as u8)
        });
        let [palette, grey] = PALETTE_AND_GREY[usize::from(self.file.starts_with(b"MM"))];
        let directory = self.decoder.ifd_pointer()?.0 as usize;
        let mut entries = self.file.get(directory..)?.windows(palette.len());
        let entry = directory + entries.position(|bytes| bytes == palette)?;
        let mut file = self.file.to_vec();
        file[entry..][..grey.len()].copy_from_slice(grey);
        Some((file, colours.collect()))
    }

    /// Gives its pixels straight alpha, if they were stored premultiplied.
    pub fn straighten_alpha(&mut self, pixels: &mut RgbaImage) {
        let extra = self.decoder.get_tag_u16_vec(Tag::ExtraSamples);
        if extra.unwrap_or_default().first() != Some(&ASSOCIATED_ALPHA) {
            return;
        }
        straighten(pixels);
    }
}
