//! How a sprite's image is laid on the canvas.

use super::{Point, Rect, Segment};

/// Where and how one sprite stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// Where the sprite's pivot lands.
    pub at: Point,
    /// Degrees, clockwise on screen.
    pub rotation: f64,
    pub scale: f64,
    pub flip_x: bool,
    pub flip_y: bool,
}

impl Pose {
    /// Upright at `at`, in its own size.
    pub fn at(at: Point) -> Self {
        Self {
            at,
            rotation: 0.0,
            scale: 1.0,
            flip_x: false,
            flip_y: false,
        }
    }

    /// Whether it has the same place and turn.
    pub fn stands_as(&self, other: &Self) -> bool {
        self.at == other.at && self.rotation == other.rotation
    }

    /// The scale along each axis of the image; negative where it is flipped.
    #[inline]
    pub fn signed_scale(&self) -> Point {
        Point::new(
            if self.flip_x { -self.scale } else { self.scale },
            if self.flip_y { -self.scale } else { self.scale },
        )
    }

    /// Takes a point `p` of the image to `at + rotate(scale * flip(p - pivot))`.
    pub fn transform(&self, pivot: Point) -> Transform {
        self.transform_turned(pivot, direction(self.rotation))
    }

    /// [`Pose::transform`] for a caller that already has the [`direction`] of the rotation.
    pub fn transform_turned(&self, pivot: Point, turn: Point) -> Transform {
        let scale = self.signed_scale();
        let x_axis = turn * scale.x;
        let y_axis = turn.perpendicular() * scale.y;
        Transform {
            x_axis,
            y_axis,
            origin: self.at - (x_axis * pivot.x + y_axis * pivot.y),
            scale: self.scale,
        }
    }
}

/// The unit vector at this angle, exact at right angles so that pixels and edges stay aligned.
pub fn direction(degrees: f64) -> Point {
    // Adding a half and truncating rounds without a call to the maths library.
    let quarter_turns = (degrees / 90.0 + 0.5f64.copysign(degrees)) as i64;
    let rest = degrees - quarter_turns as f64 * 90.0;
    let (sin, cos) = if rest == 0.0 {
        (0.0, 1.0)
    } else {
        libm::sincos(rest.to_radians())
    };
    match quarter_turns.rem_euclid(4) {
        0 => Point::new(cos, sin),
        1 => Point::new(-sin, cos),
        2 => Point::new(-cos, -sin),
        _ => Point::new(sin, -cos),
    }
}

/// The rotation, from -180 to 180 degrees, that makes a sprite's up point along `up`.
pub fn rotation_towards(up: Point) -> f64 {
    libm::atan2(up.x + 0.0, -up.y).to_degrees()
}

/// A flip, an even scale, a turn and a move: circles stay circles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub x_axis: Point,
    pub y_axis: Point,
    pub origin: Point,
    /// The length of either axis.
    pub scale: f64,
}

impl Transform {
    pub const IDENTITY: Self = Self {
        x_axis: Point::new(1.0, 0.0),
        y_axis: Point::new(0.0, 1.0),
        origin: Point::ZERO,
        scale: 1.0,
    };

    pub fn apply(&self, point: Point) -> Point {
        self.apply_to_offset(point) + self.origin
    }

    pub fn apply_to_offset(&self, offset: Point) -> Point {
        self.x_axis * offset.x + self.y_axis * offset.y
    }

    #[inline]
    pub fn apply_to_segment(&self, segment: Segment) -> Segment {
        Segment::new(self.apply(segment.a), self.apply(segment.b))
    }

    /// The upright bounds of the transformed `rect`.
    pub fn apply_to_rect(&self, rect: Rect) -> Rect {
        let center = self.apply(rect.center());
        let half = rect.size() * 0.5;
        let reach = self.x_axis.map(f64::abs) * half.x + self.y_axis.map(f64::abs) * half.y;
        Rect::new(center - reach, center + reach)
    }

    pub fn shifted(self, by: Point) -> Self {
        Self {
            origin: self.origin + by,
            ..self
        }
    }

    /// This transform, followed by a turn about the origin by the angle of the unit vector `turn`.
    pub fn turned(self, turn: Point) -> Self {
        Self {
            x_axis: self.x_axis.turned(turn),
            y_axis: self.y_axis.turned(turn),
            origin: self.origin.turned(turn),
            scale: self.scale,
        }
    }

    /// This transform, after scaling about the origin by `factor`.
    pub fn prescaled(self, factor: f64) -> Self {
        Self {
            x_axis: self.x_axis * factor,
            y_axis: self.y_axis * factor,
            origin: self.origin,
            scale: self.scale * factor,
        }
    }

    /// The point that is taken to `point`.
    pub fn undo(&self, point: Point) -> Point {
        self.undo_offset(point - self.origin)
    }

    fn undo_offset(&self, offset: Point) -> Point {
        Point::new(offset.dot(self.x_axis), offset.dot(self.y_axis))
            * (1.0 / (self.scale * self.scale))
    }

    /// This transform, followed by undoing `frame`.
    pub fn seen_from(&self, frame: &Self) -> Self {
        Self {
            x_axis: frame.undo_offset(self.x_axis),
            y_axis: frame.undo_offset(self.y_axis),
            origin: frame.undo(self.origin),
            scale: self.scale / frame.scale,
        }
    }

    pub fn inverse(&self) -> Self {
        Self::IDENTITY.seen_from(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pose_flips_then_scales_then_turns_clockwise_about_the_pivot() {
        let pose = Pose {
            rotation: 90.0,
            scale: 2.0,
            flip_x: true,
            ..Pose::at(Point::new(100.0, 50.0))
        };
        let transform = pose.transform(Point::new(4.0, 4.0));
        assert_eq!(
            transform.apply(Point::new(7.0, 5.0)),
            Point::new(98.0, 44.0)
        );
        assert_eq!(
            transform.inverse().apply(Point::new(98.0, 44.0)),
            Point::new(7.0, 5.0)
        );
    }
}
