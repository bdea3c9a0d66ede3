//! The routes that a scene lists.

use super::names::optional_one_of;
use super::regions::Regions;
use crate::error::{Result, nearest, unknown};
use crate::files::composed;
use crate::layout::{Route, Setup, Waypoint};
use crate::limits;
use crate::spec::{self, RouteSpec, SceneSpec, Spanned};

/// Adds them to the setup, with the regions that they name.
pub fn add(scene: &SceneSpec, setup: &mut Setup, regions: &mut Regions) -> Result<()> {
    for (number, spec) in (1..).zip(&scene.routes) {
        if number > limits::ROUTES {
            return Err(spec.error(format!(
                "this is past the limit of {} routes",
                limits::ROUTES
            )));
        }
        let name = spec.value.name.or(format!("route{number}"));
        if setup.routes.iter().any(|route| route.name == name) {
            let origin = spec.value.name.origin().unwrap_or(&spec.origin);
            return Err(origin.error(format!("there is already a route `{name}`")));
        }
        let route = route(name, spec, setup, regions)?;
        setup.routes.push(route);
    }
    Ok(())
}

fn route(
    name: String,
    spec: &Spanned<RouteSpec>,
    setup: &mut Setup,
    regions: &mut Regions,
) -> Result<Route> {
    let Some(width) = spec.value.width.value() else {
        return Err(spec.error("`width` is missing: how wide is what must get through?"));
    };
    let mut through = Vec::new();
    for given in spec.value.through.items() {
        through.push(waypoint(given, setup, regions)?);
    }
    // One name may stand for many things.
    if matches!(through[..], [] | [Waypoint::Point(_)]) {
        let origin = spec.value.through.origin().unwrap_or(&spec.origin);
        return Err(origin
            .error("a route needs something to join, such as through = [\"spawn\", [900, 400]]"));
    }
    let mut blocked_by = Vec::new();
    for region in spec.value.blocked_by.items() {
        if setup.layer_named(&composed(&region.value)).is_some() {
            return Err(region.error("this takes regions; a layer blocks unless it is ignored"));
        }
        blocked_by.push(regions.find(region, setup)?);
    }
    let mut known: Vec<&str> = setup.layers.iter().map(|layer| &*layer.name).collect();
    known.extend(setup.obstacles.iter().map(|area| area.name.as_str()));
    let mut ignore = Vec::new();
    for given in spec.value.ignore.items() {
        let Some(name) = optional_one_of(&given.value, &given.origin, "layer or obstacle", &known)?
        else {
            continue;
        };
        if blocked_by.contains(&name) {
            return Err(given.error(format!("`{name}` is in blocked-by too")));
        }
        ignore.push(name);
    }
    Ok(Route {
        name,
        through,
        width,
        blocked_by,
        ignore,
    })
}

fn waypoint(
    given: &Spanned<spec::Waypoint>,
    setup: &mut Setup,
    regions: &mut Regions,
) -> Result<Waypoint> {
    let written = match &given.value {
        spec::Waypoint::Named(written) => written,
        &spec::Waypoint::Point(point) => {
            if !setup.canvas.topology().walls(0.0).contains(point) {
                return Err(given.error("this point is off the canvas"));
            }
            return Ok(Waypoint::Point(point));
        }
    };
    let name = composed(written);
    if setup.layer_named(&name).is_some() {
        return Ok(Waypoint::Named(name));
    }
    let region = Spanned::new(written.clone(), given.origin.clone());
    let found = regions.find(&region, setup).map_err(|error| {
        let layers = setup.layers.iter().map(|layer| &*layer.name);
        match nearest(&name, layers) {
            Some(meant) => given.error(unknown("layer", &name, [meant])),
            None if name.parse::<f64>().is_ok() => {
                given.error("a point has brackets of its own, as in [\"spawn\", [900, 400]]")
            }
            None => error,
        }
    });
    found.map(Waypoint::Named)
}
