//! What a strategy is asked to do.

use crate::field::Stands;
use crate::geometry::Point;
use crate::layout::Placement;
use crate::monitor::Cancel;
use crate::placement::domain::{Domain, Spot};
use crate::placement::plan::Plan;
use crate::placement::quota::Quota;
use crate::placement::stream::Stream;
use crate::world::World;

#[derive(Clone, Copy)]
pub struct Request<'r> {
    pub plan: &'r Plan,
    pub domain: &'r Domain<'r>,
    /// At least one, the largest sprites first.
    pub quotas: &'r [Quota<'r>],
    /// For choices that belong to the whole layer.
    pub stream: &'r Stream,
    /// The layer's count, kept sprites included; none to fill.
    pub count: Option<u64>,
    /// The area that is open to the layer, or on a ground the length.
    pub free_measure: f64,
    /// Samples of it, if a field or patches vary the layer.
    pub spots: &'r [Spot],
    /// How many of the layer's sprites were ever deleted by hand. None may come back to its spot.
    pub deleted: u64,
    pub cancel: &'r Cancel,
}

impl<'r> Request<'r> {
    pub fn largest(&self) -> &'r Quota<'r> {
        &self.quotas[0]
    }

    pub fn smallest(&self) -> &'r Quota<'r> {
        &self.quotas[self.quotas.len() - 1]
    }

    /// The quota that a placement's sprite and scale belong to.
    pub fn quota_of(&self, placement: &Placement) -> Option<usize> {
        // A sprite's bands come largest first, so the first that starts low enough is its own.
        self.quotas.iter().position(|quota| {
            quota.sprite == placement.sprite && quota.scales.span().low <= placement.pose.scale
        })
    }

    /// The number of sprites that are still to be placed.
    pub fn wanted(&self) -> u64 {
        self.quotas.iter().map(|quota| quota.count).sum()
    }

    /// The gap between the layer's own sprites; zero if they may overlap.
    pub fn gap(&self) -> f64 {
        self.domain.own_gap().unwrap_or(0.0)
    }

    /// The measure that one sprite occupies with its gap, on average.
    pub fn mean_occupied(&self, world: &World) -> f64 {
        self.domain.mean_occupied(world, self.quotas, self.gap())
    }

    /// The layer's stands, if it has patches.
    pub fn stands(&self, world: &World) -> Option<Stands> {
        let size = self.plan.variation.patches?;
        let setup = world.setup;
        let name = &setup.layers[usize::from(self.domain.layer)].name;
        let seed = setup.seed.clone() + self.plan.seed.as_deref().unwrap_or_default();
        Some(Stands::new(&seed, name, size, world.index.topology))
    }

    /// Lets candidates ask for a spacing of about this much, from kept sprites too.
    pub fn start_spacing_index(&self, world: &mut World, spacing: f64) {
        let kept = world.placements_of(self.domain.layer);
        let centers: Vec<Point> = kept
            .map(|placement| world.collider(placement).discs().center)
            .collect();
        world.start_spacing_index(spacing);
        for center in centers {
            world.add_spaced_point(center);
        }
    }
}
