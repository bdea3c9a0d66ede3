//! Colliders as Tiled's shapes: rectangles, ellipses, and polygons without holes.

use serde_json::{Value, json};

use crate::export::holes::without_holes;
use crate::geometry::{Collider, Point, Rect, Ring, merge};
use crate::maps::tiled::document::{joined, short};

/// The objects that cover `collider` once it is scaled and then shifted.
pub fn objects(collider: &Collider, scale: f64, shift: Point) -> Vec<Value> {
    let frame = |rect: Rect| {
        let (at, size) = (rect.min * scale + shift, rect.size() * scale);
        json!({ "x": short(at.x), "y": short(at.y), "width": short(size.x), "height": short(size.y) })
    };
    let polygon = |ring: Ring| {
        let points: Vec<_> = ring
            .iter()
            .map(|&p| json!({ "x": short(p.x * scale), "y": short(p.y * scale) }))
            .collect();
        joined(
            frame(Rect::around(Point::ZERO, 0.0)),
            json!({ "polygon": points }),
        )
    };
    match collider {
        Collider::Box { .. } => vec![frame(collider.bounds())],
        Collider::Circle { .. } => {
            vec![joined(frame(collider.bounds()), json!({ "ellipse": true }))]
        }
        Collider::Hull { points } => vec![polygon(points.clone())],
        _ => without_holes(&merge(std::slice::from_ref(collider), &[Point::ZERO]))
            .into_iter()
            .map(polygon)
            .collect(),
    }
}
