//! A sprite's collider, prepared for contacts: points along its outline, and distances around it.

use std::f64::consts::PI;
use std::sync::OnceLock;

use wide::f32x4;

use super::distance_grid::{DistanceGrid, Outline, Quad};
use crate::assets::Sprite;
use crate::geometry::{Body, Circle, Collider, Point, Rect, Segment, ring_edges};

/// Each grid reaches this many radii past the shape. The coarser ones serve wider gaps, and from
/// farther off than the last, a shape counts as a circle.
const GRID_REACHES: [f64; 4] = [0.25, 1.0, 4.0, 16.0];
/// Cells along the radius of a coarser grid's area.
const COARSE_CELLS: f64 = 28.0;
/// The finest grid has this many cells across the shape's mean thickness, within these bounds on
/// the cells along its radius.
const CELLS_ACROSS_THICKNESS: f64 = 8.0;
const FINE_CELLS: (f64, f64) = (40.0, 72.0);
/// Points of the outline are at most this many radii apart, and closer on thin shapes, so that
/// none can slip through another...
const WIDEST_SPACING: f64 = 0.3;
const CLOSEST_SPACING: f64 = 0.08;
/// ...and there are at most this many stretches of them, so that a word has a bit for each.
const MOST_STRETCHES: usize = u64::BITS as usize;
/// The least [`Form::lever`], in radii. Round shapes have next to none.
const LEAST_LEVER: f64 = 0.2;
/// A corner is convex if the shape holds the point this far in along its bisector.
const JUST_INSIDE: f64 = 1e-3;

/// Circles around four stretches of the outline.
#[derive(Debug)]
pub struct StretchBounds {
    pub centers: Quad,
    pub radii: f32x4,
}

/// A shape about its centroid, in the pixels of its image.
#[derive(Debug)]
pub struct Form {
    /// Where the centroid lies in the image.
    pub centroid: Point,
    /// From the centroid to the sprite's pivot.
    pub pivot: Point,
    /// Nothing of the collider lies farther from the centroid.
    pub radius: f64,
    /// How far the centroid is inside the collider; negative if outside.
    pub depth: f64,
    /// How far the outline moves across itself in a turn of one radian, on average.
    pub lever: f64,
    pub is_circle: bool,
    /// The outline is `point_radius` beyond these points, which lie in order along it.
    points: Vec<Quad>,
    pub point_radius: f64,
    quads_per_stretch: usize,
    pub stretch_bounds: Vec<StretchBounds>,
    /// Circles whose convex hull is that of collider and art together.
    pub hull: Vec<Circle>,
    pub hull_radius: f64,
    /// Points along the hull of the art and in its middle, if the collider leaves some out.
    pub art_points: Vec<Point>,
    /// A circle within the art's hull, or else within the collider.
    pub art_core: Circle,
    /// None for bare points, which nothing else can be tested against.
    solid: Option<Solid>,
}

#[derive(Debug)]
struct Solid {
    edges: Vec<Segment>,
    is_filled: bool,
    corners: Vec<Point>,
    finest_cell: f64,
    grids: [OnceLock<DistanceGrid>; GRID_REACHES.len()],
}

impl Form {
    pub fn of_sprite(sprite: &Sprite, body: &Body) -> Self {
        let centroid = centroid(body);
        let shape = &body.shape;
        let mut hull = circles(&body.hull, centroid, shape.radius());
        let radius = reach(&hull);
        hull.extend(circles(
            sprite.art_hull.as_deref().unwrap_or_default(),
            centroid,
            0.0,
        ));

        let edges: Vec<Segment> = core_edges(&sprite.collider)
            .map(|edge| Segment::new(edge.a - centroid, edge.b - centroid))
            .collect();
        let perimeter = edges
            .iter()
            .map(|edge| edge.a.distance(edge.b))
            .sum::<f64>()
            + 2.0 * PI * shape.radius();
        let thickness = 2.0 * shape.area() / perimeter;
        let spacing = (thickness / 2.0).clamp(CLOSEST_SPACING * radius, WIDEST_SPACING * radius);
        let (points, corners) = outline_points(&sprite.collider, body, spacing);
        let about_centroid = |points: Vec<Point>| {
            points
                .into_iter()
                .map(|point| point - centroid)
                .collect::<Vec<_>>()
        };
        Self {
            centroid,
            pivot: sprite.pivot - centroid,
            radius,
            depth: shape.depth(centroid),
            lever: lever(&edges).max(LEAST_LEVER * radius),
            is_circle: body.is_round,
            hull_radius: reach(&hull),
            hull,
            art_points: about_centroid(art_points(sprite)),
            art_core: art_core(sprite, body, centroid),
            solid: Some(Solid {
                edges,
                is_filled: shape.is_polygon(),
                corners: about_centroid(corners),
                finest_cell: (thickness / CELLS_ACROSS_THICKNESS)
                    .clamp(radius / FINE_CELLS.1, radius / FINE_CELLS.0),
                grids: Default::default(),
            }),
            ..Self::of_points(&about_centroid(points), shape.radius())
        }
    }

    /// Discs of one radius at these points, about the origin.
    pub fn of_points(points: &[Point], point_radius: f64) -> Self {
        let quads_per_stretch = points.len().div_ceil(4 * MOST_STRETCHES);
        let stretches: Vec<Circle> = points
            .chunks(4 * quads_per_stretch)
            .map(circle_around)
            .collect();
        let radius = reach(&circles(points, Point::ZERO, point_radius));
        Self {
            centroid: Point::ZERO,
            pivot: Point::ZERO,
            radius,
            depth: -radius,
            lever: radius,
            is_circle: false,
            points: points.chunks(4).map(Quad::new).collect(),
            point_radius,
            quads_per_stretch,
            stretch_bounds: stretches.chunks(4).map(StretchBounds::new).collect(),
            hull: Vec::new(),
            art_points: Vec::new(),
            art_core: Circle {
                center: Point::ZERO,
                radius: 0.0,
            },
            hull_radius: radius,
            solid: None,
        }
    }

    /// The points of one stretch of the outline.
    #[inline(always)]
    pub fn stretch(&self, index: usize) -> &[Quad] {
        let first = (index * self.quads_per_stretch).min(self.points.len());
        &self.points[first..(first + self.quads_per_stretch).min(self.points.len())]
    }

    pub fn is_solid(&self) -> bool {
        self.solid.is_some()
    }

    /// Whether what keeps this distance from it might as well keep it from a circle around it.
    #[inline]
    pub fn is_a_dot_from(&self, distance: f64) -> bool {
        distance > self.radius * GRID_REACHES[GRID_REACHES.len() - 1]
    }

    /// The finest grid that reaches this far from the shape, or else the widest.
    #[inline]
    pub fn grid(&self, distance: f64) -> Option<&DistanceGrid> {
        let solid = self.solid.as_ref()?;
        let too_short = GRID_REACHES
            .iter()
            .filter(|&&reach| reach * self.radius < distance)
            .count();
        let level = too_short.min(GRID_REACHES.len() - 1);
        Some(solid.grids[level].get_or_init(|| self.make_grid(solid, level)))
    }

    #[cold]
    fn make_grid(&self, solid: &Solid, level: usize) -> DistanceGrid {
        let outline = Outline {
            edges: &solid.edges,
            is_filled: solid.is_filled,
            radius: self.point_radius,
        };
        let reach = GRID_REACHES[level] * self.radius;
        let ends = solid.edges.iter().flat_map(|edge| [edge.a, edge.b]);
        let area = Rect::enclosing(ends).grown(self.point_radius + reach);
        match level {
            0 => DistanceGrid::new(&outline, &solid.corners, area, solid.finest_cell),
            _ => DistanceGrid::new(&outline, &[], area, (self.radius + reach) / COARSE_CELLS),
        }
    }
}

impl StretchBounds {
    fn new(circles: &[Circle]) -> Self {
        let centers: Vec<Point> = circles.iter().map(|circle| circle.center).collect();
        let radii =
            [0, 1, 2, 3].map(|lane| circles.get(lane).map_or(0.0, |circle| circle.radius as f32));
        Self {
            centers: Quad::new(&centers),
            radii: radii.into(),
        }
    }
}

/// The edges of a polygon, or the one between a capsule's centres.
fn core_edges(collider: &Collider) -> impl Iterator<Item = Segment> {
    let edges: Vec<Segment> = match *collider {
        Collider::Circle { center, .. } => vec![Segment::new(center, center)],
        Collider::Capsule { a, b, .. } => vec![Segment::new(a, b)],
        _ => collider
            .rings()
            .iter()
            .flat_map(|ring| ring_edges(ring))
            .collect(),
    };
    edges.into_iter()
}

/// Points in order along the core's edges, and the convex corners among them.
///
/// Two polygons come nearest at a convex corner, so those make shallow contacts exact. The points
/// between them tell when one shape lies across another.
fn outline_points(collider: &Collider, body: &Body, spacing: f64) -> (Vec<Point>, Vec<Point>) {
    let mut points = Vec::new();
    let mut corners = Vec::new();
    if !body.shape.is_polygon() {
        for edge in core_edges(collider) {
            points.extend(points_along(edge, spacing).chain([edge.b]));
        }
        return (points, corners);
    }
    for ring in collider.rings() {
        for (index, edge) in ring_edges(&ring).enumerate() {
            let before = ring[(index + ring.len() - 1) % ring.len()];
            let bisector = ((before - edge.a).unit() + (edge.b - edge.a).unit()).unit();
            let is_convex = body.shape.core_contains(edge.a + bisector * JUST_INSIDE);
            if is_convex {
                corners.push(edge.a);
            }
            let is_due = points
                .last()
                .is_none_or(|last: &Point| last.distance(edge.a) > spacing / 2.0);
            points.extend(points_along(edge, spacing).skip(usize::from(!is_convex && !is_due)));
        }
    }
    (points, corners)
}

fn art_core(sprite: &Sprite, body: &Body, centroid: Point) -> Circle {
    let Circle { center, radius } = match &sprite.art_hull {
        Some(hull) => {
            Body::new(&Collider::Hull {
                points: hull.clone(),
            })
            .inner[0]
        }
        None => body.inner[0],
    };
    Circle {
        center: center - centroid,
        radius,
    }
}

fn art_points(sprite: &Sprite) -> Vec<Point> {
    let Some(hull) = &sprite.art_hull else {
        return Vec::new();
    };
    let bounds = sprite.solid_bounds();
    let spacing = CLOSEST_SPACING * bounds.size().length();
    let along_edges = ring_edges(hull).flat_map(|edge| points_along(edge, spacing));
    along_edges.chain([bounds.center()]).collect()
}

/// From the edge's start, at most `spacing` apart, short of its end.
fn points_along(edge: Segment, spacing: f64) -> impl Iterator<Item = Point> {
    let parts = (edge.a.distance(edge.b) / spacing).ceil();
    (0..parts as u32).map(move |part| edge.a + (edge.b - edge.a) * (f64::from(part) / parts))
}

/// The centre of the area of the convex hull.
fn centroid(body: &Body) -> Point {
    let mut moment = Point::ZERO;
    let mut area = 0.0;
    for edge in ring_edges(&body.hull) {
        let (a, b) = (edge.a - body.outer.center, edge.b - body.outer.center);
        moment = moment + (a + b) * a.cross(b);
        area += a.cross(b);
    }
    if area > 0.0 {
        body.outer.center + moment / (3.0 * area)
    } else {
        body.outer.center
    }
}

/// The root mean square, along the edges, of how far a turn moves them across themselves.
fn lever(edges: &[Segment]) -> f64 {
    let mut sum = 0.0;
    let mut perimeter = f64::MIN_POSITIVE;
    for edge in edges {
        let along = (edge.b - edge.a).unit();
        let (first, last) = (edge.a.dot(along), edge.b.dot(along));
        sum += (last * last * last - first * first * first) / 3.0;
        perimeter += last - first;
    }
    (sum / perimeter).sqrt()
}

fn circles(points: &[Point], origin: Point, radius: f64) -> Vec<Circle> {
    points
        .iter()
        .map(|&point| Circle {
            center: point - origin,
            radius,
        })
        .collect()
}

/// How far the circles reach from the origin.
fn reach(circles: &[Circle]) -> f64 {
    circles
        .iter()
        .map(|circle| circle.center.length() + circle.radius)
        .fold(0.0, f64::max)
}

fn circle_around(points: &[Point]) -> Circle {
    let center = Rect::enclosing(points.iter().copied()).center();
    Circle {
        center,
        radius: reach(&circles(points, center, 0.0)),
    }
}
