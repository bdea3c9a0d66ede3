//! Colliders as Godot's collision nodes.

use std::f64::consts::FRAC_PI_2;
use std::io::{self, Write};

use super::{Vector, node, short};
use crate::export::holes::without_holes;
use crate::geometry::{Collider, Point, Ring};

/// One collision node.
pub enum Part {
    /// A circle or a capsule, which is a resource of the scene.
    Round {
        id: usize,
        centre: Point,
        radians: f64,
    },
    Polygon(Ring),
}

/// The scene's shape resources: the radius of each, and the length of its core.
#[derive(Default)]
pub struct Shapes(Vec<(f64, f64)>);

impl Shapes {
    /// The nodes that make up the colliders, moved by `shift`.
    pub fn parts<'a>(
        &mut self,
        colliders: impl IntoIterator<Item = &'a Collider>,
        shift: Point,
    ) -> Vec<Part> {
        let mut parts = Vec::new();
        for collider in colliders {
            match *collider {
                Collider::Circle { center, radius } => {
                    parts.push(self.round(center + shift, center + shift, radius))
                }
                Collider::Capsule { a, b, radius } => {
                    parts.push(self.round(a + shift, b + shift, radius))
                }
                _ => {
                    let shifted = |ring: Ring| {
                        Part::Polygon(ring.into_iter().map(|point| point + shift).collect())
                    };
                    parts.extend(without_holes(&collider.rings()).into_iter().map(shifted));
                }
            }
        }
        parts
    }

    fn round(&mut self, a: Point, b: Point, radius: f64) -> Part {
        self.0.push((radius, a.distance(b)));
        // Godot's capsule stands upright.
        let radians = if a == b {
            0.0
        } else {
            libm::atan2(b.y - a.y, b.x - a.x) - FRAC_PI_2
        };
        Part::Round {
            id: self.0.len(),
            centre: (a + b) * 0.5,
            radians,
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for (id, &(radius, length)) in (1..).zip(&self.0) {
            let kind = if length > 0.0 {
                "CapsuleShape2D"
            } else {
                "CircleShape2D"
            };
            writeln!(
                out,
                "\n[sub_resource type=\"{kind}\" id=\"{id}\"]\nradius = {}",
                short(radius)
            )?;
            if length > 0.0 {
                writeln!(out, "height = {}", short(length + 2.0 * radius))?;
            }
        }
        Ok(())
    }
}

pub fn write_parts(parts: &[Part], parent: &str, out: &mut dyn Write) -> io::Result<()> {
    for (number, part) in (1..).zip(parts) {
        let name = format!("Shape{number}");
        match part {
            Part::Round {
                id,
                centre,
                radians,
            } => {
                node(&name, "CollisionShape2D", parent, out)?;
                writeln!(
                    out,
                    "position = {}\nrotation = {}",
                    Vector(*centre),
                    short(*radians)
                )?;
                writeln!(out, "shape = SubResource(\"{id}\")")?;
            }
            Part::Polygon(ring) => {
                node(&name, "CollisionPolygon2D", parent, out)?;
                write_polygon(ring, out)?;
            }
        }
    }
    Ok(())
}

pub fn write_polygon(ring: &[Point], out: &mut dyn Write) -> io::Result<()> {
    let numbers: Vec<_> = ring
        .iter()
        .flat_map(|point| [point.x, point.y])
        .map(|v| short(v).to_string())
        .collect();
    writeln!(out, "polygon = PackedVector2Array({})", numbers.join(", "))
}
