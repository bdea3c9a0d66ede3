use image::{GrayImage, Luma};

use super::nodes::{scrambled, unit_square};
use super::*;
use crate::geometry::{Axes, Collider, Point, Rect, Shape, Topology};

const CANVAS: Point = Point::new(300.0, 200.0);

fn topology(wraps: bool) -> Topology {
    Topology::new(CANVAS, Axes { x: wraps, y: wraps })
}

fn points(count: u64) -> impl Iterator<Item = Point> {
    (0..count).map(|index| unit_square(scrambled(!index)).times(CANVAS))
}

fn noise(size: f64, octaves: u8, wraps: bool) -> Field {
    Field::noise(Noise::new(&["7"], size, octaves, topology(wraps)), CANVAS)
}

fn pond(wraps: bool) -> Field {
    let center = Point::new(20.0, 100.0);
    let radius = 10.0;
    let figures = Figures::of_region(&[Collider::Circle { center, radius }], topology(wraps));
    Field::distance(figures, 80.0, CANVAS)
}

fn every_kind() -> Vec<Field> {
    let image = GrayImage::from_fn(30, 20, |x, y| Luma([(x * 5 + y * 5) as u8]));
    let image = Field::image(Mask::new(image, false, CANVAS), CANVAS);
    let radial = Radial {
        center: Point::new(250.0, 50.0),
        radius: 120.0,
        topology: topology(true),
    };
    vec![
        noise(60.0, 1, false),
        noise(90.0, 4, true).levelled(Levels(0.4, 0.6)),
        Field::linear(Linear::new(120.0, CANVAS), CANVAS),
        Field::radial(radial, CANVAS),
        pond(true).times(noise(80.0, 2, true)),
        image.levelled(Levels::INVERTED),
    ]
}

#[test]
fn noise_is_spread_evenly_whatever_its_size() {
    for (size, octaves) in [(5.0, 1), (60.0, 3), (2000.0, 8)] {
        let field = noise(size, octaves, false);
        let mut tenths = [0; 10];
        for point in points(20_000) {
            tenths[((field.at(point) * 10.0) as usize).min(9)] += 1;
        }
        let is_even = tenths.iter().all(|count| (1800..2200).contains(count));
        assert!(is_even, "{size}: {tenths:?}");
    }
}

#[test]
fn noise_and_distance_repeat_with_the_canvas() {
    for field in [noise(70.0, 3, true), pond(true)] {
        for point in points(200) {
            for shift in topology(true).shifts() {
                assert!((field.at(point + shift) - field.at(point)).abs() < 1e-9);
            }
        }
    }
    let across_the_seam = Point::new(290.0, 100.0);
    assert_eq!(pond(true).at(across_the_seam), 0.75);
    assert_eq!(pond(false).at(across_the_seam), 0.0);
}

#[test]
fn bounds_and_the_peak_hold_at_every_point() {
    for field in every_kind() {
        for (index, point) in (0..).zip(points(3000)) {
            let corner = point + Point::new(1.0, -0.7) * f64::from(index % 40);
            let bounds = field.bounds_in(Rect::enclosing([point, corner]));
            let value = field.at(point);
            assert!(bounds.low - 1e-9 <= value && value <= bounds.high + 1e-9);
            assert!(value <= field.peak());
        }
    }
}

#[test]
fn the_peak_is_zero_only_if_every_value_is() {
    let woods = noise(60.0, 2, false).levelled(Levels(0.5, 0.5));
    let meadow = woods.clone().levelled(Levels::INVERTED);
    assert_eq!(woods.times(meadow).peak(), 0.0);
    let canvas = Point::new(1e6, 1e6);
    let speck = Radial {
        center: Point::new(777.0, 123_456.0),
        radius: 1.0,
        topology: Topology::new(canvas, Axes::default()),
    };
    assert_eq!(Field::radial(speck, canvas).peak(), 1.0);
}

#[test]
fn a_contour_holds_the_points_that_reach_its_level() {
    for field in every_kind() {
        let shape = Shape::polygon(contour(&field, 0.5).unwrap());
        for point in points(2000) {
            let depth = shape.depth(point);
            let is_inside = field.at(point) >= 0.5;
            assert!(depth.abs() < 0.8 || is_inside == (depth > 0.0), "{point:?}");
        }
    }
}

#[test]
fn uphill_leads_to_a_distances_target() {
    let uphill = pond(false).uphill(Point::new(50.0, 140.0));
    assert!(uphill.distance(Point::new(-0.6, -0.8)) < 1e-3);
    assert_eq!(pond(false).uphill(Point::new(200.0, 100.0)), Point::ZERO);
}
