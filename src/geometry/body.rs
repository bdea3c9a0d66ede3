//! A sprite's shape, with the circles that settle most questions about it cheaply.
//!
//! Shapes whose enclosing circles are apart cannot overlap, and those whose inscribed circles meet
//! must.

use super::{Circle, Collider, Point, Rect, Ring, Shape, Transform, convex_hull, smallest_circle};

/// Samples along each side of a shape's bounds in the search for inscribed circles.
const SAMPLES: usize = 12;
/// More circles settle more overlaps early, and cost more where they do not.
pub const INSCRIBED_CIRCLES: usize = 5;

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
        let hull = match collider.capsule() {
            Some((core, _)) => convex_hull(vec![core.a, core.b]),
            None => convex_hull(collider.rings().concat()),
        };
        let mut outer = smallest_circle(&hull);
        outer.radius += shape.radius();
        let is_round = !shape.is_polygon() && hull.len() == 1;
        let inner = if is_round {
            vec![outer]
        } else {
            inscribed_circles(&shape, outer.center)
        };
        debug_assert!(!inner.is_empty());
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

    /// How far the transformed shape reaches from `from` along the unit vector `axis`.
    #[inline]
    pub fn extent_along(&self, transform: &Transform, from: Point, axis: Point) -> f64 {
        let own_axis = Point::new(transform.x_axis.dot(axis), transform.y_axis.dot(axis));
        let extents = self.hull.iter().map(|corner| corner.dot(own_axis));
        // `f64::max` is slower, for its care of NaN.
        let core = extents.fold(f64::MIN, |most, one| if one > most { one } else { most });
        core + (transform.origin - from).dot(axis) + self.shape.radius() * transform.scale
    }

    /// The tight bounds of the transformed shape.
    pub fn bounds(&self, transform: &Transform) -> Rect {
        let core = Rect::enclosing(self.hull.iter().map(|&point| transform.apply(point)));
        core.grown(self.shape.radius() * transform.scale)
    }
}

/// A few large circles that cover different parts of the shape, picked greedily from those at
/// `center` and on a grid.
fn inscribed_circles(shape: &Shape, center: Point) -> Vec<Circle> {
    let bounds = shape.bounds();
    let cell = bounds.size() / SAMPLES as f64;
    let mut candidates = Vec::new();
    for row in 0..SAMPLES {
        for column in 0..SAMPLES {
            let offset = Point::new(column as f64 + 0.5, row as f64 + 0.5).times(cell);
            candidates.push(inscribed_at(shape, bounds.min + offset));
        }
    }
    candidates.push(inscribed_at(shape, center));

    let mut chosen = Vec::new();
    while chosen.len() < INSCRIBED_CIRCLES
        && let Some(largest) = largest(&candidates)
    {
        let circle = enlarged(shape, largest, cell);
        let covered = circle.radius.max(cell.length());
        candidates
            .retain(|other| other.radius > 0.0 && other.center.distance(circle.center) > covered);
        chosen.push(circle);
    }
    chosen
}

/// The largest circle at `center` within the shape. Outside it, the radius is negative.
fn inscribed_at(shape: &Shape, center: Point) -> Circle {
    let radius = shape.depth(center);
    Circle { center, radius }
}

fn largest(circles: &[Circle]) -> Option<Circle> {
    let circles = circles.iter().copied();
    circles.max_by(|a, b| a.radius.total_cmp(&b.radius))
}

/// Moves `circle` to where it can be larger, by a compass search in ever smaller parts of `cell`.
fn enlarged(shape: &Shape, mut circle: Circle, cell: Point) -> Circle {
    const STRIDES: [f64; 4] = [0.5, 0.25, 0.125, 0.0625];
    const COMPASS: [[f64; 2]; 4] = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]];
    for stride in STRIDES {
        for heading in COMPASS.map(Point::from) {
            let moved = inscribed_at(shape, circle.center + heading.times(cell) * stride);
            if moved.radius > circle.radius {
                circle = moved;
            }
        }
    }
    circle
}
