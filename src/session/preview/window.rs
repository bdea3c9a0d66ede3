//! Drawing a part of the picture at any zoom.

use std::sync::Arc;

use rayon::prelude::*;
use serde::Deserialize;

use super::scene::Preview;
use crate::error::{Error, Result};
use crate::field::Field;
use crate::geometry::{Point, Rect};
use crate::layout::{Background, Filter, Layout, Placement, Setup};
use crate::maps::scenery;
use crate::render::scenery::Scenery;
use crate::render::{Band, Guides, Mark, Renderer, reach, route_marks};
use crate::session::save::fault_marks;

const ZOOMS: std::ops::RangeInclusive<f64> = 1e-5..=1000.0;
/// Enough for the largest screens.
const LONGEST_SIDE: u32 = 8192;
/// Art that is magnified this much shows its pixels, as it does in a paint program.
const MAGNIFIED: f64 = 2.0;
/// How far a sprite's pixels can spread by filtering and guides, in the picture.
const SPREAD: f64 = 4.0;

/// A rectangle of the picture that the canvas gives at one zoom, and what shows in it.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Window {
    zoom: f64,
    left: u32,
    top: u32,
    width: u32,
    height: u32,
    /// The names of the layers that are left out.
    hidden: Vec<String>,
    /// Whether the scene's map shows, if it has no other background.
    map: bool,
    colliders: bool,
    regions: bool,
    routes: bool,
    faults: bool,
    /// The name of a field, or of a layer whose field it is, to shade by.
    field: Option<String>,
}

impl Window {
    fn rect(&self) -> Rect {
        let corner = Point::new(self.left.into(), self.top.into());
        Rect::new(
            corner,
            corner + Point::new(self.width.into(), self.height.into()),
        )
    }

    fn check(&self) -> Result<()> {
        let sides = 1..=LONGEST_SIDE;
        if ZOOMS.contains(&self.zoom) && sides.contains(&self.width) && sides.contains(&self.height)
        {
            return Ok(());
        }
        let limit = format!("{LONGEST_SIDE} pixels a side, at a zoom of {ZOOMS:?}");
        Err(Error::limit("this view", limit))
    }
}

impl Preview {
    /// The window's red, green, blue and straight alpha, row by row. At the scene's own zoom these
    /// are the pixels of its picture.
    pub fn draw(&self, window: &Window) -> Result<Vec<u8>> {
        window.check()?;
        let layout = self.seen_through(window);
        let guides = Guides {
            colliders: window.colliders,
            regions: window.regions,
            cells: false,
        };
        let marks = self.marks(window);
        let reads = &self.scene.reads;
        let mut renderer = Renderer::of_window(&layout, window.rect(), guides, &marks, reads)?;
        let field = window.field.as_ref().and_then(|name| self.field(name));
        renderer = renderer.showing(field.as_ref());
        if let Some(scenery) = self.scenery_for(window)? {
            renderer = renderer.among(scenery);
        }
        let rows: Vec<_> = Band::rows(window.width, window.height).collect();
        let bands = rows.into_par_iter().with_max_len(1);
        let bands: Vec<Vec<u8>> = bands.map(|rows| renderer.draw(rows).into_bytes()).collect();
        Ok(bands.concat())
    }

    /// The layout at the window's zoom, with only the sprites that can show in it.
    fn seen_through(&self, window: &Window) -> Layout {
        let whole = &self.outcome.layout;
        let mut layout = Layout::new(whole.setup.clone(), Vec::new());
        layout.placements = visible(whole, window);
        layout.setup.picture.filter = filter_at(window.zoom, &layout.setup, &layout.placements);
        layout.setup.picture.zoom = window.zoom;
        layout
    }

    fn marks(&self, window: &Window) -> Vec<Mark> {
        let layout = &self.outcome.layout;
        let mut marks = Vec::new();
        if window.routes {
            marks.extend_from_slice(self.route_marks.get_or_init(|| route_marks(layout)));
        }
        if window.faults {
            marks.extend(fault_marks(layout, &self.outcome.report.faults));
        }
        marks
    }

    fn field(&self, name: &str) -> Option<Field> {
        let layout = &self.outcome.layout;
        let of_layer = || {
            let mut plan = self
                .scene
                .plans
                .get(layout.setup.layer_named(name)?)?
                .clone();
            plan.fields_mut().first().map(|field| (**field).clone())
        };
        let field = self.scene.fields.get(name).cloned().or_else(of_layer)?;
        Some(layout.setup.measured(&field, &layout.placements))
    }

    fn scenery_for(&self, window: &Window) -> Result<Option<Arc<Scenery>>> {
        let layout = &self.outcome.layout;
        let path = match (&layout.setup.picture.background, &self.scene.map) {
            (Background::Map(path), _) => path.as_path(),
            (Background::Transparent, Some(map)) if window.map => map.path(),
            _ => return Ok(None),
        };
        if let Some(known) = self.scenery.get() {
            return Ok(Some(Arc::clone(known)));
        }
        let made = scenery(layout, path, &self.scene.map_request(), &self.scene.reads)?;
        Ok(Some(Arc::clone(self.scenery.get_or_init(|| made.into()))))
    }
}

fn visible(layout: &Layout, window: &Window) -> Vec<Placement> {
    let setup = &layout.setup;
    let topology = setup.canvas.topology();
    let zoom = topology.seamless_zoom(window.zoom);
    let Rect { min, max } = window.rect().grown(SPREAD);
    let to_canvas = zoom.map(f64::recip);
    let area = Rect::new(min.times(to_canvas), max.times(to_canvas));
    let shifts = topology.shifts();
    let reaches: Vec<f64> = setup.sprites.iter().map(reach).collect();
    let layers = setup.layers.iter();
    let is_hidden: Vec<bool> = layers
        .map(|one| window.hidden.contains(&one.name))
        .collect();
    let mut placements = Vec::new();
    for placement in &layout.placements {
        let reach = reaches[usize::from(placement.sprite)] * placement.pose.scale;
        let bounds = Rect::around(topology.home(placement.pose.at), reach);
        if !is_hidden[usize::from(placement.layer)]
            && shifts.iter().any(|&by| bounds.shifted(by).meets(area))
        {
            placements.push(*placement);
        }
    }
    placements
}

/// Shrinking needs averaging, and magnified pixels are clearest with none.
fn filter_at(zoom: f64, setup: &Setup, placements: &[Placement]) -> Filter {
    let shows_pixels = |placement: &Placement| {
        let sprite = setup.sprite(placement);
        let is_magnified = placement.pose.scale * zoom >= MAGNIFIED;
        sprite.cutout.is_vector() || (sprite.image.is_some() && is_magnified)
    };
    let own = &setup.picture;
    if zoom < own.zoom.min(1.0) {
        Filter::Smooth
    } else if zoom > own.zoom && zoom >= MAGNIFIED && placements.iter().all(shows_pixels) {
        Filter::Nearest
    } else {
        own.filter
    }
}
