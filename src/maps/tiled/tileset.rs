//! Tilesets: each tile's picture, collision shapes, class, properties and terrains.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::node::{Node, whole};
use super::object::Object;
use super::ours::Stamp;
use super::properties::Properties;
use crate::colour::Colour;
use crate::error::Result;
use crate::geometry::{Point, Rect};

#[derive(Debug)]
pub struct Tileset {
    pub properties: Properties,
    /// The tiles that the file says something about.
    pub tiles: BTreeMap<u32, Tile>,
    /// One more than the highest tile id.
    pub span: u32,
    /// The point of a tile object that its position gives, in shares of its size.
    pub anchor: Point,
    /// Shifts every picture.
    pub offset: Point,
    /// Whether tile layers draw its tiles at the size of a cell.
    pub fills_cell: bool,
    /// Whether a picture is centred in a box of other proportions, rather than stretched.
    pub keeps_aspect: bool,
    /// None for a collection of images.
    sheet: Option<Sheet>,
}

#[derive(Debug, Default)]
pub struct Tile {
    pub class: Option<String>,
    pub properties: Properties,
    /// In the pixels of its picture.
    pub collision: Vec<Object>,
    pub terrains: Vec<(String, Part)>,
    pub stamp: Option<Stamp>,
    image: Option<(Image, Rect)>,
}

/// The part of a tile that a terrain covers. Both count clockwise, from the top left and from the top.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    Corner(usize),
    Edge(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Image {
    /// None if the pixels are embedded in the file.
    pub path: Option<PathBuf>,
    /// The colour that stands for transparency.
    pub key: Option<Colour>,
}

#[derive(Debug)]
struct Sheet {
    image: Image,
    tile: Point,
    margin: f64,
    spacing: f64,
    columns: u32,
}

impl Image {
    pub fn read(node: &Node) -> Result<Self> {
        Ok(Self {
            path: node.path("source"),
            key: node.parsed("trans", "a colour", |text| text.parse().ok())?,
        })
    }

    /// The size that `node` gives, or else the file's own.
    fn size(&self, node: &Node) -> Result<Point> {
        let given = node.point("width", "height", Point::ZERO)?;
        let measure = || image::image_dimensions(self.path.as_ref()?).ok();
        let measured = (given.x <= 0.0 || given.y <= 0.0).then(measure).flatten();
        Ok(measured.map_or(given, |(width, height)| {
            Point::new(width.into(), height.into())
        }))
    }
}

impl Tileset {
    /// `object` reads a collision shape, which may come from a template.
    pub fn read(node: &Node, object: &mut dyn FnMut(&Node) -> Result<Object>) -> Result<Self> {
        let mut tiles = BTreeMap::new();
        for tile in node.all("tile") {
            read_tile(tiles.entry(tile.required("id")?).or_default(), tile, object)?;
        }
        read_terrains(&mut tiles, node)?;
        let sheet = node
            .child("image")
            .map(|image| Sheet::read(node, image))
            .transpose()?;
        let listed = tiles
            .last_key_value()
            .map_or(0, |(&id, _): (&u32, _)| id.saturating_add(1));
        Ok(Self {
            properties: Properties::of(node),
            tiles,
            span: listed.max(sheet.as_ref().map_or(0, |(_, count)| *count)),
            anchor: anchor(node.get("objectalignment").unwrap_or_default()),
            offset: node.child("tileoffset").map_or(Ok(Point::ZERO), |offset| {
                offset.point("x", "y", Point::ZERO)
            })?,
            fills_cell: node.get("tilerendersize") == Some("grid"),
            keeps_aspect: node.get("fillmode") == Some("preserve-aspect-fit"),
            sheet: sheet.map(|(sheet, _)| sheet),
        })
    }

    /// The image that holds a tile's picture, and where; none if there is no such tile.
    pub fn picture(&self, id: u32) -> Option<(&Image, Rect)> {
        let Some(sheet) = &self.sheet else {
            return self
                .tiles
                .get(&id)?
                .image
                .as_ref()
                .map(|(image, part)| (image, *part));
        };
        let start =
            |index: u32, side: f64| sheet.margin + f64::from(index) * (side + sheet.spacing);
        let corner = Point::new(
            start(id % sheet.columns, sheet.tile.x),
            start(id / sheet.columns, sheet.tile.y),
        );
        Some((&sheet.image, Rect::new(corner, corner + sheet.tile)))
    }

    pub fn images(&self) -> impl Iterator<Item = &Image> {
        let own = self
            .tiles
            .values()
            .filter_map(|tile| tile.image.as_ref().map(|(image, _)| image));
        own.chain(self.sheet.as_ref().map(|sheet| &sheet.image))
    }
}

impl Sheet {
    /// The sheet, and how many tiles it has.
    fn read(tileset: &Node, node: &Node) -> Result<(Self, u32)> {
        let image = Image::read(node)?;
        let side = |name| {
            tileset
                .required::<std::num::NonZeroU32>(name)
                .map(|side| f64::from(side.get()))
        };
        let tile = Point::new(side("tilewidth")?, side("tileheight")?);
        let length = |name| {
            tileset
                .whole::<u32>(name)
                .map(|length| f64::from(length.unwrap_or(0)))
        };
        let (margin, spacing, size) = (length("margin")?, length("spacing")?, image.size(node)?);
        let fitting =
            |whole: f64, side: f64| ((whole - margin + spacing) / (side + spacing)) as u32;
        let columns = tileset
            .whole("columns")?
            .filter(|&columns| columns > 0)
            .unwrap_or(fitting(size.x, tile.x));
        let count = columns
            .saturating_mul(fitting(size.y, tile.y))
            .max(tileset.whole("tilecount")?.unwrap_or(0));
        Ok((
            Self {
                image,
                tile,
                margin,
                spacing,
                columns: columns.max(1),
            },
            count,
        ))
    }
}

fn read_tile(
    tile: &mut Tile,
    node: &Node,
    object: &mut dyn FnMut(&Node) -> Result<Object>,
) -> Result<()> {
    // Early JSON lists a tile twice: once with its properties, and once with all else.
    if node.child("property").is_some() {
        tile.properties = Properties::of(node);
        tile.stamp = Stamp::read(node);
    }
    tile.class = node.class().or(tile.class.take());
    for shape in node
        .all("objectgroup")
        .flat_map(|group| group.all("object"))
    {
        tile.collision.push(object(shape)?);
    }
    if let Some(source) = node.child("image") {
        let image = Image::read(source)?;
        let (corner, size) = (
            node.point("x", "y", Point::ZERO)?,
            node.point("width", "height", image.size(source)?)?,
        );
        tile.image = Some((image, Rect::new(corner, corner + size)));
    }
    Ok(())
}

fn read_terrains(tiles: &mut BTreeMap<u32, Tile>, tileset: &Node) -> Result<()> {
    let names = |node: &Node, tag| {
        node.all(tag)
            .map(|terrain| terrain.name().unwrap_or_default())
            .collect::<Vec<_>>()
    };
    let indices = |list: &str| {
        list.split(',')
            .take(8)
            .map(whole)
            .collect::<Vec<Option<usize>>>()
    };
    let mut cover = |id: u32, part: Part, name: Option<&String>| {
        tiles
            .entry(id)
            .or_default()
            .terrains
            .extend(name.map(|name| (name.clone(), part)));
    };
    for set in tileset.all("wangset") {
        let (colours, by_edge) = (names(set, "wangcolor"), set.get("type") == Some("edge"));
        for tile in set.all("wangtile") {
            // Edges and corners alternate clockwise from the top; colours count from 1.
            for (place, colour) in indices(tile.get("wangid").unwrap_or_default())
                .into_iter()
                .enumerate()
            {
                let part = match (place % 2, by_edge) {
                    (0, true) => Part::Edge(place / 2),
                    (1, false) => Part::Corner((place / 2 + 1) % 4),
                    _ => continue,
                };
                cover(
                    tile.required("tileid")?,
                    part,
                    colour.and_then(|colour| colours.get(colour.checked_sub(1)?)),
                );
            }
        }
    }
    // Before Tiled 1.5, each tile listed its corners in reading order.
    let terrains = names(tileset, "terrain");
    for tile in tileset.all("tile") {
        for (corner, terrain) in [0, 1, 3, 2]
            .into_iter()
            .zip(indices(tile.get("terrain").unwrap_or_default()))
        {
            cover(
                tile.required("id")?,
                Part::Corner(corner),
                terrain.and_then(|terrain| terrains.get(terrain)),
            );
        }
    }
    Ok(())
}

fn anchor(alignment: &str) -> Point {
    let (x, y) = match alignment {
        "topleft" => (0.0, 0.0),
        "top" => (0.5, 0.0),
        "topright" => (1.0, 0.0),
        "left" => (0.0, 0.5),
        "center" => (0.5, 0.5),
        "right" => (1.0, 0.5),
        "bottom" => (0.5, 1.0),
        "bottomright" => (1.0, 1.0),
        _ => (0.0, 1.0),
    };
    Point::new(x, y)
}
