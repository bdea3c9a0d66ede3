//! Putting our layers into a map's own text, so that everything else stays as its author wrote it.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use crate::colour::Colour;
use crate::error::{Error, Result, unknown};
use crate::files::{Reads, Text, composed, paths};
use crate::geometry::Point;
use crate::maps::tiled::document::{Edits, Element, Node, Syntax, empty_map, short};
use crate::maps::tiled::model::marks::SPRITES;
use crate::maps::tiled::model::{Gid, Layer, Map, TileRef, Tileset};

/// Where our layers go, and the numbers that are free for them.
pub struct Insertion {
    pub first_gid: u64,
    pub first_layer_id: u64,
    pub first_object_id: u64,
    /// What the groups around that place add to a layer's position.
    pub offset: Point,
    /// How the sprites' layer was named and shown, if the map has one already.
    pub style: serde_json::Map<String, Value>,
    /// What to record as the fingerprint.
    pub fingerprint: String,
    /// The layer that ours follow or replace; none for the top.
    beside: Option<usize>,
}

pub struct Additions<'a> {
    pub tileset: Element<'a>,
    pub layers: Vec<Element<'a>>,
    /// How many objects the layers hold.
    pub objects: u64,
}

impl Map {
    /// A map with nothing on it, as if it were saved at `path`.
    pub fn blank(
        path: &Path,
        syntax: Syntax,
        size: (u32, u32),
        colour: Option<Colour>,
    ) -> Result<Self> {
        // A map is a whole number of cells.
        let cell = |side: u32| {
            (1..=32)
                .rfind(|&cell| side.is_multiple_of(cell))
                .unwrap_or(1)
        };
        let (tilewidth, tileheight) = (cell(size.0), cell(size.1));
        let mut fields = serde_json::json!({
            "version": "1.8", "orientation": "orthogonal", "renderorder": "right-down",
            "width": size.0 / tilewidth, "height": size.1 / tileheight, "tilewidth": tilewidth, "tileheight": tileheight,
            "infinite": false, "nextlayerid": 1, "nextobjectid": 1,
        });
        if let Some(Colour([red, green, blue, alpha])) = colour {
            fields["backgroundcolor"] =
                format!("#{alpha:02x}{red:02x}{green:02x}{blue:02x}").into();
        }
        Self::parse(
            Text {
                path: path.into(),
                content: empty_map(syntax, &fields),
            },
            &Reads::default(),
        )
    }

    /// Refuses a dressing that cannot be done, before any time is spent on placing.
    pub fn check_dressing(&self, output: &Path, syntax: Syntax, above: Option<&str>) -> Result<()> {
        if syntax != self.syntax() {
            let (path, extension) = (self.path().display(), self.syntax().extension());
            return Err(Error::refused(
                output,
                format!("{path} is dressed in its own format; name the output .{extension}"),
            ));
        }
        above.map_or(Ok(()), |name| self.layer_named(name).map(drop))
    }

    /// The insertion above the layer of this name; without one, where our layers were, or else on top.
    pub fn insertion(&self, output: &Path, above: Option<&str>) -> Result<Insertion> {
        let root = self.tree()?;
        let earlier = self
            .layers
            .iter()
            .find(|layer| layer.role() == Some(SPRITES));
        let beside = above
            .map(|name| self.layer_named(name))
            .transpose()?
            .or(earlier);
        let object_ids = |layer: &Layer| {
            layer
                .objects()
                .iter()
                .map(|object| object.id)
                .collect::<Vec<_>>()
        };
        // Taking up our earlier ids again is what makes a second run give the same bytes.
        let first_free = |next: &str, ids: &dyn Fn(&Layer) -> Vec<u32>| {
            let wanted = self
                .generated_layers()
                .flat_map(ids)
                .min()
                .or(root.whole(next)?)
                .unwrap_or(1);
            Ok::<_, Error>(
                u64::from(wanted)
                    .max(1 + u64::from(self.user_layers().flat_map(ids).max().unwrap_or(0))),
            )
        };
        let staying = self
            .tilesets
            .0
            .iter()
            .filter(|(_, tileset)| !self.is_replaceable(tileset));
        let ends =
            staying.map(|(&first, tileset)| u64::from(first) + u64::from(tileset.span.max(1)));
        Ok(Insertion {
            first_gid: ends
                .chain(self.user_gids().map(|gid| u64::from(gid) + 1))
                .max()
                .unwrap_or(1),
            first_layer_id: first_free("nextlayerid", &|layer| vec![layer.id])?,
            first_object_id: first_free("nextobjectid", &object_ids)?,
            offset: beside
                .and_then(|layer| layer.group)
                .map_or(Point::ZERO, |group| self.layers[group].offset),
            style: earlier
                .and_then(|layer| find(&root, layer.start))
                .map_or(Ok(Default::default()), |(_, n)| style(n))?,
            // A map that is dressed in place is no copy of itself: what was edited in it stays its own.
            fingerprint: if paths::real(output) == paths::real(self.path()) {
                self.source_fingerprint().unwrap_or("none").into()
            } else {
                self.fingerprint()?
            },
            beside: beside.map(|layer| layer.start),
        })
    }

    /// This map with `additions` in place of what we added before, and its paths as seen from `folder`.
    pub fn splice<'a>(
        &'a self,
        insertion: &Insertion,
        additions: Additions<'a>,
        folder: &Path,
    ) -> Result<Edits<'a>> {
        let root = self.tree()?;
        let mut gone: Vec<_> = self
            .layers
            .iter()
            .filter(|layer| layer.role().is_some())
            .map(|l| l.start)
            .collect();
        for node in root.all("tileset") {
            if self
                .tilesets
                .0
                .get(&node.required("firstgid")?)
                .is_some_and(|tileset| self.is_replaceable(tileset))
            {
                gone.push(node.span.start);
            }
        }
        gone.sort_unstable();
        let stays = |node: &&Node| gone.binary_search(&node.span.start).is_err();
        let mut edits = Edits::new(&self.file);
        let next_ids = [
            (
                "nextlayerid",
                insertion.first_layer_id + additions.layers.len() as u64,
            ),
            (
                "nextobjectid",
                insertion.first_object_id + additions.objects,
            ),
        ];
        for (attribute, next) in next_ids
            .into_iter()
            .filter_map(|(name, next)| Some((root.attribute(name)?, next)))
        {
            edits.set(attribute, next.into());
        }
        let is_moving = paths::absolute(folder) != paths::absolute(paths::folder(self.path()));
        edits.prune(&root, &stays, is_moving.then_some(folder));

        let last_tileset = root.all("tileset").filter(stays).last();
        edits.insert(
            &root,
            "tilesets",
            last_tileset,
            last_tileset.is_some(),
            vec![additions.tileset],
        );
        let parent = insertion
            .beside
            .and_then(|start| find(&root, start))
            .map_or(&root, |(parent, _)| parent);
        let siblings = || edits.list(parent, "layers").filter(stays);
        let below = siblings()
            .take_while(|node| {
                insertion
                    .beside
                    .is_none_or(|start| node.span.start <= start)
            })
            .last();
        let has_siblings = siblings().next().is_some();
        edits.insert(parent, "layers", below, has_siblings, additions.layers);
        edits.open_up(&root);
        Ok(edits)
    }

    fn layer_named(&self, name: &str) -> Result<&Layer> {
        let found = self
            .user_layers()
            .filter(|layer| self.is_named(layer, &composed(name)))
            .last();
        let names = self.user_layers().map(|layer| layer.name.as_str());
        found.ok_or_else(|| Error::option("above", unknown("layer", name, names)))
    }

    /// The tiles that their layers use, other than through a template.
    fn user_gids(&self) -> impl Iterator<Item = u32> {
        self.user_layers().flat_map(|layer| {
            let cells = layer
                .chunks()
                .iter()
                .flat_map(|chunk| chunk.cells())
                .map(|(_, gid)| gid.id());
            let own = |tile: &&TileRef| {
                self.tilesets
                    .find(tile.gid)
                    .is_some_and(|(tileset, _)| Arc::ptr_eq(tileset, &tile.tileset))
            };
            cells.chain(
                layer
                    .objects()
                    .iter()
                    .filter_map(|object| object.tile.as_ref())
                    .filter(own)
                    .map(|tile| tile.gid.id()),
            )
        })
    }

    /// Whether we added this tileset, and none of its tiles has been taken to another layer.
    fn is_replaceable(&self, tileset: &Arc<Tileset>) -> bool {
        let is_from_it = |id| {
            self.tilesets
                .find(Gid(id))
                .is_some_and(|(other, _)| Arc::ptr_eq(other, tileset))
        };
        tileset.is_generated() && !self.user_gids().any(is_from_it)
    }
}

/// The parent of the layer that starts here, and that layer.
fn find<'n, 't>(parent: &'n Node<'t>, start: usize) -> Option<(&'n Node<'t>, &'n Node<'t>)> {
    let child = parent
        .children
        .iter()
        .find(|child| child.span.contains(&start))?;
    if child.span.start == start {
        Some((parent, child))
    } else {
        find(child, start)
    }
}

fn style(layer: &Node) -> Result<serde_json::Map<String, Value>> {
    let mut style = serde_json::Map::new();
    for name in [
        "name",
        "class",
        "color",
        "tintcolor",
        "opacity",
        "parallaxx",
        "parallaxy",
        "visible",
        "locked",
    ] {
        let value = match (name, layer.get(name)) {
            (_, None) => continue,
            ("opacity" | "parallaxx" | "parallaxy", _) => short(layer.number(name)?.unwrap_or(1.0)),
            ("visible" | "locked", _) => layer.is_set(name).into(),
            (_, Some(text)) => text.into(),
        };
        style.insert(name.into(), value);
    }
    Ok(style)
}
