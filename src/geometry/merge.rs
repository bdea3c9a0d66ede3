//! The union of shapes, so that those that touch have no edge between them.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::simplify::Simplify;
use i_overlay::i_float::int::point::IntPoint;

use super::{Collider, Point, Ring, direction, signed_area};

/// The union is worked out in whole numbers of this many to a pixel, which makes it the same everywhere.
const UNITS: f64 = 1000.0;
/// How far inside a true arc its chords may run, in pixels.
const SAG: f64 = 0.01;

type Contour = Vec<IntPoint<i64>>;

/// The outline of the shapes repeated at each shift. Its rings have the inside to their right on screen.
pub fn merge(colliders: &[Collider], shifts: &[Point]) -> Vec<Ring> {
    unite(colliders, shifts).into_iter().flatten().collect()
}

/// The separate pieces of the shapes' union, each as its outer ring and then its holes.
pub fn islands(colliders: &[Collider]) -> Vec<Vec<Ring>> {
    unite(colliders, &[Point::ZERO])
}

fn unite(colliders: &[Collider], shifts: &[Point]) -> Vec<Vec<Ring>> {
    let whole = |point: Point| {
        IntPoint::new(
            (point.x * UNITS).round() as i64,
            (point.y * UNITS).round() as i64,
        )
    };
    let mut contours: Vec<Contour> = Vec::new();
    for rings in colliders.iter().map(polygon) {
        for &shift in shifts {
            let own: Vec<Contour> = rings
                .iter()
                .map(|ring| ring.iter().map(|&p| whole(p + shift)).collect())
                .collect();
            // This gives outer rings one direction and holes the other, which the non-zero rule then adds up.
            contours.extend(
                own.simplify(FillRule::EvenOdd, Default::default())
                    .into_iter()
                    .flatten(),
            );
        }
    }
    let ring = |(index, contour): (usize, &Contour)| {
        let mut ring: Ring = contour
            .iter()
            .map(|p| Point::new(p.x as f64, p.y as f64) / UNITS)
            .collect();
        if (signed_area(&ring) > 0.0) != (index == 0) {
            ring.reverse();
        }
        ring
    };
    let islands = contours.simplify(FillRule::NonZero, Default::default());
    islands
        .iter()
        .map(|island| island.iter().enumerate().map(ring).collect())
        .collect()
}

fn polygon(collider: &Collider) -> Vec<Ring> {
    let (a, b, radius) = match *collider {
        Collider::Circle { center, radius } => (center, center, radius),
        Collider::Capsule { a, b, radius } => (a, b, radius),
        _ => return collider.rings(),
    };
    let side = if a == b {
        Point::new(radius, 0.0)
    } else {
        (b - a).unit().perpendicular() * radius
    };
    let chords = (std::f64::consts::PI * (radius / (8.0 * SAG)).sqrt())
        .ceil()
        .clamp(4.0, 4096.0) as u32;
    let cap = |end: Point, side: Point| {
        (0..=chords).map(move |step| {
            end + side.turned(direction(180.0 * f64::from(step) / f64::from(chords)))
        })
    };
    vec![cap(a, side).chain(cap(b, -side)).collect()]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tile(x: f64, y: f64) -> Collider {
        Collider::Box {
            min: Point::new(x, y),
            max: Point::new(x + 10.0, y + 10.0),
        }
    }

    #[test]
    fn a_loop_of_touching_tiles_becomes_a_square_with_a_hole() {
        let tiles: Vec<_> = [0, 1, 2, 3, 5, 6, 7, 8]
            .map(|i| tile(f64::from(i % 3 * 10), f64::from(i / 3 * 10)))
            .into();
        let rings = merge(&tiles, &[Point::ZERO]);
        assert_eq!(
            rings
                .iter()
                .map(|ring| (ring.len(), signed_area(ring)))
                .collect::<Vec<_>>(),
            [(4, 900.0), (4, -100.0)]
        );
    }

    #[test]
    fn a_capsule_keeps_its_area() {
        let capsule = Collider::Capsule {
            a: Point::ZERO,
            b: Point::new(30.0, 40.0),
            radius: 20.0,
        };
        let area = signed_area(&merge(std::slice::from_ref(&capsule), &[Point::ZERO])[0]);
        assert!(
            (0.999..=1.0).contains(&(area / capsule.shape().area())),
            "{area}"
        );
    }
}
