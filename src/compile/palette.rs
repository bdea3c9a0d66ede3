//! The sprites that a layer lists and could list, for an editor to offer.

use std::path::Path;

use serde::Serialize;

use super::sprites::SpriteTable;
use crate::assets::{Input, Source, Sprite};
use crate::error::Result;
use crate::files::Reads;
use crate::layout::Layer;
use crate::spec::{LayerSpec, SceneSpec, Spanned, Sprites};

/// The most sprites of one input that are offered without being listed.
const MOST_SIBLINGS: usize = 1000;

/// What one of a layer's inputs stands for.
#[derive(Serialize)]
pub struct Listing {
    weight: f64,
    /// Its sprites.
    pub chosen: Vec<Swatch>,
    /// The others in the same sheet or folder.
    pub siblings: Vec<Swatch>,
}

/// One sprite.
#[derive(Clone, Serialize)]
pub struct Swatch {
    /// The input that names it alone, from the scene's folder.
    pub input: String,
    name: String,
    #[serde(skip)]
    pub(crate) sprite: Sprite,
}

/// For each layer, a listing for each of its inputs. The scene is in `folder`.
pub fn palette(scene: &SceneSpec, folder: &Path, reads: &Reads) -> Result<Vec<Vec<Listing>>> {
    let table = SpriteTable::new(scene, reads);
    let mut layers = Vec::new();
    for layer in &scene.layers {
        let lister = Lister {
            table: &table,
            layer,
            folder,
            reads,
        };
        let inputs = layer.sprites.items().iter();
        let listings = inputs.map(|given| lister.listing(given));
        layers.push(listings.collect::<Result<_>>()?);
    }
    Ok(layers)
}

struct Lister<'l> {
    table: &'l SpriteTable<'l>,
    layer: &'l LayerSpec,
    folder: &'l Path,
    reads: &'l Reads,
}

impl Lister<'_> {
    fn listing(&self, given: &Spanned<Sprites>) -> Result<Listing> {
        let input = Input::parse(&given.value.input, given.origin.folder(), self.reads)?;
        let chosen = self.sources(given.clone())?;
        let mut siblings = Vec::new();
        if input.pick.is_some() {
            let whole = Spanned::new(Sprites::new(&input.path), given.origin.clone());
            siblings = self.sources(whole).unwrap_or_default();
            siblings
                .retain(|source| is_part(source) && !chosen.iter().any(|one| is_same(one, source)));
            siblings.truncate(MOST_SIBLINGS);
        }
        let container = given.origin.resolve(&input.path, self.reads);
        let container = self.reads.relative(self.folder, &container);
        let is_one_file = self.reads.is_file(&self.folder.join(&container));
        let name_of = |source: &Source| match &input.pick {
            Some(pick) if chosen.len() == 1 && is_same(&chosen[0], source) => {
                format!("{container}#{pick}")
            }
            None if chosen.len() == 1 && is_one_file => container.clone(),
            _ if is_part(source) => format!("{container}#{}", source.name),
            _ => self.reads.relative(self.folder, &source.image),
        };
        let swatches = |sources: &[Source]| -> Result<Vec<Swatch>> {
            let sources = sources.iter();
            sources.map(|one| self.swatch(one, name_of(one))).collect()
        };
        Ok(Listing {
            weight: input.weight,
            chosen: swatches(&chosen)?,
            siblings: swatches(&siblings)?,
        })
    }

    fn sources(&self, input: Spanned<Sprites>) -> Result<Vec<Source>> {
        let layer = LayerSpec {
            sprites: input.into(),
            ..self.layer.clone()
        };
        self.table.clone().sources(&layer, &mut Vec::new())
    }

    fn swatch(&self, source: &Source, input: String) -> Result<Swatch> {
        let plain = LayerSpec::default();
        let (sprite, _) = self
            .table
            .fit_one(Some(source), &plain, &Layer::default())?;
        Ok(Swatch {
            input,
            name: source.name.clone(),
            sprite,
        })
    }
}

/// Whether its file holds other sprites too.
fn is_part(source: &Source) -> bool {
    let cutout = source.cutout();
    let is_frame = source.frame.is_some() && cutout.is_plain();
    is_frame || cutout.island.is_some() || cutout.element.is_some()
}

fn is_same(a: &Source, b: &Source) -> bool {
    a.name == b.name && a.image == b.image
}
