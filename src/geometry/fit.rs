//! Colliders around a set of pixels. Their numbers are short, and rounded so that no pixel is left
//! out.

use std::f64::consts::PI;

use super::{
    Collider, Mask, Point, Rect, Segment, direction, ring_edges, rounded, smallest_circle,
    trace_outline,
};

/// Circles and capsules are written in this many parts of a pixel.
const PARTS: f64 = 100.0;
/// An outline may stray by one pixel in this many of the art's longer side, or by one pixel.
const OUTLINE_RESOLUTION: f64 = 100.0;
/// Degrees between the directions in which a capsule is tried, besides those of the hull's edges.
const CAPSULE_ANGLE_STEP: usize = 3;
/// Radii that are tried in each direction. They lie closest together near the thinnest.
const CAPSULE_RADII: u32 = 16;
/// By what fraction they may exceed the thinnest: more radius saves length where ends are blunt.
const CAPSULE_THICKENING: f64 = 0.5;

/// The kind of shape that is fitted around a sprite's solid pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColliderKind {
    /// The smallest circle.
    Circle,
    /// The smallest upright rectangle; it turns with the sprite.
    Box,
    /// The smallest rectangle with round ends, at any angle.
    Capsule,
    /// The convex hull.
    Hull,
    /// The true shape, with its bays, islands and holes.
    Outline,
}

impl ColliderKind {
    pub(crate) const NAMED: [(&str, Self); 5] = [
        ("circle", Self::Circle),
        ("box", Self::Box),
        ("capsule", Self::Capsule),
        ("hull", Self::Hull),
        ("outline", Self::Outline),
    ];

    /// The collider of this kind around a mask that is not empty.
    pub(crate) fn fit(self, mask: &Mask) -> Collider {
        match self {
            Self::Circle => {
                let hull = mask.hull();
                let center = smallest_circle(&hull).center;
                let center = center.map(|at| rounded(at, PARTS));
                let radius = enclosing_radius(Segment::new(center, center), &hull);
                Collider::Circle { center, radius }
            }
            Self::Box => {
                let Rect { min, max } = mask.bounds();
                Collider::Box { min, max }
            }
            Self::Capsule => {
                let hull = mask.hull();
                let core = smallest_capsule(&hull);
                let a = core.a.map(|at| rounded(at, PARTS));
                let b = core.b.map(|at| rounded(at, PARTS));
                let radius = enclosing_radius(Segment::new(a, b), &hull);
                Collider::Capsule { a, b, radius }
            }
            Self::Hull => Collider::Hull {
                points: mask.hull(),
            },
            Self::Outline => {
                let size = mask.bounds().size();
                let tolerance = (size.x.max(size.y) / OUTLINE_RESOLUTION).max(1.0);
                let rings = trace_outline(mask, tolerance);
                Collider::Outline { rings }
            }
        }
    }
}

/// The radius around `core` that holds every point, rounded up.
fn enclosing_radius(core: Segment, points: &[Point]) -> f64 {
    let squares = points.iter().map(|&point| core.distance_squared(point));
    let radius = squares.fold(0.0, f64::max).sqrt();
    (radius * PARTS).ceil() / PARTS
}

/// The core of the capsule of least area, of those that a search over directions and radii tries.
fn smallest_capsule(hull: &[Point]) -> Segment {
    let circle = smallest_circle(hull);
    let mut best_area = PI * circle.radius * circle.radius;
    let mut best_core = Segment::new(circle.center, circle.center);

    let angles = (0..180).step_by(CAPSULE_ANGLE_STEP);
    let even_directions = angles.map(|degrees| direction(f64::from(degrees)));
    let edge_directions = ring_edges(hull).map(|edge| edge.vector().unit());
    for along in even_directions.chain(edge_directions) {
        // Turned back by this direction, the capsule lies level.
        let back = Point::new(along.x, -along.y);
        let level: Vec<Point> = hull.iter().map(|point| point.turned(back)).collect();
        let bounds = Rect::enclosing(level.iter().copied());
        let thinnest = bounds.size().y / 2.0;
        for step in 0..CAPSULE_RADII {
            let progress = f64::from(step * step) / f64::from(CAPSULE_RADII * CAPSULE_RADII);
            let radius = thinnest * (1.0 + CAPSULE_THICKENING * progress);
            let core = shortest_level_core(&level, bounds.center().y, radius);
            let area = radius * (PI * radius + 2.0 * core.vector().x);
            if area < best_area {
                best_area = area;
                best_core = Segment::new(core.a.turned(along), core.b.turned(along));
            }
        }
    }
    best_core
}

/// The shortest segment at the height `y`, from left to right, with every point within `radius`.
fn shortest_level_core(points: &[Point], y: f64, radius: f64) -> Segment {
    let mut left = f64::MAX;
    let mut right = f64::MIN;
    for point in points {
        let rise = point.y - y;
        let half_chord = (radius * radius - rise * rise).max(0.0).sqrt();
        left = left.min(point.x + half_chord);
        right = right.max(point.x - half_chord);
    }
    Segment::new(Point::new(left, y), Point::new(right.max(left), y))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A slanted stick with round ends, 10 thick and 60 between their centres.
    fn stick() -> (Vec<Point>, Mask) {
        let core = Segment::new(Point::new(10.0, 10.0), Point::new(58.0, 46.0));
        let centres: Vec<_> = (0..70 * 70)
            .map(|i| Point::new(f64::from(i % 70) + 0.5, f64::from(i / 70) + 0.5))
            .collect();
        let is_solid = |&point: &Point| core.distance_squared(point) < 25.0;
        (
            centres.iter().copied().filter(is_solid).collect(),
            Mask::new(&centres, 70, is_solid),
        )
    }

    #[test]
    fn every_kind_holds_every_pixel_whole() {
        let (centres, mask) = stick();
        for (name, kind) in ColliderKind::NAMED {
            let shape = kind.fit(&mask).shape();
            let mut corners = centres
                .iter()
                .flat_map(|&centre| Rect::around(centre, 0.5).corners());
            assert!(corners.all(|corner| shape.reaches(corner, 1e-5)), "{name}");
        }
    }

    #[test]
    fn a_capsule_lies_along_a_slanted_stick() {
        let Collider::Capsule { a, b, radius } = ColliderKind::Capsule.fit(&stick().1) else {
            panic!()
        };
        assert!(
            (5.0..5.8).contains(&radius) && (59.0..61.0).contains(&a.distance(b)),
            "{a:?} {b:?} {radius}"
        );
    }

    #[test]
    fn the_circle_around_one_pixel_is_rounded_up() {
        let circle = ColliderKind::Circle.fit(&Mask::new(&[true], 1, |&solid| solid));
        assert_eq!(
            circle,
            Collider::Circle {
                center: Point::new(0.5, 0.5),
                radius: 0.71
            }
        );
    }
}
