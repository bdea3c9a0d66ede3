//! A layout, its art and marks, to bands of pixels.
//!
//! Bands are drawn independently, so a picture of any size takes little memory and every core.

mod art;
mod backdrop;
mod band;
mod order;
mod overlay;
mod pixel;
mod resample;
mod stamp;
#[cfg(test)]
mod tests;
mod texture;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub use art::{Art, Look};
pub use band::Band;
pub use order::{Appearance, appearances, depths};
pub use overlay::Mark;

use crate::colour::Tint;
use crate::error::Result;
use crate::files::Reads;
use crate::geometry::{Point, Transform};
use crate::layout::{Layout, Placement, Setup};
use backdrop::Backdrop;
use overlay::Overlay;
use stamp::{Sampling, Stamp};

/// The width and height of a layout's picture.
pub fn picture_size(setup: &Setup) -> (u32, u32) {
    let size = (setup.canvas.size() * setup.picture.zoom).map(|side| side.round().max(1.0));
    (size.x as u32, size.y as u32)
}

/// A layout made ready to draw.
pub struct Renderer<'a> {
    layout: &'a Layout,
    art: Art<'a>,
    stamps: BTreeMap<Look, BTreeMap<Sampling, Stamp>>,
    backdrop: Backdrop,
    overlay: Overlay<'a>,
    /// What shows in each band, from back to front.
    bands: Vec<Vec<Appearance>>,
}

impl<'a> Renderer<'a> {
    /// Reads the art. The picture must be within the limits.
    pub fn new(layout: &'a Layout, debug: bool, marks: &[Mark], reads: &Reads) -> Result<Self> {
        let (width, height) = picture_size(&layout.setup);
        let mut renderer = Self {
            layout,
            art: Art::new(layout),
            stamps: BTreeMap::new(),
            backdrop: Backdrop::new(&layout.setup.picture, (width, height), reads)?,
            overlay: Overlay::new(layout, debug, marks),
            bands: Vec::new(),
        };
        renderer.stamps = renderer.prepare_stamps(reads)?;
        renderer.bands = renderer.sort_into_bands();
        Ok(renderer)
    }

    /// Draws one of the picture's [`Band::rows`].
    pub fn draw(&self, rows: Range<u32>) -> Band {
        let width = picture_size(&self.layout.setup).0;
        let showing = &self.bands[(rows.start / Band::height(width)) as usize];
        let mut band = self.backdrop.band(width, rows);
        for (placement, transform) in showing.iter().map(|appearance| self.posed(appearance)) {
            let (look, sampling, tint) = self.stamp_for(placement);
            self.stamps[&look][&sampling].draw(
                &mut band,
                self.art.pixels_to(placement, transform),
                tint,
            );
        }
        self.overlay.draw(
            &mut band,
            showing.iter().map(|appearance| self.posed(appearance)),
        );
        band
    }

    /// The placement, and what takes its sprite to the picture.
    fn posed(&self, appearance: &Appearance) -> (&'a Placement, Transform) {
        let (setup, placement) = (&self.layout.setup, appearance.placement(self.layout));
        let mut pose = appearance.pose(self.layout);
        pose.at = self.to_picture(pose.at);
        pose.scale *= setup.picture.zoom;
        (placement, pose.transform(setup.sprite(placement).pivot))
    }

    fn to_picture(&self, point: Point) -> Point {
        let Setup {
            canvas, picture, ..
        } = &self.layout.setup;
        point.times(canvas.topology().seamless_zoom(picture.zoom))
    }

    /// Which stamp draws a placement, and in what tint. One stamp serves all tints of an image.
    fn stamp_for(&self, placement: &Placement) -> (Look, Sampling, Tint) {
        let (setup, look) = (&self.layout.setup, self.art.look(placement));
        let scale = placement.pose.scale * setup.picture.zoom / self.art.density(look);
        let sampling = Sampling::new(setup.picture.filter, scale, placement.pose.rotation);
        match setup.sprite(placement).image {
            Some(_) => (
                Look {
                    tint: Tint::NONE,
                    ..look
                },
                sampling,
                look.tint,
            ),
            None => (look, sampling, Tint::NONE),
        }
    }

    fn prepare_stamps(&self, reads: &Reads) -> Result<BTreeMap<Look, BTreeMap<Sampling, Stamp>>> {
        let mut needed: BTreeMap<Look, BTreeSet<Sampling>> = BTreeMap::new();
        for placement in &self.layout.placements {
            let (look, sampling, _) = self.stamp_for(placement);
            needed.entry(look).or_default().insert(sampling);
        }
        self.art
            .convert(needed.keys().copied(), reads, |look, pixels| {
                needed[&look]
                    .iter()
                    .map(|&sampling| Ok((sampling, Stamp::new(&pixels, sampling)?)))
                    .collect()
            })
    }

    fn sort_into_bands(&self) -> Vec<Vec<Appearance>> {
        // Filtering and the overlay's lines spread this far past a sprite.
        const SPREAD: f64 = 4.0;
        let setup = &self.layout.setup;
        let (width, height) = picture_size(setup);
        let reaches: Vec<f64> = setup.sprites.iter().map(order::reach).collect();
        let mut bands = vec![Vec::new(); Band::rows(width, height).count()];
        let band_at = |y: f64| y as usize / Band::height(width) as usize;
        for appearance in appearances(self.layout) {
            let pose = appearance.pose(self.layout);
            let sprite = usize::from(appearance.placement(self.layout).sprite);
            let reach = reaches[sprite] * pose.scale * setup.picture.zoom + SPREAD;
            let y = self.to_picture(pose.at).y;
            let touched = bands
                .iter_mut()
                .take(band_at(y + reach) + 1)
                .skip(band_at(y - reach));
            touched.for_each(|band| band.push(appearance));
        }
        bands
    }
}
