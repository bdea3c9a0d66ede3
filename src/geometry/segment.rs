//! Line segments, the edges of every shape.

use super::{Point, Rect};

/// The line from `a` to `b`, which may be one point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub a: Point,
    pub b: Point,
}

impl Segment {
    pub fn new(a: Point, b: Point) -> Self {
        Self { a, b }
    }

    pub fn bounds(self) -> Rect {
        Rect::new(self.a, self.a).union(Rect::new(self.b, self.b))
    }

    /// The offset from `a` to `b`.
    pub fn vector(self) -> Point {
        self.b - self.a
    }

    /// The unit vector to its right on screen; zero if it has no length.
    pub fn normal(self) -> Point {
        self.vector().unit().perpendicular()
    }

    /// The point of the segment that is nearest to `point`.
    pub fn nearest(self, point: Point) -> Point {
        let along = self.vector();
        let projection = (point - self.a).dot(along);
        let length_squared = along.length_squared();
        if projection <= 0.0 {
            self.a
        } else if projection >= length_squared {
            self.b
        } else {
            self.a + along * (projection / length_squared)
        }
    }

    pub fn distance_squared(self, point: Point) -> f64 {
        (point - self.nearest(point)).length_squared()
    }

    /// Whether each has its ends strictly on both sides of the other.
    pub fn crosses(self, other: Self) -> bool {
        self.separates_ends_of(other) && other.separates_ends_of(self)
    }

    /// Whether the two come closer than `reach`, which is positive.
    pub fn closer_than(self, other: Self, reach: f64) -> bool {
        self.bounds().grown(reach).meets(other.bounds())
            && (self.crosses(other)
                || self.is_near_an_end_of(other, reach)
                || other.is_near_an_end_of(self, reach))
    }

    /// Whether a ray from `point` to the right crosses the segment. Where two segments share an
    /// end, it crosses one of them.
    pub fn is_right_of(self, point: Point) -> bool {
        let Self { a, b } = self;
        let is_level = (a.y > point.y) != (b.y > point.y);
        is_level && ((b - a).cross(point - a) > 0.0) == (b.y > a.y)
    }

    #[inline]
    fn separates_ends_of(self, other: Self) -> bool {
        let along = self.vector();
        along.cross(other.a - self.a) * along.cross(other.b - self.a) < 0.0
    }

    #[inline]
    fn is_near_an_end_of(self, other: Self, reach: f64) -> bool {
        self.distance_squared(other.a) < reach * reach
            || self.distance_squared(other.b) < reach * reach
    }
}
