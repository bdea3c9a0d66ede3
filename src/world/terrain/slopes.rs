//! The outline of a region, for sprites that tilt with it.
//!
//! A sprite rests on the *sole* that faces the ground: its base, or another side of its bounds.

use super::face::FOOTING;
use crate::assets::Sprite;
use crate::geometry::{
    Collider, Curve, Lines, Point, Posed, Segment, Shape, Side, Topology, Transform, direction,
    merge,
};
use crate::layout::Ground;

/// The ground may rise or fall under the end of a sole by this fraction of its half width.
const UNEVENNESS: f64 = 0.25;
/// The outline of a traced image is smoothed, and strays from its pixels by up to this much.
const ROUGHNESS: f64 = 2.5;
/// The cosine of the widest angle between a sole and the ground: a little over 45 degrees.
const FACING: f64 = 0.65;
/// Degrees that a surface may seem steeper by, once a position is rounded.
const SLOPE_TOLERANCE: f64 = 0.5;
/// The ways that the sides of an image point: top, right, bottom and left.
const OUTWARD: [[f64; 2]; 4] = [[0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]];

#[derive(Clone, Debug)]
pub struct Slopes {
    outline: Lines,
    /// What the rest of a sprite stays out of, if anything.
    solid: Option<Shape>,
    /// A surface holds sprites if it points along one of these, to within an angle of this cosine.
    normals: Vec<Point>,
    least_cosine: f64,
}

/// One side of a posed sprite.
#[derive(Clone, Copy)]
struct Sole {
    edge: Segment,
    outward: Point,
}

impl Slopes {
    pub fn new(
        shapes: &[Collider],
        topology: Topology,
        normals: Vec<Point>,
        ground: &Ground,
    ) -> Self {
        Self {
            outline: Lines::around(shapes, topology),
            solid: (!ground.is_behind).then(|| Shape::polygon(merge(shapes, &topology.shifts()))),
            normals,
            least_cosine: direction(ground.max_slope + SLOPE_TOLERANCE).x,
        }
    }

    /// The parts of the outline that hold sprites.
    pub fn curves(&self) -> Vec<Curve> {
        let holds = |edge: &Segment| self.allows(self.normal_at(edge.middle()));
        let curves = self.outline.curves(Side::Both).into_iter();
        let pieces = curves.flat_map(|curve| curve.pieces(|edge| Some(edge).filter(holds)));
        pieces.collect()
    }

    /// The way that the surface nearest to `point` points.
    pub fn normal_at(&self, point: Point) -> Point {
        let foot = self.outline.foot_of(point);
        foot.map_or(Point::ZERO, |foot| foot.left())
    }

    /// The point of a posed sprite that rests on a surface with this normal.
    pub fn foot(sprite: &Sprite, transform: &Transform, normal: Point) -> Point {
        let soles = soles(sprite, transform).into_iter();
        let lowest = soles.min_by(|a, b| a.outward.dot(normal).total_cmp(&b.outward.dot(normal)));
        lowest.map_or(transform.origin, |sole| sole.edge.middle())
    }

    /// For each sole that faces the surface nearest to it, the move onto that and its normal.
    pub fn landings(&self, sprite: &Sprite, transform: &Transform) -> Vec<(Point, Point)> {
        let soles = soles(sprite, transform).into_iter();
        soles.filter_map(|sole| self.landing(sole)).collect()
    }

    pub fn holds(&self, sprite: &Sprite, art: Posed) -> bool {
        soles(sprite, &art.transform).into_iter().any(|sole| {
            self.landing(sole).is_some_and(|(by, normal)| {
                by.length() <= FOOTING && self.allows(normal) && self.has_room(sole, normal, art)
            })
        })
    }

    fn landing(&self, sole: Sole) -> Option<(Point, Point)> {
        let foot = self.outline.foot_of(sole.edge.middle())?;
        let normal = foot.left();
        (-sole.outward.dot(normal) >= FACING).then_some((-foot.offset, normal))
    }

    fn allows(&self, normal: Point) -> bool {
        let mut allowed = self.normals.iter();
        allowed.any(|allowed| allowed.dot(normal) >= self.least_cosine)
    }

    /// Whether there is ground under all of the sole, and none in the way of the rest.
    fn has_room(&self, sole: Sole, normal: Point, art: Posed) -> bool {
        let foot = sole.edge.middle();
        let tangent = normal.perpendicular();
        let half_width = sole.edge.vector().dot(tangent).abs() / 2.0;
        let mut unevenness: f64 = 0.0;
        for end in [foot - tangent * half_width, foot + tangent * half_width] {
            let to_ground = self.outline.foot_of(end).map(|foot| foot.offset.length());
            unevenness = unevenness.max(to_ground.unwrap_or(f64::INFINITY));
        }
        if unevenness > FOOTING + UNEVENNESS * half_width {
            return false;
        }
        // It may sink into the ground that it rests on. Lifted clear of that, it may touch no other.
        let lift = depth_below(art, foot, normal) + unevenness + ROUGHNESS;
        let lifted = art.shifted(normal * lift);
        let mut solid = self.solid.iter();
        !solid.any(|solid| solid.posed(Transform::IDENTITY).closer_than(&lifted, 0.0))
    }
}

fn soles(sprite: &Sprite, transform: &Transform) -> [Sole; 4] {
    const BOTTOM: usize = 2;
    let corners = sprite.solid_bounds().corners();
    std::array::from_fn(|side| {
        let [a, b] = match sprite.base {
            Some(base) if side == BOTTOM => base,
            _ => [corners[side], corners[(side + 1) % 4]],
        };
        Sole {
            edge: transform.apply_to_segment(Segment::new(a, b)),
            outward: transform.apply_to_offset(OUTWARD[side].into()).unit(),
        }
    })
}

/// How far a shape reaches below the line through `foot` that has this normal.
fn depth_below(shape: Posed, foot: Point, normal: Point) -> f64 {
    let edges = shape.shape.edges().items().iter();
    let corners = edges.flat_map(|edge| [edge.a, edge.b]);
    let depths = corners.map(|corner| (foot - shape.transform.apply(corner)).dot(normal));
    depths.fold(0.0, |deepest: f64, depth| {
        deepest.max(depth + shape.radius())
    })
}
