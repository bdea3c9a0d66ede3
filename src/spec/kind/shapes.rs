//! The shapes of obstacles and zones.

use serde_json::{Value as Json, json};

use super::numbers::{COORDINATE, Pixels};
use super::protocol::{Kind, table_schema};
use super::words::{File, Region};
use crate::error::Result;
use crate::geometry::Point;
use crate::limits;
use crate::spec::origin::Origin;
use crate::spec::raw::{Table, Value};
use crate::spec::values::{AreaImage, Circle, Rectangle, Stroke, Waypoint};

/// A radius, a width or a height.
const EXTENT: Pixels = Pixels(0.001..=limits::LENGTH);

/// The keys `x` and `y` of a table.
fn position(table: &Table) -> Result<Point> {
    let x = COORDINATE.required(table, "x")?;
    let y = COORDINATE.required(table, "y")?;
    Ok(Point::new(x, y))
}

/// `[X, Y]` or `{ x = X, y = Y }`.
fn point(raw: &Value) -> Result<Point> {
    if raw.as_table().is_some() {
        return position(raw.table(&["x", "y"])?);
    }
    match COORDINATE.parse_pair(raw, &[","])? {
        Some(pair) => Ok(Point::from(pair)),
        None => Err(raw.error("expected a point, such as [10, 20]")),
    }
}

/// The schema of a table that needs each of these keys, with a number.
fn numbers_schema(keys: &[&str]) -> Json {
    let properties = keys.iter().map(|key| (*key, COORDINATE.schema()));
    table_schema(keys, properties.collect())
}

/// A list of at least this many points.
struct Points(usize);

impl Points {
    fn check_length(&self, length: usize, origin: &Origin) -> Result<()> {
        let least = self.0;
        if length < least {
            return Err(origin.error(format!(
                "expected a list of {least} or more points, such as [[0, 0], [90, 20], [40, 70]]"
            )));
        }
        Ok(())
    }
}

impl Kind for Points {
    type Value = Vec<Point>;

    fn parse(&self, raw: &Value) -> Result<Vec<Point>> {
        self.check_length(raw.list().len(), &raw.origin)?;
        raw.list().iter().map(point).collect()
    }

    fn check(&self, points: Vec<Point>, origin: &Origin) -> Result<Vec<Point>> {
        self.check_length(points.len(), origin)?;
        points
            .into_iter()
            .map(|point| COORDINATE.check_point(point, origin))
            .collect()
    }

    fn schema(&self) -> Json {
        let point =
            json!({"type": "array", "items": COORDINATE.schema(), "minItems": 2, "maxItems": 2});
        json!({"type": "array", "items": point})
    }
}

pub struct CircleKind;

const CIRCLE_KEYS: [&str; 3] = ["x", "y", "radius"];

impl Kind for CircleKind {
    type Value = Circle;

    fn parse(&self, raw: &Value) -> Result<Circle> {
        let table = raw.table(&CIRCLE_KEYS)?;
        Ok(Circle {
            center: position(table)?,
            radius: EXTENT.required(table, "radius")?,
        })
    }

    fn check(&self, circle: Circle, origin: &Origin) -> Result<Circle> {
        Ok(Circle {
            center: COORDINATE.check_point(circle.center, origin)?,
            radius: EXTENT.check(circle.radius, origin)?,
        })
    }

    fn schema(&self) -> Json {
        numbers_schema(&CIRCLE_KEYS)
    }
}

pub struct RectangleKind;

const RECTANGLE_KEYS: [&str; 4] = ["x", "y", "width", "height"];

impl Kind for RectangleKind {
    type Value = Rectangle;

    fn parse(&self, raw: &Value) -> Result<Rectangle> {
        let table = raw.table(&RECTANGLE_KEYS)?;
        let corner = position(table)?;
        let width = EXTENT.required(table, "width")?;
        let height = EXTENT.required(table, "height")?;
        let size = Point::new(width, height);
        Ok(Rectangle { corner, size })
    }

    fn check(&self, rectangle: Rectangle, origin: &Origin) -> Result<Rectangle> {
        Ok(Rectangle {
            corner: COORDINATE.check_point(rectangle.corner, origin)?,
            size: EXTENT.check_point(rectangle.size, origin)?,
        })
    }

    fn schema(&self) -> Json {
        numbers_schema(&RECTANGLE_KEYS)
    }
}

/// A list of corners, or a table that has them as `points`.
pub struct PolygonKind;

const CORNERS: Points = Points(3);

impl Kind for PolygonKind {
    type Value = Vec<Point>;

    /// A polygon is a list itself, so a table of a scene has only one.
    fn split<'v>(&self, raw: &'v Value) -> Result<Vec<&'v Value>> {
        Ok(vec![raw])
    }

    fn parse(&self, raw: &Value) -> Result<Vec<Point>> {
        if raw.as_table().is_some() {
            CORNERS.required(raw.table(&["points"])?, "points")
        } else {
            CORNERS.parse(raw)
        }
    }

    fn check(&self, corners: Vec<Point>, origin: &Origin) -> Result<Vec<Point>> {
        CORNERS.check(corners, origin)
    }

    fn schema(&self) -> Json {
        let points = CORNERS.schema();
        json!({"anyOf": [points, table_schema(&["points"], json!({"points": points}))]})
    }

    fn repeated_schema(&self) -> Json {
        self.schema()
    }
}

pub struct StrokeKind;

const CENTRE_LINE: Points = Points(2);

impl Kind for StrokeKind {
    type Value = Stroke;

    fn parse(&self, raw: &Value) -> Result<Stroke> {
        let table = raw.table(&["points", "width"])?;
        Ok(Stroke {
            points: CENTRE_LINE.required(table, "points")?,
            width: EXTENT.required(table, "width")?,
        })
    }

    fn check(&self, stroke: Stroke, origin: &Origin) -> Result<Stroke> {
        Ok(Stroke {
            points: CENTRE_LINE.check(stroke.points, origin)?,
            width: EXTENT.check(stroke.width, origin)?,
        })
    }

    fn schema(&self) -> Json {
        let properties = json!({"points": CENTRE_LINE.schema(), "width": COORDINATE.schema()});
        table_schema(&["points", "width"], properties)
    }
}

/// An image's name, which stretches it over the canvas, or a table that also says where it lies.
pub struct AreaImageKind;

impl Kind for AreaImageKind {
    type Value = AreaImage;

    fn parse(&self, raw: &Value) -> Result<AreaImage> {
        if raw.as_table().is_none() {
            return Ok(AreaImage {
                file: File.read(raw)?,
                corner: None,
                width: None,
                height: None,
            });
        }
        let table = raw.table(&["file", "x", "y", "width", "height"])?;
        Ok(AreaImage {
            file: File.read(table.require("file")?)?,
            corner: Some(position(table)?),
            width: EXTENT.optional(table, "width")?,
            height: EXTENT.optional(table, "height")?,
        })
    }

    fn check(&self, image: AreaImage, origin: &Origin) -> Result<AreaImage> {
        let corner = image.corner.map(|at| COORDINATE.check_point(at, origin));
        Ok(AreaImage {
            file: File.checked(image.file)?,
            corner: corner.transpose()?,
            width: EXTENT.check_optional(image.width, origin)?,
            height: EXTENT.check_optional(image.height, origin)?,
        })
    }

    fn schema(&self) -> Json {
        let file = File.schema();
        let number = COORDINATE.schema();
        let placed =
            json!({"file": file, "x": number, "y": number, "width": number, "height": number});
        json!({"anyOf": [file, table_schema(&["file", "x", "y"], placed)]})
    }
}

/// A name, or a point.
pub struct WaypointKind;

impl Kind for WaypointKind {
    type Value = Waypoint;

    fn parse(&self, raw: &Value) -> Result<Waypoint> {
        match raw.text() {
            Ok(name) => Ok(name.into()),
            Err(_) => point(raw).map(Waypoint::Point),
        }
    }

    fn check(&self, waypoint: Waypoint, origin: &Origin) -> Result<Waypoint> {
        match waypoint {
            Waypoint::Named(name) => Region.check(name, origin).map(Waypoint::Named),
            Waypoint::Point(at) => COORDINATE.check_point(at, origin).map(Waypoint::Point),
        }
    }

    fn schema(&self) -> Json {
        json!({"type": ["string", "array", "object"]})
    }
}
