//! How the canvas repeats. All arithmetic with a seam is here.

use std::ops::{Range, RangeInclusive};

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
    pub fn select(self, chosen: Point, other: Point) -> Point {
        Point::new(
            if self.x { chosen.x } else { other.x },
            if self.y { chosen.y } else { other.y },
        )
    }
}

/// How the tiles of a canvas that wraps both ways lie beside each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Repeat {
    #[default]
    Straight,
    /// Every second column is lower by half a tile.
    HalfDrop,
    /// Every second row is shifted by half a tile.
    Brick,
}

impl Repeat {
    pub const NAMED: [(&str, Self); 3] = [
        ("straight", Self::Straight),
        ("half-drop", Self::HalfDrop),
        ("brick", Self::Brick),
    ];

    /// The axis along which tiles are shifted by half their size, if any.
    pub fn staggered_axes(self) -> Axes {
        Axes {
            x: self == Self::Brick,
            y: self == Self::HalfDrop,
        }
    }
}

/// One tile of a repeat, counted across and down from the canvas. Odd columns or rows are the
/// staggered ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tile([i8; 2]);

impl Tile {
    /// The canvas itself.
    pub const HOME: Self = Self([0, 0]);
}

/// The canvas as one tile of a lattice of repeats. Without seams it is a plain rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Topology {
    size: Point,
    /// The offsets of the tile to the right and of the tile below, where there are such.
    across: Option<Point>,
    down: Option<Point>,
    repeat: Repeat,
}

impl Topology {
    /// A canvas of this size whose opposite edges join along the axes of `wrap`.
    pub fn new(size: Point, wrap: Axes) -> Self {
        Self {
            size,
            across: wrap.x.then_some(Point::new(size.x, 0.0)),
            down: wrap.y.then_some(Point::new(0.0, size.y)),
            repeat: Repeat::Straight,
        }
    }

    /// With its tiles laid in this way. Only one that wraps both ways can be staggered.
    pub fn laid(mut self, repeat: Repeat) -> Self {
        let half = self.size / 2.0;
        match (repeat, &mut self.across, &mut self.down) {
            (Repeat::HalfDrop, Some(across), Some(_)) => across.y = half.y,
            (Repeat::Brick, Some(_), Some(down)) => down.x = half.x,
            _ => return self,
        }
        Self { repeat, ..self }
    }

    /// The same repeat of a canvas of another size.
    pub fn resized(&self, size: Point) -> Self {
        Self::new(size, self.periodic_axes()).laid(self.repeat)
    }

    /// The axis along which tiles are shifted by half their size, if any.
    pub fn staggered_axes(&self) -> Axes {
        self.repeat.staggered_axes()
    }

    pub fn size(&self) -> Point {
        self.size
    }

    /// The offsets of the tile to the right and of the tile below, where there are such.
    pub fn periods(&self) -> [Option<Point>; 2] {
        [self.across, self.down]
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

    /// The canvas, and then the tiles that are less than their own size away from it.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        let columns = neighbours(self.across);
        let rows = neighbours(self.down).iter();
        let block =
            rows.flat_map(move |&row| columns.iter().map(move |&column| Tile([column, row])));
        // Staggered tiles have moved down or right, so one more of them comes within reach.
        let staggered: &[Tile] = match self.repeat {
            Repeat::Straight => &[],
            Repeat::HalfDrop => &[Tile([-1, -2]), Tile([1, -2])],
            Repeat::Brick => &[Tile([-2, -1]), Tile([-2, 1])],
        };
        block.chain(staggered.iter().copied())
    }

    /// The tiles whose contents may reach into `area`, as far as tiles can be counted.
    pub fn tiles_around(&self, area: Rect) -> Vec<Tile> {
        let [columns, rows] = self.block_around(area);
        let mut tiles = Vec::new();
        for row in rows.filter_map(|row| i8::try_from(row).ok()) {
            let columns = columns
                .clone()
                .filter_map(|column| i8::try_from(column).ok());
            tiles.extend(columns.map(|column| Tile([column, row])));
        }
        tiles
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
        let [columns, rows] = self.block_around(area);
        let mut shifts = Vec::new();
        for row in rows {
            shifts.extend(columns.clone().map(|column| self.shift_by(column, row)));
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
    pub fn home(&self, point: Point) -> Point {
        // A step along a staggered basis vector moves along the other axis too, so it comes first.
        if self.repeat == Repeat::Brick {
            self.folded_across(self.folded_down(point))
        } else {
            self.folded_down(self.folded_across(point))
        }
    }

    #[inline]
    fn folded_across(&self, point: Point) -> Point {
        match self.across {
            Some(across) if !(0.0..across.x).contains(&point.x) => {
                point - across * (point.x / across.x).floor()
            }
            _ => point,
        }
    }

    #[inline]
    fn folded_down(&self, point: Point) -> Point {
        match self.down {
            Some(down) if !(0.0..down.y).contains(&point.y) => {
                point - down * (point.y / down.y).floor()
            }
            _ => point,
        }
    }

    /// The move that takes `point` to its copy on the canvas.
    #[inline]
    pub fn shift_home(&self, point: Point) -> Point {
        self.home(point) - point
    }

    /// The shortest of the offsets that lead to the same point of the repeat (the minimum image).
    #[inline]
    pub fn shortest(&self, mut offset: Point) -> Point {
        if self.repeat != Repeat::Straight {
            return self.shortest_staggered(offset);
        }
        if let Some(across) = self.across {
            offset = offset - across * (offset.x / across.x).round();
        }
        if let Some(down) = self.down {
            offset = offset - down * (offset.y / down.y).round();
        }
        offset
    }

    /// Staggered tiles lie on two rectangular lattices: that of the canvas, and that of its
    /// staggered neighbour.
    fn shortest_staggered(&self, offset: Point) -> Point {
        let (period, neighbour) = if self.repeat == Repeat::HalfDrop {
            (Point::new(2.0, 1.0), self.shift_by(1, 0))
        } else {
            (Point::new(1.0, 2.0), self.shift_by(0, 1))
        };
        let straight = Self::new(self.size.times(period), self.periodic_axes());
        let even = straight.shortest(offset);
        let odd = straight.shortest(offset - neighbour);
        if odd.length_squared() < even.length_squared() {
            odd
        } else {
            even
        }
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

    /// The canvas's size in pixels of a picture. A tile repeats after whole pixels, and so does
    /// half of one where tiles are staggered.
    pub fn size_in_pixels(&self, zoom: f64) -> Point {
        let exact = self.size * zoom;
        let even = exact.map(|side| 2.0 * (side / 2.0).round().max(1.0));
        let whole = exact.map(|side| side.round().max(1.0));
        self.staggered_axes().select(even, whole)
    }

    /// Picture pixels to a canvas pixel along each axis, so that a tile is just its
    /// [`Topology::size_in_pixels`].
    pub fn seamless_zoom(&self, zoom: f64) -> Point {
        let pixels = self.size_in_pixels(zoom);
        let fitted = Point::new(pixels.x / self.size.x, pixels.y / self.size.y);
        self.periodic_axes().select(fitted, Point::new(zoom, zoom))
    }

    /// The size of cells of about this side, whose grid is the same in every tile.
    pub fn seamless_cell(&self, side: f64) -> Point {
        // Where tiles are staggered, half a tile must be whole cells too.
        let staggered = self.staggered_axes();
        let fitted = Point::new(
            self.size.x / cell_count(self.size.x / side, staggered.x),
            self.size.y / cell_count(self.size.y / side, staggered.y),
        );
        self.periodic_axes().select(fitted, Point::new(side, side))
    }

    fn shift_by(&self, column: i32, row: i32) -> Point {
        let across = self.across.unwrap_or_default();
        let down = self.down.unwrap_or_default();
        let straight = Point::new(across.x * f64::from(column), down.y * f64::from(row));
        let stagger = Point::new(
            down.x * f64::from(row & 1),
            across.y * f64::from(column & 1),
        );
        straight + stagger
    }

    /// The columns and the rows of the tiles that hold `area`, and of those around them.
    fn block_around(&self, area: Rect) -> [RangeInclusive<i32>; 2] {
        let periodic = self.periodic_axes();
        let one = Point::new(1.0, 1.0);
        let before = self.staggered_axes().select(one * 2.0, one);
        let first = periodic.select(self.tile_of(area.min) - before, Point::ZERO);
        let last = periodic.select(self.tile_of(area.max) + one, Point::ZERO);
        [
            first.x as i32..=last.x as i32,
            first.y as i32..=last.y as i32,
        ]
    }

    /// The column and row of the tile that holds `point`, were the tiles laid straight.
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
    fn staggered_tiles_agree_with_a_search_of_their_whole_lattice() {
        for (repeat, right, below) in [
            (
                Repeat::HalfDrop,
                Point::new(100.0, 30.0),
                Point::new(0.0, 60.0),
            ),
            (
                Repeat::Brick,
                Point::new(100.0, 0.0),
                Point::new(50.0, 60.0),
            ),
        ] {
            let topology = Topology::new(SIZE, Axes { x: true, y: true }).laid(repeat);
            let steps = (-9..=9).map(f64::from);
            let rows = steps.clone().map(|row| below * row);
            let lattice: Vec<Point> = rows
                .flat_map(|row| steps.clone().map(move |column| row + right * column))
                .collect();
            let canvas = Rect::new(Point::ZERO, SIZE);
            for step in 0..200 {
                let point = Point::new(f64::from(step * 37 % 500), f64::from(step * 53 % 300));
                let point = point - Point::new(250.0, 150.0);
                let home = topology.home(point);
                assert!(canvas.contains(home) && lattice.contains(&(home - point)));
                let lengths = lattice.iter().map(|&shift| (point + shift).length());
                let least = lengths.fold(f64::MAX, f64::min);
                assert_eq!(topology.shortest(point).length(), least);
            }
            let within_reach = |shift: &&Point| shift.x.abs() < 200.0 && shift.y.abs() < 120.0;
            let near: Vec<&Point> = lattice.iter().filter(within_reach).collect();
            let shifts = topology.shifts();
            assert_eq!(shifts.len(), near.len());
            assert!(near.iter().all(|shift| shifts.contains(shift)));
        }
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
