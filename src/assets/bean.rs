//! The built-in sprite: a glossy kidney bean, drawn at any resolution.
//!
//! It is modelled on a square from -1 to 1. Colliders are fitted to its alpha, so only portable
//! arithmetic is used. The numbers in the shape and the shading were chosen by eye.

use image::{Rgba, RgbaImage};

use crate::colour::Tint;

/// The side of the sprite. The bean lies inside the circle that touches this square.
pub const SIZE: u32 = 20;

/// The coats that beans wear unless tints are given.
pub const COATS: [Tint; 8] = [
    Tint([0xb8, 0x2a, 0x30]), // kidney
    Tint([0x84, 0x20, 0x34]), // adzuki
    Tint([0xdc, 0x6a, 0x32]), // baked
    Tint([0xec, 0xb6, 0x50]), // canary
    Tint([0xf4, 0xe2, 0xba]), // butter
    Tint([0x88, 0xb2, 0x48]), // flageolet
    Tint([0x9c, 0x5e, 0x38]), // brown
    Tint([0x4e, 0x38, 0x56]), // black
];

const EYE: Vector = [0.98, 0.94, 0.84];
const GLOSS: Vector = [1.0, 0.98, 0.95];

/// A colour from 0 to 1, or a direction with z toward the viewer.
type Vector = [f64; 3];

/// Of the finite differences that give the slope.
const STEP: f64 = 1e-4;

/// The bean on a square of `side` pixels, with straight alpha.
pub fn draw(coat: Tint, side: u32) -> RgbaImage {
    let coat = coat.0.map(|channel| f64::from(channel) / 255.0);
    paint(side, |normal, x, y| shade(coat, normal, x, y))
}

/// Its alpha alone, on black.
pub fn silhouette(side: u32) -> RgbaImage {
    paint(side, |_, _, _| [0.0; 3])
}

/// `colour` gets the normal and the point.
fn paint(side: u32, colour: impl Fn(Vector, f64, f64) -> Vector) -> RgbaImage {
    let pixel = 2.0 / f64::from(side);
    let coordinate = |index: u32| (f64::from(index) + 0.5) * pixel - 1.0;
    let sections = (0..side)
        .map(coordinate)
        .map(|x| [x, x + STEP].map(Section::at));
    let sections: Vec<_> = sections.collect();
    RgbaImage::from_fn(side, side, |column, row| {
        let [x, y] = [column, row].map(coordinate);
        let [here, next] = sections[column as usize];
        let depth = here.depth(y);
        let slope = [
            (depth - next.depth(y)) / STEP,
            (depth - here.depth(y + STEP)) / STEP,
        ];
        // The distance to the outline, to first order.
        let inside = depth / (slope[0] * slope[0] + slope[1] * slope[1]).sqrt();
        let alpha = (0.5 + inside / pixel).min(1.0);
        if alpha <= 0.0 {
            return Rgba([0; 4]);
        }
        let normal = unit([slope[0] * 0.27, slope[1] * 0.27, depth.max(0.0).sqrt()]);
        let [red, green, blue] = colour(normal, x, y);
        Rgba([red, green, blue, alpha].map(|channel| (channel * 255.0 + 0.5) as u8))
    })
}

/// An upright cut through the bean, which is an oval, bent and dented.
#[derive(Clone, Copy)]
struct Section {
    spine: f64,
    half_height: f64,
    depth_at_spine: f64,
}

impl Section {
    fn at(x: f64) -> Self {
        let dent = libm::exp(-6.0 * x * x);
        let along = x * x / (0.97 * 0.97);
        Self {
            spine: 0.07 - 0.17 * x * x + 0.085 * dent,
            half_height: 0.62 - 0.1 * dent + 0.04 * x,
            depth_at_spine: 1.0 - along * (0.5 + 0.5 * along),
        }
    }

    /// One at the bean's centre, zero on its outline and negative outside.
    fn depth(self, y: f64) -> f64 {
        let across = (y - self.spine) / self.half_height;
        self.depth_at_spine - across * across
    }
}

fn shade(coat: Vector, normal: Vector, x: f64, y: f64) -> Vector {
    let facing = |light: Vector| dot(normal, unit(light));
    // Shadows are deeper and warmer than the coat; grey ones look dirty.
    let warmth = [1.06, 0.97, 0.85];
    let shadow =
        [0, 1, 2].map(|channel| coat[channel] * (0.22 + 0.42 * coat[channel]) * warmth[channel]);
    let lit = mix(shadow, coat, ease(-0.25, 1.05, facing([-0.35, -0.5, 0.8])));

    // Light that the ground throws back.
    let bounce = 0.42 * ease(0.62, 1.0, facing([0.3, 0.9, 0.22]));
    let colour = [0, 1, 2].map(|channel| lit[channel] + (0.55 * coat[channel] + 0.08) * bounce);

    // The eye: a pale oval in the dent, with a dark rim.
    let along = (x + 0.01) / 0.16;
    let across = (y + 0.3 + 0.6 * x * x) / 0.05;
    let from_eye = (along * along + across * across).sqrt();
    let colour = mix(
        colour,
        shadow.map(|channel| channel * 0.85),
        0.7 * ease(2.2, 0.8, from_eye),
    );
    let colour = mix(colour, EYE, ease(1.0, 0.75, from_eye));

    // A broad sheen, and a sharp highlight in it.
    let mirror = facing([-0.26, -0.2, 0.9]);
    let sheen = ease(0.82, 1.0, mirror);
    mix(
        colour,
        GLOSS,
        0.16 * sheen * sheen + 0.66 * ease(0.974, 0.994, mirror),
    )
}

/// Rises smoothly from zero at `from` to one at `to`.
fn ease(from: f64, to: f64, value: f64) -> f64 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

fn mix(from: Vector, to: Vector, share: f64) -> Vector {
    [0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn unit(vector: Vector) -> Vector {
    let length = dot(vector, vector).sqrt();
    vector.map(|value| value / length)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Point;

    #[test]
    fn the_bean_is_plump_and_wholly_inside_its_circle() {
        let bean = draw(COATS[0], 200);
        let visible: Vec<_> = bean
            .enumerate_pixels()
            .filter(|(_, _, pixel)| pixel[3] > 0)
            .collect();
        let reach = |x: u32, y: u32| Point::new(f64::from(x) - 99.5, f64::from(y) - 99.5).length();
        assert!(visible.iter().all(|&(x, y, _)| reach(x, y) < 99.5));
        assert!(visible.len() as f64 > 0.55 * std::f64::consts::PI * 100.0 * 100.0);
    }

    #[test]
    fn every_coat_has_the_same_soft_outline() {
        let alphas = |coat| {
            draw(coat, SIZE)
                .pixels()
                .map(|pixel| pixel[3])
                .collect::<Vec<_>>()
        };
        let pale = alphas(Tint::NONE);
        assert!(pale.iter().any(|alpha| (64..192).contains(alpha)));
        assert!(COATS.iter().all(|&coat| alphas(coat) == pale));
    }
}
