//! A layout, its art and marks, to bands of pixels.
//!
//! Bands are drawn independently, so a picture of any size takes little memory and every core.

mod art;
mod backdrop;
mod band;
mod borders;
mod label;
mod order;
mod overlay;
mod pen;
mod pixel;
mod recolour;
mod resample;
pub mod scenery;
mod shading;
mod sheet;
mod shelf;
mod stamp;
mod stamps;
#[cfg(test)]
mod tests;
mod texture;
mod tiling;
mod vector;

use std::ops::Range;
use std::sync::Arc;

pub use art::{Art, Variant};
pub use band::Band;
pub use borders::{BorderKey, Borders};
pub use order::{Appearance, appearances, appearances_in, depths, reach};
pub use overlay::{Guides, Mark, route_marks};
pub use recolour::has_colour;
pub use sheet::Sheet;

use crate::colour::Tint;
use crate::error::Result;
use crate::field::Field;
use crate::files::Reads;
use crate::geometry::{Point, Rect, Transform};
use crate::layout::{Filter, Layout, Placement, Setup};
use backdrop::Backdrop;
use overlay::Overlay;
use pixel::{Paint, paint};
use scenery::{Piece, Scenery, draw_shape};
use stamp::Sampling;
use stamps::{Needs, Stamps};
use tiling::Tiling;

/// How far filtering and the overlay's lines spread past a sprite, in pixels of the picture.
const SPREAD: f64 = 4.0;
/// More sprites than this are a crowd, whose small vector art is stamped...
const CROWD: usize = 3000;
/// ...or than this in a window, which must keep up with a hand.
const CROWD_IN_WINDOW: usize = 200;

/// The width and height of a layout's picture.
pub fn picture_size(setup: &Setup) -> (u32, u32) {
    let size = setup.page().pixels();
    (size.x as u32, size.y as u32)
}

/// A layout made ready to draw.
pub struct Renderer<'a> {
    layout: &'a Layout,
    art: Art<'a>,
    stamps: Stamps,
    borders: Borders,
    backdrop: Backdrop,
    overlay: Overlay,
    field: Option<Field>,
    tiling: Tiling,
    /// What shows in each band of the tiling's drawn part, from back to front.
    bands: Vec<Vec<Appearance>>,
    /// With the indices of its pieces that show in each of those bands.
    scenery: Option<(Arc<Scenery>, Vec<Vec<usize>>)>,
}

impl<'a> Renderer<'a> {
    /// Reads the art. The picture must be within the limits.
    pub fn new(layout: &'a Layout, debug: bool, marks: &[Mark], reads: &Reads) -> Result<Self> {
        let tiling = Tiling::new(&layout.setup);
        let mut overlay = Overlay::new(layout, Guides::all_if(debug), tiling.canvas_corner);
        if debug {
            overlay.add_marks(&route_marks(layout));
        }
        overlay.add_marks(marks);
        Self::with(layout, tiling, overlay, CROWD, reads)
    }

    /// Draws only this rectangle of the canvas's picture, which may then be of any size.
    pub fn of_window(
        layout: &'a Layout,
        window: Rect,
        guides: Guides,
        marks: &[Mark],
        reads: &Reads,
    ) -> Result<Self> {
        let tiling = Tiling::of_window(window);
        let mut overlay = Overlay::new(layout, guides, tiling.canvas_corner);
        overlay.add_marks(marks);
        Self::with(layout, tiling, overlay, CROWD_IN_WINDOW, reads)
    }

    fn with(
        layout: &'a Layout,
        tiling: Tiling,
        overlay: Overlay,
        crowd: usize,
        reads: &Reads,
    ) -> Result<Self> {
        let mut renderer = Self {
            layout,
            art: Art::new(layout),
            stamps: Stamps::new(),
            borders: Borders::new(),
            backdrop: Backdrop::new(&layout.setup, tiling, reads)?,
            overlay,
            tiling,
            field: None,
            bands: Vec::new(),
            scenery: None,
        };
        let is_crowd = layout.placements.len() > crowd;
        renderer.stamps = stamps::prepare(&renderer.art, renderer.needs(), is_crowd, reads)?;
        renderer.borders = renderer.art.borders(reads)?;
        renderer.bands = renderer.sort_into_bands();
        Ok(renderer)
    }

    /// Shades the picture by a field.
    pub fn showing(self, field: Option<&Field>) -> Self {
        let Layout {
            setup, placements, ..
        } = self.layout;
        let field = field.map(|field| setup.measured(field, placements));
        Self { field, ..self }
    }

    /// Whether the background leaves no pixel of the picture transparent.
    pub fn is_opaque(&self) -> bool {
        self.backdrop.is_opaque()
    }

    /// Draws the sprites among the layers of a map, where `scenery` has a place for them.
    pub fn among(mut self, scenery: impl Into<Arc<Scenery>>) -> Self {
        let scenery: Arc<Scenery> = scenery.into();
        let (width, _) = self.tiling.drawn_size();
        let band_height = Band::height(width) as usize;
        let mut bands = vec![Vec::new(); self.bands.len()];
        for (index, piece) in scenery.pieces.iter().enumerate() {
            let (first, last) = piece.bounds(self.view()).map_or((0, usize::MAX), |bounds| {
                (bounds.min.y as usize, bounds.max.y as usize)
            });
            let touched = bands.iter_mut().take(last / band_height + 1);
            touched
                .skip(first / band_height)
                .for_each(|band| band.push(index));
        }
        self.scenery = Some((scenery, bands));
        self
    }

    /// Draws one of the picture's [`Band::rows`].
    pub fn draw(&self, rows: Range<u32>) -> Band {
        self.tiling.band(rows, |rows| self.draw_once(rows))
    }

    /// Draws rows that lie in one band of the tiling's drawn part.
    fn draw_once(&self, rows: Range<u32>) -> Band {
        let (width, _) = self.tiling.drawn_size();
        debug_assert_eq!(
            rows.start / Band::height(width),
            (rows.end - 1) / Band::height(width)
        );
        let number = (rows.start / Band::height(width)) as usize;
        let appearances = self.bands[number].iter();
        let showing = appearances.map(|appearance| self.posed(appearance));
        let mut band = self.backdrop.band(width, rows);
        if let Some((scenery, bands)) = &self.scenery {
            for &index in &bands[number] {
                self.draw_piece(&mut band, scenery, index, showing.clone());
            }
        } else {
            self.draw_sprites(&mut band, showing.clone(), Paint::ONE);
        }
        if let Some(field) = &self.field {
            let corner = self.tiling.canvas_corner;
            let zoom = self.to_picture(Point::new(1.0, 1.0)) - corner;
            shading::draw(&mut band, &|pixel| {
                let offset = pixel - corner;
                field.at(Point::new(offset.x / zoom.x, offset.y / zoom.y))
            });
        }
        self.overlay.draw(&mut band, showing);
        band
    }

    fn draw_border(
        &self,
        band: &mut Band,
        placement: &Placement,
        transform: Transform,
        shade: Paint,
    ) {
        let sprite = self.layout.setup.sprite(placement);
        if let Some(outline) =
            BorderKey::of(placement, sprite).and_then(|key| self.borders.get(&key))
        {
            vector::paint(band, sprite.rect(), transform, shade, |transform, size| {
                outline.draw(transform, size)
            });
        }
    }

    fn draw_piece(
        &self,
        band: &mut Band,
        scenery: &Scenery,
        index: usize,
        showing: impl Iterator<Item = (&'a Placement, Transform)>,
    ) {
        let setup = &self.layout.setup;
        match &scenery.pieces[index] {
            Piece::Tile(tile) => {
                let image = &scenery.images[tile.image];
                tile.draw(band, image, self.view(), setup.picture.filter);
            }
            Piece::Shape(shape, colour, shadow) => {
                draw_shape(band, shape, *colour, *shadow, self.view())
            }
            Piece::Sprites(into, colour) => {
                let own = showing.filter(|(one, _)| setup.layer(one).map_layer() == into);
                self.draw_sprites(band, own, paint(colour.0));
            }
        }
    }

    /// Their pixels are multiplied by `shade`.
    fn draw_sprites(
        &self,
        band: &mut Band,
        sprites: impl Iterator<Item = (&'a Placement, Transform)>,
        shade: Paint,
    ) {
        for (placement, transform) in sprites {
            self.draw_border(band, placement, transform, shade);
            let (variant, sampling, tint) = self.stamp_for(placement);
            let transform = self.art.pixel_transform(placement, transform);
            self.stamps[&variant][&sampling].draw(band, transform, tint, shade);
        }
    }

    /// Takes the canvas to the picture.
    fn view(&self) -> Transform {
        let origin = self.to_picture(Point::ZERO);
        Transform {
            x_axis: self.to_picture(Point::new(1.0, 0.0)) - origin,
            y_axis: self.to_picture(Point::new(0.0, 1.0)) - origin,
            origin,
            scale: self.layout.setup.picture.zoom,
        }
    }

    /// The placement, and what takes its sprite to the picture.
    fn posed(&self, appearance: &Appearance) -> (&'a Placement, Transform) {
        let setup = &self.layout.setup;
        let placement = appearance.placement(self.layout);
        let mut pose = appearance.pose(self.layout);
        pose.at = self.to_picture(pose.at);
        pose.scale *= setup.picture.zoom;
        (placement, pose.transform(setup.sprite(placement).pivot))
    }

    fn to_picture(&self, point: Point) -> Point {
        let setup = &self.layout.setup;
        point.times(setup.canvas.topology().seamless_zoom(setup.picture.zoom))
            + self.tiling.canvas_corner
    }

    /// Which stamp draws a placement, and the tint that is left to apply. One stamp serves all
    /// tints of an image, but a bean's tint colours only its coat, so each has its own.
    fn stamp_for(&self, placement: &Placement) -> (Variant, Sampling, Tint) {
        let setup = &self.layout.setup;
        let variant = self.art.variant(placement);
        let scale = placement.pose.scale * setup.picture.zoom / self.art.density(variant);
        let is_vector = setup.sprite(placement).cutout.is_vector();
        let filter = if is_vector {
            Filter::Smooth
        } else {
            setup.picture.filter
        };
        let sampling = Sampling::new(filter, scale, placement.pose.rotation);
        let is_bean = setup.sprite(placement).image.is_none();
        if is_bean {
            return (variant, sampling, Tint::NONE);
        }
        let untinted = Variant {
            tint: Tint::NONE,
            ..variant
        };
        (untinted, sampling, self.art.drawn_tint(variant))
    }

    fn needs(&self) -> Needs {
        let mut needs = Needs::new();
        for placement in &self.layout.placements {
            let (variant, sampling, _) = self.stamp_for(placement);
            needs.entry(variant).or_default().insert(sampling);
        }
        needs
    }

    fn sort_into_bands(&self) -> Vec<Vec<Appearance>> {
        let setup = &self.layout.setup;
        let (width, height) = self.tiling.drawn_size();
        let band_height = Band::height(width) as usize;
        let reaches: Vec<f64> = setup.sprites.iter().map(order::reach).collect();
        let mut bands = vec![Vec::new(); Band::rows(width, height).count()];
        let view = setup.page().view();
        let periodic = setup.canvas.topology().periodic_axes();
        let drawn = Rect::new(
            periodic.select(Point::ZERO, view.min),
            periodic.select(setup.canvas.size(), view.max),
        );
        for appearance in appearances_in(self.layout, drawn) {
            let pose = appearance.pose(self.layout);
            let sprite = usize::from(appearance.placement(self.layout).sprite);
            let reach = reaches[sprite] * pose.scale * setup.picture.zoom + SPREAD;
            let y = self.to_picture(pose.at).y;
            let first = (y - reach) as usize / band_height;
            let last = (y + reach) as usize / band_height;
            for band in bands.iter_mut().take(last + 1).skip(first) {
                band.push(appearance);
            }
        }
        bands
    }
}
