//! Outlines for Tiled and Godot, whose polygons cannot have holes.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

use crate::geometry::{Point, Rect, Ring, rounded};

/// Each cut halves the holes, so only one that is too thin to be cut lasts this long. It is filled.
const MOST_CUTS: u32 = 32;
/// Corners are written in this many parts of a pixel.
const PARTS: f64 = 1000.0;

type Contour = Vec<[f64; 2]>;
/// An outer contour, and then its holes.
type Island = Vec<Contour>;

/// The same area as polygons without holes. An island is cut in two through its middle hole, and so
/// are the pieces in turn.
pub fn without_holes(rings: &[Ring]) -> Vec<Ring> {
    let all = Rect::enclosing(rings.iter().flatten().copied()).grown(1.0);
    let contours: Vec<Contour> = rings.iter().map(|ring| contour(ring)).collect();
    let mut to_cut: Vec<(Island, u32)> = Vec::new();
    for island in clipped(&contours, all) {
        to_cut.push((island, 0));
    }
    let mut polygons = Vec::new();
    while let Some((island, cuts)) = to_cut.pop() {
        let Some((outer, holes)) = island.split_first() else {
            continue;
        };
        if holes.is_empty() || cuts == MOST_CUTS {
            polygons.push(rounded_ring(outer));
            continue;
        }
        let x = median_x(holes);
        let left = Rect::new(all.min, Point::new(x, all.max.y));
        let right = Rect::new(Point::new(x, all.min.y), all.max);
        for half in [left, right] {
            for piece in clipped(&island, half) {
                to_cut.push((piece, cuts + 1));
            }
        }
    }
    polygons
}

/// What the contours enclose, filled even-odd, within `rect`.
fn clipped(contours: &[Contour], rect: Rect) -> Vec<Island> {
    let window = contour(&rect.corners());
    contours.overlay(&window, OverlayRule::Intersect, FillRule::EvenOdd)
}

/// The median `x` of the holes' centres.
fn median_x(holes: &[Contour]) -> f64 {
    let mut centres: Vec<f64> = holes
        .iter()
        .map(|hole| Rect::enclosing(points(hole)).center().x)
        .collect();
    centres.sort_by(f64::total_cmp);
    centres[centres.len() / 2]
}

fn contour(ring: &[Point]) -> Contour {
    ring.iter().map(|&point| point.into()).collect()
}

fn points(contour: &Contour) -> impl Iterator<Item = Point> {
    contour.iter().copied().map(Point::from)
}

fn rounded_ring(contour: &Contour) -> Ring {
    points(contour)
        .map(|point| point.map(|coordinate| rounded(coordinate, PARTS)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::signed_area;

    #[test]
    fn holes_are_cut_open_and_islands_in_them_kept() {
        let square =
            |x: f64, reach: f64| Rect::around(Point::new(x, 0.0), reach).corners().to_vec();
        let polygons = without_holes(&[
            square(0.0, 50.0),
            square(-20.0, 10.0),
            square(20.0, 10.0),
            square(20.0, 2.0),
        ]);
        let area: f64 = polygons.iter().map(|ring| signed_area(ring).abs()).sum();
        assert_eq!((polygons.len(), area), (4, 10_000.0 - 800.0 + 16.0));
    }
}
