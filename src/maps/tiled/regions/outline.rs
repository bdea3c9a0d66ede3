//! The region that some items cover.

use super::cell::Cell;
use super::items::{Item, Source};
use super::trace::Tracer;
use crate::error::Result;
use crate::geometry::{Collider, Point, Rect};
use crate::maps::shapes::Union;
use crate::maps::tiled::model::{Grid, Image, Map};

/// Tops are level if they differ by less than this share of a cell's height.
const LEVEL_TOLERANCE: f64 = 0.1;

/// Which shapes an item stands for.
#[derive(Clone, Copy)]
pub enum Aspect<'a> {
    /// A whole cell, a shape, or a picture by its collision shapes, else by its solid pixels.
    Body,
    /// Only a tile's collision shapes.
    Collision,
    /// As `Body`, but a cell too counts by its collision shapes, else by its solid pixels.
    Solid,
    /// As `Body`, but a cell is raised to the top of its tile's solid pixels, as a block's upper face is.
    Top,
    /// The parts of a tile that have this terrain.
    Terrain(&'a str),
}

impl Map {
    /// What the items cover, with shapes that touch merged.
    pub(super) fn region<'m>(
        &'m self,
        items: impl IntoIterator<Item = Item<'m>>,
        aspect: Aspect,
    ) -> Result<Vec<Collider>> {
        let mut builder = RegionBuilder {
            map: self,
            union: Union::of_map(self.path()),
            tracer: Tracer::default(),
            raises: Vec::new(),
        };
        for item in items {
            builder.add_item(&item, aspect)?;
        }
        builder.union.finish()
    }
}

struct RegionBuilder<'m> {
    map: &'m Map,
    union: Union<'m>,
    tracer: Tracer<'m>,
    /// From a cell to its top, for each height of block so far.
    raises: Vec<Point>,
}

impl<'m> RegionBuilder<'m> {
    fn add_item(&mut self, item: &Item<'m>, aspect: Aspect) -> Result<()> {
        let to_canvas = item.to_canvas;
        let grid = &self.map.grid;
        match (aspect, item.cell) {
            (Aspect::Top, Some(cell)) => return self.add_top(item, cell),
            (Aspect::Body, Some(cell)) if !grid.is_orthogonal() => {
                return self.add([cell.shape(grid)]);
            }
            _ => {}
        }
        let (aspect, source) = match (aspect, item.picture()) {
            (Aspect::Solid, Some((image, part))) => {
                (Aspect::Body, Source::Picture(image, Some(part)))
            }
            (Aspect::Solid, None) | (Aspect::Top, _) => (Aspect::Body, item.source),
            _ => (aspect, item.source),
        };
        match (aspect, source) {
            (Aspect::Terrain(terrain), _) => self.add(terrain_shapes(item, terrain, grid)),
            (Aspect::Body, Source::Shape(shape)) => self.add(to_canvas.shape(shape)),
            (Aspect::Body, Source::Box(size)) => {
                self.add([to_canvas.rect(Rect::new(Point::ZERO, size))])
            }
            (Aspect::Body, Source::Picture(image, part)) if item.collision().is_empty() => {
                self.add_solid_pixels(item, image, part)
            }
            _ => self.add(
                item.collision()
                    .iter()
                    .flat_map(|shape| to_canvas.shape(shape)),
            ),
        }
    }

    fn add_top(&mut self, item: &Item<'m>, mut cell: Cell) -> Result<()> {
        let grid = &self.map.grid;
        if let Some((image, part)) = item.picture() {
            let traced = self.tracer.trace(self.map, image, Some(part))?;
            let corners = traced.rings.iter().flatten();
            let solid = Rect::enclosing(corners.map(|&at| item.to_canvas.apply(at)));
            if solid.is_empty() {
                return Ok(());
            }
            // Art is often a pixel or two larger than its cell, and not evenly so. Tops that differed
            // by that would leave cracks between them.
            let top = Point::new(solid.center().x, solid.min.y + grid.cell_size.y / 2.0);
            let raise = top - cell.center;
            let slack = grid.cell_size.y * LEVEL_TOLERANCE;
            let known = self
                .raises
                .iter()
                .find(|known| known.distance(raise) <= slack);
            cell.center = cell.center + known.copied().unwrap_or(raise);
            if known.is_none() {
                self.raises.push(raise);
            }
        }
        self.add([cell.shape(grid)])
    }

    fn add_solid_pixels(
        &mut self,
        item: &Item,
        image: &'m Image,
        part: Option<Rect>,
    ) -> Result<()> {
        let traced = self.tracer.trace(self.map, image, part)?;
        for to_canvas in item.repeats(traced.size, self.map.extent.size()) {
            // Boxes join their neighbours at once, which leaves far less to merge.
            let shape = if traced.is_whole && item.object.is_none() && item.in_tileset.is_some() {
                to_canvas.rect(Rect::new(Point::ZERO, traced.size))
            } else {
                to_canvas.rings(&traced.rings)
            };
            self.union.add(shape)?;
        }
        Ok(())
    }

    fn add(&mut self, shapes: impl IntoIterator<Item = Collider>) -> Result<()> {
        shapes
            .into_iter()
            .try_for_each(|shape| self.union.add(shape))
    }
}

/// From left to right, so that neighbours join as they are added.
fn terrain_shapes(item: &Item, terrain: &str, grid: &Grid) -> Vec<Collider> {
    let patches = item.tile.iter().flat_map(|tile| &tile.terrains);
    let mut shapes: Vec<_> = patches
        .filter(|patch| patch.terrain == terrain)
        .map(|patch| match item.cell {
            Some(cell) if !grid.is_orthogonal() => cell.part(patch.part, grid),
            _ => item.to_canvas.part(patch.part, item.tile_size()),
        })
        .collect();
    shapes.sort_by(|a, b| a.bounds().min.x.total_cmp(&b.bounds().min.x));
    shapes
}
