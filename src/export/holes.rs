//! Outlines for Tiled and Godot, whose polygons cannot have holes.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

use crate::geometry::{Point, Rect, Ring, rounded};

/// The same area as polygons without holes. An island is cut in two through a hole.
pub fn without_holes(rings: &[Ring]) -> Vec<Ring> {
    // Each cut halves the holes, so only a hole that is too thin to be cut lasts this long. It is filled.
    const MOST_CUTS: u32 = 32;
    type Contour = Vec<[f64; 2]>;
    let bounds = |contour: &Contour| Rect::enclosing(contour.iter().copied().map(Point::from));
    let clipped = |island: &Vec<Contour>, rect: Rect| {
        island.overlay(
            &rect.corners().map(<[f64; 2]>::from).to_vec(),
            OverlayRule::Intersect,
            FillRule::EvenOdd,
        )
    };
    let whole: Vec<Contour> = rings
        .iter()
        .map(|ring| ring.iter().map(|&point| point.into()).collect())
        .collect();
    let all = Rect::enclosing(rings.iter().flatten().copied()).grown(1.0);
    let mut islands: Vec<_> = clipped(&whole, all)
        .into_iter()
        .map(|island| (island, 0))
        .collect();
    let mut polygons = Vec::new();
    while let Some((island, cuts)) = islands.pop() {
        let Some((outer, holes)) = island.split_first() else {
            continue;
        };
        let mut middles: Vec<_> = holes.iter().map(|hole| bounds(hole).center().x).collect();
        middles.sort_by(f64::total_cmp);
        if let Some(&x) = middles.get(middles.len() / 2).filter(|_| cuts < MOST_CUTS) {
            let halves = [
                Rect::new(all.min, Point::new(x, all.max.y)),
                Rect::new(Point::new(x, all.min.y), all.max),
            ];
            islands.extend(
                halves
                    .into_iter()
                    .flat_map(|half| clipped(&island, half))
                    .map(|piece| (piece, cuts + 1)),
            );
        } else {
            polygons.push(
                outer
                    .iter()
                    .map(|&point| Point::from(point).map(|value| rounded(value, 1e3)))
                    .collect(),
            );
        }
    }
    polygons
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
