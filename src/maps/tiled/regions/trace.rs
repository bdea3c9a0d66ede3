//! The outlines of the solid pixels of a map's pictures.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use image::{RgbaImage, imageops};

use crate::assets;
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect, Ring};
use crate::maps::tiled::model::{Image, Map};

/// Traces each picture once.
#[derive(Default)]
pub struct Tracer<'m> {
    /// Only the last image is kept: it is often one sheet, and otherwise each is one picture.
    decoded: Option<(&'m Image, RgbaImage)>,
    traced: BTreeMap<(&'m Image, Option<[u32; 4]>), Traced>,
}

/// The outline of a picture, in its own pixels.
pub struct Traced {
    pub rings: Vec<Ring>,
    pub size: Point,
    /// Whether every pixel is opaque.
    pub is_whole: bool,
}

impl<'m> Tracer<'m> {
    /// Traces a `part` of the image, or all of it.
    pub fn trace(&mut self, map: &Map, image: &'m Image, part: Option<Rect>) -> Result<&Traced> {
        let part = part.map(|part| {
            [part.min.x, part.min.y, part.size().x, part.size().y].map(|value| value as u32)
        });
        let entry = match self.traced.entry((image, part)) {
            Entry::Occupied(entry) => return Ok(entry.into_mut()),
            Entry::Vacant(entry) => entry,
        };
        let pixels = match self.decoded.take() {
            Some((last, pixels)) if last == image => pixels,
            _ => decode(map, image)?,
        };
        let [x, y, width, height] = part.unwrap_or([0, 0, pixels.width(), pixels.height()]);
        let picture = imageops::crop_imm(&pixels, x, y, width, height).to_image();
        self.decoded = Some((image, pixels));
        Ok(entry.insert(Traced {
            rings: assets::trace_solid(&picture),
            is_whole: picture.dimensions() == (width, height)
                && picture.pixels().all(|pixel| pixel[3] == u8::MAX),
            size: Point::new(width.into(), height.into()),
        }))
    }
}

/// The pixels of an image, without those of its transparent colour.
pub fn decode(map: &Map, image: &Image) -> Result<RgbaImage> {
    let Some(path) = &image.path else {
        let reason = "an image is embedded in the map; save it as a file of its own";
        return Err(Error::content(map.path(), reason));
    };
    let mut pixels = assets::read_image(path, &map.files)?;
    if let Some(key) = image.key {
        for pixel in pixels.pixels_mut().filter(|pixel| pixel.0 == key.0) {
            pixel.0[3] = 0;
        }
    }
    Ok(pixels)
}
