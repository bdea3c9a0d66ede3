//! A broken rule, told so that a person can find and mend it.

use std::fmt;

use serde::Serialize;

use super::measure::{clearance, partner, way_to_mend};
use crate::geometry::{Point, rounded};
use crate::world::World;
use crate::world::{self, BarrierKind};

/// A rule that a layout breaks. It displays as one sentence, and serializes as in `beans check --report json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// Which rule.
    pub kind: FaultKind,
    /// Indices into [`Layout::placements`](crate::Layout::placements), in order: two, one, or none for a count.
    pub placements: Vec<usize>,
    /// The layer, obstacle, zone or other region that the rule names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// By how much: the pixels of a move that would mend it, or the sprites that a count is off by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amount: Option<f64>,
    message: String,
}

/// The rules that a layout can break.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FaultKind {
    /// Two colliders overlap.
    Overlap,
    /// Two colliders are apart, but by less than their gap.
    Gap,
    /// Two copies of one picture are closer than `same_gap`.
    SameGap,
    /// Art or collider leaves the canvas or enters the margin.
    OffCanvas,
    /// A collider is in an obstacle, or within its gap.
    Obstacle,
    /// A collider is in a region that its layer avoids.
    Avoid,
    /// A collider is not wholly inside its layer's regions.
    Inside,
    /// A sprite meets its own repeat on a canvas that wraps.
    Wrap,
    /// A position is not a multiple of `snap`.
    Snap,
    /// A sprite is too far from what its layer grows beside.
    Near,
    /// A sprite does not stand on its layer's ground.
    Ground,
    /// A layer has fewer placements than it requires.
    Threshold,
    /// A zone has more or fewer sprites than it expects.
    Expectation,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Fault {
    pub(super) fn of_count(kind: FaultKind, name: &str, miss: u64, message: String) -> Self {
        Self {
            kind,
            placements: Vec::new(),
            name: Some(name.into()),
            amount: Some(miss as f64),
            message,
        }
    }

    /// Measures and words what the world found wrong with the placement `id`.
    pub(super) fn describe(world: &World, id: u32, fault: &world::Fault) -> Self {
        let placement = &world.crowd.placements()[id as usize];
        let layer = world.setup.layer(placement);
        let amount = way_to_mend(world, placement, fault).map(|way| short(way.length()));
        let by = amount
            .map(|amount| format!(" by {amount} px"))
            .unwrap_or_default();
        let apart = short(clearance(world, placement, fault));
        let (kind, name, words) = match *fault {
            world::Fault::TooClose { gap, .. } | world::Fault::CopyTooClose { gap, .. }
                if apart == 0.0 =>
            {
                let is_copy = matches!(fault, world::Fault::CopyTooClose { .. });
                let (kind, rule) = if is_copy {
                    (FaultKind::SameGap, "same-gap")
                } else {
                    (FaultKind::Overlap, "gap")
                };
                let with_gap = if gap > 0.0 {
                    format!(", counting their {rule} of {gap}")
                } else {
                    String::new()
                };
                (kind, None, format!("overlap{by}{with_gap}"))
            }
            world::Fault::TooClose { gap, .. } => (
                FaultKind::Gap,
                None,
                format!("are {apart} px apart, but their gap is {gap}"),
            ),
            world::Fault::CopyTooClose { gap, .. } => (
                FaultKind::SameGap,
                None,
                format!("are {apart} px apart, but their same-gap is {gap}"),
            ),
            world::Fault::OffCanvas { .. } => {
                let what = if world.setup.canvas.margin > 0.0 {
                    "crosses the margin"
                } else {
                    "leaves the canvas"
                };
                (FaultKind::OffCanvas, None, format!("{what}{by}"))
            }
            world::Fault::Barred(world::Barrier {
                kind, name, gap, ..
            }) => {
                let (kind, words) = match kind {
                    BarrierKind::Obstacle if apart > 0.0 => (
                        FaultKind::Obstacle,
                        format!("is {apart} px from obstacle `{name}`, but its gap is {gap}"),
                    ),
                    BarrierKind::Obstacle => {
                        (FaultKind::Obstacle, format!("is in obstacle `{name}`{by}"))
                    }
                    BarrierKind::Avoided => (
                        FaultKind::Avoid,
                        format!("is in `{name}`{by}, which its layer avoids"),
                    ),
                    BarrierKind::Outside => (FaultKind::Inside, format!("is outside `{name}`{by}")),
                };
                (kind, Some(name), words)
            }
            world::Fault::MeetsItself => (
                FaultKind::Wrap,
                None,
                "meets its own repeat across the seam".into(),
            ),
            world::Fault::OffSnap => (
                FaultKind::Snap,
                None,
                format!("is off its snap of {}{by}", layer.snap),
            ),
            world::Fault::TooFar => {
                let to = layer.near.as_ref().map(|near| &near.to);
                (
                    FaultKind::Near,
                    to,
                    format!("is too far from `{}`{by}", to.map_or("", String::as_str)),
                )
            }
            world::Fault::NotStanding => {
                let ground = layer.ground.as_ref().map(|ground| &ground.region);
                let how = if by.is_empty() {
                    String::new()
                } else {
                    format!("; its foot is off{by}")
                };
                (
                    FaultKind::Ground,
                    ground,
                    format!(
                        "does not stand on `{}`{how}",
                        ground.map_or("", String::as_str)
                    ),
                )
            }
        };
        let placements: Vec<usize> = partner(fault)
            .into_iter()
            .chain([id])
            .map(|id| id as usize)
            .collect();
        let subjects: Vec<String> = placements
            .iter()
            .map(|&index| subject(world, index))
            .collect();
        Self {
            kind,
            placements,
            name: name.cloned(),
            amount,
            message: format!("{} {words}", subjects.join(" and ")),
        }
    }
}

fn subject(world: &World, index: usize) -> String {
    let placement = &world.crowd.placements()[index];
    let (name, Point { x, y }) = (&world.setup.sprite(placement).name, placement.pose.at);
    format!(
        "{}{name} #{index} at ({x}, {y})",
        if placement.pinned { "pinned " } else { "" }
    )
}

/// To a thousandth, unless that would make a fault look like none.
fn short(length: f64) -> f64 {
    rounded(length, if length < 0.001 { 1e7 } else { 1e3 })
}
