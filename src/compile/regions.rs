//! The regions that layers name.

use std::collections::BTreeMap;

use super::areas::is_taken;
use super::names::unique;
use super::shapes;
use crate::assets::Stencil;
use crate::error::{Result, unknown};
use crate::files::{Reads, composed};
use crate::geometry::{Collider, Point, Rect, Region, Shape, Transform, bytes_to_merge, merge};
use crate::layout::{Area, Setup};
use crate::limits;
use crate::maps::tiled::Map;
use crate::spec::Spanned;

/// Finds regions by what the user calls them, and adds those that are new to the setup's areas.
pub struct Regions<'r> {
    map: Option<&'r Map>,
    reads: &'r Reads,
    /// The area that each image has become.
    images: BTreeMap<Stencil, String>,
    /// About the images.
    pub warnings: Vec<String>,
}

impl<'r> Regions<'r> {
    pub fn new(map: Option<&'r Map>, reads: &'r Reads) -> Self {
        Self {
            map,
            reads,
            images: BTreeMap::new(),
            warnings: Vec::new(),
        }
    }

    /// The name of the area that `region` stands for: a zone or an obstacle, a selection from the
    /// map, or an image.
    pub fn find(&mut self, region: &Spanned<String>, setup: &mut Setup) -> Result<String> {
        let name = composed(&region.value);
        if setup.area_named(&name).is_some() {
            return Ok(name);
        }
        if let Some(map) = self.map
            && let Some(shapes) = map.select(&name).map_err(|error| region.blame(error))?
        {
            return Ok(add_area(setup, &name, shapes));
        }
        let stencil = Stencil::parse(&region.path(self.reads), self.reads);
        let stencil = stencil.map_err(|error| region.blame(error))?;
        if stencil.may_be_image(self.reads) {
            let area = self.area_of_image(&stencil, setup);
            return area.map_err(|error| region.blame(error));
        }
        Err(region.error(self.describe_unknown(&name, setup)))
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

    /// Says that no region has this name, and what was probably meant.
    fn describe_unknown(&self, name: &str, setup: &Setup) -> String {
        let selectors = self.map.map(Map::selectors).unwrap_or_default();
        let areas = setup.obstacles.iter().chain(&setup.zones);
        let mut known: Vec<&str> = areas.map(|area| area.name.as_str()).collect();
        known.extend(selectors.iter().map(String::as_str));
        for selector in &known {
            if let Some((_prefix, rest)) = selector.split_once(':')
                && rest.eq_ignore_ascii_case(name)
            {
                return format!("unknown region `{name}`; did you mean `{selector}`?");
            }
        }
        // A map's properties are too many to list, so they come last.
        known.sort_by_key(|selector| selector.ends_with(']'));
        let hint = if known.is_empty() {
            "; name an image, or a part of a scene or of a map given with --map"
        } else {
            ""
        };
        unknown("region", name, known) + hint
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
