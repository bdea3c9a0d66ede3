//! How the canvas repeats. All arithmetic with a seam is here.

use std::ops::Range;

use super::{Point, Rect, Segment, Steps, ring_edges};

/// Farther than any canvas reaches.
const ENDLESS: f64 = 1e12;

/// A choice of axes. As `wrap` it is written `none`, `x`, `y` or `both`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Axes {
    pub x: bool,
    pub y: bool,
}

impl Axes {
    pub const NAMED: [(&str, Self); 4] = [
        ("none", Self { x: false, y: false }),
        ("x", Self { x: true, y: false }),
        ("y", Self { x: false, y: true }),
        ("both", Self { x: true, y: true }),
    ];

    pub fn any(self) -> bool {
        self.x || self.y
    }

    /// The coordinates of `chosen` along these axes, and of `other` along the rest.
    fn select(self, chosen: Point, other: Point) -> Point {
        Point::new(
            if self.x { chosen.x } else { other.x },
            if self.y { chosen.y } else { other.y },
        )
    }
}

/// One tile of a repeat, counted across and down from the canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tile([i8; 2]);

impl Tile {
    /// The canvas itself.
    pub const HOME: Self = Self([0, 0]);
}

/// The canvas as one tile of a lattice of repeats. Without basis vectors it is a plain rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Topology {
    size: Point,
    /// The offsets of the tile to the right and of the tile below, where there are such.
    across: Option<Point>,
    down: Option<Point>,
}

impl Topology {
    /// A canvas of this size whose opposite edges join along the axes of `wrap`.
    pub fn new(size: Point, wrap: Axes) -> Self {
        Self {
            size,
            across: wrap.x.then_some(Point::new(size.x, 0.0)),
            down: wrap.y.then_some(Point::new(0.0, size.y)),
        }
    }

    pub fn size(&self) -> Point {
        self.size
    }

    /// Whether it has any seam.
    #[inline]
    pub fn repeats(&self) -> bool {
        self.periodic_axes().any()
    }

    /// The axes along which it has a seam in place of edges.
    #[inline]
    pub fn periodic_axes(&self) -> Axes {
        Axes {
            x: self.across.is_some(),
            y: self.down.is_some(),
        }
    }

    /// The canvas, and then the tiles around it.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        let columns = neighbours(self.across);
        let rows = neighbours(self.down).iter();
        rows.flat_map(move |&row| columns.iter().map(move |&column| Tile([column, row])))
    }

    /// From the canvas to a tile.
    pub fn shift_to(&self, Tile([column, row]): Tile) -> Point {
        self.shift_by(column.into(), row.into())
    }

    /// Zero, and then the offsets of the tiles around the canvas.
    pub fn shifts(&self) -> Vec<Point> {
        self.tiles().map(|tile| self.shift_to(tile)).collect()
    }

    /// The offsets of all tiles whose contents may reach into `area`, however far off it lies.
    /// None if it spans more than `most_tiles` along an axis.
    pub fn shifts_around(&self, area: Rect, most_tiles: f64) -> Option<Vec<Point>> {
        let periodic = self.periodic_axes();
        let span = periodic.select(area.size(), Point::ZERO);
        if span.x > most_tiles * self.size.x || span.y > most_tiles * self.size.y {
            return None;
        }
        let one = Point::new(1.0, 1.0);
        let first = periodic.select(self.tile_of(area.min) - one, Point::ZERO);
        let last = periodic.select(self.tile_of(area.max) + one, Point::ZERO);
        let mut shifts = Vec::new();
        for row in first.y as i32..=last.y as i32 {
            for column in first.x as i32..=last.x as i32 {
                shifts.push(self.shift_by(column.into(), row.into()));
            }
        }
        Some(shifts)
    }

    /// Whether `area` reaches over the seam into the neighbouring tile at `shift`.
    #[inline]
    pub fn crosses_into(&self, area: Rect, shift: Point) -> bool {
        let Rect { min, max } = area.shifted(-shift);
        let crosses_x = shift.x == 0.0 || (max.x >= 0.0 && min.x <= self.size.x);
        let crosses_y = shift.y == 0.0 || (max.y >= 0.0 && min.y <= self.size.y);
        crosses_x && crosses_y
    }

    /// The copy of `point` that lies on the canvas.
    #[inline]
    pub fn home(&self, mut point: Point) -> Point {
        if let Some(across) = self.across
            && !(0.0..across.x).contains(&point.x)
        {
            point = point - across * (point.x / across.x).floor();
        }
        if let Some(down) = self.down
            && !(0.0..down.y).contains(&point.y)
        {
            point = point - down * (point.y / down.y).floor();
        }
        point
    }

    /// The move that takes `point` to its copy on the canvas.
    #[inline]
    pub fn shift_home(&self, point: Point) -> Point {
        self.home(point) - point
    }

    /// The shortest of the offsets that lead to the same point of the repeat (the minimum image).
    #[inline]
    pub fn shortest(&self, mut offset: Point) -> Point {
        if let Some(across) = self.across {
            offset = offset - across * (offset.x / across.x).round();
        }
        if let Some(down) = self.down {
            offset = offset - down * (offset.y / down.y).round();
        }
        offset
    }

    /// The canvas less a margin along its edges. A seam has none.
    pub fn interior(&self, margin: f64) -> Rect {
        self.inset(margin, 0.0)
    }

    /// What sprites must stay within: the interior, without end across a seam.
    pub fn walls(&self, margin: f64) -> Rect {
        self.inset(margin, -ENDLESS)
    }

    /// The part of the canvas that is at least `reach` from every seam.
    pub fn away_from_seams(&self, reach: f64) -> Rect {
        self.inset(0.0, reach)
    }

    /// The sides of the canvas that are no seams. It lies to their right.
    pub fn edges(&self) -> Vec<Segment> {
        let periodic = self.periodic_axes();
        let corners = Rect::new(Point::ZERO, self.size).corners();
        let sides = ring_edges(&corners);
        let edges = sides.filter(|side| periodic.select(side.normal(), Point::ZERO) == Point::ZERO);
        edges.collect()
    }

    /// Bounds for what `area` and its repeats cover of the canvas.
    pub fn bounds_of_repeats(&self, area: Rect) -> Rect {
        let periodic = self.periodic_axes();
        Rect::new(
            periodic.select(Point::ZERO, area.min),
            periodic.select(self.size, area.max),
        )
    }

    /// The distance from `point` to the nearest side of `frame` that is no seam.
    pub fn distance_to_edge(&self, frame: Rect, point: Point) -> f64 {
        let before = point - frame.min;
        let after = frame.max - point;
        let to_sides = Point::new(before.x.min(after.x), before.y.min(after.y));
        let endless = Point::new(f64::INFINITY, f64::INFINITY);
        let to_edges = self.periodic_axes().select(endless, to_sides);
        to_edges.x.min(to_edges.y)
    }

    /// The indices of the steps that lie in `frame`, along x and along y. A position on the far
    /// seam is left out, since it is the same as one on the near seam.
    pub fn positions_in(&self, frame: Rect, steps: Steps) -> [Range<i64>; 2] {
        let periodic = self.periodic_axes();
        let sides = [
            (frame.min.x, frame.max.x, periodic.x),
            (frame.min.y, frame.max.y, periodic.y),
        ];
        sides.map(|(low, high, is_periodic)| {
            let end = if is_periodic {
                steps.ceil(high)
            } else {
                steps.floor(high) + 1
            };
            steps.ceil(low)..end
        })
    }

    /// By how much something of this size is longer than one period; not positive if it fits.
    pub fn excess_over_period(&self, size: Point) -> f64 {
        let excess = self.periodic_axes().select(size - self.size, Point::ZERO);
        excess.x.max(excess.y)
    }

    /// Picture pixels to a canvas pixel along each axis. A tile repeats after whole pixels, even
    /// where `zoom` does not give it a whole size.
    pub fn seamless_zoom(&self, zoom: f64) -> Point {
        let whole = self.size.map(|side| (side * zoom).round().max(1.0) / side);
        self.periodic_axes().select(whole, Point::new(zoom, zoom))
    }

    /// The size of cells of about this side, whose grid is the same in every tile.
    pub fn seamless_cell(&self, side: f64) -> Point {
        // Where tiles are staggered, half a tile must be whole cells too.
        let is_brick = self.down.is_some_and(|down| down.x != 0.0);
        let is_dropped = self.across.is_some_and(|across| across.y != 0.0);
        let fitted = Point::new(
            self.size.x / cell_count(self.size.x / side, is_brick),
            self.size.y / cell_count(self.size.y / side, is_dropped),
        );
        self.periodic_axes().select(fitted, Point::new(side, side))
    }

    fn shift_by(&self, columns: f64, rows: f64) -> Point {
        let across = self.across.unwrap_or_default() * columns;
        let down = self.down.unwrap_or_default() * rows;
        // Adding zero turns a negative zero into a plain one.
        across + down + Point::ZERO
    }

    /// The column and row of the tile that holds `point`.
    fn tile_of(&self, point: Point) -> Point {
        Point::new(point.x / self.size.x, point.y / self.size.y).map(f64::floor)
    }

    fn inset(&self, from_edges: f64, from_seams: f64) -> Rect {
        let corner = self.periodic_axes().select(
            Point::new(from_seams, from_seams),
            Point::new(from_edges, from_edges),
        );
        Rect::new(corner, self.size - corner)
    }
}

/// The whole number near `exact`. It is at least two, as one cell would be its own neighbour.
fn cell_count(exact: f64, is_even: bool) -> f64 {
    let multiple = if is_even { 2.0 } else { 1.0 };
    ((exact / multiple).round() * multiple).max(2.0)
}

/// The canvas's own column or row, and then those beside it along a basis vector.
fn neighbours(basis: Option<Point>) -> &'static [i8] {
    if basis.is_some() { &[0, -1, 1] } else { &[0] }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Point = Point::new(100.0, 60.0);

    #[test]
    fn only_the_axis_with_a_seam_is_folded() {
        let strip = Topology::new(SIZE, Axes { x: true, y: false });
        let far = Point::new(-230.0, 70.0);
        assert_eq!(strip.home(far), Point::new(70.0, 70.0));
        assert_eq!(strip.shortest(far), Point::new(-30.0, 70.0));
        assert_eq!(
            strip.interior(5.0),
            Rect::new(Point::new(0.0, 5.0), Point::new(100.0, 55.0))
        );
        assert_eq!(
            strip.shifts(),
            [0.0, -100.0, 100.0].map(|x| Point::new(x, 0.0))
        );
    }

    #[test]
    fn an_area_far_off_is_reached_by_its_own_tile_and_those_around_it() {
        let torus = Topology::new(SIZE, Axes { x: true, y: true });
        let shifts = torus
            .shifts_around(Rect::around(Point::new(550.0, 30.0), 1.0), 32.0)
            .unwrap();
        assert_eq!(
            Rect::enclosing(shifts),
            Rect::new(Point::new(400.0, -60.0), Point::new(600.0, 60.0))
        );
        assert_eq!(
            torus.shifts_around(Rect::around(Point::ZERO, 1000.0), 32.0),
            None
        );
    }
}
