//! Putting a dressed map together.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::borrowing::Loans;
use super::ids::Ids;
use super::layers::Layers;
use super::splice::Additions;
use super::sprites::{Sprites, recorded_indices};
use super::stacking::Stacking;
use super::tiles::Tiles;
use crate::error::{Error, Result};
use crate::export::names::plain_name;
use crate::export::sprite_files::{SpriteFiles, background};
use crate::files::{Reads, Sink, paths};
use crate::layout::{Background, Layout, Setup};
use crate::maps::kept::rules_summary;
use crate::maps::request::Request;
use crate::maps::rules::Rules;
use crate::maps::tiled::compare::Facts;
use crate::maps::tiled::document::{Addition, Edits, Node, Syntax, Target, property};
use crate::maps::tiled::edits::HandEdits;
use crate::maps::tiled::generated::{Baseline, shapes};
use crate::maps::tiled::model::marks::{
    BACKGROUND, BASELINE, COPY, FINGERPRINT, MARK, ROLES, RULES, SPRITES,
};
use crate::maps::tiled::model::{Gid, Map};
use crate::render::Variant;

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
    dress(
        layout,
        output,
        syntax,
        request,
        reads,
        sink,
        |edits, sink| sink.file(output, |out| edits.write(out)),
    )
}

/// The request's map with the layers that dressing gives it, but with no sprites on them.
pub fn empty_layers(setup: &Setup, map: &Map, request: &Request, reads: &Reads) -> Result<Map> {
    let mut outputs = request.files.iter();
    let output = outputs.find(|output| Syntax::of_map_named(output) == Some(map.syntax()));
    let output = output.filter(|_| request.tiled().is_some());
    let output = output.map_or(map.path(), PathBuf::as_path);
    let source = crate::maps::map::Map::Tiled(map.clone());
    let request = Request {
        map: Some(&source),
        force: true,
        ..*request
    };
    let path = if request.dresses(output) {
        map.path()
    } else {
        output
    };
    let layout = Layout::new(setup.clone(), Vec::new());
    let unwritten = &mut Sink::comparing();
    dress(
        &layout,
        output,
        map.syntax(),
        &request,
        reads,
        unwritten,
        |edits, _| Map::parse(edits.into_text(path), &map.files),
    )
}

/// Gives `sink` the sprites' files, and then `finish` the map.
fn dress<T>(
    layout: &Layout,
    output: &Path,
    syntax: Syntax,
    request: &Request,
    reads: &Reads,
    sink: &mut Sink,
    finish: impl FnOnce(Edits, &mut Sink) -> Result<T>,
) -> Result<T> {
    let blank = blank_map(layout, output, syntax)?;
    let names = layout.setup.map_layers();
    let loans = Loans::new(layout, request.sources);
    let source = request
        .tiled()
        .unwrap_or(&blank)
        .with_layers_claimed(&names)?;
    let source = &source.with_tilesets(loans.tilesets(&layout.placements))?;
    // A map that is dressed in place keeps its paths, by whichever name it is written.
    let path = if request.dresses(output) {
        source.path()
    } else {
        output
    };
    let folder = paths::folder(path);
    let target = Target { syntax, folder };
    let kept_map = kept_map(request)?;
    let is_wanted = |variant: Variant| loans.tile(variant.sprite, variant.tint).is_none();
    let files = SpriteFiles::named(
        &file_prefix(&names),
        &is_wanted,
        layout,
        output,
        reads,
        sink,
    )?;
    let mut background = match request.tiled() {
        // A map is its own background.
        Some(_) => None,
        None => background(layout, output, reads, sink)?,
    };

    let kept_dressings = kept_map.as_ref().map(|kept| kept.focused(&names));
    let kept_sprites = kept_dressings
        .as_ref()
        .map(Map::sprites)
        .unwrap_or_default();
    let indices = recorded_indices(layout, &kept_sprites, request.former_poses);
    drop(kept_sprites);

    let copied = source.checksums_of_others(&names, folder)?;
    let mut map = match request.overwritten(output) {
        Ok(Some(old)) => source.with_others_of(&old, &names)?,
        _ => source.clone(),
    };
    for (index, &name) in names.iter().enumerate() {
        let source = source.focused(&[name]);
        let kept_map = kept_map.as_ref().map(|kept| kept.focused(&[name]));
        let replaced = hand_edits(Some(&source), layout, target)?;
        let other_kept = match &kept_map {
            Some(kept) if Arc::ptr_eq(&kept.file, &source.file) => None,
            other => Some(hand_edits(other.as_ref(), layout, target)?),
        };
        let focused = map.focused(&[name]);
        // The background and the scene's shapes go with the first dressing.
        let background = background.take();
        let kept = other_kept.as_ref().unwrap_or(&replaced).as_ref();
        let kept_tileset = kept.map(|kept| &kept.tileset);
        let tiles = Tiles::new(
            layout,
            &files,
            &loans,
            background.as_ref(),
            kept_tileset,
            &focused,
        );
        if tiles.end_gid() > Gid::LAST.into() {
            let reason = "its tilesets leave no tile ids free for the sprites";
            return Err(Error::content(source.path(), reason));
        }
        let dressing = Dressing {
            layout,
            output,
            folder,
            request,
            map: &focused,
            tiles: &tiles,
            replaced: replaced.as_ref(),
            kept,
            indices: &indices,
            copied: &copied,
            has_shapes: index == 0,
        };
        if index + 1 == names.len() {
            return dressing.write(|edits| finish(edits, sink));
        }
        map = dressing.write(|edits| Map::parse(edits.into_text(path), &source.files))?;
    }
    unreachable!("a setup has at least one layer of the map to go into")
}

/// What tells the files of these dressings from those of another scene in the same folder.
fn file_prefix(names: &[&str]) -> String {
    match names {
        [first, ..] if !names.contains(&MARK) => format!("{}.", plain_name(first)),
        _ => String::new(),
    }
}

/// The map that `--keep` names.
fn kept_map(request: &Request) -> Result<Option<Map>> {
    match request.keep {
        Some(path) if request.dresses(path) => Ok(request.tiled().cloned()),
        Some(path) if Syntax::of_map_named(path).is_some() => {
            Map::read(path, &Reads::default()).map(Some)
        }
        _ => Ok(None),
    }
}

/// The dressing in focus, if the map has it.
fn hand_edits<'m>(
    map: Option<&'m Map>,
    layout: &'m Layout,
    target: Target<'m>,
) -> Result<Option<HandEdits<'m>>> {
    let dressed = map.filter(|map| map.is_dressed());
    dressed
        .map(|map| HandEdits::find(map, &layout.setup, target))
        .transpose()
}

fn blank_map(layout: &Layout, output: &Path, syntax: Syntax) -> Result<Map> {
    let canvas = &layout.setup.canvas;
    let colour = match layout.setup.picture.background {
        Background::Colour(colour) => Some(colour),
        _ => None,
    };
    Map::blank(output, syntax, (canvas.width, canvas.height), colour)
}

/// All that goes into one dressing of one output.
struct Dressing<'a> {
    layout: &'a Layout,
    output: &'a Path,
    /// Where the paths in it count from.
    folder: &'a Path,
    request: &'a Request<'a>,
    /// With this dressing in focus, and those before it written.
    map: &'a Map,
    tiles: &'a Tiles<'a>,
    /// This dressing in the map that `--map` names, if that has it.
    replaced: Option<&'a HandEdits<'a>>,
    /// That of the map that `--keep` names.
    kept: Option<&'a HandEdits<'a>>,
    /// The index that each placement is recorded with.
    indices: &'a [u32],
    /// The checksums of the other dressings of the map that `--map` names.
    copied: &'a BTreeMap<String, u32>,
    has_shapes: bool,
}

/// The objects of the generated layers that hold no sprites, by role.
type Shapes = BTreeMap<&'static str, Vec<Value>>;

impl Dressing<'_> {
    /// Gives `finish` the map with this dressing.
    fn write<T>(&self, finish: impl FnOnce(Edits) -> Result<T>) -> Result<T> {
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
        let sprites = Sprites::new(
            self.layout,
            self.map.dressing(),
            self.kept,
            self.request.former_poses,
            self.indices,
            &mut object_ids,
        );
        let mut elements = BTreeMap::from_iter(background);
        self.refuse_lost_edits(&sprites, &layers)?;
        let members = sprites.members(self.tiles, self.map, layers.offset(SPRITES));
        elements.insert(
            SPRITES,
            layers.layer(SPRITES, records, sprites.count(), members),
        );
        for (role, objects) in shapes {
            elements.insert(role, layers.of_shapes(role, objects, &mut object_ids));
        }

        let kept_tileset = self.kept.map(|kept| &kept.tileset);
        let tileset = self
            .tiles
            .tileset(kept_tileset, paths::folder(self.output), self.folder);
        let mut additions = Additions {
            tilesets: (
                self.tiles.first_gid,
                tileset.map(Addition::New).into_iter().collect(),
            ),
            layers: BTreeMap::new(),
            floor: stacking.floor,
            next_layer_id: layers.ids.next,
            next_object_id: object_ids.next,
        };
        for (role, slot) in &stacking.slots {
            if let Some(element) = elements.remove(role) {
                let in_slot = additions.layers.entry(*slot).or_default();
                in_slot.push(Addition::New(element));
            }
        }
        let edits = self.map.splice(&root, additions, self.folder)?;
        drop(root);
        if self.copies_edits() {
            return self.write_as_copy(edits, finish);
        }
        finish(edits)
    }

    fn shapes(&self) -> Shapes {
        if !self.has_shapes {
            return Shapes::new();
        }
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
        let is_by_hand = earlier.is_some_and(|earlier| earlier.is_restacked);
        let above = match self.layout.setup.above(self.map.dressing()) {
            // A new map has no layers to go above.
            Some(_) if is_by_hand || self.request.tiled().is_none() => None,
            own => own.or(self.request.above),
        };
        Stacking::new(self.map, &roles, above, earlier)
    }

    /// The properties by which a later run knows this one's work.
    fn records(&self, root: &Node, shapes: &Shapes, stacking: &Stacking) -> Result<Vec<Value>> {
        // A map that is dressed in place is no copy of itself: what was edited in it stays its own.
        let is_in_place = self.request.dresses(self.output);
        let fingerprint = if is_in_place || self.request.tiled().is_none() {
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
        records.extend(self.tiles.record_of_borrowed());
        if self.verifies_map_of_1_0() {
            return Ok(records);
        }
        let mut baseline = Baseline::of(self.layout, self.indices);
        if !is_in_place {
            baseline.source = Some(self.map.source_sums(root, self.folder)?);
            baseline.copied = self.copied.clone();
        } else if let Some(earlier) = self.map.baseline() {
            baseline.source = earlier.source;
            baseline.copied = earlier.copied;
        }
        let sources = self.request.sources.cloned().unwrap_or_default();
        baseline.rules = Some(Rules::of(self.layout, &sources));
        baseline.regions = sources.shapes_in(&self.layout.setup);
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
    fn write_as_copy<T>(&self, edits: Edits, finish: impl FnOnce(Edits) -> Result<T>) -> Result<T> {
        let copy = Map::parse(edits.into_text(self.output), &self.map.files)?;
        let copy = copy.focused(&[self.map.dressing()]);
        let root = copy.tree()?;
        let mut edits = Edits::new(&copy.file);
        if let Some(mark) = copy.copy_mark(&root)
            && let Some(value) = mark.attribute("value")
        {
            edits.set(value, copy.copy_checksum(&root)?.into());
        }
        finish(edits)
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
            .map(|loss| format!("{loss}\nmove it, pin it or delete it, or pass --force"));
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
