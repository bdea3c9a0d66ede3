//! The signed distance to a sprite's collider on a grid, read four points at a time.

use wide::f32x4;

use crate::geometry::{Point, Rect, Segment};

/// Four points.
#[derive(Clone, Copy, Debug)]
pub struct Quad {
    pub x: f32x4,
    pub y: f32x4,
}

impl Quad {
    /// Lanes that have no point lie this far off, where they meet nothing.
    const UNUSED: Point = Point::new(1e9, 1e9);

    /// Up to four points.
    pub fn new(points: &[Point]) -> Self {
        let lanes: [Point; 4] =
            std::array::from_fn(|lane| *points.get(lane).unwrap_or(&Self::UNUSED));
        Self {
            x: lanes.map(|point| point.x as f32).into(),
            y: lanes.map(|point| point.y as f32).into(),
        }
    }
}

/// The distances of four points, and how fast each grows along x and y for a step of one cell.
pub struct Distances {
    pub distance: f32x4,
    pub slope: Quad,
}

/// Distances are negative inside the shape.
#[derive(Debug)]
pub struct DistanceGrid {
    /// For each cell, the terms `[a, b, c, d]` of the bilinear `a + b u + c v + d u v`.
    cells: Vec<[f32; 4]>,
    columns: usize,
    /// The far corner, in cells; a hair short of it, so that it lies in the last cell.
    last: [f32; 2],
    /// Where the first cell starts, and its side, in the shape's own units.
    pub origin: Point,
    pub cell: f64,
}

/// A shape as a distance grid is made from it: all within `radius` of the edges, and of what they
/// enclose if it is filled.
pub struct Outline<'o> {
    pub edges: &'o [Segment],
    pub is_filled: bool,
    pub radius: f64,
}

impl DistanceGrid {
    /// Covers `area` with square cells of this side. At the `corners`, which lie on the outline,
    /// it is made to err on the safe side.
    pub fn new(outline: &Outline, corners: &[Point], area: Rect, cell: f64) -> Self {
        let columns = (area.size().x / cell).ceil() as usize;
        let rows = (area.size().y / cell).ceil() as usize;
        let mut nodes = Nodes {
            values: Vec::new(),
            stride: (columns + 1).next_multiple_of(4),
        };
        for row in 0..=rows {
            for column in (0..nodes.stride).step_by(4) {
                let points = [0, 1, 2, 3]
                    .map(|lane| area.min + Point::new((column + lane) as f64, row as f64) * cell);
                nodes
                    .values
                    .extend(outline.distances(Quad::new(&points)).to_array());
            }
        }
        for &corner in corners {
            nodes.lower_to_zero((corner - area.min) / cell);
        }
        let cells = (0..rows * columns).map(|index| nodes.terms(index % columns, index / columns));
        Self {
            cells: cells.collect(),
            columns,
            last: [columns, rows].map(|count| (count as f32).next_down()),
            origin: area.min,
            cell,
        }
    }

    /// At points that are given in cells. One beyond the grid reads the nearest point of its border.
    #[inline(always)]
    pub fn sample(&self, points: Quad) -> Distances {
        let Quad { x, y } = self.clamped(points);
        let column = x.fast_trunc_int().round_float();
        let row = y.fast_trunc_int().round_float();
        let indices = (row * f32x4::splat(self.columns as f32) + column).fast_trunc_int();
        let terms = indices
            .to_array()
            .map(|index| f32x4::from(self.cells[index as usize]));
        let [a, b, c, d] = f32x4::transpose(terms);
        let (u, v) = (x - column, y - row);
        let slope = Quad {
            x: b + d * v,
            y: c + d * u,
        };
        Distances {
            distance: a + c * v + slope.x * u,
            slope,
        }
    }

    /// No point is nearer than this, even if it lies beyond the grid.
    #[inline(always)]
    pub fn least_distance(&self, points: Quad) -> f32x4 {
        let on_grid = self.clamped(points);
        let (beyond_x, beyond_y) = (points.x - on_grid.x, points.y - on_grid.y);
        let beyond = (beyond_x * beyond_x + beyond_y * beyond_y)
            * f32x4::splat((self.cell * self.cell) as f32);
        let distance = self.sample(points).distance;
        // The shape lies within the grid, so the two legs meet at no less than a right angle.
        (distance * distance + beyond).sqrt().copysign(distance)
    }

    #[inline(always)]
    fn clamped(&self, Quad { x, y }: Quad) -> Quad {
        Quad {
            x: x.fast_max(f32x4::ZERO).fast_min(f32x4::splat(self.last[0])),
            y: y.fast_max(f32x4::ZERO).fast_min(f32x4::splat(self.last[1])),
        }
    }
}

impl Outline<'_> {
    /// The exact signed distances.
    fn distances(&self, points: Quad) -> f32x4 {
        let mut least_squared = f32x4::splat(f32::MAX);
        let mut is_inside = f32x4::ZERO;
        for edge in self.edges {
            let along = edge.b - edge.a;
            let [along_x, along_y] = [along.x, along.y].map(|value| f32x4::splat(value as f32));
            let x = points.x - f32x4::splat(edge.a.x as f32);
            let y = points.y - f32x4::splat(edge.a.y as f32);
            let per_length = f32x4::splat(1.0 / (along.length_squared() as f32).max(f32::EPSILON));
            let fraction = ((x * along_x + y * along_y) * per_length)
                .fast_max(f32x4::ZERO)
                .fast_min(f32x4::ONE);
            let (off_x, off_y) = (x - along_x * fraction, y - along_y * fraction);
            least_squared = least_squared.fast_min(off_x * off_x + off_y * off_y);

            // The even-odd rule, by a ray to the right.
            let [is_above_a, is_above_b] =
                [edge.a, edge.b].map(|end| points.y.simd_lt(f32x4::splat(end.y as f32)));
            let side = (along_x * y - along_y * x) * along_y;
            is_inside ^= (is_above_a ^ is_above_b) & side.simd_gt(f32x4::ZERO);
        }
        let mut distance = least_squared.sqrt();
        if self.is_filled {
            distance = is_inside.select(-distance, distance);
        }
        distance - f32x4::splat(self.radius as f32)
    }
}

/// The distances at the corners of the cells, row by row.
struct Nodes {
    values: Vec<f32>,
    stride: usize,
}

impl Nodes {
    fn corners_of(&self, column: usize, row: usize) -> [usize; 4] {
        let first = row * self.stride + column;
        [
            first,
            first + 1,
            first + self.stride,
            first + self.stride + 1,
        ]
    }

    fn terms(&self, column: usize, row: usize) -> [f32; 4] {
        let [top_left, top_right, bottom_left, bottom_right] =
            self.corners_of(column, row).map(|node| self.values[node]);
        let across = top_right - top_left;
        [
            top_left,
            across,
            bottom_left - top_left,
            bottom_right - bottom_left - across,
        ]
    }

    /// Interpolation rounds off a sharp corner, which would let another corner in. This lowers the
    /// cell that holds `point` until the point is no longer outside.
    fn lower_to_zero(&mut self, point: Point) {
        let (column, row) = (point.x as usize, point.y as usize);
        let (u, v) = (point.x.fract() as f32, point.y.fract() as f32);
        let [a, b, c, d] = self.terms(column, row);
        let excess = (a + b * u + c * v + d * u * v).max(0.0);
        for node in self.corners_of(column, row) {
            self.values[node] -= excess;
        }
    }
}
