//! Colliders as Tiled's shapes: rectangles, ellipses, and polygons without holes.

use std::collections::BTreeSet;
use std::convert::identity;

use serde_json::{Value, json};

use crate::assets::Sprite;
use crate::error::Result;
use crate::export::holes::without_holes;
use crate::geometry::{Collider, Point, Rect, merge};
use crate::layout::Setup;
use crate::maps::tiled::compare::Facts;
use crate::maps::tiled::document::{Node, joined, property, short};
use crate::maps::tiled::model::Map;
use crate::maps::tiled::model::marks::{MARK, OBSTACLES, ZONE_SHAPES};

/// An object with its id, and with the other fields that readers of JSON count on.
pub fn numbered(id: u64, object: Value) -> Value {
    let usual = json!({ "id": id, "name": "", "type": "", "visible": true, "rotation": 0 });
    joined(usual, object)
}

/// The collision shapes of a sprite's tile, whose picture is this many pixels wide.
pub fn collision(sprite: &Sprite, picture_width: f64) -> Value {
    let scale = picture_width / f64::from(sprite.width);
    let shapes = objects(&sprite.collider, scale, Point::ZERO);
    let objects: Vec<_> = (1..)
        .zip(shapes)
        .map(|(id, shape)| numbered(id, shape))
        .collect();
    json!({
        "name": "",
        "type": "objectgroup",
        "draworder": "index",
        "visible": true,
        "opacity": 1,
        "x": 0,
        "y": 0,
        "objects": objects,
    })
}

/// The objects of the layers of obstacles and of zones, by role. What `map` has is not repeated.
pub fn areas(setup: &Setup, map: &Map) -> [(&'static str, Vec<Value>); 2] {
    let from_map: BTreeSet<_> = map.area_names().collect();
    let kinds = [
        (OBSTACLES, "obstacle", &setup.obstacles),
        (ZONE_SHAPES, "zone", &setup.zones),
    ];
    kinds.map(|(role, class, areas)| {
        let mut all = Vec::new();
        for area in areas.iter().filter(|area| !from_map.contains(&area.name)) {
            for shape in area.shapes.iter().flat_map(|shape| objects_on(map, shape)) {
                let mut object = joined(json!({ "name": area.name, "type": class }), shape);
                object["properties"] = json!([property(MARK, class)]);
                all.push(object);
            }
        }
        (role, all)
    })
}

/// The checksum of a group of collision shapes in a file.
pub fn checksum_of_collision(group: &Node) -> u32 {
    collision_facts().checksum(group)
}

/// The checksum that a [`collision`] will have in a file.
pub fn checksum_of_new_collision(group: &Value) -> Result<u32> {
    collision_facts().checksum_of_fields("objectgroup", group)
}

fn collision_facts() -> Facts<'static> {
    let mut facts = Facts::of_part();
    facts.with_ids = true;
    facts
}

/// The objects that cover a shape of the canvas. On an isometric map they are all polygons.
fn objects_on(map: &Map, shape: &Collider) -> Vec<Value> {
    let projection = map.grid.projection();
    if projection.is_flat() {
        return objects(shape, 1.0, map.origin());
    }
    let rings = merge(std::slice::from_ref(shape), &[Point::ZERO]);
    let slanted =
        Collider::Outline { rings }.map(|at| projection.undo(at + map.origin()), identity);
    objects(&slanted, 1.0, Point::ZERO)
}

/// The objects that cover `collider` once it is scaled and then shifted.
fn objects(collider: &Collider, scale: f64, shift: Point) -> Vec<Value> {
    match collider {
        Collider::Box { .. } => vec![frame(collider.bounds(), scale, shift)],
        Collider::Circle { .. } => {
            let mut ellipse = frame(collider.bounds(), scale, shift);
            ellipse["ellipse"] = true.into();
            vec![ellipse]
        }
        Collider::Hull { points } => vec![polygon(points, scale, shift)],
        _ => {
            let rings = without_holes(&merge(std::slice::from_ref(collider), &[Point::ZERO]));
            rings
                .iter()
                .map(|ring| polygon(ring, scale, shift))
                .collect()
        }
    }
}

fn frame(rect: Rect, scale: f64, shift: Point) -> Value {
    let at = rect.min * scale + shift;
    let size = rect.size() * scale;
    json!({ "x": short(at.x), "y": short(at.y), "width": short(size.x), "height": short(size.y) })
}

fn polygon(ring: &[Point], scale: f64, shift: Point) -> Value {
    let points = ring
        .iter()
        .map(|point| json!({ "x": short(point.x * scale), "y": short(point.y * scale) }));
    let mut polygon = frame(Rect::around(Point::ZERO, 0.0), scale, shift);
    polygon["polygon"] = points.collect();
    polygon
}
