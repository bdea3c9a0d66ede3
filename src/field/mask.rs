//! Painted density.

use std::sync::{Arc, OnceLock};

use image::{GrayImage, Luma, imageops};

use crate::geometry::{self, Point, Rect, Ring, trace_exactly};

/// An image stretched over the canvas, as a density from 0 to 1.
#[derive(Clone, Debug)]
pub struct Mask {
    /// A maximum mipmap: the image, and then ever smaller ones that each hold the highest value
    /// of four pixels.
    peaks: Arc<[GrayImage]>,
    /// The same for the inverted image, once it is needed.
    troughs: OnceLock<Arc<[GrayImage]>>,
    /// Mask pixels to a canvas pixel.
    scale: Point,
}

impl PartialEq for Mask {
    fn eq(&self, other: &Self) -> bool {
        self.scale == other.scale && self.peaks[0] == other.peaks[0]
    }
}

impl Mask {
    /// A level of 255 is full density, unless it is `inverted`.
    pub fn new(mut image: GrayImage, inverted: bool, canvas: Point) -> Self {
        if inverted {
            imageops::invert(&mut image);
        }
        let scale = Point::new(
            f64::from(image.width()) / canvas.x,
            f64::from(image.height()) / canvas.y,
        );
        Self {
            peaks: mipmap(image),
            troughs: OnceLock::new(),
            scale,
        }
    }

    pub fn pixels(&self) -> &[u8] {
        &self.peaks[0]
    }

    /// The longer side of one of its pixels, on the canvas.
    pub fn pixel_side(&self) -> f64 {
        self.scale.x.min(self.scale.y).recip()
    }

    fn pixel(&self, point: Point) -> (u32, u32) {
        let (width, height) = self.peaks[0].dimensions();
        (
            ((point.x * self.scale.x) as u32).min(width - 1),
            ((point.y * self.scale.y) as u32).min(height - 1),
        )
    }

    pub fn density(&self, point: Point) -> f64 {
        let (x, y) = self.pixel(point);
        f64::from(self.peaks[0].get_pixel(x, y)[0]) / 255.0
    }

    /// No density in `area` is higher than this.
    pub fn peak_in(&self, area: Rect) -> f64 {
        f64::from(self.highest_in(&self.peaks, area)) / 255.0
    }

    /// No density in `area` is lower than this.
    pub fn least_in(&self, area: Rect) -> f64 {
        let troughs = self.troughs.get_or_init(|| {
            let mut inverted = self.peaks[0].clone();
            imageops::invert(&mut inverted);
            mipmap(inverted)
        });
        f64::from(u8::MAX - self.highest_in(troughs, area)) / 255.0
    }

    fn highest_in(&self, mipmap: &[GrayImage], area: Rect) -> u8 {
        let (left, top) = self.pixel(area.min);
        let (right, bottom) = self.pixel(area.max);
        // The finest level at which the area lies within two by two pixels.
        let coarsest = mipmap.len() - 1;
        let mut level = 0;
        while level < coarsest
            && ((right >> level) - (left >> level) > 1 || (bottom >> level) - (top >> level) > 1)
        {
            level += 1;
        }
        let columns = [left >> level, right >> level];
        let rows = [top >> level, bottom >> level];
        highest(&mipmap[level], columns, rows)
    }

    pub fn peak(&self) -> f64 {
        f64::from(self.peaks[self.peaks.len() - 1].get_pixel(0, 0)[0]) / 255.0
    }

    /// The outline on the canvas of what is not black; none if nothing is.
    pub fn outline_unless_all(&self) -> Option<Vec<Ring>> {
        if !self.pixels().contains(&0) {
            return None;
        }
        let width = self.peaks[0].width() as usize;
        let mut rings = trace_exactly(&geometry::Mask::new(self.pixels(), width, |&density| {
            density > 0
        }));
        for point in rings.iter_mut().flatten() {
            *point = Point::new(point.x / self.scale.x, point.y / self.scale.y);
        }
        Some(rings)
    }

    /// Whether the density is full everywhere.
    pub fn is_blank(&self) -> bool {
        self.peaks[0].iter().all(|&density| density == 255)
    }
}

fn mipmap(image: GrayImage) -> Arc<[GrayImage]> {
    let mut levels = vec![image];
    while let Some(finer) = levels.last().filter(|level| level.len() > 1) {
        levels.push(halved(finer));
    }
    levels.into()
}

/// The next level of the mipmap.
fn halved(finer: &GrayImage) -> GrayImage {
    let (width, height) = finer.dimensions();
    GrayImage::from_fn(width.div_ceil(2), height.div_ceil(2), |x, y| {
        Luma([highest(finer, [2 * x, 2 * x + 1], [2 * y, 2 * y + 1])])
    })
}

fn highest(image: &GrayImage, columns: [u32; 2], rows: [u32; 2]) -> u8 {
    let pixels = rows
        .into_iter()
        .flat_map(|y| columns.map(|x| image.get_pixel_checked(x, y)));
    pixels.flatten().map(|pixel| pixel[0]).max().unwrap_or(0)
}
