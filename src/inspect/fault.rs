//! A broken rule, told so that a person can find and mend it.

use std::fmt;

use serde::Serialize;

use crate::geometry::{Point, rounded};
use crate::layout::{Layer, Layout, Placement, Setup};
use crate::relax::{clearance, mending_move};
use crate::world::{Barrier, BarrierKind, Closure, Neighbour, Violation, World};

/// A rule that a layout breaks. It displays as one sentence, and serializes as in `beans check --report json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// Which rule.
    pub kind: FaultKind,
    /// Indices into [`Layout::placements`](crate::Layout::placements), in order: two, one, or none for a count.
    /// For a route, those without which it is open.
    pub placements: Vec<usize>,
    /// On a dressed map, the editor's id of each of those.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objects: Option<Vec<u32>>,
    /// The layer, obstacle, zone or other region that the rule names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// By how much: the pixels of a move that would mend it, or the sprites that a count is off by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amount: Option<f64>,
    /// Where a route is closed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub point: Option<Point>,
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
    /// A collider is in a region that its layer avoids, or within its gap to one.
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
    /// A route is closed.
    Route,
    /// A pivot is not on or beside the line that its layer follows.
    Along,
    /// Art overlaps a region, or the art of a layer, that it is to stay clear of.
    ClearOf,
    /// A sprite is not tucked under one of the layer that it belongs to.
    Tuck,
    /// A parent has too few children, or a child is one too many.
    Group,
    /// An exact layer has more placements than it asks for.
    Exact,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Fault {
    /// Has the message call each of these placements by its label, in place of its number.
    pub(crate) fn relabel(&mut self, labels: &[(usize, String)]) {
        // One label may be another's number, so each search starts past the last.
        let mut start = 0;
        for (index, label) in labels {
            let number = format!("#{index} at (");
            if let Some(found) = self.message[start..].find(&number) {
                let renamed = format!("{label} at (");
                start += found;
                self.message
                    .replace_range(start..start + number.len(), &renamed);
                start += renamed.len();
            }
        }
    }

    /// Ends the message with what to do about it.
    pub(crate) fn advise(&mut self, remedy: &str) {
        self.message = format!("{}; {remedy}", self.message);
    }

    pub(super) fn of_count(kind: FaultKind, name: &str, miss: u64, message: String) -> Self {
        Self {
            kind,
            placements: Vec::new(),
            objects: None,
            name: Some(name.into()),
            amount: Some(miss as f64),
            point: None,
            message,
        }
    }

    /// `predicate` is the sentence without its subject, and `name` the other layer.
    pub(super) fn of_group(layout: &Layout, id: u32, name: &str, predicate: &str) -> Self {
        let subject = subject(&layout.setup, &layout.placements, id as usize);
        Self {
            kind: FaultKind::Group,
            placements: vec![id as usize],
            objects: None,
            name: Some(name.into()),
            amount: None,
            point: None,
            message: format!("{subject} {predicate}"),
        }
    }

    pub(super) fn of_route(name: &str, closure: Closure, message: String) -> Self {
        Self {
            kind: FaultKind::Route,
            placements: closure.culprits,
            objects: None,
            name: Some(name.into()),
            amount: None,
            point: Some(closure.at),
            message,
        }
    }

    /// Speaks of the sprites of a dressed map by their ids in the editor, in place of their indices.
    pub(super) fn name_objects(&mut self, layout: &Layout) {
        let ids = self.placements.iter().map(|&index| layout.object_id(index));
        self.objects = ids.collect();
        let mut pieces = self.message.split(" #");
        let mut message = String::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            let named = piece.split_once(" at (").and_then(|(index, rest)| {
                let id = layout.object_id(index.parse().ok()?)?;
                Some(format!(" (object {id}) at ({rest}"))
            });
            message += &named.unwrap_or_else(|| format!(" #{piece}"));
        }
        self.message = message;
    }

    /// Measures and words what the world found wrong with the placement `id`.
    pub(super) fn describe(world: &World, id: u32, violation: &Violation) -> Self {
        let placement = &world.placements()[id as usize];
        let amount =
            mending_move(world, placement, violation).map(|offset| shortened(offset.length()));
        let wording = Wording {
            layer: world.setup.layer(placement),
            has_margin: world.setup.canvas_of(world.setup.layer(placement)).margin > 0.0,
            by: amount
                .map(|amount| format!(" by {amount} px"))
                .unwrap_or_default(),
            apart: shortened(clearance(world, placement, violation)),
        };
        let (kind, predicate) = wording.of(violation);
        let ids = violation.neighbour_id().into_iter().chain([id]);
        let placements: Vec<usize> = ids.map(|id| id as usize).collect();
        let subjects: Vec<String> = placements
            .iter()
            .map(|&index| subject(world.setup, world.placements(), index))
            .collect();
        Self {
            kind,
            placements,
            objects: None,
            name: wording.named_by(violation).map(String::from),
            amount,
            point: None,
            message: format!("{} {predicate}", subjects.join(" and ")),
        }
    }
}

/// What goes into the sentence about one violation.
struct Wording<'w> {
    layer: &'w Layer,
    has_margin: bool,
    /// How far it is from being mended, as in " by 2 px"; empty if that is not known.
    by: String,
    /// The distance to what it is too close to.
    apart: f64,
}

impl<'w> Wording<'w> {
    /// The layer or region that the violated rule names.
    fn named_by(&self, violation: &Violation<'w>) -> Option<&'w str> {
        match violation {
            Violation::Barrier(barrier) => Some(&barrier.name),
            Violation::Near(_) => Some(&self.layer.near.as_ref()?.to),
            Violation::Ground => Some(&self.layer.ground.as_ref()?.region),
            Violation::Along(_) => Some(&self.layer.along.as_ref()?.region),
            Violation::Tuck(_) => Some(&self.layer.tuck.as_ref()?.under),
            _ => None,
        }
    }

    /// The kind of fault, and the sentence without its subject.
    fn of(&self, violation: &Violation<'w>) -> (FaultKind, String) {
        let by = &self.by;
        let name = self.named_by(violation).unwrap_or_default();
        match *violation {
            Violation::Gap(other) if self.apart == 0.0 => {
                (FaultKind::Overlap, self.of_pair(other, "gap"))
            }
            Violation::Gap(other) => (FaultKind::Gap, self.of_pair(other, "gap")),
            Violation::SameGap(other) => (FaultKind::SameGap, self.of_pair(other, "same-gap")),
            Violation::Walls { .. } if self.has_margin => {
                (FaultKind::OffCanvas, format!("crosses the margin{by}"))
            }
            Violation::Walls { .. } => (FaultKind::OffCanvas, format!("leaves the canvas{by}")),
            Violation::Barrier(barrier) => self.of_barrier(barrier),
            Violation::Confined => (FaultKind::Inside, "is outside what is revised".into()),
            Violation::OwnRepeat => (
                FaultKind::Wrap,
                "meets its own repeat across the seam".into(),
            ),
            Violation::Snap { .. } if self.layer.cells.is_some() => (
                FaultKind::Snap,
                format!("is off the centre of its cell{by}"),
            ),
            Violation::Snap { .. } => (
                FaultKind::Snap,
                format!("is off its snap of {}{by}", self.layer.snap),
            ),
            Violation::Near(_) => (FaultKind::Near, format!("is too far from `{name}`{by}")),
            Violation::Along(_) => (
                FaultKind::Along,
                format!("is off its line along `{name}`{by}"),
            ),
            Violation::Overhang(_) => (
                FaultKind::OffCanvas,
                format!("is wholly off the canvas{by}"),
            ),
            Violation::ClearOf(_) => (
                FaultKind::ClearOf,
                format!("are to stay clear of each other, but their art overlaps{by}"),
            ),
            Violation::Tuck(_) => (
                FaultKind::Tuck,
                format!("is not tucked under one of `{name}`"),
            ),
            Violation::Ground if by.is_empty() => {
                (FaultKind::Ground, format!("does not stand on `{name}`"))
            }
            Violation::Ground => (
                FaultKind::Ground,
                format!("does not stand on `{name}`; its foot is off{by}"),
            ),
        }
    }

    fn of_pair(&self, Neighbour { gap, .. }: Neighbour, option: &str) -> String {
        let Self { by, apart, .. } = self;
        if *apart > 0.0 {
            format!("are {apart} px apart, but their {option} is {gap}")
        } else if gap > 0.0 {
            format!("overlap{by}, counting their {option} of {gap}")
        } else {
            format!("overlap{by}")
        }
    }

    fn of_barrier(
        &self,
        Barrier {
            kind, name, gap, ..
        }: &Barrier,
    ) -> (FaultKind, String) {
        let Self { by, apart, .. } = self;
        match kind {
            BarrierKind::Obstacle if *apart > 0.0 => (
                FaultKind::Obstacle,
                format!("is {apart} px from obstacle `{name}`, but its gap is {gap}"),
            ),
            BarrierKind::Obstacle => (FaultKind::Obstacle, format!("is in obstacle `{name}`{by}")),
            BarrierKind::Avoided if *apart > 0.0 => (
                FaultKind::Avoid,
                format!("is {apart} px from `{name}`, but its gap is {gap}"),
            ),
            BarrierKind::Avoided => (
                FaultKind::Avoid,
                format!("is in `{name}`{by}, which its layer avoids"),
            ),
            BarrierKind::Cleared => (FaultKind::ClearOf, format!("has its art over `{name}`{by}")),
            BarrierKind::Outside => (FaultKind::Inside, format!("is outside `{name}`{by}")),
        }
    }
}

pub(super) fn subject(setup: &Setup, placements: &[Placement], index: usize) -> String {
    let placement = &placements[index];
    let pinned = if placement.is_pinned() { "pinned " } else { "" };
    let name = &setup.sprite(placement).name;
    let Point { x, y } = placement.pose.at;
    format!("{pinned}{name} #{index} at ({x}, {y})")
}

/// To a thousandth, unless that would make a fault look like none.
fn shortened(length: f64) -> f64 {
    rounded(length, if length < 0.001 { 1e7 } else { 1e3 })
}
