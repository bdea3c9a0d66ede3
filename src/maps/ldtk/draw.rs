//! What a level shows in the editor, without its grid and its labels.

use std::collections::BTreeMap;
use std::path::Path;

use image::{Rgba, RgbaImage};
use serde::Deserialize;

use super::Level;
use super::document::Address;
use super::document::model::{Entity, Layer, TileRect, Uid};
use super::dress::Draft;
use super::generated::Dressing;
use super::stretch::{Stretch, stretches};
use crate::assets::read_image;
use crate::colour::Colour;
use crate::error::{Error, Result};
use crate::files::{Reads, paths};
use crate::geometry::{Point, Rect};
use crate::layout::Layout;
use crate::limits;
use crate::maps::request::Request;
use crate::render::scenery::{Piece, Scenery, Tile};

/// The first image of the scenery is one white pixel, which plain colours are drawn with.
const WHITE: usize = 0;
const PIXEL: Rect = Rect::new(Point::ZERO, Point::new(1.0, 1.0));

/// The layers of the level, with the layout's sprites where dressing would put them.
pub fn scenery(layout: &Layout, level: &Level, request: &Request) -> Result<Scenery> {
    let mut outputs = request.files.iter();
    let output = outputs.find(|output| Address::of(output).has_extension_of_ldtk());
    let output = output.filter(|_| request.map.is_some());
    let mut draft = Draft::succeeding(level, output.map_or(level.project.path(), |path| path))?;
    if !layout.is_map() {
        draft.arrange(&layout.setup, request.above)?;
    }
    let mut painter = Painter {
        level,
        images: BTreeMap::new(),
        scenery: Scenery::default(),
    };
    painter
        .scenery
        .images
        .push(RgbaImage::from_pixel(1, 1, Rgba([u8::MAX; 4])));
    painter.add_background()?;
    let layers: Vec<_> = level.user_layers().collect();
    for layer in layers.into_iter().rev().map(Some).chain([None]) {
        let uid = layer.map(|layer| layer.layer_def_uid);
        for dressing in draft.dressings.iter().rev().filter(|own| own.under == uid) {
            painter.add_dressing(dressing, layout, paths::folder(draft.project.path()))?;
        }
        if let Some(layer) = layer.filter(|layer| layer.visible) {
            painter.add_layer(layer)?;
        }
    }
    Ok(painter.scenery)
}

struct Painter<'l> {
    level: &'l Level,
    /// The index of each in the scenery, by its path in the project.
    images: BTreeMap<&'l str, usize>,
    scenery: Scenery,
}

impl<'l> Painter<'l> {
    fn add_background(&mut self) -> Result<()> {
        let content = &self.level.content;
        let whole = Rect::new(Point::ZERO, self.level.heading.size());
        self.add(WHITE, PIXEL, whole, colour(&content.colour, 1.0))?;
        let (Some(path), Some(place)) = (&content.bg_rel_path, &content.background) else {
            return Ok(());
        };
        let image = self.image(path)?;
        if content.bg_pos.as_deref() == Some("Repeat") {
            let part = whole_of(&self.scenery.images[image]);
            let pivot = Point::new(content.bg_pivot_x, content.bg_pivot_y);
            let anchor = pivot.times(whole.size() - part.size());
            let size = part.size();
            let before =
                size - Point::new(anchor.x.rem_euclid(size.x), anchor.y.rem_euclid(size.y));
            let covered = Rect::new(-before, whole.max);
            return self.add_stretched(image, part, covered, Stretch::Repeat, 1.0);
        }
        let [x, y, width, height] = place.crop_rect;
        let part = Rect::new(Point::new(x, y), Point::new(x + width, y + height));
        let size = part.size().times(place.scale);
        let to = Rect::new(place.top_left_px, place.top_left_px + size);
        self.add(image, part, to, faded(1.0))
    }

    fn add_layer(&mut self, layer: &'l Layer) -> Result<()> {
        if let Some(image) = self.image_of(layer.tileset)? {
            let (side, tiles) = self.level.tiles(layer);
            for (tile, to_canvas) in tiles {
                self.push(Piece::Tile(Tile {
                    image,
                    part: Rect::new(tile.src, tile.src + Point::new(side, side)),
                    origin: to_canvas.origin,
                    axes: [to_canvas.x_axis, to_canvas.y_axis],
                    colour: faded(layer.opacity * tile.opacity.unwrap_or(1.0)),
                }))?;
            }
        }
        // An IntGrid shows its values only if no rules have made tiles of them.
        if layer.tiles().next().is_none() {
            self.add_values(layer)?;
        }
        let mut entities = layer.entity_instances.iter();
        entities.try_for_each(|entity| self.add_entity(entity, layer))
    }

    fn add_values(&mut self, layer: &Layer) -> Result<()> {
        let definition = self.level.definition_of(layer);
        let values = definition.map_or(&[][..], |own| &own.int_grid_values);
        for (cell, value) in layer.cells() {
            let Some(value) = values.iter().find(|own| own.value == value) else {
                continue;
            };
            match self.picture(value.tile)? {
                Some((image, part)) => self.add(image, part, cell, faded(layer.opacity))?,
                None => self.add(WHITE, PIXEL, cell, colour(&value.color, layer.opacity))?,
            }
        }
        Ok(())
    }

    /// One whose picture is no file, as LDtk's own icons are not, shows as its outline.
    fn add_entity(&mut self, entity: &Entity, layer: &Layer) -> Result<()> {
        let Some(definition) = self.level.entity_definition(entity.def_uid) else {
            return Ok(());
        };
        let Some((image, part)) = self.picture(entity.tile)? else {
            let shape = self.level.shape_of(entity, layer);
            return self.push(Piece::Shape(
                shape,
                colour(&definition.color, layer.opacity),
                Point::ZERO,
            ));
        };
        let stretch = Stretch::of(definition, entity.pivot);
        let opacity = layer.opacity * definition.tile_opacity.unwrap_or(1.0);
        self.add_stretched(image, part, entity.rect(layer.offset()), stretch, opacity)
    }

    /// The pictures of a dressing that is not the layout's count from `folder`.
    fn add_dressing(&mut self, dressing: &Dressing, layout: &Layout, folder: &Path) -> Result<()> {
        let iid = &self.level.heading.iid;
        let sheet = dressing.sheets.get(iid);
        if sheet.is_some_and(|sheet| sheet.instance["visible"] == false) {
            return Ok(());
        }
        let colour = faded(
            dressing.definition["displayOpacity"]
                .as_f64()
                .unwrap_or(1.0),
        );
        let name = &dressing.record.name;
        if layout.setup.map_layers().contains(&name.as_str()) {
            return self.push(Piece::Sprites(name.clone(), colour));
        }
        let mut images = BTreeMap::new();
        for member in sheet.iter().flat_map(|sheet| &sheet.members) {
            let tileset = member.kind.as_ref().and_then(|kind| kind.tileset.as_ref());
            let written = tileset.and_then(|tileset| tileset["relPath"].as_str());
            let (Some(written), Ok(entity)) = (written, Entity::deserialize(&member.value)) else {
                continue;
            };
            if !images.contains_key(written) {
                let path = paths::absolute(&paths::resolve(folder, written));
                images.insert(written, self.scenery.images.len());
                self.scenery
                    .images
                    .push(read_image(&path, &Reads::default())?);
            }
            let part = whole_of(&self.scenery.images[images[written]]);
            self.add(
                images[written],
                part,
                entity.rect(dressing.offset_in(iid)),
                colour,
            )?;
        }
        Ok(())
    }

    fn add_stretched(
        &mut self,
        image: usize,
        part: Rect,
        to: Rect,
        stretch: Stretch,
        opacity: f64,
    ) -> Result<()> {
        let mut pieces = stretches(part, to, stretch);
        pieces.try_for_each(|(part, to)| self.add(image, part, to, faded(opacity)))
    }

    /// Stretches a part of an image over a rectangle of the canvas.
    fn add(&mut self, image: usize, part: Rect, to: Rect, colour: Colour) -> Result<()> {
        let (from, size) = (part.size(), to.size());
        if from.x.min(from.y) <= 0.0 {
            return Ok(());
        }
        self.push(Piece::Tile(Tile {
            image,
            part,
            origin: to.min,
            axes: [
                Point::new(size.x / from.x, 0.0),
                Point::new(0.0, size.y / from.y),
            ],
            colour,
        }))
    }

    fn push(&mut self, piece: Piece) -> Result<()> {
        if self.scenery.pieces.len() >= limits::LDTK_PIECES {
            let what = format!("the number of pictures on {}", self.level.path().display());
            return Err(Error::limit(what, "2^22"));
        }
        self.scenery.pieces.push(piece);
        Ok(())
    }

    fn picture(&mut self, tile: Option<TileRect>) -> Result<Option<(usize, Rect)>> {
        let image = self.image_of(tile.map(|tile| tile.tileset_uid))?;
        Ok(image.zip(tile.map(TileRect::rect)))
    }

    fn image_of(&mut self, tileset: Option<Uid>) -> Result<Option<usize>> {
        let path = self
            .level
            .tileset(tileset)
            .and_then(|own| own.rel_path.as_deref());
        path.map(|path| self.image(path)).transpose()
    }

    /// Each is decoded once.
    fn image(&mut self, written: &'l str) -> Result<usize> {
        if !self.images.contains_key(written) {
            self.images.insert(written, self.scenery.images.len());
            self.scenery.images.push(self.level.image(written)?);
        }
        Ok(self.images[written])
    }
}

fn whole_of(image: &RgbaImage) -> Rect {
    Rect::new(
        Point::ZERO,
        Point::new(image.width().into(), image.height().into()),
    )
}

fn faded(opacity: f64) -> Colour {
    colour("#ffffff", opacity)
}

fn colour(text: &str, opacity: f64) -> Colour {
    let Colour([red, green, blue, _]) = text.parse().unwrap_or(Colour([0; 4]));
    Colour([red, green, blue, (opacity * 255.0).round() as u8])
}
