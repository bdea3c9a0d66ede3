//! The sprites of all layers: gathered, fitted, and given names that are unique in the layout.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::names::unique;
use super::tilesets::{TileSource, TilesetInput, fit_with};
use crate::assets::{
    Border, CellGrid, ColliderKind, Cutting, Fitted, Fitting, Frame, Shadow, Source, Sprite,
    Stencil, fit_bean, gather,
};
use crate::error::{Error, Result, unknown};
use crate::files::{Reads, composed, paths};
use crate::geometry::{Collider, Steps};
use crate::layout::Layer;
use crate::limits;
use crate::maps::UserTile;
use crate::placement::Member;
use crate::spec::{Background, LayerSpec, Length, Origin, SceneSpec, Spanned, Sprites};

/// Canvas pixels to one of an SVG, which has 96 to the inch, where both have a size on paper.
const PAPER_SCALE: f64 = Length::PIXELS_IN_INCH / 96.0;
/// The significant digits of the scale that a border is fitted for.
const BORDER_SCALE_DIGITS: u32 = 6;

/// The sprites of the layers so far.
#[derive(Clone)]
pub struct SpriteTable<'r> {
    pub sprites: Vec<Sprite>,
    /// Those of `sprites`.
    names: BTreeSet<String>,
    /// By the index of their sprite.
    shadows: BTreeMap<u16, Shadow>,
    /// The same. The bean has none.
    sources: BTreeMap<u16, Source>,
    /// For each name as it was gathered, the sprites that came from it.
    namesakes: BTreeMap<String, Vec<u16>>,
    /// The sources that came from tilesets.
    tiles: BTreeMap<TileKey, TileSource>,
    /// Files that are not sprites even if they lie in a folder of those.
    other_images: BTreeSet<PathBuf>,
    /// Whether the canvas is given in units of paper.
    is_on_paper: bool,
    reads: &'r Reads,
}

impl<'r> SpriteTable<'r> {
    pub fn new(scene: &SceneSpec, reads: &'r Reads) -> Self {
        Self {
            sprites: Vec::new(),
            names: BTreeSet::new(),
            shadows: BTreeMap::new(),
            sources: BTreeMap::new(),
            namesakes: BTreeMap::new(),
            tiles: BTreeMap::new(),
            other_images: other_images(scene, reads),
            is_on_paper: [&scene.canvas.width, &scene.canvas.height]
                .iter()
                .filter_map(|side| side.value())
                .any(|side| side.is_physical),
            reads,
        }
    }

    /// Adds the sprites of a layer, and returns its members. With no sources, that is the bean.
    /// Borders are fitted for sprites that grow by `growth`, and with none they are left out.
    pub fn add_layer(
        &mut self,
        sources: &[Source],
        spec: &LayerSpec,
        layer: &str,
        growth: Option<f64>,
    ) -> Result<Vec<Member>> {
        let fitted = self.fit_all(sources, spec, growth)?;
        let mut name_counts = BTreeMap::new();
        for Weighed {
            fitted: Fitted { sprite, .. },
            ..
        } in &fitted
        {
            *name_counts.entry(sprite.name.clone()).or_insert(0) += 1;
        }
        let scene_folder = spec.sprites.origin().map_or(Path::new(""), Origin::folder);
        let mut keys = BTreeSet::new();
        let mut members = Vec::new();
        for Weighed {
            fitted,
            weight,
            scale,
        } in fitted
        {
            let Fitted { sprite, shadow, .. } = fitted;
            let name = if name_counts[&sprite.name] > 1 {
                qualified_name(&sprite, scene_folder, self.reads)
            } else {
                sprite.name.clone()
            };
            let key = unique(&name, |key| keys.contains(key));
            keys.insert(key.clone());
            let sprite = self.add(sprite, &key, layer, scene_folder)?;
            if let Some(shadow) = shadow {
                self.shadows.insert(sprite, shadow);
            }
            let source = sources.get(members.len());
            if let Some(source) = source {
                self.sources.insert(sprite, source.clone());
            }
            members.push(Member {
                sprite,
                key,
                weight,
                rank: source.map_or(0, |source| source.rank),
                scale,
            });
        }
        Ok(members)
    }

    pub fn into_shadows(self) -> BTreeMap<u16, Shadow> {
        self.shadows
    }

    /// The picture of one of the scene's sprites, or else of an input that is one sprite. The bean
    /// has none.
    pub fn source_of(&self, written: &Spanned<String>) -> Result<Option<Source>> {
        let name = composed(&written.value);
        if let Some(index) = self.sprites.iter().position(|sprite| sprite.name == name) {
            return Ok(self.sources.get(&(index as u16)).cloned());
        }
        let gathered = gather(
            &written.value,
            written.origin.folder(),
            Cutting::default(),
            &|_| false,
            self.reads,
        );
        match gathered.map(|gathered| gathered.sources) {
            Ok(mut sources) if sources.len() == 1 => Ok(sources.pop()),
            Ok(sources) => Err(written.error(format!(
                "`{name}` holds {} sprites; name one",
                sources.len()
            ))),
            Err(error) if name.contains(['.', '/', '\\']) => Err(written.blame(error)),
            Err(_) => {
                let known = self.sprites.iter().map(|sprite| sprite.name.as_str());
                let hint = "; give an image's path for art that no layer lists";
                Err(written.error(unknown("sprite", &name, known) + hint))
            }
        }
    }

    /// A picture as this layer would have it, and the scale that gives it the layer's size.
    pub fn fit_one(
        &self,
        source: Option<&Source>,
        spec: &LayerSpec,
        layer: &Layer,
    ) -> Result<(Sprite, f64)> {
        let sources = source.map_or(&[][..], std::slice::from_ref);
        let growth = layer.border_growth.unwrap_or(1.0);
        let weighed = self.fit_all(sources, spec, Some(growth))?.swap_remove(0);
        Ok((weighed.fitted.sprite, weighed.scale))
    }

    /// Each picture once, in an order that does not depend on how the inputs were listed.
    pub fn sources(&mut self, spec: &LayerSpec, warnings: &mut Vec<String>) -> Result<Vec<Source>> {
        if let Some(list) = spec.sprites.origin()
            && spec.sprites.items().is_empty()
        {
            return Err(list.error("the list is empty; leave it out to place beans"));
        }
        check_cutting(spec)?;
        let grid = spec.cell.value().map(|size| CellGrid {
            size,
            spacing: spec.cell_spacing.or(0),
            margin: spec.cell_margin.or(0),
        });
        let cutting = Cutting {
            grid,
            key: spec.key.value(),
            splits: spec.split.is_on(),
        };
        let mut sources = BTreeMap::new();
        for given in spec.sprites.items() {
            let folder = given.origin.folder();
            let input = &given.value.input;
            let found = match TilesetInput::parse(input, folder, self.reads) {
                Some(tileset) => self.tiles_of(&tileset, given.value.weight, cutting),
                None => self.pictures_of(given, cutting, warnings),
            };
            for mut source in found.map_err(|error| given.blame(error))? {
                let image = composed(&self.reads.relative(folder, &source.image));
                // A later input says more about a sprite that a folder brought in, as in
                // `art/ art/oak.png:3`.
                let key = (
                    source.name.clone(),
                    image,
                    source.frame,
                    source.cutout().clone(),
                );
                source.rank = sources
                    .get(&key)
                    .map_or(sources.len(), |earlier: &Source| earlier.rank);
                sources.insert(key, source);
            }
            check_sprite_count(sources.len())?;
        }
        Ok(sources.into_values().collect())
    }

    fn pictures_of(
        &self,
        given: &Spanned<Sprites>,
        cutting: Cutting,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Source>> {
        let Sprites { input, weight } = &given.value;
        let folder = given.origin.folder();
        let others = &self.other_images;
        let skip = |path: &Path| others.contains(&self.reads.real(path));
        let key = format_args!("sources {input:?} {folder:?} {cutting:?} {others:?}");
        let mut found = self
            .reads
            .once(key, |reads| gather(input, folder, cutting, &skip, reads))?;
        warnings.extend(found.warnings);
        for source in &mut found.sources {
            source.weight = weight.unwrap_or(source.weight);
        }
        Ok(found.sources)
    }

    /// `weight` takes the place of the input's own.
    fn tiles_of(
        &mut self,
        tileset: &TilesetInput,
        weight: Option<f64>,
        cutting: Cutting,
    ) -> Result<Vec<Source>> {
        let mut sources = Vec::new();
        for tile in tileset.sources(cutting, self.reads)? {
            let mut source = tile.source.clone();
            source.weight = weight.unwrap_or(source.weight) * tile.probability;
            self.tiles.insert(tile_key(&source), tile);
            sources.push(source);
        }
        Ok(sources)
    }

    /// The tiles that a map can refer to.
    pub fn user_tiles(&self) -> Vec<UserTile> {
        let on_disk = self
            .tiles
            .values()
            .filter(|_| self.reads.assets().is_disk());
        on_disk.map(|own| own.tile.clone()).collect()
    }

    /// The collision shapes of a tile, unless the layer says what collides.
    fn drawn_collider(&self, source: &Source, spec: &LayerSpec) -> Option<&Collider> {
        let is_overruled = spec.collider.is_given() || spec.footprint.is_given();
        self.tiles
            .get(&tile_key(source))?
            .collider
            .as_ref()
            .filter(|_| !is_overruled)
    }

    /// Each source with its collider; or the bean, if there is none.
    fn fit_all(
        &self,
        sources: &[Source],
        spec: &LayerSpec,
        growth: Option<f64>,
    ) -> Result<Vec<Weighed>> {
        let fit = |source| self.fit(source, spec, growth);
        // Collected in order first, so that the same fault is reported on every run.
        let fitted: Vec<Result<_>> = match sources {
            [] => {
                let fitting = fitting(spec, ColliderKind::Circle);
                let key = format_args!("bean {fitting:?}");
                let fitted = self.reads.once(key, |_| Ok(fit_bean(&fitting)))?;
                let scale = spec
                    .size
                    .value()
                    .map_or(1.0, |size| size / fitted.solid_size);
                vec![Ok(Weighed {
                    fitted,
                    weight: 1.0,
                    scale,
                })]
            }
            [only] => vec![fit(only)],
            _ => sources.par_iter().map(fit).collect(),
        };
        fitted.into_iter().collect()
    }

    fn fit(&self, source: &Source, spec: &LayerSpec, growth: Option<f64>) -> Result<Weighed> {
        let fitting = fitting(spec, ColliderKind::Outline);
        let own_scale = if self.is_on_paper && source.is_physical() {
            PAPER_SCALE
        } else {
            1.0
        };
        let scale_for = |solid_size: f64| {
            spec.size
                .value()
                .map_or(own_scale, |size| size / solid_size)
        };
        let fitted = match spec.border.value().zip(growth) {
            Some((border, growth)) => {
                let smallest = spec
                    .scale
                    .value()
                    .map_or(1.0, |range| range.low.min(range.high));
                let scale = scale_for(source.solid_size(&fitting)?) * smallest * growth;
                let border = Border {
                    width: border.width,
                    colour: border.colour,
                    alpha_threshold: fitting.alpha_threshold,
                    scale: Steps::significant(scale, BORDER_SCALE_DIGITS).round(scale),
                };
                source.fit_with_border(&fitting, border)?
            }
            None if let Some(collider) = self.drawn_collider(source, spec) => {
                fit_with(collider, source, fitting)?
            }
            None => {
                let Source {
                    name, image, frame, ..
                } = source;
                let (cutout, pivot) = (source.cutout(), source.pivot);
                let key = format_args!(
                    "fitted {name:?} {image:?} {frame:?} {cutout:?} {pivot:?} {fitting:?}"
                );
                self.reads.once(key, |_| source.fit(&fitting))?
            }
        };
        Ok(Weighed {
            weight: source.weight,
            scale: scale_for(fitted.solid_size),
            fitted,
        })
    }

    /// The index of this sprite, which is added unless an earlier layer has the very same.
    /// Earlier sprites keep their names, so that a later layer never changes an earlier one.
    fn add(&mut self, sprite: Sprite, key: &str, layer: &str, scene_folder: &Path) -> Result<u16> {
        let namesakes = self.namesakes.entry(sprite.name.clone()).or_default();
        let mut same_art = None;
        for &index in namesakes.iter() {
            let earlier = &self.sprites[usize::from(index)];
            if sprite.is_same_but_for_name(earlier) {
                return Ok(index);
            }
            if same_art.is_none() && earlier.shares_art_with(&sprite) {
                same_art = Some(earlier);
            }
        }
        let name = match same_art {
            Some(earlier) => format!("{}@{layer}", earlier.name),
            None if namesakes.is_empty() => key.into(),
            None => qualified_name(&sprite, scene_folder, self.reads),
        };
        check_sprite_count(self.sprites.len() + 1)?;
        let name = unique(&name, |name| self.names.contains(name));
        self.names.insert(name.clone());
        let index = self.sprites.len() as u16;
        namesakes.push(index);
        self.sprites.push(Sprite { name, ..sprite });
        Ok(index)
    }
}

type TileKey = (String, PathBuf, Option<Frame>);

fn tile_key(source: &Source) -> TileKey {
    (source.name.clone(), source.image.clone(), source.frame)
}

/// A sprite of a layer, before it has its name.
struct Weighed {
    fitted: Fitted,
    weight: f64,
    /// What gives it the layer's size.
    scale: f64,
}

fn check_sprite_count(count: usize) -> Result<()> {
    if count > limits::KINDS {
        return Err(Error::limit("the number of different sprites", "65,535"));
    }
    Ok(())
}

fn check_cutting(spec: &LayerSpec) -> Result<()> {
    let split = spec.split.origin().filter(|_| spec.split.is_on());
    if let Some(split) = split.filter(|_| spec.cell.is_given()) {
        return Err(split.error("give only one of split and cell"));
    }
    match split.or(spec.key.origin()).or(spec.border.origin()) {
        Some(option) if !spec.sprites.is_given() => {
            Err(option.error("this is for sprites from files, and not for beans"))
        }
        _ => Ok(()),
    }
}

fn fitting(spec: &LayerSpec, default_collider: ColliderKind) -> Fitting {
    Fitting {
        collider: spec.collider.or(default_collider),
        alpha_threshold: spec.alpha_threshold.value(),
        footprint: spec.footprint.value(),
        pivot: spec.pivot.value(),
        stands: spec.ground.is_given(),
    }
}

/// The files that the scene's masks, regions and background may name.
fn other_images(scene: &SceneSpec, reads: &Reads) -> BTreeSet<PathBuf> {
    let mut images = Vec::new();
    for layer in &scene.layers {
        let near = layer.near.get().map(|near| &near.value.to);
        let regions = layer.inside.items().iter().chain(layer.avoid.items());
        let regions = regions.chain(layer.clear_of.items());
        let regions = regions.chain(layer.along.get()).chain(layer.align.get());
        for region in regions.chain(layer.ground.get()).chain(near) {
            images.push(region.path(reads));
        }
        for entry in layer.gap_to.items() {
            images.push(entry.origin.resolve(&entry.value.name, reads));
        }
        if let Some(mask) = layer.mask.get() {
            images.push(mask.path(reads));
        }
    }
    let erasures = || scene.erasures.iter().map(|erasure| erasure.value.parts());
    let erased = erasures().flat_map(|(erasure, _)| erasure.region.items());
    for region in erased.chain(scene.revision.only.items()) {
        images.push(region.path(reads));
    }
    let areas = scene
        .obstacles
        .iter()
        .chain(&scene.zones)
        .map(|area| &area.value);
    for area in areas.chain(erasures().map(|(_, shapes)| shapes)) {
        for image in area.image.values() {
            images.push(image.file.path(reads));
        }
    }
    let colourways = scene.picture.colourway.values();
    let backgrounds = colourways.filter_map(|colourway| colourway.background.as_ref());
    for background in backgrounds.chain(scene.picture.background.get()) {
        if let Background::Image(written) = &background.value {
            images.push(background.origin.resolve(written, reads));
        }
    }
    let stencils = images
        .iter()
        .filter_map(|path| Stencil::parse(path, reads).ok());
    stencils.map(|stencil| reads.real(&stencil.path)).collect()
}

/// A sprite's name after that of its sheet, or of its folder as the scene sees it. What the
/// project's own folder is called must not change a layout.
fn qualified_name(sprite: &Sprite, scene_folder: &Path, reads: &Reads) -> String {
    let Some(image) = &sprite.image else {
        return sprite.name.clone();
    };
    let image = PathBuf::from(reads.relative(scene_folder, image));
    let is_whole =
        sprite.frame.is_none() && sprite.cutout.element.is_none() && sprite.cutout.island.is_none();
    let is_named_after_file = image
        .file_stem()
        .is_some_and(|stem| composed(&stem.to_string_lossy()) == sprite.name);
    let prefix = if !is_whole && (sprite.cutout.is_plain() || !is_named_after_file) {
        image.file_stem()
    } else {
        paths::folder(&image).file_name()
    };
    match prefix {
        Some(prefix) => format!("{}/{}", composed(&prefix.to_string_lossy()), sprite.name),
        None => sprite.name.clone(),
    }
}
