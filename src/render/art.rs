//! The art of a layout's sprites: read from their files, cut from sheets or drawn as beans, and
//! tinted.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use image::RgbaImage;
use rayon::prelude::*;

use super::borders::{BorderKey, Borders, outlines};
use super::pixel::{blend, paint};
use super::recolour::Recolouring;
use crate::assets::{ArtFile, Artwork, Sprite, bean, straight};
use crate::colour::Tint;
use crate::error::Result;
use crate::files::Reads;
use crate::geometry::Transform;
use crate::layout::{Filter, Layout, Placement};

/// Vector art is drawn this many times as large as it shows, so that turning does not blur it.
const OVERSAMPLING: f64 = 2.0;
/// The longest side at which vector art is made into an image.
const LARGEST_DRAWING: f64 = 4096.0;

/// One sprite's art in one tint. Placements that have the same pixels have the same variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variant {
    /// The first sprite that has this art.
    pub sprite: u16,
    pub tint: Tint,
}

/// Where the pixels of a layout's sprites come from.
pub struct Art<'a> {
    layout: &'a Layout,
    /// For each sprite, the first that has the same art.
    originals: Vec<u16>,
    /// For each of those that is vector art, the most pixels of the picture to one of its own.
    vector_scales: BTreeMap<u16, f64>,
    bean_side: u32,
    recolouring: Recolouring,
}

impl<'a> Art<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let mut first_with_art = BTreeMap::new();
        let mut originals = Vec::new();
        for (index, sprite) in (0..=u16::MAX).zip(&layout.setup.sprites) {
            let art = (
                &sprite.image,
                sprite.frame,
                &sprite.cutout,
                sprite.width,
                sprite.height,
            );
            originals.push(*first_with_art.entry(art).or_insert(index));
        }
        Self {
            layout,
            vector_scales: vector_scales(layout, &originals),
            originals,
            bean_side: bean_side(layout),
            recolouring: Recolouring::new(&layout.setup.picture.recolour),
        }
    }

    /// The art as it is before it is recoloured.
    pub fn in_own_colours(layout: &'a Layout) -> Self {
        Self {
            recolouring: Recolouring::new(&[]),
            ..Self::new(layout)
        }
    }

    /// A variant's tint, which is recoloured as the art is.
    pub fn drawn_tint(&self, variant: Variant) -> Tint {
        self.recolouring.tint(variant.tint)
    }

    pub fn variant(&self, placement: &Placement) -> Variant {
        Variant {
            sprite: self.originals[usize::from(placement.sprite)],
            tint: placement.tint,
        }
    }

    /// Every variant that some placement has.
    pub fn variants(&self) -> BTreeSet<Variant> {
        // Collecting would first list one for every placement.
        let mut variants = BTreeSet::new();
        for placement in &self.layout.placements {
            variants.insert(self.variant(placement));
        }
        variants
    }

    pub fn sprite(&self, variant: Variant) -> &'a Sprite {
        &self.layout.setup.sprites[usize::from(variant.sprite)]
    }

    /// Pixels of the art to one of the sprite: 1, except for beans and vector art, which are drawn
    /// as finely as they are needed.
    pub fn density(&self, variant: Variant) -> f64 {
        let sprite = self.sprite(variant);
        if sprite.image.is_none() {
            return f64::from(self.bean_side) / f64::from(sprite.width);
        }
        match self.vector_scales.get(&variant.sprite) {
            Some(scale) => (OVERSAMPLING * scale).min(LARGEST_DRAWING / longer_side(sprite)),
            None => 1.0,
        }
    }

    /// What tells a variant's pixels from any others, in any layout.
    pub fn description(&self, variant: Variant) -> String {
        let sprite = self.sprite(variant);
        let art = (&sprite.image, sprite.frame, &sprite.cutout, sprite.rect());
        let colours = (variant.tint, &self.layout.setup.picture.recolour);
        format!("{art:?} {colours:?} {}", self.density(variant))
    }

    /// The longest side at which vector art shows in the picture; none for other art.
    pub fn vector_side(&self, variant: Variant) -> Option<f64> {
        Some(self.vector_scales.get(&variant.sprite)? * longer_side(self.sprite(variant)))
    }

    /// Turns a transform of the placement's sprite into one of its art's pixels.
    pub fn pixel_transform(&self, placement: &Placement, of_sprite: Transform) -> Transform {
        of_sprite.prescaled(1.0 / self.density(self.variant(placement)))
    }

    /// What `convert` makes of each variant's art, which has no border yet.
    pub fn convert<T: Send>(
        &self,
        variants: impl IntoIterator<Item = Variant>,
        reads: &Reads,
        convert: impl Fn(Variant, Artwork) -> Result<T> + Sync,
    ) -> Result<BTreeMap<Variant, T>> {
        self.with_artwork(variants, reads, |variant, artwork, _| {
            convert(variant, artwork)
        })
    }

    /// What `convert` makes of one image for each variant, with its widest border. That of vector
    /// art is a whole multiple of the sprite's size, and sharp at the largest scale in use.
    pub fn flatten<T: Send>(
        &self,
        variants: impl IntoIterator<Item = Variant>,
        reads: &Reads,
        convert: impl Fn(RgbaImage) -> Result<T> + Sync,
    ) -> Result<BTreeMap<Variant, T>> {
        self.with_artwork(variants, reads, |variant, artwork, file| {
            let sprite = self.sprite(variant);
            let density = match self.vector_scales.get(&variant.sprite) {
                Some(scale) => scale.min(LARGEST_DRAWING / longer_side(sprite)).ceil(),
                None => 1.0,
            };
            let pixels = match artwork {
                Artwork::Pixels(pixels) => pixels,
                Artwork::Vector(motif) => motif.pixels(density)?,
            };
            let widest = BTreeSet::from([BorderKey::widest(variant.sprite)]);
            let borders = file
                .map(|file| outlines(&widest, sprite, file))
                .transpose()?;
            let transform = Transform::IDENTITY.prescaled(density);
            let outline = borders.and_then(|borders| borders.into_values().next());
            let Some(border) =
                outline.and_then(|outline| outline.draw(transform, pixels.dimensions()))
            else {
                return convert(pixels);
            };
            let mut sticker = straight(&border);
            lay_over(&mut sticker, &pixels);
            convert(sticker)
        })
    }

    /// The outline of every placement that has a border.
    pub fn borders(&self, reads: &Reads) -> Result<Borders> {
        let mut keys: BTreeMap<Variant, BTreeSet<BorderKey>> = BTreeMap::new();
        for placement in &self.layout.placements {
            if let Some(key) = BorderKey::of(placement, self.layout.setup.sprite(placement)) {
                let variant = Variant {
                    sprite: key.sprite,
                    tint: Tint::NONE,
                };
                keys.entry(variant).or_default().insert(key);
            }
        }
        let borders = self.with_files(keys.keys().copied(), reads, |variant, file| {
            file.map(|file| outlines(&keys[&variant], self.sprite(variant), file))
                .transpose()
        })?;
        Ok(borders.into_values().flatten().flatten().collect())
    }

    /// What `make` makes of each variant and its file, which a bean lacks. Each file is decoded
    /// once, and none is kept.
    fn with_files<T: Send>(
        &self,
        variants: impl IntoIterator<Item = Variant>,
        reads: &Reads,
        make: impl Fn(Variant, Option<&ArtFile>) -> Result<T> + Sync,
    ) -> Result<BTreeMap<Variant, T>> {
        let mut by_file: BTreeMap<(Option<&Path>, Option<Tint>), Vec<Variant>> = BTreeMap::new();
        for variant in variants {
            let sprite = self.sprite(variant);
            let file = (sprite.image.as_deref(), sprite.cutout.key);
            by_file.entry(file).or_default().push(variant);
        }
        let made = by_file.into_par_iter().map(|((path, key), variants)| {
            let sprites: Vec<&Sprite> = variants
                .iter()
                .map(|&variant| self.sprite(variant))
                .collect();
            let file = path
                .map(|path| ArtFile::open(path, key, &sprites, reads))
                .transpose()?;
            in_order(
                variants
                    .into_par_iter()
                    .map(|variant| Ok((variant, make(variant, file.as_ref())?))),
            )
        });
        Ok(in_order(made)?.into_iter().flatten().collect())
    }

    /// As [`Art::with_files`], with each variant's art. A sprite's is made once for all its tints.
    fn with_artwork<T: Send>(
        &self,
        variants: impl IntoIterator<Item = Variant>,
        reads: &Reads,
        make: impl Fn(Variant, Artwork, Option<&ArtFile>) -> Result<T> + Sync,
    ) -> Result<BTreeMap<Variant, T>> {
        let mut tinted_ones: BTreeMap<Variant, Vec<Variant>> = BTreeMap::new();
        for variant in variants {
            let untinted = Variant {
                tint: Tint::NONE,
                ..variant
            };
            tinted_ones.entry(untinted).or_default().push(variant);
        }
        let made = self.with_files(tinted_ones.keys().copied(), reads, |untinted, file| {
            let own = file
                .map(|file| self.recoloured(file.artwork(self.sprite(untinted))?))
                .transpose()?;
            let variants = &tinted_ones[&untinted];
            let copies = rayon::iter::repeat_n(own, variants.len());
            in_order(variants.par_iter().zip(copies).map(|(&variant, own)| {
                let tint = self.drawn_tint(variant);
                let artwork = match own {
                    Some(own) => tinted(own, tint)?,
                    None => Artwork::Pixels(bean::draw(tint, self.bean_side)),
                };
                Ok((variant, make(variant, artwork, file)?))
            }))
        })?;
        Ok(made.into_values().flatten().collect())
    }

    fn recoloured(&self, artwork: Artwork) -> Result<Artwork> {
        let recolouring = &self.recolouring;
        if recolouring.is_empty() {
            return Ok(artwork);
        }
        artwork.recoloured(
            |Tint(own)| Tint(recolouring.colour(own)),
            |pixels| recolouring.image(pixels),
        )
    }
}

fn longer_side(sprite: &Sprite) -> f64 {
    sprite.width.max(sprite.height).into()
}

fn vector_scales(layout: &Layout, originals: &[u16]) -> BTreeMap<u16, f64> {
    let mut scales = BTreeMap::new();
    for placement in &layout.placements {
        if layout.setup.sprite(placement).cutout.is_vector() {
            let scale = scales
                .entry(originals[usize::from(placement.sprite)])
                .or_insert(0.0);
            *scale = (placement.pose.scale * layout.setup.picture.zoom).max(*scale);
        }
    }
    scales
}

fn lay_over(under: &mut RgbaImage, over: &RgbaImage) {
    for (pixel, over) in under.pixels_mut().zip(over.pixels()) {
        blend(&mut pixel.0, paint(over.0));
    }
}

/// All the values, or the first error in the list rather than the first in time.
fn in_order<T: Send>(results: impl ParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}

/// The side at which to draw beans, so that the largest is sharp.
fn bean_side(layout: &Layout) -> u32 {
    /// Small beans are drawn twice as large as they show, so that turning does not blur them.
    const DOUBLED_UP_TO: f64 = 512.0;
    /// Every tint is a drawing of its own, so this bounds time and memory.
    const LARGEST: f64 = 1024.0;
    let picture = &layout.setup.picture;
    let mut shown: f64 = 1.0;
    for placement in &layout.placements {
        let sprite = layout.setup.sprite(placement);
        if sprite.image.is_none() {
            shown = shown.max(f64::from(sprite.width) * placement.pose.scale * picture.zoom);
        }
    }
    let shown = shown.round();
    let doubled = 2.0 * shown.max(bean::SIZE.into());
    let side = match picture.filter {
        Filter::Smooth => doubled.min(DOUBLED_UP_TO).max(shown),
        Filter::Nearest => shown,
    };
    side.min(LARGEST) as u32
}

fn tinted(artwork: Artwork, tint: Tint) -> Result<Artwork> {
    if tint == Tint::NONE {
        return Ok(artwork);
    }
    let tint_colour = |Tint(own)| Tint([0, 1, 2].map(|index| multiply(own[index], tint.0[index])));
    artwork.recoloured(tint_colour, |pixels| tint_pixels(pixels, tint))
}

fn tint_pixels(mut pixels: RgbaImage, tint: Tint) -> RgbaImage {
    for pixel in pixels.pixels_mut() {
        for (channel, factor) in pixel.0.iter_mut().zip(tint.0) {
            *channel = multiply(*channel, factor);
        }
    }
    pixels
}

/// The product of two channels, for which 255 stands for 1, rounded to the nearest.
fn multiply(a: u8, b: u8) -> u8 {
    ((u16::from(a) * u16::from(b) + 255 / 2) / 255) as u8
}
