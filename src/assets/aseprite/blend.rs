//! Aseprite's blend modes, with its rounding.
//!
//! The colours are those of the W3C's "Compositing and Blending". How they mix with a backdrop
//! that is partly transparent is Aseprite's own.

use std::array;

use image::Rgba;

#[derive(Clone, Copy)]
pub enum Mode {
    Normal,
    /// Blends each channel of the backdrop with that of the source.
    Separable(fn(i32, i32) -> i32),
    /// Blends whole colours, whose channels run from 0 to 1.
    Whole(fn(Colour, Colour) -> Colour),
}

type Colour = [f64; 3];

impl Mode {
    /// In the order of their numbers in a file.
    pub const ALL: [Self; 19] = [
        Self::Normal,
        Self::Separable(multiply),
        Self::Separable(screen),
        Self::Separable(overlay),
        Self::Separable(i32::min),
        Self::Separable(i32::max),
        Self::Separable(dodge),
        Self::Separable(burn),
        Self::Separable(hard_light),
        Self::Separable(soft_light),
        Self::Separable(difference),
        Self::Separable(exclusion),
        Self::Whole(hue),
        Self::Whole(saturation),
        Self::Whole(colour),
        Self::Whole(luminosity),
        Self::Separable(addition),
        Self::Separable(subtraction),
        Self::Separable(divide),
    ];

    /// `source` at this opacity, over `backdrop`. All have straight alpha.
    pub fn blend(self, backdrop: Rgba<u8>, source: Rgba<u8>, opacity: u8) -> Rgba<u8> {
        let backdrop = backdrop.0.map(i32::from);
        let mut source = source.0.map(i32::from);
        source[3] = multiply(source[3], opacity.into());
        let mut result = over(backdrop, source);
        if let Some([red, green, blue]) = self.colour(backdrop, source) {
            let blended = over(backdrop, [red, green, blue, source[3]]);
            result = towards(result, blended, backdrop[3]);
            result = towards(result, blended, multiply(backdrop[3], source[3]));
        }
        Rgba(result.map(|level| level as u8))
    }

    /// None if it is the source's own.
    fn colour(self, backdrop: [i32; 4], source: [i32; 4]) -> Option<[i32; 3]> {
        match self {
            Self::Normal => None,
            Self::Separable(blend) => Some(array::from_fn(|at| blend(backdrop[at], source[at]))),
            Self::Whole(blend) => {
                let [backdrop, source] = [backdrop, source]
                    .map(|[red, green, blue, _]| [red, green, blue].map(fraction));
                Some(blend(backdrop, source).map(|channel| (255.0 * channel) as i32))
            }
        }
    }
}

/// The product of two levels, of which 255 is one.
pub fn multiply(a: i32, b: i32) -> i32 {
    let product = a * b + 128;
    (product + (product >> 8)) >> 8
}

fn fraction(level: i32) -> f64 {
    f64::from(level) / 255.0
}

fn over(backdrop: [i32; 4], source: [i32; 4]) -> [i32; 4] {
    if backdrop[3] == 0 {
        return source;
    }
    let alpha = source[3] + backdrop[3] - multiply(backdrop[3], source[3]);
    let [red, green, blue] =
        array::from_fn(|at| backdrop[at] + (source[at] - backdrop[at]) * source[3] / alpha);
    [red, green, blue, alpha]
}

fn towards(from: [i32; 4], to: [i32; 4], amount: i32) -> [i32; 4] {
    array::from_fn(|at| from[at] + multiply(to[at] - from[at], amount))
}

fn screen(backdrop: i32, source: i32) -> i32 {
    backdrop + source - multiply(backdrop, source)
}

fn overlay(backdrop: i32, source: i32) -> i32 {
    hard_light(source, backdrop)
}

fn dodge(backdrop: i32, source: i32) -> i32 {
    divide(backdrop, 255 - source)
}

fn burn(backdrop: i32, source: i32) -> i32 {
    255 - divide(255 - backdrop, source)
}

fn hard_light(backdrop: i32, source: i32) -> i32 {
    if source < 128 {
        multiply(backdrop, 2 * source)
    } else {
        screen(backdrop, 2 * source - 255)
    }
}

fn soft_light(backdrop: i32, source: i32) -> i32 {
    let (backdrop, source) = (fraction(backdrop), fraction(source));
    let lightest = if backdrop <= 0.25 {
        ((16.0 * backdrop - 12.0) * backdrop + 4.0) * backdrop
    } else {
        backdrop.sqrt()
    };
    let blended = if source <= 0.5 {
        backdrop - (1.0 - 2.0 * source) * backdrop * (1.0 - backdrop)
    } else {
        backdrop + (2.0 * source - 1.0) * (lightest - backdrop)
    };
    (blended * 255.0).round() as i32
}

fn difference(backdrop: i32, source: i32) -> i32 {
    (backdrop - source).abs()
}

fn exclusion(backdrop: i32, source: i32) -> i32 {
    backdrop + source - 2 * multiply(backdrop, source)
}

fn addition(backdrop: i32, source: i32) -> i32 {
    (backdrop + source).min(255)
}

fn subtraction(backdrop: i32, source: i32) -> i32 {
    (backdrop - source).max(0)
}

fn divide(backdrop: i32, source: i32) -> i32 {
    match backdrop {
        0 => 0,
        _ if backdrop >= source => 255,
        _ => (backdrop * 255 + source / 2) / source,
    }
}

fn hue(backdrop: Colour, source: Colour) -> Colour {
    with_luma(with_chroma(source, chroma(backdrop)), luma(backdrop))
}

fn saturation(backdrop: Colour, source: Colour) -> Colour {
    with_luma(with_chroma(backdrop, chroma(source)), luma(backdrop))
}

fn colour(backdrop: Colour, source: Colour) -> Colour {
    with_luma(source, luma(backdrop))
}

fn luminosity(backdrop: Colour, source: Colour) -> Colour {
    with_luma(backdrop, luma(source))
}

fn luma([red, green, blue]: Colour) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

/// The lowest channel and the highest.
fn extremes([red, green, blue]: Colour) -> (f64, f64) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn chroma(colour: Colour) -> f64 {
    let (low, high) = extremes(colour);
    high - low
}

/// A colour that would leave the gamut is drawn towards its grey.
fn with_luma(colour: Colour, wanted: f64) -> Colour {
    let shift = wanted - luma(colour);
    let mut colour = colour.map(|channel| channel + shift);
    let grey = luma(colour);
    let (low, high) = extremes(colour);
    if low < 0.0 {
        colour = colour.map(|channel| grey + (channel - grey) * grey / (grey - low));
    }
    if high > 1.0 {
        colour = colour.map(|channel| grey + (channel - grey) * (1.0 - grey) / (high - grey));
    }
    colour
}

/// Where the two lowest channels tie, Aseprite's exports leave one of them as it was.
fn with_chroma(colour: Colour, wanted: f64) -> Colour {
    let (low, high) = extremes(colour);
    let mut result = [0.0; 3];
    if low < high {
        result = colour.map(|channel| (channel - low) * wanted / (high - low));
    }
    if let Some(tied) = colour.windows(2).position(|pair| pair == [low, low]) {
        result[tied] = low;
    }
    result
}
