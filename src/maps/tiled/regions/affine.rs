//! Where Tiled draws things: objects and tiles as shapes on the canvas.

use crate::geometry::{Collider, Point, Rect};
use crate::maps::shapes::Affine;
use crate::maps::tiled::model::{Form, Gid, Part, Projection, Shape, TileRef, Tileset};

impl Affine {
    /// Takes the shape's own coordinates to those of its surroundings.
    fn of_shape(shape: &Shape, surroundings: Self) -> Self {
        let own = Self::turn(shape.on_screen(), shape.rotation);
        // A picture stays upright on an isometric map.
        let slant = match shape.form {
            Form::Tile => Projection::Flat,
            _ => shape.projection,
        };
        Self::of(|point| surroundings.apply(own.apply(slant.apply_to_offset(point))))
    }

    /// Takes the pixels of a tile object's picture, of the size `natural`, to its surroundings.
    pub fn of_tile_object(
        shape: &Shape,
        tile: &TileRef,
        natural: Point,
        surroundings: Self,
    ) -> Self {
        let mut size = shape.size;
        if size.x == 0.0 {
            size.x = natural.x;
        }
        if size.y == 0.0 {
            size.y = natural.y;
        }
        let corner = (Point::new(0.0, 1.0) - tile.tileset.anchor).times(size);
        let picture = Self::of_tile(&tile.tileset, tile.gid, natural, size, corner);
        let frame = Self::of_shape(shape, surroundings);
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
        let half_diagonal = transposed(size, gid).times(Point::new(0.5, -0.5));
        let center = corner + half_diagonal + tileset.offset.times(scale);
        Self::of(|point| {
            center + transposed((point - natural * 0.5).times(scale), gid).times(mirror(gid))
        })
    }

    /// As [`Affine::of_tile`], on a hexagonal map.
    pub fn of_hexagonal_tile(
        tileset: &Tileset,
        gid: Gid,
        natural: Point,
        size: Point,
        corner: Point,
    ) -> Self {
        let upright = Self::of_tile(tileset, Gid::default(), natural, size, corner);
        let center = upright.apply(natural * 0.5);
        let flips = Self::of_flips(gid, true);
        Self::of(|point| center + flips.apply(upright.apply(point) - center))
    }

    /// What a gid does to a tile about its centre. On a hexagonal map it turns it by sixths, and
    /// never transposes it.
    pub fn of_flips(gid: Gid, is_hexagonal: bool) -> Self {
        if is_hexagonal {
            let turn = Self::turn(Point::ZERO, gid.hexagonal_turn());
            Self::of(|point| turn.apply(point.times(mirror(gid))))
        } else {
            Self::of(|point| transposed(point, gid).times(mirror(gid)))
        }
    }

    /// The part of a tile of this size that a terrain covers.
    pub fn part(&self, part: Part, size: Point) -> Collider {
        let corners = part.corners(size);
        match part {
            Part::Edge(_) => self.rings(&[corners]),
            _ => self.rect(Rect::enclosing(corners)),
        }
    }

    /// What a shape covers; nothing for text or a tile.
    pub fn shape(&self, shape: &Shape) -> Vec<Collider> {
        let frame = Self::of_shape(shape, *self);
        let size = shape.size;
        let center = size * 0.5;
        let half = size.map(f64::abs) * 0.5;
        match &shape.form {
            Form::Text | Form::Tile => Vec::new(),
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
}

fn mirror(gid: Gid) -> Point {
    [gid.flip_x(), gid.flip_y()]
        .map(|flip| if flip { -1.0 } else { 1.0 })
        .into()
}

/// `point` with its axes swapped, if the gid says so.
fn transposed(point: Point, gid: Gid) -> Point {
    if gid.is_transposed() {
        Point::new(point.y, point.x)
    } else {
        point
    }
}
