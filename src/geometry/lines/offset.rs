//! Offset curves, as the border of the Minkowski sum of some curves and a disc.
//!
//! That sum is the union of a strip along each edge, a sector outside each corner and a disc at
//! each end. Merging those removes every loop that a plain offset would have.

use crate::geometry::{Collider, Curve, Point, Ring, Segment, direction, merge};

/// How far inside a true arc its chords may run, in pixels.
const SAGITTA: f64 = 0.01;

/// The closed curves whose points are `distance` from the nearest of the `curves`.
pub fn borders<'c>(curves: impl Iterator<Item = &'c Curve>, distance: f64) -> Vec<Curve> {
    let rings = merge(&parts(curves, distance), &[Point::ZERO]);
    rings
        .iter()
        .filter_map(|ring| Curve::around(ring))
        .collect()
}

/// The shapes whose union is the sum.
pub fn parts<'c>(curves: impl Iterator<Item = &'c Curve>, distance: f64) -> Vec<Collider> {
    let mut shapes = Vec::new();
    for curve in curves {
        let mut edges: Vec<Segment> = curve.edges().collect();
        shapes.extend(edges.iter().map(|&edge| strip(edge, distance)));
        if curve.is_closed() {
            edges.push(edges[0]);
        } else {
            shapes.extend([curve.start(), curve.end()].map(|center| Collider::Circle {
                center,
                radius: distance,
            }));
        }
        let corners = edges.windows(2);
        shapes.extend(corners.map(|pair| sector(pair[0], pair[1], distance)));
    }
    shapes
}

/// It has the edge's ends as corners too, so that rounding opens no crack beside a sector.
fn strip(edge: Segment, distance: f64) -> Collider {
    let Segment { a, b } = edge;
    let side = edge.normal() * distance;
    polygon(vec![a, a - side, b - side, b, b + side, a + side])
}

fn sector(before: Segment, after: Segment, distance: f64) -> Collider {
    let corner = before.b;
    let sine = before.normal().cross(after.normal());
    let angle = libm::atan2(sine, before.normal().dot(after.normal()));
    // The outside of a turn to the right is on the left.
    let outward = -distance * angle.signum();
    let first = before.normal() * outward;
    // A chord that spans a small angle has a sagitta of `radius * angle^2 / 8`.
    let chords = (angle.abs() * (distance / (8.0 * SAGITTA)).sqrt()).ceil();
    let mut ring = vec![corner, corner + first];
    for chord in 1..chords as u32 {
        let turn = direction(angle.to_degrees() * f64::from(chord) / chords);
        ring.push(corner + first.turned(turn));
    }
    ring.push(corner + after.normal() * outward);
    polygon(ring)
}

fn polygon(ring: Ring) -> Collider {
    Collider::Outline { rings: vec![ring] }
}
