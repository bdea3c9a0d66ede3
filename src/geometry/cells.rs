//! The centres of a map's cells, which are a lattice in every orientation.

use serde::{Deserialize, Serialize};

use super::{Point, Rect, Steps};

/// Centres are on halves of a pixel, or on what a layout's file gives. This keeps those short.
const ROUNDING: Steps = Steps::HUNDREDTHS;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cells {
    /// The centre of any one.
    pub origin: Point,
    /// From a centre to the next, along each of two directions.
    pub axes: [Point; 2],
    /// The parallelogram that holds the map's own: a corner, and the two next to it.
    pub within: [Point; 3],
}

impl Cells {
    /// Rows and columns of this size that fill `area`.
    pub fn in_rows(origin: Point, size: Point, area: Rect) -> Self {
        let [corner, right, _, below] = area.corners();
        Self {
            origin,
            axes: [Point::new(size.x, 0.0), Point::new(0.0, size.y)],
            within: [corner, right, below],
        }
    }

    /// The area of one.
    pub fn area(&self) -> f64 {
        self.axes[0].cross(self.axes[1]).abs()
    }

    /// Whether they have a size, and some area to lie in.
    pub fn is_sound(&self) -> bool {
        let [across, down] = self.sides();
        self.area() >= 0.25 && across.cross(down) != 0.0
    }

    /// The nearest centre, which may lie off the map.
    pub fn nearest(&self, point: Point) -> Point {
        let [across, down] = self.axes;
        let first = coordinates(point - self.origin, self.axes).map(f64::floor);
        let around = Rect::new(first, first + Point::new(1.0, 1.0)).corners();
        let centers = around.map(|at| self.origin + across * at.x + down * at.y);
        let nearest = centers
            .into_iter()
            .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
        nearest.unwrap_or(point).map(|value| ROUNDING.round(value))
    }

    /// The nearest point of the map; none if this is one.
    pub fn onto_map(&self, point: Point) -> Option<Point> {
        let corner = self.within[0];
        let [across, down] = self.sides();
        let shares = coordinates(point - corner, [across, down]);
        let held = shares.map(|share| share.clamp(0.0, 1.0));
        (held != shares).then(|| corner + across * held.x + down * held.y)
    }

    /// The farthest that a point is from its nearest centre.
    pub fn most_rounding(&self) -> f64 {
        let [across, down] = self.axes;
        (across + down).length().max((across - down).length()) / 2.0
    }

    /// A step at which positions in rows and columns fall several times into each cell.
    pub fn sampling_step(&self) -> f64 {
        let [across, down] = self.axes;
        let narrowest = self.area() / across.length().max(down.length());
        (narrowest / 3.0).floor().max(0.25)
    }

    fn sides(&self) -> [Point; 2] {
        let [corner, first, second] = self.within;
        [first - corner, second - corner]
    }
}

/// How much of each axis makes up `offset`.
fn coordinates(offset: Point, [across, down]: [Point; 2]) -> Point {
    Point::new(offset.cross(down), across.cross(offset)) / across.cross(down)
}
