//! Image files to pixels.

use std::io::Cursor;
use std::path::Path;
use std::sync::{LockResult, Mutex, MutexGuard};

use image::metadata::Orientation;
use image::{
    ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage,
};

use super::apng;
use super::tiff::Tiff;
use crate::error::{Error, Result};
use crate::files::paths;
use crate::limits;

const PIXEL_LIMIT: &str = "2^28 pixels";
const RGBA_BYTES: u64 = 4;

/// The upright pixels of the file at `path`, with straight alpha. Its format is told by content.
pub(super) fn decode(path: &Path, bytes: &[u8]) -> Result<RgbaImage> {
    let format = format_of(bytes).ok_or_else(|| not_an_image(path, bytes))?;
    if is_cut_short(format, bytes) {
        return Err(Error::content(path, "this image is truncated"));
    }
    match Tiff::open(bytes) {
        Some(tiff) => decode_tiff(path, bytes, tiff),
        None => decode_as(path, bytes, format),
    }
}

fn decode_tiff(path: &Path, bytes: &[u8], mut tiff: Tiff) -> Result<RgbaImage> {
    if let Some((greys, colours)) = tiff.without_palette() {
        let mut pixels = decode_as(path, &greys, ImageFormat::Tiff)?;
        for pixel in pixels.pixels_mut() {
            pixel.0 = colours[usize::from(pixel[0])];
        }
        return Ok(pixels);
    }
    let mut pixels = if tiff.is_grey_with_alpha() {
        let size = tiff.size().unwrap_or_default();
        check_size(&path.display().to_string(), size, 2 * RGBA_BYTES)?;
        let image = Tiff::open(bytes).and_then(Tiff::into_grey_with_alpha);
        image
            .ok_or_else(|| damaged(path, "its samples cannot be read"))?
            .into_rgba8()
    } else {
        decode_as(path, bytes, ImageFormat::Tiff)?
    };
    tiff.straighten_alpha(&mut pixels);
    Ok(pixels)
}

fn decode_as(path: &Path, bytes: &[u8], format: ImageFormat) -> Result<RgbaImage> {
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format)
        .into_decoder()
        .map_err(|error| undecodable(path, error))?;
    // Broken metadata does not spoil the pixels.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let hides_first_frame = apng::hides_first_frame(bytes);
    let is_direct = format == ImageFormat::Png
        && decoder.color_type() == ColorType::Rgba8
        && orientation == Orientation::NoTransforms
        && !hides_first_frame;
    // All others pass through a second copy, or a decoder's own tables.
    let pixel_bytes = if is_direct {
        RGBA_BYTES
    } else {
        u64::from(decoder.color_type().bytes_per_pixel()) + 2 * RGBA_BYTES
    };
    let size = decoder.dimensions();
    let _turn = wait_for_turn(area(size).saturating_mul(pixel_bytes));
    check_size(&path.display().to_string(), size, pixel_bytes)?;

    let mut image = if hides_first_frame {
        apng::first_frame(bytes)
            .map_err(|error| damaged(path, error))?
            .into()
    } else {
        DynamicImage::from_decoder(decoder).map_err(|error| undecodable(path, error))?
    };
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

/// Large images take turns, so that the memory found for one is not taken by another.
fn wait_for_turn(bytes: u64) -> Option<LockResult<MutexGuard<'static, ()>>> {
    static TURN: Mutex<()> = Mutex::new(());
    (bytes > limits::LARGE_BYTES).then(|| TURN.lock())
}

fn not_an_image(path: &Path, bytes: &[u8]) -> Error {
    if bytes.is_empty() {
        return Error::content(path, "this file is empty");
    }
    if bytes.starts_with(b"version https://git-lfs") {
        let reason = "this is a Git LFS pointer, not the image; run `git lfs pull`";
        return Error::content(path, reason);
    }
    if bytes.starts_with(b"ASEF") {
        return Error::content(
            path,
            "this is a file of Adobe's swatches, and not one of Aseprite's",
        );
    }
    let hint = match paths::extension(path).as_str() {
        "tmx" | "tmj" => "; give a map with --map",
        "tsx" | "tsj" => "; for a tileset, give its image with --cell",
        "svg" | "svgz" => "; only a sprite can be an SVG, so export it as PNG",
        "ai" | "pdf" | "psd" | "kra" | "xcf" => "; export it as PNG",
        "ase" | "aseprite" => ", nor a file of Aseprite's; it may be truncated",
        "ccz" | "pvr" | "pkm" | "ktx" | "astc" => "; pack the sheet with a PNG as its texture",
        _ => "",
    };
    let reason = format!("this is not a PNG, JPEG, WebP, GIF, BMP or TIFF image{hint}");
    Error::content(path, reason)
}

fn undecodable(path: &Path, error: ImageError) -> Error {
    match error {
        ImageError::Limits(_) => {
            Error::limit(format!("the size of {}", path.display()), PIXEL_LIMIT)
        }
        ImageError::Unsupported(error) => {
            Error::content(path, format!("cannot read this image: {error}"))
        }
        error => damaged(path, error),
    }
}

fn damaged(path: &Path, error: impl std::fmt::Display) -> Error {
    Error::content(path, format!("this image is damaged or truncated: {error}"))
}

/// The format that a file's first bytes announce, if it is one that can be read.
pub(super) fn format_of(start: &[u8]) -> Option<ImageFormat> {
    image::guess_format(start)
        .ok()
        .filter(ImageFormat::reading_enabled)
}

/// Refuses a picture past the limit, or one that memory cannot hold.
pub(super) fn check_size(name: &str, size: (u32, u32), pixel_bytes: u64) -> Result<()> {
    let what = format!("{name}, at {} x {} pixels,", size.0, size.1);
    if area(size) > limits::IMAGE_PIXELS {
        return Err(Error::limit(what, PIXEL_LIMIT));
    }
    limits::check_memory(area(size) * pixel_bytes, what)
}

pub(super) fn area((width, height): (u32, u32)) -> u64 {
    u64::from(width) * u64::from(height)
}

/// Finds the truncations that decoders would paint over.
fn is_cut_short(format: ImageFormat, bytes: &[u8]) -> bool {
    match (format, bytes) {
        (ImageFormat::Jpeg, _) => !reaches_jpeg_end(bytes),
        // A RIFF file gives the length of the rest after its first four bytes.
        (ImageFormat::WebP, [_, _, _, _, a, b, c, d, rest @ ..]) => {
            rest.len() < u32::from_le_bytes([*a, *b, *c, *d]) as usize
        }
        _ => false,
    }
}

/// Walks from marker to marker, since a thumbnail inside a segment has an end marker of its own.
fn reaches_jpeg_end(mut bytes: &[u8]) -> bool {
    loop {
        let skip = match *bytes {
            [] => return false,
            [0xff, 0xd9, ..] => return true,
            // A segment that gives its length.
            [0xff, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                2 + usize::from(u16::from_be_bytes([high, low]))
            }
            _ => 1,
        };
        bytes = bytes.get(skip..).unwrap_or_default();
    }
}
