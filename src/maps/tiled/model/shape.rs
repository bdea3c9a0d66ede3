//! The geometry of an object, or of a tile's collision shape.

use std::sync::Arc;

use super::Projection;
use crate::error::Result;
use crate::geometry::Point;
use crate::maps::tiled::document::{Node, number};

#[derive(Clone, Debug, Default)]
pub struct Shape {
    /// The top left of its box or the anchor of a tile, which it turns about.
    pub at: Point,
    /// Zero if it is left out.
    pub size: Point,
    /// In degrees, clockwise.
    pub rotation: f64,
    pub form: Form,
    /// What its position and size are measured along.
    pub projection: Projection,
}

#[derive(Clone, Debug, Default)]
pub enum Form {
    /// Of no size, it is a point.
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    Polygon(Arc<[Point]>),
    Polyline(Arc<[Point]>),
    Text,
    Tile,
}

impl Shape {
    /// What the node leaves out, other than its position, comes from `template`.
    pub fn read(node: &Node, template: &Self) -> Result<Self> {
        Ok(Self {
            at: node.point("x", "y", Point::ZERO)?,
            size: node.point("width", "height", template.size)?,
            rotation: node.number("rotation")?.unwrap_or(template.rotation),
            form: form(node)?.unwrap_or_else(|| template.form.clone()),
            projection: Projection::Flat,
        })
    }

    pub fn on_screen(&self) -> Point {
        self.projection.apply(self.at)
    }
}

/// The form that a child of the object gives it.
fn form(object: &Node) -> Result<Option<Form>> {
    for child in &object.children {
        let form = match &*child.tag {
            "ellipse" => Form::Ellipse,
            "capsule" => Form::Capsule,
            "text" => Form::Text,
            "polygon" => Form::Polygon(points(child)?),
            "polyline" => Form::Polyline(points(child)?),
            _ => continue,
        };
        return Ok(Some(form));
    }
    Ok(None)
}

fn points(node: &Node) -> Result<Arc<[Point]>> {
    let points = node.parsed("points", "pairs of x and y", |text| {
        text.split_whitespace().map(point).collect()
    })?;
    Ok(points.unwrap_or_default())
}

fn point(pair: &str) -> Option<Point> {
    let (x, y) = pair.split_once(',')?;
    Some(Point::new(number(x)?, number(y)?))
}
