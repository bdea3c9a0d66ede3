//! A sprite's shape, with the circles that settle most questions about it cheaply.

use super::{Circle, Collider, Point, Rect, Ring, Shape, Transform, convex_hull, smallest_circle};

/// Samples along each side of a shape's bounds in the search for inner circles.
const SAMPLES: usize = 12;
const INNER_CIRCLES: usize = 5;

/// A collider prepared for many tests, in its image's pixels.
#[derive(Clone, Debug)]
pub struct Body {
    pub shape: Shape,
    /// The convex hull of the shape's core.
    pub hull: Ring,
    /// The smallest circle around the shape.
    pub outer: Circle,
    /// How far the centre of `outer` lies inside the shape; negative if it is outside.
    pub center_depth: f64,
    /// Circles within the shape, the largest first. There is at least one.
    pub inner: Vec<Circle>,
    /// Whether the shape is `outer` itself.
    pub is_round: bool,
}

impl Body {
    pub fn new(collider: &Collider) -> Self {
        let shape = collider.shape();
        let hull = match *collider {
            Collider::Circle { center, .. } => vec![center],
            Collider::Capsule { a, b, .. } => convex_hull(vec![a, b]),
            _ => convex_hull(collider.rings().concat()),
        };
        let core = smallest_circle(&hull);
        let outer = Circle {
            radius: core.radius + shape.radius(),
            ..core
        };
        let is_round = !shape.is_polygon() && hull.len() == 1;
        let inner = if is_round {
            vec![outer]
        } else {
            inner_circles(&shape, outer.center)
        };
        Self {
            center_depth: shape.depth(outer.center),
            shape,
            hull,
            outer,
            inner,
            is_round,
        }
    }

    /// A distance from `point` that nothing of the shape exceeds.
    pub fn reach_from(&self, point: Point) -> f64 {
        self.outer.radius + self.outer.center.distance(point)
    }

    /// The tight bounds of the transformed shape.
    pub fn bounds(&self, transform: &Transform) -> Rect {
        let core = Rect::enclosing(self.hull.iter().map(|&point| transform.apply(point)));
        core.grown(self.shape.radius() * transform.scale)
    }
}

/// A few large circles that cover different parts of the shape.
fn inner_circles(shape: &Shape, center: Point) -> Vec<Circle> {
    let (bounds, fit) = (shape.bounds(), |center| Circle {
        center,
        radius: shape.depth(center),
    });
    let step = bounds.size() / SAMPLES as f64;
    let sample = |index: usize| {
        let (column, row) = (
            (index % SAMPLES) as f64 + 0.5,
            (index / SAMPLES) as f64 + 0.5,
        );
        bounds.min + Point::new(column * step.x, row * step.y)
    };
    let mut left: Vec<Circle> = (0..SAMPLES * SAMPLES)
        .map(sample)
        .chain([center])
        .map(fit)
        .collect();
    let mut chosen = Vec::new();
    while let Some(mut best) = left
        .iter()
        .copied()
        .max_by(|a, b| a.radius.total_cmp(&b.radius))
    {
        for stride in [0.5, 0.25, 0.125, 0.0625] {
            let moves = [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)];
            for (x, y) in moves {
                let moved = fit(best.center + Point::new(x * step.x, y * step.y) * stride);
                best = if moved.radius > best.radius {
                    moved
                } else {
                    best
                };
            }
        }
        chosen.push(best);
        let covered = best.radius.max(step.length());
        left.retain(|other| other.radius > 0.0 && other.center.distance(best.center) > covered);
        if chosen.len() == INNER_CIRCLES {
            break;
        }
    }
    chosen
}
