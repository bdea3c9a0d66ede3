//! The surfaces of a region that sprites can stand on, seen from the side.

use super::Figure;
use crate::assets::Sprite;
use crate::geometry::{
    BoxTree, Collider, Point, Rect, Segment, Shape, Transform, direction, merge, ring_edges,
};

/// How far above or below a surface a foot may be. Whole-pixel positions and traced outlines need this much.
const FOOTING: f64 = 1.0;

/// An unbroken upper surface that is nowhere too steep.
#[derive(Clone, Debug)]
pub struct Ledge {
    /// From left to right; at least two.
    points: Vec<Point>,
}

impl Ledge {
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
        let after = self
            .points
            .partition_point(|point| point.x <= x)
            .clamp(1, self.points.len() - 1);
        let (a, b) = (self.points[after - 1], self.points[after]);
        if b.x > a.x {
            a.y + (b.y - a.y) * ((x - a.x) / (b.x - a.x)).clamp(0.0, 1.0)
        } else {
            a.y.min(b.y)
        }
    }

    fn highest_between(&self, left: f64, right: f64) -> f64 {
        let first = self.points.partition_point(|point| point.x < left);
        let between = self.points[first..]
            .iter()
            .take_while(|point| point.x <= right);
        between
            .map(|point| point.y)
            .fold(self.height_at(left).min(self.height_at(right)), f64::min)
    }
}

/// Where a posed sprite meets the ground.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    pub foot: Point,
    /// How far to either side of the foot it needs ground.
    pub reach: f64,
    /// The bounds of its art.
    pub bounds: Rect,
}

impl Stance {
    pub fn of(sprite: &Sprite, figure: &Figure) -> Self {
        let transform = &figure.transform;
        let art = sprite
            .art_hull
            .as_ref()
            .map(|hull| Rect::enclosing(hull.iter().map(|&p| transform.apply(p))));
        let bounds = art.unwrap_or_else(|| figure.bounds());
        // A sprite that leans stands on its base; one that has tumbled over, on whatever is lowest.
        match sprite
            .base
            .filter(|_| transform.y_axis.y > transform.y_axis.x.abs())
        {
            Some(base) => {
                let [a, b] = base.map(|point| transform.apply(point));
                Self {
                    foot: (a + b) * 0.5,
                    reach: (b.x - a.x).abs() / 2.0,
                    bounds,
                }
            }
            None => Self {
                foot: Point::new(bounds.center().x, bounds.max.y),
                reach: bounds.size().x / 2.0,
                bounds,
            },
        }
    }
}

#[derive(Clone, Debug)]
pub struct Terrain {
    solid: Shape,
    ledges: BoxTree<(Rect, Ledge)>,
    /// The steepest rise over run.
    steepest: f64,
}

impl Terrain {
    pub fn new(shapes: &[Collider], shifts: &[Point], max_slope: f64) -> Self {
        let slope = direction(max_slope.min(89.9));
        let steepest = slope.y / slope.x + 1e-6;
        let is_walkable = |edge: &Segment| {
            let (run, rise) = (edge.b.x - edge.a.x, (edge.b.y - edge.a.y).abs());
            // A slope traced from pixels is a flight of small stairs.
            let stair = if run <= 2.0 {
                steepest.clamp(1.0, 8.0) + 0.5
            } else {
                0.0
            };
            run >= 0.0 && rise <= run * steepest + stair
        };
        let rings = merge(shapes, shifts);
        let mut ledges = Vec::new();
        for ring in &rings {
            let mut edges: Vec<Segment> = ring_edges(ring).collect();
            let first_wall = edges
                .iter()
                .position(|edge| !is_walkable(edge))
                .unwrap_or(0);
            edges.rotate_left(first_wall);
            for run in edges
                .split(|edge| !is_walkable(edge))
                .filter(|run| !run.is_empty())
            {
                let ledge = Ledge {
                    points: [run[0].a]
                        .into_iter()
                        .chain(run.iter().map(|edge| edge.b))
                        .collect(),
                };
                ledges.extend((ledge.right() > ledge.left()).then(|| (ledge.bounds(), ledge)));
            }
        }
        Self {
            solid: Shape::polygon(rings),
            ledges: BoxTree::new(ledges, |(bounds, _)| *bounds),
            steepest,
        }
    }

    pub fn ledges(&self) -> impl Iterator<Item = &Ledge> {
        self.ledges.items().iter().map(|(_, ledge)| ledge)
    }

    /// The height of each ledge that a vertical line at `x` crosses.
    pub fn heights_at(&self, x: f64) -> Vec<f64> {
        let (line, mut heights) = (
            Rect::new(Point::new(x, f64::MIN), Point::new(x, f64::MAX)),
            Vec::new(),
        );
        self.ledges.each(line, |(bounds, ledge)| {
            heights.extend(bounds.meets(line).then(|| ledge.height_at(x)))
        });
        heights
    }

    /// Whether the sprite stands on a ledge: not afloat, over its edge, on too steep a part, or in a wall.
    pub fn holds(&self, sprite: &Sprite, figure: &Figure, art: Option<&Shape>) -> bool {
        let Stance {
            foot,
            reach,
            bounds,
        } = Stance::of(sprite, figure);
        let (left, right) = (foot.x - reach, foot.x + reach);
        self.ledges.any(Rect::around(foot, FOOTING), |(_, ledge)| {
            let is_supported = (ledge.height_at(foot.x) - foot.y).abs() <= FOOTING
                && ledge.left() <= left + 0.01
                && right <= ledge.right() + 0.01
                && (ledge.height_at(left) - ledge.height_at(right)).abs()
                    <= 2.0 * reach * self.steepest;
            is_supported && {
                // On a slope one side sinks in. Lifted clear of its own ledge, it may touch no other ground.
                let lift = (bounds.max.y - ledge.highest_between(bounds.min.x, bounds.max.x))
                    .max(0.0)
                    + 0.01;
                let lifted = art
                    .unwrap_or(&figure.body.shape)
                    .posed(figure.transform)
                    .shifted(Point::new(0.0, -lift));
                !self
                    .solid
                    .posed(Transform::IDENTITY)
                    .closer_than(&lifted, 0.0)
            }
        })
    }
}
