//! Shapes drawn over the picture: marks, and what `--debug` shows.

use super::Band;
use super::band::centred;
use super::pixel::{Paint, blend, paint};
use crate::assets::Sprite;
use crate::colour::Colour;
use crate::geometry::{Collider, Point, Rect, Segment, Transform, ring_edges};
use crate::layout::{Area, Layout, Placement};

const COLLIDER: Colour = Colour([0xff, 0x00, 0xc8, 0xff]);
const PIVOT: Colour = Colour([0x00, 0xe0, 0xff, 0xff]);
const CELL: Colour = Colour([0x80, 0x80, 0x80, 0x70]);
const OBSTACLE: Colour = Colour([0xff, 0x40, 0x20, 0xff]);
const ZONE: Colour = Colour([0x20, 0x80, 0xff, 0xff]);
const OTHER_AREA: Colour = Colour([0xff, 0xc8, 0x00, 0xff]);
/// How strongly the inside of a mark is shaded.
const WASH: f32 = 0.25;

/// A shape to point out on the picture, in the canvas's pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub shape: Collider,
    pub colour: Colour,
}

pub struct Overlay<'a> {
    marks: Vec<(Figure, Paint)>,
    /// What takes the canvas, and each of its copies, to the picture.
    views: Vec<Transform>,
    /// The sprites with their colliders; empty unless debugging.
    sprites: Vec<(&'a Sprite, Figure)>,
    /// The side of a hash cell in the picture.
    cell: Option<f64>,
}

impl<'a> Overlay<'a> {
    pub fn new(layout: &'a Layout, debug: bool, marks: &[Mark]) -> Self {
        let (setup, zoom) = (&layout.setup, layout.setup.picture.zoom);
        let view = |shift: Point| Transform {
            x_axis: Point::new(zoom, 0.0),
            y_axis: Point::new(0.0, zoom),
            origin: shift * zoom,
            scale: zoom,
        };
        let views = setup
            .canvas
            .topology()
            .shifts()
            .into_iter()
            .map(view)
            .collect();
        let mut overlay = Self {
            marks: Vec::new(),
            views,
            sprites: Vec::new(),
            cell: None,
        };
        if debug {
            for (areas, colour) in [
                (&setup.areas, OTHER_AREA),
                (&setup.zones, ZONE),
                (&setup.obstacles, OBSTACLE),
            ] {
                let shapes = areas.iter().flat_map(|area: &Area| &area.shapes);
                overlay
                    .marks
                    .extend(shapes.map(|shape| (Figure::new(shape), paint(colour.0))));
            }
            overlay.sprites = setup
                .sprites
                .iter()
                .map(|sprite| (sprite, Figure::new(&sprite.collider)))
                .collect();
            let size = |placement: &Placement| {
                let extent = overlay.sprites[usize::from(placement.sprite)]
                    .1
                    .bounds
                    .size();
                extent.x.max(extent.y) * placement.pose.scale + setup.layer(placement).gap
            };
            let cell = 3.0 * layout.placements.iter().map(size).fold(0.0, f64::max) * zoom;
            // Finer lines would only grey the picture.
            overlay.cell = Some(cell).filter(|&cell| cell >= 4.0);
        }
        overlay.marks.extend(
            marks
                .iter()
                .map(|mark| (Figure::new(&mark.shape), paint(mark.colour.0))),
        );
        overlay
    }

    /// `showing` has the placements in this band, each with what takes its sprite to the picture.
    pub fn draw(&self, band: &mut Band, showing: impl Iterator<Item = (&'a Placement, Transform)>) {
        if let Some(cell) = self.cell {
            draw_grid(band, cell);
        }
        if !self.sprites.is_empty() {
            for (placement, transform) in showing {
                let (sprite, collider) = &self.sprites[usize::from(placement.sprite)];
                collider.draw(
                    band,
                    transform,
                    Pen {
                        line: paint(COLLIDER.0),
                        width: 1.0,
                        wash: Paint::ZERO,
                    },
                );
                let pivot = transform.apply(sprite.pivot);
                let dot = Pen {
                    line: paint(PIVOT.0),
                    width: 3.0,
                    wash: Paint::ZERO,
                };
                draw_capsule(band, Segment::new(pivot, pivot), 0.0, dot);
            }
        }
        for &(ref figure, line) in &self.marks {
            self.views.iter().for_each(|&view| {
                figure.draw(
                    band,
                    view,
                    Pen {
                        line,
                        width: 2.0,
                        wash: line * WASH,
                    },
                )
            });
        }
    }
}

#[derive(Clone, Copy)]
struct Pen {
    line: Paint,
    width: f64,
    wash: Paint,
}

/// The edges of a polygon, or the one segment of a capsule.
struct Figure {
    edges: Vec<Segment>,
    radius: f64,
    bounds: Rect,
}

impl Figure {
    fn new(shape: &Collider) -> Self {
        let (edges, radius) = match *shape {
            Collider::Circle { center, radius } => (vec![Segment::new(center, center)], radius),
            Collider::Capsule { a, b, radius } => (vec![Segment::new(a, b)], radius),
            _ => (
                shape
                    .rings()
                    .iter()
                    .flat_map(|ring| ring_edges(ring))
                    .collect(),
                0.0,
            ),
        };
        Self {
            edges,
            radius,
            bounds: shape.bounds(),
        }
    }

    fn draw(&self, band: &mut Band, transform: Transform, pen: Pen) {
        let area = band.rect().grown(pen.width);
        if !transform.apply_to_rect(self.bounds).meets(area) {
            return;
        }
        let radius = self.radius * transform.scale;
        let edges = self
            .edges
            .iter()
            .map(|edge| Segment::new(transform.apply(edge.a), transform.apply(edge.b)));
        let level = |edge: &Segment| {
            edge.bounds().min.y - radius <= area.max.y && edge.bounds().max.y + radius >= area.min.y
        };
        let edges: Vec<_> = edges.filter(level).collect();
        if self.edges.len() > 1 && pen.wash != Paint::ZERO {
            fill_polygon(band, &edges, pen.wash);
        }
        edges
            .into_iter()
            .for_each(|edge| draw_capsule(band, edge, radius, pen));
    }
}

fn draw_capsule(band: &mut Band, core: Segment, radius: f64, pen: Pen) {
    let spread = pen.width / 2.0 + 0.5;
    let bounds = core.bounds().grown(radius + spread);
    for (y, row) in band.between(bounds.min.y, bounds.max.y) {
        let columns = centred(bounds.min.x, bounds.max.x, row.len());
        let mut x = columns.start;
        while x < columns.end {
            let outside = core.distance_squared(Point::new(x as f64 + 0.5, y)).sqrt() - radius;
            // No pixel of this run can reach the line.
            let run = ((outside.abs() - spread) as usize).clamp(1, columns.end - x);
            if outside < 0.0 {
                row[x..x + run]
                    .iter_mut()
                    .for_each(|pixel| blend(pixel, pen.wash));
            }
            blend(
                &mut row[x],
                pen.line * (spread - outside.abs()).clamp(0.0, 1.0) as f32,
            );
            x += run;
        }
    }
}

/// Fills even-odd.
fn fill_polygon(band: &mut Band, edges: &[Segment], wash: Paint) {
    let bounds = Rect::enclosing(edges.iter().flat_map(|edge| [edge.a, edge.b]));
    for (y, row) in band.between(bounds.min.y, bounds.max.y) {
        let crossed = edges.iter().filter(|edge| (edge.a.y < y) != (edge.b.y < y));
        let mut crossings: Vec<_> = crossed
            .map(|Segment { a, b }| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y))
            .collect();
        crossings.sort_by(f64::total_cmp);
        for &[left, right] in crossings.as_chunks().0 {
            let columns = centred(left, right, row.len());
            row[columns].iter_mut().for_each(|pixel| blend(pixel, wash));
        }
    }
}

fn draw_grid(band: &mut Band, cell: f64) {
    let is_line = |centre: f64| centre % cell < 1.0;
    let columns: Vec<bool> = (0..band.rect().max.x as u32)
        .map(|x| is_line(f64::from(x) + 0.5))
        .collect();
    for (y, row) in band.between(0.0, f64::MAX) {
        let whole_row = is_line(y);
        let lined = row
            .iter_mut()
            .zip(&columns)
            .filter(|(_, column)| whole_row || **column);
        lined.for_each(|(pixel, _)| blend(pixel, paint(CELL.0)));
    }
}
