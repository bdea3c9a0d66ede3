//! The rules that a layout stores: layers, and the named areas that they refer to.

use std::collections::BTreeMap;

use crate::geometry::Collider;

/// One layer's threshold and hard rules. Names refer to layers and areas of the same layout.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layer {
    pub name: String,
    pub strategy: Strategy,
    pub requested: u64,
    pub required: u64,
    /// How many sprites were deleted from it since it was placed, which `keep` is to make up.
    pub missing: u64,
    /// How many deleted sprites `keep` has made up so far. Each run picks other spots by it.
    pub replaced: u64,
    pub gap: f64,
    pub z: f64,
    /// Layers and obstacles that it may overlap.
    pub ignore: Vec<String>,
    /// Positions are multiples of this, unless it is zero or they are pinned. On a ground it binds only x.
    pub snap: f64,
    /// The least distance between copies of one image; zero is off.
    pub same_gap: f64,
    /// Gaps to single layers and obstacles, in place of the usual one.
    pub gap_to: BTreeMap<String, f64>,
    /// Areas whose union holds each whole collider.
    pub inside: Vec<String>,
    /// Areas that no collider overlaps.
    pub avoid: Vec<String>,
    pub near: Option<Near>,
    pub ground: Option<Ground>,
    /// A checksum of the settings that shaped the layer but are not rules, so that `keep` can tell if they change.
    pub recipe: String,
}

impl Layer {
    /// The least distance to a sprite of `other`, which may be this layer; none if they may overlap.
    pub fn gap_to_layer(&self, other: &Self) -> Option<f64> {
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
}

/// Every sprite stands on an upper surface of `region`. In JSON: `"ground": region, "max_slope": degrees`.
#[derive(Clone, Debug, PartialEq)]
pub struct Ground {
    pub region: String,
    pub max_slope: f64,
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
