//! Putting a dressed map together.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::ids::Ids;
use super::layers::Layers;
use super::splice::Additions;
use super::sprites::Sprites;
use super::stacking::Stacking;
use super::tiles::Tiles;
use crate::error::{Error, Result};
use crate::export::sprite_files::{SpriteFiles, background};
use crate::files::{Reads, Sink, Text, paths};
use crate::layout::{Background, Layout};
use crate::maps::request::Request;
use crate::maps::tiled::compare::Facts;
use crate::maps::tiled::document::{Edits, Node, Syntax, Target, property};
use crate::maps::tiled::edits::HandEdits;
use crate::maps::tiled::generated::{Baseline, rules_summary, shapes};
use crate::maps::tiled::model::marks::{
    BACKGROUND, BASELINE, COPY, FINGERPRINT, ROLES, RULES, SPRITES,
};
use crate::maps::tiled::model::{Gid, Map};

/// The fingerprint of a map that was not dressed from another.
const NO_FINGERPRINT: &str = "none";

/// Writes the request's map with the layout on it, or else a new map in this syntax.
pub fn save(
    layout: &Layout,
    output: &Path,
    syntax: Syntax,
    request: &Request,
    reads: &Reads,
    sink: &mut Sink,
) -> Result<()> {
    let blank = blank_map(layout, output, syntax)?;
    let map = request.map.unwrap_or(&blank);
    // A map that is dressed in place keeps its paths, by whichever name it is written.
    let folder = if request.dresses(output) {
        map.folder()
    } else {
        paths::folder(output)
    };
    let target = Target { syntax, folder };

    let replaced = match request.map {
        Some(map) if map.is_dressed() => Some(HandEdits::find(map, &layout.setup, target)?),
        _ => None,
    };
    let other_map = other_kept_map(request)?;
    let other_kept = match &other_map {
        Some(other) => Some(HandEdits::find(other, &layout.setup, target)?),
        None => None,
    };
    let kept = if request.keeps(map.path()) {
        replaced.as_ref()
    } else {
        None
    };

    let files = SpriteFiles::new(layout, output, reads, sink)?;
    let background = match request.map {
        // A map is its own background.
        Some(_) => None,
        None => background(layout, output, reads, sink)?,
    };
    let tiles = Tiles::new(layout, &files, background.as_ref(), map.first_free_gid());
    if tiles.first_gid + tiles.count() > Gid::LAST.into() {
        let reason = "its tilesets leave no tile ids free for the sprites";
        return Err(Error::content(map.path(), reason));
    }
    let dressing = Dressing {
        layout,
        output,
        folder,
        request,
        map,
        tiles: &tiles,
        replaced: replaced.as_ref(),
        kept: kept.or(other_kept.as_ref()),
    };
    dressing.write(sink)
}

/// The map that `--keep` names, unless it is the one that is dressed.
fn other_kept_map(request: &Request) -> Result<Option<Map>> {
    match request.keep {
        Some(path) if Syntax::of_map_named(path).is_some() && !request.dresses(path) => {
            Map::read(path, &Reads::default()).map(Some)
        }
        _ => Ok(None),
    }
}

fn blank_map(layout: &Layout, output: &Path, syntax: Syntax) -> Result<Map> {
    let canvas = &layout.setup.canvas;
    let colour = match layout.setup.picture.background {
        Background::Colour(colour) => Some(colour),
        _ => None,
    };
    Map::blank(output, syntax, (canvas.width, canvas.height), colour)
}

/// All that goes into one output.
struct Dressing<'a> {
    layout: &'a Layout,
    output: &'a Path,
    /// Where the paths in it count from.
    folder: &'a Path,
    request: &'a Request<'a>,
    map: &'a Map,
    tiles: &'a Tiles<'a>,
    /// The generated part of `map`, if it has one.
    replaced: Option<&'a HandEdits<'a>>,
    /// That of the map that `--keep` names.
    kept: Option<&'a HandEdits<'a>>,
}

/// The objects of the generated layers that hold no sprites, by role.
type Shapes = BTreeMap<&'static str, Vec<Value>>;

impl Dressing<'_> {
    fn write(&self, sink: &mut Sink) -> Result<()> {
        let root = self.map.tree()?;
        let mut shapes = self.shapes();
        let stacking = self.stacking(&shapes)?;
        let records = self.records(&root, &shapes, &stacking)?;
        let mut object_ids = Ids::of_objects(self.map, &root, self.kept)?;
        let mut layers = Layers {
            map: self.map,
            stacking: &stacking,
            replaced: self.replaced,
            kept: self.kept,
            ids: Ids::of_layers(self.map, &root, self.kept)?,
        };

        // Ids are given out from the bottom: the background, the sprites, and then the rest.
        let background = shapes.remove(BACKGROUND).map(|objects| {
            (
                BACKGROUND,
                layers.of_shapes(BACKGROUND, objects, &mut object_ids),
            )
        });
        let sprites = Sprites::new(self.layout, self.kept, &mut object_ids);
        let mut elements = BTreeMap::from_iter(background);
        self.refuse_lost_edits(&sprites, &layers)?;
        let members = sprites.members(self.tiles, self.map.origin(), layers.offset(SPRITES));
        elements.insert(
            SPRITES,
            layers.layer(SPRITES, records, sprites.count(), members),
        );
        for (role, objects) in shapes {
            elements.insert(role, layers.of_shapes(role, objects, &mut object_ids));
        }

        let kept_tileset = self.kept.map(|kept| &kept.tileset);
        let mut additions = Additions {
            tileset: self
                .tiles
                .tileset(kept_tileset, paths::folder(self.output), self.folder),
            layers: BTreeMap::new(),
            next_layer_id: layers.ids.next,
            next_object_id: object_ids.next,
        };
        for (role, slot) in &stacking.slots {
            if let Some(element) = elements.remove(role) {
                additions.layers.entry(*slot).or_default().push(element);
            }
        }
        let edits = self.map.splice(&root, additions, self.folder)?;
        drop(root);
        if self.copies_edits() {
            return self.write_as_copy(edits, sink);
        }
        sink.file(self.output, |out| edits.write(out))
    }

    fn shapes(&self) -> Shapes {
        let mut shapes = Shapes::from(shapes::areas(&self.layout.setup, self.map));
        if let Some(background) = self.tiles.background(self.map.size()) {
            shapes.insert(BACKGROUND, vec![background]);
        }
        shapes.retain(|_, objects| !objects.is_empty());
        shapes
    }

    fn stacking(&self, shapes: &Shapes) -> Result<Stacking> {
        let mut roles = ROLES.to_vec();
        roles.retain(|&role| role == SPRITES || shapes.contains_key(role));
        let earlier = self.kept.filter(|kept| kept.is_restacked).or(self.replaced);
        Stacking::new(self.map, &roles, self.request.above, earlier)
    }

    /// The properties by which a later run knows this one's work.
    fn records(&self, root: &Node, shapes: &Shapes, stacking: &Stacking) -> Result<Vec<Value>> {
        // A map that is dressed in place is no copy of itself: what was edited in it stays its own.
        let is_in_place = self.request.dresses(self.output);
        let fingerprint = if is_in_place || self.request.map.is_none() {
            self.map
                .record(FINGERPRINT)
                .unwrap_or(NO_FINGERPRINT)
                .into()
        } else {
            self.map.fingerprint()?
        };
        let mut records = vec![
            property(FINGERPRINT, fingerprint),
            property(RULES, rules_summary(&self.layout.setup)),
        ];
        if self.verifies_map_of_1_0() {
            return Ok(records);
        }
        let mut baseline = Baseline::of(self.layout);
        baseline.source = if is_in_place {
            self.map.baseline().and_then(|earlier| earlier.source)
        } else {
            Some(self.map.source_sums(root, self.folder)?)
        };
        if !stacking.is_by_hand {
            baseline.stacking = Some(self.map.stacking_checksum(&stacking.slots));
        }
        for (&role, objects) in shapes {
            baseline.shapes.insert(
                role.into(),
                Facts::of_part().checksum_of_new_objects(objects)?,
            );
        }
        self.tiles.add_to(&mut baseline)?;
        records.push(property(BASELINE, json!(baseline).to_string()));
        if self.copies_edits() {
            records.push(property(COPY, ""));
        }
        Ok(records)
    }

    /// A map that beans 1.0 wrote is not stale merely for having no baseline.
    fn verifies_map_of_1_0(&self) -> bool {
        self.request.verify
            && Map::read(self.output, &Reads::default())
                .is_ok_and(|old| old.record(BASELINE).is_none())
    }

    /// Whether edits are carried over from a file that is not replaced, and so lives on.
    fn copies_edits(&self) -> bool {
        self.kept.or(self.replaced).is_some_and(|earlier| {
            !earlier.edits.is_empty() && paths::real(earlier.map.path()) != paths::real(self.output)
        })
    }

    /// Writes the map with its own checksum in [`COPY`].
    fn write_as_copy(&self, edits: Edits, sink: &mut Sink) -> Result<()> {
        let mut bytes = Vec::new();
        edits
            .write(&mut bytes)
            .map_err(|error| Error::write(self.output, error))?;
        let copy = Map::parse(Text::decode(self.output, bytes), &self.map.files)?;
        let root = copy.tree()?;
        let mut edits = Edits::new(&copy.file);
        if let Some((mark, sum)) = copy.copy_mark(&root)
            && let Some(value) = mark.attribute("value")
        {
            edits.set(value, sum.into());
        }
        sink.file(self.output, |out| edits.write(out))
    }

    /// Only placing shows whether what was edited is still there to carry the edit.
    fn refuse_lost_edits(&self, sprites: &Sprites, layers: &Layers) -> Result<()> {
        let Some(kept) = self.kept else {
            return Ok(());
        };
        if self.request.is_unguarded() || !self.request.keeps(self.output) {
            return Ok(());
        }
        let of_sprite = sprites
            .lost_edit()
            .map(|loss| format!("{loss}\nmove it or delete it, or pass --force"));
        let other = self
            .tiles
            .lost_edit(&kept.tileset)
            .or_else(|| layers.lost_edit());
        match of_sprite.or(other.map(|loss| format!("{loss}\nundo that edit, or pass --force"))) {
            Some(reason) => Err(Error::refused(self.output, reason)),
            None => Ok(()),
        }
    }
}
