//! The things on a map's layers, whichever kind they are, and the region that some of them cover.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use image::{RgbaImage, imageops};

use super::object::Object;
use super::properties::Properties;
use super::shapes::{Affine, Union};
use super::tileset::{Image, Tile};
use super::{Content, Layer, Map};
use crate::error::{Error, Result};
use crate::files::Reads;
use crate::geometry::{Collider, Point, Rect, Ring};
use crate::{assets, limits};

/// A cell that is not empty, an object, or the image of an image layer.
pub struct Item<'m> {
    pub layer: &'m Layer,
    pub object: Option<&'m Object>,
    pub tile: Option<&'m Tile>,
    /// Its image, and the part of it that is shown if not all.
    picture: Option<(&'m Image, Option<Rect>)>,
    /// Takes the picture, or else the object, to the canvas.
    to_canvas: Affine,
}

/// Which shapes an item stands for.
#[derive(Clone, Copy)]
pub enum Aspect<'a> {
    /// A whole cell, a shape, or a picture by its collision shapes, else by its solid pixels.
    Body,
    /// Only a tile's collision shapes.
    Collision,
    /// The corners of a tile that have this terrain.
    Terrain(&'a str),
}

impl<'m> Item<'m> {
    /// Its own class, else that of its template or tile.
    pub fn class(&self) -> Option<&'m str> {
        let objects = self
            .object
            .into_iter()
            .flat_map(Object::lineage)
            .map(|object| &object.class);
        objects
            .chain(self.tile.map(|tile| &tile.class))
            .find_map(Option::as_deref)
    }

    /// Its own properties, and then those that it takes from its template, tile, layer and groups.
    pub fn properties(&self, map: &'m Map) -> impl Iterator<Item = &'m Properties> {
        let objects = self
            .object
            .into_iter()
            .flat_map(Object::lineage)
            .map(|object| &object.properties);
        let layers = map.lineage(self.layer).map(|layer| &layer.properties);
        objects
            .chain(self.tile.map(|tile| &tile.properties))
            .chain(layers)
    }

    pub fn collision(&self) -> &'m [Object] {
        self.tile.map_or(&[], |tile| &tile.collision)
    }

    pub fn terrains(&self) -> impl Iterator<Item = &'m str> + use<'m> {
        self.tile
            .into_iter()
            .flat_map(|tile| &tile.terrains)
            .map(|(name, _)| name.as_str())
    }
}

impl Map {
    pub(super) fn items<'m>(&'m self, layer: &'m Layer) -> Box<dyn Iterator<Item = Item<'m>> + 'm> {
        let shift = Affine::shift(layer.offset - self.extent.min);
        let plain = move || Item {
            layer,
            object: None,
            tile: None,
            picture: None,
            to_canvas: shift,
        };
        match &layer.content {
            Content::Cells(chunks) => {
                Box::new(chunks.iter().flat_map(|chunk| chunk.cells()).filter_map(
                    move |(at, gid)| {
                        let (tileset, id) = self.tilesets.find(gid)?;
                        let (image, part) = tileset.picture(id)?;
                        let size = if tileset.fills_cell {
                            self.cell
                        } else {
                            part.size()
                        };
                        let corner = shift.apply((at + Point::new(0.0, 1.0)).times(self.cell));
                        let to_canvas = Affine::of_tile(tileset, gid, part.size(), size, corner);
                        Some(Item {
                            tile: tileset.tiles.get(&id),
                            picture: Some((image, Some(part))),
                            to_canvas,
                            ..plain()
                        })
                    },
                ))
            }
            Content::Objects(objects) => Box::new(objects.iter().filter_map(move |object| {
                let Some(tile) = object.tile() else {
                    return Some(Item {
                        object: Some(object),
                        ..plain()
                    });
                };
                let (image, part) = tile.tileset.picture(tile.id)?;
                let to_canvas =
                    Affine::of_tile_object(object, &tile.tileset, tile.gid, part.size(), shift);
                let (tile, picture) = (tile.tileset.tiles.get(&tile.id), Some((image, Some(part))));
                Some(Item {
                    layer,
                    object: Some(object),
                    tile,
                    picture,
                    to_canvas,
                })
            })),
            Content::Image(image, _) => Box::new(image.iter().map(move |image| Item {
                picture: Some((image, None)),
                ..plain()
            })),
            Content::Group => Box::new(std::iter::empty()),
        }
    }

    /// What the items cover, with shapes that touch merged.
    pub(super) fn region<'m>(
        &self,
        items: impl Iterator<Item = Item<'m>>,
        aspect: Aspect,
    ) -> Result<Vec<Collider>> {
        let (mut union, mut tracer) = (Union::default(), Tracer::default());
        let past = |limit| {
            Err(Error::limit(
                format!("a region of {}", self.path().display()),
                limit,
            ))
        };
        for item in items {
            let place = item.to_canvas;
            let size = item
                .picture
                .and_then(|(_, part)| part)
                .map_or(Point::ZERO, Rect::size);
            let mut add = |shape: Collider| {
                if !Rect::around(Point::ZERO, limits::LENGTH).encloses(shape.bounds()) {
                    return past("10,000,000 pixels from the origin");
                }
                union.add(shape);
                if union.corners() > limits::MAP_CORNERS {
                    past("2,000,000 corners")
                } else {
                    Ok(())
                }
            };
            match (aspect, item.picture, item.object) {
                (Aspect::Terrain(terrain), ..) => {
                    let parts = item
                        .tile
                        .iter()
                        .flat_map(|tile| &tile.terrains)
                        .filter(|(name, _)| name == terrain);
                    let mut shapes: Vec<_> =
                        parts.map(|&(_, part)| place.part(part, size)).collect();
                    // From left to right, so that neighbours join as they are added.
                    shapes.sort_by(|a, b| a.bounds().min.x.total_cmp(&b.bounds().min.x));
                    shapes.into_iter().try_for_each(add)?;
                }
                (Aspect::Body, None, Some(object)) => {
                    place.object(object).into_iter().try_for_each(add)?
                }
                (Aspect::Body, Some((_, Some(_))), None) => {
                    add(place.rect(Rect::new(Point::ZERO, size)))?
                }
                (Aspect::Body, Some((image, part)), _) if item.collision().is_empty() => {
                    let (rings, size) = tracer.trace(self, image, part)?;
                    self.repeats(&item, *size)
                        .try_for_each(|place| add(place.rings(rings)))?;
                }
                _ => item
                    .collision()
                    .iter()
                    .flat_map(|shape| place.object(shape))
                    .try_for_each(add)?,
            }
        }
        if union.has_more_crossings_than(limits::MAP_CROSSINGS) {
            past("250,000 crossings of its edges")?;
        }
        Ok(union.finish())
    }

    /// Where a picture of this size is drawn: once, unless it is on an image layer that repeats.
    fn repeats(&self, item: &Item, size: Point) -> impl Iterator<Item = Affine> {
        let (place, canvas) = (item.to_canvas, self.extent.size());
        let [in_x, in_y] = if let Content::Image(_, repeat) = item.layer.content {
            repeat
        } else {
            [false; 2]
        };
        let steps = |repeats: bool, start: f64, side: f64, end: f64| {
            if repeats {
                (-start / side).floor() as i64..((end - start) / side).ceil() as i64
            } else {
                0..1
            }
        };
        let (xs, ys) = (
            steps(in_x, place.origin.x, size.x, canvas.x),
            steps(in_y, place.origin.y, size.y, canvas.y),
        );
        let steps = ys.flat_map(move |y| xs.clone().map(move |x| Point::new(x as f64, y as f64)));
        steps.map(move |step| Affine {
            origin: place.origin + step.times(size),
            ..place
        })
    }
}

/// Traces the solid pixels of each picture once.
#[derive(Default)]
struct Tracer<'m> {
    /// Only the last image is kept: it is often one sheet, and otherwise each image is one picture.
    decoded: Option<(&'m Image, RgbaImage)>,
    traced: BTreeMap<(&'m Image, Option<[u32; 4]>), Traced>,
}

/// The outline of a picture, and its size.
type Traced = (Vec<Ring>, Point);

impl<'m> Tracer<'m> {
    fn trace(&mut self, map: &Map, image: &'m Image, part: Option<Rect>) -> Result<&Traced> {
        let part = part.map(|part| {
            [part.min.x, part.min.y, part.size().x, part.size().y].map(|value| value as u32)
        });
        let entry = match self.traced.entry((image, part)) {
            Entry::Occupied(entry) => return Ok(entry.into_mut()),
            Entry::Vacant(entry) => entry,
        };
        let pixels = match self.decoded.take() {
            Some((last, pixels)) if last == image => pixels,
            _ => decode(map, image)?,
        };
        let [x, y, width, height] = part.unwrap_or([0, 0, pixels.width(), pixels.height()]);
        let rings =
            assets::trace_solid(&imageops::crop_imm(&pixels, x, y, width, height).to_image());
        self.decoded = Some((image, pixels));
        Ok(entry.insert((rings, Point::new(width.into(), height.into()))))
    }
}

fn decode(map: &Map, image: &Image) -> Result<RgbaImage> {
    let embedded = || {
        Error::content(
            map.path(),
            "an image is embedded in the map; save it as a file of its own",
        )
    };
    // Reading the map has already recorded its images.
    let mut pixels =
        assets::read_image(image.path.as_ref().ok_or_else(embedded)?, &Reads::default())?;
    if let Some(key) = image.key {
        pixels
            .pixels_mut()
            .filter(|pixel| pixel.0 == key.0)
            .for_each(|pixel| pixel.0[3] = 0);
    }
    Ok(pixels)
}
