//! A picture whose pixels are made a band at a time, on every core, as a file needs them.

use std::io;
use std::ops::Range;

use image::RgbaImage;
use rayon::prelude::*;

use crate::layout::Setup;
use crate::render::{Band, Renderer, picture_size};

pub const CHANNELS: usize = 4;
/// Enough bands at once to keep the threads busy, and few enough to keep memory small.
const PIXELS_AT_ONCE: u32 = 1 << 23;

/// How hard to work at making a picture's file small.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Compression {
    /// Quick to write.
    #[default]
    Fast,
    /// Smaller. A JPEG loses more, and other formats take several times as long.
    Small,
}

pub struct Raster<'a> {
    pub size: (u32, u32),
    pub dpi: Option<f64>,
    /// Whether it is known to need no alpha.
    pub is_opaque: bool,
    pub compression: Compression,
    /// Red, green, blue and straight alpha for each of the [`Band::rows`].
    draw: Box<dyn Fn(Range<u32>) -> Vec<u8> + Sync + 'a>,
}

impl<'a> Raster<'a> {
    pub fn of_layout(setup: &Setup, renderer: &'a Renderer, compression: Compression) -> Self {
        Self {
            size: picture_size(setup),
            dpi: setup.picture.dpi,
            is_opaque: renderer.is_opaque(),
            compression,
            draw: Box::new(|rows| renderer.draw(rows).into_bytes()),
        }
    }

    pub fn of_image(image: &'a RgbaImage, compression: Compression) -> Self {
        let stride = image.width() as usize * CHANNELS;
        Self {
            size: image.dimensions(),
            dpi: None,
            is_opaque: false,
            compression,
            draw: Box::new(move |rows| {
                image.as_raw()[rows.start as usize * stride..rows.end as usize * stride].to_vec()
            }),
        }
    }

    /// Gives `take` what `convert` makes of each band's pixels, from the top.
    pub fn for_each_band<T: Send>(
        &self,
        convert: impl Fn(Vec<u8>) -> io::Result<T> + Sync,
        mut take: impl FnMut(T) -> io::Result<()>,
    ) -> io::Result<()> {
        let (width, height) = self.size;
        let bands: Vec<_> = Band::rows(width, height).collect();
        let bands_at_once = (PIXELS_AT_ONCE / Band::height(width) / width).max(1);
        for batch in bands.chunks(bands_at_once as usize) {
            let converted: io::Result<Vec<T>> = batch
                .par_iter()
                .with_max_len(1)
                .map(|rows| convert((self.draw)(rows.clone())))
                .collect();
            converted?.into_iter().try_for_each(&mut take)?;
        }
        Ok(())
    }
}

/// Red, green and blue of these pixels, as they look on white.
pub fn on_white(pixels: &[u8]) -> Vec<u8> {
    let mut flattened = Vec::with_capacity(pixels.len() / CHANNELS * 3);
    for &[red, green, blue, alpha] in pixels.as_chunks().0 {
        flattened.extend([red, green, blue].map(|channel| {
            let ink = (u32::from(255 - channel) * u32::from(alpha) + 255 / 2) / 255;
            255 - ink as u8
        }));
    }
    flattened
}
