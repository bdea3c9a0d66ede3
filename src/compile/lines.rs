//! The options of a layer that follow lines and surfaces, or meet edges.

use std::sync::Arc;

use super::names::one_of;
use super::regions::Regions;
use crate::error::{Result, nearest, unknown};
use crate::files::composed;
use crate::geometry::{self, Lines};
use crate::layout::{Along, Ground, Layer, Setup, Strategy, Surface, Tuck};
use crate::limits;
use crate::placement::Alignment;
use crate::spec::{Interval, LayerSpec, Origin, Side, Spanned, Stack};

const DEFAULT_MAX_SLOPE: f64 = 45.0;
/// A tucked layer is this far behind its hosts, which leaves it in front of the next whole `z`.
const TUCKED_DEPTH: f64 = 0.25;
/// A coarser snap would leave a tilted sprite afloat or buried.
const COARSEST_TILTED_SNAP: f64 = 1.0;

/// Adds those that are rules to the layer, and gives what its sprites are aligned to.
pub fn add_rules(
    spec: &LayerSpec,
    layer: &mut Layer,
    setup: &mut Setup,
    regions: &mut Regions,
) -> Result<Option<Alignment>> {
    refuse_rivals(spec)?;
    layer.overhang = spec.overhang.is_on();
    layer.stack = spec.stack.or(Stack::Y).resolve();
    layer.ground = ground(spec, setup, regions)?;
    layer.along = along(spec, setup, regions)?;
    layer.clear_of = clear_of(spec, setup, regions)?;
    add_tuck(spec, layer, setup)?;
    alignment(spec, layer, setup, regions)
}

/// Refuses two options that each say where a sprite goes, or which way it points.
fn refuse_rivals(spec: &LayerSpec) -> Result<()> {
    let along = spec.along.origin();
    let ground = spec.ground.origin();
    let tuck = spec.tuck.origin();
    for pair in [
        (along, ground),
        (tuck, along),
        (tuck, ground),
        (tuck, spec.align.origin()),
    ] {
        if let (Some(one), Some(other)) = pair {
            return Err(one.error(format!("give only one of {} and {}", one.key, other.key)));
        }
    }
    match (spec.spacing.origin(), along.or(ground).or(tuck)) {
        (Some(spacing), None) => Err(spacing.error(
            "this needs a line: give along, ground or tuck; to keep sprites apart, use gap",
        )),
        _ => Ok(()),
    }
}

fn ground(spec: &LayerSpec, setup: &mut Setup, regions: &mut Regions) -> Result<Option<Ground>> {
    let Some(region) = spec.ground.get() else {
        return Ok(None);
    };
    let surfaces = spec.surface.values().map(|surface| surface.resolve());
    Ok(Some(Ground {
        region: regions.find(region, setup)?,
        max_slope: spec.max_slope.or(DEFAULT_MAX_SLOPE),
        surfaces: Surface::listed(surfaces.collect()),
        is_behind: spec.behind.is_on(),
        tilts: false,
    }))
}

fn along(spec: &LayerSpec, setup: &mut Setup, regions: &mut Regions) -> Result<Option<Along>> {
    let Some(given) = spec.along.get() else {
        return Ok(None);
    };
    let region = regions.find(given, setup)?;
    let side = spec.side.or(Side::Both).resolve();
    let lines = lines_of(given, &region, setup)?;
    if let Some(origin) = spec.side.origin()
        && !lines.is_empty()
        && !lines.have(side)
    {
        let reason = if lines.have(geometry::Side::Left) {
            "is an open path, so its sides are left and right"
        } else {
            "has an outline and no path, so its sides are in and out"
        };
        return Err(origin.error(format!("`{}` {reason}", given.value)));
    }
    let Interval { low, high } = spec.offset.or(Interval::from(0));
    limits::check_memory_with_advice(
        lines.bytes_for_parallels(low.midpoint(high)),
        format!("following `{region}` at this offset"),
        "draw it with fewer corners, or lower the offset",
    )
    .map_err(|error| given.blame(error))?;
    Ok(Some(Along {
        region,
        offset: [low, high],
        side,
    }))
}

/// The lines of the area that was `given`, and has this name.
fn lines_of(given: &Spanned<String>, name: &str, setup: &Setup) -> Result<Lines> {
    let affordable = setup.check_memory_for_lines(name);
    affordable.map_err(|error| given.blame(error))?;
    Ok(setup.lines_of(name))
}

fn clear_of(spec: &LayerSpec, setup: &mut Setup, regions: &mut Regions) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for given in spec.clear_of.items() {
        let name = composed(&given.value);
        if setup.layer_named(&name).is_some() {
            names.push(name);
            continue;
        }
        names.push(regions.find(given, setup).map_err(|error| {
            let layers = setup.layers.iter().map(|layer| &*layer.name);
            match nearest(&name, layers) {
                Some(meant) => given.error(unknown("layer", &name, [meant])),
                None => error,
            }
        })?);
    }
    Ok(names)
}

fn add_tuck(spec: &LayerSpec, layer: &mut Layer, setup: &Setup) -> Result<()> {
    let Some(given) = spec.tuck.value() else {
        return Ok(());
    };
    let names: Vec<&str> = setup.layers.iter().map(|layer| &*layer.name).collect();
    let under = one_of(&given.under.value, &given.under.origin, "layer", &names)?;
    let mut earlier = setup
        .layers
        .iter()
        .take_while(|other| other.name != layer.name);
    let Some(hosts) = earlier.find(|other| other.name == under) else {
        let reason = format!("layer `{under}` must come earlier in the scene than this one");
        return Err(given.under.error(reason));
    };
    if layer.clear_of.contains(&under) || hosts.clear_of.contains(&layer.name) {
        let reason = format!("a layer cannot be both tucked under `{under}` and clear of it");
        return Err(given.under.error(reason));
    }
    match spec.z.get() {
        None => layer.z = hosts.z - TUCKED_DEPTH,
        Some(z) if z.value >= hosts.z => {
            let limit = hosts.z;
            return Err(z.error(format!(
                "to lie under `{under}`, this must be below {limit}"
            )));
        }
        Some(_) => {}
    }
    let share = given.share;
    layer.tuck = Some(Tuck { under, share });
    Ok(())
}

/// Sprites that are aligned to their own ground tilt with it.
fn alignment(
    spec: &LayerSpec,
    layer: &mut Layer,
    setup: &mut Setup,
    regions: &mut Regions,
) -> Result<Option<Alignment>> {
    let Some(target) = spec.align.get() else {
        return Ok(None);
    };
    if regions.fields.is_meant_by(target, setup) {
        let index = setup.layer_named(&layer.name).unwrap_or_default();
        let field = regions.fields.for_layer(target, index, setup)?;
        return Ok(Some(Alignment::Slope(field)));
    }
    let region = regions.find(target, setup)?;
    let lines = match layer
        .ground
        .as_mut()
        .filter(|ground| ground.region == region)
    {
        Some(ground) => {
            ground.tilts = true;
            if let Some(snap) = spec
                .snap
                .get()
                .filter(|snap| snap.value.step() > COARSEST_TILTED_SNAP)
            {
                return Err(
                    snap.error("sprites that are aligned to their ground snap to 1 at most")
                );
            }
            setup.check_memory_to_merge(std::slice::from_ref(&region), 0)?;
            Lines::around(&setup.shapes_for(layer, &region), setup.canvas.topology())
        }
        None => lines_of(target, &region, setup)?,
    };
    let along = layer.along.as_ref().filter(|along| along.region == region);
    Ok(Some(Alignment::Edges {
        lines: Arc::new(lines),
        side: along.map_or(geometry::Side::Both, |along| along.side),
    }))
}

/// Warns of those that do nothing, or that leave no room.
pub fn warn(spec: &LayerSpec, layer: &Layer, setup: &Setup, warnings: &mut Vec<String>) {
    let name = &layer.name;
    let mut unused = |origin: Option<&Origin>, circumstance: &str| {
        if let Some(Origin { key, .. }) = origin {
            warnings.push(format!("layer `{name}`: {key} does nothing {circumstance}"));
        }
    };
    if layer.ground.is_none() {
        unused(spec.surface.origin(), "without a ground");
        unused(
            spec.behind.origin().filter(|_| spec.behind.is_on()),
            "without a ground",
        );
    }
    if layer.along.is_none() {
        unused(spec.offset.origin(), "without along");
        unused(spec.side.origin(), "without along");
    } else if !spec.offset.is_given() && !spec.align.is_given() {
        unused(spec.side.origin(), "without an offset");
    }
    if layer.along.is_some() || layer.tuck.is_some() {
        unused(spec.lattice.origin(), "along a line");
    }
    if spec.spacing.is_given() && layer.strategy != Strategy::Grid {
        unused(
            spec.strategy.origin(),
            "with a spacing, which fixes every spot",
        );
    }
    if layer.overhang && setup.canvas.topology().edges().is_empty() {
        unused(spec.overhang.origin(), "where both axes wrap");
    }
    warnings.extend(warning_of_blocked_line(layer, setup));
}

/// A line that lies within an obstacle is blocked by it.
fn warning_of_blocked_line(layer: &Layer, setup: &Setup) -> Option<String> {
    let Along {
        region,
        offset,
        side,
    } = layer.along.as_ref()?;
    let obstacle = setup.obstacles.iter().find(|area| area.name == *region)?;
    let gap = layer.gap_to_obstacle(region)?;
    let half_widths = obstacle.shapes.iter().map(|shape| match shape {
        geometry::Collider::Capsule { radius, .. } => *radius,
        _ if *side == geometry::Side::In => f64::INFINITY,
        _ => 0.0,
    });
    let least = half_widths.reduce(f64::min)? + gap;
    (offset[1] <= least).then(|| {
        format!(
            "layer `{}`: its line lies within `{region}`, which is an obstacle; \
             give an offset that clears it, or ignore it",
            layer.name
        )
    })
}
