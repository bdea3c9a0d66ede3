//! The obstacles and zones that a scene lists.

use std::collections::BTreeMap;

use super::names::one_of;
use super::shapes;
use crate::error::Result;
use crate::files::Reads;
use crate::geometry::{Point, Rect};
use crate::layout::{Area, Expectation, Setup};
use crate::limits;
use crate::spec::{self, AreaSpec, SceneSpec, Spanned};

/// Adds them to the setup. Those of one name are one area.
pub fn add(
    scene: &SceneSpec,
    setup: &mut Setup,
    reads: &Reads,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let mut taken = names_in(setup);
    for (number, spec) in (1..).zip(&scene.obstacles) {
        let area = area(spec, format!("obstacle{number}"), setup, reads, warnings)?;
        insert(
            area,
            spec,
            &mut taken,
            (Kind::Obstacle, &mut setup.obstacles),
        )?;
    }
    for (number, spec) in (1..).zip(&scene.zones) {
        let area = area(spec, format!("zone{number}"), setup, reads, warnings)?;
        insert(area, spec, &mut taken, (Kind::Zone, &mut setup.zones))?;
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Obstacle,
    Zone,
    Other,
}

/// What each name stands for, and its index among those of its kind.
type Names = BTreeMap<String, (Kind, usize)>;

fn names_in(setup: &Setup) -> Names {
    let mut names = Names::new();
    for layer in &setup.layers {
        names.insert(layer.name.clone(), (Kind::Other, 0));
    }
    for (kind, areas) in [
        (Kind::Other, &setup.areas),
        (Kind::Zone, &setup.zones),
        (Kind::Obstacle, &setup.obstacles),
    ] {
        let own = areas.iter().enumerate();
        names.extend(own.map(|(index, area)| (area.name.clone(), (kind, index))));
    }
    names
}

/// Whether a layer or an area has this name.
pub fn is_taken(name: &str, setup: &Setup) -> bool {
    setup.layer_named(name).is_some() || setup.area_named(name).is_some()
}

fn area(
    spec: &Spanned<AreaSpec>,
    default_name: String,
    setup: &Setup,
    reads: &Reads,
    warnings: &mut Vec<String>,
) -> Result<Area> {
    let canvas = Rect::new(Point::ZERO, setup.canvas.size());
    let expect = spec.value.expect.values();
    let expect = expect.map(|given| expectation(given, setup));
    Ok(Area {
        name: spec.value.name.or(default_name),
        expect: expect.collect::<Result<_>>()?,
        shapes: shapes::of_area(spec, canvas, reads, warnings)?,
    })
}

/// Joins `area` to its namesake among `areas`, or else adds it if its name is free.
fn insert(
    area: Area,
    spec: &Spanned<AreaSpec>,
    taken: &mut Names,
    (kind, areas): (Kind, &mut Vec<Area>),
) -> Result<()> {
    if areas.len() >= limits::KINDS {
        return Err(spec.error("this is past the limit of 65,535"));
    }
    match taken.get(&area.name) {
        Some(&(its_kind, index)) if its_kind == kind => {
            areas[index].shapes.extend(area.shapes);
            areas[index].expect.extend(area.expect);
        }
        Some(_) => {
            let origin = spec.value.name.origin().unwrap_or(&spec.origin);
            return Err(origin.error(format!("`{}` already names something else", area.name)));
        }
        None => {
            taken.insert(area.name.clone(), (kind, areas.len()));
            areas.push(area);
        }
    }
    Ok(())
}

fn expectation(given: &spec::Expectation, setup: &Setup) -> Result<Expectation> {
    let layers: Vec<&str> = setup.layers.iter().map(|layer| &*layer.name).collect();
    let layer = given.layer.as_ref();
    let layer = layer.map(|name| one_of(&name.value, &name.origin, "layer", &layers));
    Ok(Expectation {
        layer: layer.transpose()?,
        min: given.min,
        max: given.max,
    })
}
