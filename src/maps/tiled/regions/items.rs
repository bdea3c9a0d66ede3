//! The things on a map's layers, whichever kind they are.

use std::ops::Range;

use super::cell::Cell;
use crate::geometry::{Point, Rect};
use crate::maps::shapes::Affine;
use crate::maps::tiled::model::{
    Classes, Content, Gid, Image, Layer, Map, Object, Properties, Shape, Tile, Tileset,
};

/// A cell that is not empty, an object, or the image of an image layer.
pub struct Item<'m> {
    pub layer: &'m Layer,
    pub object: Option<&'m Object>,
    pub cell: Option<Cell>,
    /// What its tileset says about its tile.
    pub tile: Option<&'m Tile>,
    /// The tileset of its tile, and the id there.
    pub in_tileset: Option<(&'m Tileset, u32)>,
    pub source: Source<'m>,
    /// Takes the pixels of its picture, or else the coordinates of its layer, to the canvas.
    pub to_canvas: Affine,
}

/// What an item's outline comes from.
#[derive(Clone, Copy)]
pub enum Source<'m> {
    /// A tile of this size, which counts whole.
    Box(Point),
    /// An image, or the given part of it.
    Picture(&'m Image, Option<Rect>),
    Shape(&'m Shape),
}

impl<'m> Item<'m> {
    /// Its own class, else that of its template or tile.
    pub fn class(&self) -> Option<&'m str> {
        let own = self.objects().find_map(|object| object.class.as_deref());
        own.or_else(|| self.tile?.class.as_deref())
    }

    /// Its own properties, and then those that it takes from its template, its tile, its class, and
    /// its layer and groups with their classes.
    pub fn properties(
        &self,
        map: &'m Map,
        classes: &'m Classes,
    ) -> impl Iterator<Item = &'m Properties> {
        let objects = self.objects().map(|object| &object.properties);
        let tile = self.tile.map(|tile| &tile.properties);
        let defaults = self.class().and_then(|class| classes.get(class));
        let layers = map.lineage(self.layer).flat_map(|layer| {
            let defaults = layer.class.as_ref().and_then(|class| classes.get(class));
            std::iter::once(&layer.properties).chain(defaults)
        });
        objects.chain(tile).chain(defaults).chain(layers)
    }

    /// Its object, and that one's template.
    fn objects(&self) -> impl Iterator<Item = &'m Object> + use<'m> {
        self.object.into_iter().flat_map(Object::lineage)
    }

    pub fn collision(&self) -> &'m [Shape] {
        self.tile.map_or(&[], |tile| &tile.collision)
    }

    pub fn terrains(&self) -> impl Iterator<Item = &'m str> + use<'m> {
        let patches = self.tile.into_iter().flat_map(|tile| &tile.terrains);
        patches.map(|patch| patch.terrain.as_str())
    }

    /// The image that holds its tile's picture, and where.
    pub fn picture(&self) -> Option<(&'m Image, Rect)> {
        let (tileset, id) = self.in_tileset?;
        tileset.picture(id)
    }

    /// Where its picture, of this size, is drawn: once, unless it is on an image layer that repeats.
    pub fn repeats(&self, size: Point, canvas: Point) -> impl Iterator<Item = Affine> + use<> {
        let first = self.to_canvas;
        let mut columns = 0..1;
        let mut rows = 0..1;
        if let Content::Image { repeats, .. } = self.layer.content {
            if repeats[0] {
                columns = steps_across(first.origin.x, size.x, canvas.x);
            }
            if repeats[1] {
                rows = steps_across(first.origin.y, size.y, canvas.y);
            }
        }
        rows.flat_map(move |row| {
            columns.clone().map(move |column| Affine {
                origin: first.origin + Point::new(column as f64, row as f64).times(size),
                ..first
            })
        })
    }

    /// The size of its tile's picture; zero if it has no tile.
    pub fn tile_size(&self) -> Point {
        match self.source {
            Source::Box(size) => size,
            Source::Picture(_, Some(part)) => part.size(),
            _ => Point::ZERO,
        }
    }
}

impl Map {
    pub(in crate::maps) fn items<'m>(
        &'m self,
        layer: &'m Layer,
    ) -> Box<dyn Iterator<Item = Item<'m>> + 'm> {
        match &layer.content {
            Content::Cells(_) => Box::new(
                layer
                    .cells()
                    .filter_map(|(at, gid)| self.cell_item(layer, at, gid)),
            ),
            Content::Objects(objects) => {
                Box::new(objects.iter().map(|object| self.object_item(layer, object)))
            }
            Content::Image { image, .. } => Box::new(image.iter().map(|image| Item {
                layer,
                object: None,
                cell: None,
                tile: None,
                in_tileset: None,
                source: Source::Picture(image, None),
                to_canvas: self.layer_to_canvas(layer),
            })),
            Content::Group => Box::new(std::iter::empty()),
        }
    }

    fn layer_to_canvas(&self, layer: &Layer) -> Affine {
        Affine::shift(layer.offset - self.origin())
    }

    /// `at` is the cell's column and row.
    fn cell_item<'m>(&'m self, layer: &'m Layer, at: Point, gid: Gid) -> Option<Item<'m>> {
        let (tileset, id) = self.tilesets.find(gid)?;
        // Tiled draws a placeholder for a tile that was removed.
        let natural = tileset
            .picture(id)
            .map_or(self.grid.cell_size, |(_, part)| part.size());
        let drawn = if tileset.fills_cell {
            self.grid.cell_size
        } else {
            natural
        };
        let cell = self.grid.cell(at);
        let to_canvas = self.layer_to_canvas(layer);
        let corner = to_canvas.apply(Point::new(cell.min.x, cell.max.y));
        let center = to_canvas.apply(cell.center());
        let of_tile = if self.grid.is_hexagonal() {
            Affine::of_hexagonal_tile
        } else {
            Affine::of_tile
        };
        Some(Item {
            layer,
            object: None,
            cell: Some(Cell { center, gid }),
            tile: tileset.tiles.get(&id),
            in_tileset: Some((tileset, id)),
            source: Source::Box(natural),
            to_canvas: of_tile(tileset, gid, natural, drawn, corner),
        })
    }

    fn object_item<'m>(&self, layer: &'m Layer, object: &'m Object) -> Item<'m> {
        let mut item = Item {
            layer,
            object: Some(object),
            cell: None,
            tile: None,
            in_tileset: None,
            source: Source::Shape(&object.shape),
            to_canvas: self.layer_to_canvas(layer),
        };
        if let Some(tile) = &object.tile {
            item.tile = tile.details();
            item.in_tileset = Some((&tile.tileset, tile.id));
            item.source = match tile.tileset.picture(tile.id) {
                Some((image, part)) => Source::Picture(image, Some(part)),
                None => Source::Box(self.grid.cell_size),
            };
            item.to_canvas =
                Affine::of_tile_object(&object.shape, tile, item.tile_size(), item.to_canvas);
        }
        item
    }
}

/// The repeats that lie between 0 and `end`, of a stretch from `start` that is `length` long.
fn steps_across(start: f64, length: f64, end: f64) -> Range<i64> {
    (-start / length).floor() as i64..((end - start) / length).ceil() as i64
}
