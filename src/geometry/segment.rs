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

    pub fn middle(self) -> Point {
        (self.a + self.b) * 0.5
    }

    /// Its part within `frame`, by the Liang-Barsky method. An end that is within stays as it is.
    pub fn clipped(self, frame: Rect) -> Option<Self> {
        let along = self.vector();
        let mut enter: f64 = 0.0;
        let mut leave: f64 = 1.0;
        for (speed, room) in [
            (-along.x, self.a.x - frame.min.x),
            (along.x, frame.max.x - self.a.x),
            (-along.y, self.a.y - frame.min.y),
            (along.y, frame.max.y - self.a.y),
        ] {
            if speed < 0.0 {
                enter = enter.max(room / speed);
            } else if speed > 0.0 {
                leave = leave.min(room / speed);
            } else if room < 0.0 {
                return None;
            }
        }
        (enter < leave).then(|| Self::new(self.a + along * enter, self.b - along * (1.0 - leave)))
    }

    /// Where the two cross, or else the end of one that is nearest to the other.
    pub fn meeting(self, other: Self) -> Point {
        if self.crosses(other) {
            let along = self.vector();
            let fraction = (other.a - self.a).cross(other.vector()) / along.cross(other.vector());
            return self.a + along * fraction;
        }
        let apart = |end: Point| self.distance_squared(end) + other.distance_squared(end);
        let ends = [self.b, other.a, other.b].into_iter();
        ends.fold(
            self.a,
            |best, end| if apart(end) < apart(best) { end } else { best },
        )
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
