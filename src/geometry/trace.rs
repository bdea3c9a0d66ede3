//! Pixels to polygons, by crack following: a walk along the cracks between pixels that are in a
//! mask and pixels that are not. Pixels that share a corner are connected.
//!
//! The rings are simple, touch no others, and have the pixels to their right on screen.

use std::borrow::Cow;
use std::f64::consts::SQRT_2;

use super::ring::corners;
use super::simplify::simplify;
use super::{Mask, Point, Ring};

/// The longest borders that are followed pixel by pixel. Longer ones are noise or dithering, and
/// are traced at a lower resolution so that time and memory stay bounded.
const EXACT_PERIMETER: usize = 1 << 20;
const OUTLINE_PERIMETER: usize = 1 << 17;
/// How far a border keeps from a corner that two pixels share, lest it touch itself there.
const BRIDGE: f64 = 0.25;

/// The pixels' own borders, steps and all.
pub fn trace_exactly(mask: &Mask) -> Vec<Ring> {
    let (mask, pixel_side) = coarsened(mask, EXACT_PERIMETER);
    borders(&mask)
        .iter()
        .map(|path| corners(path).map(|at| path[at] * pixel_side).collect())
        .collect()
}

/// Rings of few corners that enclose every pixel, and stray from them by about `tolerance` at most.
pub fn trace_outline(mask: &Mask, tolerance: f64) -> Vec<Ring> {
    let (mask, pixel_side) = coarsened(mask, OUTLINE_PERIMETER);
    let coarsening_error = (pixel_side - 1.0) * SQRT_2;
    let tolerance = ((tolerance - coarsening_error) / pixel_side).max(1.0);
    let mut rings = simplify(&borders(&mask), mask.bounds(), tolerance);
    for point in rings.iter_mut().flatten() {
        *point = *point * pixel_side;
    }
    rings
}

/// The mask at the highest resolution whose borders are no longer than `perimeter`, and the side of
/// its pixels.
fn coarsened(mask: &Mask, perimeter: usize) -> (Cow<'_, Mask>, f64) {
    let mut mask = Cow::Borrowed(mask);
    let mut pixel_side = 1.0;
    while mask.perimeter() > perimeter {
        mask = Cow::Owned(mask.halved());
        pixel_side *= 2.0;
    }
    (mask, pixel_side)
}

/// Every border, as a closed path in steps of one pixel.
fn borders(mask: &Mask) -> Vec<Ring> {
    let mut walked = mask.blank();
    let mut paths = Vec::new();
    for (x, y) in mask.tops() {
        if !walked.has(x, y) {
            paths.push(walk(mask, (x, y), &mut walked));
        }
    }
    paths
}

/// Follows the border that runs along the top of the pixel `start`, and notes in `walked` each
/// pixel whose top it passes.
fn walk(mask: &Mask, start: (i64, i64), walked: &mut Mask) -> Ring {
    const EAST: (i64, i64) = (1, 0);
    let (mut x, mut y) = start;
    let (mut dx, mut dy) = EAST;
    debug_assert!(mask.has(x, y) && !mask.has(x, y - 1));
    let mut path = Ring::new();
    loop {
        if (dx, dy) == EAST {
            walked.insert(x, y);
        }
        x += dx;
        y += dy;
        let has_ahead_left = has_diagonal(mask, (x, y), (dx + dy, dy - dx));
        let has_ahead_right = has_diagonal(mask, (x, y), (dx - dy, dy + dx));

        let mut point = Point::new(x as f64, y as f64);
        if has_ahead_left && !has_ahead_right {
            let behind_left = Point::new((dy - dx) as f64, (-dx - dy) as f64);
            point = point + behind_left * BRIDGE;
        }
        path.push(point);

        let left = (dy, -dx);
        let right = (-dy, dx);
        if has_ahead_left {
            (dx, dy) = left;
        } else if !has_ahead_right {
            (dx, dy) = right;
        }
        if (x, y) == start && (dx, dy) == EAST {
            return path;
        }
    }
}

/// Whether the mask has the pixel that lies along a diagonal from a corner of pixels.
fn has_diagonal(mask: &Mask, (x, y): (i64, i64), (across, down): (i64, i64)) -> bool {
    mask.has(x + across.min(0), y + down.min(0))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::{Rect, Segment, Shape, ring_edges, signed_area};
    use super::*;

    fn mask(side: usize, test: impl Fn(Point) -> bool) -> Mask {
        let centres: Vec<_> = (0..side * side)
            .map(|i| Point::new((i % side) as f64 + 0.5, (i / side) as f64 + 0.5))
            .collect();
        Mask::new(&centres, side, |&centre| test(centre))
    }

    fn assert_apart(rings: &[Ring]) {
        let edges: Vec<Segment> = rings.iter().flat_map(|ring| ring_edges(ring)).collect();
        for (index, edge) in edges.iter().enumerate() {
            let met = edges
                .iter()
                .filter(|other| edge.closer_than(**other, 1e-9))
                .count();
            assert_eq!(
                met, 3,
                "edge {index} must meet only itself and its neighbours"
            );
        }
    }

    fn assert_fits(mask: &Mask, side: i64, rings: Vec<Ring>, tolerance: f64) {
        assert_apart(&rings);
        let outline = Shape::polygon(rings);
        let pixels = Shape::polygon(trace_exactly(mask));
        for (x, y) in (0..side * side).map(|index| (index % side, index / side)) {
            let centre = Point::new(x as f64 + 0.5, y as f64 + 0.5);
            for point in Rect::around(centre, 0.5)
                .corners()
                .into_iter()
                .chain([centre])
            {
                let inside = outline.reaches(point, 1e-5);
                assert!(inside || !mask.has(x, y), "{point:?} is left out");
                assert!(
                    !inside || pixels.reaches(point, tolerance * 1.12),
                    "{point:?} strays"
                );
            }
        }
    }

    #[test]
    fn a_frame_is_a_square_and_a_hole() {
        let frame = mask(10, |p| !Rect::around(Point::new(5.0, 5.0), 3.0).contains(p));
        for rings in [trace_exactly(&frame), trace_outline(&frame, 1.0)] {
            assert_eq!(
                (rings.len(), rings[0].len(), signed_area(&rings[0])),
                (2, 4, 100.0)
            );
            assert!((-36.0..-24.0).contains(&signed_area(&rings[1])));
        }
    }

    #[test]
    fn a_large_ring_needs_few_corners() {
        let ring = mask(400, |p| {
            (120.0..200.0).contains(&p.distance(Point::new(200.0, 200.0)))
        });
        let rings = trace_outline(&ring, 4.0);
        assert!(
            rings.len() == 2 && rings.iter().all(|ring| ring.len() <= 24),
            "{rings:?}"
        );
        assert_fits(&ring, 400, rings, 4.0);
    }

    #[test]
    fn a_pinhole_is_filled() {
        assert_eq!(
            trace_outline(&mask(9, |p| p != Point::new(4.5, 4.5)), 1.0).len(),
            1
        );
    }

    #[test]
    fn dithering_is_traced_as_the_area_that_it_covers() {
        let rings = trace_exactly(&mask(1200, |p| (p.x + p.y) % 2.0 == 0.0));
        assert_eq!((rings.len(), signed_area(&rings[0])), (1, 1200.0 * 1200.0));
    }

    proptest! {
        #[test]
        fn noise_is_enclosed_closely_by_rings_that_never_meet(
            noise in prop::collection::vec(0..100, 24 * 24),
            percent in 3..97,
            grain in 1..4_usize,
            tolerance in 1.0..4.0,
        ) {
            let mask = mask(24, |p| {
                noise[p.y as usize / grain * 24 + p.x as usize / grain] < percent
            });
            assert_apart(&trace_exactly(&mask));
            assert_fits(&mask, 24, trace_outline(&mask, tolerance), tolerance);
        }
    }
}
