//! The hard rules of a layer, which a layout stores.

use std::collections::BTreeMap;

use super::lookup::OPTIONAL;
use super::names::optional_one_of;
use super::regions::{Cover, Regions, cover};
use crate::error::{Result, nearest, unknown};
use crate::files::composed;
use crate::layout::{Layer, Near, Setup};
use crate::spec::{self, LayerSpec, Repeated, Snap, Spanned, Strategy};

/// The rules of the setup's layer at `index`, which so far has only its name.
pub fn rules(
    spec: &LayerSpec,
    index: usize,
    setup: &mut Setup,
    regions: &mut Regions,
    warnings: &mut Vec<String>,
) -> Result<Layer> {
    // Images stay on whole pixels, so that they are drawn sharp. Beans are drawn at any offset.
    // Whole pixels would loosen a packing.
    let is_packed = spec.strategy.value() == Some(Strategy::Packed);
    let default_snap = if spec.sprites.is_given() && !is_packed {
        1.0
    } else {
        0.0
    };
    let default_strategy = if spec.spacing.is_given() {
        Strategy::Grid
    } else {
        Strategy::Random
    };
    let mut layer = Layer {
        name: setup.layers[index].name.clone(),
        strategy: spec.strategy.or(default_strategy).resolve(),
        gap: spec.gap.or(0.0),
        z: spec.z.or(0.0),
        is_exact: spec.exact.is_on(),
        margin: spec.margin.value(),
        snap: spec.snap.value().map_or(default_snap, Snap::step),
        same_gap: spec.same_gap.or(0.0),
        inside: find_all(&spec.inside, setup, regions)?,
        avoid: find_all(&spec.avoid, setup, regions)?,
        ..Layer::default()
    };
    if let Some(margin) = spec.margin.get() {
        if setup.canvas_of(&layer).interior().area() <= 0.0 {
            return Err(margin.error(format!("{} leaves nothing of the canvas", margin.value)));
        }
        if spec.overhang.is_on() {
            return Err(margin.error("give only one of margin and overhang"));
        }
    }
    warn_of_pointless_regions(spec, &layer, setup, regions, warnings);
    if let Some(given) = spec.near.get() {
        layer.near = Some(near(&given.value, index, setup, regions)?);
    }
    // Children are as exact as their groups are whole.
    layer.is_exact &= layer.near.as_ref().is_none_or(|near| near.each.is_none());
    layer.ignore = ignored(spec, setup)?;
    layer.gap_to = gaps(spec, setup, regions)?;
    Ok(layer)
}

fn find_all(
    given: &Repeated<String>,
    setup: &mut Setup,
    regions: &mut Regions,
) -> Result<Vec<String>> {
    let given = given.items().iter();
    given.map(|region| regions.find(region, setup)).collect()
}

fn layers_and_obstacles(setup: &Setup) -> Vec<&str> {
    let layers = setup.layers.iter().map(|layer| layer.name.as_str());
    layers
        .chain(setup.obstacles.iter().map(|area| area.name.as_str()))
        .collect()
}

/// The layers and obstacles that a layer may overlap.
fn ignored(spec: &LayerSpec, setup: &Setup) -> Result<Vec<String>> {
    let known = layers_and_obstacles(setup);
    let mut ignore = Vec::new();
    for name in spec.ignore.items() {
        ignore.extend(optional_one_of(
            &name.value,
            &name.origin,
            "layer or obstacle",
            &known,
        )?);
    }
    Ok(ignore)
}

/// The layers and regions that a layer has a gap of its own to.
fn gaps(
    spec: &LayerSpec,
    setup: &mut Setup,
    regions: &mut Regions,
) -> Result<BTreeMap<String, f64>> {
    let mut gaps = BTreeMap::new();
    for entry in spec.gap_to.items() {
        let written = entry.value.name.as_str();
        let bare = written.strip_suffix(OPTIONAL).unwrap_or(written);
        let known = layers_and_obstacles(setup);
        let name = match [written, bare]
            .into_iter()
            .find(|name| known.contains(name))
        {
            Some(name) => name.into(),
            None => {
                let misspelt =
                    nearest(bare, known).map(|meant| unknown("layer or obstacle", bare, [meant]));
                let region = Spanned::new(written.into(), entry.origin.clone());
                let found = regions.find(&region, setup);
                found.map_err(|error| misspelt.map_or(error, |reason| entry.error(reason)))?
            }
        };
        gaps.insert(name, entry.value.gap);
    }
    Ok(gaps)
}

fn near(
    given: &spec::Near,
    index: usize,
    setup: &mut Setup,
    regions: &mut Regions,
) -> Result<Near> {
    let name = composed(&given.to.value);
    let to = match setup.layer_named(&name) {
        Some(other) if other < index => name,
        Some(_) => {
            let reason = format!("layer `{name}` must come earlier in the scene than this one");
            return Err(given.to.error(reason));
        }
        None => regions.find(&given.to, setup).map_err(|error| {
            let earlier = setup.layers[..index].iter().map(|layer| &*layer.name);
            match nearest(&name, earlier) {
                Some(meant) => given.to.error(unknown("layer", &name, [meant])),
                None => error,
            }
        })?,
    };
    if let Some(each) = &given.each
        && setup.layer_named(&to).is_none()
    {
        return Err(each.error(format!(
            "`{to}` is a region, but only sprites of a layer have groups"
        )));
    }
    let each = given
        .each
        .as_ref()
        .map(|each| [each.value.low as u32, each.value.high as u32]);
    Ok(Near {
        to,
        within: given.within,
        each,
    })
}

/// Warns of each `inside` and `avoid` that leaves the layer all of the canvas, or none of it.
fn warn_of_pointless_regions(
    spec: &LayerSpec,
    layer: &Layer,
    setup: &Setup,
    regions: &Regions,
    warnings: &mut Vec<String>,
) {
    let name = &layer.name;
    let mut warn = |key: &str, written: &str, allowed: &str, covered: &str| {
        warnings.push(format!(
            "layer `{name}`: {key} `{written}` allows {allowed}, as it covers {covered} of the canvas"
        ));
    };
    for (written, area) in spec.inside.values().zip(&layer.inside) {
        match cover(setup, area) {
            _ if regions.is_missing(area) => {}
            Cover::Everything => warn("inside", written, "everything", "all"),
            // Beside other regions, an empty one takes nothing from their union.
            Cover::Nothing if layer.inside.len() == 1 => warn("inside", written, "nothing", "none"),
            Cover::Nothing | Cover::Part => {}
        }
    }
    for (written, area) in spec.avoid.values().zip(&layer.avoid) {
        match cover(setup, area) {
            _ if regions.is_missing(area) => {}
            Cover::Everything => warn("avoid", written, "nothing", "all"),
            Cover::Nothing => warn("avoid", written, "everything", "none"),
            Cover::Part => {}
        }
    }
}
