//! The convex hull of points, and the smallest circle around them.

use super::{Point, Ring};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Circle {
    pub center: Point,
    pub radius: f64,
}

/// The corners of the convex hull, clockwise on screen (Andrew's monotone chain).
pub fn convex_hull(mut points: Vec<Point>) -> Ring {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let chain = |points: &mut dyn Iterator<Item = &Point>| {
        let mut chain = Ring::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if (b - a).cross(point - a) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat()
}

/// The smallest circle that holds every point (Welzl's method, without recursion).
pub fn smallest_circle(points: &[Point]) -> Circle {
    // Points in order around a hull are the method's worst case, so they are taken in a scattered order.
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_by_key(|&index| (index as u32).reverse_bits());
    let points: Vec<Point> = order.into_iter().map(|index| points[index]).collect();
    let mut circle = Circle {
        center: points.first().copied().unwrap_or_default(),
        radius: 0.0,
    };
    let misses =
        |circle: Circle, point: Point| point.distance(circle.center) > circle.radius + 1e-9;
    for (i, &a) in points.iter().enumerate() {
        if !misses(circle, a) {
            continue;
        }
        circle = Circle {
            center: a,
            radius: 0.0,
        };
        for (j, &b) in points[..i].iter().enumerate() {
            if !misses(circle, b) {
                continue;
            }
            circle = Circle {
                center: (a + b) * 0.5,
                radius: a.distance(b) * 0.5,
            };
            for &c in &points[..j] {
                if misses(circle, c) {
                    circle = through(a, b, c).unwrap_or(circle);
                }
            }
        }
    }
    Circle {
        radius: points
            .iter()
            .map(|point| point.distance(circle.center))
            .fold(0.0, f64::max),
        ..circle
    }
}

fn through(a: Point, b: Point, c: Point) -> Option<Circle> {
    let (b, c) = (b - a, c - a);
    let offset =
        (b * c.length_squared() - c * b.length_squared()).perpendicular() / (2.0 * b.cross(c));
    offset.length().is_finite().then(|| Circle {
        center: a + offset,
        radius: offset.length(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inner_and_collinear_points_change_neither_hull_nor_circle() {
        let points = [[0.0, 0.0], [8.0, 0.0], [4.0, 8.0], [4.0, 0.0], [4.0, 3.0]].map(Point::from);
        assert_eq!(convex_hull(points.into()), points[..3]);
        assert_eq!(
            smallest_circle(&points),
            Circle {
                center: Point::new(4.0, 3.0),
                radius: 5.0
            }
        );
    }
}
