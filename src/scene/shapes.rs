//! The shapes of a scene's obstacles and zones.

use std::path::Path;

use super::Table;
use super::value::{Data, Value};
use crate::assets::{read_image, trace_region};
use crate::error::Result;
use crate::files::Reads;
use crate::geometry::{Collider, Point, Rect, Ring, rounded};
use crate::limits;

pub const KINDS: [&str; 5] = ["circle", "rect", "polygon", "path", "image"];

/// All the shapes of one `[[obstacle]]` or `[[zone]]`.
pub fn read(table: &Table, canvas: Rect, reads: &Reads) -> Result<Vec<Collider>> {
    if table.key_among(&KINDS).is_none() {
        return Err(table.error(format!("this needs a shape: one of {}", KINDS.join(", "))));
    }
    let mut shapes = Vec::new();
    for value in table.list("circle") {
        let circle = value.table(&["x", "y", "radius"])?;
        shapes.push(Collider::Circle {
            center: circle.point()?,
            radius: size(circle.need("radius")?)?,
        });
    }
    for value in table.list("rect") {
        let rect = value.table(&["x", "y", "width", "height"])?;
        let (min, size) = (
            rect.point()?,
            Point::new(size(rect.need("width")?)?, size(rect.need("height")?)?),
        );
        shapes.push(Collider::Box {
            min,
            max: (min + size).map(|value| rounded(value, 1e6)),
        });
    }
    if let Some(value) = table.get("polygon") {
        let list = if let Data::Table(_) = value.data {
            value.table(&["points"])?.need("points")?
        } else {
            value
        };
        let polygon = Collider::Outline {
            rings: vec![points(list, 3)?],
        };
        if crate::geometry::merge(std::slice::from_ref(&polygon), &[Point::ZERO]).is_empty() {
            return Err(value.error("these points enclose nothing"));
        }
        shapes.push(polygon);
    }
    for value in table.list("path") {
        let path = value.table(&["points", "width"])?;
        let (points, radius) = (
            points(path.need("points")?, 2)?,
            size(path.need("width")?)? / 2.0,
        );
        shapes.extend(points.windows(2).map(|ends| Collider::Capsule {
            a: ends[0],
            b: ends[1],
            radius,
        }));
    }
    for value in table.list("image") {
        shapes.extend(placed_image(value, canvas, reads)?);
    }
    Ok(shapes)
}

fn size(value: &Value) -> Result<f64> {
    value.number(0.001..=limits::LENGTH)
}

fn points(list: &Value, least: usize) -> Result<Ring> {
    if list.list().len() < least {
        return Err(list.error(format!(
            "expected a list of {least} or more points, such as [[0, 0], [90, 20], [40, 70]]"
        )));
    }
    list.list().iter().map(Value::point).collect()
}

/// An image's name, which stretches it over the canvas, or a table that also says where it lies.
fn placed_image(value: &Value, canvas: Rect, reads: &Reads) -> Result<Option<Collider>> {
    if !matches!(value.data, Data::Table(_)) {
        return traced(&value.path()?, |_| canvas, reads).map_err(|error| value.blame(error));
    }
    let image = value.table(&["file", "x", "y", "width", "height"])?;
    let (file, min) = (image.need("file")?, image.point()?);
    let (width, height) = (image.read("width", size)?, image.read("height", size)?);
    let place = |own: Point| {
        Rect::new(
            min,
            min + Point::new(width.unwrap_or(own.x), height.unwrap_or(own.y)),
        )
    };
    traced(&file.path()?, place, reads).map_err(|error| file.blame(error))
}

/// The region that an image shows, stretched over the rectangle that `place` picks for its size. None if it is empty.
pub fn traced(
    path: &Path,
    place: impl FnOnce(Point) -> Rect,
    reads: &Reads,
) -> Result<Option<Collider>> {
    let image = read_image(path, reads)?;
    let own = Point::new(image.width().into(), image.height().into());
    let (target, mut rings) = (place(own), trace_region(&image));
    for point in rings.iter_mut().flatten() {
        let offset = Point::new(
            point.x * target.size().x / own.x,
            point.y * target.size().y / own.y,
        );
        *point = (target.min + offset).map(|value| rounded(value, 1e3));
    }
    Ok((!rings.is_empty()).then_some(Collider::Outline { rings }))
}
