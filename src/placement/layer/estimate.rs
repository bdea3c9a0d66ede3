//! How many sprites a layer asks for, and what can be said of that before any is placed.

use super::{DENSEST, LayerRun};
use crate::error::{Error, Result};
use crate::layout::{Layer, Placement, Strategy};
use crate::limits;
use crate::placement::quota::share_out;
use crate::placement::{Amount, Span};
use crate::placement::{Event, strategy};
use crate::world::World;

/// A fill is warned of if its smallest sprite fits this many times more often than its average one.
const SPECKS: u64 = 200;
/// The least memory that a placed sprite takes, with its part of the hash.
const BYTES_EACH: u64 = 68;

impl LayerRun<'_> {
    /// How many sprites would cover this share of the free area, each with this gap around it.
    fn count_at(&self, world: &World, coverage: f64, gap: f64) -> u64 {
        (coverage * self.free_area / self.domain.mean_room(world, &self.quotas, gap)).round() as u64
    }

    /// [`LayerRun::count_at`] with the layer's own gap; without end if it ignores itself.
    pub(super) fn room_at(&self, world: &World, coverage: f64) -> u64 {
        self.domain
            .own_gap()
            .map_or(u64::MAX, |gap| self.count_at(world, coverage, gap))
    }

    /// How many are asked for; none for a fill.
    pub(super) fn count(&mut self, world: &World) -> Option<u64> {
        match self.plan.amount {
            Amount::Count(count) => Some(count),
            Amount::Coverage(0.0) => Some(0),
            Amount::Coverage(coverage) => Some(self.count_at(world, coverage, 0.0).max(1)),
            Amount::Unstated(coverage) => {
                let mut count = self
                    .count_at(world, coverage, self.domain.own_gap().unwrap_or(0.0))
                    .max(1);
                // A grid that is asked for its own number of sites may settle on another.
                for _ in 0..3 {
                    match self.whole_pattern(world, count) {
                        whole if whole == count => break,
                        whole => count = whole,
                    }
                }
                Some(count)
            }
            Amount::Fill => None,
        }
    }

    /// The count near `count` that leaves no site of a grid empty. For other strategies, any count is whole.
    fn whole_pattern(&mut self, world: &World, count: u64) -> u64 {
        if self.layer.strategy != Strategy::Grid
            || self.free_area == 0.0
            || !(1..=limits::PLACEMENTS).contains(&count)
        {
            return count;
        }
        share_out(&mut self.quotas, self.plan, count, &[]);
        // Kept sprites close their own sites, so the grid is measured without them.
        let (all, is_earlier) = (world.crowd.placements(), |one: &Placement| {
            one.layer < self.index
        });
        let earlier = || all.iter().copied().filter(is_earlier).collect();
        let cleared = (!all.iter().all(is_earlier)).then(|| World::holding(world.setup, earlier()));
        strategy::open_sites(cleared.as_ref().unwrap_or(world), self.brief(Some(count))).max(1)
    }

    /// How many will be placed if all goes well. Refuses too many, and warns of what is likely to go badly.
    pub(super) fn estimate(
        &mut self,
        world: &World,
        count: Option<u64>,
        hear: &mut dyn FnMut(Event),
    ) -> Result<u64> {
        let (name, coverage) = (
            self.layer.name.as_str(),
            strategy::expected_coverage(self.layer.strategy),
        );
        let likely = self.room_at(world, coverage);
        // A fill goes on until not even the smallest sprite fits.
        let (gap, smallest) = (
            self.domain.own_gap().unwrap_or(0.0),
            &self.quotas[self.quotas.len() - 1],
        );
        let Span { low, high } = smallest.scales.span();
        let least =
            self.domain.room_taken(world, smallest, gap * high / low) * (low / high) * (low / high);
        // However small they are, sprites stand on different steps.
        let least = least.max(self.domain.steps.step() * self.domain.steps.step() * coverage);
        let is_even = self.layer.strategy == Strategy::Grid || self.domain.is_line();
        let expected = count.unwrap_or(if is_even {
            likely
        } else {
            (coverage * self.free_area / least) as u64
        });
        if expected.saturating_add((world.crowd.placements().len() - self.kept.len()) as u64)
            > limits::PLACEMENTS
        {
            return Err(Error::limit(
                format!("layer `{name}`, with about {expected} sprites,"),
                "50 million sprites",
            ));
        }
        let held = expected.min(self.room_at(world, DENSEST));
        limits::check_memory(
            held * BYTES_EACH,
            format!("layer `{name}`, with about {held} sprites,"),
        )?;
        let mut warn = |warning: String| hear(Event::Warning(&format!("layer `{name}` {warning}")));
        match count {
            Some(0) => {}
            _ if self.free_area == 0.0 => warn(format!("has no free area: {}", self.limits())),
            None if expected > SPECKS.saturating_mul(likely.max(1)) => {
                warn(format!(
                    "fills its gaps with up to {expected} of its smallest sprites, which may take long"
                ));
            }
            Some(count) if count > likely.max(1) => warn(format!(
                "asks for {count}, where about {likely} fit with ease"
            )),
            Some(count)
                if self.domain.wrap.any() && self.kept.is_empty() && self.plan.mask.is_none() =>
            {
                let whole = self.whole_pattern(world, count);
                if whole > count && self.whole_pattern(world, whole) == whole {
                    warn(format!(
                        "leaves holes in its repeat; a count of {whole} would not"
                    ));
                }
            }
            _ => {}
        }
        Ok(expected)
    }

    /// What confines the layer, in words.
    fn limits(&self) -> String {
        let Layer {
            inside,
            avoid,
            near,
            ground,
            ..
        } = self.layer;
        let named = (inside.iter().map(|name| format!("inside `{name}`")))
            .chain(avoid.iter().map(|name| format!("outside `{name}`")))
            .chain(near.iter().map(|near| format!("near `{}`", near.to)))
            .chain(
                ground
                    .iter()
                    .map(|ground| format!("on top of `{}`", ground.region)),
            )
            .chain(self.plan.mask.iter().map(|_| "under its mask".into()));
        let all: Vec<String> = named
            .chain(["clear of obstacles and earlier layers".into()])
            .collect();
        format!("no part of the canvas is {}", all.join(" and "))
    }
}
