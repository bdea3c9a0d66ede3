//! What is drawn over the picture: marks, and what `--debug` shows.

use std::collections::BTreeSet;

use super::Band;
use super::pen::{Drawable, Pen, draw_dot};
use super::pixel::{Paint, blend, paint};
use crate::colour::Colour;
use crate::geometry::{Collider, Point, Transform};
use crate::layout::{Area, Layout, Placement, Setup};
use crate::world::Trail;

const COLLIDER: Colour = Colour([0xff, 0x00, 0xc8, 0xff]);
const PIVOT: Colour = Colour([0x00, 0xe0, 0xff, 0xff]);
const CELL: Colour = Colour([0x80, 0x80, 0x80, 0x70]);
const OBSTACLE: Colour = Colour([0xff, 0x40, 0x20, 0xff]);
const ZONE: Colour = Colour([0x20, 0x80, 0xff, 0xff]);
const INSIDE: Colour = Colour([0x00, 0xff, 0x60, 0xff]);
const AVOIDED: Colour = Colour([0xff, 0x80, 0x00, 0xff]);
const ROUTE: Colour = Colour([0xb0, 0x60, 0xff, 0xff]);
const OTHER_AREA: Colour = Colour([0xff, 0xc8, 0x00, 0xff]);

/// Widths of lines, in pixels of the picture.
const COLLIDER_WIDTH: f64 = 1.0;
const PIVOT_WIDTH: f64 = 3.0;
const MARK_WIDTH: f64 = 2.0;
/// How strongly the inside of a mark is shaded.
const MARK_OPACITY: f32 = 0.25;
const HATCH_OPACITY: f32 = 0.6;

/// A cell of the spatial hash is this many times as wide as its sprites.
const CELL_IN_SPRITES: f64 = 3.0;
/// A finer grid than this, in pixels of the picture, would only grey it.
const SMALLEST_CELL: f64 = 4.0;

/// A shape to point out on the picture, in the canvas's pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub shape: Collider,
    pub colour: Colour,
}

/// For each route, what its disc sweeps along an open way, or along the way that is barred least.
pub fn route_marks(layout: &Layout) -> Vec<Mark> {
    let mut marks = Vec::new();
    for route in &layout.setup.routes {
        let trail = Trail::find(&layout.setup, route, &layout.placements);
        let band = trail.band(route.width / 2.0);
        marks.extend(band.map(|shape| Mark {
            shape,
            colour: ROUTE,
        }));
    }
    marks
}

/// What is drawn of a layout's geometry.
#[derive(Clone, Copy)]
pub struct Guides {
    /// With the pivots.
    pub colliders: bool,
    pub regions: bool,
    /// Of the spatial hash. They show only with the colliders.
    pub cells: bool,
}

impl Guides {
    pub fn all_if(is_wanted: bool) -> Self {
        Self {
            colliders: is_wanted,
            regions: is_wanted,
            cells: is_wanted,
        }
    }
}

pub struct Overlay {
    marks: Vec<(Drawable, Pen)>,
    /// What takes the canvas, and each of its repeats, to the picture.
    views: Vec<Transform>,
    /// For each sprite; empty unless colliders show.
    sprites: Vec<SpriteGeometry>,
    /// The side of a hash cell in the picture, if they are shown.
    cell: Option<f64>,
}

struct SpriteGeometry {
    collider: Drawable,
    pivot: Point,
}

impl Overlay {
    /// The canvas's top left corner is drawn at `corner`.
    pub fn new(layout: &Layout, guides: Guides, corner: Point) -> Self {
        let zoom = layout.setup.picture.zoom;
        let shifts = layout.setup.canvas.topology().shifts().into_iter();
        let mut overlay = Self {
            marks: Vec::new(),
            views: shifts
                .map(|shift| {
                    Transform::IDENTITY
                        .prescaled(zoom)
                        .shifted(shift * zoom + corner)
                })
                .collect(),
            sprites: Vec::new(),
            cell: None,
        };
        if guides.regions {
            overlay.add_areas(&layout.setup);
        }
        if guides.colliders {
            overlay.add_colliders(&layout.setup);
        }
        if guides.colliders && guides.cells {
            let cell = CELL_IN_SPRITES * overlay.largest_size(layout) * zoom;
            overlay.cell = (cell >= SMALLEST_CELL).then_some(cell);
        }
        overlay
    }

    pub fn add_marks(&mut self, marks: &[Mark]) {
        for mark in marks {
            let shape = Drawable::new(&mark.shape);
            self.marks.push((shape, shading_pen(mark.colour)));
        }
    }

    /// `showing` has the placements in this band, each with what takes its sprite to the picture.
    pub fn draw<'a>(
        &self,
        band: &mut Band,
        showing: impl Iterator<Item = (&'a Placement, Transform)>,
    ) {
        if let Some(cell) = self.cell {
            draw_grid(band, cell);
        }
        if !self.sprites.is_empty() {
            let collider_pen = plain_pen(COLLIDER, COLLIDER_WIDTH);
            let pivot_pen = plain_pen(PIVOT, PIVOT_WIDTH);
            for (placement, transform) in showing {
                let sprite = &self.sprites[usize::from(placement.sprite)];
                sprite.collider.draw(band, transform, collider_pen);
                draw_dot(band, transform.apply(sprite.pivot), pivot_pen);
            }
        }
        for (shape, pen) in &self.marks {
            for &view in &self.views {
                shape.draw(band, view, *pen);
            }
        }
    }

    fn add_colliders(&mut self, setup: &Setup) {
        for sprite in &setup.sprites {
            self.sprites.push(SpriteGeometry {
                collider: Drawable::new(&sprite.collider),
                pivot: sprite.pivot,
            });
        }
    }

    /// A region that layers stay inside or avoid shows that, or both, in place of its kind.
    fn add_areas(&mut self, setup: &Setup) {
        let layers = &setup.layers;
        let inside: BTreeSet<_> = layers.iter().flat_map(|layer| &layer.inside).collect();
        let avoided: BTreeSet<_> = layers.iter().flat_map(|layer| &layer.avoid).collect();
        for (areas, colour) in [(&setup.areas, OTHER_AREA), (&setup.zones, ZONE)] {
            for area in areas {
                if !inside.contains(&area.name) && !avoided.contains(&area.name) {
                    self.add_area(area, shading_pen(colour));
                }
            }
        }
        for area in inside.iter().filter_map(|name| setup.area_named(name)) {
            self.add_area(area, shading_pen(INSIDE));
        }
        for area in avoided.iter().filter_map(|name| setup.area_named(name)) {
            self.add_area(area, hatching_pen(AVOIDED));
        }
        for area in &setup.obstacles {
            self.add_area(area, shading_pen(OBSTACLE));
        }
    }

    fn add_area(&mut self, area: &Area, pen: Pen) {
        for shape in &area.shapes {
            self.marks.push((Drawable::new(shape), pen));
        }
    }

    /// The longest side of any placed collider, with its gap.
    fn largest_size(&self, layout: &Layout) -> f64 {
        let mut largest: f64 = 0.0;
        for placement in &layout.placements {
            let collider = &self.sprites[usize::from(placement.sprite)].collider;
            let extent = collider.bounds.size();
            let gap = layout.setup.layer(placement).gap;
            largest = largest.max(extent.x.max(extent.y) * placement.pose.scale + gap);
        }
        largest
    }
}

/// A pen that fills nothing.
fn plain_pen(colour: Colour, width: f64) -> Pen {
    Pen {
        line: paint(colour.0),
        width,
        fill: Paint::ZERO,
        is_hatched: false,
    }
}

fn shading_pen(colour: Colour) -> Pen {
    Pen {
        fill: paint(colour.0) * MARK_OPACITY,
        ..plain_pen(colour, MARK_WIDTH)
    }
}

/// Stripes tell a region from the others without the help of colour.
fn hatching_pen(colour: Colour) -> Pen {
    Pen {
        fill: paint(colour.0) * HATCH_OPACITY,
        is_hatched: true,
        ..plain_pen(colour, MARK_WIDTH)
    }
}

fn draw_grid(band: &mut Band, cell: f64) {
    let is_line_column: Vec<bool> = (0..band.rect().max.x as u32)
        .map(|x| is_on_grid_line(f64::from(x) + 0.5, cell))
        .collect();
    let line = paint(CELL.0);
    for (y, row) in band.all_rows() {
        let is_line_row = is_on_grid_line(y, cell);
        for (pixel, &is_line_column) in row.iter_mut().zip(&is_line_column) {
            if is_line_row || is_line_column {
                blend(pixel, line);
            }
        }
    }
}

/// Whether the pixel with this centre is the first of a cell.
fn is_on_grid_line(centre: f64, cell: f64) -> bool {
    centre % cell < 1.0
}
