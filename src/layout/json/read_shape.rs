//! Reading colliders, and the shapes of areas.

use super::cursor::Cursor;
use super::fields::Fields;
use crate::error::Result;
use crate::geometry::{Collider, Rect, Ring};

type ReadShape = fn(&mut Fields) -> Result<Collider>;

const TYPES: [(&str, ReadShape); 5] = [
    ("circle", circle),
    ("box", upright_box),
    ("capsule", capsule),
    ("hull", hull),
    ("outline", outline),
];

pub fn shape(fields: &mut Fields) -> Result<Collider> {
    let read = fields.required("type", |value| value.choice("shape", &TYPES))?;
    read(fields)
}

pub fn ring(value: &mut Cursor) -> Result<Ring> {
    let start = *value;
    let points = value.list(Cursor::point)?;
    if points.len() < 3 {
        return Err(start.mistake("a polygon needs at least three points"));
    }
    Ok(points)
}

fn circle(fields: &mut Fields) -> Result<Collider> {
    Ok(Collider::Circle {
        center: fields.required("center", Cursor::point)?,
        radius: fields.required("radius", Cursor::length)?,
    })
}

fn upright_box(fields: &mut Fields) -> Result<Collider> {
    let min = fields.required("min", Cursor::point)?;
    let max = fields.required("max", Cursor::point)?;
    if Rect::new(min, max).is_empty() {
        return Err(fields.start.mistake("`min` lies beyond `max`"));
    }
    Ok(Collider::Box { min, max })
}

fn capsule(fields: &mut Fields) -> Result<Collider> {
    Ok(Collider::Capsule {
        a: fields.required("a", Cursor::point)?,
        b: fields.required("b", Cursor::point)?,
        radius: fields.required("radius", Cursor::length)?,
    })
}

fn hull(fields: &mut Fields) -> Result<Collider> {
    let points = fields.required("points", ring)?;
    Ok(Collider::Hull { points })
}

fn outline(fields: &mut Fields) -> Result<Collider> {
    let rings = fields.required("rings", |value| value.list(ring))?;
    Ok(Collider::Outline { rings })
}
