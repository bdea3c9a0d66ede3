//! From a map's file, and the tilesets and templates that it names, to a [`Map`].

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::borrowed::Borrowed;
use super::cells::Chunk;
use super::layer::NO_PARALLAX;
use super::tileset::Tilesets;
use super::{Content, Gid, Grid, Image, Layer, Map, Object, Properties, TileRef, Tileset};
use crate::error::{Error, Result};
use crate::files::{Reads, Text, composed};
use crate::geometry::{Point, Rect};
use crate::limits;
use crate::maps::tiled::document::{self, Node, Syntax};

/// The longest real chain of files is a template, its tileset, and the template of a collision
/// shape there. One that is longer than this is a circle.
const LONGEST_CHAIN: usize = 4;

impl Map {
    /// Reads a map in either format.
    pub fn read(path: &Path, reads: &Reads) -> Result<Self> {
        // A map may be dressed in place, so it is recorded as an input, which no output may
        // overwrite, only if an output of its name would be something else.
        let file = match Syntax::of_map_named(path) {
            Some(_) => document::read(path, &unrecorded(reads))?,
            None => document::read(path, reads)?,
        };
        Self::parse(file, reads)
    }

    pub(in crate::maps) fn parse(file: Text, reads: &Reads) -> Result<Self> {
        let root = document::parse(&file, "map")?;
        let grid = Grid::read(&root)?;
        let mut reader = Reader::new(reads, grid);
        let tilesets = reader.tilesets(&root)?;
        reader.add_layers(&root, None, &tilesets)?;
        let layers = reader.layers;
        let cell_range = cell_range(&root, &layers)?;
        let extent = extent(&root, cell_range, &grid)?;
        drop(root);
        Ok(Self {
            file: file.into(),
            files: unrecorded(reads).into(),
            extent,
            cell_range,
            grid,
            tilesets: tilesets.into(),
            layers: layers.into(),
            focus: None,
        })
    }
}

impl Tileset {
    /// Reads a tileset's own file, in either format.
    pub fn read_file(path: &Path, reads: &Reads) -> Result<Self> {
        let file = document::read(path, reads)?;
        Reader::new(reads, Grid::PLAIN).embedded_tileset(&document::parse(&file, "tileset")?)
    }
}

/// The same files as `reads`, with a record of its own.
fn unrecorded(reads: &Reads) -> Reads {
    Reads::over(reads.assets().clone())
}

/// The map's size in cells, or the bounds of an infinite map's chunks.
fn cell_range(root: &Node, layers: &[Layer]) -> Result<Rect> {
    let chunks = layers.iter().flat_map(Layer::chunks);
    let cells = match chunks.map(|chunk| chunk.bounds).reduce(Rect::union) {
        Some(painted) if root.is_set("infinite") => painted,
        _ => Rect::new(
            Point::ZERO,
            Point::new(root.side("width")?, root.side("height")?),
        ),
    };
    Ok(cells)
}

fn extent(root: &Node, cells: Rect, grid: &Grid) -> Result<Rect> {
    let extent = grid.bounds(cells);
    let Point { x, y } = extent.size();
    if x.max(y) > limits::CANVAS_SIDE {
        let what = format!("{}, at {x} x {y} pixels,", root.file.path.display());
        return Err(Error::limit(what, "1,000,000 pixels a side"));
    }
    Ok(extent)
}

struct Reader<'a> {
    reads: &'a Reads,
    grid: Grid,
    /// How many cells the layers so far have.
    cell_count: u64,
    layers: Vec<Layer>,
    /// The other files that the map names, so that each is read once.
    tileset_files: BTreeMap<PathBuf, Arc<Tileset>>,
    template_files: BTreeMap<PathBuf, Arc<Object>>,
    /// How many of those are being read, one for the sake of another.
    open_files: usize,
}

impl<'a> Reader<'a> {
    fn new(reads: &'a Reads, grid: Grid) -> Self {
        Self {
            reads,
            grid,
            cell_count: 0,
            layers: Vec::new(),
            tileset_files: BTreeMap::new(),
            template_files: BTreeMap::new(),
            open_files: 0,
        }
    }

    fn tilesets(&mut self, parent: &Node) -> Result<Tilesets> {
        let mut tilesets = BTreeMap::new();
        for node in parent.all("tileset") {
            let first_gid = node.required::<NonZeroU32>("firstgid")?.get();
            tilesets.insert(first_gid, self.tileset(node)?);
        }
        Ok(Tilesets(tilesets))
    }

    fn tileset(&mut self, node: &Node) -> Result<Arc<Tileset>> {
        let Some(path) = node.path("source") else {
            return self.embedded_tileset(node).map(Arc::new);
        };
        let key = self.reads.real(&path);
        if !self.tileset_files.contains_key(&key) {
            let mut tileset = self.follow(node, &path, "tileset", Self::embedded_tileset)?;
            tileset.path = Some(path);
            self.tileset_files.insert(key.clone(), tileset.into());
        }
        Ok(self.tileset_files[&key].clone())
    }

    fn embedded_tileset(&mut self, node: &Node) -> Result<Tileset> {
        let tileset = Tileset::read(node, self.grid.usual_anchor(), self.reads, &mut |object| {
            Ok(self.object(object, &Tilesets::default())?.shape)
        })?;
        if !tileset.is_generated() {
            for image in tileset.images() {
                self.record_input(image);
            }
        }
        Ok(tileset)
    }

    fn template(&mut self, instance: &Node, path: PathBuf) -> Result<Arc<Object>> {
        if !self.template_files.contains_key(&path) {
            let object = self.follow(instance, &path, "template", Self::template_object)?;
            self.template_files.insert(path.clone(), Arc::new(object));
        }
        Ok(self.template_files[&path].clone())
    }

    fn template_object(&mut self, root: &Node) -> Result<Object> {
        let Some(object) = root.child("object") else {
            return Err(root.mistake("this template has no object"));
        };
        let tilesets = self.tilesets(root)?;
        self.object(object, &tilesets)
    }

    /// Reads the file of this `kind` that `referrer` names.
    fn follow<T>(
        &mut self,
        referrer: &Node,
        path: &Path,
        kind: &'static str,
        read: impl FnOnce(&mut Self, &Node) -> Result<T>,
    ) -> Result<T> {
        if self.open_files >= LONGEST_CHAIN {
            let reason = "templates and tilesets refer to each other in a circle";
            return Err(referrer.mistake(reason));
        }
        let file = match document::read(path, self.reads) {
            Err(error @ Error::Missing { .. }) => {
                return Err(referrer.mistake(format!("the {kind} {error}")));
            }
            other => other?,
        };
        let root = document::parse(&file, kind)?;
        self.open_files += 1;
        let result = read(self, &root);
        self.open_files -= 1;
        result
    }

    fn object(&mut self, node: &Node, tilesets: &Tilesets) -> Result<Object> {
        let template = match node.path("template") {
            Some(path) => Some(self.template(node, path)?),
            None => None,
        };
        let tile = match Gid::of(node)? {
            Some(gid) if gid.id() != 0 => {
                let (tileset, id) = find_tile(tilesets, gid, node)?;
                let tileset = tileset.clone();
                Some(TileRef { tileset, id, gid })
            }
            _ => None,
        };
        let mut object = Object::read(node, tile, template)?;
        object.shape.projection = self.grid.projection();
        Ok(object)
    }

    /// Adds the layers in `parent`, each group before its members.
    fn add_layers(
        &mut self,
        parent: &Node,
        group: Option<usize>,
        tilesets: &Tilesets,
    ) -> Result<()> {
        for node in &parent.children {
            let Some(content) = self.content(node, tilesets)? else {
                continue;
            };
            let class = node.get("class").filter(|class| !class.is_empty());
            self.layers.push(Layer {
                borrowed: Borrowed::read_all(node, tilesets),
                id: node.whole("id")?.unwrap_or(0),
                name: node.name().unwrap_or_default(),
                class: class.map(composed),
                properties: Properties::of(node),
                group,
                offset: self.offset(node, group)?,
                parallax: self.parallax(node, group)?,
                start: node.span.start,
                content,
            });
            if node.tag == "group" {
                self.add_layers(node, Some(self.layers.len() - 1), tilesets)?;
            }
        }
        Ok(())
    }

    /// What is on a layer; none if the node is no layer.
    fn content(&mut self, node: &Node, tilesets: &Tilesets) -> Result<Option<Content>> {
        let content = match &*node.tag {
            "layer" => {
                let chunks = Chunk::read_all(node, &mut self.cell_count)?;
                for (_, gid) in chunks.iter().flat_map(Chunk::cells) {
                    find_tile(tilesets, gid, node)?;
                }
                Content::Cells(chunks)
            }
            "objectgroup" => {
                let objects = node
                    .all("object")
                    .map(|object| self.object(object, tilesets));
                Content::Objects(objects.collect::<Result<_>>()?)
            }
            "imagelayer" => Content::Image {
                image: self.layer_image(node)?,
                repeats: [node.is_set("repeatx"), node.is_set("repeaty")],
            },
            "group" => Content::Group,
            _ => return Ok(None),
        };
        Ok(Some(content))
    }

    fn layer_image(&self, layer: &Node) -> Result<Option<Image>> {
        match layer.child("image") {
            Some(node) if node.get("source") != Some("") => {
                let image = Image::read(node)?;
                self.record_input(&image);
                Ok(Some(image))
            }
            _ => Ok(None),
        }
    }

    /// A layer's offset, with those of its groups.
    fn offset(&self, layer: &Node, group: Option<usize>) -> Result<Point> {
        let inherited = group.map_or(Point::ZERO, |group| self.layers[group].offset);
        // Before layers had offsets, two kinds had a position.
        let position = match &*layer.tag {
            "objectgroup" => layer
                .point("x", "y", Point::ZERO)?
                .times(self.grid.cell_size),
            "imagelayer" => layer.point("x", "y", Point::ZERO)? + self.grid.image_origin(),
            _ => Point::ZERO,
        };
        Ok(inherited + position + layer.point("offsetx", "offsety", Point::ZERO)?)
    }

    fn parallax(&self, layer: &Node, group: Option<usize>) -> Result<Point> {
        let own = layer.point("parallaxx", "parallaxy", NO_PARALLAX)?;
        Ok(group.map_or(own, |group| own.times(self.layers[group].parallax)))
    }

    /// Keeps outputs from overwriting an image that the map shows.
    fn record_input(&self, image: &Image) {
        if let Some(path) = &image.path {
            self.reads.record(path);
        }
    }
}

/// The tileset and the id of a tile that `referrer` uses. As in Tiled, the tile itself may have
/// been removed from its collection.
fn find_tile<'s>(
    tilesets: &'s Tilesets,
    gid: Gid,
    referrer: &Node,
) -> Result<(&'s Arc<Tileset>, u32)> {
    tilesets.find(gid).ok_or_else(|| {
        let (kind, id) = (&referrer.tag, gid.id());
        referrer.mistake(format!(
            "this {kind} uses tile {id}, which is in no tileset"
        ))
    })
}
