//! What a layer's history and its terms make of its count.

use super::state::LayerRun;
use crate::monitor::Monitor;
use crate::placement::terms::Terms;
use crate::world::World;

/// A revision seldom frees so much area that a count rises by this factor.
const NOTABLE_RISE: f64 = 1.15;

impl LayerRun<'_> {
    /// The scene's pins that it has kept. They come on top of its count, unless that is exact.
    pub fn pins(&self) -> u64 {
        if self.layer.is_exact {
            return 0;
        }
        self.layer.history.pins.len() as u64
    }

    /// How many it asks for; none for a fill.
    pub fn asked(&mut self, world: &World, terms: Terms, monitor: &mut Monitor) -> Option<u64> {
        let Some(former) = terms.count else {
            return self.count(world);
        };
        if terms.is_count_assumed
            && self.layer.history.resized.is_empty()
            && let Some(count) = self.count(world)
            && count as f64 > NOTABLE_RISE * former as f64
        {
            monitor.warn(&format!(
                "layer `{}` keeps its count of {former} through this revision, although its \
                 coverage now comes to {count}; give it that count to have more",
                self.layer.name
            ));
        }
        Some(former)
    }

    /// How many it is to have, kept ones included, if it asks for this many.
    pub fn aim(&self, asked: u64, terms: Terms) -> u64 {
        let mut aim = asked.saturating_add(self.pins());
        if self.plan.amount.is_counted() && !self.layer.is_exact {
            aim = aim.saturating_sub(self.layer.history.gone());
        }
        let kept = self.kept.len() as u64;
        aim.min(kept.saturating_add(terms.most_added(Some(asked))))
    }

    /// Whether it is to gain nothing, however many it lacks.
    pub fn is_finished(&self, world: &World, asked: Option<u64>, terms: Terms) -> bool {
        let confinement = world.setup.confinements.get(&self.layer.name);
        let open = confinement.and_then(|confinement| confinement.open.as_ref());
        terms.finished_at == Some(asked.unwrap_or(self.kept.len() as u64 - self.pins()))
            || terms.most_added(asked) == 0
            || open.is_some_and(|open| open.is_empty())
    }

    pub fn is_confined(&self, world: &World) -> bool {
        world.setup.confinements.contains_key(&self.layer.name)
    }
}
