//! The options of a route.

use super::declare::options;
use super::kind::{Name, Pixels, Region, WaypointKind};
use super::origin::Origin;
use super::raw::Table;
use super::setting::Takes::NoFlag;
use super::setting::{Group, Setting};
use super::slot::{Repeated, Single};
use super::values::Waypoint;
use crate::error::Result;
use crate::{layout, limits};

/// A way that placing keeps open, for a [`SceneBuilder`](crate::SceneBuilder). It needs a `width`,
/// and a call of `through` for each thing that it joins.
#[derive(Clone, Debug)]
pub struct Route {
    pub(super) spec: RouteSpec,
}

impl Route {
    /// A route that goes nowhere yet. Faults refer to it by `name`.
    pub fn new(name: impl Into<String>) -> Self {
        let spec = RouteSpec::default();
        Self { spec }.name(name)
    }

    pub(super) fn origin(&self, key: &str) -> Origin {
        match self.spec.name.get() {
            Some(name) => Origin::builder(key, &name.value),
            None => Origin::flag(key),
        }
    }
}

options! {
    /// One `[[route]]`.
    pub struct RouteSpec in Route(spec);

    Route {
        /// What faults call it
        name: Single<String> = Name,
            key "name", flag NoFlag,
            fn(name: impl Into<String>);

        /// A point, a region or a layer that it joins. A name stands for each object or sprite
        through: Repeated<Waypoint> = WaypointKind,
            key "through", flag NoFlag,
            fn(waypoint: impl Into<Waypoint>);

        /// A disc this wide can travel from each to every other
        width: Single<f64> = Pixels(layout::Route::NARROWEST..=limits::LENGTH),
            key "width", flag NoFlag,
            fn(pixels: impl Into<f64>);

        /// A region that blocks it, as obstacles and sprites do
        blocked_by: Repeated<String> = Region,
            key "blocked-by", flag NoFlag,
            fn(region: impl Into<String>);

        /// A layer or an obstacle that does not block it
        ignore: Repeated<String> = Name,
            key "ignore", flag NoFlag,
            fn(name: impl Into<String>);
    }
}
