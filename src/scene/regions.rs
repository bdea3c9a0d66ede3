//! Obstacles, zones and the other regions that layers name.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::value::Value;
use super::{Table, shapes, unique};
use crate::error::{Result, unknown};
use crate::files::{Reads, composed, paths};
use crate::geometry::{Collider, Point, Rect, Region, Shape, Transform, merge};
use crate::layout::{Area, Expectation, Setup};
use crate::limits;
use crate::maps::tiled::Map;

/// Adds the scene's `[[obstacle]]` and `[[zone]]` tables to the setup. Those of one name are one area.
pub fn add_areas(top: &Table, setup: &mut Setup, reads: &Reads) -> Result<()> {
    let canvas = Rect::new(Point::ZERO, setup.canvas.size());
    for (kind, own_keys) in [("obstacle", &["name"][..]), ("zone", &["name", "expect"])] {
        for (index, value) in top.list(kind).iter().enumerate() {
            let table = value.table(&[own_keys, &shapes::KINDS].concat())?;
            let name = table
                .read("name", Value::name)?
                .unwrap_or_else(|| format!("{kind}{}", index + 1));
            let expect = table
                .list("expect")
                .iter()
                .map(|value| expectation(value, setup))
                .collect::<Result<Vec<_>>>()?;
            let is_taken = setup.layer_named(&name).is_some() || setup.area_named(&name).is_some();
            let areas = if kind == "zone" {
                &mut setup.zones
            } else {
                &mut setup.obstacles
            };
            let shapes = shapes::read(table, canvas, reads)?;
            if areas.len() >= limits::KINDS {
                return Err(value.error("this is past the limit of 65,535"));
            }
            match areas.iter_mut().find(|area| area.name == name) {
                Some(area) => {
                    area.shapes.extend(shapes);
                    area.expect.extend(expect);
                }
                None if is_taken => {
                    return Err(table
                        .get("name")
                        .unwrap_or(value)
                        .error(format!("`{name}` already names something else")));
                }
                None => areas.push(Area {
                    name,
                    shapes,
                    expect,
                }),
            }
        }
    }
    Ok(())
}

fn expectation(value: &Value, setup: &Setup) -> Result<Expectation> {
    let table = value.table(&["layer", "min", "max"])?;
    let layers: Vec<&str> = setup
        .layers
        .iter()
        .map(|layer| layer.name.as_str())
        .collect();
    let layer = table.read("layer", |value| {
        one_of(value, &value.name()?, "layer", &layers)
    })?;
    let [min, max] = ["min", "max"]
        .map(|key| table.read(key, |value| value.whole(0.0..=limits::PLACEMENTS as f64)));
    match (min?, max?) {
        (None, None) => Err(value.error("give `min`, `max` or both")),
        (Some(min), Some(max)) if min > max => {
            Err(value.error(format!("min {min} is above max {max}")))
        }
        (min, max) => Ok(Expectation { layer, min, max }),
    }
}

/// `name` if it is among the `known` ones; else an error at `value` that suggests the nearest.
pub fn one_of(value: &Value, name: &str, kind: &str, known: &[&str]) -> Result<String> {
    if known.contains(&name) {
        Ok(name.into())
    } else {
        Err(value.error(unknown(kind, name, known.iter().copied())))
    }
}

/// Finds regions by what the user calls them, and adds those that are new to the setup's areas.
pub struct Regions<'r> {
    map: Option<&'r Map>,
    reads: &'r Reads,
    /// The area that each image has become.
    images: BTreeMap<PathBuf, String>,
}

impl<'r> Regions<'r> {
    pub fn new(map: Option<&'r Map>, reads: &'r Reads) -> Self {
        Self {
            map,
            reads,
            images: BTreeMap::new(),
        }
    }

    /// The name of the area that `value` stands for: a zone or an obstacle, a selection from the map, or an image.
    pub fn find(&mut self, value: &Value, setup: &mut Setup) -> Result<String> {
        let (name, path) = (value.name()?, value.path()?);
        if setup.area_named(&name).is_some() {
            return Ok(name);
        }
        let selection = self.map.map(|map| map.select(&name)).transpose();
        if let Some(shapes) = selection.map_err(|error| value.blame(error))?.flatten() {
            return Ok(add_area(setup, &name, shapes));
        }
        if path.is_file()
            || ["png", "jpg", "jpeg", "webp", "gif", "bmp"]
                .contains(&paths::extension(&path).as_str())
        {
            if let Some(name) = self.images.get(&paths::real(&path)) {
                return Ok(name.clone());
            }
            let canvas = Rect::new(Point::ZERO, setup.canvas.size());
            let shape = shapes::traced(&path, |_| canvas, self.reads)
                .map_err(|error| value.blame(error))?;
            let stem = composed(&path.file_stem().unwrap_or_default().to_string_lossy());
            let name = add_area(setup, &stem, shape.into_iter().collect());
            self.images.insert(paths::real(&path), name.clone());
            return Ok(name);
        }
        let selectors = self.map.map(Map::selectors).unwrap_or_default();
        let known = setup
            .obstacles
            .iter()
            .chain(&setup.zones)
            .map(|area| &area.name)
            .chain(&selectors);
        let mut known: Vec<&str> = known.map(String::as_str).collect();
        let is_kind_of_it = |other: &&str| {
            other
                .split_once(':')
                .is_some_and(|(_, own)| own.eq_ignore_ascii_case(&name))
        };
        if let Some(meant) = known.iter().copied().find(is_kind_of_it) {
            return Err(value.error(format!("unknown region `{name}`; did you mean `{meant}`?")));
        }
        // A map's properties are too many to list.
        known.sort_by_key(|other| other.ends_with(']'));
        let hint = if known.is_empty() {
            "; name an image, or a part of a scene or of a map given with --map"
        } else {
            ""
        };
        Err(value.error(unknown("region", &name, known) + hint))
    }
}

/// Adds a region under this name, or one like it if that is taken, and returns the name.
fn add_area(setup: &mut Setup, name: &str, shapes: Vec<Collider>) -> String {
    let name = unique(name, |name| {
        setup.area_named(name).is_some() || setup.layer_named(name).is_some()
    });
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
    let canvas = Shape::polygon(vec![interior.corners().into()]);
    let meets_canvas = |shapes: &[Collider], shifts: &[Point]| {
        Region::new(shapes, shifts).closer_than(&canvas.posed(Transform::IDENTITY), 0.0)
    };
    if !meets_canvas(shapes, &setup.canvas.topology().shifts()) {
        return Cover::Nothing;
    }
    let mut rings = merge(shapes, &setup.canvas.topology().shifts());
    rings.push(interior.grown(1.0).corners().into());
    if meets_canvas(&[Collider::Outline { rings }], &[Point::ZERO]) {
        Cover::Part
    } else {
        Cover::Everything
    }
}
