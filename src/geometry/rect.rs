//! Upright rectangles.

use super::Point;

/// An upright rectangle that includes its edges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub min: Point,
    pub max: Point,
}

impl Rect {
    /// Holds nothing, and changes nothing in a union.
    pub const EMPTY: Self = Self::new(
        Point::new(f64::MAX, f64::MAX),
        Point::new(f64::MIN, f64::MIN),
    );

    pub const fn new(min: Point, max: Point) -> Self {
        Self { min, max }
    }

    /// The square that reaches `reach` from `center` on every side.
    pub fn around(center: Point, reach: f64) -> Self {
        Self::new(center, center).grown(reach)
    }

    pub fn enclosing(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().fold(Self::EMPTY, |rect, point| {
            rect.union(Self::new(point, point))
        })
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(lowest(self.min, other.min), highest(self.max, other.max))
    }

    pub fn intersection(self, other: Self) -> Self {
        Self::new(highest(self.min, other.min), lowest(self.max, other.max))
    }

    pub fn grown(self, by: f64) -> Self {
        let margin = Point::new(by, by);
        Self::new(self.min - margin, self.max + margin)
    }

    pub fn shifted(self, by: Point) -> Self {
        Self::new(self.min + by, self.max + by)
    }

    pub fn size(self) -> Point {
        self.max - self.min
    }

    pub fn longer_side(self) -> f64 {
        self.size().x.max(self.size().y)
    }

    /// How far a point is within the nearest side; negative if it is outside.
    pub fn depth(self, point: Point) -> f64 {
        let before = point - self.min;
        let after = self.max - point;
        before.x.min(before.y).min(after.x).min(after.y)
    }

    pub fn center(self) -> Point {
        (self.min + self.max) * 0.5
    }

    pub fn area(self) -> f64 {
        if self.is_empty() {
            0.0
        } else {
            self.size().x * self.size().y
        }
    }

    pub fn is_empty(self) -> bool {
        self.min.x > self.max.x || self.min.y > self.max.y
    }

    /// Whether the two share a point; a shared edge counts.
    pub fn meets(self, other: Self) -> bool {
        // `&` in place of `&&` spares branches that are hard to predict.
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    pub fn contains(self, point: Point) -> bool {
        self.meets(Self::new(point, point))
    }

    pub fn encloses(self, other: Self) -> bool {
        self.min.x <= other.min.x
            && self.min.y <= other.min.y
            && other.max.x <= self.max.x
            && other.max.y <= self.max.y
    }

    /// The point of the rectangle that is nearest to `point`.
    pub fn nearest(self, point: Point) -> Point {
        lowest(highest(point, self.min), self.max)
    }

    /// Clockwise on screen from the top left.
    pub fn corners(self) -> [Point; 4] {
        [
            self.min,
            Point::new(self.max.x, self.min.y),
            self.max,
            Point::new(self.min.x, self.max.y),
        ]
    }
}

// A plain comparison is one instruction; `f64::min` spends more on NaN, which never gets here.
fn lowest(a: Point, b: Point) -> Point {
    Point::new(
        if a.x < b.x { a.x } else { b.x },
        if a.y < b.y { a.y } else { b.y },
    )
}

fn highest(a: Point, b: Point) -> Point {
    Point::new(
        if a.x > b.x { a.x } else { b.x },
        if a.y > b.y { a.y } else { b.y },
    )
}
