//! Smooth drawing: art is averaged once over boxes the size of a picture pixel, and then interpolated.

use std::ops::Range;

use image::RgbaImage;
use wide::bytemuck::cast;
use wide::{f32x4, f32x8, i32x8, u16x8};

use super::Band;
use super::pixel::{Paint, blend, tinting};
use super::resample::{Taps, averages, row};
use crate::colour::Tint;
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect, Transform};

/// Premultiplied, with 16 bits so that faint pixels keep their colour.
type Texel = [u16; 4];
const FULL: f32 = u16::MAX as f32;
/// How many pixels are sampled before they are blended.
const RUN: usize = 64;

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
            (
                first,
                (0..count)
                    .map(|index| Taps::new(first + f64::from(index) * pitch, blur, pixels))
                    .collect(),
            )
        };
        let [(left, across), (top, down)]: [(f64, Vec<Taps>); 2] =
            visible(art).each_ref().map(axis);

        let mut texels = Vec::new();
        texels
            .try_reserve_exact(across.len() * down.len())
            .map_err(|_| {
                Error::limit(
                    format!(
                        "filtering a sprite of {} x {} pixels",
                        art.width(),
                        art.height()
                    ),
                    "the free memory",
                )
            })?;
        for taps in &down {
            let row = averages(art, &across, taps)
                .map(|paint| (paint * FULL).fast_round_int().to_array());
            texels
                .extend(row.map(|texel| texel.map(|channel| channel.min(u16::MAX.into()) as u16)));
        }
        let (origin, size) = (
            Point::new(left, top),
            Point::new(art.width().into(), art.height().into()),
        );
        let last = Point::new((across.len() - 1) as f64, (down.len() - 1) as f64);
        let edges = Rect::new(-origin / pitch, (size - origin) / pitch);
        Ok(Self {
            texels,
            width: across.len(),
            last,
            origin,
            pitch,
            edges,
        })
    }

    /// Draws the art where `transform` takes it.
    pub fn draw(&self, band: &mut Band, transform: Transform, tint: Tint) {
        let transform = Transform {
            x_axis: transform.x_axis * self.pitch,
            y_axis: transform.y_axis * self.pitch,
            origin: transform.apply(self.origin),
            scale: transform.scale * self.pitch,
        };
        let magnification = transform.scale as f32;
        let across = Axis::new(
            self.edges.min.x,
            self.edges.max.x,
            self.last.x,
            magnification,
        );
        let down = Axis::new(
            self.edges.min.y,
            self.edges.max.y,
            self.last.y,
            magnification,
        );
        let tinting = tinting(tint) / FULL;
        let mut samples = [[Paint::ZERO; 4]; RUN / 4];
        band.cover(
            Rect::new(Point::ZERO, self.last),
            transform,
            |pixels, first, step| {
                let mut steps = f32x4::from_array([0.0, 1.0, 2.0, 3.0]);
                // Sampling has no branches and blending has several, so each goes faster in a loop of its own.
                for run in pixels.chunks_mut(RUN) {
                    for four in &mut samples[..run.len().div_ceil(4)] {
                        let (xs, rights) = across.split(steps * step.x as f32 + first.x as f32);
                        let (ys, lowers) = down.split(steps * step.y as f32 + first.y as f32);
                        for lane in 0..4 {
                            four[lane] =
                                self.sample(xs[lane], ys[lane], rights[lane], lowers[lane])
                                    * tinting;
                        }
                        steps += f32x4::splat(4.0);
                    }
                    run.iter_mut()
                        .zip(samples.as_flattened())
                        .for_each(|(pixel, &sample)| blend(pixel, sample));
                }
            },
        );
    }

    /// A texel, blended by these shares with those to its right and below it.
    #[inline(always)]
    fn sample(&self, x: u32, y: u32, right: f32, lower: f32) -> f32x4 {
        let index = y as usize * self.width + x as usize;
        let pair = |index: usize| widen(cast([self.texels[index], self.texels[index + 1]]));
        let (above, below) = (pair(index), pair(index + self.width));
        let [near, far]: [f32x4; 2] = cast(above + (below - above) * lower);
        near + (far - near) * right
    }
}

/// Finds texels along one side of a texture, for four pixels at once.
struct Axis {
    near_edge: f32x4,
    far_edge: f32x4,
    /// Just short of the last texel, which has no neighbour to blend with.
    end: f32x4,
    magnification: f32,
}

impl Axis {
    fn new(near_edge: f64, far_edge: f64, last: f64, magnification: f32) -> Self {
        let [near_edge, far_edge, end] =
            [near_edge as f32, far_edge as f32, (last as f32).next_down()].map(f32x4::splat);
        Self {
            near_edge,
            far_edge,
            end,
            magnification,
        }
    }

    /// The texel before each position, and how far it is from there to the next.
    #[inline(always)]
    fn split(&self, mut at: f32x4) -> ([u32; 4], [f32; 4]) {
        let Self {
            near_edge,
            far_edge,
            end,
            magnification,
        } = *self;
        if magnification > 1.0 {
            // Art that reaches the edge of its image fades there over a pixel of the picture, not one of its own.
            at = (near_edge + (at - near_edge) * magnification)
                .fast_min(at.fast_max(near_edge + 0.5));
            at = (far_edge + (at - far_edge) * magnification).fast_max(at.fast_min(far_edge - 0.5));
        }
        let at = at.max(f32x4::ZERO).fast_min(end);
        let whole = at.fast_trunc_int();
        (cast(whole), (at - f32x4::from_i32x4(whole)).to_array())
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
        if let (Some(first), Some(last)) = (row.iter().position(shows), row.iter().rposition(shows))
        {
            (left, right, top, bottom) = (
                left.min(first as u32),
                right.max(last as u32 + 1),
                top.min(y),
                y + 1,
            );
        }
    }
    [left.min(right)..right, top.min(bottom)..bottom]
}
