//! Colliders around a set of pixels. Their numbers are short, and rounded so that no pixel is left out.

use std::f64::consts::PI;

use super::{
    Collider, Mask, Point, Rect, Segment, direction, ring_edges, rounded, smallest_circle,
    trace_outline,
};

/// Circles and capsules are written in this many parts of a pixel.
const PARTS: f64 = 100.0;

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
                let (Segment { a: center, .. }, radius) =
                    shortened(Segment::new(center, center), &hull);
                Collider::Circle { center, radius }
            }
            Self::Box => {
                let Rect { min, max } = mask.bounds();
                Collider::Box { min, max }
            }
            Self::Capsule => {
                let hull = mask.hull();
                let (Segment { a, b }, radius) = shortened(smallest_capsule(&hull), &hull);
                Collider::Capsule { a, b, radius }
            }
            Self::Hull => Collider::Hull {
                points: mask.hull(),
            },
            Self::Outline => {
                let size = mask.bounds().size();
                Collider::Outline {
                    rings: trace_outline(mask, (size.x.max(size.y) / 100.0).max(1.0)),
                }
            }
        }
    }
}

/// The core in short numbers, and the short radius that then holds every point.
fn shortened(core: Segment, points: &[Point]) -> (Segment, f64) {
    let [a, b] = [core.a, core.b].map(|end| end.map(|at| rounded(at, PARTS)));
    let core = Segment::new(a, b);
    (core, (reach(core, points) * PARTS).ceil() / PARTS)
}

fn reach(core: Segment, points: &[Point]) -> f64 {
    points
        .iter()
        .map(|&point| core.distance_squared(point))
        .fold(0.0, f64::max)
        .sqrt()
}

/// The core of the capsule of least area, among those along the hull's edges or at a multiple of 3 degrees.
fn smallest_capsule(hull: &[Point]) -> Segment {
    const RADII: u32 = 16;
    let circle = smallest_circle(hull);
    let mut best = (
        PI * circle.radius * circle.radius,
        Segment::new(circle.center, circle.center),
    );
    let angles = (0..60).map(|step| direction(f64::from(step * 3)));
    for along in angles.chain(ring_edges(hull).map(|edge| (edge.b - edge.a).unit())) {
        let level: Vec<Point> = hull
            .iter()
            .map(|point| point.turned(Point::new(along.x, -along.y)))
            .collect();
        let bounds = Rect::enclosing(level.iter().copied());
        let (axis, thinnest) = (bounds.center().y, bounds.size().y / 2.0);
        // A little more radius can save much length where the ends are blunt.
        for radius in (0..RADII)
            .map(|step| thinnest * (1.0 + 0.5 * f64::from(step * step) / f64::from(RADII * RADII)))
        {
            let (start, end) = level
                .iter()
                .fold((f64::MAX, f64::MIN), |(start, end), point| {
                    let cap = (radius * radius - (point.y - axis) * (point.y - axis))
                        .max(0.0)
                        .sqrt();
                    (start.min(point.x + cap), end.max(point.x - cap))
                });
            let area = radius * (PI * radius + 2.0 * (end - start).max(0.0));
            if area < best.0 {
                let [a, b] = [start, end.max(start)].map(|x| Point::new(x, axis).turned(along));
                best = (area, Segment::new(a, b));
            }
        }
    }
    best.1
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
