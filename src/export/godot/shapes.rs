//! Colliders as Godot's collision nodes.

use std::f64::consts::FRAC_PI_2;
use std::io::{self, Write};

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

use super::{Vector, node, short};
use crate::geometry::{Collider, Point, Rect, Ring, rounded};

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
    pub fn parts<'a>(&mut self, colliders: impl IntoIterator<Item = &'a Collider>, shift: Point) -> Vec<Part> {
        let mut parts = Vec::new();
        for collider in colliders {
            match *collider {
                Collider::Circle { center, radius } => parts.push(self.round(center + shift, center + shift, radius)),
                Collider::Capsule { a, b, radius } => parts.push(self.round(a + shift, b + shift, radius)),
                _ => {
                    let shifted = |ring: Ring| Part::Polygon(ring.into_iter().map(|point| point + shift).collect());
                    parts.extend(without_holes(&collider.rings()).into_iter().map(shifted));
                }
            }
        }
        parts
    }

    fn round(&mut self, a: Point, b: Point, radius: f64) -> Part {
        self.0.push((radius, a.distance(b)));
        // Godot's capsule stands upright.
        let radians = if a == b { 0.0 } else { libm::atan2(b.y - a.y, b.x - a.x) - FRAC_PI_2 };
        Part::Round { id: self.0.len(), centre: (a + b) * 0.5, radians }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for (id, &(radius, length)) in (1..).zip(&self.0) {
            let kind = if length > 0.0 { "CapsuleShape2D" } else { "CircleShape2D" };
            writeln!(out, "\n[sub_resource type=\"{kind}\" id=\"{id}\"]\nradius = {}", short(radius))?;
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
            Part::Round { id, centre, radians } => {
                node(&name, "CollisionShape2D", parent, out)?;
                writeln!(out, "position = {}\nrotation = {}", Vector(*centre), short(*radians))?;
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
    let numbers: Vec<_> = ring.iter().flat_map(|point| [point.x, point.y]).map(|v| short(v).to_string()).collect();
    writeln!(out, "polygon = PackedVector2Array({})", numbers.join(", "))
}

/// The same area as polygons without holes, which Godot's cannot have. An island is cut in two through a hole.
fn without_holes(rings: &[Ring]) -> Vec<Ring> {
    // Each cut halves the holes, so only a hole that is too thin to be cut lasts this long. It is filled.
    const MOST_CUTS: u32 = 32;
    type Contour = Vec<[f64; 2]>;
    let bounds = |contour: &Contour| Rect::enclosing(contour.iter().copied().map(Point::from));
    let clipped = |island: &Vec<Contour>, rect: Rect| {
        island.overlay(&rect.corners().map(<[f64; 2]>::from).to_vec(), OverlayRule::Intersect, FillRule::EvenOdd)
    };
    let whole: Vec<Contour> = rings.iter().map(|ring| ring.iter().map(|&point| point.into()).collect()).collect();
    let all = Rect::enclosing(rings.iter().flatten().copied()).grown(1.0);
    let mut islands: Vec<_> = clipped(&whole, all).into_iter().map(|island| (island, 0)).collect();
    let mut polygons = Vec::new();
    while let Some((island, cuts)) = islands.pop() {
        let Some((outer, holes)) = island.split_first() else { continue };
        let mut middles: Vec<_> = holes.iter().map(|hole| bounds(hole).center().x).collect();
        middles.sort_by(f64::total_cmp);
        if let Some(&x) = middles.get(middles.len() / 2).filter(|_| cuts < MOST_CUTS) {
            let halves = [Rect::new(all.min, Point::new(x, all.max.y)), Rect::new(Point::new(x, all.min.y), all.max)];
            islands.extend(halves.into_iter().flat_map(|half| clipped(&island, half)).map(|piece| (piece, cuts + 1)));
        } else {
            polygons.push(outer.iter().map(|&point| Point::from(point).map(|value| rounded(value, 1e3))).collect());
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
        let square = |x: f64, reach: f64| Rect::around(Point::new(x, 0.0), reach).corners().to_vec();
        let polygons = without_holes(&[square(0.0, 50.0), square(-20.0, 10.0), square(20.0, 10.0), square(20.0, 2.0)]);
        let area: f64 = polygons.iter().map(|ring| signed_area(ring).abs()).sum();
        assert_eq!((polygons.len(), area), (4, 10_000.0 - 800.0 + 16.0));
    }
}
