//! From a map's file, and the tilesets and templates that it names, to a [`Map`].

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cells::{Chunk, Gid};
use super::node::Node;
use super::object::{Object, TileRef};
use super::properties::Properties;
use super::tileset::{Image, Tileset};
use super::{Content, Layer, Map, Syntax, ours};
use crate::error::{Error, Result};
use crate::files::{Reads, Text, composed, paths};
use crate::geometry::{Point, Rect};
use crate::limits;

/// The tilesets of one file, by their first gid.
#[derive(Debug, Default)]
pub struct Tilesets(pub BTreeMap<u32, Arc<Tileset>>);

impl Tilesets {
    /// The tileset that a gid falls in, and the id there.
    pub fn find(&self, gid: Gid) -> Option<(&Arc<Tileset>, u32)> {
        self.0
            .range(..=gid.id())
            .next_back()
            .map(|(first, tileset)| (tileset, gid.id() - first))
    }

    fn tile(&self, gid: Gid, user: &Node) -> Result<(&Arc<Tileset>, u32)> {
        let found = self
            .find(gid)
            .filter(|(tileset, id)| tileset.picture(*id).is_some());
        found.ok_or_else(|| {
            user.mistake(format!(
                "this {} uses tile {}, which is in no tileset",
                user.tag,
                gid.id()
            ))
        })
    }
}

impl Map {
    /// Reads a map in either format.
    pub fn read(path: &Path, reads: &Reads) -> Result<Self> {
        // A map may be dressed in place, so it is protected only where an output would be of another kind.
        let unprotected = Reads::default();
        let is_map_name = Syntax::of_map_named(path).is_some();
        Self::parse(
            if is_map_name { &unprotected } else { reads }.text(path, limits::MAP_BYTES)?,
            reads,
        )
    }

    pub(super) fn parse(file: Text, reads: &Reads) -> Result<Self> {
        let root = Node::parse(&file, "map")?;
        match root.attribute("orientation") {
            Some(orientation) if orientation.value != "orthogonal" => {
                let kind = orientation
                    .value
                    .replace("staggered", "staggered isometric");
                let reason = format!("this map is {kind}; beans reads only orthogonal maps");
                return Err(file.mistake(orientation.span.start, reason));
            }
            None if root.get("tilewidth").is_none() => {
                return Err(Error::content(
                    &file.path,
                    "this is not a Tiled map: it has no `tilewidth`",
                ));
            }
            _ => {}
        }
        let side = |name| {
            root.required::<NonZeroU32>(name)
                .map(|side| f64::from(side.get()))
        };
        let cell = Point::new(side("tilewidth")?, side("tileheight")?);
        let mut reader = Reader {
            reads,
            cell,
            cells: 0,
            layers: Vec::new(),
            linked: Linked::default(),
        };
        let tilesets = reader.tilesets(&root)?;
        reader.layers(&root, None, &tilesets)?;
        let layers = reader.layers;

        let chunks = layers
            .iter()
            .flat_map(Layer::chunks)
            .filter(|_| root.is_set("infinite"));
        let cells = match chunks.map(|chunk| chunk.bounds).reduce(Rect::union) {
            Some(painted) => painted,
            None => Rect::new(Point::ZERO, Point::new(side("width")?, side("height")?)),
        };
        let extent = Rect::new(cells.min.times(cell), cells.max.times(cell));
        let Point {
            x: width,
            y: height,
        } = extent.size();
        if width.max(height) > limits::CANVAS_SIDE {
            let what = format!("{}, at {width} x {height} pixels,", file.path.display());
            return Err(Error::limit(what, "1,000,000 pixels a side"));
        }
        drop(root);
        Ok(Self {
            file,
            extent,
            cell,
            tilesets,
            layers,
        })
    }
}

struct Reader<'a> {
    reads: &'a Reads,
    cell: Point,
    /// How many cells the layers so far have.
    cells: u64,
    layers: Vec<Layer>,
    linked: Linked,
}

/// The other files that a map names, each read once.
#[derive(Default)]
struct Linked {
    tilesets: BTreeMap<PathBuf, Arc<Tileset>>,
    templates: BTreeMap<PathBuf, Arc<Object>>,
    /// How many are being read, one for the sake of another.
    depth: usize,
}

impl Reader<'_> {
    fn tilesets(&mut self, parent: &Node) -> Result<Tilesets> {
        let entry = |node: &Node| {
            Ok((
                node.required::<NonZeroU32>("firstgid")?.get(),
                self.tileset(node)?,
            ))
        };
        parent
            .all("tileset")
            .map(entry)
            .collect::<Result<_>>()
            .map(Tilesets)
    }

    fn tileset(&mut self, node: &Node) -> Result<Arc<Tileset>> {
        let Some(path) = node.path("source") else {
            return self.embedded_tileset(node);
        };
        let key = paths::real(&path);
        if !self.linked.tilesets.contains_key(&key) {
            let tileset = self.follow(node, &path, "tileset", Self::embedded_tileset)?;
            self.linked.tilesets.insert(key.clone(), tileset);
        }
        Ok(self.linked.tilesets[&key].clone())
    }

    fn embedded_tileset(&mut self, node: &Node) -> Result<Arc<Tileset>> {
        let tileset = Tileset::read(node, &mut |shape| self.object(shape, &Tilesets::default()))?;
        if tileset.properties.get(ours::MARK).is_none() {
            tileset.images().for_each(|image| self.protect(image));
        }
        Ok(Arc::new(tileset))
    }

    fn template(&mut self, user: &Node, path: PathBuf) -> Result<Arc<Object>> {
        if !self.linked.templates.contains_key(&path) {
            let object = self.follow(user, &path, "template", |reader, root| {
                let object = root
                    .child("object")
                    .ok_or_else(|| root.mistake("this template has no object"))?;
                let tilesets = reader.tilesets(root)?;
                reader.object(object, &tilesets)
            })?;
            self.linked.templates.insert(path.clone(), Arc::new(object));
        }
        Ok(self.linked.templates[&path].clone())
    }

    /// Reads the file of this `kind` that `user` names.
    fn follow<T>(
        &mut self,
        user: &Node,
        path: &Path,
        kind: &'static str,
        read: impl FnOnce(&mut Self, &Node) -> Result<T>,
    ) -> Result<T> {
        // The longest real chain is a template, its tileset, and the template of a collision shape there.
        if self.linked.depth > 3 {
            return Err(user.mistake("templates and tilesets refer to each other in a circle"));
        }
        let file = self
            .reads
            .text(path, limits::MAP_BYTES)
            .map_err(|error| match error {
                Error::Missing { .. } => user.mistake(format!("the {kind} {error}")),
                other => other,
            })?;
        self.linked.depth += 1;
        let result = read(self, &Node::parse(&file, kind)?);
        self.linked.depth -= 1;
        result
    }

    fn object(&mut self, node: &Node, tilesets: &Tilesets) -> Result<Object> {
        let template = node
            .path("template")
            .map(|path| self.template(node, path))
            .transpose()?;
        let tile = |gid| {
            tilesets.tile(gid, node).map(|(tileset, id)| TileRef {
                tileset: tileset.clone(),
                id,
                gid,
            })
        };
        Object::read(
            node,
            Gid::of(node)?
                .filter(|gid| gid.id() != 0)
                .map(tile)
                .transpose()?,
            template,
        )
    }

    /// Adds the layers in `parent`, each group before its members.
    fn layers(&mut self, parent: &Node, group: Option<usize>, tilesets: &Tilesets) -> Result<()> {
        for node in &parent.children {
            let mut offset = group.map_or(Point::ZERO, |group| self.layers[group].offset);
            let content = match &*node.tag {
                "layer" => {
                    let chunks = Chunk::read_all(node, &mut self.cells)?;
                    chunks
                        .iter()
                        .flat_map(Chunk::cells)
                        .try_for_each(|(_, gid)| tilesets.tile(gid, node).map(drop))?;
                    Content::Cells(chunks)
                }
                "objectgroup" => {
                    offset = offset + node.point("x", "y", Point::ZERO)?.times(self.cell);
                    let objects = node
                        .all("object")
                        .map(|object| self.object(object, tilesets));
                    Content::Objects(objects.collect::<Result<_>>()?)
                }
                "imagelayer" => {
                    // Before layers had offsets, this kind had a position.
                    offset = offset + node.point("x", "y", Point::ZERO)?;
                    let image = node
                        .child("image")
                        .filter(|image| image.get("source") != Some(""));
                    let image = image
                        .map(Image::read)
                        .transpose()?
                        .inspect(|image| self.protect(image));
                    Content::Image(image, [node.is_set("repeatx"), node.is_set("repeaty")])
                }
                "group" => Content::Group,
                _ => continue,
            };
            self.layers.push(Layer {
                id: node.whole("id")?.unwrap_or(0),
                name: node.name().unwrap_or_default(),
                class: node
                    .get("class")
                    .filter(|class| !class.is_empty())
                    .map(composed),
                properties: Properties::of(node),
                group,
                offset: offset + node.point("offsetx", "offsety", Point::ZERO)?,
                start: node.span.start,
                content,
            });
            if node.tag == "group" {
                self.layers(node, Some(self.layers.len() - 1), tilesets)?;
            }
        }
        Ok(())
    }

    fn protect(&self, image: &Image) {
        image.path.iter().for_each(|path| self.reads.record(path));
    }
}
