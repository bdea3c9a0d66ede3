//! Reading colliders, and the shapes of areas.

use std::ops::RangeInclusive;

use super::cursor::Cursor;
use super::fields::Fields;
use crate::error::Result;
use crate::geometry::{Collider, Point, Rect, Ring};

/// What the coordinates of a shape must lie in.
type Range = RangeInclusive<f64>;
type ReadShape = fn(&mut Fields, &Range) -> Result<Collider>;

const TYPES: [(&str, ReadShape); 5] = [
    ("circle", circle),
    ("box", upright_box),
    ("capsule", capsule),
    ("hull", hull),
    ("outline", outline),
];

pub fn shape(fields: &mut Fields, range: &Range) -> Result<Collider> {
    let read = fields.required("type", |value| value.choice("shape", &TYPES))?;
    read(fields, range)
}

pub fn ring(value: &mut Cursor, range: &Range) -> Result<Ring> {
    let start = *value;
    let points = value.list(|point| point.point(range))?;
    if points.len() < 3 {
        return Err(start.mistake("a polygon needs at least three points"));
    }
    Ok(points)
}

fn circle(fields: &mut Fields, range: &Range) -> Result<Collider> {
    Ok(Collider::Circle {
        center: point(fields, "center", range)?,
        radius: radius(fields, range)?,
    })
}

fn upright_box(fields: &mut Fields, range: &Range) -> Result<Collider> {
    let min = point(fields, "min", range)?;
    let max = point(fields, "max", range)?;
    if Rect::new(min, max).is_empty() {
        return Err(fields.start.mistake("`min` lies beyond `max`"));
    }
    Ok(Collider::Box { min, max })
}

fn capsule(fields: &mut Fields, range: &Range) -> Result<Collider> {
    Ok(Collider::Capsule {
        a: point(fields, "a", range)?,
        b: point(fields, "b", range)?,
        radius: radius(fields, range)?,
    })
}

fn hull(fields: &mut Fields, range: &Range) -> Result<Collider> {
    let points = fields.required("points", |value| ring(value, range))?;
    Ok(Collider::Hull { points })
}

fn outline(fields: &mut Fields, range: &Range) -> Result<Collider> {
    let rings = fields.required("rings", |value| value.list(|own| ring(own, range)))?;
    Ok(Collider::Outline { rings })
}

fn point(fields: &mut Fields, key: &str, range: &Range) -> Result<Point> {
    fields.required(key, |value| value.point(range))
}

fn radius(fields: &mut Fields, range: &Range) -> Result<f64> {
    fields.required("radius", |value| value.number(0.0..=*range.end()))
}
