//! The options of an obstacle or a zone.

use super::declare::options;
use super::kind::{
    AreaImageKind, CircleKind, ExpectationKind, Name, PolygonKind, RectangleKind, StrokeKind,
};
use super::origin::Origin;
use super::raw::Table;
use super::setting::Takes::NoFlag;
use super::setting::{Group, Setting};
use super::slot::{Repeated, Single};
use super::values::{AreaImage, Circle, Expectation, Rectangle, Stroke};
use crate::error::Result;
use crate::geometry::Point;

/// An obstacle or a zone of a [`SceneBuilder`](crate::SceneBuilder): the union of its shapes.
/// Each call adds a shape, and it needs at least one.
#[derive(Clone, Debug)]
pub struct Area {
    pub(super) spec: AreaSpec,
}

impl Area {
    /// An area with no shape yet. Layers refer to it by `name`.
    pub fn new(name: impl Into<String>) -> Self {
        let spec = AreaSpec::default();
        Self { spec }.name(name)
    }

    pub(super) fn origin(&self, key: &str) -> Origin {
        match self.spec.name.get() {
            Some(name) => Origin::builder(key, &name.value),
            None => Origin::flag(key),
        }
    }
}

options! {
    /// One `[[obstacle]]` or `[[zone]]`.
    pub struct AreaSpec in Area(spec);

    Area {
        /// What layers and the outputs call it. Those of one name are one area
        name: Single<String> = Name,
            key "name", flag NoFlag,
            fn(name: impl Into<String>);

        /// For a zone: how many sprites should touch it
        expect: Repeated<Expectation> = ExpectationKind,
            key "expect", flag NoFlag,
            fn(expectation: Expectation);

        /// A circle, by its centre and radius
        circle: Repeated<Circle> = CircleKind,
            key "circle", flag NoFlag,
            fn(x: impl Into<f64>, y: impl Into<f64>, radius: impl Into<f64>)
                => Circle { center: point(x, y), radius: radius.into() };

        /// A rectangle, by its top-left corner and size
        rect: Repeated<Rectangle> = RectangleKind,
            key "rect", flag NoFlag,
            fn(x: impl Into<f64>, y: impl Into<f64>, width: impl Into<f64>, height: impl Into<f64>)
                => Rectangle { corner: point(x, y), size: point(width, height) };

        /// A polygon, by three or more corners
        polygon: Repeated<Vec<Point>> = PolygonKind,
            key "polygon", flag NoFlag,
            fn(corners: impl IntoIterator<Item = impl Into<Point>>)
                => corners.into_iter().map(Into::into).collect();

        /// A line through two or more points, with a width and round ends
        path: Repeated<Stroke> = StrokeKind,
            key "path", flag NoFlag,
            fn(points: impl IntoIterator<Item = impl Into<Point>>, width: impl Into<f64>)
                => Stroke {
                    points: points.into_iter().map(Into::into).collect(),
                    width: width.into(),
                };

        /// The shape that an image shows
        image: Repeated<AreaImage> = AreaImageKind,
            key "image", flag NoFlag,
            fn(image: impl Into<AreaImage>);
    }
}

impl AreaSpec {
    pub fn has_shape(&self) -> bool {
        self.circle.is_given()
            || self.rect.is_given()
            || self.polygon.is_given()
            || self.path.is_given()
            || self.image.is_given()
    }
}

fn point(x: impl Into<f64>, y: impl Into<f64>) -> Point {
    Point::new(x.into(), y.into())
}
