//! Painting a layer's mask.

use image::{DynamicImage, GrayImage, Luma, imageops};
use serde::Deserialize;

use super::scene::Preview;
use crate::assets::Stencil;
use crate::error::{Error, Result};
use crate::export::png;
use crate::files::Reads;
use crate::geometry::{Point, Rect, Segment, Topology};

/// The longer side of a new mask. Density has no fine detail, and a small image is quick to read.
const MASK_SIDE: f64 = 512.0;
/// What a new mask starts as if the first stroke is to gather sprites, which it could not on white.
const SPARSE: u8 = 40;
/// The part of the brush's radius that has its full strength.
const HARD_CORE: f64 = 0.45;

/// One stroke of a soft round brush, in the canvas's pixels.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stroke {
    points: Vec<Point>,
    radius: f64,
    /// What it paints, from 0 to 1.
    density: f64,
}

impl Preview {
    /// A PNG of the mask that this layer has on the disk, with the stroke added.
    pub fn painted_mask(&self, layer: &str, stroke: &Stroke) -> Result<Vec<u8>> {
        let setup = &self.scene.setup;
        let index = setup.layer_named(layer);
        let index = index.ok_or_else(|| Error::option("mask", "that layer has gone"))?;
        let mut mask = match self.mask_of(index)? {
            Some(mask) => mask,
            None => blank(setup.canvas.size(), stroke),
        };
        paint(&mut mask, stroke, setup.canvas.topology());
        png::of_image(&DynamicImage::from(mask).into_rgba8())
            .map_err(|error| Error::write("the mask", error))
    }

    fn mask_of(&self, layer: usize) -> Result<Option<GrayImage>> {
        let spec = &self.recipe.spec().layers[layer];
        let Some(file) = spec.mask.get() else {
            return Ok(None);
        };
        let disk = Reads::default();
        let stencil = Stencil::parse(&file.path(&disk), &disk)?;
        let mut mask = stencil.read(&disk)?.densities(&mut Vec::new());
        if spec.invert_mask.is_on() {
            imageops::invert(&mut mask);
        }
        // A gradient may be a strip of a few pixels, on which no brush could show.
        let (width, height) = mask_size(self.scene.setup.canvas.size());
        if mask.width() < width || mask.height() < height {
            mask = imageops::resize(&mask, width, height, imageops::FilterType::Nearest);
        }
        Ok(Some(mask))
    }
}

fn mask_size(canvas: Point) -> (u32, u32) {
    let size = canvas * (MASK_SIDE / canvas.x.max(canvas.y)).min(1.0);
    let size = size.map(|side| side.round().max(1.0));
    (size.x as u32, size.y as u32)
}

fn blank(canvas: Point, first: &Stroke) -> GrayImage {
    let (width, height) = mask_size(canvas);
    let level = if first.density > 0.5 { SPARSE } else { u8::MAX };
    GrayImage::from_pixel(width, height, Luma([level]))
}

fn paint(mask: &mut GrayImage, stroke: &Stroke, topology: Topology) {
    let size = Point::new(mask.width().into(), mask.height().into());
    let to_canvas = topology.size().times(size.map(f64::recip));
    let to_mask = to_canvas.map(f64::recip);
    let mut cover = vec![0.0_f64; mask.len()];
    for segment in segments(&stroke.points, topology) {
        let Rect { min, max } = segment.bounds().grown(stroke.radius);
        let touched = Rect::new(min.times(to_mask), max.times(to_mask).map(f64::ceil));
        let touched = touched.intersection(Rect::new(Point::ZERO, size));
        for y in touched.min.y as u32..touched.max.y as u32 {
            for x in touched.min.x as u32..touched.max.x as u32 {
                let centre = Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5).times(to_canvas);
                let distance = segment.distance_squared(centre).sqrt();
                let own = &mut cover[y as usize * mask.width() as usize + x as usize];
                *own = own.max(strength(distance / stroke.radius));
            }
        }
    }
    let target = stroke.density.clamp(0.0, 1.0) * 255.0;
    for (level, cover) in mask.iter_mut().zip(cover) {
        let before = f64::from(*level);
        *level = (before + (target - before) * cover).round() as u8;
    }
}

/// The stroke's pieces, brought onto the canvas and repeated across its seams. One point is a dab.
fn segments(points: &[Point], topology: Topology) -> Vec<Segment> {
    let previous = points.first().into_iter().chain(points);
    let mut segments = Vec::new();
    for (&from, &to) in previous.zip(points) {
        for shift in topology.shifts() {
            let by = topology.shift_home(from) + shift;
            segments.push(Segment::new(from + by, to + by));
        }
    }
    segments
}

/// At this fraction of the radius from the stroke: a smoothstep from the core to the rim.
fn strength(fraction: f64) -> f64 {
    let inward = ((1.0 - fraction) / (1.0 - HARD_CORE)).clamp(0.0, 1.0);
    inward * inward * (3.0 - 2.0 * inward)
}
