//! Painted density.

use std::sync::Arc;

use image::{GrayImage, Luma, RgbaImage};

use crate::geometry::{Point, Rect};

/// An image stretched over the canvas, as a density from 0 to 1.
#[derive(Clone, Debug)]
pub struct Mask {
    /// A maximum mipmap: the image, and then ever smaller ones that each hold the highest value
    /// of four pixels.
    peaks: Arc<[GrayImage]>,
    /// Mask pixels to a canvas pixel.
    scale: Point,
}

impl Mask {
    /// Density is brightness times alpha, or alpha alone if all that is visible is one colour.
    pub fn new(image: &RgbaImage, inverted: bool, canvas: Point) -> Self {
        let mut peaks = vec![density_image(image, inverted)];
        while let Some(finer) = peaks.last().filter(|level| level.len() > 1) {
            peaks.push(halved(finer));
        }
        let scale = Point::new(
            f64::from(image.width()) / canvas.x,
            f64::from(image.height()) / canvas.y,
        );
        Self {
            peaks: peaks.into(),
            scale,
        }
    }

    pub fn pixels(&self) -> &[u8] {
        &self.peaks[0]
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
        let (left, top) = self.pixel(area.min);
        let (right, bottom) = self.pixel(area.max);
        // The finest level at which the area lies within two by two pixels.
        let coarsest = self.peaks.len() - 1;
        let mut level = 0;
        while level < coarsest
            && ((right >> level) - (left >> level) > 1 || (bottom >> level) - (top >> level) > 1)
        {
            level += 1;
        }
        let columns = [left >> level, right >> level];
        let rows = [top >> level, bottom >> level];
        f64::from(highest(&self.peaks[level], columns, rows)) / 255.0
    }

    pub fn peak(&self) -> f64 {
        f64::from(self.peaks[self.peaks.len() - 1].get_pixel(0, 0)[0]) / 255.0
    }

    /// Whether the density is full everywhere.
    pub fn is_blank(&self) -> bool {
        self.peaks[0].iter().all(|&density| density == 255)
    }
}

fn density_image(image: &RgbaImage, inverted: bool) -> GrayImage {
    let by_alpha = is_silhouette(image);
    GrayImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0.map(u32::from);
        let brightness = if by_alpha {
            255
        } else {
            luma(red, green, blue)
        };
        let density = ((brightness * alpha + 127) / 255) as u8;
        Luma([if inverted { 255 - density } else { density }])
    })
}

/// Whether the image is one colour on transparency.
fn is_silhouette(image: &RgbaImage) -> bool {
    let visible = image.pixels().filter(|pixel| pixel[3] > 0);
    let mut colours = visible.map(|pixel| &pixel.0[..3]);
    let first = colours.next();
    image.pixels().any(|pixel| pixel[3] < 255) && colours.all(|colour| Some(colour) == first)
}

/// Brightness by the weights of ITU-R BT.601, rounded to the nearest.
fn luma(red: u32, green: u32, blue: u32) -> u32 {
    (299 * red + 587 * green + 114 * blue + 500) / 1000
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

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    fn densities(pixels: [[u8; 4]; 2], inverted: bool) -> [f64; 2] {
        let image = RgbaImage::from_fn(2, 1, |x, _| Rgba(pixels[x as usize]));
        let mask = Mask::new(&image, inverted, Point::new(100.0, 100.0));
        [10.0, 90.0].map(|x| mask.density(Point::new(x, 50.0)))
    }

    #[test]
    fn one_colour_on_transparency_is_read_by_alpha_and_the_rest_by_brightness() {
        assert_eq!(densities([[0, 0, 0, 255], [9, 9, 9, 0]], false), [1.0, 0.0]);
        assert_eq!(
            densities([[0, 0, 0, 255], [255, 255, 255, 51]], false),
            [0.0, 0.2]
        );
        assert_eq!(densities([[51, 51, 51, 255]; 2], true), [0.8, 0.8]);
    }
}
