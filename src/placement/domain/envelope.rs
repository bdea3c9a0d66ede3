//! Bounds that hold for every pose of a quota's sprite, by which whole areas are ruled out.

use crate::geometry::{Point, Steps};
use crate::placement::quota::Quota;
use crate::placement::variant::Variant;
use crate::world::{Probe, World};

/// Where a quota's sprites lie about the points that they are thrown at.
#[derive(Clone, Copy, Debug)]
pub struct Envelope {
    pub probe: Probe,
    /// From the point to the centre of the sprite's inscribed circle, once its position is rounded.
    pub(super) drift: Point,
    /// How far from the point its pivot may be.
    pub(super) pivot_reach: f64,
    /// Whether a point that is not ruled out is sure to have room, as for an unvarying circle.
    pub is_exact: bool,
}

impl Envelope {
    /// For a quota whose positions are rounded to `steps`.
    pub fn new(world: &World, quota: &Quota, steps: Steps) -> Self {
        let body = world.body(quota.sprite);
        let scales = quota.scales.span();
        let center = quota.inscribed.center;
        let pivot = world.setup.sprites[usize::from(quota.sprite)].pivot;
        // Rounding moves every pose alike if the pivot is always at the same offset from the point.
        let is_drift_known = center == pivot || quota.has_one_pose();
        let mut drift = Point::ZERO;
        let mut uncertainty = steps.most_rounding();
        if is_drift_known {
            let offset = world
                .setup
                .offset_to(&quota.placement(Variant::FIRST), center);
            drift = offset + (-offset).map(|value| steps.round(value));
            uncertainty = 0.0;
        }
        let pivot_reach = center.distance(pivot) * scales.high + steps.step();
        let art = world.index.art(quota.sprite);
        Self {
            probe: Probe {
                pivot_reach,
                art_reach: quota.art_reach(world) + uncertainty,
                is_within_art: art.is_none_or(|art| art.depth(center) >= quota.inscribed.radius),
                layer: quota.layer,
                sprite: Some(quota.sprite),
                inner: quota.inscribed.radius * scales.low - uncertainty,
                outer: body.reach_from(center) * scales.high + uncertainty,
            },
            drift,
            pivot_reach,
            is_exact: body.is_round && is_drift_known && scales.is_fixed(),
        }
    }

    /// For sprites that may then move this far in any direction.
    pub fn blurred(mut self, by: f64) -> Self {
        self.probe.inner -= by;
        self.probe.outer += by;
        self.probe.art_reach += by;
        self.probe.pivot_reach += by;
        self.pivot_reach += by;
        self.is_exact = false;
        self
    }

    /// Whether what is asked of a cell is asked of its very centre.
    pub fn is_centred(&self) -> bool {
        self.drift == Point::ZERO
    }

    /// For a bare point of a layer whose sprites extend `reach` from theirs, and their art `art_reach`.
    pub fn of_point(layer: u16, reach: f64, art_reach: f64) -> Self {
        Self {
            probe: Probe {
                layer,
                sprite: None,
                inner: 0.0,
                outer: reach,
                pivot_reach: 0.0,
                art_reach,
                is_within_art: true,
            },
            drift: Point::ZERO,
            pivot_reach: 0.0,
            is_exact: false,
        }
    }
}
