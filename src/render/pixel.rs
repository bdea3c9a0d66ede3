//! Blending, by the "over" of Porter and Duff, "Compositing digital images" (1984).
//!
//! Pixels are stored with straight alpha, so that art can be copied exactly, and are mixed
//! premultiplied. Channels are widened and narrowed by explicit vector steps: left to the compiler,
//! that halves the speed of drawing.

use wide::bytemuck::cast;
use wide::{f32x4, i16x8, i32x4, i32x8, u8x16, u16x8};

use crate::colour::Tint;

/// Red, green, blue and straight alpha.
pub type Pixel = [u8; 4];

/// Premultiplied red, green, blue and alpha, each from 0 to 1.
pub type Paint = f32x4;

pub const TRANSPARENT: Pixel = [0; 4];

/// Alpha that rounds to nothing.
const FAINT: f32 = 0.5 / 255.0;
/// Alpha through which nothing shows.
const SOLID: f32 = 1.0 - FAINT / 4.0;

/// The pixel, premultiplied.
#[inline(always)]
pub fn paint(pixel: Pixel) -> Paint {
    // With 255 in place of alpha, one multiplication by alpha serves all four channels.
    const OPAQUE: u32 = u32::from_ne_bytes([0, 0, 0, 255]);
    let words = u16x8::from_u8x16_low(cast([u32::from_ne_bytes(pixel) | OPAQUE, 0, 0, 0]));
    let [channels, _]: [i32x4; 2] = cast(i32x8::from_u16x8(words));
    f32x4::from_i32x4(channels) * (f32::from(pixel[3]) * (1.0 / (255.0 * 255.0)))
}

/// What to multiply paint by to tint it.
pub fn tinting(Tint([red, green, blue]): Tint) -> Paint {
    paint([red, green, blue, 255])
}

/// Lays `over` on top of `pixel`.
#[inline(always)]
pub fn blend(pixel: &mut Pixel, over: Paint) {
    let alpha = over.as_array()[3];
    let straight = if alpha > SOLID {
        over
    } else if alpha >= FAINT {
        let mixed = over + paint(*pixel) * (1.0 - alpha);
        let alpha = mixed.as_array()[3];
        mixed / f32x4::from_array([alpha, alpha, alpha, 1.0])
    } else {
        return;
    };
    let words = i16x8::from_i32x8_saturate(cast([(straight * 255.0).fast_round_int(); 2]));
    *pixel = cast::<_, [Pixel; 4]>(u8x16::narrow_i16x8(words, words))[0];
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_pixel_is_unchanged_over_nothing_and_keeps_an_opaque_ground_opaque() {
        for (value, alpha) in (0..=255).flat_map(|value| (1..=255).map(move |alpha| (value, alpha)))
        {
            let pixel = [value, 255 - value, 255, alpha];
            let mut empty = TRANSPARENT;
            let mut opaque = [9, 99, 255, 255];
            blend(&mut empty, paint(pixel));
            blend(&mut opaque, paint(pixel));
            assert_eq!((empty, opaque[2], opaque[3]), (pixel, 255, 255));
        }
    }
}
