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

    /// The point of the segment that is nearest to `point`.
    pub fn nearest(self, point: Point) -> Point {
        let along = self.b - self.a;
        let (reach, length) = ((point - self.a).dot(along), along.length_squared());
        if reach <= 0.0 {
            self.a
        } else if reach >= length {
            self.b
        } else {
            self.a + along * (reach / length)
        }
    }

    pub fn distance_squared(self, point: Point) -> f64 {
        (point - self.nearest(point)).length_squared()
    }

    /// Whether each has its ends strictly on both sides of the other.
    pub fn crosses(self, other: Self) -> bool {
        let splits = |line: Self, ends: Self| {
            let along = line.b - line.a;
            along.cross(ends.a - line.a) * along.cross(ends.b - line.a) < 0.0
        };
        splits(self, other) && splits(other, self)
    }

    /// Whether the two come closer than `reach`, which is positive.
    pub fn closer_than(self, other: Self, reach: f64) -> bool {
        let near = |line: Self, point| line.distance_squared(point) < reach * reach;
        self.bounds().grown(reach).meets(other.bounds())
            && (self.crosses(other)
                || near(self, other.a)
                || near(self, other.b)
                || near(other, self.a)
                || near(other, self.b))
    }

    /// Whether a ray from `point` to the right crosses the segment. Of two that share an end, it crosses one.
    pub fn is_right_of(self, point: Point) -> bool {
        let Self { a, b } = self;
        (a.y > point.y) != (b.y > point.y) && ((b - a).cross(point - a) > 0.0) == (b.y > a.y)
    }
}
