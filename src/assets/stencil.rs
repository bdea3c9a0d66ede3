//! Reading an image as a mask or as a region.
//!
//! With no channel named, a single pixel can decide which is read. Seeds keep their layouts, so
//! where a few stray pixels decide it, the reading stands and a warning names the other channel.

use image::{GrayImage, Luma, Rgba, RgbaImage};

use super::channel::{Channel, Stencil};
use super::read::read_image;
use super::solid::trace_solid;
use crate::error::Result;
use crate::files::Reads;
use crate::geometry::{Mask, Point, Ring, trace_exactly};

/// Up to one pixel in this many may be a slip rather than part of the picture.
const PIXELS_PER_STRAY: usize = 100;
/// Exports and scaling often leave this many pixels along an edge partly transparent.
const FRINGE: u32 = 2;
/// A fringe takes at most one pixel in this many across the image.
const SIDE_PER_FRINGE: u32 = 32;
/// Levels, of 255, that an eye cannot tell apart.
const UNSEEN_LEVELS: u8 = 8;
/// The least level, of 255, that is inside a region.
const HALF: u8 = 128;
/// How far two aspect ratios may differ before a circle looks like an oval.
const UNSEEN_STRETCH: f64 = 1.02;

/// A stencil's pixels.
pub struct StencilImage<'a> {
    stencil: &'a Stencil,
    image: RgbaImage,
}

impl Stencil {
    pub fn read(&self, reads: &Reads) -> Result<StencilImage<'_>> {
        Ok(StencilImage {
            stencil: self,
            image: read_image(&reads.existing(&self.path)?, reads)?,
        })
    }
}

impl StencilImage<'_> {
    pub fn size(&self) -> Point {
        Point::new(self.image.width().into(), self.image.height().into())
    }

    /// As a mask: by brightness, or by alpha if it is one colour on transparency.
    pub fn densities(&self, warnings: &mut Vec<String>) -> GrayImage {
        let channel = self
            .stencil
            .channel
            .unwrap_or_else(|| self.channel_of_mask(warnings));
        GrayImage::from_fn(self.image.width(), self.image.height(), |x, y| {
            Luma([level(self.image[(x, y)], channel)])
        })
    }

    /// As a region, by its borders: by alpha if it has any transparency, and else by brightness.
    pub fn outline(&self, warnings: &mut Vec<String>) -> Vec<Ring> {
        let channel = self
            .stencil
            .channel
            .unwrap_or_else(|| self.channel_of_region(warnings));
        if channel == Channel::Alpha {
            return trace_solid(&self.image);
        }
        let pixels = self.image.as_chunks::<4>().0;
        let width = self.image.width() as usize;
        trace_exactly(&Mask::new(pixels, width, |&pixel| match channel {
            Channel::Brightness => is_light(Rgba(pixel)),
            _ => level(Rgba(pixel), channel) >= HALF,
        }))
    }

    /// Warns if stretching it over a canvas of this size distorts what it shows.
    pub fn check_proportions(&self, canvas: Point, warnings: &mut Vec<String>) {
        let own = self.size();
        // The image's size may have been rounded, by half a pixel each way.
        let tolerance = UNSEEN_STRETCH + 0.5 / own.x + 0.5 / own.y;
        let stretch = (canvas.x / canvas.y) / (own.x / own.y);
        if stretch.max(1.0 / stretch) > tolerance && !self.is_striped() {
            let message = format!(
                "at {} x {} pixels, it has other proportions than the canvas of {} x {}, so it is \
                 stretched out of shape; match them with --width and --height",
                own.x, own.y, canvas.x, canvas.y
            );
            self.warn(&message, warnings);
        }
    }

    fn channel_of_region(&self, warnings: &mut Vec<String>) -> Channel {
        if self.is_opaque() {
            return Channel::Brightness;
        }
        let solid = || self.image.pixels().filter(|pixel| pixel[3] >= HALF);
        let has_light = solid().any(|&pixel| is_light(pixel));
        let has_dark = solid().any(|&pixel| pixel[3] == u8::MAX && !is_light(pixel));
        if has_light && has_dark && self.has_only_strays_below(HALF) {
            self.warn_of_strays("transparent", Channel::Alpha, warnings);
        }
        Channel::Alpha
    }

    fn channel_of_mask(&self, warnings: &mut Vec<String>) -> Channel {
        if self.is_opaque() {
            return Channel::Brightness;
        }
        let visible = || self.image.pixels().filter(|pixel| pixel[3] > 0);
        let first = visible().next().map(|pixel| &pixel.0[..3]);
        let is_one_colour = visible().all(|pixel| Some(&pixel.0[..3]) == first);
        let looks_opaque = self.has_only_strays_below(u8::MAX - UNSEEN_LEVELS);
        // By brightness, this would allow nothing: no layout can have relied on that.
        let looks_black = visible().all(|&pixel| luma(pixel) <= UNSEEN_LEVELS);
        if looks_black && !looks_opaque {
            return Channel::Alpha;
        }
        // Both channels of a white image are the same.
        let is_one_grey = self
            .prevailing_luma()
            .is_some_and(|luma| luma < u8::MAX - UNSEEN_LEVELS);
        if is_one_colour {
            if is_one_grey && looks_opaque {
                self.warn_of_strays("transparent", Channel::Alpha, warnings);
            }
            return Channel::Alpha;
        }
        if is_one_grey && !looks_opaque {
            self.warn_of_strays("of another colour", Channel::Brightness, warnings);
        }
        Channel::Brightness
    }

    fn is_opaque(&self) -> bool {
        self.image.pixels().all(|pixel| pixel[3] == u8::MAX)
    }

    /// Whether the pixels with less than this alpha are on the fringe, or very few.
    fn has_only_strays_below(&self, alpha: u8) -> bool {
        let (width, height) = self.image.dimensions();
        // In a small image, the edge is part of the picture.
        let fringe = FRINGE.min(width.min(height) / SIDE_PER_FRINGE);
        let inner_columns = fringe..width - fringe;
        let inner_rows = fringe..height - fringe;
        let strays = self.image.enumerate_pixels().filter(|(x, y, pixel)| {
            pixel[3] < alpha && inner_columns.contains(x) && inner_rows.contains(y)
        });
        strays.count() * PIXELS_PER_STRAY <= self.image.pixels().len()
    }

    /// The brightness that all visible pixels but a few seem to have, if there is one.
    fn prevailing_luma(&self) -> Option<u8> {
        let mut counts = [0_usize; 256];
        for &pixel in self.image.pixels().filter(|pixel| pixel[3] > 0) {
            counts[usize::from(luma(pixel))] += 1;
        }
        let commonest = (0..=u8::MAX).max_by_key(|&luma| counts[usize::from(luma)])?;
        let others = (0..=u8::MAX).filter(|luma| luma.abs_diff(commonest) > UNSEEN_LEVELS);
        let strays: usize = others.map(|luma| counts[usize::from(luma)]).sum();
        (strays * PIXELS_PER_STRAY <= counts.iter().sum()).then_some(commonest)
    }

    /// Whether all its rows are alike, or all its columns, so that it has no shape to lose.
    fn is_striped(&self) -> bool {
        let pixels = || self.image.enumerate_pixels();
        pixels().all(|(x, _, pixel)| *pixel == self.image[(x, 0)])
            || pixels().all(|(_, y, pixel)| *pixel == self.image[(0, y)])
    }

    fn warn_of_strays(&self, how: &str, read: Channel, warnings: &mut Vec<String>) {
        let (read, other) = match read {
            Channel::Alpha => ("alpha", "brightness"),
            _ => ("brightness", "alpha"),
        };
        let message = format!(
            "it is read by its {read} only because a few pixels are {how}; \
             add `#{other}` to its name to ignore them, or `#{read}` if that is meant"
        );
        self.warn(&message, warnings);
    }

    /// Several layers may read one image.
    fn warn(&self, message: &str, warnings: &mut Vec<String>) {
        let warning = format!("{}: {message}", self.stencil.path.display());
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
}

fn level(pixel: Rgba<u8>, channel: Channel) -> u8 {
    let Rgba([red, green, blue, alpha]) = pixel;
    match channel {
        Channel::Alpha => alpha,
        Channel::Brightness => ((u32::from(luma(pixel)) * u32::from(alpha) + 127) / 255) as u8,
        Channel::Red => red,
        Channel::Green => green,
        Channel::Blue => blue,
    }
}

/// A mask's brightness: by the weights of ITU-R BT.601, rounded to the nearest.
fn luma(pixel: Rgba<u8>) -> u8 {
    let [red, green, blue, _] = pixel.0.map(u32::from);
    ((299 * red + 587 * green + 114 * blue + 500) / 1000) as u8
}

/// A region's brightness goes by the weights of ITU-R BT.709 instead, here in 256ths.
fn is_light(pixel: Rgba<u8>) -> bool {
    let [red, green, blue, alpha] = pixel.0.map(u32::from);
    (54 * red + 183 * green + 19 * blue) * alpha >= u32::from(HALF) * 256 * 255
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Rect;

    const ANY_CHANNEL: &Stencil = &Stencil {
        path: std::path::PathBuf::new(),
        channel: None,
    };

    fn halves(left: [u8; 4], right: [u8; 4]) -> StencilImage<'static> {
        StencilImage {
            stencil: ANY_CHANNEL,
            image: RgbaImage::from_fn(2, 1, |x, _| Rgba(if x == 0 { left } else { right })),
        }
    }

    #[test]
    fn a_region_is_read_by_alpha_if_there_is_any_and_else_by_white() {
        let region =
            |left, right| Rect::enclosing(halves(left, right).outline(&mut Vec::new()).concat());
        let left = Rect::new(Point::ZERO, Point::new(1.0, 1.0));
        assert_eq!(region([200, 200, 200, 255], [60, 60, 60, 255]), left);
        assert_eq!(region([0, 0, 0, 90], [255, 255, 255, 44]), left);
        assert!(region([255, 255, 255, 0], [0; 4]).is_empty());
    }

    #[test]
    fn a_mask_of_one_colour_on_transparency_is_read_by_alpha_and_the_rest_by_brightness() {
        let mask = |left, right| halves(left, right).densities(&mut Vec::new()).into_raw();
        assert_eq!(mask([90, 0, 0, 255], [9, 9, 9, 0]), [255, 0]);
        assert_eq!(mask([0, 0, 0, 255], [255, 255, 255, 51]), [0, 51]);
        assert_eq!(mask([51, 51, 51, 255], [51, 51, 51, 255]), [51, 51]);
    }
}
