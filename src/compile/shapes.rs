//! The shapes of a scene's obstacles and zones.

use std::path::Path;

use crate::assets::{read_image, trace_region};
use crate::error::Result;
use crate::files::Reads;
use crate::geometry::{Collider, Point, Rect, merge, rounded};
use crate::spec::{AreaImage, AreaSpec, Spanned};

/// A sum is rounded to six decimals, so that a layout shows 0.3 and not 0.30000000000000004.
const SUM_PRECISION: f64 = 1e6;
/// Traced corners are rounded to three, which keeps long outlines short in a layout.
const TRACE_PRECISION: f64 = 1e3;

/// All the shapes of one obstacle or zone.
pub fn of_area(area: &Spanned<AreaSpec>, canvas: Rect, reads: &Reads) -> Result<Vec<Collider>> {
    let spec = &area.value;
    if !spec.has_shape() {
        return Err(area.error("this needs a shape: one of circle, rect, polygon, path, image"));
    }
    let mut shapes = Vec::new();
    for circle in spec.circle.values() {
        shapes.push(Collider::Circle {
            center: circle.center,
            radius: circle.radius,
        });
    }
    for rect in spec.rect.values() {
        shapes.push(Collider::Box {
            min: rect.corner,
            max: (rect.corner + rect.size).map(|sum| rounded(sum, SUM_PRECISION)),
        });
    }
    for corners in spec.polygon.items() {
        let rings = vec![corners.value.clone()];
        let polygon = Collider::Outline { rings };
        if merge(std::slice::from_ref(&polygon), &[Point::ZERO]).is_empty() {
            return Err(corners.error("these points enclose nothing"));
        }
        shapes.push(polygon);
    }
    for path in spec.path.values() {
        shapes.extend(path.points.windows(2).map(|ends| Collider::Capsule {
            a: ends[0],
            b: ends[1],
            radius: path.width / 2.0,
        }));
    }
    for image in spec.image.values() {
        let path = image.file.path(reads);
        let shape = traced(&path, |size| bounds(image, size, canvas), reads);
        if let Some(shape) = shape.map_err(|error| image.file.blame(error))? {
            shapes.push(shape);
        }
    }
    Ok(shapes)
}

/// Where an image of `own_size` lies.
fn bounds(image: &AreaImage, own_size: Point, canvas: Rect) -> Rect {
    let Some(corner) = image.corner else {
        return canvas;
    };
    let width = image.width.unwrap_or(own_size.x);
    let height = image.height.unwrap_or(own_size.y);
    Rect::new(corner, corner + Point::new(width, height))
}

/// The region that an image shows, stretched over the rectangle that `bounds` picks for its size.
/// None if it is empty.
pub fn traced(
    path: &Path,
    bounds: impl FnOnce(Point) -> Rect,
    reads: &Reads,
) -> Result<Option<Collider>> {
    let image = read_image(path, reads)?;
    let own_size = Point::new(image.width().into(), image.height().into());
    let target = bounds(own_size);
    let mut rings = trace_region(&image);
    for point in rings.iter_mut().flatten() {
        let offset = Point::new(
            point.x * target.size().x / own_size.x,
            point.y * target.size().y / own_size.y,
        );
        *point = (target.min + offset).map(|value| rounded(value, TRACE_PRECISION));
    }
    Ok((!rings.is_empty()).then_some(Collider::Outline { rings }))
}
