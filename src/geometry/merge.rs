//! The union of shapes, so that those that touch have no edge between them.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::simplify::Simplify;
use i_overlay::i_float::int::point::IntPoint;

use super::stroke::polygons;
use super::{Collider, Point, Ring, signed_area};

/// The union is worked out in whole numbers, which makes it the same on every system.
const UNITS_PER_PIXEL: f64 = 1000.0;

type Contour = Vec<IntPoint<i64>>;

/// The outline of the shapes repeated at each shift. Its rings have the inside to their right on
/// screen.
pub fn merge(colliders: &[Collider], shifts: &[Point]) -> Vec<Ring> {
    unite(colliders, shifts).into_iter().flatten().collect()
}

/// The separate pieces of the shapes' union, each as its outer ring and then its holes.
pub fn islands(colliders: &[Collider]) -> Vec<Vec<Ring>> {
    unite(colliders, &[Point::ZERO])
}

fn unite(colliders: &[Collider], shifts: &[Point]) -> Vec<Vec<Ring>> {
    let mut contours: Vec<Contour> = Vec::new();
    for rings in polygons(colliders) {
        for &shift in shifts {
            let own: Vec<Contour> = rings.iter().map(|ring| contour(ring, shift)).collect();
            // This gives outer rings one direction and holes the other, as the non-zero rule needs.
            let oriented = own.simplify(FillRule::EvenOdd, Default::default());
            contours.extend(oriented.into_iter().flatten());
        }
    }
    let islands = contours.simplify(FillRule::NonZero, Default::default());
    islands.iter().map(|island| rings_of(island)).collect()
}

fn contour(ring: &[Point], shift: Point) -> Contour {
    ring.iter()
        .map(|&point| ((point + shift) * UNITS_PER_PIXEL).map(f64::round))
        .map(|units| IntPoint::new(units.x as i64, units.y as i64))
        .collect()
}

/// An island in pixels: its outer ring clockwise on screen, and then its holes anticlockwise.
fn rings_of(island: &[Contour]) -> Vec<Ring> {
    let mut rings = Vec::with_capacity(island.len());
    for contour in island {
        let mut ring: Ring = contour
            .iter()
            .map(|units| Point::new(units.x as f64, units.y as f64) / UNITS_PER_PIXEL)
            .collect();
        let is_outer = rings.is_empty();
        let is_clockwise = signed_area(&ring) > 0.0;
        if is_clockwise != is_outer {
            ring.reverse();
        }
        rings.push(ring);
    }
    rings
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
