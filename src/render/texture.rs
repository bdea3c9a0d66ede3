//! Smooth drawing: art is averaged once over boxes the size of a picture pixel, and then interpolated.

use std::ops::Range;

use image::RgbaImage;
use wide::bytemuck::cast;
use wide::{f32x4, f32x8, i32x8, u16x8};

use super::Band;
use super::pixel::{blend, tinting};
use super::resample::{Taps, averages, row};
use crate::colour::Tint;
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect, Transform};

/// Premultiplied, with 16 bits so that faint pixels keep their colour.
type Texel = [u16; 4];
const FULL: f32 = u16::MAX as f32;

/// The visible part of some art, inside a transparent border. In its own coordinates, texels lie at whole numbers.
pub struct Texture {
    texels: Vec<Texel>,
    width: usize,
    /// The last texel.
    last: Point,
    /// Where the first texel lies in the art.
    origin: Point,
    /// Pixels of the art from one texel to the next.
    pitch: f64,
    /// The edges of the whole art.
    edges: Rect,
}

impl Texture {
    /// For drawing at a scale where `blur` pixels of the art make one of the picture.
    pub fn new(art: &RgbaImage, blur: f64) -> Result<Self> {
        // With two texels to a box, a thin line weighs the same wherever it falls, so it does not sparkle.
        let pitch = (blur / 2.0).max(1.0);
        let border = if blur > 1.0 { 2 } else { 1 };
        let axis = |pixels: &Range<u32>| {
            let first = f64::from(pixels.start) + (0.5 - f64::from(border)) * pitch;
            let count = (pixels.len() as f64 / pitch).ceil() as u32 + 2 * border;
            (first, (0..count).map(|index| Taps::new(first + f64::from(index) * pitch, blur, pixels)).collect())
        };
        let [(left, across), (top, down)]: [(f64, Vec<Taps>); 2] = visible(art).each_ref().map(axis);

        let mut texels = Vec::new();
        texels.try_reserve_exact(across.len() * down.len()).map_err(|_| {
            Error::limit(format!("filtering a sprite of {} x {} pixels", art.width(), art.height()), "the free memory")
        })?;
        for taps in &down {
            let row = averages(art, &across, taps).map(|paint| (paint * FULL).fast_round_int().to_array());
            texels.extend(row.map(|texel| texel.map(|channel| channel.min(u16::MAX.into()) as u16)));
        }
        let (origin, size) = (Point::new(left, top), Point::new(art.width().into(), art.height().into()));
        let last = Point::new((across.len() - 1) as f64, (down.len() - 1) as f64);
        let edges = Rect::new(-origin / pitch, (size - origin) / pitch);
        Ok(Self { texels, width: across.len(), last, origin, pitch, edges })
    }

    /// Draws the art where `transform` takes it.
    #[inline(never)] // the loop needs every register
    pub fn draw(&self, band: &mut Band, transform: Transform, tint: Tint) {
        let transform = Transform {
            x_axis: transform.x_axis * self.pitch,
            y_axis: transform.y_axis * self.pitch,
            origin: transform.apply(self.origin),
            scale: transform.scale * self.pitch,
        };
        let lanes = |point: Point| f32x4::new([point.x as f32, point.y as f32, 0.0, 0.0]);
        let (near, far) = (lanes(self.edges.min), lanes(self.edges.max));
        let end = lanes(self.last.map(|last| f64::from((last as f32).next_down())));
        let magnification = transform.scale as f32;
        let tinting = tinting(tint) / FULL;
        band.cover(Rect::new(Point::ZERO, self.last), transform, |pixels, first, step| {
            let (first, step, mut steps) = (lanes(first), lanes(step), f32x4::ZERO);
            for pixel in pixels {
                let mut at = first + step * steps;
                steps += f32x4::ONE;
                if magnification > 1.0 {
                    // Art that reaches the edge of its image fades there over a pixel of the picture, not of its own.
                    at = (near + (at - near) * magnification).fast_min(at.fast_max(near + 0.5));
                    at = (far + (at - far) * magnification).fast_max(at.fast_min(far - 0.5));
                }
                if let Some(sample) = self.sample(at.fast_max(f32x4::ZERO).fast_min(end)) {
                    blend(pixel, sample * tinting);
                }
            }
        });
    }

    /// The blend of the four texels around `at`; none if they are all transparent.
    #[inline(always)]
    fn sample(&self, at: f32x4) -> Option<f32x4> {
        let whole = at.fast_trunc_int();
        let [x, y, ..] = whole.to_array().map(|index| index as u32 as usize);
        let index = y * self.width + x;
        let pair = |index: usize| Some(cast::<[Texel; 2], u16x8>(*self.texels.get(index..)?.first_chunk()?));
        let (upper, lower) = (pair(index)?, pair(index + self.width)?);
        if upper | lower == u16x8::ZERO {
            return None;
        }
        let [across, down, ..] = (at - f32x4::from_i32x4(whole)).to_array();
        let (upper, lower) = (widen(upper), widen(lower));
        let [left, right]: [f32x4; 2] = cast(upper + (lower - upper) * down);
        Some(left + (right - left) * across)
    }
}

#[inline(always)]
fn widen(pair: u16x8) -> f32x8 {
    f32x8::from_i32x8(i32x8::from_u16x8(pair))
}

/// The columns and the rows that hold all that is visible.
fn visible(art: &RgbaImage) -> [Range<u32>; 2] {
    let (mut left, mut right, mut top, mut bottom) = (u32::MAX, 0, u32::MAX, 0);
    for y in 0..art.height() {
        let (row, shows) = (row(art, y as usize), |pixel: &[u8; 4]| pixel[3] > 0);
        if let (Some(first), Some(last)) = (row.iter().position(shows), row.iter().rposition(shows)) {
            (left, right, top, bottom) = (left.min(first as u32), right.max(last as u32 + 1), top.min(y), y + 1);
        }
    }
    [left.min(right)..right, top.min(bottom)..bottom]
}
