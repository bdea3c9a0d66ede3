//! The smooth shape around a sprite's art that its border and its cut line follow.
//!
//! It is a morphological closing: the art is grown by more than the border and shrunk back by the
//! excess, which bridges the bays that a blade could not follow. One field of distances gives the
//! outline of every narrower border too.

use image::GrayImage;

use super::Border;
use crate::geometry::{
    Connectivity, Mask, Point, Raster, Ring, Segment, ring_edges, signed_area, trace_exactly,
    trace_outline,
};

/// Pixels along the longer side of the grown art. On a sticker of 50 mm, one is 0.1 mm.
const RESOLUTION: f64 = 640.0;
/// A small sprite has no more than this many to a pixel of its art or of the canvas.
const FINEST: f64 = 8.0;
/// The radius of the sharpest bay: this multiple of the border, or of the art's longer side.
const BAY_PER_BORDER: f64 = 1.5;
const BAY_PER_SIDE: f64 = 0.03;
/// A border goes around what has one part in so many of the highest alpha, so that no cut goes
/// through a pale wing.
const FAINTEST: u8 = 5;
/// Empty pixels around the grown art.
const MARGIN: f64 = 3.0;
/// Pixels by which smoothing can move an outline outwards.
const SMOOTHING_ERROR: f64 = 0.75;
/// An outline is averaged over this many steps to each side, this many times.
const SMOOTHING_STEPS: usize = 4;
const SMOOTHING_PASSES: usize = 3;
/// Steps from one point of the smooth outline to the next.
const STEPS_PER_POINT: usize = 10;

pub struct Silhouette {
    raster: Raster,
    /// Its pixels to one of the sprite.
    density: f64,
    /// By how many pixels the art was grown.
    growth: f64,
    /// Its pixels before those of the art, on each side.
    padding: f64,
    /// How far each pixel lies inside the grown art.
    depths: Vec<f64>,
}

impl Silhouette {
    /// For this border and narrower ones. The alpha has `magnification` pixels to one of the sprite.
    pub(super) fn new(alpha: &GrayImage, magnification: f64, border: Border) -> Self {
        let reach = border.reach();
        let size = Raster::new(alpha.dimensions()).rect().size() / magnification;
        let side = size.x.max(size.y);
        let growth = reach + (BAY_PER_BORDER * reach).max(BAY_PER_SIDE * side);
        let finest = FINEST * border.scale.max(1.0);
        let density = (RESOLUTION / (side + 2.0 * growth)).min(finest);
        let growth = growth * density;
        // Interpolation spreads the art by half a pixel of its own.
        let padding = growth + MARGIN + (0.5 * density / magnification).ceil();
        let padded = (size * density).map(|side| (side + 2.0 * padding).ceil());
        let raster = Raster::new((padded.x as u32, padded.y as u32));

        let highest = alpha.iter().copied().max().unwrap_or(0);
        let threshold = border
            .alpha_threshold
            .unwrap_or(highest.div_ceil(FAINTEST).max(1));
        let mut art = resampled(alpha, threshold, raster, density / magnification, padding);
        connect(raster, &mut art);
        let distances = raster.distances(|pixel| art[pixel]);
        let gaps = raster.components(Connectivity::Sides, |pixel| distances[pixel] > growth);
        Self {
            raster,
            density,
            growth,
            padding,
            // The first gap is the outside, and the others are holes.
            depths: raster.distances(|pixel| gaps.of(pixel) == Some(0)),
        }
    }

    /// The length of its pixels, and where the first one starts, in those of the art.
    pub(super) fn grid(&self) -> (f64, Point) {
        let start = -self.padding / self.density;
        (1.0 / self.density, Point::new(start, start))
    }

    /// Its pixels that hold all of a border of this width.
    pub(super) fn mask(&self, width: f64) -> Mask {
        self.within(width * self.density + SMOOTHING_ERROR)
    }

    /// Points along the edge of a border of this width, for a smooth curve to pass through.
    pub fn outline(&self, width: f64) -> Ring {
        let rings = trace_exactly(&self.within(width * self.density));
        let largest = rings
            .iter()
            .max_by(|a, b| signed_area(a).total_cmp(&signed_area(b)));
        let mut steps: Ring = ring_edges(largest.map_or(&[], Vec::as_slice))
            .flat_map(steps_along)
            .collect();
        for _ in 0..SMOOTHING_PASSES {
            steps = smoothed(&steps);
        }
        let (pitch, start) = self.grid();
        let count = steps.len().div_ceil(STEPS_PER_POINT);
        let points = (0..count).map(|index| steps[index * steps.len() / count]);
        points.map(|point| start + point * pitch).collect()
    }

    fn within(&self, pixels: f64) -> Mask {
        Mask::new(&self.depths, self.raster.width, |&depth| {
            depth > self.growth - pixels
        })
    }
}

/// Which pixels of `raster` are solid, when `alpha` is scaled and then moved in by `offset`.
fn resampled(
    alpha: &GrayImage,
    threshold: u8,
    raster: Raster,
    scale: f64,
    offset: f64,
) -> Vec<bool> {
    let offset = Point::new(offset, offset);
    let mut solid: Vec<bool> = (0..raster.area())
        .map(|pixel| bilinear(alpha, (raster.square(pixel).center() - offset) / scale))
        .map(|level| level >= f64::from(threshold))
        .collect();
    // A thin line can fall between the samples.
    for (x, y, _) in alpha
        .enumerate_pixels()
        .filter(|(.., pixel)| pixel[0] >= threshold)
    {
        let centre = Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5);
        solid[raster.pixel_at(centre * scale + offset)] = true;
    }
    solid
}

fn bilinear(alpha: &GrayImage, at: Point) -> f64 {
    let at = at - Point::new(0.5, 0.5);
    let first = at.map(f64::floor);
    let mut level = 0.0;
    for (x, y) in [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)] {
        let corner = first + Point::new(x, y);
        if corner.x.min(corner.y) >= 0.0
            && let Some(pixel) = alpha.get_pixel_checked(corner.x as u32, corner.y as u32)
        {
            let weights = (corner - at).map(|apart| 1.0 - apart.abs());
            level += f64::from(pixel[0]) * weights.x * weights.y;
        }
    }
    level
}

/// Joins the separate pieces of the art by the shortest lines (Prim's algorithm), so that they make
/// one sticker.
fn connect(raster: Raster, art: &mut [bool]) {
    let mut apart = trace_outline(&Mask::new(art, raster.width, |&solid| solid), 1.0);
    apart.retain(|ring| signed_area(ring) > 0.0);
    let Some(mut latest) = apart.pop() else {
        return;
    };
    let mut bridges: Vec<Option<Segment>> = vec![None; apart.len()];
    loop {
        for (bridge, ring) in bridges.iter_mut().zip(&apart) {
            let from_latest = latest.iter().flat_map(|&from| lines_to(from, ring));
            *bridge = from_latest
                .chain(*bridge)
                .min_by(|a, b| length(*a).total_cmp(&length(*b)));
        }
        let candidates = (0..apart.len()).filter_map(|index| Some((index, bridges[index]?)));
        let Some((index, bridge)) = candidates.min_by(|a, b| length(a.1).total_cmp(&length(b.1)))
        else {
            return;
        };
        for point in steps_along(bridge) {
            art[raster.pixel_at(point)] = true;
        }
        latest = apart.swap_remove(index);
        bridges.swap_remove(index);
    }
}

/// The shortest line from a point to each edge of a ring.
fn lines_to(from: Point, ring: &[Point]) -> impl Iterator<Item = Segment> {
    ring_edges(ring).map(move |edge| Segment::new(from, edge.nearest(from)))
}

fn length(line: Segment) -> f64 {
    line.vector().length()
}

/// Points along a line that are at most a pixel apart, without its end.
fn steps_along(line: Segment) -> impl Iterator<Item = Point> {
    let count = length(line).ceil();
    (0..count as usize).map(move |step| line.a + line.vector() * (step as f64 / count))
}

/// The moving average of a ring.
fn smoothed(ring: &[Point]) -> Ring {
    let window = 2 * SMOOTHING_STEPS + 1;
    let average_from = |first: usize| {
        let points = (first..first + window).map(|index| ring[index % ring.len()]);
        points.fold(Point::ZERO, |sum, point| sum + point) / window as f64
    };
    (0..ring.len()).map(average_from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::colour::Tint;

    #[test]
    fn the_border_of_magnified_art_that_touches_its_edges_keeps_out_of_every_corner() {
        let cross = GrayImage::from_fn(7, 7, |x, y| [255 * u8::from(x == 3 || y == 3)].into());
        let border = Border {
            width: 3.0,
            colour: Tint::NONE,
            scale: 10.0,
            alpha_threshold: None,
        };
        for point in Silhouette::new(&cross, 1.0, border).outline(border.reach()) {
            let to_arm = (point.x - 3.5).abs().min((point.y - 3.5).abs());
            assert!(to_arm < 1.5, "{point:?}");
        }
    }
}
