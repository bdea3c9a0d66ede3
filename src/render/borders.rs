//! The outlines of sprites' borders, which every format fills and a cutter follows.

use std::collections::{BTreeMap, BTreeSet};

use tiny_skia::{FillRule, Paint, Path, PathBuilder, Pixmap};

use crate::assets::{ArtFile, Sprite, skia_transform};
use crate::colour::Tint;
use crate::error::Result;
use crate::geometry::{Point, Transform};
use crate::layout::Placement;

/// Borders of one sprite that are within one part in so many of each other share an outline.
const WIDTH_STEPS: u16 = 200;

/// One outline of one sprite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BorderKey {
    pub sprite: u16,
    /// Of its greatest width.
    steps: u16,
}

impl BorderKey {
    /// None if its sprite has no border.
    pub fn of(placement: &Placement, sprite: &Sprite) -> Option<Self> {
        let fraction = (sprite.cutout.border?.scale / placement.pose.scale).min(1.0);
        Some(Self {
            sprite: placement.sprite,
            steps: (fraction * f64::from(WIDTH_STEPS)).round() as u16,
        })
    }

    pub(super) fn widest(sprite: u16) -> Self {
        Self {
            sprite,
            steps: WIDTH_STEPS,
        }
    }
}

/// A closed path in the pixels of its sprite, and the colour that fills it.
pub struct Outline {
    pub path: Path,
    pub colour: Tint,
}

pub type Borders = BTreeMap<BorderKey, Outline>;

/// The outlines with these keys, which are all of one sprite.
pub(super) fn outlines(
    keys: &BTreeSet<BorderKey>,
    sprite: &Sprite,
    file: &ArtFile,
) -> Result<Borders> {
    let Some(border) = sprite.cutout.border else {
        return Ok(Borders::new());
    };
    let silhouette = file.silhouette(sprite, border)?;
    let padding = f64::from(border.padding());
    let outlines = keys.iter().filter_map(|&key| {
        let width = border.reach() * f64::from(key.steps) / f64::from(WIDTH_STEPS);
        let mut points = silhouette.outline(width);
        for point in &mut points {
            *point = *point + Point::new(padding, padding);
        }
        let path = curve_through(&points)?;
        let colour = border.colour;
        Some((key, Outline { path, colour }))
    });
    Ok(outlines.collect())
}

/// A closed Catmull-Rom spline.
fn curve_through(points: &[Point]) -> Option<Path> {
    let first = points.first()?;
    let mut path = PathBuilder::new();
    path.move_to(first.x as f32, first.y as f32);
    for index in 0..points.len() {
        let [before, from, to, after] =
            [points.len() - 1, 0, 1, 2].map(|step| points[(index + step) % points.len()]);
        let leaving = from + (to - before) / 6.0;
        let arriving = to - (after - from) / 6.0;
        let [x1, y1, x2, y2, x, y] =
            [leaving.x, leaving.y, arriving.x, arriving.y, to.x, to.y].map(|number| number as f32);
        path.cubic_to(x1, y1, x2, y2, x, y);
    }
    path.close();
    path.finish()
}

impl Outline {
    /// Premultiplied pixels of this width and height, with the border where `transform` takes it.
    pub(super) fn draw(&self, transform: Transform, (width, height): (u32, u32)) -> Option<Pixmap> {
        let Tint([red, green, blue]) = self.colour;
        let mut paint = Paint::default();
        paint.set_color_rgba8(red, green, blue, u8::MAX);
        let mut pixmap = Pixmap::new(width, height)?;
        let transform = skia_transform(transform);
        pixmap.fill_path(&self.path, &paint, FillRule::Winding, transform, None);
        Some(pixmap)
    }
}
