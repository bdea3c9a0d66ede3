//! Colliders as Godot's collision nodes.

use std::f64::consts::FRAC_PI_2;
use std::io::{self, Write};

use super::syntax::{Vector, single, write_node, write_polygon};
use crate::error::Result;
use crate::export::holes::without_holes;
use crate::geometry::{Collider, Point, Ring, bytes_to_merge};
use crate::limits;

/// One collision node.
pub enum CollisionNode {
    /// A circle or a capsule, which is a resource of the scene.
    Round {
        resource_id: usize,
        centre: Point,
        radians: f64,
    },
    Polygon(Ring),
}

/// The scene's circles and capsules. Their ids count from 1.
#[derive(Default)]
pub struct ShapeResources(Vec<RoundShape>);

struct RoundShape {
    radius: f64,
    /// From the centre of one end to that of the other.
    length: f64,
}

impl ShapeResources {
    /// The nodes that make up a collider, moved by `shift`.
    pub fn add(&mut self, collider: &Collider, shift: Point) -> Result<Vec<CollisionNode>> {
        if let Some((core, radius)) = collider.capsule() {
            return Ok(vec![self.add_round(core.a + shift, core.b + shift, radius)]);
        }
        let bytes = bytes_to_merge(std::slice::from_ref(collider), &[Point::ZERO]);
        limits::check_memory(bytes, "cutting an outline into polygons for Godot")?;
        let mut polygons = without_holes(&collider.rings());
        for point in polygons.iter_mut().flatten() {
            *point = *point + shift;
        }
        Ok(polygons.into_iter().map(CollisionNode::Polygon).collect())
    }

    fn add_round(&mut self, a: Point, b: Point, radius: f64) -> CollisionNode {
        let length = a.distance(b);
        self.0.push(RoundShape { radius, length });
        // Godot's capsule stands upright.
        let radians = if a == b {
            0.0
        } else {
            libm::atan2(b.y - a.y, b.x - a.x) - FRAC_PI_2
        };
        CollisionNode::Round {
            resource_id: self.0.len(),
            centre: (a + b) * 0.5,
            radians,
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for (id, &RoundShape { radius, length }) in (1..).zip(&self.0) {
            let is_capsule = length > 0.0;
            let class = if is_capsule {
                "CapsuleShape2D"
            } else {
                "CircleShape2D"
            };
            writeln!(out, "\n[sub_resource type=\"{class}\" id=\"{id}\"]")?;
            writeln!(out, "radius = {}", single(radius))?;
            if is_capsule {
                writeln!(out, "height = {}", single(length + 2.0 * radius))?;
            }
        }
        Ok(())
    }
}

pub fn write_collision(
    nodes: &[CollisionNode],
    parent: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    for (number, node) in (1..).zip(nodes) {
        let name = format!("Shape{number}");
        match node {
            CollisionNode::Round {
                resource_id,
                centre,
                radians,
            } => {
                write_node(&name, "CollisionShape2D", parent, out)?;
                writeln!(out, "position = {}", Vector(*centre))?;
                writeln!(out, "rotation = {}", single(*radians))?;
                writeln!(out, "shape = SubResource(\"{resource_id}\")")?;
            }
            CollisionNode::Polygon(ring) => {
                write_node(&name, "CollisionPolygon2D", parent, out)?;
                write_polygon(ring, out)?;
            }
        }
    }
    Ok(())
}
