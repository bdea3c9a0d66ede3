//! The pixels of a layout's sprites: read from their files, cut from sheets or drawn as beans, and tinted.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use image::RgbaImage;
use rayon::prelude::*;

use crate::assets::{Sprite, bean, read_image};
use crate::colour::Tint;
use crate::error::{Error, Result};
use crate::files::Reads;
use crate::geometry::Transform;
use crate::layout::{Filter, Layout, Placement};

/// A picture in one tint. Placements that look alike have the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Look {
    /// The first sprite that has this picture.
    pub sprite: u16,
    pub tint: Tint,
}

/// Where the pixels of a layout's sprites come from.
pub struct Art<'a> {
    layout: &'a Layout,
    /// For each sprite, the first that has the same picture.
    originals: Vec<u16>,
    bean_side: u32,
}

impl<'a> Art<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let mut first = BTreeMap::new();
        let originals = (0..=u16::MAX)
            .zip(&layout.setup.sprites)
            .map(|(index, sprite)| {
                *first
                    .entry((&sprite.image, sprite.frame, sprite.width, sprite.height))
                    .or_insert(index)
            });
        Self {
            layout,
            originals: originals.collect(),
            bean_side: bean_side(layout),
        }
    }

    pub fn look(&self, placement: &Placement) -> Look {
        Look {
            sprite: self.originals[usize::from(placement.sprite)],
            tint: placement.tint,
        }
    }

    /// Every look that some placement has.
    pub fn looks(&self) -> BTreeSet<Look> {
        let mut looks = BTreeSet::new();
        looks.extend(
            self.layout
                .placements
                .iter()
                .map(|placement| self.look(placement)),
        );
        looks
    }

    pub fn sprite(&self, look: Look) -> &'a Sprite {
        &self.layout.setup.sprites[usize::from(look.sprite)]
    }

    /// Pixels of the art to one of the sprite: 1, except for beans, which are drawn as finely as they are needed.
    pub fn density(&self, look: Look) -> f64 {
        let sprite = self.sprite(look);
        if sprite.image.is_some() {
            1.0
        } else {
            f64::from(self.bean_side) / f64::from(sprite.width)
        }
    }

    /// Turns a transform of the placement's sprite into one of its art's pixels.
    pub fn pixels_to(&self, placement: &Placement, transform: Transform) -> Transform {
        let step = 1.0 / self.density(self.look(placement));
        let Transform {
            x_axis,
            y_axis,
            origin,
            scale,
        } = transform;
        Transform {
            x_axis: x_axis * step,
            y_axis: y_axis * step,
            origin,
            scale: scale * step,
        }
    }

    /// What `convert` makes of each look's pixels. Each file is decoded once, and none is kept.
    pub fn convert<T: Send>(
        &self,
        looks: impl IntoIterator<Item = Look>,
        reads: &Reads,
        convert: impl Fn(Look, RgbaImage) -> Result<T> + Sync,
    ) -> Result<BTreeMap<Look, T>> {
        let mut by_file: BTreeMap<Option<&Path>, Vec<Look>> = BTreeMap::new();
        for look in looks {
            by_file
                .entry(self.sprite(look).image.as_deref())
                .or_default()
                .push(look);
        }
        let converted = by_file.into_par_iter().map(|(path, looks)| {
            let file = path
                .map(|path| read_image(path, reads).map(|image| (path, image)))
                .transpose()?;
            let pixels = |look: Look| match &file {
                Some((path, image)) => {
                    cut(self.sprite(look), path, image).map(|pixels| tinted(pixels, look.tint))
                }
                None => Ok(bean::draw(look.tint, self.bean_side)),
            };
            in_order(
                looks
                    .into_par_iter()
                    .map(|look| Ok((look, convert(look, pixels(look)?)?))),
            )
        });
        Ok(in_order(converted)?.into_iter().flatten().collect())
    }
}

/// All the values, or the first error in the list rather than the first in time.
fn in_order<T: Send>(results: impl ParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}

/// The side at which to draw beans, so that the largest is sharp.
fn bean_side(layout: &Layout) -> u32 {
    // Small beans are drawn twice as large as they show, so that turning does not blur them.
    const DOUBLED_UP_TO: f64 = 512.0;
    const LARGEST: f64 = 1024.0;
    let setup = &layout.setup;
    let beans = layout
        .placements
        .iter()
        .filter(|placement| setup.sprite(placement).image.is_none());
    let sides = beans
        .map(|bean| f64::from(setup.sprite(bean).width) * bean.pose.scale * setup.picture.zoom);
    let shown = sides.fold(1.0, f64::max).round();
    let side = match setup.picture.filter {
        Filter::Smooth => (2.0 * shown.max(bean::SIZE.into()))
            .min(DOUBLED_UP_TO)
            .max(shown),
        Filter::Nearest => shown,
    };
    side.min(LARGEST) as u32
}

fn cut(sprite: &Sprite, path: &Path, image: &RgbaImage) -> Result<RgbaImage> {
    let pixels = match sprite.frame {
        Some(frame) => frame.cut(image, sprite.width, sprite.height),
        None => (image.dimensions() == (sprite.width, sprite.height)).then(|| image.clone()),
    };
    pixels.ok_or_else(|| {
        let (Sprite { name, width, height, .. }, (across, down)) = (sprite, image.dimensions());
        let reason = format!(
            "at {across} x {down} pixels, this is no longer the image that `{name}` ({width} x {height}) was fitted to; \
             run `beans place` again"
        );
        Error::content(path, reason)
    })
}

fn tinted(mut pixels: RgbaImage, tint: Tint) -> RgbaImage {
    if tint != Tint::NONE {
        for (channel, factor) in pixels
            .pixels_mut()
            .flat_map(|pixel| pixel.0.iter_mut().zip(tint.0))
        {
            *channel = ((u16::from(*channel) * u16::from(factor) + 127) / 255) as u8;
        }
    }
    pixels
}
