//! Holding a generated layer against its threshold, and saying how it came out.

use super::state::LayerRun;
use crate::geometry::rounded;
use crate::placement::helper::Work;
use crate::placement::plan::Amount;
use crate::placement::quota::share_out;
use crate::placement::report::{LayerReport, SpriteReport, Stats};
use crate::placement::threshold::required;
use crate::world::{Group, World};

impl LayerRun<'_> {
    pub fn report(&mut self, world: &World, count: Option<u64>, work: Work) -> LayerReport {
        let mut placed_of = vec![0; world.setup.sprites.len()];
        let mut covered = 0.0;
        for placement in world.placements_of(self.index) {
            let shape = &world.body(placement.sprite).shape;
            placed_of[usize::from(placement.sprite)] += 1;
            covered += self
                .domain
                .support
                .shape_measure(shape, placement.pose.scale);
        }
        let placed = placed_of.iter().sum();
        let requested = count.unwrap_or(placed);

        let parts = share_out(&mut self.quotas, self.plan, requested, &[]);
        let sprites = self.plan.members.iter().zip(parts).map(|(member, part)| {
            let sprite = usize::from(member.sprite);
            SpriteReport {
                name: world.setup.sprites[sprite].name.clone(),
                requested: if count.is_some() {
                    part
                } else {
                    placed_of[sprite]
                },
                placed: placed_of[sprite],
            }
        });
        let hashes = world.index.hashes(Group::Layer(self.index));
        let cell_size = hashes
            .iter()
            .map(|hash| hash.cell_size())
            .fold(0.0, f64::max);
        // Where no number was asked for, one sprite is enough to pass.
        let is_stated = matches!(self.plan.amount, Amount::Count(_) | Amount::Coverage(_));
        LayerReport {
            name: self.layer.name.clone(),
            requested,
            required: required(if is_stated { requested } else { 1 }, self.plan.min_ratio),
            placed,
            coverage: if self.free_measure > 0.0 {
                rounded(covered / self.free_measure, 1e6)
            } else {
                0.0
            },
            sprites: sprites.collect(),
            stats: Stats {
                cell_size: rounded(cell_size, 1e3),
                candidates: work.candidates,
                pair_tests: work.pair_tests,
            },
            ..LayerReport::default()
        }
    }
}

/// The warning for a layer of several sprites that passes although some are short.
pub fn missed_quotas(report: &LayerReport) -> Option<String> {
    if report.sprites.len() < 2 {
        return None;
    }
    let mut short = report
        .sprites
        .iter()
        .filter(|sprite| sprite.placed < sprite.requested);
    let SpriteReport {
        name,
        requested,
        placed,
    } = short.next()?;
    let others = match short.count() {
        0 => String::new(),
        count => format!(", and {count} other sprites are short too"),
    };
    Some(format!(
        "layer `{}`: `{name}` has {placed} of its share of {requested}{others}",
        report.name
    ))
}
