//! Tilesets: each tile's picture, collision shapes, class, properties and terrains.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::marks::{INTO, MARK};
use super::terrain::{self, Patch};
use super::{Gid, Image, Projection, Properties, Shape};
use crate::assets::CellGrid;
use crate::error::Result;
use crate::files::Reads;
use crate::geometry::{Point, Rect};
use crate::maps::shown::ShownSprite;
use crate::maps::tiled::document::{Node, whole};

/// The tilesets of one file, by their first gid.
#[derive(Debug, Default)]
pub struct Tilesets(pub BTreeMap<u32, Arc<Tileset>>);

impl Tilesets {
    /// The tileset that a gid falls in, and the id there.
    pub fn find(&self, gid: Gid) -> Option<(&Arc<Tileset>, u32)> {
        let (first, tileset) = self.0.range(..=gid.id()).next_back()?;
        Some((tileset, gid.id() - first))
    }
}

#[derive(Debug)]
pub struct Tileset {
    /// None if it is embedded.
    pub path: Option<PathBuf>,
    pub properties: Properties,
    /// The tiles that the file says something about.
    pub tiles: BTreeMap<u32, Tile>,
    /// One more than the highest tile id.
    pub span: u32,
    /// The point of a tile object that its position gives, in fractions of its size.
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
    /// How often Tiled picks it at random, if it says.
    pub probability: Option<f64>,
    /// In the pixels of its picture.
    pub collision: Vec<Shape>,
    pub terrains: Vec<Patch>,
    /// The tile that its animation starts with.
    pub first_frame: Option<u32>,
    /// Only a generated tile has one.
    pub sprite: Option<ShownSprite>,
    /// In a collection, whether it shows only a part of its image.
    pub is_cropped: bool,
    /// In a collection: its image, and the part of it that is shown.
    image: Option<(Image, Rect)>,
}

/// One image that is cut into a grid of tiles.
#[derive(Debug)]
struct Sheet {
    image: Image,
    tile_size: Point,
    margin: f64,
    spacing: f64,
    columns: u32,
    count: u32,
}

/// Reads a collision shape, which may come from a template in another file.
type ReadShape<'a> = &'a mut dyn FnMut(&Node) -> Result<Shape>;

impl Tileset {
    /// `usual_anchor` is that of the map.
    pub fn read(
        node: &Node,
        usual_anchor: Point,
        reads: &Reads,
        read_shape: ReadShape,
    ) -> Result<Self> {
        let mut tiles: BTreeMap<u32, Tile> = BTreeMap::new();
        for tile in node.all("tile") {
            let id = tile.required("id")?;
            tiles.entry(id).or_default().read(tile, reads, read_shape)?;
        }
        for (id, patch) in terrain::read(node)? {
            tiles.entry(id).or_default().terrains.push(patch);
        }
        let sheet = match node.child("image") {
            Some(image) => Some(Sheet::read(node, image, reads)?),
            None => None,
        };
        let offset = match node.child("tileoffset") {
            Some(offset) => offset.point("x", "y", Point::ZERO)?,
            None => Point::ZERO,
        };
        let listed = tiles.keys().last().map_or(0, |id| id.saturating_add(1));
        let mut tileset = Self {
            path: None,
            properties: Properties::of(node),
            tiles,
            span: listed.max(sheet.as_ref().map_or(0, |sheet| sheet.count)),
            anchor: anchor(node.get("objectalignment").unwrap_or_default()).unwrap_or(usual_anchor),
            offset,
            fills_cell: node.get("tilerendersize") == Some("grid"),
            keeps_aspect: node.get("fillmode") == Some("preserve-aspect-fit"),
            sheet,
        };
        tileset.project_collision(node)?;
        Ok(tileset)
    }

    /// Collision shapes are drawn on the tileset's own grid, whatever the map's is. An isometric
    /// one has its cell at the bottom left of the picture.
    fn project_collision(&mut self, node: &Node) -> Result<()> {
        let grid = node.child("grid");
        let isometric = grid.filter(|grid| grid.get("orientation") == Some("isometric"));
        let cell = isometric.map(|grid| grid.point("width", "height", Point::ZERO));
        let cell = cell.transpose()?.filter(|cell| cell.x.min(cell.y) > 0.0);
        let of_sheet = self.sheet.as_ref().map(|sheet| sheet.tile_size);
        for tile in self.tiles.values_mut() {
            let own = tile.image.as_ref().map(|(_, part)| part.size());
            let height = of_sheet.or(own).unwrap_or_default().y;
            for shape in &mut tile.collision {
                shape.projection = cell.map_or(Projection::Flat, |cell| {
                    Projection::isometric(Point::new(cell.x / 2.0, height - cell.y), cell)
                });
            }
        }
        Ok(())
    }

    /// The pixel of a sprite that the position of its object gives.
    pub fn anchor_in(&self, sprite: &ShownSprite) -> Point {
        self.anchor.times(sprite.size()) - self.offset
    }

    /// Whether beans added it.
    pub fn is_generated(&self) -> bool {
        self.properties.get(MARK).is_some()
    }

    /// The name of the dressing that it is part of, if beans added it.
    pub fn dressing(&self) -> Option<&str> {
        let name = self.properties.get(INTO).unwrap_or(MARK);
        self.is_generated().then_some(name)
    }

    /// The image that holds a tile's picture, and where; none if there is no such tile.
    pub fn picture(&self, id: u32) -> Option<(&Image, Rect)> {
        if let Some(sheet) = &self.sheet {
            return Some((&sheet.image, sheet.part(id)));
        }
        let (image, part) = self.tiles.get(&id)?.image.as_ref()?;
        Some((image, *part))
    }

    /// The size of a sheet's tiles, and how it is cut into them; none for a collection.
    pub fn cell_grid(&self) -> Option<CellGrid> {
        self.sheet.as_ref().map(|sheet| CellGrid {
            size: (sheet.tile_size.x as u32, sheet.tile_size.y as u32),
            spacing: sheet.spacing as u32,
            margin: sheet.margin as u32,
        })
    }

    pub fn images(&self) -> impl Iterator<Item = &Image> {
        let own = self
            .tiles
            .values()
            .filter_map(|tile| tile.image.as_ref().map(|(image, _)| image));
        own.chain(self.sheet.as_ref().map(|sheet| &sheet.image))
    }
}

impl Tile {
    /// Adds what `node` says. Early JSON lists a tile twice: with its properties, and with all
    /// else.
    fn read(&mut self, node: &Node, reads: &Reads, read_shape: ReadShape) -> Result<()> {
        if node.child("property").is_some() {
            self.properties = Properties::of(node);
            self.sprite = ShownSprite::of_tile(node);
        }
        self.class = node.class().or(self.class.take());
        self.probability = node.number("probability")?.or(self.probability);
        if let Some(frame) = node.child("frame") {
            self.first_frame = frame.get("tileid").and_then(whole);
        }
        for group in node.all("objectgroup") {
            for object in group.all("object") {
                self.collision.push(read_shape(object)?);
            }
        }
        if let Some(source) = node.child("image") {
            let image = Image::read(source)?;
            let corner = node.point("x", "y", Point::ZERO)?;
            // A generated tile's collision shapes were drawn for the size that it stores.
            let full = match self.sprite {
                Some(_) => source.point("width", "height", Point::ZERO)?,
                None => image.size(source, reads)?,
            };
            let size = node.point("width", "height", full)?;
            self.is_cropped = corner != Point::ZERO || size != full;
            self.image = Some((image, Rect::new(corner, corner + size)));
        }
        Ok(())
    }
}

impl Sheet {
    fn read(tileset: &Node, source: &Node, reads: &Reads) -> Result<Self> {
        let image = Image::read(source)?;
        let tile_size = Point::new(tileset.side("tilewidth")?, tileset.side("tileheight")?);
        let margin = f64::from(tileset.whole("margin")?.unwrap_or(0u32));
        let spacing = f64::from(tileset.whole("spacing")?.unwrap_or(0u32));
        let size = image.size(source, reads)?;
        let [across, rows] = [(size.x, tile_size.x), (size.y, tile_size.y)]
            .map(|(whole, tile)| ((whole - margin + spacing) / (tile + spacing)) as u32);
        // The stored numbers go stale with the image's size, and Tiled counts anew.
        let columns = match across {
            0 => tileset.whole("columns")?.unwrap_or(0),
            _ => across,
        };
        let stored_count = tileset.whole("tilecount")?.unwrap_or(0);
        Ok(Self {
            image,
            tile_size,
            margin,
            spacing,
            columns: columns.max(1),
            count: columns.saturating_mul(rows).max(stored_count),
        })
    }

    /// Where in the image a tile is.
    fn part(&self, id: u32) -> Rect {
        let (column, row) = (id % self.columns, id / self.columns);
        let corner = Point::new(
            self.margin + f64::from(column) * (self.tile_size.x + self.spacing),
            self.margin + f64::from(row) * (self.tile_size.y + self.spacing),
        );
        Rect::new(corner, corner + self.tile_size)
    }
}

fn anchor(alignment: &str) -> Option<Point> {
    let (x, y) = match alignment {
        "topleft" => (0.0, 0.0),
        "top" => (0.5, 0.0),
        "topright" => (1.0, 0.0),
        "left" => (0.0, 0.5),
        "center" => (0.5, 0.5),
        "right" => (1.0, 0.5),
        "bottom" => (0.5, 1.0),
        "bottomright" => (1.0, 1.0),
        "bottomleft" => (0.0, 1.0),
        _ => return None,
    };
    Some(Point::new(x, y))
}
