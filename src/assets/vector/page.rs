//! Art where its file has it, before it is trimmed to a sprite.

use std::path::Path;
use std::sync::Arc;

use image::GrayImage;
use usvg::Tree;

use super::element::Element;
use super::motif::{Motif, alpha_of};
use super::plain::tree_of;
use crate::assets::decode::check_size;
use crate::error::{Error, Result};
use crate::geometry::{Mask, Point, Rect};
use crate::limits;

/// Pixels along the longer side of the drawing in which the art's bounds are sought.
const SEARCH_SIDE: f64 = 512.0;
/// Art may stray this far past a whole pixel, or past the page, by rounding alone.
const ROUNDING: f64 = 0.01;

/// Lengths are CSS pixels, 96 to the inch.
#[derive(Clone)]
pub struct Page {
    pub(super) path: Arc<Path>,
    pub(super) art: Element,
    /// What lies past these is not drawn.
    pub(super) edges: Option<Rect>,
}

/// A motif, and where on its page it was.
pub struct Trimmed {
    pub motif: Motif,
    pub origin: [i32; 2],
}

/// A drawing of a part of a page.
pub(super) struct Proof {
    pub alpha: GrayImage,
    origin: Point,
    /// Its pixels to one of the page.
    density: f64,
}

impl Proof {
    pub fn on_page(&self, point: Point) -> Point {
        self.origin + point / self.density
    }

    pub fn of_page(&self, point: Point) -> Point {
        (point - self.origin) * self.density
    }

    fn visible_bounds(&self) -> Rect {
        let visible =
            Mask::new(&self.alpha, self.alpha.width() as usize, |&alpha| alpha > 0).bounds();
        if visible.is_empty() {
            return visible;
        }
        Rect::new(self.on_page(visible.min), self.on_page(visible.max))
    }
}

impl Page {
    /// The art in the smallest box of whole pixels that holds it; none if it shows nothing.
    pub fn trim(&self) -> Result<Option<Trimmed>> {
        let Some(proof) = self.proof(SEARCH_SIDE)? else {
            return Ok(None);
        };
        let bounds = proof
            .visible_bounds()
            .intersection(self.extent(&self.tree(&self.art)?));
        if bounds.is_empty() {
            return Ok(None);
        }
        let origin = bounds.min.map(|at| (at + ROUNDING).floor());
        let size = (bounds.max - origin).map(|side| (side - ROUNDING).ceil().max(1.0));
        let origin = [origin.x as i32, origin.y as i32];
        let motif = self.motif(origin, (size.x as u32, size.y as u32))?;
        Ok(Some(Trimmed { motif, origin }))
    }

    /// The art, as seen through this box.
    pub fn motif(&self, [left, top]: [i32; 2], size: (u32, u32)) -> Result<Motif> {
        check_size(&self.path.display().to_string(), size, 0)?;
        let mut art = self.art.clone();
        if let Some(edges) = self.edges
            && !edges
                .grown(ROUNDING)
                .encloses(layer_bounds(&self.tree(&art)?))
        {
            art = art.clipped_to_rect(edges);
        }
        let shift = format!("translate({} {})", -i64::from(left), -i64::from(top));
        let art = Element::new("g", vec![art]).with("transform", shift);
        Motif::new(self.path.clone(), &art, size)
    }

    /// All that shows, drawn about `side` pixels long; none if nothing does.
    pub(super) fn proof(&self, side: f64) -> Result<Option<Proof>> {
        let tree = self.tree(&self.art)?;
        let extent = self.extent(&tree);
        let Some(rough) = self.draw(&tree, extent, side.min(SEARCH_SIDE))? else {
            return Ok(None);
        };
        // Invisible shapes and the regions of filters can make the extent far too large.
        let visible = rough.visible_bounds();
        if visible.is_empty() {
            return Ok(None);
        }
        let is_fine_enough = side <= SEARCH_SIDE && 2.0 * visible.area() > extent.area();
        if is_fine_enough {
            return Ok(Some(rough));
        }
        self.draw(
            &tree,
            visible.grown(1.0 / rough.density).intersection(extent),
            side,
        )
    }

    fn draw(&self, tree: &Tree, area: Rect, side: f64) -> Result<Option<Proof>> {
        if area.area() == 0.0 {
            return Ok(None);
        }
        if !Rect::around(Point::ZERO, limits::CANVAS_SIDE).encloses(area) {
            let what = format!("the drawing in {}", self.path.display());
            return Err(Error::limit(what, "1,000,000 pixels a side"));
        }
        let density = side / area.size().x.max(area.size().y);
        Ok(Some(Proof {
            alpha: alpha_of(tree, area, density),
            origin: area.min,
            density,
        }))
    }

    /// Where anything might show.
    fn extent(&self, tree: &Tree) -> Rect {
        let bounds = layer_bounds(tree);
        self.edges
            .map_or(bounds, |edges| edges.intersection(bounds))
    }

    fn tree(&self, art: &Element) -> Result<Tree> {
        tree_of(art).map_err(|reason| Error::content(&*self.path, reason))
    }
}

/// Of all shapes with their strokes, and the regions of all filters.
fn layer_bounds(tree: &Tree) -> Rect {
    tree.root()
        .layer_bounding_box()
        .map_or(Rect::EMPTY, |bounds| {
            let min = Point::new(bounds.left().into(), bounds.top().into());
            Rect::new(
                min,
                Point::new(bounds.right().into(), bounds.bottom().into()),
            )
        })
}
