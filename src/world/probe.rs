//! Questions about a part of the canvas, asked before any sprite is posed there.

use super::hash::Discs;
use super::index::{Group, PlacementIndex};
use crate::geometry::{Point, Rect, TOUCH};

/// What holds for every pose of some sprite, about the point that it is proposed by.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub layer: u16,
    /// None for a bare point, which keeps no gaps.
    pub sprite: Option<u16>,
    /// The collider covers the disc of this radius around the point.
    pub inner: f64,
    /// The collider lies within this distance of the point.
    pub outer: f64,
    /// The pivot and the art lie within these distances of it.
    pub pivot_reach: f64,
    pub art_reach: f64,
    /// Whether the art's hull is sure to cover what `inner` says that the collider does.
    pub is_within_art: bool,
}

/// Which rules a question takes in. Each scope includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// What marks out the layer's own region: the canvas, `inside` and `near`.
    Region,
    /// Obstacles and earlier layers too: what is left is the layer's free area.
    FreeArea,
    /// The layer's own placements and later layers too.
    Everything,
}

/// Asks of a rule: does it refuse every pose of the probe's sprite with its point in `area`?
pub struct AreaQuestion<'q> {
    pub probe: &'q Probe,
    pub scope: Scope,
    pub area: Rect,
    pub center: Point,
    /// How far `area` reaches from its centre.
    pub radius: f64,
}

impl<'q> AreaQuestion<'q> {
    /// Added to a limit on distance, so that rounding never rules out what is exactly at it.
    const ROUNDING_ERROR: f64 = 1e-6;

    #[inline]
    pub fn new(probe: &'q Probe, scope: Scope, area: Rect) -> Self {
        Self {
            probe,
            scope,
            area,
            center: area.center(),
            radius: area.size().length() / 2.0,
        }
    }

    /// Whatever comes nearer than this to the centre is within `gap` of every pose.
    #[inline]
    pub fn blocking_distance(&self, gap: f64) -> f64 {
        let gap = if self.probe.sprite.is_some() {
            gap
        } else {
            0.0
        };
        self.probe.inner + gap - self.radius - TOUCH
    }

    /// Whatever stays farther than this from the centre is more than `within` from every pose.
    #[inline]
    pub fn farthest_distance(&self, within: f64) -> f64 {
        within + self.probe.outer + self.radius + Self::ROUNDING_ERROR
    }

    /// Whether a placement of the group comes nearer than `distance` to the centre.
    #[inline]
    pub fn has_within(&self, index: &PlacementIndex, group: Group, distance: f64) -> bool {
        let disc = Discs::exact(self.center, distance);
        index.any(group, disc, &mut 0, |other, shift| {
            let shape = index.collider_of(other).shape().shifted(shift);
            shape.reaches(self.center, distance)
        })
    }
}
