//! The region that some items cover.

use super::items::{Item, Source};
use super::trace::Tracer;
use super::union::Union;
use crate::error::{Error, Result};
use crate::geometry::{Collider, Point, Rect};
use crate::limits;
use crate::maps::tiled::model::{Image, Map};

/// Which shapes an item stands for.
#[derive(Clone, Copy)]
pub enum Aspect<'a> {
    /// A whole cell, a shape, or a picture by its collision shapes, else by its solid pixels.
    Body,
    /// Only a tile's collision shapes.
    Collision,
    /// As `Body`, but a cell too counts by its collision shapes, else by its solid pixels.
    Solid,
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
            union: Union::default(),
            tracer: Tracer::default(),
        };
        for item in items {
            builder.add_item(&item, aspect)?;
        }
        if builder.union.has_more_crossings_than(limits::MAP_CROSSINGS) {
            return Err(past_limit(self, "250,000 crossings of its edges"));
        }
        Ok(builder.union.finish())
    }
}

struct RegionBuilder<'m> {
    map: &'m Map,
    union: Union,
    tracer: Tracer<'m>,
}

impl<'m> RegionBuilder<'m> {
    fn add_item(&mut self, item: &Item<'m>, aspect: Aspect) -> Result<()> {
        let to_canvas = item.to_canvas;
        let (aspect, source) = match (aspect, item.picture()) {
            (Aspect::Solid, Some((image, part))) => {
                (Aspect::Body, Source::Picture(image, Some(part)))
            }
            (Aspect::Solid, None) => (Aspect::Body, item.source),
            _ => (aspect, item.source),
        };
        match (aspect, source) {
            (Aspect::Terrain(terrain), _) => self.add(terrain_shapes(item, terrain)),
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
            add_within_limits(&mut self.union, shape, self.map)?;
        }
        Ok(())
    }

    fn add(&mut self, shapes: impl IntoIterator<Item = Collider>) -> Result<()> {
        for shape in shapes {
            add_within_limits(&mut self.union, shape, self.map)?;
        }
        Ok(())
    }
}

fn add_within_limits(union: &mut Union, shape: Collider, map: &Map) -> Result<()> {
    if !Rect::around(Point::ZERO, limits::LENGTH).encloses(shape.bounds()) {
        return Err(past_limit(map, "10,000,000 pixels from the origin"));
    }
    union.add(shape);
    if union.corners() > limits::MAP_CORNERS {
        return Err(past_limit(map, "2,000,000 corners"));
    }
    Ok(())
}

fn past_limit(map: &Map, limit: &str) -> Error {
    Error::limit(format!("a region of {}", map.path().display()), limit)
}

/// From left to right, so that neighbours join as they are added.
fn terrain_shapes(item: &Item, terrain: &str) -> Vec<Collider> {
    let patches = item.tile.iter().flat_map(|tile| &tile.terrains);
    let mut shapes: Vec<_> = patches
        .filter(|patch| patch.terrain == terrain)
        .map(|patch| item.to_canvas.part(patch.part, item.tile_size()))
        .collect();
    shapes.sort_by(|a, b| a.bounds().min.x.total_cmp(&b.bounds().min.x));
    shapes
}
