//! What a map shows, as Tiled's `tmxrasterizer` draws it.

use std::collections::BTreeMap;

use super::document::{Node, number};
use super::dress::empty_layers;
use super::generated::SpriteObject;
use super::model::marks::SPRITES;
use super::model::{Content, Form, Image, Layer, Map, Shape};
use super::regions::{Item, Source, decode};
use crate::colour::Colour;
use crate::error::{Error, Result};
use crate::files::Reads;
use crate::geometry::{Collider, Point, Rect, direction};
use crate::layout::Layout;
use crate::limits;
use crate::maps::request::Request;
use crate::maps::shapes::Affine;
use crate::render::scenery::{Piece, Scenery, Tile};

const WHITE: Colour = Colour([u8::MAX; 4]);
/// That of the shapes on a layer which has none of its own.
const GREY: Colour = Colour([0xa0, 0xa0, 0xa4, 0xff]);
/// From the outline of a shape that is not turned to its shadow.
const SHADOW: Point = Point::new(1.0, 1.0);
const ISOMETRIC_SHADOW: Point = Point::new(0.0, 2.0);
/// A point shows as a pin, whose round head is this large and this far above it.
const PIN_RADIUS: f64 = 10.0;
const PIN_HEIGHT: f64 = 20.0;
/// A rectangle or an ellipse of no size shows as one this wide.
const SIZELESS: f64 = 20.0;

/// The layers of the map, with the layout's sprites where dressing would put them.
pub fn scenery(layout: &Layout, map: &Map, request: &Request, reads: &Reads) -> Result<Scenery> {
    let mut map = map.clone();
    if !layout.is_map() {
        let dressed = empty_layers(&layout.setup, &map, request, reads)?;
        map = dressed.focused(&layout.setup.map_layers());
    }
    let cells = map.layers.iter().flat_map(Layer::cells).count();
    let what = format!("drawing the {cells} tiles of {}", map.path().display());
    limits::check_memory(2 * (cells * size_of::<Piece>()) as u64, what)?;

    let root = map.tree()?;
    let starts = layout.objects().iter().map(|object| object.start);
    let pivots = layout.placements.iter().map(|one| one.pose.at);
    let mut painter = Painter {
        map: &map,
        pivots: layout.is_map().then(|| starts.zip(pivots).collect()),
        images: BTreeMap::new(),
        scenery: Scenery::default(),
    };
    for layer in map.layers.iter() {
        let lineage = map.lineage(layer).filter_map(|layer| root.at(layer.start));
        let colour = lineage.map(colour_of).fold(WHITE, multiplied);
        if let Some(node) = root.at(layer.start).filter(|_| colour.0[3] > 0) {
            painter.add_layer(layer, node, colour, root.get("renderorder"))?;
        }
    }
    Ok(painter.scenery)
}

struct Painter<'m> {
    map: &'m Map,
    /// If the layout was read from the map: where it has each sprite now, by its object's start.
    pivots: Option<BTreeMap<usize, Point>>,
    /// The index of each in the scenery.
    images: BTreeMap<&'m Image, usize>,
    scenery: Scenery,
}

impl<'m> Painter<'m> {
    fn add_layer(
        &mut self,
        layer: &'m Layer,
        node: &Node,
        colour: Colour,
        cell_order: Option<&str>,
    ) -> Result<()> {
        let mut own = self.map.sprite_layers();
        if self.pivots.is_none() && own.any(|own| own.start == layer.start) {
            let name = layer.dressing().unwrap_or_default();
            self.scenery
                .pieces
                .push(Piece::Sprites(name.into(), colour));
            return Ok(());
        }
        let items = self.map.items(layer);
        if let Content::Objects(_) = layer.content {
            let mut objects: Vec<_> = items.zip(node.all("object")).collect();
            if node.get("draworder") != Some("index") {
                let y = |item: &Item| item.object.map_or(0.0, |object| object.shape.at.y);
                objects.sort_by(|(a, _), (b, _)| y(a).total_cmp(&y(b)));
            }
            let of_shapes = node.get("color").and_then(parse_colour).unwrap_or(GREY);
            for (item, object) in objects {
                let colour = multiplied(colour, colour_of(object));
                self.add_object(item, object, colour, of_shapes)?;
            }
            return Ok(());
        }
        let [across, down] = match cell_order {
            Some("right-up") => [1.0, -1.0],
            Some("left-down") => [-1.0, 1.0],
            Some("left-up") => [-1.0, -1.0],
            _ => [1.0, 1.0],
        };
        // An image layer has one item, and no cells.
        let cells = layer.cells().map(|(at, _)| at).chain([Point::ZERO]);
        let grid = &self.map.grid;
        // Every other grid is drawn by the rows of the screen, from the top left.
        let places = cells.map(|at| match grid.is_orthogonal() {
            true => at.times(Point::new(across, down)),
            false => grid.cell(at).min * 2.0,
        });
        let keys = places.map(|at| (at.y as i64, at.x as i64));
        let mut items: Vec<_> = keys.zip(items).collect();
        items.sort_by_key(|&(key, _)| key);
        items
            .iter()
            .try_for_each(|(_, item)| self.add_picture(item, colour))
    }

    fn add_object(
        &mut self,
        mut item: Item<'m>,
        node: &Node,
        colour: Colour,
        of_shapes: Colour,
    ) -> Result<()> {
        if let Source::Shape(shape) = item.source {
            let [.., opacity] = colour.0;
            let colour = multiplied(of_shapes, Colour([255, 255, 255, opacity]));
            let shapes = outlines(shape, node.child("point").is_some(), item.to_canvas);
            let shadow = if shape.projection.is_flat() {
                SHADOW
            } else {
                ISOMETRIC_SHADOW
            };
            let shadow = shadow.turned(direction(shape.rotation));
            let pieces = shapes
                .into_iter()
                .map(|shape| Piece::Shape(shape, colour, shadow));
            self.scenery.pieces.extend(pieces);
            return Ok(());
        }
        if let Some(pivots) = &self.pivots
            && let Some(object) = item.object.filter(|_| item.layer.role() == Some(SPRITES))
            && let Some(sprite) = SpriteObject::read(object, item.layer, self.map.origin())
            && !sprite.is_seam_copy()
        {
            let Some(&pivot) = pivots.get(&object.start) else {
                return Ok(());
            };
            item.to_canvas.origin = item.to_canvas.origin + (pivot - sprite.pose.at);
        }
        self.add_picture(&item, colour)
    }

    fn add_picture(&mut self, item: &Item<'m>, colour: Colour) -> Result<()> {
        let frame = item
            .in_tileset
            .zip(item.tile.and_then(|tile| tile.first_frame));
        let frame = frame.and_then(|((tileset, _), id)| tileset.picture(id));
        let (image, part) = match (frame.or(item.picture()), item.source) {
            (Some((image, part)), _) => (image, Some(part)),
            (None, Source::Picture(image, part)) => (image, part),
            _ => return Ok(()),
        };
        let image = self.image(image)?;
        let (width, height) = self.scenery.images[image].dimensions();
        let whole = Rect::new(Point::ZERO, Point::new(width.into(), height.into()));
        let part = part.unwrap_or(whole);
        for to_canvas in item.repeats(part.size(), self.map.extent.size()) {
            self.scenery.pieces.push(Piece::Tile(Tile {
                image,
                part,
                origin: to_canvas.origin,
                axes: [to_canvas.x_axis, to_canvas.y_axis],
                colour,
            }));
            if self.scenery.pieces.len() as u64 > limits::MAP_CELLS {
                let what = format!("the number of pictures on {}", self.map.path().display());
                return Err(Error::limit(what, "2^26"));
            }
        }
        Ok(())
    }

    /// Each is decoded once.
    fn image(&mut self, image: &'m Image) -> Result<usize> {
        if !self.images.contains_key(image) {
            self.images.insert(image, self.scenery.images.len());
            self.scenery.images.push(decode(self.map, image)?);
        }
        Ok(self.images[image])
    }
}

/// The lines that stand for an object which is only a shape.
fn outlines(shape: &Shape, is_point: bool, to_canvas: Affine) -> Vec<Collider> {
    let at = to_canvas.apply(shape.on_screen());
    if is_point {
        let head = at - Point::new(0.0, PIN_HEIGHT);
        // The sides of the pin are tangents to its head, which leave a third of it out.
        let arc = (0..=24).map(|step| head + direction(f64::from(150 + 10 * step)) * PIN_RADIUS);
        let eye = Collider::Circle {
            center: head,
            radius: PIN_RADIUS / 2.0,
        };
        let rings = vec![arc.chain([at]).collect()];
        return vec![Collider::Outline { rings }, eye];
    }
    let mut shape = shape.clone();
    if shape.size == Point::ZERO && matches!(shape.form, Form::Rectangle | Form::Ellipse) {
        shape.size = Point::new(SIZELESS, SIZELESS);
        shape.at = shape.at - shape.size * 0.5;
    }
    let mut lines = to_canvas.shape(&shape);
    if let Form::Polyline(_) = shape.form {
        for line in &mut lines {
            if let Collider::Capsule { radius, .. } = line {
                *radius = 0.0;
            }
        }
    }
    lines
}

/// What a layer or an object multiplies its pixels by: its tint, its opacity, and none if hidden.
fn colour_of(node: &Node) -> Colour {
    let is_hidden = matches!(node.get("visible"), Some("0" | "false"));
    let opacity = node.get("opacity").and_then(number).unwrap_or(1.0);
    let alpha = if is_hidden { 0.0 } else { opacity * 255.0 };
    let tint = node.get("tintcolor").and_then(parse_colour);
    multiplied(
        tint.unwrap_or(WHITE),
        Colour([255, 255, 255, alpha.round() as u8]),
    )
}

/// Tiled writes `#RRGGBB` or `#AARRGGBB`.
fn parse_colour(text: &str) -> Option<Colour> {
    let digits = text.trim_start_matches('#');
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    let alpha = if digits.len() > 6 { alpha } else { u8::MAX };
    Some(Colour([red, green, blue, alpha]))
}

fn multiplied(Colour(a): Colour, Colour(b): Colour) -> Colour {
    let product = |index: usize| (u16::from(a[index]) * u16::from(b[index]) + 127) / 255;
    Colour(std::array::from_fn(|index| product(index) as u8))
}
