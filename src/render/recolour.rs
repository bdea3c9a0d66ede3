//! Replacing colours in art, so that its shading and its smooth edges follow.
//!
//! A shade of a colour is that colour mixed with black and white, and gets the same mix of the new
//! one. A pixel on an edge is a mix of the colours on either side, and changes as those do.

use image::RgbaImage;
use rayon::prelude::*;
use wide::f32x4;

use super::pixel::Pixel;
use crate::colour::Tint;
use crate::layout::Swap;

/// Red, green and blue from 0 to 1, and a zero.
type Rgb = f32x4;

/// Likeness is whole up to the first value, and gone at the second.
type Falloff = [f32; 2];
/// The tangent of the angle between two hues: 10 and 22 degrees.
const HUE: Falloff = [0.18, 0.4];
/// How many times as vivid as a colour its shades may be.
const VIVIDNESS: Falloff = [1.3, 1.9];
/// Of a grey, which has no hue: the distance across the grey axis, and that along it.
const GREY_CAST: Falloff = [0.03, 0.09];
const GREY_LIGHTNESS: Falloff = [0.2, 0.65];
/// A colour nearer to the grey axis than this is a grey.
const LEAST_CHROMA: f32 = 0.05;
/// Keeps the nearness of a colour to itself finite.
const LEAST_SQUARED_DISTANCE: f32 = 1e-6;

/// Colours nearer than this are one colour with noise.
const NOISE: f32 = 0.03;
/// Colours nearer than this make no edge.
const LEAST_CONTRAST: f32 = 0.15;
/// The fraction of an edge's contrast by which a pixel may miss the mixes of its sides.
const EDGE_TOLERANCE: f32 = 0.06;
/// How much contrast a pair of sides must have to make up for a miss.
const MISS_PENALTY: f32 = 4.0;
/// The sides of an edge are looked for this far from a pixel, and opposite.
const SIDES: [[i32; 2]; 8] = [
    [1, 0],
    [0, 1],
    [1, 1],
    [1, -1],
    [2, 0],
    [0, 2],
    [2, 2],
    [2, -2],
];

/// Swaps of colours that are made all at once, so that two colours can change places.
pub struct Recolouring(Vec<Shift>);

struct Shift {
    old: Rgb,
    /// From the old colour to the new.
    by: Rgb,
}

impl Recolouring {
    pub fn new(swaps: &[Swap]) -> Self {
        let shifts = swaps.iter().map(|swap| Shift {
            old: rgb(swap.old.0),
            by: rgb(swap.new.0) - rgb(swap.old.0),
        });
        Self(shifts.collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What a flat colour becomes.
    pub fn colour(&self, colour: [u8; 3]) -> [u8; 3] {
        if self.is_empty() {
            return colour;
        }
        bytes(rgb(colour) + self.change(rgb(colour)))
    }

    /// What a tint becomes. None stays none.
    pub fn tint(&self, tint: Tint) -> Tint {
        if tint == Tint::NONE {
            tint
        } else {
            Tint(self.colour(tint.0))
        }
    }

    /// The art in its new colours, with the same alpha.
    pub fn image(&self, art: RgbaImage) -> RgbaImage {
        if self.is_empty() || art.is_empty() {
            return art;
        }
        let mut result = art.clone();
        let pixels: &mut [Pixel] = result.as_chunks_mut().0;
        let rows = pixels.par_chunks_mut(art.width() as usize).enumerate();
        rows.for_each(|(y, row)| {
            for (x, pixel) in row.iter_mut().enumerate() {
                let around =
                    |[right, down]: [i32; 2]| visible(&art, x as i32 + right, y as i32 + down);
                if let Some(own) = around([0, 0]) {
                    pixel[..3].copy_from_slice(&bytes(own + self.change_among(own, around)));
                }
            }
        });
        result
    }

    /// What is added to a flat colour. Of several old colours, the nearest has its way.
    fn change(&self, colour: Rgb) -> Rgb {
        let mut change = Rgb::ZERO;
        let mut total = f32::MIN_POSITIVE;
        for shift in &self.0 {
            let share = share_of(shift.old, colour);
            let squared = dot(colour - shift.old, colour - shift.old) + LEAST_SQUARED_DISTANCE;
            let say = share / (squared * squared);
            change += shift.by * (share * say);
            total += say;
        }
        change / total
    }

    /// What is added to a pixel, whose visible neighbours `around` gives by their offsets.
    fn change_among(&self, own: Rgb, around: impl Fn([i32; 2]) -> Option<Rgb>) -> Rgb {
        let is_alike = |offset| around(offset).is_some_and(|other| length(other - own) < NOISE);
        let mut corners = [[1, 1], [1, -1], [-1, 1], [-1, -1]].into_iter();
        if corners.any(|[x, y]| is_alike([x, 0]) && is_alike([0, y]) && is_alike([x, y])) {
            return self.change(own);
        }
        let mut best: Option<Mix> = None;
        let mut consider = |from: Rgb, to: Rgb| {
            if let Some(mix) = Mix::of(own, from, to)
                && best.as_ref().is_none_or(|best| mix.merit > best.merit)
            {
                best = Some(mix);
            }
        };
        for [x, y] in SIDES {
            let Some((before, after)) = around([-x, -y]).zip(around([x, y])) else {
                continue;
            };
            consider(before, after);
            // A hairline on an even ground shows its own colour nowhere.
            if length(after - before) < NOISE && length(own - before) > NOISE {
                for shift in &self.0 {
                    consider(before, shift.old);
                }
            }
        }
        match best {
            Some(mix) => self.change(mix.from) * (1.0 - mix.part) + self.change(mix.to) * mix.part,
            None => self.change(own),
        }
    }
}

/// Whether some of `art` has this colour, or nearly.
pub fn has_colour(art: &RgbaImage, colour: Tint) -> bool {
    const ENOUGH: f32 = 0.25;
    let colour = rgb(colour.0);
    let mut visible = art.pixels().filter(|pixel| pixel[3] > 0);
    visible.any(|pixel| share_of(colour, rgb([pixel[0], pixel[1], pixel[2]])) > ENOUGH)
}

/// A colour as a mix of two others.
struct Mix {
    from: Rgb,
    to: Rgb,
    /// How much of it is `to`.
    part: f32,
    /// High for sides that are far apart, and so pure, and that explain the colour well.
    merit: f32,
}

impl Mix {
    fn of(colour: Rgb, from: Rgb, to: Rgb) -> Option<Self> {
        let contrast = length(to - from);
        if contrast < LEAST_CONTRAST {
            return None;
        }
        let part = (dot(colour - from, to - from) / (contrast * contrast)).clamp(0.0, 1.0);
        let miss = length(from + (to - from) * part - colour);
        (miss < NOISE + EDGE_TOLERANCE * contrast).then_some(Self {
            from,
            to,
            part,
            merit: contrast - MISS_PENALTY * miss,
        })
    }
}

/// How much of `colour` is `old`, where the rest is black and white. Zero for another hue.
fn share_of(old: Rgb, colour: Rgb) -> f32 {
    let old_chroma = chroma(old);
    let own_chroma = chroma(colour);
    let vividness = length(old_chroma);
    if vividness < LEAST_CHROMA {
        let cast = own_chroma - old_chroma;
        let lightness = length(colour - old - cast);
        return likeness(length(cast), GREY_CAST) * likeness(lightness, GREY_LIGHTNESS);
    }
    let share = dot(own_chroma, old_chroma) / (vividness * vividness);
    if share <= 0.0 {
        return 0.0;
    }
    let off_hue = length(own_chroma - old_chroma * share) / (share * vividness);
    share * likeness(off_hue, HUE) * likeness(share, VIVIDNESS)
}

fn likeness(distance: f32, [whole, gone]: Falloff) -> f32 {
    ((gone - distance) / (gone - whole)).clamp(0.0, 1.0)
}

/// A colour less the grey of its lightness.
fn chroma(colour: Rgb) -> Rgb {
    const WHITE: Rgb = Rgb::from_array([1.0, 1.0, 1.0, 0.0]);
    colour - WHITE * (dot(colour, WHITE) / 3.0)
}

fn visible(art: &RgbaImage, x: i32, y: i32) -> Option<Rgb> {
    let [red, green, blue, alpha] = art.get_pixel_checked(x as u32, y as u32)?.0;
    (alpha > 0).then(|| rgb([red, green, blue]))
}

fn rgb([red, green, blue]: [u8; 3]) -> Rgb {
    Rgb::from_array([red, green, blue, 0].map(f32::from)) / 255.0
}

fn bytes(colour: Rgb) -> [u8; 3] {
    let [red, green, blue, _] = (colour * 255.0 + 0.5).to_array();
    [red as u8, green as u8, blue as u8]
}

/// Summed in one order, so that every system gives the same pixels.
fn dot(a: Rgb, b: Rgb) -> f32 {
    let [red, green, blue, _] = (a * b).to_array();
    red + green + blue
}

fn length(colour: Rgb) -> f32 {
    dot(colour, colour).sqrt()
}
