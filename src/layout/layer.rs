//! The rules that a layout stores: layers, and the named areas that they refer to.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::history::History;
use crate::geometry::{Cells, Collider, Point, Side, Steps};

/// What a game is told of each sprite of a layer. A value is text, a number or a switch.
pub type Properties = BTreeMap<String, serde_json::Value>;

/// One layer's threshold and hard rules. Names refer to layers and areas of the same layout.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layer {
    pub name: String,
    pub strategy: Strategy,
    pub requested: u64,
    pub required: u64,
    /// Whether it must hold just what it requests, pins included.
    pub is_exact: bool,
    /// How many sprites were deleted from it since it was placed, which `keep` is to make up.
    pub missing: u64,
    /// How many deleted sprites `keep` has made up so far. Each run picks other spots by it.
    pub replaced: u64,
    pub gap: f64,
    pub z: f64,
    /// In place of the canvas's.
    pub margin: Option<f64>,
    /// Layers and obstacles that it may overlap.
    pub ignore: Vec<String>,
    /// Positions are multiples of this, unless it is zero or they are pinned. On a ground it binds only x.
    pub snap: f64,
    /// In place of that, the cells of a map whose centres they are.
    pub cells: Option<Cells>,
    /// The least distance between copies of one image; zero is off.
    pub same_gap: f64,
    /// Gaps to single layers and obstacles, in place of the usual one, and to other areas.
    pub gap_to: BTreeMap<String, f64>,
    /// Areas whose union holds each whole collider.
    pub inside: Vec<String>,
    /// Areas that no collider overlaps.
    pub avoid: Vec<String>,
    pub near: Option<Near>,
    pub ground: Option<Ground>,
    pub along: Option<Along>,
    pub tuck: Option<Tuck>,
    /// Whether its sprites may run off the canvas.
    pub overhang: bool,
    /// Layers and areas that its whole art stays off.
    pub clear_of: Vec<String>,
    pub stack: Stack,
    /// The layer of a map that its sprites go into, unless that is the default one.
    pub into: Option<String>,
    /// The layer of that map which a new one goes above.
    pub above: Option<String>,
    pub properties: Properties,
    /// By a sprite's name, the Godot scene that stands in for it: an absolute path, or one in `res://`.
    pub instances: BTreeMap<String, PathBuf>,
    /// The growth that its borders were fitted for, which must not change while it is kept.
    pub border_growth: Option<f64>,
    /// A checksum of the settings that shaped the layer but are not rules, so that `keep` can tell if they change.
    pub recipe: String,
    pub history: History,
}

impl Layer {
    pub const DEFAULT_MAP_LAYER: &str = "beans";

    /// The layer of a map that its sprites go into.
    pub fn map_layer(&self) -> &str {
        self.into.as_deref().unwrap_or(Self::DEFAULT_MAP_LAYER)
    }

    /// The position nearest to `at` that its snap allows, unless it is on a ground.
    pub fn snapped(&self, at: Point) -> Point {
        match &self.cells {
            Some(cells) => cells.nearest(at),
            None => at.map(|value| Steps::of(self.snap).round(value)),
        }
    }

    /// The names of the regions that its rules are about, and of some layers.
    pub fn regions(&self) -> impl Iterator<Item = &String> {
        (self.inside.iter().chain(&self.avoid))
            .chain(self.near.iter().map(|near| &near.to))
            .chain(self.ground.iter().map(|ground| &ground.region))
            .chain(self.along.iter().map(|along| &along.region))
            .chain(&self.clear_of)
    }

    /// The sprites that its threshold falls by.
    pub fn excused(&self) -> u64 {
        if self.is_exact {
            0
        } else {
            self.history.excused()
        }
    }

    /// The least distance to a sprite of `other`, which may be this layer; none if they may overlap.
    pub fn gap_to_layer(&self, other: &Self) -> Option<f64> {
        if self.tucks_under(other) || other.tucks_under(self) {
            return None;
        }
        self.gap_unless_tucked(other)
    }

    pub fn tucks_under(&self, other: &Self) -> bool {
        self.tuck
            .as_ref()
            .is_some_and(|tuck| tuck.under == other.name)
    }

    /// Whether its sprites are held to a ground, to lines, or to the rims of others.
    pub fn keeps_to_lines(&self) -> bool {
        self.ground.is_some() || self.along.is_some() || self.tuck.is_some()
    }

    /// Whether it has a rule or an order that beans 1.0 knew nothing of.
    pub fn has_lines_or_edges(&self) -> bool {
        self.along.is_some()
            || self.tuck.is_some()
            || self.overhang
            || !self.clear_of.is_empty()
            || self.stack != Stack::Y
            || self.ground.as_ref().is_some_and(|ground| {
                ground.surfaces != [Surface::Floor] || ground.is_behind || ground.tilts
            })
    }

    /// [`Layer::gap_to_layer`] for two sprites of which neither is tucked under the other.
    pub fn gap_unless_tucked(&self, other: &Self) -> Option<f64> {
        if self.ignore.contains(&other.name) || other.ignore.contains(&self.name) {
            return None;
        }
        let given = [self.gap_to.get(&other.name), other.gap_to.get(&self.name)];
        Some(
            given
                .into_iter()
                .flatten()
                .copied()
                .reduce(f64::min)
                .unwrap_or(self.gap.max(other.gap)),
        )
    }

    /// The least distance to an obstacle; none if it is ignored, or is the ground, which has a rule of its own.
    pub fn gap_to_obstacle(&self, name: &str) -> Option<f64> {
        let is_ground = self
            .ground
            .as_ref()
            .is_some_and(|ground| ground.region == name);
        let is_ignored = self.ignore.iter().any(|ignored| ignored == name);
        (!is_ground && !is_ignored).then(|| self.gap_to.get(name).copied().unwrap_or(self.gap))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    #[default]
    Random,
    Grid,
    Clustered,
    Poisson,
    Packed,
}

impl Strategy {
    pub const NAMED: [(&str, Self); 5] = [
        ("random", Self::Random),
        ("grid", Self::Grid),
        ("clustered", Self::Clustered),
        ("poisson", Self::Poisson),
        ("packed", Self::Packed),
    ];
}

/// Every sprite is at most `within` from `to`, edge to edge.
#[derive(Clone, Debug, PartialEq)]
pub struct Near {
    /// An earlier layer or an area.
    pub to: String,
    pub within: f64,
    /// The fewest and the most that each sprite of that layer has, if the two form groups.
    pub each: Option<[u32; 2]>,
}

/// Every sprite stands on, hangs from or clings to a surface of `region`.
#[derive(Clone, Debug, PartialEq)]
pub struct Ground {
    pub region: String,
    /// How far a surface may be from level, or a wall from plumb, in degrees.
    pub max_slope: f64,
    /// In order, each once, and at least one.
    pub surfaces: Vec<Surface>,
    /// Whether the rest of a sprite may overlap the region.
    pub is_behind: bool,
    /// Whether sprites turn with the surface, rather than staying upright.
    pub tilts: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Surface {
    Floor,
    Ceiling,
    Wall,
}

impl Surface {
    pub const NAMED: [(&str, Self); 3] = [
        ("floor", Self::Floor),
        ("ceiling", Self::Ceiling),
        ("wall", Self::Wall),
    ];

    /// These surfaces as a [`Ground`] lists them.
    pub fn listed(mut surfaces: Vec<Self>) -> Vec<Self> {
        surfaces.sort();
        surfaces.dedup();
        if surfaces.is_empty() {
            surfaces.push(Self::Floor);
        }
        surfaces
    }
}

/// Every pivot lies beside the lines of `region`: its paths' centre lines, and its outline.
#[derive(Clone, Debug, PartialEq)]
pub struct Along {
    pub region: String,
    /// The least and the greatest distance from the nearest line.
    pub offset: [f64; 2],
    pub side: Side,
}

/// Every sprite has this `share` of its height, from its base, under a sprite of an earlier layer.
#[derive(Clone, Debug, PartialEq)]
pub struct Tuck {
    pub under: String,
    pub share: f64,
}

/// What a layer's sprites are drawn in the order of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stack {
    #[default]
    Y,
    /// The layout's list.
    Placed,
}

impl Stack {
    pub const NAMED: [(&str, Self); 2] = [("y", Self::Y), ("placed", Self::Placed)];
}

/// An obstacle, a zone or another region, in the canvas's pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Area {
    pub name: String,
    pub shapes: Vec<Collider>,
    /// Only zones have any.
    pub expect: Vec<Expectation>,
}

/// How many sprites should touch a zone.
#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    /// The layer that is counted; none counts all.
    pub layer: Option<String>,
    pub min: Option<u64>,
    pub max: Option<u64>,
}
