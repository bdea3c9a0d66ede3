//! The little-endian numbers and strings of a file.

use std::path::Path;

use crate::error::{Error, Result};
use crate::files::composed;

/// What is left to read of a file, or of one of its parts.
pub struct Bytes<'a> {
    path: &'a Path,
    rest: &'a [u8],
}

impl<'a> Bytes<'a> {
    pub fn new(path: &'a Path, rest: &'a [u8]) -> Self {
        Self { path, rest }
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let taken = self.rest.split_off(..length);
        taken.ok_or_else(|| Error::content(self.path, "this Aseprite file is truncated"))
    }

    pub fn skip(&mut self, length: usize) -> Result<()> {
        self.take(length).map(drop)
    }

    /// A frame or a chunk. Each starts with its length, which counts itself.
    pub fn part(&mut self) -> Result<Self> {
        let length = (self.u32()? as usize).saturating_sub(size_of::<u32>());
        Ok(Self::new(self.path, self.take(length)?))
    }

    pub fn array<const LENGTH: usize>(&mut self) -> Result<[u8; LENGTH]> {
        let mut array = [0; LENGTH];
        array.copy_from_slice(self.take(LENGTH)?);
        Ok(array)
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn i16(&mut self) -> Result<i16> {
        self.array().map(i16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn i32(&mut self) -> Result<i32> {
        self.array().map(i32::from_le_bytes)
    }

    /// A width and a height.
    pub fn size(&mut self) -> Result<(u32, u32)> {
        Ok((self.u16()?.into(), self.u16()?.into()))
    }

    pub fn string(&mut self) -> Result<String> {
        let length = self.u16()?;
        let text = String::from_utf8_lossy(self.take(length.into())?);
        Ok(composed(&text))
    }
}
