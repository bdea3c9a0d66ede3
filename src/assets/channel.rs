//! Naming what is read of a mask or a region: `FILE[#CHANNEL]`.

use std::path::{Path, PathBuf};

use super::names::IMAGE_EXTENSIONS;
use crate::error::{Error, Result, unknown};
use crate::files::{Reads, paths};

/// One value for each pixel of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Channel {
    Alpha,
    /// Over black, so that what is transparent is dark.
    Brightness,
    Red,
    Green,
    Blue,
}

impl Channel {
    const NAMED: [(&str, Self); 5] = [
        ("alpha", Self::Alpha),
        ("brightness", Self::Brightness),
        ("red", Self::Red),
        ("green", Self::Green),
        ("blue", Self::Blue),
    ];

    fn named(name: &str) -> Option<Self> {
        let mut all = Self::NAMED.into_iter();
        let found = all.find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, channel)| channel)
    }
}

/// An image that is read for one value at each pixel.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stencil {
    pub path: PathBuf,
    /// With none, it is chosen by what the image holds.
    pub channel: Option<Channel>,
}

impl Stencil {
    /// Splits off a channel's name. A file under the whole name wins.
    pub fn parse(written: &Path, reads: &Reads) -> Result<Self> {
        let split = written.to_str().and_then(|text| text.rsplit_once('#'));
        match split {
            Some((file, name))
                if !reads.exists(written)
                    && !has_image_extension(written)
                    && may_be_image(Path::new(file), reads) =>
            {
                let known = Channel::NAMED.map(|(name, _)| name);
                let channel = Channel::named(name)
                    .ok_or_else(|| Error::content(file, unknown("channel", name, known)))?;
                Ok(Self {
                    path: file.into(),
                    channel: Some(channel),
                })
            }
            _ => Ok(Self {
                path: written.into(),
                channel: None,
            }),
        }
    }

    /// Whether it is meant as an image, even if there is no such file.
    pub fn may_be_image(&self, reads: &Reads) -> bool {
        may_be_image(&self.path, reads)
    }
}

fn may_be_image(path: &Path, reads: &Reads) -> bool {
    has_image_extension(path) || reads.is_file(path)
}

fn has_image_extension(path: &Path) -> bool {
    IMAGE_EXTENSIONS.contains(&paths::extension(path).as_str())
}
