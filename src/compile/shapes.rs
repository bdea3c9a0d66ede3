//! The shapes of a scene's obstacles and zones.

use crate::assets::{Stencil, StencilImage};
use crate::error::Result;
use crate::files::Reads;
use crate::geometry::{Collider, Point, Rect, bytes_to_merge, merge, rounded};
use crate::limits;
use crate::spec::{AreaImage, AreaSpec, Spanned};

/// A sum is rounded to six decimals, so that a layout shows 0.3 and not 0.30000000000000004.
const SUM_PRECISION: f64 = 1e6;
/// Traced corners are rounded to three, which keeps long outlines short in a layout.
const TRACE_PRECISION: f64 = 1e3;

/// All the shapes of one obstacle or zone.
pub fn of_area(
    area: &Spanned<AreaSpec>,
    canvas: Rect,
    reads: &Reads,
    warnings: &mut Vec<String>,
) -> Result<Vec<Collider>> {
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
        let alone = std::slice::from_ref(&polygon);
        limits::check_memory(
            bytes_to_merge(alone, &[Point::ZERO]),
            "untangling this polygon",
        )
        .map_err(|error| corners.blame(error))?;
        if merge(alone, &[Point::ZERO]).is_empty() {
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
        let shape = of_image(image, canvas, reads, warnings);
        if let Some(shape) = shape.map_err(|error| image.file.blame(error))? {
            shapes.push(shape);
        }
    }
    Ok(shapes)
}

fn of_image(
    image: &AreaImage,
    canvas: Rect,
    reads: &Reads,
    warnings: &mut Vec<String>,
) -> Result<Option<Collider>> {
    let stencil = Stencil::parse(&image.file.path(reads), reads)?;
    let Some(corner) = image.corner else {
        return over_canvas(&stencil, canvas, reads, warnings);
    };
    let pixels = stencil.read(reads)?;
    let width = image.width.unwrap_or(pixels.size().x);
    let height = image.height.unwrap_or(pixels.size().y);
    let target = Rect::new(corner, corner + Point::new(width, height));
    Ok(traced(&pixels, target, warnings))
}

/// The region that an image shows, stretched over the canvas. None if it is empty.
pub fn over_canvas(
    stencil: &Stencil,
    canvas: Rect,
    reads: &Reads,
    warnings: &mut Vec<String>,
) -> Result<Option<Collider>> {
    let image = stencil.read(reads)?;
    image.check_proportions(canvas.size(), warnings);
    Ok(traced(&image, canvas, warnings))
}

fn traced(image: &StencilImage, target: Rect, warnings: &mut Vec<String>) -> Option<Collider> {
    let own_size = image.size();
    let mut rings = image.outline(warnings);
    for point in rings.iter_mut().flatten() {
        let offset = Point::new(
            point.x * target.size().x / own_size.x,
            point.y * target.size().y / own_size.y,
        );
        *point = (target.min + offset).map(|value| rounded(value, TRACE_PRECISION));
    }
    (!rings.is_empty()).then_some(Collider::Outline { rings })
}
