//! Objects: shapes and free-standing tiles.

use std::sync::Arc;

use super::cells::Gid;
use super::node::{Node, number};
use super::properties::Properties;
use super::tileset::Tileset;
use crate::error::Result;
use crate::geometry::Point;

#[derive(Clone, Debug, Default)]
pub struct Object {
    pub id: u32,
    pub name: Option<String>,
    pub class: Option<String>,
    pub properties: Properties,
    /// The top left of a shape or the anchor of a tile, which it turns about.
    pub at: Point,
    /// Zero if it is left out.
    pub size: Point,
    pub rotation: f64,
    pub form: Form,
    /// Gives the name, class and properties that the object itself leaves out.
    pub template: Option<Arc<Object>>,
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
    Tile(TileRef),
}

/// A tile of a tileset, with the flips of its gid.
#[derive(Clone, Debug)]
pub struct TileRef {
    pub tileset: Arc<Tileset>,
    pub id: u32,
    pub gid: Gid,
}

impl Object {
    /// `tile` is what the node's gid stands for, if it has one.
    pub fn read(node: &Node, tile: Option<TileRef>, template: Option<Arc<Self>>) -> Result<Self> {
        let blank = Self::default();
        let inherited = template.as_deref().unwrap_or(&blank);
        Ok(Self {
            id: node.whole("id")?.unwrap_or(0),
            name: node.name(),
            class: node.class(),
            properties: Properties::of(node),
            at: node.point("x", "y", Point::ZERO)?,
            size: node.point("width", "height", inherited.size)?,
            rotation: node.number("rotation")?.unwrap_or(inherited.rotation),
            form: tile
                .map(Form::Tile)
                .or(shape(node)?)
                .unwrap_or_else(|| inherited.form.clone()),
            template,
        })
    }

    /// Itself, and then its template.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.template.as_deref())
    }

    pub fn given_name(&self) -> Option<&str> {
        self.lineage()
            .find_map(|object| object.name.as_deref())
            .filter(|name| !name.is_empty())
    }

    pub fn tile(&self) -> Option<&TileRef> {
        if let Form::Tile(tile) = &self.form {
            Some(tile)
        } else {
            None
        }
    }
}

fn shape(node: &Node) -> Result<Option<Form>> {
    for child in &node.children {
        return Ok(Some(match &*child.tag {
            "ellipse" => Form::Ellipse,
            "capsule" => Form::Capsule,
            "text" => Form::Text,
            "polygon" => Form::Polygon(points(child)?),
            "polyline" => Form::Polyline(points(child)?),
            _ => continue,
        }));
    }
    Ok(None)
}

fn points(node: &Node) -> Result<Arc<[Point]>> {
    let point = |pair: &str| {
        pair.split_once(',')
            .and_then(|(x, y)| Some(Point::new(number(x)?, number(y)?)))
    };
    let points = node.parsed("points", "pairs of x and y", |text| {
        text.split_whitespace().map(point).collect()
    })?;
    Ok(points.unwrap_or_default())
}
