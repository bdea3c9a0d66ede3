//! The diamond or the hexagon that a tile stands on, and the parts of it that terrains cover.

use crate::geometry::{Collider, Point, Ring, ring_edges};
use crate::maps::shapes::Affine;
use crate::maps::tiled::model::{Gid, Grid, Part};

/// One cell of a tile layer.
#[derive(Clone, Copy)]
pub struct Cell {
    /// On the canvas.
    pub center: Point,
    pub gid: Gid,
}

impl Cell {
    pub fn shape(&self, grid: &Grid) -> Collider {
        Affine::shift(self.center).rings(&[grid.outline()])
    }

    /// Tiled lays a tile's terrains over a diamond, with the top left corner at the top. For a
    /// hexagon, that diamond is drawn around it and cut to it.
    pub fn part(&self, part: Part, grid: &Grid) -> Collider {
        let outline = grid.outline();
        let size = grid.cell_size;
        let reaches = outline
            .iter()
            .map(|at| at.x.abs() / size.x + at.y.abs() / size.y);
        let reach = reaches.fold(0.0, f64::max);
        let flips = Affine::of_flips(self.gid, grid.is_hexagonal());
        let corners = part.corners(Point::new(1.0, 1.0)).into_iter().map(|at| {
            let in_diamond = Point::new(at.x - at.y, at.x + at.y - 1.0) * reach;
            flips.apply(in_diamond).times(size)
        });
        let mut ring: Ring = corners.collect();
        if grid.is_hexagonal() {
            ring = clipped(ring, &outline);
        }
        Affine::shift(self.center).rings(&[ring])
    }
}

/// The part of `ring` within a convex, clockwise `window`, by Sutherland and Hodgman's method.
fn clipped(mut ring: Ring, window: &Ring) -> Ring {
    for border in ring_edges(window) {
        let depth = |point: Point| (border.b - border.a).cross(point - border.a);
        let mut within = Ring::new();
        for edge in ring_edges(&ring) {
            let [from, to] = [edge.a, edge.b].map(depth);
            if from >= 0.0 {
                within.push(edge.a);
            }
            if from * to < 0.0 {
                within.push(edge.a + (edge.b - edge.a) * (from / (from - to)));
            }
        }
        ring = within;
    }
    ring
}
