//! The regions that layers name.

use std::collections::{BTreeMap, BTreeSet};

use super::areas::is_taken;
use super::fields::Fields;
use super::lookup::{Found, OPTIONAL, look_up};
use super::names::unique;
use super::shapes;
use crate::assets::Stencil;
use crate::error::Result;
use crate::files::{Reads, composed};
use crate::geometry::{Collider, Point, Rect, Region, Shape, Transform, bytes_to_merge, merge};
use crate::layout::{Area, Layer, Setup};
use crate::limits;
use crate::maps::{Map, Sources};
use crate::spec::Spanned;

/// Finds regions by what the user calls them, and adds those that are new to the setup's areas.
pub struct Regions<'r> {
    map: Option<&'r Map>,
    reads: &'r Reads,
    /// The area that each image has become.
    images: BTreeMap<Stencil, String>,
    pub fields: Fields<'r>,
    /// Which areas are parts of the map.
    sources: &'r mut Sources,
    /// The areas that were asked for without a `?`.
    required: BTreeSet<String>,
    /// The empty areas that stand for optional regions, and the layers that those leave empty.
    missing: BTreeSet<String>,
    /// About the images.
    pub warnings: Vec<String>,
}

impl<'r> Regions<'r> {
    pub fn new(
        map: Option<&'r Map>,
        sources: &'r mut Sources,
        reads: &'r Reads,
        fields: Fields<'r>,
    ) -> Self {
        Self {
            map,
            reads,
            images: BTreeMap::new(),
            fields,
            sources,
            required: BTreeSet::new(),
            missing: BTreeSet::new(),
            warnings: Vec::new(),
        }
    }

    /// The name of the area that `region` stands for: a zone or an obstacle, a selection from the
    /// map, an image, or the upper half of a field.
    pub fn find(&mut self, region: &Spanned<String>, setup: &mut Setup) -> Result<String> {
        let area = self.area_of(region, setup)?;
        if !region.value.ends_with(OPTIONAL) {
            self.required.insert(area.clone());
        }
        if let Some(source) = self.sources.areas.get_mut(&area) {
            source.is_optional = !self.required.contains(&area);
        }
        Ok(area)
    }

    /// Whether this area stands for an optional region that is not there.
    pub fn is_missing(&self, area: &str) -> bool {
        self.missing.contains(area)
    }

    /// Whether all that would hold the layer's sprites is missing, so that it is to stay empty.
    pub fn leave_no_place_for(&self, layer: &Layer) -> bool {
        let near = layer.near.iter().map(|near| &near.to);
        let ground = layer.ground.iter().map(|ground| &ground.region);
        let along = layer.along.iter().map(|along| &along.region);
        let tuck = layer.tuck.iter().map(|tuck| &tuck.under);
        let mut hosts = near.chain(ground).chain(along).chain(tuck);
        hosts.any(|host| self.is_missing(host))
            || !layer.inside.is_empty() && layer.inside.iter().all(|area| self.is_missing(area))
    }

    /// Has the layers that grow beside this one stay empty too.
    pub fn note_empty(&mut self, layer: &Layer) {
        self.missing.insert(layer.name.clone());
    }

    fn area_of(&mut self, region: &Spanned<String>, setup: &mut Setup) -> Result<String> {
        let name = composed(&region.value);
        let found = look_up(region, setup, self.map, self.reads);
        let shapes = match found.map_err(|error| self.fields.explain_region(region, error))? {
            Found::Area(area) => return Ok(area.name.clone()),
            Found::Selection(selector, shapes) => {
                let count = shapes.len();
                let area = add_area(setup, &selector, shapes);
                self.sources.add(&area, selector, count);
                return Ok(area);
            }
            Found::Missing(selector) => {
                let area = add_area(setup, &name, Vec::new());
                self.sources.add(&area, selector, 0);
                self.missing.insert(area.clone());
                return Ok(area);
            }
            Found::Field(field) => self.fields.region(&field, setup)?,
            Found::Image(stencil) => {
                let area = self.area_of_image(&stencil, setup);
                return area.map_err(|error| region.blame(error));
            }
        };
        Ok(add_area(setup, &name, shapes))
    }

    /// The name of the area that an image shows. Each image is traced once.
    fn area_of_image(&mut self, stencil: &Stencil, setup: &mut Setup) -> Result<String> {
        let path = &stencil.path;
        let file = Stencil {
            path: self.reads.real(path),
            channel: stencil.channel,
        };
        if let Some(name) = self.images.get(&file) {
            return Ok(name.clone());
        }
        let canvas = Rect::new(Point::ZERO, setup.canvas.size());
        let shape = shapes::over_canvas(stencil, canvas, self.reads, &mut self.warnings)?;
        let stem = composed(&path.file_stem().unwrap_or_default().to_string_lossy());
        let name = add_area(setup, &stem, shape.into_iter().collect());
        self.images.insert(file, name.clone());
        Ok(name)
    }
}

/// Adds a region under this name, or one like it if that is taken, and returns the name.
fn add_area(setup: &mut Setup, name: &str, shapes: Vec<Collider>) -> String {
    let name = unique(name, |name| is_taken(name, setup));
    setup.areas.push(Area {
        name: name.clone(),
        shapes,
        expect: Vec::new(),
    });
    name
}

/// How much of the canvas a region takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cover {
    Nothing,
    Part,
    Everything,
}

pub fn cover(setup: &Setup, name: &str) -> Cover {
    let shapes = setup.area_named(name).map_or(&[][..], |area| &area.shapes);
    let interior = setup.canvas.interior();
    let shifts = setup.canvas.topology().shifts();
    let region = Region::new(shapes, &shifts);
    if !overlaps(&region, interior) {
        return Cover::Nothing;
    }
    // Merging is dear, and only a warning depends on it. A corner well outside settles the matter.
    let corners = interior.corners();
    let misses_corner = !corners
        .into_iter()
        .all(|corner| region.reaches(corner, 1.0));
    if misses_corner || limits::check_memory(bytes_to_merge(shapes, &shifts), name).is_err() {
        return Cover::Part;
    }
    // One more ring, around all of the canvas, swaps the region's inside and outside there.
    let mut rings = merge(shapes, &shifts);
    rings.push(interior.grown(1.0).corners().into());
    let outside = Region::new(&[Collider::Outline { rings }], &[Point::ZERO]);
    if overlaps(&outside, interior) {
        Cover::Part
    } else {
        Cover::Everything
    }
}

fn overlaps(region: &Region, rect: Rect) -> bool {
    let shape = Shape::polygon(vec![rect.corners().into()]);
    region.closer_than(&shape.posed(Transform::IDENTITY), 0.0)
}
