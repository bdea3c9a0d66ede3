//! The faults of routes.

use super::fault::{Fault, subject};
use crate::geometry::Point;
use crate::layout::{Placement, Route, Setup};
use crate::world::{Cause, Closure};

/// So many of the sprites in the way are named, and the rest counted.
const NAMED: usize = 3;

/// One for each route that is closed.
pub fn route_faults(setup: &Setup, placements: &[Placement]) -> Vec<Fault> {
    let mut faults = Vec::new();
    for route in &setup.routes {
        if let Some(closure) = Closure::of(setup, route, placements) {
            let message = format!(
                "{}; {}",
                closed_way(route, &closure),
                cause(setup, placements, &closure)
            );
            faults.push(Fault::of_route(&route.name, closure, message));
        }
    }
    faults
}

fn closed_way(route: &Route, Closure { from, to, at, .. }: &Closure) -> String {
    let Route { name, width, .. } = route;
    let Point { x, y } = at;
    let problem = match from {
        Some(from) => format!("cannot get from {from} to {to}"),
        None => format!("has no room at {to}"),
    };
    format!("route `{name}` is closed at ({x}, {y}): a disc {width} px wide {problem}")
}

fn cause(setup: &Setup, placements: &[Placement], closure: &Closure) -> String {
    if closure.cause == Cause::Map {
        return "obstacles and regions close it before any sprite is placed".into();
    }
    let named = closure.culprits.iter().take(NAMED);
    let named: Vec<_> = named.map(|&id| subject(setup, placements, id)).collect();
    match closure.culprits.len() - named.len() {
        0 => format!("it is open without {}", named.join(" and ")),
        more => format!("it is open without {} and {more} more", named.join(", ")),
    }
}
