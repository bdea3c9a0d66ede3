//! From stored pixels to colours.

use std::io::Read;

use flate2::read::ZlibDecoder;
use image::{Rgba, RgbaImage};

use crate::assets::decode::area;

pub type Palette = [Rgba<u8>; 256];

pub const CLEAR: Rgba<u8> = Rgba([0; 4]);

/// A file's colour mode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Rgba,
    Grey,
    Indexed { transparent: u8 },
}

impl Depth {
    fn pixel_bytes(self) -> u64 {
        match self {
            Self::Rgba => 4,
            Self::Grey => 2,
            Self::Indexed { .. } => 1,
        }
    }
}

/// A rectangle of pixels as it is stored.
pub struct Packed {
    pub size: (u32, u32),
    pub bytes: Vec<u8>,
    pub is_compressed: bool,
}

impl Packed {
    /// On a background, the transparent index is a colour like any other.
    pub fn colours(
        &self,
        depth: Depth,
        palette: &Palette,
        is_background: bool,
    ) -> Result<RgbaImage, &'static str> {
        let bytes = self.unpacked(depth.pixel_bytes())?;
        let colours = match depth {
            Depth::Rgba => bytes,
            Depth::Grey => (bytes.as_chunks().0.iter())
                .flat_map(|&[grey, alpha]| [grey, grey, grey, alpha])
                .collect(),
            Depth::Indexed { transparent } => {
                let mut palette = *palette;
                if !is_background {
                    palette[usize::from(transparent)] = CLEAR;
                }
                let colours = bytes.iter().map(|&index| palette[usize::from(index)].0);
                colours.flatten().collect()
            }
        };
        Ok(RgbaImage::from_raw(self.size.0, self.size.1, colours).unwrap_or_default())
    }

    /// Exactly as many bytes as its size says. No more than that is ever inflated.
    pub fn unpacked(&self, pixel_bytes: u64) -> Result<Vec<u8>, &'static str> {
        let length = area(self.size) * pixel_bytes;
        let mut bytes = Vec::new();
        let read = if self.is_compressed {
            let stream = ZlibDecoder::new(&self.bytes[..]);
            stream.take(length + 1).read_to_end(&mut bytes)
        } else {
            self.bytes.as_slice().take(length).read_to_end(&mut bytes)
        };
        match read.map(|read| read as u64) {
            Ok(read) if read == length => Ok(bytes),
            Ok(read) if read > length => Err("inflate past their stated size"),
            Ok(_) => Err("end too soon"),
            Err(_) => Err("cannot be inflated"),
        }
    }
}
