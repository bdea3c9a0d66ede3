//! The pixels of a layout's sprites: read from their files, cut from sheets or drawn as beans, and
//! tinted.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use image::RgbaImage;
use rayon::prelude::*;

use super::recolour::Recolouring;
use crate::assets::{Sprite, bean, read_picture};
use crate::colour::Tint;
use crate::error::{Error, Result};
use crate::files::Reads;
use crate::geometry::Transform;
use crate::layout::{Filter, Layout, Placement};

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
    bean_side: u32,
    recolouring: Recolouring,
}

impl<'a> Art<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let mut first_with_art = BTreeMap::new();
        let mut originals = Vec::new();
        for (index, sprite) in (0..=u16::MAX).zip(&layout.setup.sprites) {
            let art = (&sprite.image, sprite.frame, sprite.width, sprite.height);
            originals.push(*first_with_art.entry(art).or_insert(index));
        }
        Self {
            layout,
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

    /// Pixels of the art to one of the sprite: 1, except for beans, which are drawn as finely as
    /// they are needed.
    pub fn density(&self, variant: Variant) -> f64 {
        let sprite = self.sprite(variant);
        if sprite.image.is_some() {
            1.0
        } else {
            f64::from(self.bean_side) / f64::from(sprite.width)
        }
    }

    /// Turns a transform of the placement's sprite into one of its art's pixels.
    pub fn pixel_transform(&self, placement: &Placement, of_sprite: Transform) -> Transform {
        of_sprite.prescaled(1.0 / self.density(self.variant(placement)))
    }

    /// What `convert` makes of each variant's pixels. Each file is decoded once, and none is kept.
    pub fn convert<T: Send>(
        &self,
        variants: impl IntoIterator<Item = Variant>,
        reads: &Reads,
        convert: impl Fn(Variant, RgbaImage) -> Result<T> + Sync,
    ) -> Result<BTreeMap<Variant, T>> {
        let mut by_file: BTreeMap<Option<&Path>, Vec<Variant>> = BTreeMap::new();
        for variant in variants {
            let file = self.sprite(variant).image.as_deref();
            by_file.entry(file).or_default().push(variant);
        }
        let converted = by_file.into_par_iter().map(|(path, variants)| {
            let source = Source::read(path, reads)?;
            in_order(variants.into_par_iter().map(|variant| {
                let pixels = self.pixels(variant, &source)?;
                Ok((variant, convert(variant, pixels)?))
            }))
        });
        Ok(in_order(converted)?.into_iter().flatten().collect())
    }

    fn pixels(&self, variant: Variant, source: &Source) -> Result<RgbaImage> {
        match source {
            Source::Bean => Ok(bean::draw(self.drawn_tint(variant), self.bean_side)),
            Source::File { path, image } => {
                let pixels = cut(self.sprite(variant), path, image)?;
                Ok(tinted(
                    self.recolouring.image(pixels),
                    self.drawn_tint(variant),
                ))
            }
        }
    }
}

/// What some variants are made from.
enum Source<'p> {
    Bean,
    File { path: &'p Path, image: RgbaImage },
}

impl<'p> Source<'p> {
    fn read(path: Option<&'p Path>, reads: &Reads) -> Result<Self> {
        let Some(path) = path else {
            return Ok(Self::Bean);
        };
        let image = read_picture(path, reads)?;
        Ok(Self::File { path, image })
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

/// The sprite's own part of `image`, which was read from `path`.
fn cut(sprite: &Sprite, path: &Path, image: &RgbaImage) -> Result<RgbaImage> {
    let (width, height) = (sprite.width, sprite.height);
    let pixels = match sprite.frame {
        Some(frame) => frame.cut(image, width, height),
        None => (image.dimensions() == (width, height)).then(|| image.clone()),
    };
    pixels.ok_or_else(|| {
        let (across, down) = image.dimensions();
        let name = &sprite.name;
        let reason = format!(
            "at {across} x {down} pixels, this is no longer the image that `{name}` \
             ({width} x {height}) was fitted to; run `beans place` again"
        );
        Error::content(path, reason)
    })
}

fn tinted(mut pixels: RgbaImage, tint: Tint) -> RgbaImage {
    if tint == Tint::NONE {
        return pixels;
    }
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
