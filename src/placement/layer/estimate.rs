//! How many sprites a layer asks for, and what can be said of that before any is placed.

use super::state::LayerRun;
use crate::error::{Error, Result};
use crate::geometry::TOUCH;
use crate::layout::{Strategy, Surface};
use crate::limits;
use crate::monitor::Monitor;
use crate::placement::plan::Amount;
use crate::placement::quota::{Quota, share_out};
use crate::placement::strategy;
use crate::world::{Scope, World};

/// No layer is expected to cover more of its free area than this. It only sizes allocations.
const DENSEST: f64 = 0.8;
/// What a packing reaches with some room to spare: of circles, and of any shapes however thin.
const PACKED_CIRCLES: f64 = 0.78;
const PACKED_SHAPES: f64 = 0.6;
/// Packing fits at least this many times what throws do, in any but the narrowest of regions.
const PACKING_GAIN: f64 = 1.25;
/// Fewer than this lose too much at the edges for a coverage to tell.
const FEWEST_PACKED: u64 = 40;
/// A fill is warned of if its smallest sprite fits this many times more often than its average one.
const TOO_MANY_SMALL: u64 = 200;
/// The least memory that a placed sprite takes, with its part of the hash.
const BYTES_EACH: u64 = 68;
/// A grid that is asked for its own number of sites may settle on another, so it is asked again.
const GRID_ROUNDS: usize = 3;

impl LayerRun<'_> {
    /// How many are asked for; none for a fill.
    pub fn count(&mut self, world: &World) -> Option<u64> {
        match self.plan.amount {
            Amount::Count(count) => Some(count),
            Amount::Coverage(0.0) => Some(0),
            Amount::Coverage(coverage) => Some(self.count_covering(world, coverage, 0.0).max(1)),
            Amount::Unstated(coverage) => Some(self.default_count(world, coverage)),
            Amount::Fill => None,
            Amount::PerParent => Some(self.kept.len() as u64 - self.pins()),
            Amount::Spacing(spacing) => Some(self.count_of_spots(world, spacing)),
        }
    }

    /// More than this are not likely to fit.
    pub fn most_that_fit(&self, world: &World) -> u64 {
        self.capacity_at(world, DENSEST)
    }

    /// Whether a packing is likely to have room for `count`, where only `placed` were.
    pub fn may_fit_packed(&self, world: &World, count: u64, placed: u64) -> bool {
        let is_round = |quota: &Quota| world.body(quota.sprite).is_round;
        let coverage = if self.quotas.iter().all(is_round) {
            PACKED_CIRCLES
        } else {
            PACKED_SHAPES
        };
        let is_plain = self.plan.mask.is_none()
            && self.layer.same_gap == 0.0
            && self.layer.snap <= 1.0
            && world.setup.routes.is_empty()
            && self.domain.support.holds_lattice();
        // What the edges of regions and of other sprites cost shows only in how throws have fared.
        let is_thrown = matches!(self.layer.strategy, Strategy::Random | Strategy::Clustered);
        let is_roomy = world.is_all_open(self.index, Scope::FreeArea)
            || (is_thrown && count as f64 <= PACKING_GAIN * placed as f64);
        self.layer.strategy != Strategy::Packed
            && is_plain
            && is_roomy
            && (FEWEST_PACKED..=self.capacity_at(world, coverage)).contains(&count)
    }

    /// How many will be placed if all goes well. Refuses too many, and warns of what may go badly.
    pub fn estimate(
        &mut self,
        world: &World,
        count: Option<u64>,
        monitor: &mut Monitor,
    ) -> Result<u64> {
        let name = &self.layer.name;
        let expected = count.unwrap_or_else(|| self.expected_fill(world));
        let on_other_layers = (world.placements().len() - self.kept.len()) as u64;
        if expected.saturating_add(on_other_layers) > limits::PLACEMENTS {
            let what = format!("layer `{name}`, with about {expected} sprites,");
            return Err(Error::limit(what, "50 million sprites"));
        }
        let held = expected.min(self.most_that_fit(world));
        limits::check_memory(
            held * BYTES_EACH,
            format!("layer `{name}`, with about {held} sprites,"),
        )?;
        if let Some(trouble) = self.likely_trouble(world, count, expected) {
            monitor.warn(&format!("layer `{name}` {trouble}"));
        }
        if self.free_measure > 0.0 && self.layer.strategy == Strategy::Grid {
            share_out(&mut self.quotas, self.plan, count.unwrap_or(0), &self.kept);
            if let Some(trouble) = strategy::seam_trouble(world, self.request(count)) {
                monitor.warn(&format!("layer `{name}` {trouble}"));
            }
        }
        Ok(expected)
    }

    /// How many sprites would cover this fraction of the free measure, each with this gap around it.
    fn count_covering(&self, world: &World, coverage: f64, gap: f64) -> u64 {
        (coverage * self.free_measure / self.domain.mean_occupied(world, &self.quotas, gap)).round()
            as u64
    }

    /// [`LayerRun::count_covering`] with the layer's own gap; without end if it ignores itself.
    fn capacity_at(&self, world: &World, coverage: f64) -> u64 {
        match self.domain.own_gap() {
            Some(gap) => self.count_covering(world, coverage, gap),
            None => u64::MAX,
        }
    }

    /// Kept sprites, and the spots that are open besides. Too many are not looked at one by one.
    fn count_of_spots(&self, world: &World, spacing: f64) -> u64 {
        let all = (self.domain.support.frame_measure() / spacing) as u64;
        if all > limits::PLACEMENTS {
            return all;
        }
        let open = strategy::open_spots(world, self.request(None), spacing);
        ((self.kept.len() + open.len()) as u64 - self.pins()).max(1)
    }

    fn expected_coverage(&self) -> f64 {
        strategy::expected_coverage(self.layer.strategy, &*self.domain.support)
    }

    fn default_count(&mut self, world: &World, coverage: f64) -> u64 {
        let gap = self.domain.own_gap().unwrap_or(0.0);
        let mut count = self.count_covering(world, coverage, gap).max(1);
        for _ in 0..GRID_ROUNDS {
            let full = self.count_without_holes(world, count);
            if full == count {
                break;
            }
            count = full;
        }
        count
    }

    /// The count near `count` that leaves no site of a grid empty. Other strategies have no sites.
    fn count_without_holes(&mut self, world: &World, count: u64) -> u64 {
        let is_grid = self.layer.strategy == Strategy::Grid && self.domain.support.holds_lattice();
        if !is_grid || self.free_measure == 0.0 || !(1..=limits::PLACEMENTS).contains(&count) {
            return count;
        }
        share_out(&mut self.quotas, self.plan, count, &[]);
        let request = self.request(Some(count));
        if world
            .placements()
            .iter()
            .all(|placement| placement.layer < self.index)
        {
            return strategy::open_sites(world, request).max(1);
        }
        // Kept sprites close their own sites, so the grid is measured without them.
        let earlier_layers = world
            .placements()
            .iter()
            .filter(|placement| placement.layer < self.index);
        let without_kept = World::holding(world.setup, earlier_layers.copied().collect());
        strategy::open_sites(&without_kept, request).max(1)
    }

    fn expected_fill(&self, world: &World) -> u64 {
        let coverage = self.expected_coverage();
        let gap = self.domain.own_gap().unwrap_or(0.0);
        let smallest = &self.quotas[self.quotas.len() - 1];
        match self
            .domain
            .support
            .occupied_by_smallest(world, smallest, gap)
        {
            // A fill goes on until not even the smallest sprite fits, unless sites or ratios end it.
            Some(occupied)
                if !matches!(self.layer.strategy, Strategy::Grid | Strategy::Packed)
                    && !smallest.is_scaled_by_field() =>
            {
                // However small they are, sprites stand on different positions.
                let position = self.domain.position_measure();
                (coverage * self.free_measure / occupied.max(position * coverage)) as u64
            }
            _ => self.capacity_at(world, coverage),
        }
    }

    /// The end of a sentence that starts with the layer's name.
    fn likely_trouble(
        &mut self,
        world: &World,
        count: Option<u64>,
        expected: u64,
    ) -> Option<String> {
        let with_ease = self.capacity_at(world, self.expected_coverage());
        match count {
            Some(0) => None,
            _ if self.free_measure == 0.0 => {
                Some(format!("has no free area: {}", self.confinement()))
            }
            None if expected > TOO_MANY_SMALL.saturating_mul(with_ease.max(1)) => Some(format!(
                "fills its gaps with up to {expected} of its smallest sprites, which may take long"
            )),
            None => None,
            Some(_) if self.plan.grows => None,
            Some(_) if let Amount::Spacing(spacing) = self.plan.amount => {
                self.crowding_at(world, spacing)
            }
            Some(count) if count > with_ease.max(1) => Some(format!(
                "asks for {count}, where about {with_ease} fit with ease"
            )),
            Some(count) => self.holes_in_repeat(world, count),
        }
    }

    fn crowding_at(&self, world: &World, spacing: f64) -> Option<String> {
        let needed = self
            .domain
            .mean_occupied(world, &self.quotas, self.domain.own_gap()?);
        (needed > spacing + TOUCH).then(|| {
            format!(
                "has a spacing of {spacing}, but its sprites need about {}",
                needed.ceil()
            )
        })
    }

    fn holes_in_repeat(&mut self, world: &World, count: u64) -> Option<String> {
        if !self.domain.support.topology().repeats()
            || !self.kept.is_empty()
            || self.plan.mask.is_some()
        {
            return None;
        }
        let full = self.count_without_holes(world, count);
        let is_better = full > count && self.count_without_holes(world, full) == full;
        is_better.then(|| format!("leaves holes in its repeat; a count of {full} would not"))
    }

    /// What confines the layer, in words.
    fn confinement(&self) -> String {
        let layer = self.layer;
        let mut parts = Vec::new();
        parts.extend(layer.inside.iter().map(|name| format!("inside `{name}`")));
        parts.extend(layer.avoid.iter().map(|name| format!("outside `{name}`")));
        if let Some(near) = &layer.near {
            parts.push(format!("near `{}`", near.to));
        }
        if let Some(ground) = &layer.ground {
            let on = if ground.surfaces == [Surface::Floor] {
                "on top"
            } else {
                "on such a face"
            };
            parts.push(format!("{on} of `{}`", ground.region));
        }
        parts.extend(
            layer
                .along
                .iter()
                .map(|along| format!("along `{}`", along.region)),
        );
        parts.extend(
            layer
                .tuck
                .iter()
                .map(|tuck| format!("under one of `{}`", tuck.under)),
        );
        parts.extend(
            layer
                .clear_of
                .iter()
                .map(|name| format!("clear of `{name}`")),
        );
        if self.plan.has_computed_density() {
            parts.push("of any density".into());
        } else if self.plan.mask.is_some() {
            parts.push("under its mask".into());
        }
        parts.push("clear of obstacles and earlier layers".into());
        format!("no part of the canvas is {}", parts.join(" and "))
    }
}
