//! The surfaces of a region that face one way, for sprites that stay upright.
//!
//! All is worked out as for a floor. A ceiling or a wall is the floor of the canvas turned over or
//! on its side, where a sprite has tumbled onto its top or its side.

use crate::assets::Sprite;
use crate::geometry::{
    BoxTree, Point, Posed, Rect, Ring, Segment, Shape, Transform, direction, ring_edges,
};
use crate::layout::Ground;
use crate::world::collider::PosedCollider;

/// How far above or below a surface a foot may be. Whole-pixel positions and traced outlines need
/// this much.
pub const FOOTING: f64 = 1.0;
/// Lengths that differ by less than this count as equal, since positions are rounded to it.
const TOLERANCE: f64 = 0.01;
/// A wall has no finite slope, so no limit is steeper than this many degrees.
const STEEPEST_LIMIT: f64 = 89.9;
/// Lets an edge pass that is exactly as steep as the limit.
const SLOPE_TOLERANCE: f64 = 1e-6;
/// A slope traced from pixels is a flight of small stairs, none wider or higher than this.
const WIDEST_STAIR: f64 = 2.0;
const HIGHEST_STAIR: f64 = 8.0;
const HALF_PIXEL: f64 = 0.5;

/// An unbroken upper surface that is nowhere too steep.
#[derive(Clone, Debug)]
pub struct Ledge {
    /// From left to right; at least two.
    points: Vec<Point>,
}

impl Ledge {
    fn along(edges: &[Segment]) -> Self {
        let ends = edges.iter().map(|edge| edge.b);
        Self {
            points: std::iter::once(edges[0].a).chain(ends).collect(),
        }
    }

    pub fn bounds(&self) -> Rect {
        Rect::enclosing(self.points.iter().copied())
    }

    pub fn left(&self) -> f64 {
        self.points[0].x
    }

    pub fn right(&self) -> f64 {
        self.points[self.points.len() - 1].x
    }

    /// Where a ray cast down at `x` meets the surface; beyond its ends, their height.
    pub fn height_at(&self, x: f64) -> f64 {
        let after = self.points.partition_point(|point| point.x <= x);
        let after = after.clamp(1, self.points.len() - 1);
        let (a, b) = (self.points[after - 1], self.points[after]);
        if b.x > a.x {
            a.y + (b.y - a.y) * ((x - a.x) / (b.x - a.x)).clamp(0.0, 1.0)
        } else {
            a.y.min(b.y)
        }
    }

    /// The least y of the surface between two values of x.
    fn highest_between(&self, left: f64, right: f64) -> f64 {
        let first = self.points.partition_point(|point| point.x < left);
        let between = self.points[first..]
            .iter()
            .take_while(|point| point.x <= right);
        let at_ends = self.height_at(left).min(self.height_at(right));
        between.map(|point| point.y).fold(at_ends, f64::min)
    }
}

/// Where a posed sprite meets the ground.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    pub foot: Point,
    /// How far to either side of the foot it needs ground.
    pub half_width: f64,
    pub art_bounds: Rect,
}

impl Stance {
    fn of(sprite: &Sprite, collider: &PosedCollider) -> Self {
        let transform = &collider.transform;
        let art_bounds = match &sprite.art_hull {
            Some(hull) => Rect::enclosing(hull.iter().map(|&point| transform.apply(point))),
            None => collider.bounds(),
        };
        // A sprite that leans stands on its base; one that has tumbled over, on whatever is lowest.
        let is_upright = transform.y_axis.y > transform.y_axis.x.abs();
        match sprite.base {
            Some(base) if is_upright => {
                let [a, b] = base.map(|point| transform.apply(point));
                Self {
                    foot: (a + b) * 0.5,
                    half_width: (b.x - a.x).abs() / 2.0,
                    art_bounds,
                }
            }
            _ => Self {
                foot: Point::new(art_bounds.center().x, art_bounds.max.y),
                half_width: art_bounds.size().x / 2.0,
                art_bounds,
            },
        }
    }
}

/// The turn of the canvas, by right angles, that makes a face point up.
#[derive(Clone, Copy, Debug)]
pub struct Levelling(Point);

impl Levelling {
    /// For a face that points along `normal`.
    fn of(normal: Point) -> Self {
        Self(Point::new(-normal.y, -normal.x))
    }

    pub fn apply(self, point: Point) -> Point {
        point.turned(self.0)
    }

    pub fn undo(self, point: Point) -> Point {
        point.turned(Point::new(self.0.x, -self.0.y)) + Point::ZERO
    }

    /// Where a sprite meets the face, in the turned canvas.
    pub fn stance(self, sprite: &Sprite, collider: &PosedCollider) -> Stance {
        let turned = PosedCollider {
            transform: collider.transform.turned(self.0),
            ..*collider
        };
        Stance::of(sprite, &turned)
    }
}

/// The floors, the ceilings, or the walls to one side. Its ledges are in the turned canvas.
#[derive(Clone, Debug)]
pub struct Face {
    /// The way that it points on the canvas.
    pub normal: Point,
    pub levelling: Levelling,
    /// What the rest of a sprite stays out of, if anything.
    solid: Option<Shape>,
    ledges: BoxTree<(Rect, Ledge)>,
    /// The steepest rise over run.
    steepest: f64,
}

impl Face {
    /// Of the solid that is to the right of the rings.
    pub fn new(rings: &[Ring], normal: Point, ground: &Ground) -> Self {
        let slope = direction(ground.max_slope.min(STEEPEST_LIMIT));
        let steepest = slope.y / slope.x + SLOPE_TOLERANCE;
        let levelling = Levelling::of(normal);
        let mut rings = rings.to_vec();
        for point in rings.iter_mut().flatten() {
            *point = levelling.apply(*point);
        }
        let ledges = rings.iter().flat_map(|ring| ledges_of(ring, steepest));
        let ledges = ledges.map(|ledge| (ledge.bounds(), ledge)).collect();
        Self {
            normal,
            levelling,
            solid: (!ground.is_behind).then(|| Shape::polygon(rings)),
            ledges: BoxTree::new(ledges, |(bounds, _)| *bounds),
            steepest,
        }
    }

    pub fn ledges(&self) -> impl Iterator<Item = &Ledge> {
        self.ledges.items().iter().map(|(_, ledge)| ledge)
    }

    /// The move, straight towards or away from it, that puts a sprite's foot on the nearest ledge.
    pub fn move_onto(&self, sprite: &Sprite, collider: &PosedCollider) -> Option<Point> {
        let foot = self.levelling.stance(sprite, collider).foot;
        let line = Rect::new(Point::new(foot.x, f64::MIN), Point::new(foot.x, f64::MAX));
        let mut drops = Vec::new();
        self.ledges.each(line, |(bounds, ledge)| {
            if bounds.meets(line) {
                drops.push(ledge.height_at(foot.x) - foot.y);
            }
        });
        let drop = drops
            .into_iter()
            .min_by(|a, b| a.abs().total_cmp(&b.abs()))?;
        Some(self.levelling.undo(Point::new(0.0, drop)))
    }

    /// Whether a sprite stands on a ledge: not afloat, over its edge, on too steep a part, or with
    /// its `art` in a wall.
    pub fn holds(&self, sprite: &Sprite, collider: &PosedCollider, art: Posed) -> bool {
        let stance = self.levelling.stance(sprite, collider);
        let art = art.shape.posed(art.transform.turned(self.levelling.0));
        self.ledges
            .any(Rect::around(stance.foot, FOOTING), |(_, ledge)| {
                self.supports(ledge, &stance) && !self.is_in_a_wall(ledge, &stance, art)
            })
    }

    fn supports(&self, ledge: &Ledge, stance: &Stance) -> bool {
        let Stance {
            foot, half_width, ..
        } = *stance;
        let (left, right) = (foot.x - half_width, foot.x + half_width);
        (ledge.height_at(foot.x) - foot.y).abs() <= FOOTING
            && ledge.left() <= left + TOLERANCE
            && right <= ledge.right() + TOLERANCE
            && (ledge.height_at(left) - ledge.height_at(right)).abs()
                <= 2.0 * half_width * self.steepest
    }

    /// On a slope one side sinks in. Lifted clear of its own ledge, it may touch no other ground.
    fn is_in_a_wall(&self, ledge: &Ledge, stance: &Stance, art: Posed) -> bool {
        let Rect { min, max } = stance.art_bounds;
        let lift = (max.y - ledge.highest_between(min.x, max.x)).max(0.0) + TOLERANCE;
        let lifted = art.shifted(Point::new(0.0, -lift));
        let mut solid = self.solid.iter();
        solid.any(|solid| solid.posed(Transform::IDENTITY).closer_than(&lifted, 0.0))
    }
}

/// The runs of walkable edges of a ring that has the solid to its right.
fn ledges_of(ring: &[Point], steepest: f64) -> Vec<Ledge> {
    let mut edges: Vec<Segment> = ring_edges(ring).collect();
    // Starting at a wall keeps a ledge from being cut where the ring closes.
    let first_wall = edges.iter().position(|edge| !is_walkable(edge, steepest));
    edges.rotate_left(first_wall.unwrap_or(0));
    edges
        .split(|edge| !is_walkable(edge, steepest))
        .filter(|run| !run.is_empty())
        .map(Ledge::along)
        .filter(|ledge| ledge.right() > ledge.left())
        .collect()
}

fn is_walkable(edge: &Segment, steepest: f64) -> bool {
    let run = edge.b.x - edge.a.x;
    let rise = (edge.b.y - edge.a.y).abs();
    let stair = if run <= WIDEST_STAIR {
        steepest.clamp(1.0, HIGHEST_STAIR) + HALF_PIXEL
    } else {
        0.0
    };
    run >= 0.0 && rise <= run * steepest + stair
}
