//! Where Tiled draws things: objects and tiles as shapes on the canvas.

use std::f64::consts::PI;

use super::cells::Gid;
use super::object::{Form, Object};
use super::tileset::{Part, Tileset};
use crate::geometry::{
    BoxTree, Collider, Point, Rect, Ring, Segment, direction, islands, ring_edges, rounded,
};

/// Points and lines are a pixel thick, so that they can be overlapped.
const HAIR: f64 = 0.5;
/// How far inside an ellipse its chords may run, in pixels.
const SAG: f64 = 0.05;

/// A move, turn, mirror and stretch. Unlike a sprite's transform, it may scale the axes unequally.
#[derive(Clone, Copy, Debug)]
pub struct Affine {
    pub origin: Point,
    pub x_axis: Point,
    pub y_axis: Point,
}

impl Affine {
    pub fn shift(by: Point) -> Self {
        Self::turn(by, 0.0)
    }

    fn turn(origin: Point, degrees: f64) -> Self {
        let x_axis = direction(degrees);
        Self {
            origin,
            x_axis,
            y_axis: x_axis.perpendicular(),
        }
    }

    fn of(function: impl Fn(Point) -> Point) -> Self {
        let origin = function(Point::ZERO);
        Self {
            origin,
            x_axis: function(Point::new(1.0, 0.0)) - origin,
            y_axis: function(Point::new(0.0, 1.0)) - origin,
        }
    }

    /// Takes the object's own coordinates to those of its surroundings.
    fn of_object(object: &Object, surroundings: Self) -> Self {
        let own = Self::turn(object.at, object.rotation);
        Self::of(|point| surroundings.apply(own.apply(point)))
    }

    /// Takes the pixels of a tile object's picture, of the size `natural`, to its surroundings.
    pub fn of_tile_object(
        object: &Object,
        tileset: &Tileset,
        gid: Gid,
        natural: Point,
        surroundings: Self,
    ) -> Self {
        let or_natural = |given: f64, natural| if given == 0.0 { natural } else { given };
        let size = Point::new(
            or_natural(object.size.x, natural.x),
            or_natural(object.size.y, natural.y),
        );
        let (frame, corner) = (
            Self::of_object(object, surroundings),
            Point::new(0.0, 1.0) - tileset.anchor,
        );
        let picture = Self::of_tile(tileset, gid, natural, size, corner.times(size));
        Self::of(|point| frame.apply(picture.apply(point)))
    }

    /// Takes the pixels of a tile's picture to a box of `size` with this bottom left corner.
    pub fn of_tile(
        tileset: &Tileset,
        gid: Gid,
        natural: Point,
        size: Point,
        corner: Point,
    ) -> Self {
        let mut scale = Point::new(size.x / natural.x.max(1.0), size.y / natural.y.max(1.0));
        if tileset.keeps_aspect {
            scale = Point::new(1.0, 1.0) * scale.x.min(scale.y);
        }
        let transposed = |point: Point| {
            if gid.is_transposed() {
                Point::new(point.y, point.x)
            } else {
                point
            }
        };
        let sign = |flip| if flip { -1.0 } else { 1.0 };
        let center =
            corner + transposed(size).times(Point::new(0.5, -0.5)) + tileset.offset.times(scale);
        let mirror = Point::new(sign(gid.flip_x()), sign(gid.flip_y()));
        Self::of(|point| center + transposed((point - natural * 0.5).times(scale)).times(mirror))
    }

    pub fn apply(&self, point: Point) -> Point {
        self.origin + self.x_axis * point.x + self.y_axis * point.y
    }

    /// [`Affine::apply`], to numbers that print short.
    fn place(&self, point: Point) -> Point {
        self.apply(point).map(|value| rounded(value, 1000.0))
    }

    pub fn rings(&self, rings: &[Ring]) -> Collider {
        Collider::Outline {
            rings: rings
                .iter()
                .map(|ring| ring.iter().map(|&p| self.place(p)).collect())
                .collect(),
        }
    }

    pub fn rect(&self, rect: Rect) -> Collider {
        let corners = rect.corners().map(|corner| self.place(corner));
        let bounds = Rect::enclosing(corners);
        if corners
            .iter()
            .all(|corner| bounds.corners().contains(corner))
        {
            Collider::Box {
                min: bounds.min,
                max: bounds.max,
            }
        } else {
            Collider::Outline {
                rings: vec![corners.into()],
            }
        }
    }

    /// The part of a tile of this size that a terrain covers.
    pub fn part(&self, part: Part, size: Point) -> Collider {
        let (corners, center) = (Rect::new(Point::ZERO, size).corners(), size * 0.5);
        match part {
            Part::Corner(index) => self.rect(Rect::enclosing([corners[index], center])),
            Part::Edge(index) => {
                self.rings(&[vec![corners[index], corners[(index + 1) % 4], center]])
            }
        }
    }

    /// The shapes of an object; none for text or a tile.
    pub fn object(&self, object: &Object) -> Vec<Collider> {
        let (frame, size) = (Self::of_object(object, *self), object.size);
        let (center, half) = (size * 0.5, size.map(f64::abs) * 0.5);
        match &object.form {
            Form::Text | Form::Tile(_) => Vec::new(),
            Form::Polygon(points) if points.len() > 2 => vec![frame.rings(&[points.to_vec()])],
            Form::Polygon(points) | Form::Polyline(points) => points
                .windows(2)
                .map(|pair| frame.line(pair[0], pair[1]))
                .collect(),
            _ if size.x == 0.0 || size.y == 0.0 => vec![frame.line(Point::ZERO, size)],
            Form::Rectangle => vec![frame.rect(Rect::new(Point::ZERO, size))],
            Form::Ellipse => vec![frame.round(center, Point::ZERO, half)],
            Form::Capsule => {
                let radii = Point::new(1.0, 1.0) * half.x.min(half.y);
                vec![frame.round(center, half - radii, radii)]
            }
        }
    }

    fn line(&self, a: Point, b: Point) -> Collider {
        capsule(self.place(a), self.place(b), HAIR)
    }

    /// An ellipse whose centre is drawn out to `reach` on either side, along one axis.
    fn round(&self, center: Point, reach: Point, radii: Point) -> Collider {
        let (across, down) = (self.x_axis * radii.x, self.y_axis * radii.y);
        let radius = across.length().max(down.length());
        if radius - across.length().min(down.length()) < 1e-6
            && across.unit().dot(down.unit()).abs() < 1e-9
        {
            return capsule(
                self.place(center - reach),
                self.place(center + reach),
                rounded(radius, 1000.0),
            );
        }
        let chords = (PI * (radius / (32.0 * SAG)).sqrt())
            .ceil()
            .clamp(2.0, 1024.0) as u32;
        let quarter = |index: u32| {
            let end =
                center + reach.times(direction(f64::from(index) * 90.0 + 45.0).map(f64::signum));
            let angle = move |step| 90.0 * (f64::from(index) + f64::from(step) / f64::from(chords));
            (0..=chords).map(move |step| end + radii.times(direction(angle(step))))
        };
        let mut ring: Ring = (0..4).flat_map(quarter).collect();
        ring.dedup();
        self.rings(&[ring])
    }
}

fn capsule(a: Point, b: Point, radius: f64) -> Collider {
    if a == b {
        Collider::Circle { center: a, radius }
    } else {
        Collider::Capsule { a, b, radius }
    }
}

/// Collects the shapes of one region.
#[derive(Default)]
pub struct Union {
    polygons: Vec<Collider>,
    /// Circles and capsules, which stay exact.
    round: Vec<Collider>,
    corners: usize,
}

impl Union {
    pub fn add(&mut self, shape: Collider) {
        // A picture may have no solid pixels.
        if shape.bounds().is_empty() {
            return;
        }
        if let Collider::Box { min, max } = shape {
            // Cells come row by row, and joining them here leaves far less to merge.
            for earlier in self.polygons.iter_mut().rev().take(4) {
                if let Collider::Box {
                    min: start,
                    max: end,
                } = earlier
                    && (start.y, end.y, end.x) == (min.y, max.y, min.x)
                {
                    *end = max;
                    return;
                }
            }
        }
        let corners: usize = shape.rings().iter().map(Vec::len).sum();
        self.corners += corners.max(4);
        if corners == 0 {
            &mut self.round
        } else {
            &mut self.polygons
        }
        .push(shape);
    }

    /// How much work the merge will be.
    pub fn corners(&self) -> usize {
        self.corners
    }

    /// Whether the polygons' edges cross more often than `limit`. A few thousand can do so millions of times.
    pub fn has_more_crossings_than(&self, limit: usize) -> bool {
        let rings = self.polygons.iter().flat_map(Collider::rings);
        let edges = rings
            .flat_map(|ring| ring_edges(&ring).collect::<Vec<_>>())
            .collect();
        let edges = BoxTree::new(edges, |edge: &Segment| edge.bounds());
        let mut met = 0;
        edges.items().iter().any(|edge| {
            edges.each(edge.bounds(), |other| {
                met += usize::from(edge.crosses(*other))
            });
            met > 2 * limit
        })
    }

    /// One shape for each island of the polygons, and then the round ones.
    pub fn finish(self) -> Vec<Collider> {
        let simplest = |rings: Vec<Ring>| {
            let bounds = Rect::enclosing(rings[0].iter().copied());
            let is_box = rings
                .iter()
                .flatten()
                .all(|point| bounds.corners().contains(point))
                && rings[0].len() == 4;
            if is_box {
                Collider::Box {
                    min: bounds.min,
                    max: bounds.max,
                }
            } else {
                Collider::Outline { rings }
            }
        };
        islands(&self.polygons)
            .into_iter()
            .map(simplest)
            .chain(self.round)
            .collect()
    }
}
