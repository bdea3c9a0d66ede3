//! The convex hull of points, and the smallest circle around them.
//!
//! The hull is the monotone chain of Andrew, "Another efficient algorithm for convex hulls in two
//! dimensions" (1979). The circle is the incremental form of Welzl, "Smallest enclosing disks
//! (balls and ellipsoids)" (1991).

use super::{Point, Ring};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Circle {
    pub center: Point,
    pub radius: f64,
}

impl Circle {
    fn at(center: Point) -> Self {
        let radius = 0.0;
        Self { center, radius }
    }

    fn on_diameter(a: Point, b: Point) -> Self {
        Self {
            center: (a + b) * 0.5,
            radius: a.distance(b) * 0.5,
        }
    }

    /// The circumcircle; none if the points are in line.
    fn through(a: Point, b: Point, c: Point) -> Option<Self> {
        let to_b = b - a;
        let to_c = c - a;
        let weighted = to_b * to_c.length_squared() - to_c * to_b.length_squared();
        let to_center = weighted.perpendicular() / (2.0 * to_b.cross(to_c));
        let radius = to_center.length();
        let center = a + to_center;
        radius.is_finite().then_some(Self { center, radius })
    }

    fn leaves_out(self, point: Point) -> bool {
        /// Rounding must not put the points that define a circle outside it.
        const ROUNDING: f64 = 1e-9;
        point.distance(self.center) > self.radius + ROUNDING
    }
}

/// The corners of the convex hull, clockwise on screen.
pub fn convex_hull(mut points: Vec<Point>) -> Ring {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let top = half_hull(points.iter());
    let bottom = half_hull(points.iter().rev());
    [top, bottom].concat()
}

/// One side of the hull of sorted points, without the last point, at which the other side starts.
fn half_hull<'a>(sorted: impl Iterator<Item = &'a Point>) -> Vec<Point> {
    let mut chain: Vec<Point> = Vec::new();
    for &point in sorted {
        while let [.., a, b] = chain[..]
            && (b - a).cross(point - a) <= 0.0
        {
            chain.pop();
        }
        chain.push(point);
    }
    chain.pop();
    chain
}

/// The smallest circle that holds every point.
pub fn smallest_circle(points: &[Point]) -> Circle {
    let points = scattered(points);
    let mut circle = Circle::at(points.first().copied().unwrap_or_default());
    for (index, &point) in points.iter().enumerate() {
        if circle.leaves_out(point) {
            circle = smallest_through_one(point, &points[..index]);
        }
    }
    let distances = points.iter().map(|point| point.distance(circle.center));
    circle.radius = distances.fold(0.0, f64::max);
    circle
}

/// The smallest circle around `others` that has `a` on its edge.
fn smallest_through_one(a: Point, others: &[Point]) -> Circle {
    let mut circle = Circle::at(a);
    for (index, &b) in others.iter().enumerate() {
        if circle.leaves_out(b) {
            circle = smallest_through_two(a, b, &others[..index]);
        }
    }
    circle
}

/// The smallest circle around `others` that has `a` and `b` on its edge.
fn smallest_through_two(a: Point, b: Point, others: &[Point]) -> Circle {
    let mut circle = Circle::on_diameter(a, b);
    for &c in others {
        if circle.leaves_out(c) {
            circle = Circle::through(a, b, c).unwrap_or(circle);
        }
    }
    circle
}

/// In bit-reversed order, in place of Welzl's shuffle: the order around a hull is the worst.
fn scattered(points: &[Point]) -> Vec<Point> {
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_by_key(|&index| (index as u32).reverse_bits());
    order.into_iter().map(|index| points[index]).collect()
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
