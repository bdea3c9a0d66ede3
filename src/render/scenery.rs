//! A map's own layers, drawn under and over the sprites as its editor draws them.

use image::RgbaImage;

use super::Band;
use super::band::centred;
use super::pen::{Drawable, Pen};
use super::pixel::{Paint, blend, paint};
use crate::colour::Colour;
use crate::geometry::{Collider, Point, Rect, Transform};
use crate::layout::Filter;

/// A centre on the border of two pixels must always take the same one, whatever the rounding.
const NUDGE: Point = Point::new(1e-6, 1e-6);
/// A picture that shrinks is read at up to this many points across each pixel that it gives.
const MOST_SAMPLES_ACROSS: f64 = 8.0;
/// Of the outline of a shape, in pixels of the picture.
const LINE_WIDTH: f64 = 2.0;
const FILL_ALPHA: u8 = 50;

/// All that a map shows, from the back.
#[derive(Default)]
pub struct Scenery {
    pub images: Vec<RgbaImage>,
    pub pieces: Vec<Piece>,
}

pub enum Piece {
    Tile(Tile),
    /// An object that is only a shape. The alpha of its colour is its opacity, and its shadow
    /// lies this far off in the picture.
    Shape(Collider, Colour, Point),
    /// The sprites of the layout that go into this layer of the map, multiplied by a colour.
    Sprites(String, Colour),
}

/// A part of one of the images. Unlike a sprite, it may be stretched unevenly.
pub struct Tile {
    pub image: usize,
    pub part: Rect,
    /// Where the top left corner of the part lies on the canvas, and the steps from there to its
    /// next pixel across and down.
    pub origin: Point,
    pub axes: [Point; 2],
    /// What its pixels are multiplied by.
    pub colour: Colour,
}

impl Piece {
    /// What it covers of the picture, whose `view` takes the canvas there. None for sprites.
    pub(super) fn bounds(&self, view: Transform) -> Option<Rect> {
        match self {
            Self::Tile(tile) => Some(tile.bounds(view)),
            Self::Shape(shape, _, shadow) => {
                let reach = LINE_WIDTH + shadow.length();
                Some(view.apply_to_rect(shape.bounds()).grown(reach))
            }
            Self::Sprites(..) => None,
        }
    }
}

pub fn draw_shape(
    band: &mut Band,
    shape: &Collider,
    Colour(colour): Colour,
    to_shadow: Point,
    view: Transform,
) {
    let [red, green, blue, opacity] = colour;
    let opacity = f32::from(opacity) / 255.0;
    let shadow = Pen {
        line: paint([0, 0, 0, 255]) * opacity,
        width: LINE_WIDTH,
        fill: Paint::ZERO,
        is_hatched: false,
    };
    let pen = Pen {
        line: paint(colour),
        fill: paint([red, green, blue, FILL_ALPHA]) * opacity,
        ..shadow
    };
    let drawable = Drawable::new(shape);
    drawable.draw(band, view.shifted(to_shadow), shadow);
    drawable.draw(band, view, pen);
}

impl Tile {
    fn bounds(&self, view: Transform) -> Rect {
        let corners = Rect::new(Point::ZERO, self.part.size()).corners();
        let [across, down] = self.axes;
        Rect::enclosing(corners.map(|at| view.apply(self.origin + across * at.x + down * at.y)))
    }

    /// A pixel is drawn whole or not at all, by its centre, so that no seam shows between tiles.
    pub(super) fn draw(&self, band: &mut Band, image: &RgbaImage, view: Transform, filter: Filter) {
        let [across, down] = self.axes.map(|axis| view.apply_to_offset(axis));
        let area = across.cross(down);
        if area == 0.0 {
            return;
        }
        let origin = view.apply(self.origin) + NUDGE;
        let to_part = |offset: Point| Point::new(offset.cross(down), across.cross(offset)) / area;
        let is_copy = [across, down]
            .iter()
            .all(|axis| axis.x * axis.y == 0.0 && axis.length() == 1.0);
        let sampler = Sampler {
            image,
            part: self.part,
            steps: [Point::new(1.0, 0.0), Point::new(0.0, 1.0)].map(to_part),
            is_smooth: filter == Filter::Smooth && !is_copy,
        };
        let colour = paint(self.colour.0);
        let is_tinted = self.colour.0[..3] != [u8::MAX; 3];
        let size = self.part.size();
        let bounds = self.bounds(view).shifted(NUDGE);
        for (y, row) in band.between(bounds.min.y, bounds.max.y) {
            for x in centred(bounds.min.x, bounds.max.x, row.len()) {
                let at = to_part(Point::new(x as f64 + 0.5, y) - origin);
                if (0.0..size.x).contains(&at.x) && (0.0..size.y).contains(&at.y) {
                    let sample = sampler.sample(at);
                    let sample = if is_tinted {
                        over_white(sample)
                    } else {
                        sample
                    };
                    blend(&mut row[x], sample * colour);
                }
            }
        }
    }
}

/// The colour that it has on white, with its own alpha. Tiled tints that, so edges come out lighter.
fn over_white(sample: Paint) -> Paint {
    let [.., alpha] = sample.to_array();
    (sample + (1.0 - alpha)) * alpha
}

/// Reads one part of an image, and never its neighbours in a sheet.
struct Sampler<'a> {
    image: &'a RgbaImage,
    part: Rect,
    /// From one pixel of the picture to the next across and down, in those of the image.
    steps: [Point; 2],
    is_smooth: bool,
}

impl Sampler<'_> {
    fn sample(&self, at: Point) -> Paint {
        if !self.is_smooth {
            return self.pixel(at);
        }
        let [across, down] = self.steps;
        let count = across.length().max(down.length()).round();
        let count = count.clamp(1.0, MOST_SAMPLES_ACROSS);
        let offsets = (0..count as u32).map(|index| (f64::from(index) + 0.5) / count - 0.5);
        let mut sum = Paint::ZERO;
        for y in offsets.clone() {
            for x in offsets.clone() {
                sum += self.bilinear(at + across * x + down * y);
            }
        }
        sum / (count * count) as f32
    }

    fn bilinear(&self, at: Point) -> Paint {
        let at = at - Point::new(0.5, 0.5);
        let corner = at.map(f64::floor);
        let Point { x, y } = at - corner;
        let [upper, lower] = [0.0, 1.0].map(|row| {
            let [left, right] =
                [0.0, 1.0].map(|column| self.pixel(corner + Point::new(column, row)));
            left + (right - left) * x as f32
        });
        upper + (lower - upper) * y as f32
    }

    fn pixel(&self, at: Point) -> Paint {
        let Rect { min, max } = self.part;
        let x = (min.x + at.x).min(max.x - 1.0).max(min.x);
        let y = (min.y + at.y).min(max.y - 1.0).max(min.y);
        let pixel = self.image.get_pixel_checked(x as u32, y as u32);
        pixel.map_or(Paint::ZERO, |pixel| paint(pixel.0))
    }
}
