//! Drawing shapes as antialiased lines with a fill.
//!
//! A line's coverage of a pixel comes from the distance between them. Polygons are filled by
//! scanlines.

use std::ops::Range;

use super::Band;
use super::band::centred;
use super::pixel::{Paint, Pixel, blend};
use crate::geometry::{Collider, Point, Rect, Segment, Transform, ring_edges};

/// Pixels along a row from one stripe to the next, and in a stripe.
const HATCH_PERIOD: usize = 12;
const HATCH_WIDTH: usize = 3;

/// How a shape is drawn.
#[derive(Clone, Copy)]
pub struct Pen {
    pub line: Paint,
    /// Of the line, in pixels of the picture.
    pub width: f64,
    pub fill: Paint,
    /// Whether the fill is diagonal stripes.
    pub is_hatched: bool,
}

impl Pen {
    /// Fills these columns of the row at `y`.
    fn fill_run(&self, row: &mut [Pixel], columns: Range<usize>, y: f64) {
        for x in columns {
            if !self.is_hatched || (x + y as usize) % HATCH_PERIOD < HATCH_WIDTH {
                blend(&mut row[x], self.fill);
            }
        }
    }
}

/// A shape ready to draw: the edges of a polygon, or the one segment of a capsule.
pub struct Drawable {
    edges: Vec<Segment>,
    radius: f64,
    pub bounds: Rect,
}

impl Drawable {
    pub fn new(shape: &Collider) -> Self {
        let bounds = shape.bounds();
        if let Some((core, radius)) = shape.capsule() {
            return Self {
                edges: vec![core],
                radius,
                bounds,
            };
        }
        let rings = shape.rings();
        Self {
            edges: rings.iter().flat_map(|ring| ring_edges(ring)).collect(),
            radius: 0.0,
            bounds,
        }
    }

    /// Draws the shape where `transform` takes it.
    pub fn draw(&self, band: &mut Band, transform: Transform, pen: Pen) {
        let area = band.rect().grown(pen.width);
        if !transform.apply_to_rect(self.bounds).meets(area) {
            return;
        }
        let radius = self.radius * transform.scale;
        // Edges to the left and right of the band still decide what is filled.
        let mut level_edges = Vec::new();
        for &edge in &self.edges {
            let edge = transform.apply_to_segment(edge);
            let reach = edge.bounds().grown(radius);
            if reach.min.y <= area.max.y && reach.max.y >= area.min.y {
                level_edges.push(edge);
            }
        }
        let is_polygon = self.edges.len() > 1;
        if is_polygon && pen.fill != Paint::ZERO {
            fill_polygon(band, &level_edges, pen);
        }
        for edge in level_edges {
            draw_capsule(band, edge, radius, pen);
        }
    }
}

/// A dot as wide as the pen's line.
pub fn draw_dot(band: &mut Band, at: Point, pen: Pen) {
    draw_capsule(band, Segment::new(at, at), 0.0, pen);
}

fn draw_capsule(band: &mut Band, core: Segment, radius: f64, pen: Pen) {
    // A pixel is touched if its centre is within half a pixel of the line's side.
    let line_reach = pen.width / 2.0 + 0.5;
    let bounds = core.bounds().grown(radius + line_reach);
    for (y, row) in band.between(bounds.min.y, bounds.max.y) {
        let columns = centred(bounds.min.x, bounds.max.x, row.len());
        let mut x = columns.start;
        while x < columns.end {
            let centre = Point::new(x as f64 + 0.5, y);
            let signed_distance = core.distance_squared(centre).sqrt() - radius;
            let clearance = signed_distance.abs() - line_reach;
            // A pixel that is far from the line answers for those that follow it.
            let run = (clearance as usize).clamp(1, columns.end - x);
            if signed_distance < 0.0 {
                pen.fill_run(row, x..x + run, y);
            }
            let coverage = (-clearance).clamp(0.0, 1.0);
            blend(&mut row[x], pen.line * coverage as f32);
            x += run;
        }
    }
}

/// Fills even-odd.
fn fill_polygon(band: &mut Band, edges: &[Segment], pen: Pen) {
    let bounds = Rect::enclosing(edges.iter().flat_map(|edge| [edge.a, edge.b]));
    for (y, row) in band.between(bounds.min.y, bounds.max.y) {
        let mut crossings = Vec::new();
        for Segment { a, b } in edges {
            if (a.y < y) != (b.y < y) {
                crossings.push(a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y));
            }
        }
        crossings.sort_by(f64::total_cmp);
        for &[left, right] in crossings.as_chunks().0 {
            let columns = centred(left, right, row.len());
            pen.fill_run(row, columns, y);
        }
    }
}
