//! Converting an image's colours to sRGB by its ICC profile.
//!
//! Only drawing does this. The conversion differs a little between processors, so alpha never
//! passes through it, and nothing that decides a layout reads its result.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use moxcms::{ColorProfile, DataColorSpace, Layout, Transform8BitExecutor, TransformOptions};
use rayon::prelude::*;

use super::aseprite::{self, Document};
use super::decode::format_of;
use super::inks;
use super::tiff::Tiff;

/// A profile that moves no colour by more levels than this is one of the many copies of sRGB.
const SAME_LEVELS: u8 = 3;
/// The levels of each channel that are tried for that.
const TRIED_LEVELS: [u8; 6] = [0, 51, 102, 153, 204, 255];

/// What the numbers in an image file mean.
pub enum Colours {
    Srgb,
    Profiled(Conversion),
    /// They cannot be converted, for this reason, and are shown as they come.
    Unknown(&'static str),
}

pub struct Conversion {
    transform: Arc<Transform8BitExecutor>,
    /// How many of a pixel's channels go in: one grey, three colours or four inks.
    channels: usize,
    /// For CMYK, how to get the inks from the file.
    inks: Option<(ImageFormat, Orientation)>,
    /// What each level that comes out is changed to.
    levels: Vec<u8>,
}

impl Colours {
    /// Those of a file. One that is no image has none of its own.
    pub fn of(file: &[u8]) -> Self {
        if aseprite::is_announced(file) {
            return Self::of_aseprite(file).unwrap_or(Self::Srgb);
        }
        let Some(format) = format_of(file) else {
            return Self::Srgb;
        };
        let reader = ImageReader::with_format(Cursor::new(file), format);
        let mut decoder = reader.into_decoder().ok();
        let is_cmyk = inks::is_cmyk(format, file);
        let profile = match Tiff::open(file) {
            Some(mut tiff) => tiff.profile(),
            None => decoder
                .as_mut()
                .and_then(|decoder| decoder.icc_profile().ok()?),
        };
        let Some(profile) = profile else {
            return if is_cmyk {
                Self::Unknown("it is CMYK without a colour profile")
            } else {
                Self::Srgb
            };
        };
        let has_colour = decoder
            .as_ref()
            .is_some_and(|decoder| decoder.color_type().has_color());
        let orientation = decoder.and_then(|mut decoder| decoder.orientation().ok());
        let inks = is_cmyk.then_some((format, orientation.unwrap_or(Orientation::NoTransforms)));
        Self::of_profile(&profile, inks, has_colour)
    }

    fn of_aseprite(file: &[u8]) -> Option<Self> {
        let document = Document::parse(Path::new(""), file).ok()?;
        let profile = document.profile.as_ref()?;
        Some(Self::of_profile(profile, None, document.has_colour()))
    }

    fn of_profile(
        profile: &[u8],
        inks: Option<(ImageFormat, Orientation)>,
        has_colour: bool,
    ) -> Self {
        let is_cmyk = inks.is_some();
        let Some((transform, channels)) = to_srgb(profile, is_cmyk, has_colour) else {
            return Self::Unknown("its colour profile is damaged, or not one for its pixels");
        };
        let mut conversion = Conversion {
            transform,
            channels,
            inks,
            levels: (0..=u8::MAX).collect(),
        };
        if is_cmyk {
            conversion.compensate_black_point();
        }
        if conversion.changes_nothing() {
            Self::Srgb
        } else {
            Self::Profiled(conversion)
        }
    }

    /// Whether beans shows other colours than a program that ignores profiles.
    pub fn are_converted(&self) -> bool {
        matches!(self, Self::Profiled(_))
    }
}

impl Conversion {
    /// Converts the pixels that were decoded from `file`. None if that fails.
    pub(super) fn apply(&self, file: &[u8], mut pixels: RgbaImage) -> Option<RgbaImage> {
        if let Some((format, orientation)) = self.inks {
            let mut inks = DynamicImage::from(inks::read(format, file)?);
            inks.apply_orientation(orientation);
            pixels = inks.into_rgba8();
        }
        let width = (pixels.width() as usize).max(1);
        let rows = pixels.as_chunks_mut().0.par_chunks_mut(width);
        rows.try_for_each(|row| self.convert(row))?;
        Some(pixels)
    }

    fn is_of_inks(&self) -> bool {
        self.inks.is_some()
    }

    fn convert(&self, pixels: &mut [[u8; 4]]) -> Option<()> {
        let channels = pixels.iter().flat_map(|pixel| &pixel[..self.channels]);
        let stored: Vec<u8> = channels.copied().collect();
        let mut converted = vec![[0; 3]; pixels.len()];
        self.transform
            .transform(&stored, converted.as_flattened_mut())
            .ok()?;
        for (pixel, colour) in pixels.iter_mut().zip(converted) {
            let [red, green, blue] = colour.map(|level| self.levels[usize::from(level)]);
            let alpha = if self.is_of_inks() { u8::MAX } else { pixel[3] };
            *pixel = [red, green, blue, alpha];
        }
        Some(())
    }

    /// Stretches the light so that the darkest that inks print is black, as editors show it.
    fn compensate_black_point(&mut self) {
        let mut darkest = [[u8::MAX; 4]];
        if self.convert(&mut darkest).is_none() {
            return;
        }
        let [[red, green, blue, _]] = darkest;
        let black = light(red.min(green).min(blue));
        for level in &mut self.levels {
            let wanted = (light(*level) - black) / (1.0 - black);
            *level = (0..u8::MAX)
                .find(|&level| light(level) >= wanted)
                .unwrap_or(u8::MAX);
        }
    }

    fn changes_nothing(&self) -> bool {
        let mut tried = Vec::new();
        for red in TRIED_LEVELS {
            for green in TRIED_LEVELS {
                tried.extend(TRIED_LEVELS.map(|blue| [red, green, blue, u8::MAX]));
            }
        }
        if self.channels == Layout::Gray.channels() {
            tried.retain(|[red, green, blue, _]| red == green && green == blue);
        }
        let mut converted = tried.clone();
        let is_converted = self.convert(&mut converted).is_some();
        let mut pairs = tried.as_flattened().iter().zip(converted.as_flattened());
        is_converted && pairs.all(|(before, after)| before.abs_diff(*after) <= SAME_LEVELS)
    }
}

/// The transform of a profile, and how many channels it takes. None if it does not suit the image.
fn to_srgb(
    profile: &[u8],
    is_cmyk: bool,
    has_colour: bool,
) -> Option<(Arc<Transform8BitExecutor>, usize)> {
    let profile = ColorProfile::new_from_slice(profile).ok()?;
    let layout = match profile.color_space {
        DataColorSpace::Cmyk if is_cmyk => Layout::Rgba,
        DataColorSpace::Rgb if !is_cmyk => Layout::Rgb,
        DataColorSpace::Gray if !has_colour => Layout::Gray,
        _ => return None,
    };
    let srgb = ColorProfile::new_srgb();
    let options = TransformOptions::default();
    let transform = profile.create_transform_8bit(layout, &srgb, Layout::Rgb, options);
    Some((transform.ok()?, layout.channels()))
}

/// The light, from 0 to 1, that a level of sRGB stands for (IEC 61966-2-1).
fn light(level: u8) -> f64 {
    let value = f64::from(level) / 255.0;
    if value <= 0.04045 {
        value / 12.92
    } else {
        libm::pow((value + 0.055) / 1.055, 2.4)
    }
}
