//! Where on the canvas the faults are, for a picture to point out.

use std::collections::BTreeSet;

use super::{Fault, FaultKind};
use crate::geometry::{Collider, Transform};
use crate::layout::{Layout, Placement, Setup};

/// A ring stands this many pixels off its sprite, so that even a tiny one catches the eye.
const HALO: f64 = 6.0;

/// The collider of each sprite at fault with a ring around it, each zone that lacks what it
/// expects, and a ring where a route is closed.
pub fn fault_shapes(layout: &Layout, faults: &[Fault]) -> Vec<Collider> {
    let setup = &layout.setup;
    let unmet = faults
        .iter()
        .filter(|fault| fault.kind == FaultKind::Expectation);
    let zones = unmet.filter_map(|fault| setup.area_named(fault.name.as_ref()?));
    let mut shapes: Vec<Collider> = zones.flat_map(|zone| zone.shapes.iter().cloned()).collect();
    for fault in faults {
        let route = setup
            .routes
            .iter()
            .find(|route| Some(&route.name) == fault.name.as_ref());
        if let (Some(route), Some(center)) = (route, fault.point) {
            let radius = route.width / 2.0 + HALO;
            shapes.push(Collider::Circle { center, radius });
        }
    }
    let indices: BTreeSet<usize> = faults
        .iter()
        .flat_map(|fault| fault.placements.iter().copied())
        .collect();
    for placement in indices
        .into_iter()
        .filter_map(|index| layout.placements.get(index))
    {
        let collider = collider_on_canvas(setup, placement);
        let bounds = collider.bounds();
        shapes.push(Collider::Circle {
            center: bounds.center(),
            radius: bounds.size().length() / 2.0 + HALO,
        });
        shapes.push(collider);
    }
    shapes
}

pub fn collider_on_canvas(setup: &Setup, placement: &Placement) -> Collider {
    let to_canvas = setup.canvas.topology().shift_home(placement.pose.at);
    let transform = setup.transform(placement).shifted(to_canvas);
    transformed(&setup.sprite(placement).collider, &transform)
}

fn transformed(collider: &Collider, transform: &Transform) -> Collider {
    let apply = |point| transform.apply(point);
    match *collider {
        Collider::Circle { center, radius } => Collider::Circle {
            center: apply(center),
            radius: radius * transform.scale,
        },
        Collider::Capsule { a, b, radius } => Collider::Capsule {
            a: apply(a),
            b: apply(b),
            radius: radius * transform.scale,
        },
        _ => {
            let rings = collider
                .rings()
                .into_iter()
                .map(|ring| ring.into_iter().map(apply).collect());
            Collider::Outline {
                rings: rings.collect(),
            }
        }
    }
}
