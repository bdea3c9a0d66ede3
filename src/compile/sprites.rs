//! The sprites of all layers: gathered, fitted, and given names that are unique in the layout.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::names::unique;
use crate::assets::{
    CellGrid, ColliderKind, Fitted, Fitting, Shadow, Source, Sprite, Stencil, fit_bean, gather,
};
use crate::error::{Error, Result};
use crate::files::{Reads, composed, paths};
use crate::limits;
use crate::placement::Member;
use crate::spec::{Background, LayerSpec, Origin, SceneSpec};

/// The sprites of the layers so far.
pub struct SpriteTable<'r> {
    pub sprites: Vec<Sprite>,
    /// By the index of their sprite.
    pub shadows: BTreeMap<u16, Shadow>,
    /// For each name as it was gathered, the sprites that came from it.
    namesakes: BTreeMap<String, Vec<u16>>,
    /// Files that are not sprites even if they lie in a folder of those.
    other_images: BTreeSet<PathBuf>,
    reads: &'r Reads,
}

impl<'r> SpriteTable<'r> {
    pub fn new(scene: &SceneSpec, reads: &'r Reads) -> Self {
        Self {
            sprites: Vec::new(),
            shadows: BTreeMap::new(),
            namesakes: BTreeMap::new(),
            other_images: other_images(scene, reads),
            reads,
        }
    }

    /// Adds the sprites of a layer, and returns its members. With no inputs, that is the bean.
    pub fn add_layer(
        &mut self,
        spec: &LayerSpec,
        layer: &str,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Member>> {
        let (sources, ranks) = self.sources(spec, warnings)?;
        let fitted = fit_all(&sources, spec)?;
        let mut name_counts = BTreeMap::new();
        for (Fitted { sprite, .. }, _) in &fitted {
            *name_counts.entry(sprite.name.clone()).or_insert(0) += 1;
        }
        let scene_folder = spec.sprites.origin().map_or(Path::new(""), Origin::folder);
        let mut keys = BTreeSet::new();
        let mut members = Vec::new();
        for (
            Fitted {
                sprite,
                solid_size,
                shadow,
            },
            weight,
        ) in fitted
        {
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
            members.push(Member {
                sprite,
                key,
                weight,
                rank: ranks.get(members.len()).copied().unwrap_or(0),
                scale: spec.size.value().map_or(1.0, |size| size / solid_size),
            });
        }
        Ok(members)
    }

    /// Each picture once, in an order that does not depend on how the inputs were listed; and the
    /// place at which each was first listed.
    fn sources(
        &self,
        spec: &LayerSpec,
        warnings: &mut Vec<String>,
    ) -> Result<(Vec<Source>, Vec<usize>)> {
        if let Some(list) = spec.sprites.origin()
            && spec.sprites.items().is_empty()
        {
            return Err(list.error("the list is empty; leave it out to place beans"));
        }
        let skip = |path: &Path| self.other_images.contains(&self.reads.real(path));
        let grid = spec.cell.value().map(|size| CellGrid {
            size,
            spacing: spec.cell_spacing.or(0),
            margin: spec.cell_margin.or(0),
        });
        let mut sources = BTreeMap::new();
        let mut ranks = BTreeMap::new();
        for given in spec.sprites.items() {
            let folder = given.origin.folder();
            let found = gather(&given.value.input, folder, grid, &skip, self.reads)
                .map_err(|error| given.blame(error))?;
            warnings.extend(found.warnings);
            for mut source in found.sources {
                source.weight = given.value.weight.unwrap_or(source.weight);
                let image = composed(&self.reads.relative(folder, &source.image));
                // A later input says more about a sprite that a folder brought in, as in
                // `art/ art/oak.png:3`.
                let key = (source.name.clone(), image, source.frame);
                let next = ranks.len();
                ranks.entry(key.clone()).or_insert(next);
                sources.insert(key, source);
            }
        }
        Ok((
            sources.into_values().collect(),
            ranks.into_values().collect(),
        ))
    }

    /// The index of this sprite, which is added unless an earlier layer has the very same.
    /// Earlier sprites keep their names, so that a later layer never changes an earlier one.
    fn add(&mut self, sprite: Sprite, key: &str, layer: &str, scene_folder: &Path) -> Result<u16> {
        let namesakes = self.namesakes.entry(sprite.name.clone()).or_default();
        let mut same_art = None;
        for &index in namesakes.iter() {
            let earlier = &self.sprites[usize::from(index)];
            if is_same_but_for_name(&sprite, earlier) {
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
        if self.sprites.len() >= limits::KINDS {
            return Err(Error::limit("the number of different sprites", "65,535"));
        }
        let name = unique(&name, |name| {
            self.sprites.iter().any(|other| other.name == name)
        });
        let index = self.sprites.len() as u16;
        namesakes.push(index);
        self.sprites.push(Sprite { name, ..sprite });
        Ok(index)
    }
}

fn is_same_but_for_name(sprite: &Sprite, other: &Sprite) -> bool {
    let renamed = Sprite {
        name: other.name.clone(),
        ..sprite.clone()
    };
    renamed == *other
}

/// Each source with its collider, and its weight; or the bean, if there is none.
fn fit_all(sources: &[Source], spec: &LayerSpec) -> Result<Vec<(Fitted, f64)>> {
    let default_collider = if sources.is_empty() {
        ColliderKind::Circle
    } else {
        ColliderKind::Outline
    };
    let fitting = Fitting {
        collider: spec.collider.or(default_collider),
        alpha_threshold: spec.alpha_threshold.value(),
        footprint: spec.footprint.value(),
        pivot: spec.pivot.value(),
        stands: spec.ground.is_given(),
    };
    let fit = |source: &Source| Ok((source.fit(&fitting)?, source.weight));
    // Collected in order first, so that the same fault is reported on every run.
    let fitted: Vec<Result<_>> = match sources {
        [] => vec![Ok((fit_bean(&fitting), 1.0))],
        [only] => vec![fit(only)],
        _ => sources.par_iter().map(fit).collect(),
    };
    fitted.into_iter().collect()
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
        if let Some(mask) = layer.mask.get() {
            images.push(mask.path(reads));
        }
    }
    for area in scene.obstacles.iter().chain(&scene.zones) {
        for image in area.value.image.values() {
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
    let prefix = if sprite.frame.is_some() {
        image.file_stem()
    } else {
        paths::folder(&image).file_name()
    };
    match prefix {
        Some(prefix) => format!("{}/{}", composed(&prefix.to_string_lossy()), sprite.name),
        None => sprite.name.clone(),
    }
}
