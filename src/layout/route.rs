//! A way that must stay open.

use crate::geometry::Point;

/// A disc of `width` can travel between all that it goes `through`, and touch each.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub name: String,
    pub through: Vec<Waypoint>,
    pub width: f64,
    /// Regions that block it, as obstacles and sprites do.
    pub blocked_by: Vec<String>,
    /// Layers and obstacles that do not.
    pub ignore: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Waypoint {
    /// Each sprite of a layer, or each separate piece of a region.
    Named(String),
    Point(Point),
}

impl Route {
    /// Its least width.
    pub const NARROWEST: f64 = 0.1;

    pub fn waypoint_named(&self, name: &str) -> Option<&Waypoint> {
        let mut waypoints = self.through.iter();
        waypoints.find(|waypoint| matches!(waypoint, Waypoint::Named(own) if own == name))
    }

    /// The layers and regions that it goes through.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.through.iter().filter_map(|waypoint| match waypoint {
            Waypoint::Named(name) => Some(name),
            Waypoint::Point(_) => None,
        })
    }
}
