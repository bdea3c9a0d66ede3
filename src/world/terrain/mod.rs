//! A region as a side view's ground, which sprites stand on, hang from or cling to.

mod face;
mod slopes;

pub use face::{FOOTING, Face, Ledge, Levelling};
pub use slopes::Slopes;

use super::collider::PosedCollider;
use crate::assets::Sprite;
use crate::geometry::{Collider, Point, Posed, Topology, merge};
use crate::layout::{Ground, Surface};

#[derive(Clone, Debug)]
pub enum Terrain {
    /// For sprites that stay upright.
    Faces(Vec<Face>),
    /// For sprites that tilt with it.
    Slopes(Box<Slopes>),
}

/// How a sprite gets onto the nearest surface.
#[derive(Clone, Copy, Debug)]
pub struct Landing {
    pub by: Point,
    /// The way that the surface points.
    pub normal: Point,
}

impl Terrain {
    pub fn new(shapes: &[Collider], topology: Topology, ground: &Ground) -> Self {
        let normals: Vec<Point> = ground.surfaces.iter().flat_map(normals).collect();
        if ground.tilts {
            return Self::Slopes(Box::new(Slopes::new(shapes, topology, normals, ground)));
        }
        let rings = merge(shapes, &topology.shifts());
        let faces = normals.into_iter();
        Self::Faces(
            faces
                .map(|normal| Face::new(&rings, normal, ground))
                .collect(),
        )
    }

    /// Whether a sprite with this collider and art rests on a surface that can hold it.
    pub fn holds(&self, sprite: &Sprite, collider: &PosedCollider, art: Posed) -> bool {
        match self {
            Self::Faces(faces) => faces.iter().any(|face| face.holds(sprite, collider, art)),
            Self::Slopes(slopes) => slopes.holds(sprite, art),
        }
    }

    pub fn landing(&self, sprite: &Sprite, collider: &PosedCollider) -> Option<Landing> {
        let landings: Vec<(Point, Point)> = match self {
            Self::Faces(faces) => faces
                .iter()
                .filter_map(|face| Some((face.move_onto(sprite, collider)?, face.normal)))
                .collect(),
            Self::Slopes(slopes) => slopes.landings(sprite, &collider.transform),
        };
        let landings = landings.into_iter();
        let (by, normal) = landings.min_by(|a, b| a.0.length().total_cmp(&b.0.length()))?;
        Some(Landing { by, normal })
    }
}

/// The ways that a kind of surface points.
fn normals(surface: &Surface) -> Vec<Point> {
    match surface {
        Surface::Floor => vec![Point::new(0.0, -1.0)],
        Surface::Ceiling => vec![Point::new(0.0, 1.0)],
        Surface::Wall => vec![Point::new(1.0, 0.0), Point::new(-1.0, 0.0)],
    }
}
