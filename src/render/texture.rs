//! Smooth drawing: art is box-filtered once to the size of a picture pixel, like one level of a
//! mipmap, and then sampled bilinearly.

use std::ops::Range;

use image::RgbaImage;
use wide::bytemuck::cast;
use wide::{f32x4, f32x8, i32x8, u16x8};

use super::Band;
use super::pixel::{Paint, Pixel, blend};
use super::resample::{Taps, averages, row};
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect, Transform};

/// Premultiplied, with 16 bits so that faint pixels keep their colour.
type Texel = [u16; 4];
const FULL: f32 = u16::MAX as f32;
/// How many pixels are sampled before they are blended.
const RUN: usize = 64;
/// Pixels whose positions are worked out at once.
const LANES: usize = 4;
/// With two texels to a box, a thin line weighs the same wherever it falls, and does not sparkle.
const TEXELS_PER_BOX: f64 = 2.0;

/// The visible part of some art, inside a transparent border. In its own coordinates, texels lie at
/// whole numbers.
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
    /// For drawing at a scale where `box_width` pixels of the art make one of the picture.
    pub fn new(art: &RgbaImage, box_width: f64) -> Result<Self> {
        let pitch = (box_width / TEXELS_PER_BOX).max(1.0);
        let [columns, rows] = visible(art);
        let (left, across) = texel_boxes(&columns, box_width, pitch);
        let (top, down) = texel_boxes(&rows, box_width, pitch);

        let mut texels = Vec::new();
        if texels.try_reserve_exact(across.len() * down.len()).is_err() {
            let (width, height) = art.dimensions();
            let what = format!("filtering a sprite of {width} x {height} pixels");
            return Err(Error::limit(what, "the free memory"));
        }
        for taps in &down {
            texels.extend(averages(art, &across, taps).map(texel));
        }
        let origin = Point::new(left, top);
        let size = Point::new(art.width().into(), art.height().into());
        Ok(Self {
            texels,
            width: across.len(),
            last: Point::new((across.len() - 1) as f64, (down.len() - 1) as f64),
            origin,
            pitch,
            edges: Rect::new(-origin / pitch, (size - origin) / pitch),
        })
    }

    /// Draws the art where `of_art` takes it.
    pub fn draw(&self, band: &mut Band, of_art: Transform, tinting: Paint) {
        let transform = Transform {
            origin: of_art.apply(self.origin),
            ..of_art.prescaled(self.pitch)
        };
        let magnification = transform.scale as f32;
        let Rect { min, max } = self.edges;
        let across = Axis::new(min.x, max.x, self.last.x, magnification);
        let down = Axis::new(min.y, max.y, self.last.y, magnification);
        let tinting = tinting / FULL;
        let rect = Rect::new(Point::ZERO, self.last);
        let mut samples = [[Paint::ZERO; LANES]; RUN / LANES];
        band.cover(rect, transform, |pixels, first, step| {
            let mut steps = f32x4::from_array([0.0, 1.0, 2.0, 3.0]);
            // Sampling has no branches and blending has several, so each is faster in its own loop.
            for run in pixels.chunks_mut(RUN) {
                for four in &mut samples[..run.len().div_ceil(LANES)] {
                    let (xs, rights) = across.split(steps * step.x as f32 + first.x as f32);
                    let (ys, lowers) = down.split(steps * step.y as f32 + first.y as f32);
                    for lane in 0..LANES {
                        let sample = self.sample(xs[lane], ys[lane], rights[lane], lowers[lane]);
                        four[lane] = sample * tinting;
                    }
                    steps += f32x4::splat(LANES as f32);
                }
                for (pixel, &sample) in run.iter_mut().zip(samples.as_flattened()) {
                    blend(pixel, sample);
                }
            }
        });
    }

    /// A texel, blended by these weights with those to its right and below it.
    #[inline(always)]
    fn sample(&self, x: u32, y: u32, right: f32, lower: f32) -> f32x4 {
        debug_assert!(f64::from(x) < self.last.x && f64::from(y) < self.last.y);
        let index = y as usize * self.width + x as usize;
        let above = self.pair_at(index);
        let below = self.pair_at(index + self.width);
        let [near, far]: [f32x4; 2] = cast(above + (below - above) * lower);
        near + (far - near) * right
    }

    /// The channels of a texel, and then those of the one to its right.
    #[inline(always)]
    fn pair_at(&self, index: usize) -> f32x8 {
        let pair: u16x8 = cast([self.texels[index], self.texels[index + 1]]);
        f32x8::from_i32x8(i32x8::from_u16x8(pair))
    }
}

/// Along one axis: where the first texel lies in the art, and the box of each.
fn texel_boxes(pixels: &Range<u32>, box_width: f64, pitch: f64) -> (f64, Vec<Taps>) {
    // The outermost texels must be transparent, so their boxes must miss the art.
    let border = if box_width > 1.0 { 2 } else { 1 };
    let first = f64::from(pixels.start) + (0.5 - f64::from(border)) * pitch;
    let count = (pixels.len() as f64 / pitch).ceil() as u32 + 2 * border;
    let centres = (0..count).map(|index| first + f64::from(index) * pitch);
    let boxes = centres.map(|centre| Taps::new(centre, box_width, pixels));
    (first, boxes.collect())
}

#[inline(always)]
fn texel(paint: Paint) -> Texel {
    let channels = (paint * FULL).fast_round_int().to_array();
    channels.map(|channel| channel.min(u16::MAX.into()) as u16)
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
        Self {
            near_edge: f32x4::splat(near_edge as f32),
            far_edge: f32x4::splat(far_edge as f32),
            end: f32x4::splat((last as f32).next_down()),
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
            // Art that reaches the edge of its image fades there over a pixel of the picture, not
            // over one of its own.
            at = (near_edge + (at - near_edge) * magnification)
                .fast_min(at.fast_max(near_edge + 0.5));
            at = (far_edge + (at - far_edge) * magnification).fast_max(at.fast_min(far_edge - 0.5));
        }
        let at = at.max(f32x4::ZERO).fast_min(end);
        let whole = at.fast_trunc_int();
        (cast(whole), (at - f32x4::from_i32x4(whole)).to_array())
    }
}

/// The columns and the rows that hold all that is visible.
fn visible(art: &RgbaImage) -> [Range<u32>; 2] {
    let (mut left, mut right) = (u32::MAX, 0);
    let (mut top, mut bottom) = (u32::MAX, 0);
    for y in 0..art.height() {
        let row = row(art, y as usize);
        if let Some(first) = row.iter().position(is_visible)
            && let Some(last) = row.iter().rposition(is_visible)
        {
            left = left.min(first as u32);
            right = right.max(last as u32 + 1);
            top = top.min(y);
            bottom = y + 1;
        }
    }
    [left.min(right)..right, top.min(bottom)..bottom]
}

fn is_visible(&[.., alpha]: &Pixel) -> bool {
    alpha > 0
}
