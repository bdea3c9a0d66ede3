//! A sprite's vector art.

use std::path::Path;
use std::sync::Arc;

use image::{GrayImage, Rgba, RgbaImage};
use tiny_skia::Pixmap;
use usvg::Tree;

use super::element::{Element, LINK};
use super::links;
use super::plain::{element_of, tree_of};
use crate::colour::Tint;
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect, Transform};
use crate::limits;

/// A motif is traced from a drawing whose longer side is at least this, and under twice this.
const TRACING_SIDE: f64 = 400.0;
/// The attributes that hold a colour.
const COLOURED: [&str; 5] = [
    "fill",
    "stroke",
    "stop-color",
    "flood-color",
    "lighting-color",
];

/// Art in the pixels of its sprite. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Motif {
    path: Arc<Path>,
    tree: Arc<Tree>,
    size: (u32, u32),
}

impl Motif {
    pub(super) fn new(path: Arc<Path>, art: &Element, size: (u32, u32)) -> Result<Self> {
        let tree = tree_of(art)
            .map_err(|reason| Error::content(&*path, reason))?
            .into();
        Ok(Self { path, tree, size })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    pub fn has_filters(&self) -> bool {
        !self.tree.filters().is_empty()
    }

    /// A group with this id, which all ids inside it start with. It blends only within itself.
    pub fn to_element(&self, id: &str) -> Result<Element> {
        let mut group = self.element()?;
        group.rename_ids(&format!("{id}."));
        let mut blends = false;
        group.visit(&mut |element| {
            blends |= element
                .get("style")
                .is_some_and(|style| style.contains("blend"))
        });
        if blends {
            group.set("style", "isolation:isolate");
        }
        Ok(group.with("id", id))
    }

    /// With each colour changed, and likewise each image in it.
    pub fn recoloured(
        &self,
        change_colour: impl Fn(Tint) -> Tint,
        change_image: impl Fn(RgbaImage) -> RgbaImage,
    ) -> Result<Self> {
        let mut art = self.element()?;
        art.visit(&mut |element| {
            for (name, value) in &mut element.attributes {
                if COLOURED.contains(&name.as_str())
                    && let Ok(colour) = value.parse()
                {
                    *value = change_colour(colour).to_string();
                } else if name == LINK
                    && let Some(link) = links::with_pixels(value, &change_image)
                {
                    *value = link;
                }
            }
        });
        Self::new(self.path.clone(), &art, self.size)
    }

    /// The same art, this far in from each side of a larger sprite.
    pub fn padded(&self, padding: u32) -> Result<Self> {
        let art = self
            .element()?
            .with("transform", format!("translate({padding} {padding})"));
        let size = (self.size.0 + 2 * padding, self.size.1 + 2 * padding);
        Self::new(self.path.clone(), &art, size)
    }

    /// The alpha to trace, and its pixels to one of the sprite. That is a power of two, so that
    /// the collider's numbers stay short and exact.
    pub fn tracing(&self) -> (GrayImage, f64) {
        let side = f64::from(self.size.0.max(self.size.1));
        let mut magnification = 1.0;
        while side * magnification < TRACING_SIDE {
            magnification *= 2.0;
        }
        while side * magnification >= 2.0 * TRACING_SIDE {
            magnification /= 2.0;
        }
        (
            alpha_of(&self.tree, self.rect(), magnification),
            magnification,
        )
    }

    /// With straight alpha, and `density` pixels to one of the sprite.
    pub fn pixels(&self, density: f64) -> Result<RgbaImage> {
        /// The drawing, its copy, and a layer or two of a filter.
        const BYTES_PER_PIXEL: f64 = 16.0;
        let bytes = self.rect().area() * density * density * BYTES_PER_PIXEL;
        limits::check_memory(bytes as u64, format!("drawing {}", self.path.display()))?;
        let pixmap = pixmap_of(&self.tree, self.rect(), density);
        Ok(pixmap.as_ref().map(straight).unwrap_or_default())
    }

    /// Premultiplied pixels of this width and height, with the art where `transform` takes it.
    pub fn draw(&self, transform: Transform, (width, height): (u32, u32)) -> Option<Pixmap> {
        let mut pixmap = Pixmap::new(width, height)?;
        resvg::render(&self.tree, skia_transform(transform), &mut pixmap.as_mut());
        Some(pixmap)
    }

    pub fn rect(&self) -> Rect {
        Rect::new(
            Point::ZERO,
            Point::new(self.size.0.into(), self.size.1.into()),
        )
    }

    fn element(&self) -> Result<Element> {
        element_of(&self.tree).map_err(|reason| Error::content(&*self.path, reason))
    }
}

pub fn skia_transform(
    Transform {
        x_axis,
        y_axis,
        origin,
        ..
    }: Transform,
) -> tiny_skia::Transform {
    let [a, b, c, d, e, f] =
        [x_axis.x, x_axis.y, y_axis.x, y_axis.y, origin.x, origin.y].map(|number| number as f32);
    tiny_skia::Transform::from_row(a, b, c, d, e, f)
}

/// The same pixels with straight alpha.
pub fn straight(pixmap: &Pixmap) -> RgbaImage {
    let mut image = RgbaImage::new(pixmap.width(), pixmap.height());
    for (pixel, premultiplied) in image.pixels_mut().zip(pixmap.pixels()) {
        let colour = premultiplied.demultiply();
        *pixel = Rgba([colour.red(), colour.green(), colour.blue(), colour.alpha()]);
    }
    image
}

/// Of an area of a tree, with `density` pixels to each of its own.
pub(super) fn alpha_of(tree: &Tree, area: Rect, density: f64) -> GrayImage {
    let alpha = pixmap_of(tree, area, density).and_then(|pixmap| {
        let levels = pixmap.pixels().iter().map(|pixel| pixel.alpha());
        GrayImage::from_raw(pixmap.width(), pixmap.height(), levels.collect())
    });
    alpha.unwrap_or_default()
}

fn pixmap_of(tree: &Tree, area: Rect, density: f64) -> Option<Pixmap> {
    let size = (area.size() * density).map(f64::ceil);
    let mut pixmap = Pixmap::new(size.x as u32, size.y as u32)?;
    let transform = Transform::IDENTITY
        .prescaled(density)
        .shifted(area.min * -density);
    resvg::render(tree, skia_transform(transform), &mut pixmap.as_mut());
    Some(pixmap)
}
